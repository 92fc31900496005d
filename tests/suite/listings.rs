//! Code as disassemblers print it.

use x87diff::sequence::Sequence;

use crate::support::{agreed_outputs, bits, file, own_bytes, parse, pc24};

fn assemble(code: &str) -> String {
    own_bytes(&parse(&file(code, "")))
}

/// The encodings are those of Intel's manual.
#[test]
fn spellings_give_the_right_encodings() {
    for (expected, spellings) in [
        ("d8c1", &["fadd st0, st1", "FADD ST(0),ST(1)", "fadd st, st(1)", "fadd st1"][..]),
        ("dce9", &["fsub st1, st0", "fsub st(1), st"]),
        ("dee9", &["fsubp", "fsubp st1", "fsubp st(1), st", "FSUBP ST1,ST0"]),
        ("def1", &["fdivrp", "fdivrp st1, st0"]),
        ("d9c9", &["fxch", "fxch st1", "fxch st0, st1"]),
        ("d8d9", &["fcomp", "fcomp st(1)", "fcomp st0, st1"]),
        ("ded9", &["fcompp", "fcompp st0, st1"]),
        ("d9c0", &["fld st", "fld st0", "fld st0, st0"]),
        ("ddd8", &["fstp st", "fstp st(0)", "fstp st0, st0"]),
        ("dff1", &["fcomip st, st(1)", "fcomip st1"]),
        (
            "d9460c",
            &[
                "fld dword ptr [esi+0Ch]",
                "FLD float ptr [ESI + 0xc]",
                "fld DWORD PTR [esi+12]",
                "fld st0, dword [esi+0xc]",
            ],
        ),
        ("dd45f8", &["fld qword ptr [ebp-8]", "FLD double ptr [EBP + -0x8]"]),
        ("db2e", &["fld tbyte ptr [esi]", "fld tword [esi]", "FLD extended double ptr [ESI]"]),
        (
            "d80d20f24600",
            &[
                "fmul dword ptr ds:0x46f220",
                "fmul ds:flt_46F220",
                "FMUL float ptr [DAT_0046f220]",
                "fmul st0, dword [data_46f220]",
            ],
        ),
        ("dfe0", &["fnstsw ax", "FNSTSW AX"]),
        ("9bdfe0", &["fstsw ax", "wait\nfnstsw ax"]),
        ("f6c441", &["test ah, 41h", "TEST AH,0x41"]),
        ("c20800", &["retn 8", "ret 0x8"]),
    ] {
        for spelling in spellings {
            assert_eq!(assemble(spelling), expected, "{spelling}");
        }
    }
}

#[test]
fn bytes_take_the_usual_spellings() {
    for spelling in [
        "d9 e8 d9 fe",
        "D9E8D9FE",
        "0xd9, 0xe8, 0xd9, 0xfe",
        r"\xd9\xe8\xd9\xfe",
        "0D9h 0E8h 0D9h 0FEh",
        "d9 e8 ; one\r\nd9 fe",
    ] {
        assert_eq!(
            own_bytes(&parse(&format!("bytes = '''{spelling}'''"))),
            "d9e8d9fe",
            "{spelling}"
        );
    }
}

/// Each is `max(x * 2, limit)` as a whole function.
const LISTINGS: [&str; 4] = [
    "
.text:00401000 sub_401000      proc near               ; CODE XREF: _main+1Ap
.text:00401000
.text:00401000 arg_0           = dword ptr  8
.text:00401000
.text:00401000                 push    ebp
.text:00401001                 mov     ebp, esp
.text:00401003                 fld     [ebp+arg_0]
.text:00401006                 fadd    st, st
.text:00401008                 fcom    ds:flt_46F220
.text:0040100E                 fnstsw  ax
.text:00401010                 test    ah, 1
.text:00401013                 jz      short loc_40101D
.text:00401015                 fstp    st
.text:00401017                 fld     ds:flt_46F220
.text:0040101D
.text:0040101D loc_40101D:                             ; CODE XREF: sub_401000+13j
.text:0040101D                 pop     ebp
.text:0040101E                 retn
.text:0040101E sub_401000      endp",
    "
                             **************************************************************
                             *                          FUNCTION                          *
                             **************************************************************
                             float10 __cdecl FUN_00401000(float param_1)
             float10           ST0:10         <RETURN>
             float             Stack[0x4]:4   param_1                                 XREF[2]:     00401003(R),
                                                                                                   00401022(R)
                             FUN_00401000                                    XREF[2]:     FUN_00402000:0040201c(c),
                                                                                          FUN_00403000:0040301c(c)
        00401000 55              PUSH       EBP
        00401001 8b ec           MOV        EBP,ESP
        00401003 d9 45 08        FLD        float ptr [EBP + param_1]
        00401006 dc c0           FADD       ST0,ST0
        00401008 d8 15 20        FCOM       float ptr [FLOAT_0046f220]                       = 5.0
                 f2 46 00
        0040100e df e0           FNSTSW     AX
        00401010 f6 c4 01        TEST       AH,0x1
        00401013 74 08           JZ         LAB_0040101d
        00401015 dd d8           FSTP       ST0
        00401017 d9 05 20        FLD        float ptr [DAT_0046f220]
                 f2 46 00
                             LAB_0040101d                                    XREF[1]:     00401013(j)
        0040101d 5d              POP        EBP
        0040101e c3              RET",
    "
00401000    long double sub_401000(float arg1)

00401000  55                 push    ebp {__saved_ebp}
00401001  8bec               mov     ebp, esp {__saved_ebp}
00401003  d94508             fld     st0, dword [ebp+0x8 {arg1}]
00401006  dcc0               fadd    st0, st0
00401008  d81520f24600       fcom    st0, dword [data_46f220]
0040100e  dfe0               fnstsw  ax
00401010  f6c401             test    ah, 0x1
00401013  7408               je      0x40101d

00401015  ddd8               fstp    st0, st0
00401017  d90520f24600       fld     st0, dword [data_46f220]

0040101d  5d                 pop     ebp {__saved_ebp}
0040101e  c3                 retn     {__return_addr}",
    "
game.exe:     file format pei-i386

Disassembly of section .text:

00401000 <clamp>:
  401000:\t55                   \tpush   ebp
  401001:\t8b ec                \tmov    ebp,esp
  401003:\td9 45 08             \tfld    DWORD PTR [ebp+0x8]
  401006:\tdc c0                \tfadd   st(0),st
  401008:\td8 15 20 f2 46 00    \tfcom   DWORD PTR ds:0x46f220
  40100e:\tdf e0                \tfnstsw ax
  401010:\tf6 c4 01             \ttest   ah,0x1
  401013:\t74 08                \tje     40101d <clamp+0x1d>
  401015:\tdd d8                \tfstp   st(0)
  401017:\td9 05 20 f2 46 00    \tfld    DWORD PTR ds:0x46f220
  40101d:\t5d                   \tpop    ebp
  40101e:\tc3                   \tret",
];

