use std::time::Duration;

use anyhow::{Result, bail, ensure};

use super::arguments::{PortOptions, Shared, fresh_seed, parse_count, parse_duration};
use super::progress::Progress;
use super::{Exit, Out, print};
use crate::campaign::fuzz::{Plan, Subject, fuzz};
use crate::campaign::{Coverage, Receipt};
use crate::engine::port::Port;
use crate::witness::{Collector, Keep};
use crate::{interrupt, note};

const DEFAULT_TIME: Duration = Duration::from_secs(10);

#[derive(clap::Args)]
pub struct Arguments {
    /// Sequences, or the families trig, expressions, instruction and program
    #[arg(value_name = "SEQ", required = true)]
    subjects: Vec<String>,
    /// How long to run, shared equally between the sequences [default: 10s]
    #[arg(long, value_parser = parse_duration)]
    time: Option<Duration>,
    /// How many cases each sequence gets
    #[arg(long, value_parser = parse_count, value_name = "N")]
    cases: Option<u64>,
    /// With --cases, the same seed gives the same run whatever --jobs is [default: a fresh one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Generate only inputs inside the declared ranges
    #[arg(long)]
    in_range: bool,
    /// Stop at the first new divergence inside the ranges
    #[arg(long)]
    first: bool,
    /// Save witnesses of explained divergences of every grade, not only of stored ones
    #[arg(long)]
    save_all: bool,
    #[command(flatten)]
    port: PortOptions,
}

pub fn run(arguments: &Arguments, shared: &Shared, out: Out<'_>) -> Result<Exit> {
    let subjects =
        arguments.subjects.iter().map(|name| Subject::load(name)).collect::<Result<Vec<_>>>()?;
    let lineup = || shared.batch_lineup(arguments.port.port().map(Port::surviving_outside_ranges));
    let has_port = lineup().port.is_some();
    for subject in &subjects {
        match subject {
            Subject::Sequence(sequence) => lineup().check(sequence)?,
            Subject::Target(target) => {
                ensure!(
                    !has_port,
                    "a port answers for one sequence, and `{target}` is a family of them"
                );
                lineup().check(&*target.sequence(&mut arbitrary::Unstructured::new(&[]))?)?;
            }
        }
    }
    interrupt::catch();
    let seed = arguments.seed.unwrap_or_else(fresh_seed);
    let time = arguments
        .time
        .or(arguments.cases.is_none().then_some(DEFAULT_TIME))
        .map(|time| time / subjects.len() as u32);
    if !shared.json {
        writeln!(out, "seed {seed}")?;
        out.flush()?;
    }
    let (mut exit, mut receipts) = (Exit::Clean, Vec::new());
    for subject in subjects.iter().take_while(|_| !interrupt::requested()) {
        let control = shared.cw.or(has_port.then(Default::default));
        let (in_range, stop_at_first) = (arguments.in_range, arguments.first);
        let plan = Plan {
            lineup: lineup(),
            jobs: shared.jobs(),
            seed,
            cases: arguments.cases,
            time,
            control,
            in_range,
            stop_at_first,
        };
        let mut collector = Collector::new(
            &shared.folder(),
            &plan.lineup,
            if arguments.save_all { Keep::All } else { Keep::Stored },
        );
        collector.seed = Some(seed);
        let (name, mut progress) = (subject.name(), Progress::new(&subject.name(), 0));
        let run = fuzz(subject, &plan, &mut collector, |tally| {
            progress.update(tally.cases, tally.new_divergences(), plan.cases, time)
        });
        drop(progress);
        let run = run.or_else(|error| {
            print::new_findings(out, if shared.json { &[] } else { &collector.findings })
                .and(Err(error))
        })?;
        ensure!(run.cases > 0, interrupt::Interrupted);
        if run.unfinished == run.cases && !run.found_new() {
            bail!(
                "none of {} cases finished, the first {}",
                run.cases,
                run.unfinished_example.unwrap_or_default()
            );
        }
        exit = exit.max(Exit::of(run.found_new(), &collector));
        let path = Receipt::path(
            &shared.folder(),
            "fuzz",
            &(&name, seed, run.cases, &run.engines, control.map(|control| control.bits())),
        );
        let receipt = Receipt::new(&name, Coverage::Fuzz(run.clone()), Some(seed));
        if let Err(error) = receipt.save(&path) {
            note!("error: {error:#}");
            exit = exit.max(Exit::Trouble);
        }
        receipts.push(receipt);
        if !shared.json {
            print::summary(out, &name, &run, &collector.findings)?;
        }
    }
    if shared.json {
        print::json(
            out,
            &serde_json::json!({ "seed": seed, "folder": shared.folder().to_string_lossy(), "runs": receipts }),
        )?;
    }
    Ok(exit)
}
