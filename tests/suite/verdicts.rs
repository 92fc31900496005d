//! Who is blamed, and what is excused, when one engine's answers are tampered with.

use std::sync::Arc;

use anyhow::Result;
use pc24::{ControlWord, StatusWord};
use x87diff::cases::{Batch, Case};
use x87diff::catalog;
use x87diff::engine::{Engine, Forecast, Kind, Lineup, Results};
use x87diff::machine::defects::Rule;
use x87diff::machine::{Ending, Outcome, Stop, Trace};
use x87diff::provenance::Cpu;
use x87diff::sequence::{Grade, Sequence};
use x87diff::value::Bits;
use x87diff::verdict::{Cause, Divergence, Panel, Tally};

use crate::support::{bits, file, parse, pc24};

type Fault = fn(&mut [Bits], &mut Ending);

struct Tampered(Box<dyn Engine>, Fault);

impl Engine for Tampered {
    fn run(&mut self, batch: &Batch, wanted: &[usize], results: &mut Results) -> Result<()> {
        self.0.run(batch, wanted, results)?;
        for &index in wanted {
            let mut ending = results.answer(index).ending;
            results.record(index, |outputs| {
                self.1(outputs, &mut ending);
                ending
            });
        }
        Ok(())
    }

    fn trace(&mut self, case: Case<'_>) -> Result<Option<Trace>> {
        self.0.trace(case)
    }

    fn forecast(&self) -> Option<&Forecast> {
        self.0.forecast()
    }
}

/// A second model stands in for the host, so that these tests mean the same on every machine.
fn panel(
    sequence: &Arc<Sequence>,
    kinds: &[Kind],
    vendor: &str,
    (victim, fault): (Kind, Fault),
) -> Panel {
    let seat = |&kind: &Kind| {
        let real = if kind == Kind::Host { Kind::Model } else { kind };
        let (_, engine) = Lineup::of(&[real]).build(sequence).pop().unwrap();
        (kind, if kind == victim { Box::new(Tampered(engine, fault)) } else { engine })
    };
    let engines = [Kind::Model].iter().chain(kinds).map(seat).collect();
    Panel::of(sequence, engines, &Cpu { vendor: vendor.into(), model: String::new() })
}

const INTEL: &str = "GenuineIntel";
const AMD: &str = "AuthenticAMD";
const FIRST_OUTPUT: Fault = |outputs, _| outputs[0] ^= 1;
const SECOND_OUTPUT: Fault = |outputs, _| outputs[1] ^= 1;

fn judge(
    name: &str,
    kinds: &[Kind],
    vendor: &str,
    fault: (Kind, Fault),
) -> Vec<(Cause, Grade, Kind)> {
    let found = panel(&catalog::load(name).unwrap(), kinds, vendor, fault)
        .run_one(pc24(&[bits(1.0)]))
        .unwrap();
    found.into_iter().map(|found| (found.cause, found.grade, found.odd_one_out)).collect()
}

#[test]
fn each_kind_of_difference_has_its_grade() {
    let faults: [(Fault, Grade); 7] = [
        (FIRST_OUTPUT, Grade::Stored),
        (SECOND_OUTPUT, Grade::Extended),
        (|outputs, _| outputs.fill(0), Grade::Stored),
        (|_, ending| ending.status ^= StatusWord::C1, Grade::Status),
        (|_, ending| ending.control = ControlWord::PC64, Grade::Status),
        (|_, ending| ending.path ^= 1, Grade::Stored),
        (
            |_, ending| ending.outcome = Outcome::Stopped { why: Stop::StepLimit, step: 0 },
            Grade::Stored,
        ),
    ];
    for (fault, grade) in faults {
        assert_eq!(
            judge("fsin", &[Kind::Host], INTEL, (Kind::Host, fault)),
            [(Cause::New, grade, Kind::Model)]
        );
    }
}

#[test]
fn a_known_defect_hides_no_other() {
    let with = |fault: Fault| judge("fsin", &[Kind::Unicorn], INTEL, (Kind::Unicorn, fault));
    assert_eq!(
        with(|_, _| {}),
        [(Cause::Explained(Rule::TrigThroughDouble), Grade::Extended, Kind::Unicorn)]
    );
    assert_eq!(with(SECOND_OUTPUT), [(Cause::New, Grade::Extended, Kind::Unicorn)]);
    assert_eq!(
        with(|_, ending| ending.status ^= StatusWord::C0),
        [(Cause::New, Grade::Extended, Kind::Unicorn)]
    );
}

#[test]
fn another_vendor_is_excused_for_transcendentals_only() {
    let fault = (Kind::Host, FIRST_OUTPUT);
    assert_eq!(
        judge("fsin", &[Kind::Host], AMD, fault),
        [(Cause::OtherVendor, Grade::Stored, Kind::Host)]
    );
    assert_eq!(
        judge("ftol", &[Kind::Host], AMD, fault),
        [(Cause::New, Grade::Stored, Kind::Model)]
    );

    let skipping = parse(&file("fld1\njmp done\nfsin\ndone: fstp [y]", "outputs.y.type = 'f32'"));
    assert!(panel(&skipping, &[Kind::Host], AMD, fault).run_one(pc24(&[])).unwrap()[0].is_new());
}

