//! Vectors, stubs and reproducers, each put to its use.

use crate::support::{Folder, file};

/// Copies one input of each type to an output. Some names are keywords in the stubs' languages.
fn with_copier() -> Folder {
    let types = ["f32", "f64", "f80", "i16", "i32", "i64", "u16", "u32"];
    let names = ["lambda", "double", "error", "port", "from", "const", "main", "struct"];
    let declared: String = names
        .iter()
        .zip(types)
        .map(|(name, ty)| format!("{name} = {{ type = '{ty}', range = [0, 30000] }}\n"))
        .collect();
    let repeated = declared.replace(", range = [0, 30000]", "");
    Folder::with("copy.toml", file("nop", &format!("[inputs]\n{declared}[outputs]\n{repeated}")))
}

const CHECK: &str = "x87diff fuzz copy.toml --in-range --cases 2000 --port";

#[test]
fn the_python_stub_speaks_the_protocol() {
    let folder = with_copier();
    let stub = folder.ok("x87diff export copy.toml --port-stub python").out;
    folder.write("port.py", &stub);
    folder.refuses(&format!("{CHECK} 'python3 port.py'"), &["write the port here"]);
    folder.write(
        "port.py",
        stub.replace(
            "raise NotImplementedError(\"write the port here\")",
            "return tuple(locals().values())",
        ),
    );
    folder.ok(&format!("{CHECK} 'python3 port.py'"));
}

#[test]
fn the_c_stub_speaks_the_protocol() {
    let folder = with_copier();
    let stub = folder.ok("x87diff export copy.toml --port-stub c").out;
    let command = format!("cc -Wall -Wextra -Werror port.c -o port -lm && {CHECK} ./port");
    folder.write("port.c", &stub);
    folder.sh(&command).exits(1).says(&["port differs from model"]);
    folder.write("port.c", stub.replace("(void)in;", "memcpy(&out, &in, sizeof out);"));
    folder.ok(&command);
}

#[test]
fn vectors_replay_in_both_row_formats() {
    let folder = Folder::new();
    for (name, format) in [("tick", "jsonl"), ("tick", "csv"), ("e09", "csv"), ("ftol-f80", "csv")]
    {
        let command = format!(
            "x87diff export {name} --vectors {format} --cases 300 --seed 9 > rows && x87diff replay rows --sequence {name}"
        );
        folder.ok(&command).says(&["unicorn: 300 agree"]);
    }
    let rows = folder.ok("x87diff export ftol --vectors jsonl --seed 9").rows();
    assert_eq!(rows[0]["stamp"]["seed"], 9);
    assert!(rows[0]["stamp"]["cpu"].is_string());
    for edge in ["0x7f800000", "0x4f000000", "0x80000000"] {
        assert!(rows.iter().any(|row| row["inputs"]["x"] == edge), "{edge}");
    }
}

#[test]
fn the_c_vectors_agree_with_a_c_cast() {
    let program = r#"
        #include <string.h>
        #include "vectors.h"
        int main(void) {
            unsigned checked = 0;
            for (unsigned i = 0; i < X87_VECTORS_COUNT; i++) {
                float x;
                memcpy(&x, &x87_vectors[i].in_x, sizeof x);
                if (!(x > -9e18f && x < 9e18f)) continue;
                if ((uint32_t)(int64_t)x != x87_vectors[i].out_result) return 1;
                checked++;
            }
            return checked < 500;
        }"#;
    Folder::with("check.c", program).ok("x87diff export ftol --vectors c > vectors.h && cc -Wall -Werror check.c -o check && ./check");
}

#[cfg(target_arch = "x86_64")]
#[test]
fn each_c_reproducer_runs_and_can_fail() {
    use x87diff::provenance::Cpu;

    let folder = Folder::new();
    let build = "cc -Wall -Werror bug.c -o bug && ./bug";
    for (path, witness) in folder.witnesses(&format!("{}/corpora/witnesses", crate::support::ROOT))
    {
        let ran = folder.sh(&format!("x87diff export {path:?} --reproducer c > bug.c && {build}"));
        let rule = witness["verdict"]["rule"].as_str().unwrap();
        let transcendental = ["trig-", "fpatan-", "f2xm1-", "logarithm-"]
            .iter()
            .any(|start| rule.starts_with(start));
        let ran = ran.says(&[rule]);
        if Cpu::here().is_intel() || !transcendental {
            ran.exits(0);
        }
    }
    let quieted = folder
        .ok("x87diff run e12 v=0x7f800001 >&2 && x87diff export findings/*.json --reproducer c")
        .out;
    folder.write("bug.c", quieted.replace("7ffc000000000000", "7ff4000000000000"));
    folder.sh(build).exits(1).says(&["This x87 differs"]);
}

#[test]
#[ignore = "needs Python's unicorn package; .ci/run has it"]
fn each_python_reproducer_shows_its_defect() {
    let folder = Folder::new();
    for (path, witness) in folder.witnesses(&format!("{}/corpora/witnesses", crate::support::ROOT))
    {
        let ran = folder
            .sh(&format!("x87diff export {path:?} --reproducer python > bug.py && python3 bug.py"));
        ran.exits(1).says(&["under Unicorn", witness["verdict"]["rule"].as_str().unwrap()]);
    }
}
