//! Ports that misbehave, and ports that make known mistakes.

use crate::support::{Folder, file};

const IDENTITY: &str = "inputs.x = { type = 'i32', range = [0, 1000] }\noutputs.x.type = 'i32'";

fn with_identity() -> Folder {
    Folder::with("same.toml", file("nop", IDENTITY))
}

fn fuzz(port: &str) -> String {
    format!("x87diff fuzz same.toml --cases 40000 --seed 1 --jobs 1 --port '{port}'")
}

#[test]
fn a_right_port_passes_whether_or_not_it_buffers() {
    let folder = with_identity();
    for port in [
        "cat",
        "cat > all && cat all",
        r#"awk "{ printf \"%s\r\n\", toupper(\$0) }""#,
        "tee /dev/stderr",
    ] {
        folder.ok(&fuzz(port)).says(&["nothing new"]);
    }
}

#[test]
fn the_port_is_told_the_control_word() {
    let folder = with_identity();
    let command = r#"x87diff run same.toml x=0x37f --port 'echo $X87_CONTROL_WORD'"#;
    folder.ok(&format!("{command} --cw 0x037f"));
    folder.sh(command).exits(1).says(&["0x0000007f"]);
}

#[test]
fn a_broken_port_is_reported_with_its_case() {
    let folder = with_identity();
    for (port, parts) in [
        ("echo oops >&2; exit 3", &["exit status: 3", "oops"][..]),
        ("kill -SEGV $$", &["SIGSEGV"]),
        ("no-such-program", &["not found"]),
        ("grep -v 0x000003e8; true", &["x=0x000003e8 (1000)"]),
        ("sed s/0x000003e8/banana/", &["`banana`", "x=0x000003e8 (1000)"]),
        ("sed p", &["more lines"]),
        ("yes 0x0", &["more lines"]),
        ("cat /dev/zero", &["flooded"]),
    ] {
        folder.refuses(&(fuzz(port) + " --in-range"), parts).says(&["the case x="]);
    }
}

#[test]
fn a_hung_port_times_out_and_leaves_no_process() {
    let folder = with_identity();
    // The child holds the pipe to `cat` open for as long as it lives.
    let command = "x87diff run same.toml x=1 --port-timeout 0.2s --port 'sleep 1000 & echo stuck >&2; wait' 3>&1 | cat";
    folder.ok(command).says(&["hung", "stuck", "x=0x00000001"]);
}

#[test]
fn a_finding_outside_the_ranges_outlives_a_crash_there() {
    // It is wrong on negative numbers, and from its second batch of them on it crashes on -1.
    let folder = with_identity();
    let script = "cat > $$
        [ -e seen ] && [ $(wc -l < $$) -gt 1 ] && grep -q 0xffffffff $$ && exit 1
        grep -q 0xf $$ && touch seen
        sed s/0xf/0x7/ $$";
    folder.write("port", script);
    folder.sh(&fuzz("sh port")).exits(1).says(&["failed (exit status: 1)", "witness:"]);
}

#[test]
fn findings_outside_the_ranges_are_apart() {
    let (folder, unsigned) = (with_identity(), fuzz("sed s/0xf/0x7/"));
    folder.sh(&unsigned).exits(1).says(&["new divergences: 0 inside"]);
    folder.ok(&(unsigned + " --in-range"));
}

#[test]
fn a_finding_shrinks_within_its_range_and_replays_only_with_a_named_port() {
    let folder = Folder::with("same.toml", file("nop", &IDENTITY.replace("[0,", "[600,")));
    let port = "touch ran; sed s/.*/0x7/";
    folder.sh(&(fuzz(port) + " --in-range")).exits(1).says(&["0x00000300  768", "0x00000007  7"]);
    folder.ok("rm ran && x87diff replay findings && test ! -e ran").says(&["not checked"]);
    folder.refuses("x87diff minimize findings", &["--port"]);
    folder.sh(&format!("x87diff replay findings --port '{port}'")).exits(1).says(&["NEW"]);
    folder.sh(&format!("x87diff minimize findings --port '{port}'")).exits(1).says(&["768"]);
    folder.ok("x87diff replay findings --port cat").says(&["fixed"]);
}

#[test]
fn a_run_that_is_stopped_before_any_answer_does_not_pass() {
    let command = fuzz("touch started; sleep 1000");
    with_identity()
        .sh(&format!("{command} & until test -e started; do sleep 0.1; done; kill $!; wait $!"))
        .exits(130);
}

#[test]
fn a_port_is_not_given_witnesses_of_two_sequences() {
    let folder = with_identity();
    let run = |name| format!("x87diff run {name} x=1 --port 'echo 0x7';");
    folder.sh(&format!("cp same.toml other.toml; {} {}", run("same.toml"), run("other.toml")));
    folder.refuses("x87diff replay findings --port cat", &["`same.toml`", "`other.toml`"]);
}

#[test]
fn a_sweep_counts_each_wrong_answer() {
    let command = "x87diff sweep same.toml --range x=0..255 --port 'sed s/f$/0/' --json";
    assert_eq!(with_identity().sh(command).exits(1).json()["stored"], 16);
}

#[test]
fn known_mistakes_are_named() {
    for (name, body, mistake) in [
        ("product.toml", "out.p = in.a * in.b * in.b;", "f32 throughout"),
        ("product.toml", "out.p = NAN;", "no known mistake"),
        ("waves.toml", "out.p = (float)sin(in.a) + (float)cos(in.b);", "every one of them"),
        (
            "ftol-ms",
            "int64_t n = in.dt * 1000.0; out.result = n; out.high = n >> 32;",
            "f64 throughout",
        ),
        ("e11", "out.steps = lrintf(in.budget) << in.doubled;", "ties to even"),
        ("e11", "out.steps = lroundf(in.budget) << in.doubled;", "ties away from zero"),
        ("e11", "out.steps = in.budget + 1;", "no known mistake"),
        (
            "ftol",
            "out.result = isnan(in.x) ? 0 : fmax(fmin(in.x, INT32_MAX), INT32_MIN); out.high = out.result >> 31;",
            "saturating",
        ),
    ] {
        let tables = "inputs.a = { type = 'f32', range = [0, 1] }\ninputs.b = { type = 'f32', range = [0, 1] }\noutputs.p.type = 'f32'";
        let folder =
            Folder::with("product.toml", file("fld [a]\nfmul [b]\nfmul [b]\nfstp [p]", tables));
        folder.write("waves.toml", file("fld [a]\nfsin\nfld [b]\nfcos\nfaddp\nfstp [p]", tables));
        let stub = folder.ok(&format!("x87diff export {name} --port-stub c")).out;
        folder.write("port.c", stub.replace("(void)in;", body));
        let command = format!(
            "cc -ffp-contract=off port.c -o port -lm && x87diff fuzz {name} --in-range --first --cases 1e6 --seed 1 --port ./port"
        );
        folder.sh(&command).exits(1).says(&[mistake]);
    }
}
