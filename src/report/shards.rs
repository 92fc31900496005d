//! Puts the shards of a sweep together.

use std::collections::BTreeMap;

use crate::campaign::sweep::{MOST_LISTED, Sweep};
use crate::campaign::{Coverage, Receipt};

pub struct Merged {
    pub subject: String,
    /// With the counts and lists of all shards.
    pub sweep: Sweep,
    /// The shards that are missing or unfinished, in words.
    pub gaps: Vec<String>,
}

pub fn merge(receipts: &[Receipt]) -> Vec<Merged> {
    let mut sweeps = BTreeMap::<_, BTreeMap<_, &Sweep>>::new();
    for receipt in receipts {
        let Coverage::Sweep(shard) = &receipt.coverage else { continue };
        let kept = sweeps
            .entry((&receipt.subject, &shard.id, shard.shard.of))
            .or_default()
            .entry(shard.shard.index)
            .or_insert(shard);
        // A shard that was run twice counts once, and what either run found is not lost.
        let worth = |shard: &Sweep| (shard.run.new_divergences(), shard.stored, shard.run.cases);
        if worth(shard) > worth(kept) {
            *kept = shard;
        }
    }
    let merged = sweeps.into_iter().filter_map(|((subject, _, of), shards)| {
        let mut parts = shards.values();
        let mut sweep = (*parts.next()?).clone();
        for part in parts {
            sweep.run.merge(&part.run);
            sweep.stored = sweep.stored.saturating_add(part.stored);
            sweep
                .stored_by_part
                .iter_mut()
                .zip(&part.stored_by_part)
                .for_each(|(sum, count)| *sum = sum.saturating_add(*count));
            sweep.listed.extend(part.listed.iter().cloned());
        }
        sweep.listed.truncate(MOST_LISTED);
        let gap = |index| match shards.get(&index) {
            None => Some(format!("shard {index}/{of} is missing")),
            Some(shard) if shard.is_complete() => None,
            Some(shard) => Some(format!(
                "shard {index}/{of} is unfinished, at {} of {} values",
                shard.run.cases, shard.shard_values
            )),
        };
        Some(Merged {
            subject: subject.clone(),
            sweep,
            gaps: (1..=of).filter_map(gap).take(100).collect(),
        })
    });
    merged.collect()
}
