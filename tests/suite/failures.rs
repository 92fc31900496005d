//! Bad usage, and a hostile environment.

use x87diff::engine::Kind;

use crate::support::Folder;

#[test]
fn bad_usage_is_named() {
    let folder = Folder::new();
    for (arguments, cause) in [
        ("run nothing", "neither a file nor a built-in"),
        ("run ftol", "give x=VALUE"),
        ("run ftol y=1", "there is no input `y`"),
        ("run ftol x=one", "not a valid f32"),
        ("run ftol x=1e39", "not a valid f32"),
        ("run ftol x=1 x=2", "given twice"),
        ("run ftol x=1 --cw 0x007e", "unmasks an exception"),
        ("run ftol x=1 --engines port", "--port"),
        ("run e09 angle=nan target=0 rate=1 dt=0.1", "outside its domain"),
        ("fuzz ftol --cases 0", "above zero"),
        ("fuzz trig --port cat", "a family"),
        ("replay nowhere", "no such file"),
        ("replay .", "no witnesses"),
    ] {
        folder.refuses(&format!("x87diff {arguments}"), &[cause]);
    }
}

#[test]
fn the_host_engine_is_there_or_refused() {
    let ran = Folder::new().sh("x87diff run ftol x=1 --engines host");
    if Kind::HAS_HOST {
        ran.exits(0).says(&["host"])
    } else {
        ran.exits(2).says(&["needs an x86-64 CPU"])
    };
}

#[test]
fn every_command_has_an_example_and_a_completion() {
    let folder = Folder::new();
    let completions = folder.ok("x87diff completions bash").out;
    for command in
        "list run fuzz sweep minimize replay compare export report evidence completions".split(' ')
    {
        folder
            .ok(&format!("x87diff {command} --help"))
            .says(&["Example", &format!("  x87diff {command}")]);
        assert!(completions.contains(&format!("x87diff,{command})")));
    }
}

#[test]
fn a_witness_that_cannot_be_written_is_printed() {
    Folder::with("taken", "").refuses(
        "x87diff run fsin x=1e18 --out taken/findings",
        &["cannot write", "\"schema_version\": 1"],
    );
}

#[test]
fn a_write_that_stops_half_way_leaves_no_witness_behind() {
    let folder = Folder::new();
    folder.refuses(
        "trap '' XFSZ; ulimit -f 1; x87diff run fsin x=1e18",
        &["cannot write", "\"schema_version\": 1"],
    );
    assert_eq!(folder.ok("ls -A findings").out, "");
}

#[test]
fn runs_can_share_a_folder() {
    let folder = Folder::new();
    folder.ok("for out in shared shared shared alone; do x87diff fuzz trig --cases 9000 --seed 1 --out $out & done; wait");
    let contents =
        |name| folder.witnesses(name).into_iter().map(|(_, witness)| witness).collect::<Vec<_>>();
    assert!(!contents("alone").is_empty());
    assert_eq!(contents("shared"), contents("alone"));
}

#[test]
fn a_closed_pipe_ends_a_command_quietly() {
    let ran = Folder::new()
        .ok("(x87diff export ftol --vectors csv --cases 1e9; echo $? >&2) | head -n 1");
    assert_eq!(ran.err, "141\n");
}
