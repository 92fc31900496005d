//! What is made of a folder of findings: a page, the map of Unicorn's defects, and evidence.

pub mod evidence;
mod map;
mod page;
mod plot;
mod shards;
mod witness;

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Result, ensure};

pub use self::map::map;
pub use self::page::page;
pub use self::shards::{Merged, merge};
pub use self::witness::witness_section;
use crate::campaign::{Receipt, Run};
use crate::value::printable;
use crate::witness::{Witness, store};

/// All that some folders hold. What is there twice counts once.
#[derive(Default)]
pub struct Findings {
    /// By file name.
    pub witnesses: BTreeMap<String, Witness>,
    pub receipts: Vec<Receipt>,
}

impl Findings {
    pub fn read(paths: &[PathBuf]) -> Result<Self> {
        let (contents, mut findings) = (store::list(paths)?, Self::default());
        for path in &contents.witnesses {
            let witness: Witness = store::read(path)?;
            findings.witnesses.insert(witness.file_name(), witness);
        }
        let mut receipts = contents
            .receipts
            .iter()
            .map(|path| store::read(path))
            .collect::<Result<Vec<Receipt>>>()?;
        for path in &contents.results {
            let problems = evidence::check(path)?;
            ensure!(
                problems.is_empty(),
                "the evidence is damaged:\n{}",
                printable(&problems.join("\n"))
            );
            receipts.extend(store::read::<evidence::Results>(path)?.receipts);
        }
        let distinct: BTreeMap<_, _> = receipts
            .into_iter()
            .map(|receipt| ((receipt.subject.clone(), Receipt::digest(&receipt)), receipt))
            .collect();
        findings.receipts = distinct.into_values().collect();
        Ok(findings)
    }

    /// The counts of all runs and sweeps together.
    pub fn totals(&self) -> Run {
        let mut totals = Run::default();
        self.receipts.iter().filter_map(Receipt::run).for_each(|run| totals.merge(run));
        totals
    }
}

/// `1234567` as `1,234,567`.
pub fn grouped(count: u64) -> String {
    indicatif::HumanCount(count).to_string()
}

/// `1 row`, `2 witnesses`.
pub fn counted(count: u64, noun: &str) -> String {
    let ending = match count {
        1 => "",
        _ if noun.ends_with('s') => "es",
        _ => "s",
    };
    format!("{} {noun}{ending}", grouped(count))
}

/// `part` of `whole` as a percentage that shows small shares, or `never`.
pub fn share(part: u64, whole: u64) -> String {
    let percent = 100.0 * part as f64 / whole as f64;
    match part {
        _ if whole == 0 => "no cases".into(),
        0 => "never".into(),
        _ => format!("{percent:.*}%", (1.0 - percent.log10().floor()).clamp(1.0, 9.0) as usize),
    }
}
