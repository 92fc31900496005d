//! Values for one input.

use pc24::{Class, ControlWord, F80, Rounding};
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::Rng;
use super::landmarks::{
    awkward_significand, border_exponent, compose, exponent_of, nearest_multiple,
};
use super::landmarks::{hardest_angle, power_of_two, product, quarter_turn};
use crate::sequence::Input;
use crate::value::{Bits, Interval, Type};

/// Where the realistic values of an input with no range are taken to lie.
const ASSUMED_REACH: f64 = 1000.0;

pub struct Sampler {
    input: Input,
    pub ty: Type,
    /// The ends of the realistic values.
    low: f64,
    high: f64,
}

fn value(ty: Type, bits: Bits) -> f64 {
    ty.widen(bits).to_f64(Rounding::Nearest).value
}

impl Sampler {
    pub fn new(input: &Input) -> Self {
        let ty = input.variable.ty;
        let assumed = [if ty.is_unsigned() { 0.0 } else { -ASSUMED_REACH }, ASSUMED_REACH];
        let [low, high] =
            input.range.map_or(assumed, |range| range.ends().map(|end| value(ty, end)));
        // An infinite end has no uniform distribution.
        let low = if low.is_finite() { low } else { high.min(0.0) - ASSUMED_REACH };
        let high = if high.is_finite() { high } else { low.max(0.0) + ASSUMED_REACH };
        Self { input: input.clone(), ty, low, high }
    }

    pub fn range(&self) -> Option<Interval> {
        self.input.range
    }

    pub fn in_range(&self, bits: Bits) -> bool {
        self.input.in_range(bits)
    }

    /// Uniform over the range.
    #[inline]
    pub fn realistic(&self, rng: &mut Rng) -> Bits {
        let share: f64 = rng.random();
        let x = self.low * (1.0 - share) + self.high * share;
        let bits = match (self.ty, self.input.range) {
            (Type::F32, _) => return (x.max(self.low).min(self.high) as f32).to_bits().into(),
            (Type::F64, _) => Bits::from(x.to_bits() ^ rng.random_range(0..8)),
            (Type::F80, _) => F80::from_f64(x).value.to_bits() ^ rng.random_range(0..1_u128 << 14),
            (_, Some(range)) => {
                self.ty.at_ordinal(rng.random_range(range.low as i64..=range.high as i64).into())
            }
            (_, None) => self.ty.at_ordinal((x as i64).into()),
        };
        match self.input.range {
            Some(range) if !range.contains(bits) => {
                self.ty.at_ordinal(self.ty.ordinal(bits).clamp(range.low, range.high))
            }
            _ => bits,
        }
    }

    /// A value in the range that is likely to break something. `partner` is another input's value.
    pub fn awkward(&self, rng: &mut Rng, landmarks: &[F80], partner: F80) -> Bits {
        if self.input.range.is_none() && rng.random_ratio(2, 5) {
            return self.anywhere(rng);
        }
        let mut tries = (0..3).map(|_| self.candidate(rng, landmarks, partner));
        tries.find(|&bits| self.in_range(bits)).unwrap_or_else(|| self.realistic(rng))
    }

    /// Any value that the domain allows.
    pub fn wild(&self, rng: &mut Rng) -> Bits {
        Some(self.anywhere(rng))
            .filter(|&bits| self.input.in_domain(bits))
            .unwrap_or_else(|| self.realistic(rng))
    }

    /// The values that any test of this input should have, as far as its domain allows.
    pub fn classics(&self) -> Vec<Bits> {
        let ty = self.ty;
        let powers = [-1, 0, 15, 24, 31, 32, 63].map(power_of_two);
        let ties = [3, 5].map(|halves| product(F80::from_i64(halves), power_of_two(-1)));
        let numbers =
            [F80::ZERO, F80::INFINITY, F80::INDEFINITE].into_iter().chain(powers).chain(ties);
        let ends = self.input.range.into_iter().flat_map(Interval::ends);
        let mut all: Vec<_> = (numbers.flat_map(|x| [x, -x]).map(|x| ty.nearest(x)).chain(ends))
            .flat_map(|bits| [-1, 0, 1].map(|steps| ty.step(bits, steps)))
            .filter(|&bits| self.input.in_domain(bits))
            .collect();
        all.sort_unstable();
        all.dedup();
        all
    }

