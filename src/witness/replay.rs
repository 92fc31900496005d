//! Runs a witness again, against what it records.

use std::sync::Arc;

use anyhow::Result;
use serde::Serialize;

use super::{Observation, Verdict, Witness};
use crate::cases::Case;
use crate::engine::{Kind, Lineup};
use crate::sequence::Sequence;
use crate::verdict::{Cause, Panel};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    /// The same rule explains it, at the same instruction.
    #[strum(to_string = "reproduces")]
    Reproduces,
    /// It was new, and the engines now agree or a rule explains it.
    #[strum(to_string = "fixed")]
    Fixed,
    /// The engine that it is about is not among those that ran. The others agree with the record.
    #[strum(to_string = "not checked")]
    NotChecked,
    #[strum(to_string = "NEW")]
    New,
    /// A rule explained it, and that rule does not show at that instruction now.
    #[strum(to_string = "NO LONGER REPRODUCES")]
    Gone,
    /// The model does not give what the witness records as right.
    #[strum(to_string = "DISAGREES WITH ITS RECORD")]
    Disagrees,
}

impl Status {
    pub fn fails(self) -> bool {
        self >= Self::New
    }
}

#[derive(Debug, Serialize)]
pub struct Replay {
    pub status: Status,
    /// The engines whose bits here are not the recorded ones.
    pub changed: Vec<Kind>,
    pub now: Observation,
}

pub fn replay(witness: &Witness, lineup: &Lineup) -> Result<Replay> {
    let (sequence, case) = witness.observation.restore()?;
    replay_on(witness, &sequence, case.borrowed(), lineup)
}

/// As [`replay`], with the sequence and the case restored already.
pub fn replay_on(
    witness: &Witness,
    sequence: &Arc<Sequence>,
    case: Case<'_>,
    lineup: &Lineup,
) -> Result<Replay> {
    let (recorded, divergence) = (&witness.observation.engines, witness.verdict.divergence);
    // A port answers for one sequence, and a folder may hold witnesses of many.
    let lineup = Lineup {
        port: lineup.port.clone().filter(|_| recorded.contains_key(&Kind::Port)),
        ..lineup.clone()
    };
    let mut panel = Panel::new(sequence, &lineup);
    let found = panel.run_one(case)?;
    let now = Observation::of(&panel, case);
    let differs = |kind: &Kind| {
        recorded.get(kind).is_some_and(|record| !record.same_bits(&now.engines[kind]))
    };
    let changed: Vec<_> = now.engines.keys().copied().filter(differs).collect();

    let silicon = recorded.get(&Kind::Host).filter(|_| witness.provenance.cpu.is_intel());
    let truth =
        silicon.or(recorded.get(&Kind::Model).filter(|_| divergence.odd_one_out != Kind::Model));
    let status = match divergence.cause {
        _ if found.iter().any(|found| found.is_new()) => Status::New,
        _ if truth.is_some_and(|truth| !truth.same_bits(&now.engines[&Kind::Model])) => {
            Status::Disagrees
        }
        _ if !now.engines.contains_key(&divergence.engine) => Status::NotChecked,
        Cause::New | Cause::OtherVendor => Status::Fixed,
        Cause::Explained(_) => {
            // The grade may change, since Unicorn's bits depend on the C library.
            let same_rule = found.iter().find(|found| found.cause == divergence.cause);
            let verdict =
                same_rule.map(|&found| Verdict::of(&mut panel, case, found)).transpose()?;
            let step = |verdict: &Verdict| verdict.instruction.as_ref().map(|place| place.step);
            if verdict.is_some_and(|verdict| step(&verdict) == step(&witness.verdict)) {
                Status::Reproduces
            } else {
                Status::Gone
            }
        }
    };
    Ok(Replay { status, changed, now })
}
