//! How a case ends.

use pc24::{ControlWord, StatusWord};
use serde::{Deserialize, Serialize};

/// Why a case did not reach its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
pub enum Stop {
    #[strum(to_string = "ran out of steps")]
    StepLimit,
    #[strum(to_string = "touched memory that nothing declares")]
    UndeclaredMemory,
    #[strum(to_string = "divided an integer by zero, or its quotient overflowed")]
    DivideError,
    #[strum(to_string = "loaded a control word that unmasks an exception, which is not supported")]
    UnmaskedException,
    #[strum(to_string = "returned to an address that no call pushed")]
    BadReturn,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Outcome {
    /// The engine was not asked, or cannot run this case. That is never a mismatch.
    #[default]
    NotRun,
    Finished,
    Stopped {
        why: Stop,
        step: u16,
    },
}

/// What a case leaves besides its outputs. Formulas and ports leave only the outcome.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Ending {
    pub outcome: Outcome,
    pub control: ControlWord,
    pub status: StatusWord,
    /// A hash of the branches taken. Only the interpreter knows it.
    pub path: u32,
}

impl Ending {
    pub fn of(outcome: Outcome) -> Self {
        Self { outcome, ..Self::default() }
    }

    pub fn finished(&self) -> bool {
        self.outcome == Outcome::Finished
    }
}
