//! The fuzz targets for the files that users write. No input may panic, abort or hang.

use std::panic::{self, catch_unwind};
use std::sync::Arc;

use crate::cases::rows::{Row, Rows, Supplied};
use crate::cases::{self, Batch, Controls, Generator};
use crate::catalog;
use crate::engine::Lineup;
use crate::machine::describe_stop;
use crate::sequence::Sequence;
use crate::verdict::{Panel, Tally};
use crate::witness::{Witness, replay, store};

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString, strum::VariantArray,
)]
#[strum(serialize_all = "snake_case")]
pub enum Reader {
    SequenceFile,
    RowsFile,
    WitnessFile,
}

/// Enough for a loop to go round, and few enough that endless ones leave time for other inputs.
const STEPS: u32 = 200;

fn brief(mut sequence: Sequence) -> Arc<Sequence> {
    sequence.step_limit = sequence.step_limit.min(STEPS);
    Arc::new(sequence)
}

impl Reader {
    /// Reads `bytes`, and runs what they say if they are valid.
    pub fn exercise(self, bytes: &[u8]) {
        let text = String::from_utf8_lossy(bytes);
        match self {
            Self::SequenceFile => {
                let Ok(sequence) = Sequence::parse("input", &text).map(brief) else { return };
                let (mut batch, mut panel) =
                    (Batch::default(), Panel::new(&sequence, &Lineup::default()));
                Generator::new(&sequence, Controls::Any, false).fill(
                    &mut cases::stream(0, 0),
                    4,
                    &mut batch,
                );
                panel.run(&batch).expect("every engine runs a valid sequence");
                Tally::of(&mut panel, &batch, |_, _| false);
                describe_stop(&sequence, batch.case(0));
            }
            Self::RowsFile => {
                for name in ["tick", "fsin", "ftol-f80"] {
                    let names = &catalog::find(name).expect("it is built in").sequence().names;
                    let (supplied, mut row) = (Supplied::default(), Row::default());
                    let mut rows = Rows::new("input", bytes, names, &supplied);
                    while matches!(rows.read(&mut row), Ok(true)) {}
                }
            }
            Self::WitnessFile => {
                let Ok(witness) = store::parse::<Witness>(&text) else { return };
                crate::report::witness_section(&witness);
                let Ok((sequence, case)) = witness.observation.restore() else { return };
                let sequence = brief(Arc::into_inner(sequence).expect("it has just been made"));
                replay::replay_on(&witness, &sequence, case.borrowed(), &Lineup::default())
                    .expect("every engine runs a valid sequence");
            }
        }
    }

    /// The least part of `bytes` that still panics, if they do.
    pub fn minimize(self, mut bytes: Vec<u8>) -> Option<Vec<u8>> {
        let panics = |bytes: &[u8]| catch_unwind(|| self.exercise(bytes)).is_err();
        if !panics(&bytes) {
            return None;
        }
        let loud = panic::take_hook();
        panic::set_hook(Box::new(|_| {}));
        for length in (0..=bytes.len().max(1).ilog2()).rev().map(|power| 1 << power) {
            for start in (0..bytes.len()).step_by(length).rev() {
                let shorter = [&bytes[..start], &bytes[bytes.len().min(start + length)..]].concat();
                if panics(&shorter) {
                    bytes = shorter;
                }
            }
        }
        panic::set_hook(loud);
        Some(bytes)
    }
}
