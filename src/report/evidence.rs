//! An evidence folder: results, witnesses, and a README with the command that checks it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use strum::VariantArray;

use super::{Findings, grouped, merge};
use crate::campaign::{Coverage, Receipt, Run};
use crate::cases::targets::Target;
use crate::engine::Kind;
use crate::provenance::Provenance;
use crate::witness::{SCHEMA_VERSION, store};
use crate::{files, limits};

const WITNESSES: &str = "witnesses";

#[derive(Debug, Serialize, Deserialize)]
pub struct Results {
    pub schema_version: u64,
    pub topic: String,
    pub date: String,
    pub provenance: Provenance,
    pub totals: Run,
    pub covered: Vec<String>,
    pub not_covered: Vec<String>,
    /// The SHA-256 of each file in `witnesses/`.
    pub witnesses: BTreeMap<String, String>,
    /// Each with its own seed, counts and CPU.
    pub receipts: Vec<Receipt>,
}

fn sha256(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}

fn covered(receipt: &Receipt) -> String {
    let on = |run: &Run| run.engines.keys().map(ToString::to_string).collect::<Vec<_>>().join(", ");
    let what = match &receipt.coverage {
        Coverage::Fuzz(run) => format!("{} generated cases on {}", grouped(run.cases), on(run)),
        Coverage::Sweep(sweep) => format!(
            "{} consecutive values of {} on {}",
            grouped(sweep.run.cases),
            sweep.input,
            on(&sweep.run)
        ),
        Coverage::Comparison(_) => "a comparison with other arithmetics".into(),
    };
    format!("{}: {what}", receipt.subject)
}

fn not_covered(findings: &Findings, totals: &Run) -> Vec<String> {
    let mut gaps =
        vec!["unmasked exceptions, and the saved instruction and data pointers".to_owned()];
    let fuzzed = |target: &&Target| {
        findings.receipts.iter().any(|receipt| receipt.subject == target.to_string())
    };
    gaps.extend(
        Target::VARIANTS
            .iter()
            .filter(|target| !fuzzed(target))
            .map(|target| format!("the {target} target: no run")),
    );
    let judged = |receipt: &Receipt| {
        receipt.provenance.cpu.is_intel()
            && receipt.run().is_none_or(|run| run.engines.contains_key(&Kind::Host))
    };
    gaps.extend(
        findings
            .receipts
            .iter()
            .filter(|receipt| !judged(receipt))
            .map(|receipt| format!("{}: no Intel CPU checked the model", receipt.subject)),
    );
    for merged in merge(&findings.receipts) {
        gaps.extend(
            merged.gaps.iter().map(|gap| format!("the sweep of {}: {gap}", merged.subject)),
        );
    }
    gaps.extend(
        (totals.unfinished > 0)
            .then(|| format!("{} cases that did not finish", grouped(totals.unfinished))),
    );
    gaps.dedup();
    gaps
}

/// Writes `<topic>-<date>` in `parent`, whole or not at all. An earlier one is never replaced.
pub fn write(findings: &Findings, topic: &str, parent: &Path) -> Result<PathBuf> {
    let plain = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
    ensure!(
        topic.starts_with(|c: char| c.is_ascii_alphanumeric()) && topic.chars().all(plain),
        "a topic is made of letters, digits, `-` and `_`"
    );
    ensure!(
        findings.witnesses.len() + findings.receipts.len() > 0,
        "those folders hold no witness and no receipt"
    );
    let date = humantime::format_rfc3339(SystemTime::now()).to_string()[..10].to_owned();
    let names = (1..).map(|number| {
        if number == 1 { format!("{topic}-{date}") } else { format!("{topic}{number}-{date}") }
    });
    let folder = names
        .map(|name| parent.join(name))
        .find(|folder| !folder.exists())
        .context("every name is taken")?;
    let draft = fs::create_dir_all(parent).and_then(|()| tempfile::tempdir_in(parent));
    let draft = draft.with_context(|| format!("cannot write in {}", parent.display()))?;
    let inner = draft.path().join("evidence");

    let mut witnesses = BTreeMap::new();
    for (name, witness) in &findings.witnesses {
        let text = store::to_json(witness);
        files::write_atomically(&inner.join(WITNESSES).join(name), text.as_bytes())?;
        witnesses.insert(name.clone(), sha256(text.as_bytes()));
    }
    let (totals, provenance) = (findings.totals(), Provenance::here(None));
    let readme = format!(
        "# {topic}, {date}\n\nx87diff {} compared {} cases, and {} of them diverged in a way that no rule explains. \
         `witnesses/` has {} shrunk cases. `results.json` has the versions, CPUs, seeds, counts and hashes, and says what was \
         and was not covered.\n\nTo check the hashes and run every witness again on your machine, in this folder:\n\n    x87diff replay .\n",
        provenance.x87diff,
        grouped(totals.cases),
        grouped(totals.new_divergences()),
        witnesses.len()
    );
    let results = Results {
        schema_version: SCHEMA_VERSION,
        topic: topic.into(),
        date,
        provenance,
        covered: findings.receipts.iter().map(covered).collect(),
        not_covered: not_covered(findings, &totals),
        totals,
        witnesses,
        receipts: findings.receipts.clone(),
    };
    store::write(&inner.join(store::RESULTS), &results)?;
    files::write_atomically(&inner.join("README.md"), readme.as_bytes())?;
    fs::rename(inner, &folder).with_context(|| format!("cannot write {}", folder.display()))?;
    Ok(folder)
}

/// What is wrong with the witnesses that the `results.json` at `path` lists.
pub fn check(path: &Path) -> Result<Vec<String>> {
    let results: Results = store::read(path)?;
    let folder = path.with_file_name(WITNESSES);
    let problem = |(name, expected): (&String, &String)| {
        // A stranger's list must not reach outside its folder.
        let file = folder.join(Path::new(name).file_name().unwrap_or_default());
        match files::read_bytes(&file, limits::RECORD_BYTES) {
            Ok(bytes) if sha256(&bytes) == *expected => None,
            Ok(_) => Some(format!(
                "{} does not have the hash that {} records",
                file.display(),
                store::RESULTS
            )),
            Err(_) => Some(format!("{} is missing", file.display())),
        }
    };
    Ok(results.witnesses.iter().filter_map(problem).collect())
}
