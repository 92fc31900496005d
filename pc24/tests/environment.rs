//! The control, status and tag words, and their images in memory, after Intel's manual.

use pc24::fpu::{Eflags, Fpu, Layout};
use pc24::{ControlWord, F80, StatusWord};
use rand::RngExt;

use crate::common::operands::anything;
use crate::common::unit::{Unit, decode, holding, slash};
use crate::common::{QUIET_NAN, UNNORMAL, cases};

const FLDENV: u16 = slash(0xd9, 4);
const FNSTENV: u16 = slash(0xd9, 6);
const FRSTOR: u16 = slash(0xdd, 4);
const FNSAVE: u16 = slash(0xdd, 6);

const VALUES: [F80; 6] =
    [F80::ONE, F80::ZERO, F80::INFINITY, F80::from_bits(1), QUIET_NAN, UNNORMAL];
/// R0 and R1 empty, R2 valid, R3 zero, and the rest special.
const TAGS: u16 = 0b10_10_10_10_01_00_11_11;

/// Has an unmasked exception that is not pending, and status `0x5120`.
fn sample() -> Fpu {
    let mut fpu = holding(ControlWord::from_bits(0x0e7e), &VALUES);
    fpu.set_status_bits(StatusWord::all(), StatusWord::from_bits_retain(0x4120));
    fpu
}

/// Runs `code` with 32-bit or 16-bit operand size.
fn run_sized(fpu: &mut Fpu, code: u16, wide: bool, image: &mut [u8]) {
    let instruction = decode(code).unwrap();
    let instruction = if wide { instruction } else { instruction.with_16_bit_operands() };
    assert_eq!(instruction.memory_size(), image.len());
    fpu.execute(instruction, image, &mut Eflags::default());
}

fn environment(wide: bool) -> Vec<u8> {
    let words: &[u16] = match wide {
        true => &[0x0e7e, !0, 0x5120, !0, TAGS, !0, 0, 0, 0, 0, 0, 0, 0, !0],
        false => &[0x0e7e, 0x5120, TAGS, 0, 0, 0, 0],
    };
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

#[test]
fn fnstenv_writes_the_words_and_masks_every_exception() {
    for wide in [true, false] {
        let (mut fpu, expected) = (sample(), environment(wide));
        let mut image = vec![0x55; expected.len()];
        run_sized(&mut fpu, FNSTENV, wide, &mut image);
        assert_eq!(image, expected);
        assert_eq!((fpu.control().bits(), fpu.stack()), (0x0e7f, VALUES.to_vec()));
        run_sized(&mut fpu, FLDENV, wide, &mut image);
        assert_eq!(fpu, sample());
    }
}

#[test]
fn fnsave_adds_the_registers_from_st0_and_initialises() {
    for wide in [true, false] {
        let registers = VALUES.into_iter().chain([F80::ZERO; 2]).flat_map(F80::to_le_bytes);
        let expected: Vec<_> = environment(wide).into_iter().chain(registers).collect();
        let (mut fpu, mut image) = (sample(), vec![0x55; expected.len()]);
        run_sized(&mut fpu, FNSAVE, wide, &mut image);
        assert_eq!(image, expected);
        assert_eq!((fpu.control().bits(), fpu.status().bits(), fpu.tag_word()), (0x037f, 0, !0));
    }
}

#[test]
fn frstor_undoes_fnsave() {
    cases(500, |rng| {
        let mut fpu = Fpu::new(ControlWord::from_bits(rng.random::<u16>() | 0x3f));
        for index in 0..8 {
            fpu.set_st(index, anything(rng));
            fpu.set_empty(index, rng.random());
        }
        fpu.set_status(StatusWord::from_bits_retain(rng.random::<u16>() & 0x7f7f));
        let wide = rng.random();
        let mut image = vec![0; Layout { wide, registers: true }.size()];
        run_sized(&mut fpu.clone(), FNSAVE, wide, &mut image);
        let mut restored = Fpu::default();
        run_sized(&mut restored, FRSTOR, wide, &mut image);
        assert_eq!(restored, fpu);
    });
}

#[test]
fn fldenv_derives_tags_and_the_summary_bits() {
    let (mut fpu, mut image) = (sample(), environment(true));
    // ES and B with nothing pending; and every register but R7 said to be zero.
    image[4..6].copy_from_slice(&0xd1a0_u16.to_le_bytes());
    image[8..10].copy_from_slice(&0xd555_u16.to_le_bytes());
    fpu.run_on(FLDENV, &mut image);
    assert_eq!((fpu.status().bits(), fpu.tag_word()), (0x5120, 0b11_10_10_10_01_00_01_01));
}

#[test]
fn fninit_empties_the_registers_but_keeps_their_contents() {
    let mut fpu = sample();
    fpu.run(0xdbe3);
    assert_eq!((fpu.control().bits(), fpu.status().bits(), fpu.tag_word()), (0x037f, 0, !0));
    assert_eq!([2, 3, 4, 5, 6, 7].map(|index| fpu.st(index)), VALUES);
}

#[test]
fn fnclex_clears_the_exceptions_and_keeps_the_top() {
    let mut fpu = Fpu::default();
    fpu.set_status(StatusWord::from_bits_retain(0xffff));
    assert_eq!(fpu.stored(0xdfe0), [0xff; 2]);
    fpu.run(0xdbe2);
    // The manual leaves the condition codes undefined.
    assert_eq!(u16::from_le_bytes(fpu.stored(slash(0xdd, 7))) & !0x4700, 0x3800);
}

#[test]
fn fldcw_forces_the_reserved_bits_and_set_control_does_not() {
    for (loaded, kept) in [(0x0c7f_u16, 0x0c7f), (0x003f, 0x007f), (0xffff, 0x1f7f)] {
        let mut fpu = Fpu::default();
        fpu.run_on(slash(0xd9, 5), &mut loaded.to_le_bytes());
        assert_eq!(u16::from_le_bytes(fpu.stored(slash(0xd9, 7))), kept);
        fpu.set_control(ControlWord::from_bits(loaded));
        assert_eq!(fpu.control().bits(), loaded);
    }
}
