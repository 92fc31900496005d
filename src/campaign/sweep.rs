//! Every value of one input.

use std::ops::{ControlFlow, Range};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, bail, ensure};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::parallel::{self, Ramp};
use super::{Coverage, Receipt, Run};
use crate::cases::{Batch, OwnedCase};
use crate::engine::{Lineup, port};
use crate::provenance::Provenance;
use crate::sequence::{Grade, Input, Sequence};
use crate::value::{Bits, Interval, Type};
use crate::verdict::{Divergence, Panel, Sample, Tally};
use crate::witness::{Collector, Number, store};

/// How many stored divergences a receipt lists. All are counted.
pub const MOST_LISTED: usize = 1000;
/// How many equal parts of the span are counted apart, for the plot.
pub const PARTS: usize = 256;
const MOST_VALUES: u64 = 1 << 32;
const CHECKPOINT_EVERY: Duration = Duration::from_secs(1);

/// The values of a sweep, in the order in which they are tried.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    ty: Type,
    /// An ordinal, or raw bits if `by_bits`.
    first: i128,
    pub count: u64,
    by_bits: bool,
}

impl Span {
    /// The input's whole type, or its domain.
    pub fn whole(input: &Input) -> Result<Self> {
        Self::of(input.domain.unwrap_or(input.variable.ty.everything()), false)
    }

    /// Reads `LO..HI`. Two raw bit patterns in rising order stand for the patterns between them.
    pub fn parse(input: &Input, text: &str) -> Result<Self> {
        let ty = input.variable.ty;
        let (low, high) =
            text.split_once("..").ok_or(anyhow!("`{text}` is not a range: expected LO..HI"))?;
        let texts = [low, high.trim_start_matches('=')];
        let [low, high] = texts.map(|end| input.parse(end).map_err(|cause| anyhow!(cause)));
        let (low, high) = (low?, high?);
        if ty != Type::F80
            && low <= high
            && texts.iter().all(|end| ty.parse_hex(end.trim()).is_some())
        {
            let crosses_sign = !ty.is_unsigned() && (low ^ high) & ty.sign_bit() != 0;
            ensure!(
                !crosses_sign || input.domain.is_none(),
                "the bit patterns in `{text}` leave the input's domain"
            );
            return Self::of(Interval { ty, low: low as i128, high: high as i128 }, true);
        }
        Self::of(Interval::new(ty, low, high).map_err(|cause| anyhow!(cause))?, false)
    }

    fn of(Interval { ty, low, high }: Interval, by_bits: bool) -> Result<Self> {
        let count = u64::try_from(high - low + 1).ok().filter(|&count| count <= MOST_VALUES);
        let count = count.ok_or(anyhow!(
            "that is more than the limit of 2^32 values; narrow this {ty} with --range"
        ))?;
        Ok(Self { ty, first: low, count, by_bits })
    }

    pub fn at(self, position: u64) -> Bits {
        let key = self.first + i128::from(position);
        if self.by_bits { key as Bits } else { self.ty.at_ordinal(key) }
    }

    fn position(self, bits: Bits) -> u64 {
        (if self.by_bits { bits as i128 } else { self.ty.ordinal(bits) } - self.first) as u64
    }
}

/// Part `index` of `of`, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    pub index: u32,
    pub of: u32,
}

impl Shard {
    fn positions(self, count: u64) -> Range<u64> {
        let border = |index: u32| count * u64::from(index) / u64::from(self.of);
        border(self.index - 1)..border(self.index)
    }
}

impl std::str::FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let shard = text.split_once('/').and_then(|(index, of)| {
            Some(Self { index: index.parse().ok()?, of: of.parse().ok()? })
        });
        shard
            .filter(|shard| (1..=shard.of).contains(&shard.index))
            .ok_or("expected I/N with I from 1 to N, such as 1/4".into())
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Listed {
    pub input: Number,
    #[serde(flatten)]
    pub divergence: Divergence,
    pub model: IndexMap<String, Number>,
    /// The outputs of the engine that differs.
    pub other: IndexMap<String, Number>,
}

