//! The interpreter on this CPU's x87.

use std::sync::Arc;

use anyhow::Result;

use super::{Engine, Results};
use crate::cases::{Batch, Case};
use crate::machine::host::Host;
use crate::machine::{Machine, Trace};
use crate::sequence::Sequence;

pub struct HostEngine(Machine);

impl HostEngine {
    pub fn new(sequence: &Arc<Sequence>) -> Self {
        Self(Machine::new(sequence))
    }

    fn enter(&self) -> Host {
        Host::enter(&self.0.sequence().program)
    }
}

impl Engine for HostEngine {
    fn run(&mut self, batch: &Batch, wanted: &[usize], results: &mut Results) -> Result<()> {
        let mut host = self.enter();
        for &index in wanted {
            results.record(
                index,
                #[inline(always)]
                |outputs| self.0.run(&mut host, batch.case(index), outputs),
            );
        }
        Ok(())
    }

    fn trace(&mut self, case: Case<'_>) -> Result<Option<Trace>> {
        let mut host = self.enter().scrubbing();
        Ok(Some(self.0.trace(&mut host, case)))
    }
}
