//! `x87diff sweep`.

use crate::support::{Folder, file};

/// Unicorn loads a signalling NaN without quieting it, and these are the last 256 of them.
const NANS: &str = "x87diff sweep e12 --range v=0x7fbfff00..0x7fc000ff";

#[test]
fn both_ends_are_included_and_each_divergence_is_listed() {
    let receipt = Folder::new().ok(&format!("{NANS} --json")).json();
    assert_eq!((&receipt["cases"], &receipt["stored"]), (&512.into(), &256.into()));
    assert_eq!(receipt["listed"][0]["input"]["bits"], "0x7fbfff00");
    assert_eq!(receipt["listed"][255]["input"]["bits"], "0x7fbfffff");
}

#[test]
fn a_range_of_values_runs_through_both_zeros() {
    assert_eq!(
        Folder::new().ok("x87diff sweep ftol --range x=-3e-45..3e-45 --json").json()["cases"],
        6
    );
}

#[test]
fn the_list_has_a_cap_and_the_count_has_none() {
    let receipt =
        Folder::new().ok("x87diff sweep e12 --range v=0x7f800001..0x7f801000 --json").json();
    assert_eq!(
        (&receipt["stored"], receipt["listed"].as_array().unwrap().len()),
        (&4096.into(), 1000)
    );
}

#[test]
fn shards_merge_and_a_missing_one_is_named() {
    let folder = Folder::new();
    folder
        .ok(&format!(
            "{NANS} --shard 1/3 --out a && {NANS} --shard 3/3 --out b && x87diff report a b"
        ))
        .says(&["shard 2/3 is missing"]);
    let merged = folder.ok(&format!("{NANS} --shard 2/3 --out b >&2 && x87diff report a b")).out;
    assert!(
        merged.contains("512 of 512 values, 256 stored") && !merged.contains("missing"),
        "{merged}"
    );
}

#[test]
fn a_killed_sweep_resumes() {
    let folder =
        Folder::with("s.toml", file("nop", "inputs.x.type = 'u16'\noutputs.x.type = 'u16'"));
    // The port stays slow until the kill, so that the sweep cannot end first.
    let sweep =
        "x87diff sweep s.toml --jobs 1 --json --port 'test -e killed || sleep 1; sed s/ff$/00/'";
    folder.ok(&format!(
        "{sweep} & until ls findings/receipts/*; do sleep 0.1; done; kill -KILL $!; touch killed"
    ));
    let receipt = folder.sh(sweep).exits(1).says(&["resuming after"]).json();
    assert_eq!((&receipt["cases"], &receipt["stored"]), (&65536.into(), &256.into()));
}

#[test]
fn a_sweep_that_cannot_be_done_is_refused() {
    let folder = Folder::new();
    folder.refuses("x87diff sweep fpatan", &["fix all but one"]);
    folder.refuses("x87diff sweep ftol-f64", &["limit of 2^32 values"]);
    folder.refuses("x87diff sweep ftol --shard 0/2", &["from 1 to N"]);
}

#[test]
fn shards_of_different_ports_do_not_merge() {
    let folder =
        Folder::with("s.toml", file("nop", "inputs.x.type = 'u16'\noutputs.x.type = 'u16'"));
    for (shard, script) in [("1/2", "cat"), ("2/2", "cat -")] {
        folder.write("port", script);
        folder.ok(&format!("x87diff sweep s.toml --range x=0..9 --shard {shard} --port 'sh port'"));
    }
    folder.ok("x87diff report findings").says(&["1/2 is missing", "2/2 is missing"]);
}
