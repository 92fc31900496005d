//! Names a port's mistake, by finding a known one that gives all of the port's answers.

use std::sync::Arc;

use anyhow::Result;
use pc24::Precision;
use strum::VariantArray;

use super::Panel;
use crate::cases::{self, Batch, Case, Controls, Generator};
use crate::engine::Kind;
use crate::machine::Machine;
use crate::machine::mistaken::{Conversion, EarlyStore, Floats, Mistake, Mistaken, Trig};
use crate::sequence::Sequence;
use crate::value::Bits;

/// How many generated cases a mistake must match, besides the finding itself.
const EVIDENCE: usize = 16_384;

/// The parts of the simplest known mistake that matches the port on `finding` and on fresh cases
/// in the ranges.
pub fn diagnose(panel: &mut Panel, finding: Case<'_>) -> Result<Option<Vec<String>>> {
    let sequence = panel.sequence().clone();
    let mut batch = Batch::of(finding);
    Generator::new(&sequence, Controls::Fixed(finding.control), true).fill_edges(
        &mut cases::stream(0, 0),
        EVIDENCE,
        &mut batch,
    );
    panel.run(&batch)?;
    let answered = (0..batch.len()).filter(|&index| panel.model(index).ending.finished());
    let mut evidence: Vec<_> = answered
        .filter_map(|index| Some((index, panel.answer(Kind::Port, index)?.outputs)))
        .collect();
    // A wrong guess shows soonest where the port is wrong.
    evidence.sort_by_key(|&(index, port)| port == panel.model(index).outputs);

    let (mut machine, mut outputs) =
        (Machine::new(&sequence), vec![0; sequence.names.outputs.len()]);
    let mut matches = |mistake| {
        let mut arithmetic = Mistaken::new(mistake, &sequence);
        evidence.iter().all(|&(index, port)| {
            machine.run(&mut arithmetic, batch.case(index), &mut outputs);
            same_but_for_nans(&sequence, &outputs, port)
        })
    };
    // A finding that no mistake is needed for is about a NaN's bits.
    let found = known_mistakes(&sequence).into_iter().find(|&mistake| matches(mistake));
    Ok(found.map(|mistake| mistake.parts(&sequence)).map(|parts| match parts.is_empty() {
        true => vec!["a NaN with another sign or payload".into()],
        false => parts,
    }))
}

/// Which NaN a mistaken arithmetic gives depends on its compiler, so naming it cannot rest on that.
fn same_but_for_nans(sequence: &Sequence, a: &[Bits], b: &[Bits]) -> bool {
    let mut pairs = sequence.names.output_variables().zip(a.iter().zip(b));
    pairs.all(|(output, (&a, &b))| a == b || output.ty.is_nan(a) && output.ty.is_nan(b))
}

/// Every combination that can apply to `sequence`, those with the fewest parts first.
fn known_mistakes(sequence: &Arc<Sequence>) -> Vec<Mistake> {
    let steps: Vec<_> = sequence
        .program
        .x87()
        .filter(|&(_, x87)| x87.is_transcendental())
        .map(|(step, _)| step)
        .collect();
    let mut stores = vec![EarlyStore::None];
    stores.extend(steps.iter().take(16).map(|&step| EarlyStore::AtStep(step)));
    stores.extend((steps.len() > 1).then_some(EarlyStore::All));
    let precisions = [Precision::Extended, Precision::Double].map(Floats::Precision);

    let mut all = Vec::new();
    for floats in
        [Floats::X87, Floats::F32, Floats::F64, Floats::F64Throughout].into_iter().chain(precisions)
    {
        for trig in [Trig::X87, Trig::Double, Trig::Single].into_iter().take(if steps.is_empty() {
            1
        } else {
            3
        }) {
            for (&early, &conversion) in stores
                .iter()
                .flat_map(|early| Conversion::VARIANTS.iter().map(move |to| (early, to)))
            {
                all.extend([false, true].map(|decimal_constants| Mistake {
                    floats,
                    trig,
                    early,
                    conversion,
                    decimal_constants,
                }));
            }
        }
    }
    all.sort_by_cached_key(|mistake| mistake.parts(sequence).len());
    all
}
