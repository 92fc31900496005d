//! The first instruction after which two runs differ.

use std::sync::Arc;

use pc24::fpu::{Fpu, Instruction};

use crate::cases::Case;
use crate::machine::defects::{Defective, Rule, RuleSet};
use crate::machine::{Machine, Moment, Trace};
use crate::sequence::{Action, Sequence};

pub fn trace_with(sequence: &Arc<Sequence>, rules: RuleSet, case: Case<'_>) -> Trace {
    Machine::new(sequence).trace(&mut Defective::new(rules), case)
}

pub fn first_difference(
    a: &Trace,
    b: &Trace,
    same: impl Fn(&Moment, &Moment) -> bool,
) -> Option<usize> {
    let differing = a.iter().zip(b).find(|(a, b)| !same(a, b)).map(|(moment, _)| moment);
    // Where one run has stopped, it is the instruction that only the other ran.
    differing.or(a.get(b.len())).or(b.get(a.len())).map(|moment| moment.step)
}

/// Where `rule` first shows. Earlier differences that other rules make, such as a flag that is not
/// set, are not what a reader is looking for.
pub fn first_effect(sequence: &Arc<Sequence>, rule: Rule, case: Case<'_>) -> Option<usize> {
    let model = Machine::new(sequence).trace(&mut Fpu::default(), case);
    let alone = trace_with(sequence, RuleSet::EMPTY.with(rule), case);
    let same_values = |a: &Moment, b: &Moment| {
        let stores_status = |instruction| {
            matches!(instruction, Instruction::StoreStatus | Instruction::StoreState(_))
        };
        a.same_values(b, matches!(sequence.program.steps[a.step].action, Action::X87(x87, _) if stores_status(x87.instruction())))
    };
    let in_values =
        RuleSet::OF_VALUES.contains(rule).then(|| first_difference(&model, &alone, same_values));
    (in_values.flatten())
        .or_else(|| first_difference(&model, &alone, Moment::eq))
        .or_else(|| first_difference(&model, &trace_with(sequence, RuleSet::ALL, case), Moment::eq))
}

/// Whether the model's run of `case` executes one of the eight transcendentals.
pub fn runs_transcendental(sequence: &Arc<Sequence>, case: Case<'_>) -> bool {
    let trace = trace_with(sequence, RuleSet::EMPTY, case);
    let mut actions = trace.iter().map(|moment| sequence.program.steps[moment.step].action);
    actions.any(
        |action| matches!(action, Action::X87(x87, _) if x87.instruction().is_transcendental()),
    )
}
