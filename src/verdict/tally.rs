//! Counts of verdicts, with examples of those that are saved.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Divergence, Panel};
use crate::cases::{Batch, OwnedCase};
use crate::engine::Kind;
use crate::sequence::Sequence;
use crate::value::Bits;

/// Divergences that are counted together. New ones sort first, and those in range before the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Group {
    /// Only new divergences are told apart by this.
    pub outside_ranges: bool,
    #[serde(flatten)]
    pub divergence: Divergence,
}

/// A case of a group.
#[derive(Clone, Debug)]
pub struct Sample {
    pub group: Group,
    pub sequence: Arc<Sequence>,
    pub case: OwnedCase,
    /// The model's, then those of the engine that differs.
    pub outputs: [Vec<Bits>; 2],
}

#[derive(Debug, Default)]
pub struct Tally {
    pub cases: u64,
    /// Cases that the model did not finish.
    pub unfinished: u64,
    /// The first of those.
    pub unfinished_example: Option<(Arc<Sequence>, OwnedCase)>,
    /// How many cases each engine ran.
    pub runs: BTreeMap<Kind, u64>,
    /// Few enough that a list beats a map.
    pub counts: Vec<(Group, u64)>,
}

impl Tally {
    /// Adds to a group, and gives its count.
    #[inline]
    fn count(&mut self, group: Group, more: u64) -> u64 {
        let position =
            self.counts.iter().position(|(other, _)| *other == group).unwrap_or_else(|| {
                self.counts.push((group, 0));
                self.counts.len() - 1
            });
        self.counts[position].1 += more;
        self.counts[position].1
    }

    /// Judges the batch that `panel` has just run. `sampled` is asked about each divergence, with
    /// its number in its group, and says whether to keep the case.
    pub fn of(
        panel: &mut Panel,
        batch: &Batch,
        sampled: impl Fn(Divergence, u64) -> bool,
    ) -> (Self, Vec<Sample>) {
        let (sequence, mut kept) = (panel.sequence().clone(), Vec::new());
        let mut tally =
            Self { cases: batch.len() as u64, runs: panel.runs().collect(), ..Self::default() };
        for index in 0..batch.len() {
            if !panel.model(index).ending.finished() {
                tally.unfinished += 1;
                tally
                    .unfinished_example
                    .get_or_insert_with(|| (sequence.clone(), batch.case(index).owned()));
            }
            panel.judge(batch, index, |divergence| {
                let outside_ranges =
                    divergence.is_new() && !sequence.names.in_range(batch.case(index).inputs);
                let group = Group { outside_ranges, divergence };
                if sampled(divergence, tally.count(group, 1)) {
                    kept.push((index, group));
                }
            });
        }
        let sample = |(index, group): (usize, Group)| {
            let outputs = |kind| {
                panel.answer(kind, index).map_or(Vec::new(), |answer| answer.outputs.to_vec())
            };
            let outputs = [Kind::Model, group.divergence.engine].map(outputs);
            Sample { group, sequence: sequence.clone(), case: batch.case(index).owned(), outputs }
        };
        (tally, kept.into_iter().map(sample).collect())
    }

    pub fn merge(&mut self, other: Self) {
        self.cases += other.cases;
        self.unfinished += other.unfinished;
        self.unfinished_example = self.unfinished_example.take().or(other.unfinished_example);
        for (kind, runs) in other.runs {
            *self.runs.entry(kind).or_default() += runs;
        }
        for (group, count) in other.counts {
            self.count(group, count);
        }
    }

    pub fn new_divergences(&self) -> u64 {
        self.counts
            .iter()
            .filter(|(group, _)| group.divergence.is_new())
            .map(|(_, count)| count)
            .sum()
    }
}
