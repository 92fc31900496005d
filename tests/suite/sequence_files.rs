//! What a sequence file may not say.

use x87diff::sequence::Sequence;

use crate::support::{Folder, file};

#[track_caller]
fn assert_refused(text: &str, line: usize, cause: &str) {
    let message = Sequence::parse("s.toml", text).map(drop).unwrap_err().to_string();
    assert!(
        message.starts_with(&format!("s.toml:{line}: ")) && message.contains(cause),
        "{message}"
    );
}

#[test]
fn bad_code_is_refused_with_its_line() {
    for (code, cause) in [
        ("frobnicate", "not an instruction"),
        ("fld [nothing]", "nothing"),
        ("fld [esi]", "size"),
        ("fadd eax", "fadd"),
        ("jmp nowhere", "nowhere"),
        ("flds 8(%ebp)", "AT&T"),
        ("int 0x80", "not allowed"),
        ("hlt", "not allowed"),
        ("jmp eax", "must name their target"),
        ("mov eax, dword ptr fs:[0]", "fs"),
        ("fxsave [esp]", "not allowed"),
    ] {
        assert_refused(&file(&format!("fld1\n\n{code}"), ""), 4, cause);
    }
}

#[test]
fn bad_bytes_are_refused() {
    for (bytes, cause) in [
        ("d9 e", "not hex bytes"),
        ("d9", "not a whole, valid instruction"),
        ("ff d8", "not a whole, valid instruction"),
        ("0f 34", "not allowed"),
        ("eb 01 d9 e8", "start of an instruction"),
    ] {
        assert_refused(&format!("\nbytes = '{bytes}'"), 2, cause);
    }
}

#[test]
fn bad_declarations_are_refused_with_their_line() {
    for (declaration, cause) in [
        ("dx = { type = 'f32' }", "register"),
        ("x = { type = 'float' }", "not one of the types"),
        ("x = { type = 'f32', rnage = [0, 1] }", "rnage"),
        ("x = { type = 'f32', range = [1, 0] }", "lower end first"),
        ("x = { type = 'f32', range = [0, 2], domain = [0, 1] }", "leaves the domain"),
        ("x = { type = 'f32', value = 1 }", "belongs under [constants]"),
        ("x = { type = 'f32', at = 'somewhere' }", "not a place"),
        ("x = { type = 'f64', at = 'eax' }", "too wide"),
        ("x = { type = 'f32', at = 'st1' }", "no gap"),
    ] {
        assert_refused(&file("nop", &format!("[inputs]\n{declaration}")), 5, cause);
    }
}

#[test]
fn limits_are_stated() {
    assert_refused(&file(&"nop\n".repeat(10_001), ""), 10_002, "limit of 10000 instructions");
    assert_refused("code = 'nop'\nsteps = 1_000_001", 2, "limit of 1000000");
    let names: String = (0..1001).map(|index| format!("locals.n{index}.type = 'f32'\n")).collect();
    assert_refused(&file("nop", &names), 1004, "limit of 1000 names");
    Folder::new().refuses("x87diff run /dev/zero", &["limit of 1 MiB"]);
}

#[test]
fn a_long_run_of_x87_code_does_not_crash_unicorn() {
    for line in ["fchs\n", "fxch st1\n", "fmul [y]\n", "fldcw [w]\n"] {
        let tables = "outputs.y.type = 'f32'\nconstants.w = { type = 'u16', value = 127 }";
        Folder::with("s.toml", file(&format!("fld1\nfld1\n{}", line.repeat(9998)), tables))
            .ok("x87diff run s.toml --trace");
    }
    assert_refused(&format!("bytes = '{}'", "d9e0".repeat(129)), 1, "limit of 128");
}

#[test]
fn line_ends_and_encodings_make_no_difference() {
    let text = format!(
        "\u{feff}{}",
        file("FLD1\nFSTP [Y]", "outputs.y.type = 'F32'").replace('\n', "\r\n")
    );
    let utf16: Vec<_> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for contents in [text.as_bytes(), &utf16, text.replace('\n', "").as_bytes()] {
        Folder::with("s.toml", contents)
            .ok("x87diff run s.toml")
            .says(&["0x3f800000", "all engines agree"]);
    }
}
