//! What the fuzz targets reach, and their seeds.

use std::collections::BTreeSet;
use std::fs;

use arbitrary::Unstructured;
use iced_x86::{Code, CpuidFeature, Decoder, DecoderOptions, Instruction};
use strum::VariantArray;
use x87diff::campaign::libfuzzer::judge;
use x87diff::campaign::readers::Reader;
use x87diff::cases::targets::{Target, Trial, instruction};
use x87diff::engine::Lineup;
use x87diff::witness::Keep;

use crate::support::{Folder, ROOT};

fn decode(bytes: &[u8]) -> Instruction {
    Decoder::new(32, bytes, DecoderOptions::NONE).decode()
}

#[test]
fn the_instruction_target_emits_every_encoding_that_iced_knows() {
    use CpuidFeature::{FPU, FPU287, FPU387};
    // No CPU since the 387 has these.
    let unsupported = [
        Code::Frstpm,
        Code::Fnstdw_AX,
        Code::Fnstsg_AX,
        Code::Ftstp,
        Code::Frint2,
        Code::Frichop,
        Code::Frinear,
    ];
    let emitted: BTreeSet<_> =
        instruction::forms().iter().map(|form| decode(&form.bytes()).code()).collect();
    let known = Code::values().filter(|code| {
        code.cpuid_features().iter().any(|feature| [FPU, FPU287, FPU387].contains(feature))
    });
    // A waiting form is `fwait` and then one of the others.
    let missing: Vec<_> = known
        .filter(|code| {
            !code.op_code().fwait() && !emitted.contains(code) && !unsupported.contains(code)
        })
        .collect();
    assert_eq!(missing, []);

    let forms: BTreeSet<_> = instruction::forms().iter().map(|form| form.bytes()).collect();
    for bytes in
        (0xd8..=0xdf).flat_map(|opcode| (0xc0..=0xff).map(move |modrm| vec![opcode, modrm]))
    {
        assert_eq!(forms.contains(&bytes), !decode(&bytes).is_invalid(), "{bytes:02x?}");
    }
}

fn seeds(target: impl ToString) -> Vec<Vec<u8>> {
    let folder = fs::read_dir(format!("{ROOT}/corpora/{}", target.to_string())).unwrap();
    let seeds: Vec<_> = folder.map(|entry| fs::read(entry.unwrap().path()).unwrap()).collect();
    assert!(!seeds.is_empty());
    seeds
}

#[test]
fn every_seed_runs_and_shows_nothing_new() {
    for &target in Target::VARIANTS {
        for seed in seeds(target) {
            let trial = Trial::decode(target, &mut Unstructured::new(&seed)).unwrap();
            let (tally, _) = judge(&trial, &Lineup::default(), Keep::New).unwrap();
            assert!(tally.cases > 0 && tally.new_divergences() == 0, "{trial:?}");
        }
    }
    for &reader in Reader::VARIANTS {
        seeds(reader).into_iter().for_each(|seed| assert_eq!(reader.minimize(seed), None));
    }
}

#[test]
fn an_artifact_is_minimized_for_the_target_that_its_path_or_an_option_names() {
    let folder = Folder::with("crash-1", [0; 12]);
    folder.refuses("x87diff minimize crash-1", &["--target"]);
    folder.ok("x87diff minimize crash-1 --target trig --out a && mkdir trig && mv crash-1 trig && x87diff minimize trig --out b");
    let names = |out| {
        folder
            .witnesses(out)
            .into_iter()
            .map(|(path, _)| path.file_name().unwrap().to_owned())
            .collect::<Vec<_>>()
    };
    assert!(!names("a").is_empty());
    assert_eq!(names("a"), names("b"));
}
