//! A file of rows through the engines, in batches.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Result, anyhow};
use indexmap::IndexMap;
use pc24::fpu::Fpu;
use serde::Serialize;

use crate::cases::Batch;
use crate::cases::rows::{Row, Rows};
use crate::engine::{Kind, Lineup, port};
use crate::interrupt;
use crate::machine::{Machine, describe_stop};
use crate::sequence::{Names, Sequence};
use crate::value::Bits;
use crate::verdict::{Cause, Panel, Tally};
use crate::witness::{Collector, Number};

/// An output that becomes the next row's input.
#[derive(Clone, Copy, Debug)]
pub struct Carry {
    pub output: usize,
    pub input: usize,
}

/// Rows that have been read and run.
#[derive(Default)]
pub struct Chunk {
    pub batch: Batch,
    lines: Vec<usize>,
    /// Each row's recorded outputs, one row after another.
    recorded: Vec<Option<Bits>>,
}

/// Runs all rows, and calls `take` with each chunk. Rows before a bad one are still taken.
pub fn run(
    sequence: &Arc<Sequence>,
    lineup: &Lineup,
    rows: &mut Rows<'_>,
    carries: &[Carry],
    collector: &mut Collector,
    mut take: impl FnMut(&mut Panel, &Chunk) -> Result<()>,
) -> Result<Tally> {
    let (mut panel, mut machine) = (Panel::new(sequence, lineup), Machine::new(sequence));
    let (mut row, mut chunk, mut total) = (Row::default(), Chunk::default(), Tally::default());
    let mut outputs = vec![0; sequence.names.outputs.len()];
    let capacity = if lineup.port.is_some() { 4 * port::USUAL_BATCH } else { Batch::USUAL_LEN };
    let mut more = Ok(true);
    while matches!(more, Ok(true)) {
        chunk.batch.clear();
        chunk.lines.clear();
        chunk.recorded.clear();
        while chunk.batch.len() < capacity && matches!(more, Ok(true)) {
            more = rows.read(&mut row);
            if matches!(more, Ok(true)) {
                chunk.batch.push(row.case());
                chunk.lines.push(row.line);
                chunk.recorded.extend(&row.outputs);
            }
            // The model alone carries, so that the other engines still get whole batches.
            if matches!(more, Ok(true)) && !carries.is_empty() {
                machine.run(&mut Fpu::default(), row.case(), &mut outputs);
                carries.iter().for_each(|carry| row.inputs[carry.input] = outputs[carry.output]);
            }
        }
        panel.run(&chunk.batch)?;
        if let Some(index) =
            (0..chunk.batch.len()).find(|&index| !panel.model(index).ending.finished())
        {
            let why = describe_stop(sequence, chunk.batch.case(index)).unwrap_or_default();
            more = Err(anyhow!(
                "{}:{}: the case does not finish\n{why}",
                rows.name(),
                chunk.lines[index]
            ));
            chunk.batch.truncate(index);
        }
        let (tally, samples) = Tally::of(&mut panel, &chunk.batch, |divergence, number| {
            number <= collector.keep.quota(divergence)
        });
        total.merge(tally);
        take(&mut panel, &chunk)?;
        samples.iter().try_for_each(|sample| collector.offer(sample))?;
        anyhow::ensure!(!interrupt::requested(), interrupt::Interrupted);
    }
    more.map(|_| total)
}

/// The first output of a row that an engine does not reproduce.
#[derive(Debug, Serialize)]
pub struct Disagreement {
    pub line: usize,
    /// Counted from 1.
    pub row: u64,
    pub inputs: IndexMap<String, Number>,
    pub control_word: String,
    pub output: String,
    pub recorded: Number,
    pub computed: Number,
    /// Why the engine differs from the model there, if that is known.
    pub explained_by: Option<String>,
}

#[derive(Debug, Default, Serialize)]
pub struct Agreement {
    pub agreeing: u64,
    pub disagreeing: u64,
    /// Disagreements of another vendor's CPU on a transcendental. They fail nothing.
    pub not_judged: u64,
    pub first: Option<Disagreement>,
}

/// How each engine compares with the outputs that rows record.
#[derive(Debug, Default, Serialize)]
pub struct Agreements {
    pub rows: u64,
    pub rows_without_outputs: u64,
    /// The outputs that no row records. A misspelt heading shows here.
    pub unrecorded: Vec<String>,
    pub engines: BTreeMap<Kind, Agreement>,
}

impl Agreements {
    pub fn new(names: &Names) -> Self {
        let unrecorded = names.output_variables().map(|output| output.name.clone()).collect();
        Self { unrecorded, ..Self::default() }
    }

    pub fn add(&mut self, lineup: &Lineup, panel: &mut Panel, chunk: &Chunk) {
        let sequence = panel.sequence().clone();
        let (names, width) = (&sequence.names, sequence.names.outputs.len());
        let kinds: Vec<_> = lineup.kinds(&sequence).filter(|&kind| lineup.includes(kind)).collect();
        for (position, output) in names.output_variables().enumerate() {
            if chunk.recorded.iter().skip(position).step_by(width).any(Option::is_some) {
                self.unrecorded.retain(|name| *name != output.name);
            }
        }
        for index in 0..chunk.batch.len() {
            let recorded = &chunk.recorded[index * width..][..width];
            self.rows += 1;
            if recorded.iter().all(Option::is_none) {
                self.rows_without_outputs += 1;
                continue;
            }
            for &kind in &kinds {
                let Some(answer) = panel.answer(kind, index) else { continue };
                let agreement = self.engines.entry(kind).or_default();
                let mut pairs = recorded.iter().zip(answer.outputs).enumerate();
                let wrong = pairs.find_map(|(output, (&recorded, &computed))| {
                    Some((output, recorded.filter(|&bits| bits != computed)?, computed))
                });
                let Some((output, recorded, computed)) = wrong else {
                    agreement.agreeing += 1;
                    continue;
                };
                let divergence = panel
                    .divergences(&chunk.batch, index)
                    .into_iter()
                    .find(|divergence| divergence.engine == kind);
                if divergence.is_some_and(|divergence| divergence.cause == Cause::OtherVendor) {
                    agreement.not_judged += 1;
                    continue;
                }
                agreement.disagreeing += 1;
                let (case, variable) = (chunk.batch.case(index), &names.outputs[output].variable);
                agreement.first.get_or_insert_with(|| Disagreement {
                    line: chunk.lines[index],
                    row: self.rows,
                    inputs: Number::named(names.input_variables(), case.inputs),
                    control_word: case.control.to_string(),
                    output: variable.name.clone(),
                    recorded: Number::new(variable.ty, recorded),
                    computed: Number::new(variable.ty, computed),
                    explained_by: divergence
                        .filter(|divergence| !divergence.is_new())
                        .map(|divergence| divergence.label()),
                });
            }
        }
    }

    pub fn all_agree(&self) -> bool {
        self.engines.values().all(|agreement| agreement.disagreeing == 0)
    }
}
