//! No bit pattern makes anything panic, and no result is an encoding that the x87 never produces.
//!
//! The test profile checks for overflow and keeps the crate's debug assertions.

use pc24::fpu::{Eflags, Fpu};
use pc24::{Class, ControlWord, F80, Number, StatusWord, ftol, ftol2, ftol2_sse};
use rand::RngExt;

use crate::common::operands::{anything, pair, pick, rounding};
use crate::common::unit::instructions;
use crate::common::{Rng, cases};

fn operands(rng: &mut Rng) -> (F80, F80) {
    if rng.random() { pair(rng) } else { (anything(rng), anything(rng)) }
}

#[test]
fn every_operation_gives_a_canonical_result() {
    cases(60_000, |rng| {
        let ((a, b), rounding, word) = (operands(rng), rounding(rng), rng.random());
        let control = ControlWord::from_bits(pick(rng, &[0x007f, word]));
        let mut results = vec![
            a.add(b, control),
            a.sub(b, control),
            a.mul(b, control),
            a.div(b, control),
            a.sqrt(control),
            a.round_to_integer(rounding),
            a.scale(b, rounding),
            a.extract().map(|parts| parts.0),
            a.extract().map(|parts| parts.1),
            a.rem_truncated(b).map(|rest| rest.value),
            a.rem_nearest(b).map(|rest| rest.value),
            a.atan2(b, rounding),
            a.exp2_minus_one(rounding),
            a.times_log2(b, rounding),
            a.times_log2_of_one_plus(b, rounding),
            F80::from_f32(a.to_f32(rounding).value),
            F80::from_f64(a.to_f64(rounding).value),
        ];
        results.extend([a.sin(rounding), a.cos(rounding), a.tan(rounding)].into_iter().flatten());
        results.extend(a.sin_cos(rounding).map(|both| both.map(|both| both.0)));
        let number = Number::new(a, control);
        let others = [
            F80::from_bcd(a.to_le_bytes()),
            F80::from_bcd(a.to_bcd(rounding).value),
            F80::from_i64(ftol(a) ^ ftol2(a, control) ^ i64::from(ftol2_sse(a, control))),
            (number * f32::from_bits(rng.random())).spill().to_f80(),
        ];
        for (index, x) in results.iter().map(|result| result.value).chain(others).enumerate() {
            assert!(
                !matches!(
                    x.class(),
                    Class::Unsupported | Class::PseudoDenormal | Class::SignalingNan
                ),
                "operation {index} of {a:?} and {b:?} gave {x:?} under {control}, {rounding:?}"
            );
        }
    });
}

#[test]
fn every_instruction_runs_from_any_state_within_its_operand() {
    let all: Vec<_> = instructions().collect();
    cases(300, |rng| {
        let mut start = Fpu::default();
        start.set_control(ControlWord::from_bits(rng.random()));
        start.set_status(StatusWord::from_bits_retain(rng.random()));
        for index in 0..8 {
            start.set_st(index, anything(rng));
            start.set_empty(index, rng.random_ratio(1, 4));
        }
        let image: Vec<_> = (0..11).flat_map(|_| anything(rng).to_le_bytes()).collect();
        for &(code, instruction) in &all {
            for instruction in [instruction, instruction.with_16_bit_operands()] {
                let (mut fpu, mut memory) = (start.clone(), image.clone());
                let size = instruction.memory_size();
                let given = pick(rng, &[size, image.len()]);
                fpu.execute(
                    instruction,
                    &mut memory[..given],
                    &mut Eflags::from_bits(rng.random()),
                );
                let written = if instruction.writes_memory() { size } else { 0 };
                assert_eq!(memory[written..], image[written..], "{code:x} on {start:?}");
            }
        }
    });
}
