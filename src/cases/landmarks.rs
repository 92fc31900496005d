//! The numbers near which arithmetic breaks.

use std::sync::LazyLock;

use pc24::{Constant, ControlWord, F80, Rounding};
use rand::RngExt;

use super::Rng;
use crate::sequence::{Action, Operand, Sequence};
use crate::value::Type;

const BIAS: i32 = F80::ONE.biased_exponent() as i32;

/// Exponents at which a format, an integer type or a transcendental's method ends.
const BORDERS: [i32; 36] = [
    -16445, -16382, -16319, -8191, -1075, -1074, -1022, -150, -149, -126, -75, -69, -68, -64, -63,
    -53, -40, -32, -24, -3, -2, -1, 0, 15, 23, 24, 31, 32, 52, 53, 63, 64, 128, 1024, 8192, 16383,
];

/// `significand` × 2^(`exponent` − 63), or as near as 80 bits get.
pub fn compose(negative: bool, exponent: i32, significand: u64) -> F80 {
    let biased = (exponent + BIAS).min(2 * BIAS);
    let significand =
        (significand | F80::ONE.significand()).unbounded_shr((1 - biased).max(0) as u32);
    F80::from_parts(negative, biased.max(0) as u16, significand)
}

pub fn power_of_two(exponent: i32) -> F80 {
    compose(false, exponent, 0)
}

pub fn exponent_of(x: F80) -> i32 {
    i32::from(x.biased_exponent()) - BIAS
}

pub fn product(a: F80, b: F80) -> F80 {
    a.mul(b, ControlWord::PC64).value
}

/// The multiple of `unit` that is nearest to `x`.
pub fn nearest_multiple(x: F80, unit: F80) -> F80 {
    product(x.div(unit, ControlWord::PC64).value.round_to_integer(Rounding::Nearest).value, unit)
}

pub fn quarter_turn() -> F80 {
    product(Constant::Pi.value(Rounding::Nearest), power_of_two(-1))
}

/// The f32 below 2^(`exponent` + 1) that is nearest to a multiple of pi/2, other than zero. Its
/// sine or cosine shows first how many bits of pi an implementation has.
pub fn hardest_angle(exponent: i32) -> F80 {
    static HARDEST: LazyLock<[F80; 48]> = LazyLock::new(|| {
        std::array::from_fn(|exponent| {
            let (place, quarter) = (exponent as i32 - 23, quarter_turn().significand().into());
            // The continued fraction of the last place over pi/2 gives its best multiples.
            let (mut a, mut b): (u128, u128) = (quarter, (1 << (63 + place)) % quarter);
            let (mut best, mut next) = (0, 1);
            while next < 1 << 24 {
                (best, next, a, b) = (next, a / b * next + best, b, a % b);
            }
            product(F80::from_i64(best as i64), power_of_two(place))
        })
    });
    HARDEST[exponent.clamp(0, HARDEST.len() as i32 - 1) as usize]
}

pub fn border_exponent(rng: &mut Rng) -> i32 {
    BORDERS[rng.random_range(0..BORDERS.len())]
}

/// A significand of `bits` bits that tends to carry, cancel or tie.
pub fn awkward_significand(rng: &mut Rng, bits: u32) -> u64 {
    let random: u64 = rng.random();
    let mut below = || u64::MAX.unbounded_shr(rng.random_range(0..=bits));
    let (first, second) = (below(), below());
    // The bits that rounding to 24 or 53 places drops.
    let dropped = u64::MAX >> if random & 1 == 0 { 24 } else { 53 };
    let significand = match rng.random_range(0..8) {
        0 => first ^ second,
        1 => !(first ^ second),
        2 => random & !first,
        3 => random | first,
        4 => random & !dropped | dropped.div_ceil(2),
        5 => !dropped | dropped.div_ceil(2),
        6 => (first ^ first >> 1) | (second ^ second >> 1),
        _ => random,
    };
    significand & u64::MAX << (64 - bits)
}

/// The sequence's own constants and immediates, and the numbers that matter to any sequence.
pub fn of_sequence(sequence: &Sequence) -> Vec<F80> {
    let presets =
        sequence.names.presets.iter().map(|preset| preset.variable.ty.widen(preset.value));
    let immediates = sequence.program.steps.iter().zip(&sequence.program.listing).filter_map(
        |(step, listed)| {
            let (Action::Alu(_, _, Operand::Immediate(bits))
            | Action::Move(_, Operand::Immediate(bits))
            | Action::Push(Operand::Immediate(bits))) = step.action
            else {
                return None;
            };
            let small = (bits as i32).unsigned_abs() < 1 << 20;
            listed.line.map(|_| if small { Type::I32 } else { Type::F32 }.widen(bits.into()))
        },
    );
    let general = [
        F80::ZERO,
        F80::ONE,
        power_of_two(-1),
        power_of_two(1),
        quarter_turn(),
        Constant::Pi.value(Rounding::Nearest),
    ];
    let mut all: Vec<_> =
        presets.chain(immediates).filter(|x| x.is_finite()).chain(general).collect();
    all.sort_by_key(|x| x.to_bits());
    all.dedup();
    all
}
