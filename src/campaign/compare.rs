//! How often other arithmetics give other outputs than PC24.

use std::ops::ControlFlow;
use std::sync::Arc;

use anyhow::Result;
use indexmap::IndexMap;
use pc24::fpu::Fpu;
use pc24::{ControlWord, Precision, Rounding};
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::parallel::{self, Ramp};
use crate::cases::rows::{Row, Rows};
use crate::cases::{self, Batch, Case, Controls, Generator, OwnedCase};
use crate::machine::mistaken::{Floats, Mistake, Mistaken, Trig};
use crate::machine::{Machine, describe_stop};
use crate::sequence::{Input, Sequence};
use crate::value::Bits;
use crate::verdict::first_differing_output;
use crate::witness::Number;
use crate::witness::shrink::{Oracle, complexity, simplify};

/// How many equal parts of each input's range are counted apart, for the plot.
const PARTS: usize = 48;

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display, VariantArray,
)]
#[serde(rename_all = "lowercase")]
pub enum Alternative {
    #[strum(to_string = "PC53")]
    Pc53,
    #[strum(to_string = "PC64")]
    Pc64,
    /// Every operation in f32, and the C library's `sinf`.
    #[strum(to_string = "f32")]
    F32,
    /// f64 that is rounded only at stores, and the C library's `sin`.
    #[strum(to_string = "f64")]
    F64,
}

impl Alternative {
    fn mistake(self) -> Mistake {
        let (floats, trig) = match self {
            Self::Pc53 => (Floats::Precision(Precision::Double), Trig::X87),
            Self::Pc64 => (Floats::Precision(Precision::Extended), Trig::X87),
            Self::F32 => (Floats::F32, Trig::Single),
            Self::F64 => (Floats::F64, Trig::Double),
        };
        Mistake { floats, trig, ..Mistake::default() }
    }
}

/// A kind of input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Class {
    /// Uniform over the ranges.
    Realistic,
    /// Inside the ranges, and aimed at what breaks.
    Edge,
    OutOfRange,
    /// From the user's file.
    Rows,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Example {
    pub inputs: IndexMap<String, Number>,
    /// Of the row, if it is one.
    pub line: Option<usize>,
    pub in_range: bool,
    pub output: String,
    pub pc24: Number,
    pub other: Number,
}

