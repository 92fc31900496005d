//! Operands aimed at what breaks: ties, cancellation, and the ends of each exponent range.

use std::ops::RangeInclusive;

use pc24::{F80, Rounding};
use rand::RngExt;

use super::{BIAS, Rng, TOP_BIT};

pub fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.random_range(0..choices.len())]
}

pub fn rounding(rng: &mut Rng) -> Rounding {
    pick(rng, &Rounding::ALL)
}

pub fn significand(rng: &mut Rng) -> u64 {
    let (random, width) = (rng.random::<u64>(), rng.random_range(1..64));
    let width = pick(rng, &[24, 24, 53, width, width]);
    let (kept, half) = (u64::MAX << (64 - width), TOP_BIT >> width);
    let stray = 1 << rng.random_range(0..64);
    let bits = match rng.random_range(0..10) {
        0 => random & kept,
        1 => random & kept | half,
        2 => random & kept | half | stray,
        3 => random & kept | (half - 1),
        4 => kept | random & (half | 1),
        5 => random & !kept,
        6 => pick(rng, &[0, stray, !stray, u64::MAX]),
        _ => random,
    };
    bits | TOP_BIT
}

/// An unbiased exponent near 0, near a format's limits, or anywhere.
fn exponent(rng: &mut Rng) -> i64 {
    let anywhere = rng.random_range(-BIAS..=BIAS);
    let edge = pick(rng, &[127, -126, -149, 1023, -1022, -1074, BIAS, -BIAS, -BIAS, anywhere]);
    match rng.random_range(0..4) {
        0 => rng.random_range(-3..=66),
        1 => rng.random_range(-8..=8),
        2 => edge + rng.random_range(-2..=2),
        _ => edge + rng.random_range(-64..=8),
    }
}

/// A number of either sign that is not zero. Too low an exponent makes it denormal.
fn build(rng: &mut Rng, exponent: i64, significand: u64) -> F80 {
    let biased = (exponent + BIAS).min(0x7ffe);
    // An exponent of exactly 0 with no shift is a pseudo-denormal.
    let shift = (-biased).clamp(0, 63);
    F80::from_parts(rng.random(), biased.max(0) as u16, significand >> shift)
}

/// A number of either sign whose exponent is in `exponents`.
pub fn within(rng: &mut Rng, exponents: RangeInclusive<i64>) -> F80 {
    let (exponent, significand) = (rng.random_range(exponents), significand(rng));
    build(rng, exponent, significand)
}

/// Finite and not zero.
pub fn number(rng: &mut Rng) -> F80 {
    let exponent = exponent(rng);
    within(rng, exponent..=exponent)
}

/// A few last places from `x`, with either sign.
pub fn neighbour(rng: &mut Rng, x: F80) -> F80 {
    let step = rng.random_range(-2..=2) << pick(rng, &[0, 0, 0, 11, 36, 40]);
    let moved = x.significand().saturating_add_signed(step).max(x.significand() & TOP_BIT).max(1);
    F80::from_parts(rng.random(), x.biased_exponent(), moved)
}

/// Two numbers whose sum, product or quotient is hard to round.
pub fn pair(rng: &mut Rng) -> (F80, F80) {
    let a = number(rng);
    let own = i64::from(a.biased_exponent()) - BIAS;
    let limit = pick(rng, &[BIAS, -BIAS, -BIAS - 23, -BIAS - 52, -BIAS - 63]);
    let centre = match rng.random_range(0..8) {
        0 => return (a, neighbour(rng, a)),
        1 => return (a, number(rng)),
        2 => limit - own,
        3 => own - limit,
        4 => own,
        5 => own + rng.random_range(-70..=70),
        _ => own - pick(rng, &[24, 28, 32, 53, 64, 127]),
    };
    let b = within(rng, centre - 2..=centre + 2);
    if rng.random() { (a, b) } else { (b, a) }
}

/// Any pattern, with every class common.
pub fn anything(rng: &mut Rng) -> F80 {
    let (random, shaped) = (rng.random::<u128>(), significand(rng));
    let field = pick(rng, &[0, 1, TOP_BIT, TOP_BIT, 3 << 62, shaped, shaped, shaped >> 1]);
    match rng.random_range(0..6) {
        0 => F80::from_bits(random),
        1 => F80::from_parts(rng.random(), 0, field),
        2 => F80::from_parts(rng.random(), 0x7fff, field),
        _ => number(rng),
    }
}

/// Any f32, with short significands, zeros, denormals, infinities and NaNs common.
pub fn any_f32(rng: &mut Rng) -> f32 {
    f32::from_bits(any_float(rng, 8, 23) as u32)
}

/// As [`any_f32`].
pub fn any_f64(rng: &mut Rng) -> f64 {
    f64::from_bits(any_float(rng, 11, 52))
}

fn any_float(rng: &mut Rng, exponent_bits: u32, fraction_bits: u32) -> u64 {
    let top = (1_u64 << exponent_bits) - 1;
    let (anywhere, middle) = (rng.random_range(0..top), top / 2 - 8 + rng.random_range(0..16));
    let exponent = pick(rng, &[0, 1, top - 1, top, anywhere, anywhere, middle, middle, middle]);
    let sign = u64::from(rng.random::<bool>());
    (sign << exponent_bits | exponent) << fraction_bits
        | significand(rng) << 1 >> (64 - fraction_bits)
}
