//! A user's own program, as a Unix filter.

mod process;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use pc24::ControlWord;
use sha2::{Digest, Sha256};

use self::process::Exchange;
use super::{Engine, Results};
use crate::cases::Batch;
use crate::interrupt;
use crate::machine::{Ending, Outcome};
use crate::sequence::Sequence;
use crate::value::{Bits, excerpt};

/// How many cases make the start of a process negligible.
pub const USUAL_BATCH: usize = 16_384;

#[derive(Debug)]
pub struct Port {
    /// For `sh -c`. It comes from the command line and nowhere else.
    command: String,
    /// How long it may neither read nor answer.
    patience: Duration,
    /// Where a failure outside the declared ranges is kept, if it is not to end the run.
    failure_outside: Option<OnceLock<String>>,
}

impl Port {
    pub fn new(command: &str, patience: Duration) -> Self {
        Self { command: command.into(), patience, failure_outside: None }
    }

    /// After a failure outside the ranges, such a port is given only cases inside them.
    pub fn surviving_outside_ranges(self) -> Self {
        Self { failure_outside: Some(OnceLock::new()), ..self }
    }

    /// The same port, to be given every case whatever it has failed on.
    pub fn afresh(&self) -> Self {
        Self::new(&self.command, self.patience)
    }

    /// A hash of the command and of the files that it names, which tells a rebuilt port from the old one.
    pub fn fingerprint(&self) -> String {
        let words = self.command.split_whitespace().map(|word| word.trim_matches(['"', '\'']));
        let files = words.filter(|word| Path::new(word).is_file()).flat_map(std::fs::read);
        hex::encode(
            files.fold(Sha256::new_with_prefix(&self.command), Sha256::chain_update).finalize(),
        )
    }

    pub fn failure_outside_ranges(&self) -> Option<&str> {
        self.failure_outside.as_ref()?.get().map(String::as_str)
    }
}

/// What went wrong in one run of the port.
struct Failure {
    cause: String,
    /// How many cases it answered properly before that.
    answered: usize,
    stderr: String,
}

pub struct PortEngine {
    port: Arc<Port>,
    sequence: Arc<Sequence>,
    /// The time that a case has taken. A port may read all its input before it answers any.
    pace: Duration,
}

impl PortEngine {
    pub fn new(port: Arc<Port>, sequence: &Arc<Sequence>) -> Self {
        Self { port, sequence: sequence.clone(), pace: Duration::from_micros(100) }
    }

    /// Runs the port once, on cases that share a control word.
    fn ask(
        &mut self,
        batch: &Batch,
        group: &[usize],
        patience: Duration,
        results: &mut Results,
    ) -> Result<(), Failure> {
        let mut input = Vec::new();
        for &index in group {
            for (position, (variable, &bits)) in
                self.sequence.names.input_variables().zip(batch.case(index).inputs).enumerate()
            {
                input.extend(&b" "[..usize::from(position > 0)]);
                variable.ty.write_hex(bits, &mut input);
            }
            input.push(b'\n');
        }
        let control = group.first().map_or(ControlWord::PC24, |&index| batch.case(index).control);
        let most_output = (group.len() + 64) * (64 * self.sequence.names.outputs.len() + 64);
        let (started, patience) = (
            Instant::now(),
            patience + self.pace.min(Duration::from_millis(5)) * 4 * group.len() as u32,
        );
        let Exchange { stdout, stderr, trouble } =
            process::exchange(&self.port.command, control, &input, most_output, patience);

        let text = String::from_utf8_lossy(&stdout);
        // A line that was cut off is not the port's mistake.
        let whole = if trouble.is_some() {
            &text[..text.rfind('\n').map_or(0, |end| end + 1)]
        } else {
            &text
        };
        let mut lines = whole.trim_end().lines();
        let failure = |cause, answered| Failure { cause, answered, stderr: stderr.clone() };
        for (answered, &index) in group.iter().enumerate() {
            let Some(line) = lines.next() else {
                return Err(match trouble {
                    Some(trouble) => failure(trouble, answered),
                    // It may have skipped any of them.
                    None => {
                        failure(format!("printed {answered} lines for {} cases", group.len()), 0)
                    }
                });
            };
            let mut parsed = Ok(());
            results.record(index, |outputs| {
                parsed = self.read_line(line, outputs);
                Ending::of(Outcome::Finished)
            });
            parsed.map_err(|cause| failure(cause, answered))?;
        }
        let excess = lines.next().map(|line| {
            format!("printed more lines than it was given cases, such as `{}`", excerpt(line))
        });
        if let Some(cause) = excess.or(trouble) {
            return Err(failure(cause, 0));
        }
        if group.len() >= 256 {
            self.pace = started.elapsed() / group.len() as u32;
        }
        Ok(())
    }

