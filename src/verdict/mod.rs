//! Verdicts: compare the engines' bits, grade each difference, and explain it or call it new.

mod compare;
mod diagnose;
mod explain;
mod locate;
mod panel;
mod tally;

use serde::{Deserialize, Serialize};

pub use self::compare::{first_differing_output, grade};
pub use self::diagnose::diagnose;
pub use self::panel::Panel;
pub use self::tally::{Group, Sample, Tally};
use crate::engine::Kind;
use crate::machine::defects::Rule;
use crate::sequence::Grade;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(tag = "status", content = "rule", rename_all = "kebab-case")]
pub enum Cause {
    /// Nothing explains it. It fails the run.
    New,
    /// Unicorn's whole run equals the forecast, and this rule is why that differs from the model.
    Explained(Rule),
    /// Another vendor's CPU has run a transcendental, and is no judge of those.
    OtherVendor,
}

/// One engine's disagreement with the model, on one case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Divergence {
    #[serde(flatten)]
    pub cause: Cause,
    pub grade: Grade,
    /// The engine that is taken to be wrong.
    pub odd_one_out: Kind,
    /// The engine that the model disagrees with.
    pub engine: Kind,
}

impl Divergence {
    pub fn is_new(self) -> bool {
        self.cause == Cause::New
    }

    /// Whether it deserves a witness.
    pub fn is_saved(self) -> bool {
        self.is_new() || self.grade == Grade::Stored && self.cause != Cause::OtherVendor
    }

    /// Its cause in a word or two.
    pub fn label(self) -> String {
        match self.cause {
            Cause::New => "NEW".into(),
            Cause::Explained(rule) => rule.to_string(),
            Cause::OtherVendor => "another vendor's CPU".into(),
        }
    }
}

impl std::fmt::Display for Divergence {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let other = if self.odd_one_out == Kind::Model { self.engine } else { Kind::Model };
        write!(f, "{} differs from {other}, grade {}: ", self.odd_one_out, self.grade)?;
        match self.cause {
            Cause::New => f.write_str("NEW"),
            Cause::Explained(rule) => write!(f, "explained by {rule}"),
            Cause::OtherVendor => {
                f.write_str("this CPU is not Intel's, and the case runs a transcendental")
            }
        }
    }
}
