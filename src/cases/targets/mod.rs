//! The fuzz targets: families of sequences, and how a fuzzer's bytes pick one and its cases.

pub mod instruction;
mod program;
mod trial;
mod trig;

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex};

use arbitrary::Unstructured;

pub use self::trial::{Input, Trial};
use super::{Batch, Controls, Generator, Rng};
use crate::catalog::{self, Entry};
use crate::sequence::Sequence;

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    strum::Display,
    strum::EnumString,
    strum::VariantArray,
    clap::ValueEnum,
)]
#[strum(serialize_all = "lowercase")]
pub enum Target {
    /// MSVC's float-to-integer helpers
    Ftol,
    /// fsin, fcos and fpatan, alone and in chains
    Trig,
    /// The game's delta time
    Tick,
    /// The game's expressions, e01 to e16
    Expressions,
    /// One instruction, in any form, from any state
    Instruction,
    /// Arbitrary sequences of up to 32 statements
    Program,
}

impl Target {
    /// The sequence that the next bytes choose.
    pub fn sequence(self, bytes: &mut Unstructured<'_>) -> arbitrary::Result<Arc<Sequence>> {
        let mut builtin = |belongs: fn(&Entry) -> bool| {
            let members: Vec<_> =
                catalog::entries().iter().filter(|entry| belongs(entry)).collect();
            Ok(bytes.choose(&members)?.sequence().clone())
        };
        match self {
            Self::Ftol => builtin(|entry| entry.builtin.name.starts_with("ftol")),
            Self::Tick => builtin(|entry| entry.builtin.name == "tick"),
            Self::Expressions => builtin(Entry::is_expression),
            Self::Trig => Ok(self.remembered(trig::text(&bytes.arbitrary()?))),
            Self::Instruction => {
                Ok(self.remembered(instruction::text(*bytes.choose(instruction::forms())?)))
            }
            Self::Program => Ok(self.assembled(&program::text(bytes)?)),
        }
    }

    fn assembled(self, text: &str) -> Arc<Sequence> {
        Arc::new(
            Sequence::parse(&self.to_string(), text)
                .unwrap_or_else(|error| panic!("{error}, in:\n{text}")),
        )
    }

    /// For the families that are small enough to keep whole.
    fn remembered(self, text: String) -> Arc<Sequence> {
        static SEQUENCES: LazyLock<Mutex<HashMap<String, Arc<Sequence>>>> =
            LazyLock::new(Mutex::default);
        let mut sequences = SEQUENCES.lock().expect("assembling these does not panic");
        sequences.entry(text).or_insert_with_key(|text| self.assembled(text)).clone()
    }

    /// Whether its sequences are made up, and so mean nothing as a whole.
    pub fn is_generated(self) -> bool {
        matches!(self, Self::Trig | Self::Instruction | Self::Program)
    }

    pub fn controls(self) -> Controls {
        if matches!(self, Self::Instruction | Self::Program) {
            Controls::Any
        } else {
            Controls::Documented
        }
    }

    /// How many cases one sequence gets before the next is chosen.
    pub fn cases_per_sequence(self) -> usize {
        match self {
            Self::Program => 64,
            Self::Expressions => 128,
            Self::Ftol => 4096,
            _ => 256,
        }
    }

    /// Appends `count` generated cases for one of the target's sequences.
    pub fn fill(
        self,
        sequence: &Arc<Sequence>,
        controls: Controls,
        in_range: bool,
        rng: &mut Rng,
        count: usize,
        batch: &mut Batch,
    ) {
        let start = batch.len();
        Generator::new(sequence, controls, in_range).fill(rng, count, batch);
        if self == Self::Instruction {
            instruction::arrange_state(&sequence.names, rng, batch, start);
        }
    }
}
