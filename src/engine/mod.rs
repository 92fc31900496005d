//! Engines: one trait that takes a batch of cases, and one file for each engine.

mod formula;
#[cfg(all(feature = "host", target_arch = "x86_64"))]
mod host;
mod model;
pub mod port;
mod results;
pub mod unicorn;

use std::sync::Arc;

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};

use self::port::Port;
pub use self::results::{Answer, Results};
use crate::cases::{Batch, Case};
use crate::machine::Trace;
use crate::machine::defects::RuleSet;
use crate::sequence::Sequence;

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
    strum::VariantArray,
    clap::ValueEnum,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Kind {
    /// The instructions, interpreted on pc24
    Model,
    /// The instructions, on this CPU's x87
    Host,
    /// A built-in's expression as Rust over pc24
    Formula,
    /// The machine code, under Unicorn
    Unicorn,
    /// The program that --port names
    Port,
}

impl Kind {
    /// Whether this build has the host engine.
    pub const HAS_HOST: bool = cfg!(all(feature = "host", target_arch = "x86_64"));

    /// Whether it runs the instructions, and so has status and control words and a trace.
    pub fn runs_instructions(self) -> bool {
        matches!(self, Self::Model | Self::Host | Self::Unicorn)
    }
}

/// What an engine's known defects predict for a batch.
#[derive(Default)]
pub struct Forecast {
    pub results: Results,
    /// For each case, the rules that applied.
    pub fired: Vec<RuleSet>,
}

pub trait Engine {
    /// Runs the cases of `batch` whose indices are in `wanted`. One that it cannot run, it leaves.
    fn run(&mut self, batch: &Batch, wanted: &[usize], results: &mut Results) -> Result<()>;

    /// The state after each instruction, from an engine that runs instructions.
    fn trace(&mut self, _case: Case<'_>) -> Result<Option<Trace>> {
        Ok(None)
    }

    /// For the last batch, from an engine that has known defects.
    fn forecast(&self) -> Option<&Forecast> {
        None
    }
}

/// Which engines to use.
#[derive(Clone, Debug, Default)]
pub struct Lineup {
    /// `None` is every engine that is available.
    pub chosen: Option<Vec<Kind>>,
    pub port: Option<Arc<Port>>,
}

impl Lineup {
    pub fn of(kinds: &[Kind]) -> Self {
        Self { chosen: Some(kinds.to_vec()), port: None }
    }

    /// Refuses an engine that was asked for by name and cannot run `sequence`.
    pub fn check(&self, sequence: &Sequence) -> Result<()> {
        let asked =
            self.chosen.iter().flatten().copied().chain(self.port.iter().map(|_| Kind::Port));
        for kind in asked {
            if let Some(reason) = self.obstacle(kind, sequence) {
                bail!("the {kind} engine is not available: {reason}");
            }
        }
        Ok(())
    }

    fn obstacle(&self, kind: Kind, sequence: &Sequence) -> Option<&'static str> {
        match kind {
            Kind::Host if !Kind::HAS_HOST => {
                Some("it needs an x86-64 CPU, and a build with the `host` feature")
            }
            Kind::Formula if sequence.formula.is_none() => {
                Some("only built-in sequences have a formula")
            }
            Kind::Port if self.port.is_none() => Some("name its command with --port"),
            Kind::Port if sequence.names.outputs.is_empty() => {
                Some("the sequence has no outputs to compare")
            }
            _ => None,
        }
    }

    /// Whether the user wants to see `kind`. The model runs even if not, as the reference.
    pub fn includes(&self, kind: Kind) -> bool {
        kind == Kind::Port || self.chosen.as_ref().is_none_or(|chosen| chosen.contains(&kind))
    }

    /// The engines for `sequence`, the model first.
    pub fn kinds(&self, sequence: &Sequence) -> impl Iterator<Item = Kind> {
        let all = <Kind as strum::VariantArray>::VARIANTS.iter().copied();
        all.filter(|&kind| {
            kind == Kind::Model || self.includes(kind) && self.obstacle(kind, sequence).is_none()
        })
    }

    pub fn build(&self, sequence: &Arc<Sequence>) -> Vec<(Kind, Box<dyn Engine>)> {
        let build = |kind| -> Option<Box<dyn Engine>> {
            Some(match kind {
                Kind::Model => Box::new(model::Model::new(sequence)),
                #[cfg(all(feature = "host", target_arch = "x86_64"))]
                Kind::Host => Box::new(host::HostEngine::new(sequence)),
                #[cfg(not(all(feature = "host", target_arch = "x86_64")))]
                Kind::Host => return None,
                Kind::Formula => Box::new(formula::FormulaEngine::new(sequence)?),
                Kind::Unicorn => Box::new(unicorn::UnicornEngine::new(sequence)),
                Kind::Port => Box::new(port::PortEngine::new(self.port.clone()?, sequence)),
            })
        };
        self.kinds(sequence).filter_map(|kind| Some((kind, build(kind)?))).collect()
    }
}