    fn candidate(&self, rng: &mut Rng, landmarks: &[F80], partner: F80) -> Bits {
        let ty = self.ty;
        let ordinary = ty.widen(self.realistic(rng));
        let landmark = *landmarks.choose(rng).unwrap_or(&F80::ZERO);
        let negative = rng.random_ratio(1, 3);
        let signed = |x: F80| x.with_sign(x.is_negative() != negative);
        let patterned = |rng: &mut Rng, exponent| {
            compose(negative, exponent, awkward_significand(rng, ty.precision()))
        };
        let x = match (rng.random_range(0..16), self.input.range) {
            (0, Some(range)) => return ty.at_ordinal(rng.random_range(range.low..=range.high)),
            (1, Some(range)) => ty.widen(range.ends()[usize::from(rng.random::<bool>())]),
            (0..=3, _) => signed(landmark),
            (4, _) => nearest_multiple(ordinary, power_of_two(-rng.random_range(0..2))),
            // Table cells end at multiples of 1/64 and 1/32.
            (5, _) => signed(product(
                F80::from_i64(rng.random_range(0..130)),
                power_of_two(-rng.random_range(0..8)),
            )),
            (6, _) => {
                let scale = if self.input.range.is_some() { 0 } else { rng.random_range(-8..56) };
                let angle = product(ordinary, power_of_two(scale));
                if rng.random_ratio(1, 4) {
                    let hardest = hardest_angle(exponent_of(angle) - rng.random_range(0..8));
                    signed(product(hardest, F80::from_i64(rng.random_range(1..8))))
                } else {
                    nearest_multiple(angle, quarter_turn())
                }
            }
            (7, _) => nearest_multiple(ordinary, landmark),
            (8, _) => patterned(rng, exponent_of(ordinary)),
            (9, _) => {
                let exponent = exponent_of(ordinary) - rng.random_range(0..40);
                patterned(rng, exponent)
            }
            (10, _) => {
                let exponent = border_exponent(rng) - rng.random_range(0..2);
                patterned(rng, exponent)
            }
            (11 | 12, _) => signed(partner),
            // Half of the partner's last place, at each precision, makes a sum tie.
            (13, _) => {
                let gap = [0, 1, 24, 25, 53, 54, 63, 64, 65, 66][rng.random_range(0..10)];
                let exponent = exponent_of(partner) + if rng.random() { gap } else { -gap };
                if rng.random() { signed(power_of_two(exponent)) } else { patterned(rng, exponent) }
            }
            (14, _) => signed(product(
                partner,
                product(F80::from_i64(rng.random_range(1..130)), power_of_two(-6)),
            )),
            _ if rng.random() => partner.add(signed(landmark), ControlWord::PC64).value,
            _ => signed(landmark).div(partner, ControlWord::PC64).value,
        };
        self.nudged(rng, ty.nearest(x))
    }

    /// `bits` itself half of the time, or else a close neighbour.
    fn nudged(&self, rng: &mut Rng, bits: Bits) -> Bits {
        match [0, 0, 0, 0, 0, 0, 1, -1, 1, -1, 2, -2][rng.random_range(0..12)] {
            0 => bits,
            steps => self.ty.step(bits, steps),
        }
    }

    fn anywhere(&self, rng: &mut Rng) -> Bits {
        let (ty, negative) = (self.ty, rng.random());
        if !ty.is_float() {
            let pattern =
                awkward_significand(rng, 64) >> (64 - rng.random_range(1..=8 * ty.size()));
            return Bits::from(if negative { pattern.wrapping_neg() } else { pattern }) & ty.mask();
        }
        let significand = awkward_significand(rng, ty.precision());
        let exponent = match rng.random_range(0..8) {
            0 => {
                return rng.random::<Bits>() & ty.mask()
                    | if ty == Type::F80 { F80::ONE.significand().into() } else { 0 };
            }
            1..=3 => {
                return self.special(rng, significand) | if negative { ty.sign_bit() } else { 0 };
            }
            4 => rng.random_range(-70..70),
            5 => {
                let turns = F80::from_i64(rng.random::<i64>() >> rng.random_range(2..64));
                return self.nudged(rng, ty.nearest(product(turns, quarter_turn())));
            }
            _ => border_exponent(rng) + rng.random_range(-2..2),
        };
        self.nudged(rng, ty.nearest(compose(negative, exponent, significand)))
    }

    /// A positive pattern at either end of the exponent field, or with a wrong integer bit.
    fn special(&self, rng: &mut Rng, significand: u64) -> Bits {
        let ty = self.ty;
        let places = ty.precision() - 1;
        let fraction = match rng.random_range(0..4) {
            0 => 0,
            1 => 1 << rng.random_range(0..places),
            _ => i128::from(significand << 1 >> (64 - places)),
        };
        let all_ones = ty.everything().high >> places;
        let exponent =
            [0, 0, 0, 1, all_ones - 1, all_ones, all_ones, all_ones][rng.random_range(0..8)];
        let bits = ty.at_ordinal(exponent << places | fraction);
        if ty != Type::F80 || !rng.random_ratio(1, 4) {
            return bits;
        }
        let x = F80::from_bits(bits);
        let exponent = if x.class() == Class::Normal { rng.random() } else { x.biased_exponent() };
        F80::from_parts(false, exponent, x.significand() ^ F80::ONE.significand()).to_bits()
    }
}