/// A shard's receipt, which is also its checkpoint.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sweep {
    /// The same for all shards of one sweep.
    pub id: String,
    pub input: String,
    /// The ends and the size of the whole sweep.
    pub first: Number,
    pub last: Number,
    pub values: u64,
    pub fixed: IndexMap<String, Number>,
    pub control_word: String,
    pub shard: Shard,
    /// How many values this shard has. It has tried the first `cases` of them.
    pub shard_values: u64,
    #[serde(flatten)]
    pub run: Run,
    pub stored: u64,
    /// The stored divergences in each equal part of the whole sweep.
    pub stored_by_part: Vec<u64>,
    /// The first value of each part.
    pub part_starts: Vec<String>,
    pub most_listed: usize,
    pub listed: Vec<Listed>,
}

impl Sweep {
    pub fn is_complete(&self) -> bool {
        self.run.cases == self.shard_values
    }
}

pub struct Plan {
    pub sequence: Arc<Sequence>,
    pub lineup: Lineup,
    pub jobs: usize,
    /// The control word, and every input but the swept one.
    pub base: OwnedCase,
    pub input: usize,
    pub span: Span,
    pub shard: Shard,
    /// Ignore what an earlier, unfinished run has done.
    pub restart: bool,
}

impl Plan {
    fn blank(&self) -> Sweep {
        let (names, span) = (&self.sequence.names, self.span);
        let variable = &names.inputs[self.input].variable;
        let mut fixed = Number::named(names.input_variables(), &self.base.inputs);
        fixed.shift_remove(&variable.name);
        let [first, last] =
            [0, span.count - 1].map(|position| Number::new(variable.ty, span.at(position)));
        let (control_word, engines) =
            (self.base.control.to_string(), self.lineup.kinds(&self.sequence).collect::<Vec<_>>());
        Sweep {
            id: Receipt::digest(&(
                &self.sequence.text,
                &fixed,
                &first,
                &last,
                span.count,
                &control_word,
                engines,
                self.lineup.port.as_ref().map(|port| port.fingerprint()),
            )),
            input: variable.name.clone(),
            first,
            last,
            values: span.count,
            fixed,
            control_word,
            shard: self.shard,
            shard_values: self.shard.positions(span.count).count() as u64,
            run: Run::default(),
            stored: 0,
            stored_by_part: vec![0; PARTS],
            part_starts: (0..PARTS as u64)
                .map(|part| variable.ty.decimal(span.at(span.count * part / PARTS as u64)))
                .collect(),
            most_listed: MOST_LISTED,
            listed: Vec::new(),
        }
    }

    /// Where this shard stands, and the path of its receipt. A finished one starts again.
    pub fn resume(&self, collector: &Collector) -> (Sweep, PathBuf) {
        let blank = self.blank();
        let path = Receipt::path(collector.folder(), "sweep", &(&blank.id, self.shard));
        let earlier = store::read::<Receipt>(&path)
            .ok()
            .filter(|receipt| !self.restart && receipt.provenance == Provenance::here(None));
        match earlier.map(|receipt| receipt.coverage) {
            Some(Coverage::Sweep(sweep))
                if sweep.run.cases < blank.shard_values && sweep.stored_by_part.len() == PARTS =>
            {
                (*sweep, path)
            }
            _ => (blank, path),
        }
    }

    fn record(&self, sweep: &mut Sweep, sample: &Sample) {
        let (names, bits) = (&self.sequence.names, sample.case.inputs[self.input]);
        sweep.stored += 1;
        sweep.stored_by_part
            [(self.span.position(bits) * PARTS as u64 / self.span.count) as usize] += 1;
        if sweep.listed.len() < MOST_LISTED {
            let [model, other] = sample
                .outputs
                .each_ref()
                .map(|outputs| Number::named(names.output_variables(), outputs));
            let input = Number::new(self.span.ty, bits);
            sweep.listed.push(Listed { input, divergence: sample.group.divergence, model, other });
        }
    }

