//! Batched fuzzing, with no libFuzzer.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use arbitrary::Unstructured;
use pc24::ControlWord;
use rand::RngExt;

use super::Run;
use super::parallel::{self, Ramp};
use crate::cases::targets::Target;
use crate::cases::{self, Batch, Controls, Generator};
use crate::catalog;
use crate::engine::{Lineup, port};
use crate::sequence::Sequence;
use crate::verdict::{Panel, Sample, Tally};
use crate::witness::{Collector, Keep};

pub enum Subject {
    Sequence(Arc<Sequence>),
    /// A fuzz target's whole family of sequences.
    Target(Target),
}

impl Subject {
    /// A built-in, or else a target, or else a file.
    pub fn load(name: &str) -> Result<Self> {
        match name.parse() {
            Ok(target) if catalog::find(name).is_none() => Ok(Self::Target(target)),
            _ => catalog::load(name).map(Self::Sequence),
        }
    }

    pub fn name(&self) -> String {
        match self {
            Self::Sequence(sequence) => sequence.name.clone(),
            Self::Target(target) => target.to_string(),
        }
    }
}

#[derive(Clone)]
pub struct Plan {
    pub lineup: Lineup,
    pub jobs: usize,
    pub seed: u64,
    pub cases: Option<u64>,
    pub time: Option<Duration>,
    /// `None` varies it.
    pub control: Option<ControlWord>,
    pub in_range: bool,
    /// End with the first batch that has a new divergence inside the ranges.
    pub stop_at_first: bool,
}

/// One thread's engines and generator.
struct Worker<'a> {
    subject: &'a Subject,
    plan: &'a Plan,
    keep: Keep,
    batch: Batch,
    prepared: Option<(Generator, Panel)>,
}

impl Worker<'_> {
    fn run(&mut self, index: u64, count: usize) -> Result<(Tally, Vec<Sample>)> {
        let (plan, rng) = (self.plan, &mut cases::stream(self.plan.seed, index));
        let controls = |varied| plan.control.map_or(varied, Controls::Fixed);
        self.batch.clear();
        let mut passing;
        let panel = match self.subject {
            Subject::Sequence(sequence) => {
                let (generator, panel) = self.prepared.get_or_insert_with(|| {
                    (
                        Generator::new(sequence, controls(Controls::Documented), plan.in_range),
                        Panel::new(sequence, &plan.lineup),
                    )
                });
                generator.fill(rng, count, &mut self.batch);
                panel
            }
            Subject::Target(target) => {
                let sequence =
                    target.sequence(&mut Unstructured::new(&rng.random::<[u8; 512]>()))?;
                target.fill(
                    &sequence,
                    controls(target.controls()),
                    plan.in_range,
                    rng,
                    count,
                    &mut self.batch,
                );
                passing = Panel::new(&sequence, &plan.lineup);
                &mut passing
            }
        };
        panel.run(&self.batch)?;
        Ok(Tally::of(panel, &self.batch, |divergence, number| {
            number <= self.keep.quota(divergence)
        }))
    }
}

/// `progress` is called after each batch.
pub fn fuzz(
    subject: &Subject,
    plan: &Plan,
    collector: &mut Collector,
    mut progress: impl FnMut(&Tally),
) -> Result<Run> {
    let largest = match subject {
        Subject::Target(target) => 2 * target.cases_per_sequence(),
        Subject::Sequence(_) if plan.lineup.port.is_some() => port::USUAL_BATCH,
        Subject::Sequence(_) => Batch::USUAL_LEN,
    };
    let (ramp, keep, started) = (Ramp { largest: largest as u64 }, collector.keep, Instant::now());
    let make_worker = || {
        let mut worker = Worker { subject, plan, keep, batch: Batch::default(), prepared: None };
        move |index| {
            let in_time = index == 0 || plan.time.is_none_or(|time| started.elapsed() < time);
            let cases = ramp.batch(index, plan.cases.unwrap_or(u64::MAX)).filter(|_| in_time)?;
            Some(worker.run(index, cases.count()))
        }
    };
    let mut total = Tally::default();
    parallel::in_order(plan.jobs, make_worker, |(tally, samples): (Tally, Vec<Sample>)| {
        total.merge(tally);
        samples.iter().try_for_each(|sample| collector.offer(sample))?;
        progress(&total);
        let found = samples
            .iter()
            .any(|sample| sample.group.divergence.is_new() && !sample.group.outside_ranges);
        Ok(if found && plan.stop_at_first {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        })
    })?;
    let port_failure =
        plan.lineup.port.as_ref().and_then(|port| port.failure_outside_ranges()).map(String::from);
    let mut run = Run { port_failure, ..Run::default() };
    run.add(&total, &collector.findings, started.elapsed().as_secs_f64());
    Ok(run)
}
