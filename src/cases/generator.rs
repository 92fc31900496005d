//! The one generator behind `fuzz`, `compare`, `export` and the fuzz targets.

use std::sync::Arc;

use pc24::{ControlWord, F80};
use rand::RngExt;

use super::guide::{Guide, Materials};
use super::sampler::Sampler;
use super::{Batch, Controls, OwnedCase, Rng, landmarks, ties};
use crate::sequence::Sequence;

/// Cases share a control word in runs of this many, which the CPU's branch predictor needs.
const RUN: usize = 16;

/// Of every 16 cases, how many are realistic, awkward and wild. The guide finds the rest.
const SHARES: [usize; 3] = [4, 6, 3];

pub struct Generator {
    samplers: Vec<Sampler>,
    landmarks: Vec<F80>,
    guide: Guide,
    controls: Controls,
    /// No case may leave the declared ranges.
    in_range: bool,
    case: OwnedCase,
}

impl Generator {
    pub fn new(sequence: &Arc<Sequence>, controls: Controls, in_range: bool) -> Self {
        Self {
            samplers: sequence.names.inputs.iter().map(Sampler::new).collect(),
            landmarks: landmarks::of_sequence(sequence),
            guide: Guide::new(sequence),
            controls,
            in_range,
            case: OwnedCase {
                control: ControlWord::PC24,
                inputs: vec![0; sequence.names.inputs.len()],
            },
        }
    }

    /// Appends `count` cases of every kind.
    pub fn fill(&mut self, rng: &mut Rng, count: usize, batch: &mut Batch) {
        let realistic = count * SHARES[0] / 16;
        self.fill_realistic(rng, realistic, batch);
        self.fill_edges(rng, count - realistic, batch);
    }

    /// Appends `count` cases that are uniform over the ranges.
    pub fn fill_realistic(&mut self, rng: &mut Rng, count: usize, batch: &mut Batch) {
        self.repeat(rng, count, batch, Self::realistic);
    }

    /// Appends a realistic case for each classic value of each input.
    pub fn fill_classics(&mut self, rng: &mut Rng, batch: &mut Batch) {
        for index in 0..self.samplers.len() {
            for bits in self.samplers[index].classics() {
                if !self.in_range || self.samplers[index].in_range(bits) {
                    self.repeat(rng, 1, batch, Self::realistic);
                    batch.inputs_mut(batch.len() - 1)[index] = bits;
                }
            }
        }
    }

    /// Appends `count` cases that aim at what breaks.
    pub fn fill_edges(&mut self, rng: &mut Rng, count: usize, batch: &mut Batch) {
        let end = batch.len() + count;
        let [awkward, wild] = [SHARES[1], SHARES[2]].map(|share| count * share / (16 - SHARES[0]));
        self.repeat(rng, awkward, batch, Self::awkward);
        self.repeat(rng, wild, batch, if self.in_range { Self::awkward } else { Self::wild });
        while batch.len() < end {
            self.case.control = self.controls.draw(rng);
            self.guided(rng, batch);
        }
        batch.truncate(end);
    }

    fn repeat(
        &mut self,
        rng: &mut Rng,
        count: usize,
        batch: &mut Batch,
        draw: impl Fn(&mut Self, &mut Rng),
    ) {
        for index in 0..count {
            if index % RUN == 0 {
                self.case.control = self.controls.draw(rng);
            }
            draw(self, rng);
            batch.push(self.case.borrowed());
        }
    }

    fn realistic(&mut self, rng: &mut Rng) {
        for (bits, sampler) in self.case.inputs.iter_mut().zip(&self.samplers) {
            *bits = sampler.realistic(rng);
        }
    }

    /// Makes one input awkward, or about half of them, or all.
    fn awkward(&mut self, rng: &mut Rng) {
        self.realistic(rng);
        let width = self.samplers.len();
        let (certain, quarters) =
            (rng.random_range(0..width.max(1)), [0, 2, 2, 4][rng.random_range(0..4)]);
        for index in 0..width {
            if index == certain || rng.random_ratio(quarters, 4) {
                // Inputs that meet are usually declared next to each other, or in pairs.
                let back = [1, 1, 2, rng.random_range(0..width)][rng.random_range(0..4)];
                let other = (index + 2 * width - back) % width;
                let partner = self.samplers[other].ty.widen(self.case.inputs[other]);
                self.case.inputs[index] =
                    self.samplers[index].awkward(rng, &self.landmarks, partner);
            }
        }
    }

    fn wild(&mut self, rng: &mut Rng) {
        self.realistic(rng);
        let width = self.samplers.len();
        let (certain, quarters) =
            (rng.random_range(0..width.max(1)), [0, 1, 2, 4][rng.random_range(0..4)]);
        for (index, (bits, sampler)) in self.case.inputs.iter_mut().zip(&self.samplers).enumerate()
        {
            if index == certain || rng.random_ratio(quarters, 4) {
                *bits = sampler.wild(rng);
            }
        }
    }

    /// Appends at least one case: an edge that the guide has found, with its neighbours.
    fn guided(&mut self, rng: &mut Rng, batch: &mut Batch) {
        self.realistic(rng);
        ties::push_near_ties(&mut self.guide, rng, &self.samplers, &mut self.case, batch);
        if rng.random_ratio(1, 4) {
            self.awkward(rng);
        }
        // A second and third goal, sought from the first one's edge, find compound needles.
        for _ in 0..[1, 1, 2, 3][rng.random_range(0..4)] {
            let materials = Materials { samplers: &self.samplers, landmarks: &self.landmarks };
            let found = (!self.samplers.is_empty())
                .then(|| self.guide.seek(rng, &materials, &mut self.case));
            let Some(moved) = found.flatten() else {
                // Failed searches must not take over the batch's time.
                batch.push(self.case.borrowed());
                return self.repeat(rng, 7, batch, Self::awkward);
            };
            for steps in -4..4 {
                self.push_neighbour(batch, &[(moved, steps)]);
            }
            for _ in 0..24 {
                let reach = 1 << rng.random_range(0..6);
                let other =
                    (rng.random_range(0..self.samplers.len()), rng.random_range(-reach..=reach));
                self.push_neighbour(batch, &[(moved, rng.random_range(-2..2)), other]);
            }
        }
    }

    /// Appends the present case with some inputs a few steps off, as far as their ranges allow.
    fn push_neighbour(&self, batch: &mut Batch, moves: &[(usize, i32)]) {
        batch.push(self.case.borrowed());
        let inputs = batch.inputs_mut(batch.len() - 1);
        for &(index, steps) in moves {
            let sampler = &self.samplers[index];
            let moved = sampler.ty.step(inputs[index], steps.into());
            if sampler.in_range(moved) {
                inputs[index] = moved;
            }
        }
    }
}
