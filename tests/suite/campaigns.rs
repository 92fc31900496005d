//! Whole fuzzing runs: quiet on the real engines, loud on a planted fault.

use std::sync::Arc;

use pc24::Rounding;
use strum::VariantArray;
use x87diff::campaign::fuzz::{Subject, fuzz};
use x87diff::cases::targets::Target;
use x87diff::catalog;
use x87diff::engine::{Kind, Lineup};
use x87diff::sequence::{Io, Sequence};
use x87diff::witness::replay::{Status, replay, replay_on};
use x87diff::witness::{Collector, Keep, Witness, store};

use crate::support::{Folder, plan};

fn assert_quiet(subject: &Subject, cases: u64) {
    let (folder, plan) = (Folder::new(), plan(cases));
    let mut collector = Collector::new(&folder.path(""), &plan.lineup, Keep::New);
    let run = fuzz(subject, &plan, &mut collector, |_| {}).unwrap();
    assert!(!run.found_new(), "{}: {:#?}", subject.name(), collector.findings);
    assert_eq!(run.cases, cases);
    assert_eq!(run.engines.contains_key(&Kind::Host), Kind::HAS_HOST);
    assert!(run.engines.contains_key(&Kind::Unicorn));
    for (kind, ran) in run.engines {
        assert!(ran > cases / 2, "{kind} ran {ran} cases of {}", subject.name());
    }
}

#[test]
fn every_builtin_is_quiet() {
    for entry in catalog::entries() {
        assert!(entry.sequence().formula.is_some());
        assert_quiet(&Subject::Sequence(entry.sequence().clone()), 10_000);
    }
}

#[test]
fn every_target_is_quiet() {
    Target::VARIANTS.iter().for_each(|&target| assert_quiet(&Subject::Target(target), 100_000));
}

#[test]
fn an_ftol_that_rounds_is_found_shrunk_saved_and_replayed() {
    fn rounding(io: &mut Io<'_>) {
        let [x] = io.reals();
        let rounded = x.to_f80().to_i64(Rounding::Nearest).value;
        io.store_integer(rounded as i32);
        io.store_integer((rounded >> 32) as i32);
    }
    let mut faulty = Sequence::parse("ftol", &catalog::load("ftol").unwrap().text).unwrap();
    faulty.formula = Some(rounding);
    let (faulty, folder, plan) = (Arc::new(faulty), Folder::new(), plan(2000));
    let mut collector = Collector::new(&folder.path(""), &plan.lineup, Keep::New);
    assert!(
        fuzz(&Subject::Sequence(faulty.clone()), &plan, &mut collector, |_| {})
            .unwrap()
            .found_new()
    );

    let witness: Witness = store::read(collector.findings[0].path.as_ref().unwrap()).unwrap();
    assert_eq!(witness.verdict.divergence.odd_one_out, Kind::Formula);
    assert_eq!(witness.observation.control_word, "0x007f");
    let (_, case) = witness.observation.restore().unwrap();
    let x = f32::from_bits(case.inputs[0] as u32).abs();
    assert!([0.75, 1.5].contains(&x), "{x} is not among the simplest that round up");

    let lineup = Lineup::default();
    assert_eq!(replay_on(&witness, &faulty, case.borrowed(), &lineup).unwrap().status, Status::New);
    assert_eq!(replay(&witness, &lineup).unwrap().status, Status::Fixed);
}

#[test]
fn a_seed_gives_the_same_run_on_any_number_of_jobs() {
    let folder = Folder::new();
    let [one, three, other] = [(7, 1), (7, 3), (8, 1)].map(|(seed, jobs)| {
        let command = format!("x87diff fuzz trig e14 --cases 30000 --seed {seed} --jobs {jobs} --out {seed}-{jobs} --json");
        let runs = folder.ok(&command).json()["runs"].take();
        [0, 1].map(|index| runs[index]["divergences"].clone())
    });
    assert_eq!(one, three);
    assert_ne!(one, other);
}

#[test]
fn trig_finds_a_wrong_stored_float_in_unicorn() {
    let folder = Folder::new();
    folder.ok("x87diff fuzz trig --cases 50000 --seed 1").says(&["nothing new"]);
    let witnesses = folder.witnesses("findings");
    let (_, witness) = witnesses
        .iter()
        .find(|(_, witness)| witness["verdict"]["rule"] == "trig-through-double")
        .unwrap();
    assert_eq!(witness["verdict"]["grade"], "stored");
    assert_ne!(
        witness["engines"]["model"]["outputs"]["stored"],
        witness["engines"]["unicorn"]["outputs"]["stored"]
    );

    folder.ok("x87diff fuzz trig --cases 50000 --seed 1 && x87diff replay findings");
    assert_eq!(folder.witnesses("findings"), witnesses, "a second run adds no duplicates");
}

#[test]
fn findings_go_to_the_option_or_else_the_variable() {
    let folder = Folder::new();
    folder.ok("export X87DIFF_OUT=variable; x87diff run fsin x=1e18 && x87diff run fcos x=1e18 --out option");
    assert_eq!(["variable", "option"].map(|name| folder.witnesses(name).len()), [1, 1]);
    assert!(!folder.path("findings").exists());
}

#[test]
fn a_signal_ends_a_run_and_keeps_its_findings() {
    let folder = Folder::new();
    folder
        .ok("x87diff fuzz trig --time 1h --seed 1 & until ls findings/*.json; do sleep 0.1; done; kill $!; wait $!")
        .says(&["nothing new"]);
    folder.ok("x87diff replay findings && ls findings/receipts/*");
}
