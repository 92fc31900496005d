//! Code that does not finish, and what one case may see of another.

use x87diff::cases::Batch;
use x87diff::engine::{Kind, Lineup};
use x87diff::machine::{Outcome, Stop};
use x87diff::verdict::Panel;

use crate::support::{Folder, bits, file, parse, pc24};

#[test]
fn every_engine_reports_the_same_stop() {
    for (code, expected) in [
        ("again: jmp again", Stop::StepLimit),
        ("again: call again", Stop::UndeclaredMemory),
        ("fld dword ptr [esi]", Stop::UndeclaredMemory),
        ("fstp qword ptr [y]", Stop::UndeclaredMemory),
        ("mov esi, 0xe0000000\nmov [esi], eax", Stop::UndeclaredMemory),
        ("xor esp, esp\npush eax", Stop::UndeclaredMemory),
        ("div ecx", Stop::DivideError),
        ("mov eax, 0x80000000\ncdq\nmov ecx, -1\nidiv ecx", Stop::DivideError),
        ("push 0x401000\nret", Stop::BadReturn),
        ("call inner\ninner: inc dword ptr [esp]\nret", Stop::BadReturn),
        ("push 0x0040\nfldcw word ptr [esp]\nfldz\nfdiv st0, st0\nfwait", Stop::UnmaskedException),
        ("fldenv [esp-28]\nfldz\nfdiv st0, st0\nfwait", Stop::UnmaskedException),
        ("frstor [esp-108]\nfwait", Stop::UnmaskedException),
    ] {
        let mut panel =
            Panel::new(&parse(&file(code, "outputs.y.type = 'f32'")), &Lineup::default());
        assert_eq!(panel.run_one(pc24(&[])).unwrap(), [], "{code}");
        assert_eq!(panel.answers(0).count(), 2 + usize::from(Kind::HAS_HOST), "{code}");
        for (kind, answer) in panel.answers(0) {
            assert!(
                matches!(answer.ending.outcome, Outcome::Stopped { why, .. } if why == expected),
                "{kind}: {code}"
            );
        }
    }
}

#[test]
fn a_case_that_does_not_finish_is_bad_input_or_counted() {
    let folder = Folder::with("endless.toml", file("again: jmp again", "inputs.x.type = 'i16'"));
    folder.refuses("x87diff run endless.toml x=0", &["endless.toml:2", "ran out of steps"]);
    folder.refuses("x87diff fuzz endless.toml --cases 10", &["none of 10 cases finished"]);
    folder.write("divide.toml", file("div [x]", "inputs.x.type = 'u16'"));
    assert_eq!(folder.ok("x87diff sweep divide.toml --json").json()["unfinished"], 1);
}

#[test]
fn the_suggested_declarations_make_a_fragment_run() {
    let mut text = file(
        "fld dword ptr [esi+14h]\nfadd qword ptr ds:46F220h\nfistp dword ptr [esp+8]",
        "[locals]",
    );
    for expected in
        ["\"f32\", at = \"esi+0x14\"", "\"f64\", at = \"0x46f220\"", "\"i32\", at = \"esp+0x8\""]
    {
        text += Folder::with("s.toml", &text)
            .refuses("x87diff run s.toml", &[expected])
            .err
            .split("\n\n")
            .last()
            .unwrap();
    }
    Folder::with("s.toml", text).ok("x87diff run s.toml");
}

#[test]
fn no_case_sees_an_earlier_one() {
    let code = "fxam\nfnstsw ax\nmov [sign], ax\nadd [seen], ebx\nmov ecx, [esp-64]\nadd [seen], ecx\nadd [kept], 1\nmov ecx, [kept]\nadd [seen], ecx
        mov ebx, [x]\nmov [esp-64], ebx\nfld [x]\nfld st0\nfld st0\nfld st0\nfld st0\nfld st0\nfld st0\nfld st0";
    let tables = "inputs.x.type = 'f32'\nlocals.kept.type = 'i32'\noutputs.seen.type = 'i32'\noutputs.sign.type = 'u16'";
    let (mut panel, mut batch) =
        (Panel::new(&parse(&file(code, tables)), &Lineup::default()), Batch::default());
    (0..3).for_each(|_| batch.push(pc24(&[bits(-2.0)])));
    for _ in 0..2 {
        panel.run(&batch).unwrap();
        // `fxam` sets C3 and C0 for an empty register, and C1 for a negative one.
        (0..3)
            .flat_map(|index| panel.answers(index))
            .for_each(|(kind, answer)| assert_eq!(answer.outputs, [1, 0x4100], "{kind}"));
    }
}

#[cfg(all(feature = "host", target_arch = "x86_64"))]
#[test]
fn the_host_engine_restores_the_callers_x87() {
    fn words() -> [u16; 3] {
        let mut environment = [0_u32; 7];
        // SAFETY: `fnstenv` writes 28 bytes. It masks all exceptions, which they are already.
        unsafe { std::arch::asm!("fnstenv [{}]", in(reg) &raw mut environment) };
        [0, 1, 2].map(|field| environment[field] as u16)
    }
    let before = words();
    let sequence = parse(&file("fldpi\nfsqrt\nfldz\nfdiv st1, st0", ""));
    Panel::new(&sequence, &Lineup::of(&[Kind::Host])).run_one(pc24(&[])).unwrap();
    assert_eq!(words(), before);
}
