//! Receipts: what a run covered, and what it counted.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::compare::Comparison;
use super::sweep::Sweep;
use crate::engine::Kind;
use crate::machine::describe_stop;
use crate::provenance::Provenance;
use crate::verdict::{Group, Tally};
use crate::witness::{Finding, SCHEMA_VERSION, store};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Counted {
    #[serde(flatten)]
    pub group: Group,
    pub count: u64,
    /// File names, in the folder above the receipt's.
    pub witnesses: Vec<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Run {
    pub cases: u64,
    /// Cases that the model did not finish.
    pub unfinished: u64,
    /// Why, for the first of them.
    pub unfinished_example: Option<String>,
    /// How many cases each engine ran.
    pub engines: BTreeMap<Kind, u64>,
    pub seconds: f64,
    /// New ones first, those inside the ranges before the rest.
    pub divergences: Vec<Counted>,
    /// How the port failed outside the declared ranges, after which it got no more such cases.
    pub port_failure: Option<String>,
}

impl Run {
    /// Adds what has been counted and found.
    pub fn add(&mut self, tally: &Tally, findings: &[Finding], seconds: f64) {
        let counted = |&(group, count): &(Group, u64)| {
            let saved =
                findings.iter().filter(|finding| finding.group == group && finding.path.is_some());
            Counted {
                group,
                count,
                witnesses: saved.map(|finding| finding.witness.file_name()).collect(),
            }
        };
        let (divergences, engines) =
            (tally.counts.iter().map(counted).collect(), tally.runs.clone());
        self.merge(&Self {
            cases: tally.cases,
            unfinished: tally.unfinished,
            engines,
            seconds,
            divergences,
            ..Self::default()
        });
        if let (None, Some((sequence, case))) =
            (&self.unfinished_example, &tally.unfinished_example)
        {
            let why = describe_stop(sequence, case.borrowed()).unwrap_or_default();
            self.unfinished_example =
                Some(format!("on the case {}\n{why}", case.borrowed().describe(&sequence.names)));
        }
    }

    /// Adds another run's counts.
    pub fn merge(&mut self, other: &Self) {
        self.cases = self.cases.saturating_add(other.cases);
        self.unfinished = self.unfinished.saturating_add(other.unfinished);
        self.seconds += other.seconds;
        for (&kind, &runs) in &other.engines {
            let total = self.engines.entry(kind).or_default();
            *total = total.saturating_add(runs);
        }
        other.divergences.iter().for_each(|counted| self.count(counted.clone()));
    }

    fn count(&mut self, counted: Counted) {
        match self.divergences.iter_mut().find(|known| known.group == counted.group) {
            Some(known) => {
                known.count = known.count.saturating_add(counted.count);
                known.witnesses.extend(counted.witnesses);
                known.witnesses.sort();
                known.witnesses.dedup();
            }
            None => self.divergences.push(counted),
        }
        self.divergences.sort_by_key(|Counted { group, .. }| {
            (
                !group.divergence.is_new(),
                group.outside_ranges,
                std::cmp::Reverse(group.divergence.grade),
                *group,
            )
        });
    }

    pub fn new_divergences(&self) -> u64 {
        self.divergences
            .iter()
            .filter(|counted| counted.group.divergence.is_new())
            .fold(0, |sum, counted| sum.saturating_add(counted.count))
    }

    pub fn found_new(&self) -> bool {
        self.new_divergences() > 0 || self.port_failure.is_some()
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Coverage {
    Fuzz(Run),
    Sweep(Box<Sweep>),
    Comparison(Comparison),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Receipt {
    pub schema_version: u64,
    /// The name of a sequence or a fuzz target.
    pub subject: String,
    #[serde(flatten)]
    pub coverage: Coverage,
    pub provenance: Provenance,
}

impl Receipt {
    pub fn new(subject: &str, coverage: Coverage, seed: Option<u64>) -> Self {
        let subject = subject.rsplit('/').next().unwrap_or_default().into();
        Self {
            schema_version: SCHEMA_VERSION,
            subject,
            coverage,
            provenance: Provenance::here(seed),
        }
    }

    pub fn run(&self) -> Option<&Run> {
        match &self.coverage {
            Coverage::Fuzz(run) => Some(run),
            Coverage::Sweep(sweep) => Some(&sweep.run),
            Coverage::Comparison(_) => None,
        }
    }

    /// Where the receipt of a job is kept. The same job again replaces it.
    pub fn path(folder: &Path, kind: &str, job: &impl Serialize) -> PathBuf {
        folder.join(store::RECEIPTS).join(format!("{kind}-{}.json", Self::digest(job)))
    }

    pub fn digest(job: &impl Serialize) -> String {
        hex::encode(&Sha256::digest(store::to_json(job))[..8])
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        store::write(path, self)
    }
}