#[test]
fn without_a_cpu_unicorn_and_the_formula_outvote_the_model() {
    let blamed = |kinds: &[Kind], victim| -> Vec<_> {
        judge("ftol", kinds, INTEL, (victim, FIRST_OUTPUT))
            .into_iter()
            .map(|(.., odd)| odd)
            .collect()
    };
    let both = [Kind::Formula, Kind::Unicorn];
    assert_eq!(blamed(&both, Kind::Model), [Kind::Model, Kind::Model]);
    assert_eq!(blamed(&both, Kind::Formula), [Kind::Formula]);
    assert_eq!(blamed(&both, Kind::Unicorn), [Kind::Unicorn]);
    assert_eq!(blamed(&[Kind::Formula], Kind::Model), [Kind::Formula]);
    assert_eq!(blamed(&[Kind::Host, Kind::Formula, Kind::Unicorn], Kind::Model), [Kind::Model]);
}

#[test]
fn an_engine_that_cannot_run_a_case_is_no_mismatch() {
    let mut panel = Panel::new(&catalog::load("e12").unwrap(), &Lineup::of(&[Kind::Formula]));
    assert_eq!(panel.run_one(pc24(&[0x7f80_0001])).unwrap(), []);
    assert_eq!(panel.runs().collect::<Vec<_>>(), [(Kind::Model, 1), (Kind::Formula, 0)]);
}

/// The cause, the grade and the instruction of Unicorn's divergence on `code`.
fn under_unicorn(code: &str) -> (Cause, Grade, Option<usize>) {
    let mut panel =
        Panel::new(&parse(&file(code, "outputs.y.type = 'f80'")), &Lineup::of(&[Kind::Unicorn]));
    let [found] = panel.run_one(pc24(&[])).unwrap()[..] else { panic!("{code}") };
    (found.cause, found.grade, panel.locate(found, pc24(&[])).unwrap())
}

#[test]
fn a_defect_is_named_graded_and_located() {
    for (code, rule, grade, step) in [
        ("fld1\nfldpi\nfdivp\nfstp [y]", Rule::NoExceptionFlags, Grade::Status, 2),
        (
            "fld1\nfldpi\nfdivp\nfnstsw ax\ntest al, 0x20\njz done\nnop\ndone: fstp [y]",
            Rule::NoExceptionFlags,
            Grade::Stored,
            2,
        ),
        ("fld1\nfldpi\nfdivp\nfsin\nfstp [y]", Rule::TrigThroughDouble, Grade::Extended, 3),
        (
            "fld1\nfldpi\nfdivp\nfnstsw ax\nfsin\nfstp [y]",
            Rule::TrigThroughDouble,
            Grade::Extended,
            4,
        ),
        ("fld1\nfsin\nfld1\nfld1\nfpatan\nfstp [y]", Rule::FpatanThroughDouble, Grade::Extended, 4),
        ("fld1\nfchs\nfxam\nfchs", Rule::C1Untouched, Grade::Status, 3),
        ("fld1\nfxam\nfincstp", Rule::RotationClearsCodes, Grade::Status, 2),
    ] {
        assert_eq!(under_unicorn(code), (Cause::Explained(rule), grade, Some(step)), "{code}");
    }
}

#[test]
fn tallies_count_inside_and_outside_the_ranges_apart() {
    let mut panel = panel(
        &catalog::load("fsin").unwrap(),
        &[Kind::Formula],
        INTEL,
        (Kind::Formula, FIRST_OUTPUT),
    );
    let mut batch = Batch::default();
    [1.0, 2.0, 3.0, 1e6].into_iter().for_each(|x| batch.push(pc24(&[bits(x)])));
    panel.run(&batch).unwrap();
    let (mut tally, samples) = Tally::of(&mut panel, &batch, |_, number| number == 1);
    assert_eq!(
        samples.iter().map(|sample| sample.case.inputs[0]).collect::<Vec<_>>(),
        [1.0, 1e6].map(bits)
    );
    tally.merge(Tally::of(&mut panel, &batch, |_, _| false).0);
    let counts: Vec<_> =
        tally.counts.iter().map(|(group, count)| (group.outside_ranges, *count)).collect();
    assert_eq!(counts, [(false, 6), (true, 2)]);
    assert_eq!(
        (tally.cases, tally.runs[&Kind::Formula], tally.new_divergences(), tally.unfinished),
        (8, 8, 8, 0)
    );
}

#[test]
fn what_is_new_or_misleads_a_user_of_unicorn_is_saved() {
    let saved = |(cause, grade)| {
        Divergence { cause, grade, odd_one_out: Kind::Unicorn, engine: Kind::Unicorn }.is_saved()
    };
    let explained = Cause::Explained(Rule::TrigThroughDouble);
    let kinds = [
        (Cause::New, Grade::Status),
        (explained, Grade::Stored),
        (explained, Grade::Extended),
        (Cause::OtherVendor, Grade::Stored),
    ];
    assert_eq!(kinds.map(saved), [true, true, false, false]);
}

#[test]
fn a_divergence_is_told_from_the_side_of_the_odd_one_out() {
    let told = |cause, odd_one_out, engine| {
        let divergence = Divergence { cause, grade: Grade::Stored, odd_one_out, engine };
        format!("{}: {divergence}", divergence.label())
    };
    assert_eq!(
        told(Cause::New, Kind::Model, Kind::Host),
        "NEW: model differs from host, grade stored: NEW"
    );
    assert_eq!(
        told(Cause::Explained(Rule::C1Untouched), Kind::Unicorn, Kind::Unicorn),
        "c1-untouched: unicorn differs from model, grade stored: explained by c1-untouched"
    );
}
