//! Finds needles with the model: two adjacent inputs between which something inside changes.
//!
//! A goal is one instruction's reading and a threshold, or the path through the code. The guide
//! moves inputs until the goal is straddled, and then bisects down to adjacent values.

use std::cmp::Ordering;
use std::sync::Arc;

use pc24::F80;
use pc24::fpu::{Instruction, Operation};
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::landmarks::{
    border_exponent, compose, exponent_of, nearest_multiple, power_of_two, quarter_turn,
};
use super::probe::{Gauge, Probe};
use super::sampler::Sampler;
use super::{OwnedCase, Rng};
use crate::machine::Machine;
use crate::sequence::{Action, Alu, Sequence};
use crate::value::{Bits, Type};

/// How many inputs are moved in turn in the attempt to straddle a goal.
const MOVES: usize = 4;

#[derive(Clone, Copy)]
enum Goal {
    Threshold(F80),
    Path,
}

/// Where a case lies, as seen from a goal.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Of(Ordering),
    Path(u32),
    /// The instruction did not run, or gave a NaN.
    Unknown,
}

pub struct Guide {
    machine: Machine,
    probe: Probe,
    /// The instructions worth reading. Those that decide something are listed several times.
    gauges: Vec<(usize, Gauge)>,
    /// The multiplications and divisions.
    products: Vec<usize>,
    branches: bool,
}

/// What a search draws on.
pub struct Materials<'a> {
    pub samplers: &'a [Sampler],
    pub landmarks: &'a [F80],
}

impl Guide {
    pub fn new(sequence: &Arc<Sequence>) -> Self {
        let gauged = sequence.program.x87().filter_map(|(step, x87)| Some((step, Gauge::of(x87)?)));
        let weighted = gauged.flat_map(|entry| {
            std::iter::repeat_n(entry, if entry.1 == Gauge::Value { 1 } else { 4 })
        });
        let steps = sequence.program.steps.iter().enumerate();
        let compares = steps.filter(|(_, step)| matches!(step.action, Action::Alu(Alu::Cmp, ..)));
        let products = sequence.program.x87().filter(|(_, x87)| {
            use Operation::{Divide, DivideReversed, Multiply};
            matches!(
                x87,
                Instruction::Arithmetic { operation: Multiply | Divide | DivideReversed, .. }
            )
        });
        let branches =
            sequence.program.steps.iter().any(|step| matches!(step.action, Action::Branch(..)));
        Self {
            machine: Machine::new(sequence),
            probe: Probe::default(),
            gauges: weighted.chain(compares.map(|(step, _)| (step, Gauge::Cmp))).collect(),
            products: products.map(|(step, _)| step).collect(),
            branches,
        }
    }

    /// Moves `case` to the edge of some goal, and gives the input in which one step crosses it.
    pub fn seek(
        &mut self,
        rng: &mut Rng,
        materials: &Materials<'_>,
        case: &mut OwnedCase,
    ) -> Option<usize> {
        let goal = self.choose_goal(rng, materials.landmarks, case)?;
        let (home, mut distance) = self.observe(goal, case);
        for _ in 0..MOVES.min(2 * case.inputs.len() - 1) {
            let moved = rng.random_range(0..case.inputs.len());
            let mut nearest = case.inputs[moved];
            for alternative in
                alternatives(rng, materials, moved, &case.inputs).into_iter().flatten()
            {
                case.inputs[moved] = alternative;
                let (side, its_distance) = self.observe(goal, case);
                if side != home && side != Side::Unknown {
                    self.bisect(goal, case, moved, &materials.samplers[moved], (nearest, home));
                    return Some(moved);
                }
                if its_distance < distance {
                    (nearest, distance) = (alternative, its_distance);
                }
            }
            case.inputs[moved] = nearest;
        }
        None
    }

    /// Picks the product that [`Self::unrounded`] reads, if the sequence has one.
    pub fn watch_product(&mut self, rng: &mut Rng) -> bool {
        self.probe.unrounded = true;
        self.products.choose(rng).map(|&step| self.probe.step = step).is_some()
    }

    pub fn unrounded(&mut self, case: &OwnedCase) -> Option<F80> {
        self.read(case).1.filter(|reading| reading.is_finite())
    }

    /// The case's path, and the reading of the watched instruction.
    fn read(&mut self, case: &OwnedCase) -> (u32, Option<F80>) {
        let step = self.probe.step;
        let (ending, compared) = self.machine.run_watching(&mut self.probe, case.borrowed(), step);
        (ending.path, self.probe.reading.or(compared.map(F80::from_i64)))
    }

