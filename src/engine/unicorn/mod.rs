//! The machine code under Unicorn.
//!
//! The forecast runs first. Cases that it expects to finish go through a guest loop with no hooks.
//! The others are stepped under the checks that the interpreter makes, so that they end with an
//! outcome and not with a hang or a stray write.

mod guest;
mod harness;
mod stepper;

use std::sync::Arc;

use anyhow::Result;

pub use self::guest::{Guest, Tuning};
pub use self::harness::{Harness, Needs};
use super::{Engine, Forecast, Results};
use crate::cases::{Batch, Case};
use crate::machine::defects::{Defective, Rule, RuleSet};
use crate::machine::{Machine, Trace};
use crate::sequence::Sequence;

pub struct UnicornEngine {
    machine: Machine,
    forecast: Forecast,
    /// What the cases so far have needed. It only grows, so the harness is seldom rebuilt.
    needs: Needs,
    harness: Option<Arc<Harness>>,
}

impl UnicornEngine {
    pub fn new(sequence: &Arc<Sequence>) -> Self {
        let needs = Needs { scrub: sequence.program.reveals_empty_registers(), stack_bytes: 0 };
        Self {
            machine: Machine::new(sequence),
            forecast: Forecast::default(),
            needs,
            harness: None,
        }
    }

    fn predict(&mut self, batch: &Batch, wanted: &[usize]) {
        let Forecast { results, fired } = &mut self.forecast;
        results.reset(batch.len(), self.machine.sequence().names.outputs.len());
        fired.resize(batch.len(), RuleSet::default());
        let mut defective = Defective::new(RuleSet::ALL);
        for &index in wanted {
            results.record(index, |outputs| {
                self.machine.run(&mut defective, batch.case(index), outputs)
            });
            fired[index] = defective.fired();
            self.needs.scrub |= defective.fired().contains(Rule::NoStackFaults);
        }
        self.needs.stack_bytes = self.machine.stack_used();
    }

    fn harness(&mut self) -> Result<Arc<Harness>> {
        let current = self.harness.take().filter(|harness| harness.needs == self.needs);
        let harness = current
            .map_or_else(|| Harness::new(self.machine.sequence(), self.needs).map(Arc::new), Ok)?;
        Ok(self.harness.insert(harness).clone())
    }
}

impl Engine for UnicornEngine {
    fn run(&mut self, batch: &Batch, wanted: &[usize], results: &mut Results) -> Result<()> {
        self.predict(batch, wanted);
        let harness = self.harness()?;
        let (plain, mut doubtful): (Vec<_>, Vec<_>) = wanted
            .iter()
            .partition(|&&index| self.forecast.results.answer(index).ending.finished());
        for chunk in plain.chunks(harness.capacity()) {
            if !guest::with_shared(|guest| guest.run(&harness, batch, chunk, results))? {
                doubtful.extend(chunk);
            }
        }
        stepper::run(self.machine.sequence(), batch, &doubtful, results, false).map(drop)
    }

    fn trace(&mut self, case: Case<'_>) -> Result<Option<Trace>> {
        let (sequence, mut results) = (self.machine.sequence(), Results::default());
        results.reset(1, sequence.names.outputs.len());
        stepper::run(sequence, &Batch::of(case), &[0], &mut results, true).map(Some)
    }

    fn forecast(&self) -> Option<&Forecast> {
        Some(&self.forecast)
    }
}
