use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use arbitrary::Unstructured;
use serde_json::json;
use strum::VariantArray;

use super::arguments::{PortOptions, Shared};
use super::{Exit, Out, print};
use crate::campaign::readers::Reader;
use crate::campaign::{Receipt, libfuzzer};
use crate::cases::Batch;
use crate::cases::targets::{Target, Trial};
use crate::engine::{Kind, Lineup};
use crate::verdict::{Panel, Sample, Tally};
use crate::witness::{Collector, Keep, Witness, store};
use crate::{files, limits};

#[derive(clap::Args)]
pub struct Arguments {
    /// Artifacts, witnesses, or folders of them
    #[arg(value_name = "FILE", required = true)]
    paths: Vec<PathBuf>,
    /// The fuzz target that the artifacts come from [default: the one that their path names]
    #[arg(long, value_parser = Origin::parse)]
    target: Option<Origin>,
    #[command(flatten)]
    port: PortOptions,
}

/// Any of the cargo-fuzz targets.
#[derive(Clone, Copy)]
enum Origin {
    Cases(Target),
    File(Reader),
}

impl Origin {
    fn parse(name: &str) -> Result<Self, String> {
        name.parse().map(Self::Cases).or(name.parse().map(Self::File)).map_err(|_| {
            let names = Target::VARIANTS
                .iter()
                .map(ToString::to_string)
                .chain(Reader::VARIANTS.iter().map(ToString::to_string));
            format!("expected one of {}", names.collect::<Vec<_>>().join(", "))
        })
    }

    fn of(path: &Path) -> Result<Self> {
        let full = std::path::absolute(path)?;
        let named = full.iter().rev().skip(1).find_map(|folder| Self::parse(folder.to_str()?).ok());
        named.ok_or(anyhow!("its path does not say which fuzz target it comes from; give --target"))
    }
}

/// The sample that shows what the witness records, or else what is new in its case.
fn of_witness(path: &Path, lineup: &Lineup, collector: &mut Collector) -> Result<Vec<Sample>> {
    let witness: Witness = store::read(path)?;
    let (sequence, case) =
        witness.observation.restore().with_context(|| path.display().to_string())?;
    let recorded = witness.verdict.divergence;
    ensure!(
        recorded.engine != Kind::Port || lineup.port.is_some(),
        "{}: it is about a port; name that with --port",
        path.display()
    );
    collector.seed = witness.provenance.seed;
    let (mut panel, batch) = (Panel::new(&sequence, lineup), Batch::of(case.borrowed()));
    panel.run(&batch)?;
    Ok(Tally::of(&mut panel, &batch, |divergence, _| {
        divergence.is_new() || divergence.cause == recorded.cause
    })
    .1)
}

/// The first new sample, or else one for each rule that makes a stored difference.
fn of_artifact(
    target: Target,
    bytes: &[u8],
    lineup: &Lineup,
    collector: &mut Collector,
) -> Result<Vec<Sample>> {
    let trial = Trial::decode(target, &mut Unstructured::new(bytes))?;
    collector.seed = Some(trial.seed());
    let (_, mut samples) = libfuzzer::judge(&trial, lineup, Keep::Stored)?;
    samples.sort_by_key(|sample| (!sample.group.divergence.is_new(), sample.group));
    samples.dedup_by_key(|sample| sample.group);
    if samples.first().is_some_and(|sample| sample.group.divergence.is_new()) {
        samples.truncate(1);
    }
    Ok(samples)
}

pub fn run(arguments: &Arguments, shared: &Shared, out: Out<'_>) -> Result<Exit> {
    let (contents, lineup) = (store::list(&arguments.paths)?, shared.lineup(arguments.port.port()));
    let mut collector = Collector::new(&shared.folder(), &lineup, Keep::All);
    collector.always_drop_code = true;
    let (mut quiet, mut crashers) = (Vec::new(), Vec::new());
    for path in contents.witnesses.iter().chain(&contents.others) {
        let bytes = files::read_bytes(path, limits::RECORD_BYTES)?;
        let samples = match arguments.target.map_or_else(|| Origin::of(path), Ok) {
            _ if contents.witnesses.contains(path) => of_witness(path, &lineup, &mut collector)?,
            Ok(Origin::Cases(target)) => of_artifact(target, &bytes, &lineup, &mut collector)?,
            Ok(Origin::File(reader)) => match reader.minimize(bytes) {
                Some(least) => {
                    crashers.push(
                        shared
                            .folder()
                            .join(reader.to_string())
                            .join(format!("crash-{}", Receipt::digest(&least))),
                    );
                    files::write_atomically(&crashers[crashers.len() - 1], &least)?;
                    continue;
                }
                None => Vec::new(),
            },
            Err(_) if bytes.trim_ascii_start().starts_with(b"{") => {
                of_witness(path, &lineup, &mut collector)?
            }
            Err(_) if path.ends_with("README.md") => continue,
            Err(error) => return Err(error.context(path.display().to_string())),
        };
        quiet.extend(samples.is_empty().then(|| path.to_string_lossy()));
        collector.renew_quotas();
        samples.iter().try_for_each(|sample| collector.offer(sample))?;
    }
    let crashers: Vec<_> = crashers.iter().map(|path| path.to_string_lossy()).collect();
    if shared.json {
        let saved = collector.findings.iter().map(|found| json!({ "path": found.path.as_deref().map(Path::to_string_lossy), "verdict": found.witness.verdict }));
        print::json(
            out,
            &json!({ "witnesses": saved.collect::<Vec<_>>(), "panics": crashers, "nothing_found_in": quiet }),
        )?;
    } else {
        quiet
            .iter()
            .try_for_each(|path| writeln!(out, "{path}: it shows no divergence to save"))?;
        crashers
            .iter()
            .try_for_each(|path| writeln!(out, "the least input that panics: {path}"))?;
        collector.findings.iter().try_for_each(|finding| print::finding(out, finding))?;
    }
    Ok(Exit::of(
        !crashers.is_empty()
            || collector.findings.iter().any(|finding| finding.group.divergence.is_new()),
        &collector,
    ))
}
