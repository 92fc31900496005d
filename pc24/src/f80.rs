//! The 80-bit register format.

use core::{fmt, ops::Neg};

pub(crate) const BIAS: i32 = 0x3fff;
pub(crate) const INTEGER_BIT: u64 = 1 << 63;
const QUIET_BIT: u64 = 1 << 62;
const SIGN_BIT: u16 = 0x8000;
const EXPONENT_MASK: u16 = 0x7fff;

/// Any 80-bit pattern. `==` compares bits; [`F80::compare`] compares values.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
#[repr(C)]
pub struct F80 {
    significand: u64,
    sign_exponent: u16,
}

/// What kind of value an 80-bit pattern encodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// Either zero.
    Zero,
    /// Exponent 0, integer bit clear.
    Denormal,
    /// Exponent 0, integer bit set. The x87 reads it as if the exponent were 1.
    PseudoDenormal,
    /// An ordinary number.
    Normal,
    /// Either infinity.
    Infinity,
    /// A NaN that passes through operations silently.
    QuietNan,
    /// A NaN that raises the invalid flag.
    SignalingNan,
    /// An unnormal, pseudo-infinity or pseudo-NaN: the integer bit is wrongly clear.
    Unsupported,
}

impl F80 {
    /// Positive zero.
    pub const ZERO: Self = Self::from_parts(false, 0, 0);
    /// One.
    pub const ONE: Self = Self::from_parts(false, BIAS as u16, INTEGER_BIT);
    /// Positive infinity.
    pub const INFINITY: Self = Self::from_parts(false, EXPONENT_MASK, INTEGER_BIT);
    /// The NaN that an invalid operation returns.
    pub const INDEFINITE: Self = Self::from_parts(true, EXPONENT_MASK, INTEGER_BIT | QUIET_BIT);

    /// From a sign, a biased 15-bit exponent and a significand with its integer bit.
    #[inline]
    pub const fn from_parts(negative: bool, biased_exponent: u16, significand: u64) -> Self {
        let sign_exponent = (negative as u16) << 15 | biased_exponent & EXPONENT_MASK;
        Self { significand, sign_exponent }
    }

    /// From the low 80 bits of `bits`.
    #[inline]
    pub const fn from_bits(bits: u128) -> Self {
        Self { significand: bits as u64, sign_exponent: (bits >> 64) as u16 }
    }

    /// The pattern, in the low 80 bits.
    #[inline]
    pub const fn to_bits(self) -> u128 {
        (self.sign_exponent as u128) << 64 | self.significand as u128
    }

    /// From the ten bytes that `fstp tbyte` writes.
    #[inline]
    pub const fn from_le_bytes(bytes: [u8; 10]) -> Self {
        let [significand @ .., low, high] = bytes;
        Self {
            significand: u64::from_le_bytes(significand),
            sign_exponent: u16::from_le_bytes([low, high]),
        }
    }

    /// The ten bytes that `fstp tbyte` writes.
    #[inline]
    pub fn to_le_bytes(self) -> [u8; 10] {
        let mut bytes = [0; 10];
        bytes[..8].copy_from_slice(&self.significand.to_le_bytes());
        bytes[8..].copy_from_slice(&self.sign_exponent.to_le_bytes());
        bytes
    }

    /// The sign bit, of zeros and NaNs too.
    #[inline]
    pub const fn is_negative(self) -> bool {
        self.sign_exponent & SIGN_BIT != 0
    }

    /// The 15-bit exponent field.
    #[inline]
    pub const fn biased_exponent(self) -> u16 {
        self.sign_exponent & EXPONENT_MASK
    }

    /// The 64-bit significand field.
    #[inline]
    pub const fn significand(self) -> u64 {
        self.significand
    }

    /// What kind of value this is.
    #[inline]
    pub const fn class(self) -> Class {
        let integer_bit = self.significand & INTEGER_BIT != 0;
        match self.biased_exponent() {
            0 if self.significand == 0 => Class::Zero,
            0 if integer_bit => Class::PseudoDenormal,
            0 => Class::Denormal,
            _ if !integer_bit => Class::Unsupported,
            EXPONENT_MASK if self.significand == INTEGER_BIT => Class::Infinity,
            EXPONENT_MASK if self.significand & QUIET_BIT != 0 => Class::QuietNan,
            EXPONENT_MASK => Class::SignalingNan,
            _ => Class::Normal,
        }
    }

    /// Whether the class is [`Class::Normal`].
    #[inline]
    pub const fn is_normal(self) -> bool {
        self.has_normal_exponent() & (self.significand & INTEGER_BIT != 0)
    }

    /// Whether the exponent field is neither all zeros nor all ones.
    #[inline]
    pub(crate) const fn has_normal_exponent(self) -> bool {
        self.sign_exponent.wrapping_add(1) & (EXPONENT_MASK - 1) != 0
    }

    /// Whether this is either zero.
    #[inline]
    pub const fn is_zero(self) -> bool {
        matches!(self.class(), Class::Zero)
    }

    /// Whether this is either infinity.
    #[inline]
    pub const fn is_infinite(self) -> bool {
        matches!(self.class(), Class::Infinity)
    }

    /// Whether this is a quiet or a signalling NaN.
    #[inline]
    pub const fn is_nan(self) -> bool {
        matches!(self.class(), Class::QuietNan | Class::SignalingNan)
    }

    /// Whether this is a number: no infinity, NaN or unsupported encoding.
    #[inline]
    pub const fn is_finite(self) -> bool {
        self.is_normal() || self.biased_exponent() == 0
    }

    /// The same pattern with the given sign bit.
    #[inline]
    pub const fn with_sign(self, negative: bool) -> Self {
        Self::from_parts(negative, self.sign_exponent, self.significand)
    }

    /// `fabs`: clears the sign bit of any pattern.
    #[inline]
    pub const fn abs(self) -> Self {
        self.with_sign(false)
    }

    pub(crate) const fn quieted(self) -> Self {
        Self { significand: self.significand | QUIET_BIT, ..self }
    }
}

/// `fchs`: flips the sign bit of any pattern.
impl Neg for F80 {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        self.with_sign(!self.is_negative())
    }
}

/// Prints `sign-exponent:significand`, such as `3fff:8000000000000000`.
impl fmt::Debug for F80 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:04x}:{:016x}", self.sign_exponent, self.significand)
    }
}
