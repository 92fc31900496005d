//! The interpreter on pc24.

use std::sync::Arc;

use anyhow::Result;
use pc24::fpu::Fpu;

use super::{Engine, Results};
use crate::cases::{Batch, Case};
use crate::machine::{Machine, Trace};
use crate::sequence::Sequence;

pub struct Model(Machine);

impl Model {
    pub fn new(sequence: &Arc<Sequence>) -> Self {
        Self(Machine::new(sequence))
    }
}

impl Engine for Model {
    fn run(&mut self, batch: &Batch, wanted: &[usize], results: &mut Results) -> Result<()> {
        let mut fpu = Fpu::default();
        for &index in wanted {
            results.record(
                index,
                #[inline(always)]
                |outputs| self.0.run(&mut fpu, batch.case(index), outputs),
            );
        }
        Ok(())
    }

    fn trace(&mut self, case: Case<'_>) -> Result<Option<Trace>> {
        Ok(Some(self.0.trace(&mut Fpu::default(), case)))
    }
}
