//! Makes a case as small as it can be while it shows the same thing.

use std::sync::Arc;

use anyhow::Result;
use iced_x86::Mnemonic;
use pc24::{ControlWord, F80, Precision, Rounding};

use crate::cases::{Batch, Case, OwnedCase};
use crate::engine::{Kind, Lineup};
use crate::interrupt;
use crate::sequence::{Names, Sequence};
use crate::value::{Bits, Type};
use crate::verdict::{Divergence, Panel, Sample};

/// How many instructions may be assembled in all while dropping some.
const ASSEMBLY_BUDGET: usize = 300_000;

/// Says which case of a batch is the first to show what must be kept.
pub trait Oracle {
    fn first_showing(&mut self, batch: &Batch) -> Result<Option<usize>>;
}

/// Simplifies the control word and the inputs. A case that is in the ranges stays in them.
pub fn simplify(names: &Names, case: &mut OwnedCase, oracle: &mut impl Oracle) -> Result<()> {
    let in_range = names.in_range(&case.inputs);
    let nearer = [
        ControlWord::PC24,
        ControlWord::PC24.with_precision(case.control.precision()),
        ControlWord::PC24.with_rounding(case.control.rounding()),
        case.control.as_loaded().with_precision(Precision::Single),
        case.control.with_rounding(Rounding::Nearest),
    ];
    let controls = nearer.into_iter().take_while(|&control| control != case.control);
    let candidates: Vec<_> =
        controls.map(|control| OwnedCase { control, ..case.clone() }).collect();
    adopt_first(case, candidates.into_iter(), oracle)?;
    // One input's change can free another, but seldom after the third pass.
    for _ in 0..3 {
        let mut changed = false;
        for (index, input) in names.inputs.iter().enumerate() {
            while !interrupt::requested() {
                let (ty, start) = (input.variable.ty, case.clone());
                let allowed =
                    |&bits: &Bits| input.in_domain(bits) && (!in_range || input.in_range(bits));
                let anchors = input.range.into_iter().flat_map(|range| range.ends());
                let candidates = simpler_values(ty, start.inputs[index], anchors)
                    .into_iter()
                    .filter(allowed)
                    .map(|bits| {
                        let mut candidate = start.clone();
                        candidate.inputs[index] = bits;
                        candidate
                    });
                if !adopt_first(case, candidates, oracle)? {
                    break;
                }
                changed = true;
            }
        }
        if !changed {
            break;
        }
    }
    Ok(())
}

fn adopt_first(
    case: &mut OwnedCase,
    candidates: impl Iterator<Item = OwnedCase>,
    oracle: &mut impl Oracle,
) -> Result<bool> {
    let mut batch = Batch::default();
    candidates.for_each(|candidate| batch.push(candidate.borrowed()));
    let first = if batch.is_empty() { None } else { oracle.first_showing(&batch)? };
    Ok(first.map(|index| *case = batch.case(index).owned()).is_some())
}

/// Lower is simpler: few significant bits, an exponent near zero, no sign.
pub fn complexity(ty: Type, bits: Bits) -> (bool, u32, u32, bool) {
    let x = ty.widen(bits);
    let length = 64 - x.significand().trailing_zeros();
    let distance = if x.is_zero() {
        0
    } else {
        x.biased_exponent().abs_diff(F80::ONE.biased_exponent()).into()
    };
    let size = 2 * length + x.significand().count_ones() + 2 * (distance + 1_u32).ilog2();
    (!x.is_normal() && !x.is_zero(), size, distance, x.is_negative())
}

/// Values that are simpler than `bits`, simplest first.
fn simpler_values(ty: Type, bits: Bits, anchors: impl Iterator<Item = Bits>) -> Vec<Bits> {
    let mut values: Vec<_> = anchors.chain((0..=4).map(|n| ty.nearest(F80::from_i64(n)))).collect();
    let x = ty.widen(bits);
    values.extend(
        [-F80::ONE, -x, x.round_to_integer(Rounding::Nearest).value].map(|x| ty.nearest(x)),
    );
    for place in 0..8 * ty.size() {
        let cut = bits >> place << place;
        values.extend([cut, cut.wrapping_add(1 << place) & ty.mask(), bits & !(1 << place)]);
    }
    let excess = i64::from(x.biased_exponent()) - i64::from(F80::ONE.biased_exponent());
    for fraction in 0..15 {
        values.push(
            ty.nearest(x.scale(F80::from_i64(-excess / (1 << fraction)), Rounding::Chop).value),
        );
    }
    let own = complexity(ty, bits);
    values.retain(|&value| complexity(ty, value) < own);
    values.sort_by_cached_key(|&value| (complexity(ty, value), value));
    values.dedup();
    values
}