/// Where in one input's range the differences lie.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Spread {
    pub input: String,
    pub low: Number,
    pub high: Number,
    pub by_part: Vec<u64>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Differences {
    pub arithmetic: Alternative,
    pub differing: IndexMap<Class, u64>,
    pub example: Option<Example>,
    pub spread: Vec<Spread>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Comparison {
    /// Those that finish under PC24.
    pub cases: IndexMap<Class, u64>,
    pub alternatives: Vec<Differences>,
}

/// Runs a case under PC24 and under the alternatives.
struct Runner {
    machine: Machine,
    arithmetics: Vec<Mistaken>,
    expected: Vec<Bits>,
    actual: Vec<Bits>,
}

impl Runner {
    fn new(sequence: &Arc<Sequence>) -> Self {
        let arithmetics = Alternative::VARIANTS
            .iter()
            .map(|other| Mistaken::new(other.mistake(), sequence))
            .collect();
        let outputs = vec![0; sequence.names.outputs.len()];
        Self {
            machine: Machine::new(sequence),
            arithmetics,
            expected: outputs.clone(),
            actual: outputs,
        }
    }

    /// Says whether the case finishes.
    fn run_pc24(&mut self, case: Case<'_>) -> bool {
        let case = Case { control: case.control.with_precision(Precision::Single), ..case };
        self.machine.run(&mut Fpu::default(), case, &mut self.expected).finished()
    }

    /// After [`Runner::run_pc24`] on the same case.
    fn differs(&mut self, alternative: usize, case: Case<'_>) -> bool {
        !self.machine.run(&mut self.arithmetics[alternative], case, &mut self.actual).finished()
            || self.actual != self.expected
    }

    /// One bit for each alternative that differs, if the case finishes.
    fn differing(&mut self, case: Case<'_>) -> Option<[bool; 4]> {
        self.run_pc24(case)
            .then(|| std::array::from_fn(|alternative| self.differs(alternative, case)))
    }
}

impl Oracle for (&mut Runner, usize) {
    fn first_showing(&mut self, batch: &Batch) -> Result<Option<usize>> {
        Ok(batch.cases().position(|case| self.0.run_pc24(case) && self.0.differs(self.1, case)))
    }
}

/// A differing case, ordered so that the best example is the least.
#[derive(Clone)]
struct Candidate {
    rank: (bool, u32),
    case: OwnedCase,
    line: Option<usize>,
}

/// Counts as cases come in.
struct Counter {
    sequence: Arc<Sequence>,
    comparison: Comparison,
    best: [Option<Candidate>; 4],
    unfinished: Option<OwnedCase>,
}

fn part_of(input: &Input, bits: Bits) -> Option<usize> {
    let value = |bits| input.variable.ty.widen(bits).to_f64(Rounding::Nearest).value;
    let [low, high] = input.range.filter(|range| range.contains(bits))?.ends().map(value);
    Some((((value(bits) - low) / (high - low) * PARTS as f64) as usize).min(PARTS - 1))
}

impl Counter {
    fn new(sequence: &Arc<Sequence>, classes: &[Class]) -> Self {
        let zeros: IndexMap<_, _> = classes.iter().map(|&class| (class, 0)).collect();
        let spread = |Input { variable, range, .. }: &Input| {
            let [low, high] = (*range)?.ends().map(|end| Number::new(variable.ty, end));
            Some(Spread { input: variable.name.clone(), low, high, by_part: vec![0; PARTS] })
        };
        let spread: Vec<_> = sequence.names.inputs.iter().filter_map(spread).collect();
        let blank = |&arithmetic| Differences {
            arithmetic,
            differing: zeros.clone(),
            example: None,
            spread: spread.clone(),
        };
        let alternatives = Alternative::VARIANTS.iter().map(blank).collect();
        Self {
            sequence: sequence.clone(),
            comparison: Comparison { cases: zeros, alternatives },
            best: Default::default(),
            unfinished: None,
        }
    }

    fn count(
        &mut self,
        class: Class,
        case: Case<'_>,
        line: Option<usize>,
        differing: Option<[bool; 4]>,
    ) {
        let Some(differing) = differing else {
            self.unfinished.get_or_insert_with(|| case.owned());
            return;
        };
        self.comparison.cases[&class] += 1;
        if !differing.contains(&true) {
            return;
        }
        let inputs = || self.sequence.names.inputs.iter().zip(case.inputs);
        let rank = (
            class == Class::OutOfRange,
            inputs().map(|(input, &bits)| complexity(input.variable.ty, bits).1).sum(),
        );
        let parts: Vec<_> = inputs()
            .filter(|(input, _)| input.range.is_some())
            .map(|(input, &bits)| part_of(input, bits))
            .collect();
        for index in (0..4).filter(|&index| differing[index]) {
            let differences = &mut self.comparison.alternatives[index];
            differences.differing[&class] += 1;
            for (spread, part) in
                differences.spread.iter_mut().zip(&parts).filter(|_| class != Class::OutOfRange)
            {
                part.iter().for_each(|&part| spread.by_part[part] += 1);
            }
            if self.best[index].as_ref().is_none_or(|best| rank < best.rank) {
                self.best[index] = Some(Candidate { rank, case: case.owned(), line });
            }
        }
    }

    fn finish(mut self) -> Result<Comparison> {
        let (names, mut runner) = (&self.sequence.names, Runner::new(&self.sequence));
        if let Some(case) =
            self.unfinished.filter(|_| self.comparison.cases.values().all(|&count| count == 0))
        {
            anyhow::bail!(
                "no case finishes\n{}",
                describe_stop(&self.sequence, case.borrowed()).unwrap_or_default()
            );
        }
        for (index, best) in self.best.into_iter().enumerate() {
            let Some(Candidate { mut case, line, .. }) = best else { continue };
            // A user's row is worth more as it stands.
            if line.is_none() {
                simplify(names, &mut case, &mut (&mut runner, index))?;
            }
            runner.run_pc24(case.borrowed());
            runner.differs(index, case.borrowed());
            let output =
                first_differing_output(names, &runner.expected, &runner.actual).unwrap_or(0);
            let variable = &names.outputs[output].variable;
            let [pc24, other] = [&runner.expected, &runner.actual]
                .map(|outputs| Number::new(variable.ty, outputs[output]));
            let inputs = Number::named(names.input_variables(), &case.inputs);
            self.comparison.alternatives[index].example = Some(Example {
                inputs,
                line,
                in_range: names.in_range(&case.inputs),
                output: variable.name.clone(),
                pc24,
                other,
            });
        }
        Ok(self.comparison)
    }
}

/// On `count` generated cases, half of them realistic. The sequence must have an output.
pub fn generated(
    sequence: &Arc<Sequence>,
    control: ControlWord,
    count: u64,
    seed: u64,
    jobs: usize,
) -> Result<Comparison> {
    let make_worker = || {
        let (mut generator, mut runner) =
            (Generator::new(sequence, Controls::Fixed(control), false), Runner::new(sequence));
        move |index| {
            let len = Ramp { largest: Batch::USUAL_LEN as u64 }.batch(index, count)?.count();
            let (mut batch, rng) = (Batch::default(), &mut cases::stream(seed, index));
            generator.fill_realistic(rng, len / 2, &mut batch);
            generator.fill_edges(rng, len - len / 2, &mut batch);
            let differing: Vec<_> = batch.cases().map(|case| runner.differing(case)).collect();
            Some(Ok((batch, differing)))
        }
    };
    let mut counter = Counter::new(sequence, &[Class::Realistic, Class::Edge, Class::OutOfRange]);
    parallel::in_order(jobs, make_worker, |(batch, differing): (Batch, Vec<_>)| {
        for (index, (case, differing)) in batch.cases().zip(differing).enumerate() {
            let class = match sequence.names.in_range(case.inputs) {
                true if index < batch.len() / 2 => Class::Realistic,
                true => Class::Edge,
                false => Class::OutOfRange,
            };
            counter.count(class, case, None, differing);
        }
        Ok(ControlFlow::Continue(()))
    })?;
    counter.finish()
}

/// On a user's rows. The sequence must have an output.
pub fn of_rows(sequence: &Arc<Sequence>, rows: &mut Rows<'_>) -> Result<Comparison> {
    let (mut counter, mut runner, mut row) =
        (Counter::new(sequence, &[Class::Rows]), Runner::new(sequence), Row::default());
    while rows.read(&mut row)? {
        let differing = runner.differing(row.case());
        if differing.is_none() {
            anyhow::bail!(
                "{}:{}: {}",
                rows.name(),
                row.line,
                describe_stop(sequence, row.case()).unwrap_or_default()
            );
        }
        counter.count(Class::Rows, row.case(), Some(row.line), differing);
    }
    counter.finish()
}
