//! `x87diff fuzz` on one core, beside Unicorn's bare guest loop over the same kind of cases.
//!
//! The bare loop captures the same outputs and words, and neither generates nor compares. It runs
//! on Unicorn as it comes, and on Unicorn as we tune it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use pc24::fpu::Fpu;
use x87diff::campaign::fuzz::{Plan, Subject, fuzz};
use x87diff::cases::{self, Batch, Controls, Generator};
use x87diff::catalog;
use x87diff::engine::unicorn::{Guest, Harness, Needs, Tuning};
use x87diff::engine::{Lineup, Results};
use x87diff::machine::Machine;
use x87diff::sequence::Sequence;
use x87diff::witness::{Collector, Keep};

const ROUNDS: usize = 3;
const ROUND: Duration = Duration::from_millis(200);

/// Nanoseconds a case.
fn bare_loop(sequence: &Arc<Sequence>, tuning: Tuning) -> Result<f64> {
    let (mut batch, mut results, mut machine) =
        (Batch::default(), Results::default(), Machine::new(sequence));
    let mut generator = Generator::new(sequence, Controls::Documented, false);
    (0..8).for_each(|index| {
        generator.fill(&mut cases::stream(1, index), Batch::USUAL_LEN, &mut batch)
    });
    ensure!(batch.cases().all(|case| machine.run(&mut Fpu::default(), case, &mut []).finished()));
    let harness = Arc::new(Harness::new(sequence, Needs { scrub: false, stack_bytes: 0 })?);
    let (mut guest, all) = (Guest::new(tuning)?, Vec::from_iter(0..batch.len()));
    results.reset(batch.len(), sequence.names.outputs.len());
    let (started, mut done) = (Instant::now(), 0);
    while started.elapsed() < ROUND {
        for chunk in all.chunks(harness.capacity()) {
            ensure!(guest.run(&harness, &batch, chunk, &mut results)?);
        }
        done += all.len();
    }
    Ok(started.elapsed().as_secs_f64() * 1e9 / done as f64)
}

fn every_engine(sequence: &Arc<Sequence>) -> Result<f64> {
    let (lineup, folder) = (Lineup::default(), tempfile::tempdir()?);
    let mut collector = Collector::new(folder.path(), &lineup, Keep::New);
    let plan = Plan {
        lineup,
        jobs: 1,
        seed: 1,
        cases: None,
        time: Some(ROUND),
        control: None,
        in_range: false,
        stop_at_first: false,
    };
    let run = fuzz(&Subject::Sequence(sequence.clone()), &plan, &mut collector, |_| {})?;
    Ok(run.seconds * 1e9 / run.cases as f64)
}

fn main() -> Result<()> {
    let wanted: Vec<_> =
        std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    println!(
        "| sequence | `fuzz`, ns a case | bare loop, ns | share of its rate | tuned bare loop, ns |\n| --- | --- | --- | --- | --- |"
    );
    for entry in catalog::entries()
        .iter()
        .filter(|entry| wanted.is_empty() || wanted.iter().any(|name| name == entry.builtin.name))
    {
        let (sequence, mut best) = (entry.sequence(), [f64::MAX; 3]);
        for _ in 0..ROUNDS {
            let round = [
                every_engine(sequence)?,
                bare_loop(sequence, Tuning::Stock)?,
                bare_loop(sequence, Tuning::DataPages)?,
            ];
            best = std::array::from_fn(|index| best[index].min(round[index]));
        }
        let [ours, stock, tuned] = best;
        println!(
            "| {} | {ours:.0} | {stock:.0} | {:.0}% | {tuned:.0} |",
            entry.builtin.name,
            100.0 * stock / ours
        );
    }
    Ok(())
}
