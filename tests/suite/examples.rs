//! The ports in `examples/`, and the page that builds one.

use crate::support::{Folder, Ran};

fn check(folder: &Folder, port: &str) -> Ran {
    folder.sh(&format!(
        r#"x87diff fuzz "$ROOT/examples/aim/aim.toml" --cases 20000 --seed 1 --port '{port}'"#
    ))
}

fn library() -> String {
    format!(r#"PC24_LIBRARY="$LIBRARIES/libpc24c{}""#, std::env::consts::DLL_SUFFIX)
}

#[test]
fn in_python() {
    let folder = Folder::new();
    check(&folder, r#"python3 "$ROOT/examples/aim/wrong.py""#)
        .exits(1)
        .says(&["stored early as f32", "`fcos`"]);
    let right = format!(r#"{} python3 "$ROOT/examples/aim/right.py""#, library());
    folder.ok(&format!("x87diff replay findings --port '{right}'")).says(&["fixed"]);
    check(&folder, &right).exits(0).says(&["nothing new"]);
}

#[test]
fn in_c() {
    let folder = Folder::new();
    folder.ok(r#"cc -ffp-contract=off "$ROOT/examples/aim/wrong.c" -o wrong -lm &&
                 cc "$ROOT/examples/aim/right.c" -I"$ROOT/capi/include" "$LIBRARIES/libpc24c.a" -o right -lm"#);
    check(&folder, "./wrong").exits(1).says(&["f64 throughout, rounded to f32 only at the stores"]);
    check(&folder, "./right").exits(0).says(&["nothing new"]);
}

#[test]
fn the_tutorial_finds_its_fault_and_mends_it() {
    let page = include_str!("../../docs/ports.md");
    let blocks = |language| -> Vec<_> {
        page.split("```").filter_map(|block| block.strip_prefix(language)).collect()
    };
    let folder = Folder::with("aim.toml", blocks("toml\n").concat());
    let stub = folder.ok("x87diff export aim.toml --port-stub python").out;
    let run = |body: &str, command: &str| {
        let filled = stub.replace("    raise NotImplementedError(\"write the port here\")\n", body);
        folder.write("port.py", format!("import math\nfrom pc24 import Pc24\n{filled}"));
        folder.sh(&format!(
            r#"{} PYTHONPATH="$ROOT/examples/aim" x87diff {command} --port "python3 port.py""#,
            library()
        ))
    };
    let ([wrong, right], fuzz) =
        (blocks("python\n").try_into().unwrap(), "fuzz aim.toml --cases 20000 --seed 1");
    run(wrong, fuzz)
        .exits(1)
        .says(&["0xb630015b", "stored early as f32, that of `fcos` on line 6"]);
    run(right, "replay findings").exits(0).says(&["fixed"]);
    run(right, fuzz).exits(0).says(&["nothing new"]);
}
