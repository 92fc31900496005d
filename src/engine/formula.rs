//! A built-in's expression as a plain Rust function.

use std::sync::Arc;

use anyhow::Result;
use pc24::Class;

use super::{Engine, Results};
use crate::cases::Batch;
use crate::machine::{Ending, Outcome};
use crate::sequence::{Formula, Io, Sequence};

pub struct FormulaEngine {
    sequence: Arc<Sequence>,
    formula: Formula,
}

impl FormulaEngine {
    pub fn new(sequence: &Arc<Sequence>) -> Option<Self> {
        Some(Self { sequence: sequence.clone(), formula: sequence.formula? })
    }
}

impl Engine for FormulaEngine {
    fn run(&mut self, batch: &Batch, wanted: &[usize], results: &mut Results) -> Result<()> {
        let names = &self.sequence.names;
        for &index in wanted {
            let case = batch.case(index);
            // What becomes of a signalling NaN depends on which operand was in memory.
            let mut inputs = names.input_variables().zip(case.inputs);
            if inputs.any(|(input, &bits)| {
                input.ty.is_nan(bits) && input.ty.widen(bits).class() == Class::SignalingNan
            }) {
                continue;
            }
            results.record(index, |outputs| {
                (self.formula)(&mut Io::new(names, case.control, case.inputs, outputs));
                Ending::of(Outcome::Finished)
            });
        }
        Ok(())
    }
}
