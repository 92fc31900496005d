//! Replays the rows in `intel/`, which were recorded on an Intel Ice Lake (family 6, model 106).
//!
//! Each form has a sequence file and its rows. The sequence is what runs here, so a new form needs
//! only its opcode below.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use pc24::ControlWord;
use pc24::fpu::Fpu;
use serde_json::Value;

use crate::common::unit::{Unit, slash};

/// The opcode of a line with its operand's name removed, and the size of that operand.
fn assemble(text: &str) -> (u16, usize) {
    let code = match text {
        "fld tbyte ptr" => return (slash(0xdb, 5), 10),
        "fstp tbyte ptr" => return (slash(0xdb, 7), 10),
        "fstp dword ptr" => return (slash(0xd9, 3), 4),
        "fstp qword ptr" => return (slash(0xdd, 3), 8),
        "fistp word ptr" => return (slash(0xdf, 3), 2),
        "fistp dword ptr" => return (slash(0xdb, 3), 4),
        "fistp qword ptr" => return (slash(0xdf, 7), 8),
        "fisttp dword ptr" => return (slash(0xdb, 1), 4),
        "fnstsw word ptr" => return (slash(0xdd, 7), 2),
        "fadd st, st(1)" => 0xd8c1,
        "fmul st, st(1)" => 0xd8c9,
        "fcom st(1)" => 0xd8d1,
        "fsub st, st(1)" => 0xd8e1,
        "fsubr st, st(1)" => 0xd8e9,
        "fdiv st, st(1)" => 0xd8f1,
        "fdivr st, st(1)" => 0xd8f9,
        "fucom st(1)" => 0xdde1,
        "ftst" => 0xd9e4,
        "fxam" => 0xd9e5,
        "f2xm1" => 0xd9f0,
        "fyl2x" => 0xd9f1,
        "fptan" => 0xd9f2,
        "fpatan" => 0xd9f3,
        "fxtract" => 0xd9f4,
        "fprem1" => 0xd9f5,
        "fprem" => 0xd9f8,
        "fyl2xp1" => 0xd9f9,
        "fsqrt" => 0xd9fa,
        "fsincos" => 0xd9fb,
        "frndint" => 0xd9fc,
        "fscale" => 0xd9fd,
        "fsin" => 0xd9fe,
        "fcos" => 0xd9ff,
        _ => panic!("no opcode for `{text}`"),
    };
    (code, 0)
}

fn bits(value: &Value) -> u128 {
    u128::from_str_radix(value.as_str().unwrap().strip_prefix("0x").unwrap(), 16).unwrap()
}

fn fields(object: &Value) -> BTreeMap<&str, u128> {
    object.as_object().unwrap().iter().map(|(name, value)| (name.as_str(), bits(value))).collect()
}

/// What `code` writes to memory.
fn outputs<'a>(code: &'a str, row: &Value) -> BTreeMap<&'a str, u128> {
    let mut fpu = Fpu::new(ControlWord::from_bits(bits(&row["control_word"]) as u16));
    let (inputs, mut outputs) = (fields(&row["inputs"]), BTreeMap::new());
    for line in code.trim().lines() {
        let (text, name) = line.trim_end_matches(']').split_once(" [").unwrap_or((line, ""));
        let (opcode, size) = assemble(text);
        let mut memory = inputs.get(name).unwrap_or(&0).to_le_bytes();
        fpu.run_on(opcode, &mut memory[..size]);
        if size > 0 && !inputs.contains_key(name) {
            outputs.insert(name, u128::from_le_bytes(memory));
        }
    }
    outputs
}

#[test]
fn every_recorded_row_replays() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/intel");
    let mut forms = BTreeSet::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let known = path.extension().is_some_and(|kind| kind == "toml" || kind == "jsonl");
        assert!(known, "nothing replays {path:?}");
        forms.insert(path.with_extension(""));
    }
    assert!(forms.len() >= 30, "only {} forms are left", forms.len());
    for form in forms {
        let read =
            |kind| fs::read_to_string(form.with_extension(kind)).expect("files are in pairs");
        let (sequence, rows) = (read("toml"), read("jsonl"));
        let code = sequence.split("\"\"\"").nth(1).unwrap();
        assert!(rows.lines().count() >= 200, "{form:?} has lost rows");
        for line in rows.lines() {
            let row: Value = serde_json::from_str(line).unwrap();
            let (got, recorded) = (outputs(code, &row), fields(&row["outputs"]));
            assert!(got == recorded, "{form:?} gave {got:x?} for {line}");
        }
    }
}
