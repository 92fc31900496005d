//! How long `x87diff fuzz --port` takes to find faults that show on few inputs, beside uniform
//! sampling of the same ranges through the same port.
//!
//! Each port is this program, run again with the needle's number.

mod faults;

use std::io::{self, BufRead, BufWriter, Write};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use faults::{NEEDLES, Needle};
use pc24::ControlWord;
use x87diff::campaign::fuzz::{Plan, Subject, fuzz};
use x87diff::cases::{self, Batch, Controls, Generator};
use x87diff::engine::port::{Port, USUAL_BATCH};
use x87diff::engine::{Kind, Lineup};
use x87diff::verdict::{Panel, Tally};
use x87diff::witness::{Collector, Keep};

const LIMIT: Duration = Duration::from_secs(5);
const SEEDS: u64 = 5;

fn serve(needle: &Needle) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    for line in io::stdin().lock().lines() {
        let inputs = line?
            .split(' ')
            .map(|word| u32::from_str_radix(&word[2..], 16).map(f32::from_bits))
            .collect::<Result<Vec<_>, _>>()?;
        writeln!(out, "{:#x}", (needle.port)(&inputs))?;
    }
    Ok(())
}

/// Seconds to the saved witness, shrinking included, and the cases that it took.
fn guided(needle: &Needle, lineup: &Lineup, seed: u64) -> Result<(f64, u64)> {
    let (folder, started) = (tempfile::tempdir()?, Instant::now());
    let control = Some(ControlWord::PC24);
    let plan = Plan {
        lineup: lineup.clone(),
        jobs: 1,
        seed,
        cases: None,
        time: Some(LIMIT),
        control,
        in_range: true,
        stop_at_first: true,
    };
    let run = fuzz(
        &Subject::Sequence(needle.sequence()),
        &plan,
        &mut Collector::new(folder.path(), lineup, Keep::New),
        |_| {},
    )?;
    ensure!(run.found_new(), "{} was not found with seed {seed}", needle.name);
    Ok((started.elapsed().as_secs_f64(), run.cases))
}

fn uniform(needle: &Needle, lineup: &Lineup) -> Result<String> {
    let sequence = needle.sequence();
    let (mut generator, mut panel) = (
        Generator::new(&sequence, Controls::Fixed(ControlWord::PC24), true),
        Panel::new(&sequence, lineup),
    );
    let (started, mut count) = (Instant::now(), 0);
    while started.elapsed() < LIMIT {
        let mut batch = Batch::default();
        generator.fill_realistic(&mut cases::stream(1, count), USUAL_BATCH, &mut batch);
        panel.run(&batch)?;
        count += batch.len() as u64;
        if Tally::of(&mut panel, &batch, |_, _| false).0.new_divergences() > 0 {
            return Ok(format!("{:.2} s", started.elapsed().as_secs_f64()));
        }
    }
    Ok(format!("not in {:.0} million cases", count as f64 / 1e6))
}

fn main() -> Result<()> {
    if let Ok(number) = std::env::var("NEEDLE") {
        return serve(&NEEDLES[number.parse::<usize>()?]);
    }
    println!(
        "| the port's fault | seconds, worst of {SEEDS} seeds | cases, worst | uniform, for 5 s |\n| --- | --- | --- | --- |"
    );
    for (number, needle) in NEEDLES.iter().enumerate() {
        let command = format!("NEEDLE={number} '{}'", std::env::current_exe()?.display());
        let lineup = Lineup {
            port: Some(Arc::new(Port::new(&command, LIMIT))),
            ..Lineup::of(&[Kind::Model])
        };
        let runs =
            (1..=SEEDS).map(|seed| guided(needle, &lineup, seed)).collect::<Result<Vec<_>>>()?;
        let (seconds, cases) = runs
            .into_iter()
            .fold((0.0_f64, 0), |worst, run| (worst.0.max(run.0), worst.1.max(run.1)));
        println!("| {} | {seconds:.2} | {cases} | {} |", needle.name, uniform(needle, &lineup)?);
    }
    Ok(())
}