    fn choose_goal(&mut self, rng: &mut Rng, landmarks: &[F80], case: &OwnedCase) -> Option<Goal> {
        if self.branches && (self.gauges.is_empty() || rng.random_ratio(1, 6)) {
            return Some(Goal::Path);
        }
        let &(step, gauge) = self.gauges.choose(rng)?;
        (self.probe.step, self.probe.unrounded) = (step, false);
        let now = self.read(case).1.filter(|reading| reading.is_finite())?;
        let signed = |x: F80| x.with_sign(now.is_negative());
        Some(Goal::Threshold(match (gauge, rng.random_range(0..12)) {
            (Gauge::Comparison | Gauge::Cmp, _)
            | (Gauge::Value, 0 | 1)
            | (Gauge::Integer, 0..3) => F80::ZERO,
            // Where the present result ends is a tie of its rounding.
            (Gauge::Value, 2..5) | (Gauge::Integer, 3..7) => now,
            (Gauge::Integer, 7..10) => {
                signed(power_of_two(rng.random_range(0..=exponent_of(now).max(0) + 1)))
            }
            (Gauge::Integer, _) => {
                signed(power_of_two([15, 24, 31, 32, 62][rng.random_range(0..5)]))
            }
            (_, 5) => signed(power_of_two(border_exponent(rng))),
            // The top of f32's subnormals is where rounding twice shows most often.
            (_, 6) => {
                let depth = rng.random_range(0..24) * rng.random_range(0..24) / 23;
                compose(now.is_negative(), f32::MIN_EXP - 2 - depth, rng.random())
            }
            (_, 7) => signed(power_of_two(exponent_of(now) + rng.random_range(-3..2))),
            (_, 8) => nearest_multiple(now, power_of_two(-1)),
            (_, 9) => nearest_multiple(now, quarter_turn()),
            _ => signed(*landmarks.choose(rng)?),
        }))
    }

    /// The case's side, and how many 80-bit values lie between it and the goal.
    fn observe(&mut self, goal: Goal, case: &OwnedCase) -> (Side, u128) {
        let (path, reading) = self.read(case);
        match (goal, reading) {
            (Goal::Path, _) => (Side::Path(path), Bits::MAX),
            (Goal::Threshold(threshold), Some(reading)) => {
                let [at, wanted] = [reading, threshold].map(|x| Type::F80.ordinal(x.to_bits()));
                let side = reading.compare_quiet(threshold).value;
                side.map_or((Side::Unknown, Bits::MAX), |side| {
                    (Side::Of(side), at.abs_diff(wanted))
                })
            }
            (Goal::Threshold(_), None) => (Side::Unknown, Bits::MAX),
        }
    }

    /// Narrows the gap between `start` and the case's own value, and leaves the case at the edge.
    fn bisect(
        &mut self,
        goal: Goal,
        case: &mut OwnedCase,
        moved: usize,
        sampler: &Sampler,
        (start, home): (Bits, Side),
    ) {
        let ty = sampler.ty;
        let (mut inside, mut outside) = (ty.ordinal(start), ty.ordinal(case.inputs[moved]));
        while inside.abs_diff(outside) > 1 {
            let middle = inside.midpoint(outside);
            case.inputs[moved] = ty.at_ordinal(middle);
            *if self.observe(goal, case).0 == home { &mut inside } else { &mut outside } = middle;
        }
        case.inputs[moved] = ty.at_ordinal(outside);
    }
}

/// Values in the range to try for one input.
fn alternatives(
    rng: &mut Rng,
    materials: &Materials<'_>,
    moved: usize,
    inputs: &[Bits],
) -> [Option<Bits>; 6] {
    let (sampler, other) = (&materials.samplers[moved], rng.random_range(0..inputs.len()));
    let partner = materials.samplers[other].ty.widen(inputs[other]);
    let [low, high] =
        sampler.range().map_or_else(|| [(); 2].map(|()| sampler.wild(rng)), |range| range.ends());
    let awkward = sampler.awkward(rng, materials.landmarks, partner);
    let values = [sampler.realistic(rng), sampler.ty.nearest(partner), 0, awkward, low, high];
    values.map(|bits| Some(bits).filter(|&bits| sampler.in_range(bits)))
}
