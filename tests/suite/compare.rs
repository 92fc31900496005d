//! `x87diff compare`, checked against plain arithmetic.

use serde_json::Value;

use crate::support::{Folder, file};

fn alternative<'a>(comparison: &'a Value, name: &str) -> &'a Value {
    comparison["alternatives"]
        .as_array()
        .unwrap()
        .iter()
        .find(|found| found["arithmetic"] == name)
        .unwrap()
}

#[test]
fn it_finds_an_atlas_frame_that_depends_on_the_precision() {
    let folder = Folder::new();
    let comparison = folder.ok("x87diff compare e13 --cases 20000 --json").json();
    let example = &alternative(&comparison, "pc64")["example"];
    let inputs = example["inputs"].as_object().unwrap().iter();
    let words: String = inputs.map(|(name, value)| format!(" {name}={}", value["bits"])).collect();
    let [narrow, wide] = ["0x007f", "0x037f"].map(|control| {
        folder.ok(&format!("x87diff run e13{words} --cw {control} --json")).json()["engines"]["unicorn"]["outputs"]["frame"].take()
    });
    assert_ne!(narrow, wide);
    assert_eq!([narrow, wide], [example["pc24"].clone(), example["other"].clone()]);
}

#[test]
fn one_sum_is_the_same_in_every_arithmetic_where_no_rounding_is_doubled() {
    let tables = "inputs.x = { type = 'f32', domain = [1, 2] }\noutputs.y.type = 'f32'";
    let comparison = Folder::with("s.toml", file("fld [x]\nfadd [x]\nfstp [y]", tables))
        .ok("x87diff compare s.toml --cases 5000 --json")
        .json();
    for name in ["pc53", "pc64", "f32", "f64"] {
        assert_eq!(alternative(&comparison, name)["example"], Value::Null);
    }
    assert_eq!(comparison["cases"]["realistic"], 2500);
}

#[test]
fn rows_are_counted_as_plain_arithmetic_says() {
    let values: Vec<_> = (0..=100).map(|k| k as f32 / 1000.0).collect();
    let rows: String = values.iter().map(|dt| format!("{dt}\n")).collect();
    let comparison = Folder::with("dt.csv", format!("dt\n{rows}"))
        .ok("x87diff compare ftol-ms --rows dt.csv --json")
        .json();
    let in_f64 = values
        .iter()
        .filter(|&&dt| (f64::from(dt) * 1000.0) as i32 != (dt * 1000.0) as i32)
        .count();
    for (name, count) in [("pc53", in_f64), ("pc64", in_f64), ("f32", 0), ("f64", in_f64)] {
        assert_eq!(alternative(&comparison, name)["differing"]["rows"], count, "{name}");
    }
}

#[test]
fn f32_cannot_hold_an_f64_input() {
    // The second is 2^24 + 1.
    let comparison = Folder::with("x.csv", "x\n16777216\n16777217\n")
        .ok("x87diff compare ftol-f64 --rows x.csv --json")
        .json();
    for (name, count) in [("f32", 1), ("f64", 0)] {
        assert_eq!(alternative(&comparison, name)["differing"]["rows"], count, "{name}");
    }
}