/// The same divergence, first showing at an instruction of the same kind.
struct SameDivergence {
    panel: Panel,
    divergence: Divergence,
    mnemonic: Option<Mnemonic>,
}

fn mnemonic_at(
    panel: &mut Panel,
    divergence: Divergence,
    case: Case<'_>,
) -> Result<Option<Mnemonic>> {
    Ok(panel
        .locate(divergence, case)?
        .map(|step| panel.sequence().program.listing[step].decoded.mnemonic()))
}

impl Oracle for SameDivergence {
    fn first_showing(&mut self, batch: &Batch) -> Result<Option<usize>> {
        // A port that fails on a candidate must not cost the finding.
        if self.panel.run(batch).is_err() {
            return Ok(None);
        }
        for index in 0..batch.len() {
            if self.panel.divergences(batch, index).contains(&self.divergence)
                && mnemonic_at(&mut self.panel, self.divergence, batch.case(index))?
                    == self.mnemonic
            {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }
}

struct Shrinker {
    lineup: Lineup,
    oracle: SameDivergence,
    case: OwnedCase,
    budget: usize,
}

/// Shrinks a sample. The code stays whole unless `drop_code`, and for formulas and ports always.
pub fn shrink(
    sample: &Sample,
    lineup: &Lineup,
    drop_code: bool,
) -> Result<(Arc<Sequence>, OwnedCase)> {
    let divergence = sample.group.divergence;
    let mut lineup = lineup.clone();
    if divergence.engine != Kind::Port {
        lineup.port = None;
    }
    // The others take part only in naming the odd one out.
    if divergence.odd_one_out == divergence.engine {
        lineup.chosen = Some(vec![divergence.engine]);
    }
    let mut panel = Panel::new(&sample.sequence, &lineup);
    let mnemonic = mnemonic_at(&mut panel, divergence, sample.case.borrowed())?;
    let oracle = SameDivergence { panel, divergence, mnemonic };
    let mut shrinker =
        Shrinker { lineup, oracle, case: sample.case.clone(), budget: ASSEMBLY_BUDGET };
    let drop_code = drop_code && divergence.engine.runs_instructions();
    for _ in 0..1 + usize::from(drop_code) {
        if drop_code {
            shrinker.drop_instructions()?;
            shrinker.drop_names()?;
        }
        simplify(&shrinker.sequence().names, &mut shrinker.case, &mut shrinker.oracle)?;
    }
    Ok((shrinker.sequence(), shrinker.case))
}

impl Shrinker {
    fn sequence(&self) -> Arc<Sequence> {
        self.oracle.panel.sequence().clone()
    }

    /// Adopts what `edit` makes of the sequence, if that is valid and shows the divergence.
    fn attempt(&mut self, edit: impl FnOnce(&Sequence) -> Option<Sequence>) -> Result<bool> {
        let current = self.sequence();
        self.budget = self.budget.saturating_sub(current.program.steps.len() + 16);
        let Some(edited) =
            (self.budget > 0 && !interrupt::requested()).then(|| edit(&current)).flatten()
        else {
            return Ok(false);
        };
        let kept =
            edited.names.input_variables().map(|input| current.names.find_input(&input.name));
        let Some(inputs) = kept.map(|index| Some(self.case.inputs[index?])).collect() else {
            return Ok(false);
        };
        let case = OwnedCase { inputs, ..self.case };
        let mut oracle =
            SameDivergence { panel: Panel::new(&Arc::new(edited), &self.lineup), ..self.oracle };
        let shows = oracle.first_showing(&Batch::of(case.borrowed()))?.is_some();
        if shows && oracle.panel.model(0).ending.finished() {
            (self.oracle, self.case) = (oracle, case);
            return Ok(true);
        }
        Ok(false)
    }

    /// Drops runs of lines, long ones first. Short runs are tried at every offset, since a load
    /// can go only together with its store.
    fn drop_instructions(&mut self) -> Result<()> {
        let mut length = self.sequence().code_lines().len().div_ceil(2);
        while length > 0 && self.budget > 0 {
            let mut end = self.sequence().code_lines().len();
            while end >= length {
                let dropped = self.attempt(|sequence| {
                    let mut lines = sequence.code_lines();
                    lines.drain(end - length..end);
                    sequence.with_code_lines(&lines)
                })?;
                end -= if dropped || length > 4 { length } else { 1 };
            }
            length = if length > 8 { length / 2 } else { length - 1 };
        }
        Ok(())
    }

    /// Drops the names that the code no longer uses.
    fn drop_names(&mut self) -> Result<()> {
        let mut lines: Vec<_> =
            self.sequence().names.variables().map(|variable| variable.line).collect();
        lines.sort_unstable();
        lines
            .into_iter()
            .rev()
            .try_for_each(|line| self.attempt(|sequence| sequence.without_line(line)).map(drop))
    }
}
