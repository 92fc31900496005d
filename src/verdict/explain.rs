//! Which rule is behind a divergence that the forecast has predicted.

use std::sync::Arc;

use pc24::StatusWord;

use super::compare::grade;
use crate::cases::Case;
use crate::engine::Answer;
use crate::machine::Machine;
use crate::machine::defects::{Defective, Rule, RuleSet};
use crate::sequence::{Grade, Sequence};
use crate::value::Bits;

pub struct Explainer {
    machine: Machine,
    outputs: Vec<Bits>,
}

/// A case on which the forecast differs from the model.
pub struct Predicted<'a> {
    pub case: Case<'a>,
    pub model: Answer<'a>,
    pub forecast: Answer<'a>,
    pub fired: RuleSet,
    pub grade: Grade,
}

impl Explainer {
    pub fn new(sequence: &Arc<Sequence>) -> Self {
        Self { machine: Machine::new(sequence), outputs: vec![0; sequence.names.outputs.len()] }
    }

    /// `None` only if no rule has fired, in which case nothing is explained.
    #[inline]
    pub fn rule(&mut self, predicted: &Predicted<'_>) -> Option<Rule> {
        obvious(predicted).or_else(|| self.by_trial(predicted))
    }

    /// The first rule that makes a difference of this grade when it is the only one applied.
    #[cold]
    fn by_trial(
        &mut self,
        &Predicted { case, model, fired, grade: wanted, .. }: &Predicted<'_>,
    ) -> Option<Rule> {
        let (of_values, of_words) =
            (fired.intersection(RuleSet::OF_VALUES), fired.without(RuleSet::OF_VALUES));
        let mut suspects = if wanted == Grade::Status {
            of_words.chain(of_values)
        } else {
            of_values.chain(of_words)
        };
        let suffices = |&rule: &Rule| {
            let ending = self.machine.run(
                &mut Defective::new(RuleSet::EMPTY.with(rule)),
                case,
                &mut self.outputs,
            );
            grade(&self.machine.sequence().names, model, Answer { ending, outputs: &self.outputs })
                >= Some(wanted)
        };
        suspects.clone().find(suffices).or(suspects.next())
    }
}

/// The rule in the cases that need no second run, which are nearly all.
#[inline]
fn obvious(&Predicted { model, forecast, fired, grade, .. }: &Predicted<'_>) -> Option<Rule> {
    const OF_FLAGS: RuleSet = RuleSet::EMPTY.with(Rule::NoExceptionFlags).with(Rule::C1Untouched);
    let mut of_values = fired.intersection(RuleSet::OF_VALUES);
    let changed = model.ending.status ^ forecast.ending.status;
    match grade {
        Grade::Extended if of_values.len() == 1 => of_values.next(),
        Grade::Status if fired.without(of_values).without(OF_FLAGS).is_empty() => match changed {
            // An instruction that a rule replaces raises no flags either.
            _ if changed.intersects(StatusWord::STICKY) => {
                (!fired.is_empty()).then_some(Rule::NoExceptionFlags)
            }
            StatusWord::C1 => fired.contains(Rule::C1Untouched).then_some(Rule::C1Untouched),
            _ => None,
        },
        _ => None,
    }
}
