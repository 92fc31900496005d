//! Opcodes mean what the escape maps in Intel's manual say.

use pc24::ControlWord;

use crate::common::real::f80;
use crate::common::unit::{C0, Unit, decode, holding, instructions, slash};

/// For `D8` to `DF`, the operand size of `/0` to `/7`. 0 is a blank in the map.
const SIZES: [[usize; 8]; 8] = [
    [4; 8],
    [4, 0, 4, 4, 28, 2, 28, 2],
    [4; 8],
    [4, 4, 4, 4, 0, 10, 0, 10],
    [8; 8],
    [8, 8, 8, 8, 108, 0, 108, 2],
    [2; 8],
    [2, 2, 2, 2, 10, 8, 10, 8],
];

/// For `D8` to `DF`, the register forms that run: the manual's, their aliases, and the 8087's and
/// 80287's that do nothing.
const REGISTER_FORMS: [&[(u8, u8)]; 8] = [
    &[(0xc0, 0xff)],
    &[(0xc0, 0xd0), (0xd8, 0xe1), (0xe4, 0xe5), (0xe8, 0xee), (0xf0, 0xff)],
    &[(0xc0, 0xdf), (0xe9, 0xe9)],
    &[(0xc0, 0xe4), (0xe8, 0xf7)],
    &[(0xc0, 0xff)],
    &[(0xc0, 0xef)],
    &[(0xc0, 0xd7), (0xd9, 0xd9), (0xe0, 0xff)],
    &[(0xc0, 0xe0), (0xe8, 0xf7)],
];

#[test]
fn exactly_the_mapped_opcodes_decode() {
    for code in 0..=u16::MAX {
        let [opcode, modrm] = code.to_be_bytes();
        let (row, digit) = (usize::from(opcode % 8), usize::from(modrm >> 3 & 7));
        let expected = match (opcode, modrm) {
            (0xdf, 0xe0) => Some((2, true)),
            (0xd8..=0xdf, 0xc0..) => REGISTER_FORMS[row]
                .iter()
                .any(|&(first, last)| (first..=last).contains(&modrm))
                .then_some((0, false)),
            (0xd8..=0xdf, _) => {
                let writes = opcode % 2 == 1 && matches!(digit, 1..=3 | 6..);
                Some((SIZES[row][digit], writes)).filter(|&(size, _)| size > 0)
            }
            _ => None,
        };
        let got = decode(code).map(|decoded| (decoded.memory_size(), decoded.writes_memory()));
        assert_eq!(got, expected, "{code:04x}");
    }
}

#[test]
fn eight_instructions_are_transcendental() {
    let found = instructions().filter(|(_, instruction)| instruction.is_transcendental());
    let codes: Vec<_> = found.map(|(code, _)| code).collect();
    assert_eq!(codes, [0xd9f0, 0xd9f1, 0xd9f2, 0xd9f3, 0xd9f9, 0xd9fb, 0xd9fe, 0xd9ff]);
}

/// What each digit makes of 8 in ST0 and 2 in the other operand, wherever the result goes.
const RESULTS: [(u16, f64); 6] = [(0, 10.0), (1, 16.0), (4, 6.0), (5, -6.0), (6, 4.0), (7, 0.25)];

#[test]
fn register_arithmetic_picks_its_operands_and_destination() {
    for (digit, result) in RESULTS {
        for index in 1..8 {
            for (opcode, destination, pops) in [(0xd8, 0, 0), (0xdc, index, 0), (0xde, index, 1)] {
                let mut values = [f80(99.0); 8];
                (values[0], values[index]) = (f80(8.0), f80(2.0));
                let mut fpu = holding(ControlWord::PC24, &values);
                let code = slash(opcode, digit) | 0xc0 | index as u16;
                fpu.run(code);
                values[destination] = f80(result);
                assert_eq!((fpu.stack(), fpu.flags()), (values[pops..].to_vec(), 0), "{code:x}");
            }
        }
    }
}

#[test]
fn memory_arithmetic_and_compares_read_each_format() {
    for (opcode, mut two) in [
        (0xd8, 2_f32.to_le_bytes().to_vec()),
        (0xda, 2_i32.to_le_bytes().to_vec()),
        (0xdc, 2_f64.to_le_bytes().to_vec()),
        (0xde, 2_i16.to_le_bytes().to_vec()),
    ] {
        let mut run = |digit, top| {
            let mut fpu = holding(ControlWord::PC24, &[f80(top)]);
            fpu.run_on(slash(opcode, digit), &mut two);
            (fpu.stack(), fpu.flags())
        };
        for (digit, result) in RESULTS {
            assert_eq!(run(digit, 8.0), (vec![f80(result)], 0), "{opcode:x} /{digit}");
        }
        assert_eq!([run(2, 1.0), run(3, 3.0)], [(vec![f80(1.0)], C0), (vec![], 0)], "{opcode:x}");
    }
}

#[test]
fn a_denormal_in_memory_is_flagged_unless_something_outranks_it() {
    let (fadd, fdivr) = (slash(0xd8, 0), slash(0xd8, 7));
    for (code, top, flags) in [(fadd, 0.0, 0x0002), (fadd, f64::NAN, 0), (fdivr, 0.0, 0x0004)] {
        let mut fpu = holding(ControlWord::PC24, &[f80(top)]);
        fpu.run_on(code, &mut 1_u32.to_le_bytes());
        assert_eq!(fpu.flags(), flags, "{code:x} of {top}");
    }
}

#[test]
fn fst_keeps_what_fstp_pops() {
    let mut fpu = holding(ControlWord::PC24, &[f80(1.5), f80(2.5)]);
    assert_eq!(fpu.stored(slash(0xd9, 2)), 1.5_f32.to_le_bytes());
    assert_eq!(fpu.stored(slash(0xdd, 2)), 1.5_f64.to_le_bytes());
    assert_eq!(fpu.stored(slash(0xd9, 3)), 1.5_f32.to_le_bytes());
    assert_eq!(fpu.stored(slash(0xdd, 3)), 2.5_f64.to_le_bytes());
    assert_eq!(fpu.stack(), []);
}
