//! The built-ins against values recorded on Intel silicon.

use pc24::ControlWord;
use serde_json::json;
use x87diff::cases::Case;
use x87diff::catalog;
use x87diff::value::Bits;

use crate::support::{Folder, agreed_outputs, bits, pc24};

fn outputs(name: &str, inputs: &[Bits]) -> Vec<Bits> {
    agreed_outputs(&catalog::load(name).unwrap(), pc24(inputs))
}

#[test]
fn ftol_truncates_and_wraps() {
    for (x, edx, eax) in [
        (0.5, 0, 0),
        (2.5, 0, 2),
        (-1.5, 0xffff_ffff, 0xffff_ffff),
        (2_147_483_648.0, 0, 0x8000_0000),
        (-2_147_483_904.0, 0xffff_ffff, 0x7fff_ff00),
        (3e9, 0, 0xb2d0_5e00),
        (4_294_967_808.0, 1, 0x200),
        (1e30, 0x8000_0000, 0),
        (f32::NEG_INFINITY, 0x8000_0000, 0),
        (f32::NAN, 0x8000_0000, 0),
    ] {
        assert_eq!(outputs("ftol", &[bits(x)]), [eax, edx], "{x}");
    }
}

#[test]
fn ftol_is_the_39_bytes_of_msvc_6() {
    let code = hex::encode(&catalog::load("ftol").unwrap().program.bytes);
    let msvc = "558bec83c4f49bd97dfe9b668b45fe80cc0c668945fcd96dfcdf7df4d96dfe8b45f48b55f8c9c3";
    assert!(code.contains(msvc), "{code}");
}

#[test]
fn whole_milliseconds_survive_at_pc24_only() {
    let sequence = catalog::load("ftol-ms").unwrap();
    let misses = |control| {
        let result = |k: Bits| {
            agreed_outputs(&sequence, Case { control, inputs: &[bits(k as f32 / 1000.0)] })[0]
        };
        (0..=100).filter(|&k| result(k) != k).count()
    };
    assert_eq!([ControlWord::PC24, ControlWord::PC64].map(misses), [0, 44]);
}

#[test]
fn the_worked_tick() {
    let (dt, sim, timer) = (0x3c75_c290, 0x3c1f_be77, bits(0.5 - f32::from_bits(0x3c1f_be77)));
    let phases = outputs("tick", &[0x3c88_8889, bits(0.5), 1, 1, 0]);
    assert_eq!(phases, [dt, 15, 0x3f26_6666, sim, 9, 0x3c13_74bd, sim, 1, timer, dt, 15]);
    let gated = outputs("tick", &[0x3c88_8889, bits(0.5), 1, 1, 1]);
    assert_eq!(gated, [dt, 15, 0x3f26_6666, 0, 0, 0, 0, 1, bits(0.5), dt, 15]);
}

#[test]
fn angle_approach() {
    for (inputs, expected) in [
        ([0x3f80_0000, 0x4000_0000, 0x4080_0000, 0x3c88_8889], [0x3f88_8889, 0x3f80_0000]),
        ([0x3dcc_cccd, 0x40c6_6666, 0x4080_0000, 0x3c88_8889], [0x3db3_c9ff, 0x3e3b_9506]),
        ([0xbf00_0000, 0x3fa0_0000, 0x4020_0000, 0x3c83_126f], [0x40ba_5789, 0x3f80_0000]),
        ([0x40e0_0000, 0xbfc0_0000, 0x4080_0000, 0x3c88_8889], [0x3f26_7017, 0x3f80_0000]),
    ] {
        assert_eq!(outputs("e09", &inputs), expected);
    }
}

#[test]
fn every_family_is_listed_with_its_class() {
    let listed = Folder::new().ok("x87diff list --json").json();
    for number in 1..=16 {
        let name = format!("e{number:02}");
        let entry =
            listed.as_array().unwrap().iter().find(|entry| entry["name"] == json!(name)).unwrap();
        let class = match number {
            7 | 9 | 10 | 13 | 15 => "F32_STORE",
            12 => "F64_BOUNDARY_ONLY",
            _ => "X87_INTERMEDIATE_THEN_F32",
        };
        assert_eq!(entry["class"], class, "{name}");
        assert!(entry["about"].is_string() && entry["function"].is_string());
        assert_eq!(catalog::find(entry["alias"].as_str().unwrap()).unwrap().builtin.name, name);
    }
}

#[test]
fn a_printed_builtin_is_an_ordinary_file() {
    Folder::new()
        .ok("x87diff list e07 > mine.toml && x87diff run mine.toml x=3 y=4")
        .says(&["0x4001a000"]);
}

#[test]
fn the_rows_recorded_on_intel_replay() {
    let ran = Folder::new().ok(r#"for file in "$ROOT"/pc24/tests/intel/*.toml; do
             x87diff replay "${file%.toml}.jsonl" --sequence "$file" --engines model || exit
           done"#);
    assert_eq!(ran.out.matches("model: 200 agree, 0 disagree").count(), 30);
}
