//! Turns samples into saved witnesses, a few of each kind.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{Witness, shrink, store};
use crate::cases::targets::Target;
use crate::engine::{Kind, Lineup};
use crate::note;
use crate::sequence::Grade;
use crate::verdict::{Cause, Divergence, Group, Panel, Sample};

/// Which divergences get witnesses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keep {
    New,
    /// And explained ones of grade *stored*.
    Stored,
    /// And explained ones of every grade.
    All,
}

impl Keep {
    /// How many samples of a divergence are saved for one sequence or target.
    pub fn quota(self, divergence: Divergence) -> u64 {
        match (divergence.cause, self) {
            // Each step of shrinking starts the port anew.
            (Cause::New, _) if divergence.engine == Kind::Port => 1,
            (Cause::New, _) => 3,
            (Cause::Explained(_), Self::All) => 2,
            (Cause::Explained(_), Self::Stored) if divergence.grade == Grade::Stored => 2,
            _ => 0,
        }
    }
}

#[derive(Debug)]
pub struct Finding {
    pub group: Group,
    pub witness: Witness,
    /// `None` if it could not be written, and was printed instead.
    pub path: Option<PathBuf>,
}

pub struct Collector {
    folder: PathBuf,
    lineup: Lineup,
    pub keep: Keep,
    pub seed: Option<u64>,
    /// Instructions are dropped even from a user's or a built-in sequence that Unicorn merely gets wrong.
    pub always_drop_code: bool,
    taken: HashMap<(String, Group), u64>,
    pub findings: Vec<Finding>,
}

impl Collector {
    pub fn new(folder: &Path, lineup: &Lineup, keep: Keep) -> Self {
        let port = lineup.port.as_ref().map(|port| port.afresh().into());
        Self {
            folder: folder.into(),
            lineup: Lineup { port, ..lineup.clone() },
            keep,
            seed: None,
            always_drop_code: false,
            taken: HashMap::new(),
            findings: Vec::new(),
        }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Shrinks and saves the sample, unless enough of its kind have been.
    pub fn offer(&mut self, sample: &Sample) -> Result<()> {
        let divergence = sample.group.divergence;
        let taken = self.taken.entry((sample.sequence.name.clone(), sample.group)).or_default();
        if *taken >= self.keep.quota(divergence) {
            return Ok(());
        }
        *taken += 1;
        let made_up = sample.sequence.name.parse().is_ok_and(Target::is_generated);
        let (sequence, case) = shrink::shrink(
            sample,
            &self.lineup,
            divergence.is_new() || made_up || self.always_drop_code,
        )?;
        let lineup = Lineup {
            port: self.lineup.port.clone().filter(|_| divergence.engine == Kind::Port),
            ..self.lineup.clone()
        };
        let witness = Witness::record(
            &mut Panel::new(&sequence, &lineup),
            case.borrowed(),
            divergence,
            self.seed,
        )?;
        if self.findings.iter().all(|known| {
            known.group != sample.group || known.witness.file_name() != witness.file_name()
        }) {
            let path = store::save(&self.folder, &witness).inspect_err(|error| {
                note!(
                    "error: {error:#}\nHere is the witness instead:\n{}",
                    store::to_json(&witness)
                )
            });
            self.findings.push(Finding { group: sample.group, witness, path: path.ok() });
        }
        Ok(())
    }

    /// Forgets what has been taken, so that the next samples are saved as if they were the first.
    pub fn renew_quotas(&mut self) {
        self.taken.clear();
    }

    pub fn lost_any(&self) -> bool {
        self.findings.iter().any(|finding| finding.path.is_none())
    }
}