    fn read_line(&self, line: &str, outputs: &mut [Bits]) -> Result<(), String> {
        let mut words = line.split_ascii_whitespace();
        let mut slots = self.sequence.names.output_variables().zip(outputs);
        let read = slots.all(|(variable, output)| {
            words
                .next()
                .and_then(|word| variable.ty.parse_hex(word))
                .map(|bits| *output = bits)
                .is_some()
        });
        if read && words.next().is_none() {
            return Ok(());
        }
        let expected: Vec<_> = self
            .sequence
            .names
            .output_variables()
            .map(|output| format!("{} ({})", output.name, output.ty))
            .collect();
        Err(format!(
            "printed `{}` where the raw bits `0x…` of {} were expected",
            excerpt(line),
            expected.join(", ")
        ))
    }

    /// Finds a case that fails by itself. A port that buffers its output fails later than it shows.
    fn explain(
        &mut self,
        batch: &Batch,
        group: &[usize],
        mut failure: Failure,
        results: &mut Results,
    ) -> String {
        let mut suspects = &group[failure.answered..];
        if suspects.len() > 1 {
            let started = Instant::now();
            let mut length = 1;
            let starts = self.ask(batch, &[], self.port.patience, results).is_ok();
            let patience = if starts { 4 * started.elapsed() } else { Duration::ZERO }
                + Duration::from_millis(500);
            while suspects.len() > 1 && !interrupt::requested() {
                let (first, rest) = suspects.split_at(length);
                suspects = match self.ask(batch, first, patience, results) {
                    Ok(()) => rest,
                    Err(narrower) => &first[narrower.answered..],
                };
                length = suspects.len() / 2;
            }
            match self.ask(batch, &suspects[..1], patience, results) {
                Err(alone) => failure.stderr = alone.stderr,
                Ok(()) => suspects = &group[failure.answered..],
            }
        }
        let stderr = match failure.stderr.trim() {
            "" => "It printed nothing on its standard error.".into(),
            tail => format!("The end of its standard error:\n    {}", tail.replace('\n', "\n    ")),
        };
        let place = if suspects.len() > 1 { "at or after the case" } else { "on the case" };
        let case = batch.case(suspects[0]).describe(&self.sequence.names);
        format!("the port `{}` {}\n{place} {case}\n{stderr}", self.port.command, failure.cause)
    }
}

impl Engine for PortEngine {
    fn run(&mut self, batch: &Batch, wanted: &[usize], results: &mut Results) -> Result<()> {
        let port = self.port.clone();
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for &index in wanted {
            let case = batch.case(index);
            let outside =
                port.failure_outside.is_some() && !self.sequence.names.in_range(case.inputs);
            groups.entry((outside, case.control)).or_default().push(index);
        }
        for ((outside, _), group) in groups {
            if outside && port.failure_outside_ranges().is_some() {
                continue;
            }
            let Err(failure) = self.ask(batch, &group, port.patience, results) else { continue };
            let message =
                (!interrupt::requested()).then(|| self.explain(batch, &group, failure, results));
            match (message, &port.failure_outside) {
                (Some(message), Some(kept)) if outside => _ = kept.set(message),
                (Some(message), _) if !interrupt::requested() => bail!(message),
                _ => bail!(interrupt::Interrupted),
            }
            group.iter().for_each(|&index| results.record(index, |_| Ending::default()));
        }
        Ok(())
    }
}
