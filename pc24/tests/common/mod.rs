//! What the tests share: operands, exact arithmetic, and a way to run opcodes.

pub mod operands;
pub mod real;
pub mod unit;

use pc24::{Class, ControlWord, F80, Flagged, Flags, Rounding};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

pub type Rng = Xoshiro256PlusPlus;

pub const BIAS: i64 = 16383;
pub const TOP_BIT: u64 = 1 << 63;

pub const QUIET_NAN: F80 = F80::from_bits(0x7fff_c000_0000_0000_0123);
pub const SIGNALING_NAN: F80 = F80::from_bits(0x7fff_8000_0000_0000_0456);
pub const QUIETED_NAN: F80 = F80::from_bits(0x7fff_c000_0000_0000_0456);
pub const UNNORMAL: F80 = F80::from_bits(0x3fff_4000_0000_0000_0000);
pub const INVALID: Flagged<F80> = flagged(F80::INDEFINITE, Flags::INVALID);

/// Runs `check` on `count` cases, the same ones every time.
pub fn cases(count: usize, mut check: impl FnMut(&mut Rng)) {
    let mut rng = Rng::seed_from_u64(0x8087);
    (0..count).for_each(|_| check(&mut rng));
}

pub const fn flagged<T>(value: T, flags: Flags) -> Flagged<T> {
    Flagged { value, flags }
}

pub const fn exact<T>(value: T) -> Flagged<T> {
    flagged(value, Flags::empty())
}

pub fn flag_if(flags: Flags, condition: bool) -> Flags {
    if condition { flags } else { Flags::empty() }
}

/// `result`, with the denormal flag if one of `operands` is denormal.
pub fn noting_denormals<T>(result: Flagged<T>, operands: &[F80]) -> Flagged<T> {
    let denormal = |x: &F80| matches!(x.class(), Class::Denormal | Class::PseudoDenormal);
    flagged(result.value, result.flags | flag_if(Flags::DENORMAL, operands.iter().any(denormal)))
}

/// One setting of precision and rounding control, spelt out as in Intel's manual.
#[derive(Clone, Copy, Debug)]
pub struct Setting {
    pub control: ControlWord,
    pub bits: i64,
    pub rounding: Rounding,
}

pub fn settings() -> impl Iterator<Item = Setting> {
    (0..16).map(|fields| Setting {
        control: ControlWord::from_bits(0x007f | fields << 8),
        bits: [24, 64, 53, 64][usize::from(fields % 4)],
        rounding: [Rounding::Nearest, Rounding::Down, Rounding::Up, Rounding::Chop]
            [usize::from(fields / 4)],
    })
}
