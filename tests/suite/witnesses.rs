//! The committed witnesses, and witnesses from strangers.

use serde_json::{Value, json};

use crate::support::{Folder, ROOT, file};

/// A witness as version 1 of the format was first written. It must never be edited.
const SCHEMA_1: &str = include_str!("../schema-1.json");

#[test]
fn every_committed_witness_reproduces() {
    let replayed = Folder::new().ok(r#"x87diff replay "$ROOT/corpora/witnesses" --json"#).json();
    replayed["witnesses"]
        .as_array()
        .unwrap()
        .iter()
        .for_each(|witness| assert_eq!(witness["status"], "reproduces", "{}", witness["path"]));
}

/// The map is refused if a rule has no witness.
#[test]
fn the_docs_have_the_map_that_the_witnesses_give() {
    let map = Folder::new().ok(r#"x87diff report "$ROOT/corpora/witnesses" --map"#).out;
    assert!(
        std::fs::read_to_string(format!("{ROOT}/docs/unicorn.md")).unwrap().contains(&map),
        "run scripts/tables.py"
    );
}

#[test]
fn a_witness_of_the_first_schema_opens() {
    let folder = Folder::with("old.json", SCHEMA_1);
    folder.ok("x87diff replay old.json").says(&["reproduces"]);
    folder.ok("x87diff report old.json && x87diff export old.json --reproducer c && x87diff minimize old.json");
}

fn edited(edit: impl FnOnce(&mut Value)) -> Folder {
    let mut witness = serde_json::from_str(SCHEMA_1).unwrap();
    edit(&mut witness);
    Folder::with("w.json", witness.to_string())
}

const REPLAY: &str = "x87diff replay w.json";

#[test]
fn a_damaged_witness_is_refused() {
    edited(|witness| witness["schema_version"] = json!(99))
        .refuses(REPLAY, &["w.json", "schema_version 99"]);
    edited(|witness| witness["sequence"]["bytes"] = json!("cd80"))
        .refuses(REPLAY, &["w.json", "`bytes`"]);
    edited(|witness| witness["sequence"]["text"] = json!("bytes = 'cd 80'"))
        .refuses(REPLAY, &["not allowed"]);
    edited(|witness| witness["control_word"] = json!("0x0000")).refuses(REPLAY, &["unmasks"]);
    edited(|witness| witness["inputs"] = json!({})).refuses(REPLAY, &["is missing"]);
    Folder::with("w.json", &SCHEMA_1[..300]).refuses(REPLAY, &["w.json", "line"]);
}

#[test]
fn a_record_that_does_not_hold_fails() {
    edited(|witness| witness["verdict"]["rule"] = json!("fisttp-saturates"))
        .sh(REPLAY)
        .exits(1)
        .says(&["NO LONGER REPRODUCES"]);
    edited(|witness| witness["verdict"]["instruction"]["step"] = json!(0))
        .sh(REPLAY)
        .exits(1)
        .says(&["NO LONGER REPRODUCES"]);
    let other_silicon = edited(|witness| {
        witness["provenance"]["cpu"] = json!({ "vendor": "GenuineIntel", "model": "a Pentium" });
        witness["engines"]["host"]["outputs"]["stored"]["bits"] = json!("0x12345678");
    });
    other_silicon.sh(REPLAY).exits(1).says(&[
        "DISAGREES",
        "a Pentium",
        "recorded 0x12345678",
        "here 0x",
    ]);
}

#[test]
fn minimizing_drops_code_and_simplifies_the_case() {
    let code = "fld [a]\nfmul [a]\nfstp [square]\nfld [b]\nfisttp [n]\nfld1\nfstp st0";
    let tables =
        "[inputs]\na.type = 'f32'\nb.type = 'f32'\n[outputs]\nsquare.type = 'f32'\nn.type = 'i32'";
    let folder = Folder::with("s.toml", file(code, tables));
    folder.ok(
        "x87diff run s.toml a=1.2345 b=3.21e9 --cw 0x0e7f && x87diff minimize findings --out least",
    );
    let [(_, least)] = &folder.witnesses("least")[..] else { panic!() };
    assert_eq!(least["verdict"]["rule"], "fisttp-saturates");
    assert_eq!(least["control_word"], "0x007f");
    assert_eq!(
        least["inputs"],
        json!({ "b": { "bits": "0x4f000000", "decimal": "2147483600.0" } })
    );
    assert!(least["sequence"]["text"].as_str().unwrap().contains("\nfld [b]\nfisttp [n]\n"));
    assert_eq!(least["sequence"]["bytes"].as_str().unwrap().len(), 2 * 12);
}

#[test]
fn a_trace_shows_where_an_engine_leaves_the_model() {
    let folder = Folder::with("s.toml", file("fld1\nfsin", ""));
    folder
        .ok("x87diff run s.toml --trace")
        .says(&["3ffe:d76aa47848677021", "3ffe:d76aa47848677000"]);
}
