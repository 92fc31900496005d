//! What a cargo-fuzz target does with each input.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex, PoisonError};
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, Result};

use super::{Coverage, Receipt, Run};
use crate::cases::targets::Trial;
use crate::engine::Lineup;
use crate::note;
use crate::verdict::{Panel, Sample, Tally};
use crate::witness::{Collector, Keep, store};

/// libFuzzer gives no sign that it is about to exit, so the receipt is kept this fresh.
const RECEIPT_EVERY: Duration = Duration::from_secs(1);

/// Copies the committed seeds to where cargo-fuzz looks. A link would let runs write into `corpora`.
pub fn copy_seeds(fuzz_folder: &str, target: &str) {
    let (from, to) = (
        Path::new(fuzz_folder).join("../corpora").join(target),
        Path::new(fuzz_folder).join("corpus").join(target),
    );
    // A run on some other corpus leaves this one alone.
    if std::env::args().any(|argument| Path::new(&argument) == to) {
        for seed in fs::read_dir(from).into_iter().flatten().flatten() {
            if let Err(error) = fs::copy(seed.path(), to.join(seed.file_name())) {
                note!("cannot copy the seed {}: {error}", seed.path().display());
            }
        }
    }
}

/// Runs a trial, and gives its counts and the samples that may deserve witnesses.
pub fn judge(trial: &Trial, lineup: &Lineup, keep: Keep) -> Result<(Tally, Vec<Sample>)> {
    let (batch, mut panel) = (trial.cases(), Panel::new(&trial.sequence, lineup));
    panel.run(&batch)?;
    Ok(Tally::of(&mut panel, &batch, |divergence, number| number <= keep.quota(divergence)))
}

struct Session {
    lineup: Lineup,
    collector: Collector,
    tally: Tally,
    started: Instant,
    written: Instant,
    receipt: PathBuf,
}

impl Session {
    fn start() -> Result<Self> {
        let chosen = std::env::var("X87DIFF_ENGINES").ok().filter(|list| !list.is_empty());
        let chosen = chosen
            .map(|list| list.split(',').map(str::parse).collect())
            .transpose()
            .context("X87DIFF_ENGINES")?;
        let (lineup, folder, now) =
            (Lineup { chosen, port: None }, store::default_folder(), Instant::now());
        let receipt = Receipt::path(&folder, "fuzz", &(std::process::id(), SystemTime::now()));
        Ok(Self {
            collector: Collector::new(&folder, &lineup, Keep::Stored),
            lineup,
            tally: Tally::default(),
            started: now,
            written: now,
            receipt,
        })
    }

    /// Gives a message if the trial has a new divergence.
    fn run(&mut self, trial: &Trial) -> Result<Option<String>> {
        let (tally, samples) = judge(trial, &self.lineup, Keep::Stored)?;
        self.tally.merge(tally);
        self.collector.seed = Some(trial.seed());
        let first_new = samples.iter().find(|sample| sample.group.divergence.is_new());
        first_new
            .into_iter()
            .chain(samples.iter().filter(|_| first_new.is_none()))
            .try_for_each(|sample| self.collector.offer(sample))?;
        if first_new.is_some() || self.written.elapsed() > RECEIPT_EVERY {
            let mut run = Run::default();
            run.add(&self.tally, &self.collector.findings, self.started.elapsed().as_secs_f64());
            // Only counts are lost with it.
            let _ = Receipt::new(&trial.target.to_string(), Coverage::Fuzz(run), None)
                .save(&self.receipt);
            self.written = Instant::now();
        }
        Ok(first_new.map(|sample| {
            let finding =
                self.collector.findings.iter().rfind(|finding| finding.group == sample.group);
            let path = finding.and_then(|finding| finding.path.as_ref());
            let saved = path.map_or("the witness is printed above".into(), |path| {
                format!("witness: {}", path.display())
            });
            format!("{}: {}\n{saved}", sample.sequence.name, sample.group.divergence)
        }))
    }
}

/// Saves witnesses of the trial's divergences.
///
/// # Panics
/// After saving a new one, which is how libFuzzer learns of it.
pub fn check(trial: &Trial) {
    static SESSION: LazyLock<Mutex<Session>> =
        LazyLock::new(|| Mutex::new(Session::start().expect("the settings are valid")));
    let found = SESSION.lock().unwrap_or_else(PoisonError::into_inner).run(trial);
    if let Some(message) = found.expect("the engines run") {
        panic!("{message}");
    }
}
