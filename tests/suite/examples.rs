//! The ports in `examples/`.

use crate::support::{Folder, Ran};

fn check(folder: &Folder, port: &str) -> Ran {
    folder.sh(&format!(
        r#"x87diff fuzz "$ROOT/examples/aim/aim.toml" --cases 20000 --seed 1 --port '{port}'"#
    ))
}

#[test]
fn in_python() {
    let (folder, library) = (Folder::new(), format!("libpc24c{}", std::env::consts::DLL_SUFFIX));
    check(&folder, r#"python3 "$ROOT/examples/aim/wrong.py""#)
        .exits(1)
        .says(&["stored early as f32", "`fcos`"]);
    let right =
        format!(r#"PC24_LIBRARY="$LIBRARIES/{library}" python3 "$ROOT/examples/aim/right.py""#);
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