#[test]
fn a_function_runs_as_each_disassembler_lists_it() {
    for (listing, place) in
        LISTINGS.into_iter().flat_map(|listing| [(listing, "esp+4"), (listing, "ebp+8")])
    {
        let tables = format!(
            "inputs.x = {{ type = 'f32', at = '{place}' }}
             constants.limit = {{ type = 'f32', at = '0x46f220', value = 5 }}
             outputs.y = {{ type = 'f32', at = 'st0' }}"
        );
        let sequence = parse(&file(listing, &tables));
        for (x, y) in [(1.0, 5.0), (4.0, 8.0)] {
            assert_eq!(agreed_outputs(&sequence, pc24(&[bits(x)])), [bits(y)], "{listing}");
        }
    }
}

#[test]
fn names_can_be_placed_in_registers_and_behind_them() {
    let tables = "[inputs]
        a = { type = 'f32', at = 'st0' }
        b = { type = 'f32', at = 'st1' }
        n = { type = 'i32', at = 'ecx' }
        c = { type = 'f32', at = 'esi+0x14' }
        [outputs]
        c = { type = 'f32' }
        m = { type = 'i32', at = 'eax' }";
    let sequence = parse(&file(
        "fsubp\nfmul dword ptr [esi+14h]\nfstp dword ptr [esi+14h]\nlea eax, [ecx+ecx*2]",
        tables,
    ));
    assert_eq!(
        agreed_outputs(&sequence, pc24(&[bits(1.0), bits(4.0), 7, bits(0.5)])),
        [bits(1.5), 21]
    );
}

#[test]
fn a_helper_is_called_as_each_disassembler_lists_it() {
    for call in [
        "00401005 e8 f6 0f 00 00  CALL       __ftol              longlong __ftol(void)",
        "401005:\te8 f6 0f 00 00\tcall   461054 <__ftol>",
        "0 <f>:\n f:\te8 f6 0f 00 00\tcall   461054 <_ftol>",
    ] {
        let sequence =
            parse(&file(&format!("fldpi\n{call}"), "outputs.n = { type = 'i32', at = 'eax' }"));
        assert_eq!(agreed_outputs(&sequence, pc24(&[])), [3], "{call}");
    }
}

#[test]
fn a_declared_stack_variable_keeps_its_address() {
    for (name, read) in [("local_4", "[ESP + local_4]"), ("var_4", "[esp+8+var_4]")] {
        let code = format!(
            "sub esp, 8\nfld1\nfchs\nfistp qword ptr [esp]\nmov edx, {read}\nadd esp, 8\nret"
        );
        let tables =
            format!("locals.{name}.type = 'i32'\noutputs.high = {{ type = 'i32', at = 'edx' }}");
        assert_eq!(
            agreed_outputs(&parse(&file(&code, &tables)), pc24(&[])),
            [0xffff_ffff],
            "{name}"
        );
    }
}

#[test]
fn a_misspelt_instruction_is_no_heading() {
    for line in ["fdd st(1)", "fdd st, st(1)", "flds 4(%esp)", "00401000 d8 c1 FDD ST0,ST1"] {
        assert!(Sequence::parse("test.toml", &file(line, "")).is_err(), "{line}");
    }
}
