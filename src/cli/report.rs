use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;

use super::arguments::Shared;
use super::{Exit, Out, print};
use crate::files;
use crate::report::{self, Findings, counted, grouped, merge};
use crate::value::excerpt;

#[derive(clap::Args)]
#[command(before_help = "The page is report.html, in --out or else in the first folder.")]
pub struct Arguments {
    /// Folders of findings or evidence
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
    /// Print the Markdown table of Unicorn's defects instead
    #[arg(long)]
    map: bool,
}

#[derive(clap::Args)]
#[command(before_help = "The folder is TOPIC-DATE, in --out or else here.")]
pub struct EvidenceArguments {
    /// What the evidence is about
    topic: String,
    /// Folders of findings
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
}

pub fn run(arguments: &Arguments, shared: &Shared, out: Out<'_>) -> Result<Exit> {
    let findings = Findings::read(&arguments.folders)?;
    if arguments.map {
        write!(out, "{}", report::map(&findings)?)?;
        return Ok(Exit::Clean);
    }
    let first = arguments.folders.iter().find(|path| path.is_dir());
    let path = shared
        .out
        .as_ref()
        .or(first)
        .cloned()
        .unwrap_or_else(|| shared.folder())
        .join("report.html");
    files::write_atomically(&path, report::page(&findings).as_bytes())?;

    let (totals, sweeps) = (findings.totals(), merge(&findings.receipts));
    let new_witnesses =
        findings.witnesses.values().filter(|witness| witness.verdict.divergence.is_new()).count();
    if shared.json {
        let sweeps = sweeps.iter().map(|merged| {
            json!({ "subject": merged.subject, "values": merged.sweep.values, "cases": merged.sweep.run.cases, "stored": merged.sweep.stored, "gaps": merged.gaps })
        });
        let record = json!({ "page": path.to_string_lossy(), "totals": totals, "witnesses": findings.witnesses.len(), "new_witnesses": new_witnesses, "sweeps": sweeps.collect::<Vec<_>>() });
        return print::json(out, &record).map(|()| Exit::Clean);
    }
    let [cases, new, witnesses] = [
        counted(totals.cases, "case"),
        counted(totals.new_divergences(), "new divergence"),
        counted(findings.witnesses.len() as u64, "witness"),
    ];
    writeln!(out, "{cases}, {new}; {witnesses}, {new_witnesses} of them new")?;
    for merged in &sweeps {
        let [done, values] = [merged.sweep.run.cases, merged.sweep.values].map(grouped);
        let stored = counted(merged.sweep.stored, "stored divergence");
        writeln!(
            out,
            "sweep of {}: {done} of {values} values, {stored}",
            excerpt(&merged.subject)
        )?;
        merged.gaps.iter().try_for_each(|gap| writeln!(out, "  incomplete: {gap}"))?;
    }
    writeln!(out, "report: {}", path.display())?;
    Ok(Exit::Clean)
}

pub fn evidence(arguments: &EvidenceArguments, shared: &Shared, out: Out<'_>) -> Result<Exit> {
    let parent = shared.out.clone().unwrap_or(".".into());
    let folder =
        report::evidence::write(&Findings::read(&arguments.folders)?, &arguments.topic, &parent)?;
    if shared.json {
        print::json(out, &json!({ "folder": folder.to_string_lossy() }))?
    } else {
        writeln!(out, "{}", folder.display())?
    }
    Ok(Exit::Clean)
}