    /// Goes on from `sweep`, and keeps its receipt at `path` up to date. `progress` gets the
    /// number of values done, and of new divergences.
    pub fn run(
        &self,
        mut sweep: Sweep,
        path: &std::path::Path,
        collector: &mut Collector,
        mut progress: impl FnMut(u64, u64),
    ) -> Result<Receipt> {
        let positions = self.shard.positions(self.span.count);
        let (start, keep) = (positions.start + sweep.run.cases, collector.keep);
        let ramp = Ramp {
            largest: if self.lineup.port.is_some() {
                4 * port::USUAL_BATCH
            } else {
                4 * Batch::USUAL_LEN
            } as u64,
        };
        let make_worker = || {
            let (mut panel, mut batch, mut case) =
                (Panel::new(&self.sequence, &self.lineup), Batch::default(), self.base.clone());
            move |index| {
                batch.clear();
                for offset in ramp.batch(index, positions.end - start)? {
                    case.inputs[self.input] = self.span.at(start + offset);
                    batch.push(case.borrowed());
                }
                let sampled = |divergence: Divergence, number| {
                    divergence.grade == Grade::Stored || number <= keep.quota(divergence)
                };
                Some(panel.run(&batch).map(|()| Tally::of(&mut panel, &batch, sampled)))
            }
        };
        let (mut pending, mut saved_at) = (Tally::default(), Instant::now());
        let checkpoint = |sweep: &mut Sweep,
                          pending: &mut Tally,
                          collector: &Collector,
                          saved_at: &mut Instant| {
            sweep.run.add(
                &std::mem::take(pending),
                &collector.findings,
                std::mem::replace(saved_at, Instant::now()).elapsed().as_secs_f64(),
            );
            let receipt =
                Receipt::new(&self.sequence.name, Coverage::Sweep(Box::new(sweep.clone())), None);
            receipt.save(path).map(|()| receipt)
        };
        let ended =
            parallel::in_order(self.jobs, make_worker, |(tally, samples): (Tally, Vec<Sample>)| {
                samples.iter().try_for_each(|sample| collector.offer(sample))?;
                samples
                    .iter()
                    .filter(|sample| sample.group.divergence.grade == Grade::Stored)
                    .for_each(|sample| self.record(&mut sweep, sample));
                pending.merge(tally);
                progress(
                    sweep.run.cases + pending.cases,
                    sweep.run.new_divergences() + pending.new_divergences(),
                );
                if saved_at.elapsed() > CHECKPOINT_EVERY {
                    checkpoint(&mut sweep, &mut pending, collector, &mut saved_at)?;
                }
                Ok(ControlFlow::Continue(()))
            });
        let receipt = checkpoint(&mut sweep, &mut pending, collector, &mut saved_at);
        ended.and(receipt)
    }
}

/// The input to sweep: the one that `--range` names, or else the only one that is not fixed.
pub fn choose_input(
    sequence: &Sequence,
    fixed: &[Option<Bits>],
    range: Option<&str>,
) -> Result<(usize, Span)> {
    let inputs = &sequence.names.inputs;
    let free: Vec<_> = (0..inputs.len()).filter(|&index| fixed[index].is_none()).collect();
    let (input, span) = match (
        range.map(|range| range.split_once('=').filter(|(name, _)| !name.contains(".."))),
        &free[..],
    ) {
        (Some(Some((name, ends))), _) => {
            let input = sequence.names.input(name).map_err(|cause| anyhow!(cause))?;
            ensure!(free.contains(&input), "input `{name}` is both fixed and swept");
            (input, Span::parse(&inputs[input], ends))
        }
        (Some(None), _) => bail!("--range takes name=LO..HI"),
        (None, &[only]) => (only, Span::whole(&inputs[only])),
        (None, []) => bail!("no input is left to sweep"),
        (None, several) => {
            let names: Vec<_> =
                several.iter().map(|&index| inputs[index].variable.name.as_str()).collect();
            bail!(
                "a sweep varies one input; fix all but one of {} with name=value",
                names.join(", ")
            );
        }
    };
    Ok((input, span?))
}
