//! The engines for one sequence, side by side, and the verdict on each case.

use std::sync::Arc;

use anyhow::Result;

use super::compare::{grade, grade_captured, grade_outputs};
use super::explain::{Explainer, Predicted};
use super::{Cause, Divergence, locate};
use crate::cases::{Batch, Case};
use crate::engine::{Answer, Engine, Kind, Lineup, Results};
use crate::machine::defects::RuleSet;
use crate::machine::{Moment, Outcome, Trace};
use crate::provenance::Cpu;
use crate::sequence::{Grade, Sequence};

/// Of a batch's cases that the model does not finish, how many the other engines get. Under
/// Unicorn each takes as long as thousands of others.
const UNFINISHED_COMPARED: usize = 4;

struct Seat {
    kind: Kind,
    engine: Box<dyn Engine>,
    results: Results,
}

pub struct Panel {
    sequence: Arc<Sequence>,
    /// The model first.
    seats: Vec<Seat>,
    explainer: Explainer,
    host_is_intel: bool,
    wanted: Vec<usize>,
}

impl Panel {
    pub fn new(sequence: &Arc<Sequence>, lineup: &Lineup) -> Self {
        Self::of(sequence, lineup.build(sequence), Cpu::here())
    }

    /// With any engines, the model first, and `cpu` as what the host engine runs on.
    pub fn of(sequence: &Arc<Sequence>, engines: Vec<(Kind, Box<dyn Engine>)>, cpu: &Cpu) -> Self {
        let seats = engines
            .into_iter()
            .map(|(kind, engine)| Seat { kind, engine, results: Results::default() })
            .collect();
        let explainer = Explainer::new(sequence);
        Self {
            sequence: sequence.clone(),
            seats,
            explainer,
            host_is_intel: cpu.is_intel(),
            wanted: Vec::new(),
        }
    }

    pub fn sequence(&self) -> &Arc<Sequence> {
        &self.sequence
    }

    pub fn run(&mut self, batch: &Batch) -> Result<()> {
        self.wanted.clear();
        self.wanted.extend(0..batch.len());
        for Seat { kind, engine, results } in &mut self.seats {
            results.reset(batch.len(), self.sequence.names.outputs.len());
            engine.run(batch, &self.wanted, results)?;
            if *kind == Kind::Model {
                let mut unfinished = 0..UNFINISHED_COMPARED;
                self.wanted.retain(|&index| {
                    results.answer(index).ending.finished() || unfinished.next().is_some()
                });
            }
        }
        Ok(())
    }

    #[inline]
    pub fn model(&self, index: usize) -> Answer<'_> {
        self.seats[0].results.answer(index)
    }

    /// The answers to a case of the last batch, from the engines that ran it.
    #[inline]
    pub fn answers(&self, index: usize) -> impl Iterator<Item = (Kind, Answer<'_>)> {
        let all = self.seats.iter().map(move |seat| (seat.kind, seat.results.answer(index)));
        all.filter(|(_, answer)| answer.ending.outcome != Outcome::NotRun)
    }

    /// How many cases of the last batch each engine ran.
    pub fn runs(&self) -> impl Iterator<Item = (Kind, u64)> {
        self.seats.iter().map(|seat| (seat.kind, seat.results.run_count()))
    }

    pub fn answer(&self, kind: Kind, index: usize) -> Option<Answer<'_>> {
        self.answers(index).find(|&(other, _)| other == kind).map(|(_, answer)| answer)
    }

    /// Calls `found` for each divergence on a case of the last batch.
    #[inline]
    pub fn judge(&mut self, batch: &Batch, index: usize, mut found: impl FnMut(Divergence)) {
        let (names, model) = (&self.sequence.names, self.seats[0].results.answer(index));
        for &Seat { kind, ref engine, ref results } in &self.seats[1..] {
            let answer = results.answer(index);
            let captured = match kind {
                _ if answer.ending.outcome == Outcome::NotRun => None,
                Kind::Model | Kind::Host => grade(names, model, answer),
                Kind::Unicorn => grade_captured(names, model, answer),
                // They have no way to stop.
                Kind::Formula | Kind::Port => {
                    grade_outputs(names, model, answer).filter(|_| model.ending.finished())
                }
            };
            let Some(captured) = captured else { continue };
            let mut divergence =
                Divergence { cause: Cause::New, grade: captured, odd_one_out: kind, engine: kind };
            if kind == Kind::Host {
                if self.host_is_intel
                    || !locate::runs_transcendental(&self.sequence, batch.case(index))
                {
                    // With the model wrong, the other engines' differences from it say nothing.
                    return found(Divergence { odd_one_out: Kind::Model, ..divergence });
                }
                divergence.cause = Cause::OtherVendor;
            } else if let Some(forecast) = engine.forecast() {
                let (fired, forecast) = (forecast.fired[index], forecast.results.answer(index));
                if grade_captured(names, forecast, answer).is_none() {
                    // Unicorn has taken the forecast's branches, which a batch does not capture.
                    let grade = if forecast.ending.path == model.ending.path {
                        captured
                    } else {
                        Grade::Stored
                    };
                    let rule = self.explainer.rule(&Predicted {
                        case: batch.case(index),
                        model,
                        forecast,
                        fired,
                        grade,
                    });
                    divergence = Divergence {
                        cause: rule.map_or(Cause::New, Cause::Explained),
                        grade,
                        ..divergence
                    };
                }
            }
            if divergence.is_new() && self.outvotes_model(kind, index) {
                divergence.odd_one_out = Kind::Model;
            }
            found(divergence);
        }
    }

    /// With no CPU to ask, Unicorn and the formula together outweigh the model.
    #[cold]
    fn outvotes_model(&self, kind: Kind, index: usize) -> bool {
        let [host, unicorn, formula] =
            [Kind::Host, Kind::Unicorn, Kind::Formula].map(|kind| self.answer(kind, index));
        let agreed =
            unicorn.zip(formula).filter(|(unicorn, formula)| unicorn.outputs == formula.outputs);
        kind != Kind::Port
            && host.is_none()
            && agreed.is_some_and(|(both, _)| both.outputs != self.model(index).outputs)
    }

    pub fn divergences(&mut self, batch: &Batch, index: usize) -> Vec<Divergence> {
        let mut all = Vec::new();
        self.judge(batch, index, |divergence| all.push(divergence));
        all
    }

    /// Runs one case, as batch index 0, and gives its divergences.
    pub fn run_one(&mut self, case: Case<'_>) -> Result<Vec<Divergence>> {
        let batch = Batch::of(case);
        self.run(&batch)?;
        Ok(self.divergences(&batch, 0))
    }

    pub fn trace(&mut self, kind: Kind, case: Case<'_>) -> Result<Option<Trace>> {
        self.seats
            .iter_mut()
            .find(|seat| seat.kind == kind)
            .map_or(Ok(None), |seat| seat.engine.trace(case))
    }

    /// The first instruction after which the divergence shows. Formulas and ports have none.
    pub fn locate(&mut self, divergence: Divergence, case: Case<'_>) -> Result<Option<usize>> {
        if let Cause::Explained(rule) = divergence.cause {
            return Ok(locate::first_effect(&self.sequence, rule, case));
        }
        // What is new in Unicorn is where it leaves the forecast.
        let rules = if divergence.engine == Kind::Unicorn { RuleSet::ALL } else { RuleSet::EMPTY };
        let expected = locate::trace_with(&self.sequence, rules, case);
        Ok(self
            .trace(divergence.engine, case)?
            .and_then(|actual| locate::first_difference(&expected, &actual, Moment::eq)))
    }
}
