//! Files of rows, as people save them.

use serde_json::json;

use crate::support::Folder;

const TICK: &str = "x87diff run tick --rows rows timer=0.5 perk=1 active=1 gate=0";

#[test]
fn every_form_of_a_table_gives_the_same_rows() {
    let expected = Folder::with("rows", "raw_dt\n0.0125\n0.02\n").ok(TICK).out;
    assert_eq!(expected.lines().count(), 2);
    let utf16: Vec<_> =
        "\u{feff}raw_dt\r\n0.0125\r\n0.02".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let forms = [
        "frame,raw_dt\r\n1,0.0125\r\n2,0.02\r\n",
        "\u{feff}Frame;Raw DT\r1;0,0125\r;\r2;2,0E-2\r",
        "Recorded times\n\nframe\traw_dt\n1\t0.0125\n\n2\t0x3CA3D70A\n\n",
        "note,raw_dt\n\"two\n\nlines\",0.0125\n5\",0.02\n",
        "\"note\", \"RAW_DT\"\n\"a, b\", 0.0125\n,\"0.02\"\n",
        "{\"inputs\":{\"raw_dt\":0.0125}}\r\n\r\n{\"inputs\":{\"raw_dt\":\"0x3ca3d70a\"},\"control_word\":\"0x007f\"}",
    ];
    for form in forms.map(str::as_bytes).into_iter().chain([&utf16[..]]) {
        assert_eq!(
            Folder::with("rows", form).ok(TICK).out,
            expected,
            "{}",
            String::from_utf8_lossy(form)
        );
    }
}

#[test]
fn a_bad_row_is_refused_with_its_line() {
    let long = format!("raw_dt\n{}", "1".repeat(2 << 20));
    for (rows, parts) in [
        ("", ["rows:1:", "no rows"]),
        ("raw_dt\n", ["rows:1:", "no rows"]),
        ("0.1\n0.2\n", ["rows:1:", "no header"]),
        ("frame,raw_dt\n1,0.1\n2,\n", ["rows:3:", "`raw_dt` is missing"]),
        ("raw_dt\n0.1\n\n-0.1\n", ["rows:4:", "outside its domain"]),
        ("raw_dt,note\n0.1,\"open\n0.1,\n", ["rows:2:", "quote is not closed"]),
        ("raw_dt\ninf\n", ["rows:2:", "outside its domain"]),
        ("raw_dt\nsoon\n", ["rows:2:", "`soon` is not a valid f32"]),
        ("frame,raw_dt\n1,0,016\n", ["rows:2:", "decimal commas"]),
        ("raw_dt,gate\n0.1,1\n", ["rows:2:", "both here and on the command line"]),
        ("{\"inputs\":{\"raw_dt\":0}}\n{\"inputs\":", ["rows:2:", "not a JSON object"]),
        ("{\"inputs\":{\"raw_dt\":0},\"output\":{}}", ["rows:1:", "did you mean"]),
        ("{\"inputs\":{\"raw_dt\":0},\"control_word\":\"0x0040\"}", ["rows:1:", "unmasks"]),
        (&long, ["rows:2:", "limit of 1 MiB"]),
    ] {
        Folder::with("rows", rows).refuses(TICK, &parts);
    }
}

#[test]
fn a_decimal_is_rounded_once() {
    // Just above the tie between 1 and the next f32, and the tie itself as an f64.
    let rows = Folder::with("rows", r#"{"inputs":{"v":1.00000005960464477540}}"#)
        .ok("x87diff run e12 --rows - < rows")
        .rows();
    assert_eq!(rows[0]["inputs"]["v"], "0x3f800001");
}

#[test]
fn an_output_is_carried_across_batches() {
    let folder = Folder::with("rows", format!("raw_dt\n{}", "0.0009765625\n".repeat(5000)));
    let rows = folder
        .ok("x87diff run tick --rows rows timer=8 perk=0 active=0 gate=0 --carry next_timer=timer")
        .rows();
    assert_eq!(rows.len(), 5000);
    for (row, frame) in rows.iter().zip(1..) {
        assert_eq!(
            row["outputs"]["next_timer"],
            json!(format!("{:#010x}", (8.0 - frame as f32 / 1024.0).to_bits()))
        );
    }
}

#[test]
fn replay_names_the_first_row_and_the_first_phase_that_differ() {
    let rows = "raw_dt,dt_restored_ms_i32,dt_ms_i32\n0.03125,31,31\n0.0625,63,63\n0.015625,16,16\n";
    let command = "x87diff replay rows timer=0 perk=0 active=0 gate=0 --sequence tick";
    Folder::with("rows", rows)
        .sh(command)
        .exits(1)
        .says(&["1 agree, 2 disagree", "rows:3 (row 2), in output `dt_ms_i32`"]);
}

#[test]
fn replay_names_the_outputs_that_it_could_not_check() {
    Folder::with("r.csv", "x,result,hihg\n1.5,1,7\n")
        .ok("x87diff replay r.csv --sequence ftol")
        .says(&["1 row\n", "nothing checks: high"]);
}
