//! The control word: precision, rounding and exception masks.

use core::fmt;

/// How many significand bits add, subtract, multiply, divide and square root keep.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precision {
    /// 24 bits. The exponent stays 15 bits wide.
    Single,
    /// The setting that Intel's manual reserves. Intel CPUs keep 64 bits under it.
    Reserved,
    /// 53 bits.
    Double,
    /// 64 bits.
    Extended,
}

impl Precision {
    /// Every setting, in the order of its encoding.
    pub const ALL: [Self; 4] = [Self::Single, Self::Reserved, Self::Double, Self::Extended];

    /// The significand bits kept.
    #[inline]
    pub const fn bits(self) -> u32 {
        match self {
            Self::Single => 24,
            Self::Double => 53,
            Self::Reserved | Self::Extended => 64,
        }
    }
}

/// Which way an inexact result goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rounding {
    /// To nearest, ties to even.
    Nearest,
    /// Toward negative infinity.
    Down,
    /// Toward positive infinity.
    Up,
    /// Toward zero.
    Chop,
}

impl Rounding {
    /// Every setting, in the order of its encoding.
    pub const ALL: [Self; 4] = [Self::Nearest, Self::Down, Self::Up, Self::Chop];
}

/// The x87 control word. The model answers as if every exception were masked.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ControlWord(u16);

const EXCEPTION_MASKS: u16 = 0x003f;
const PRECISION_SHIFT: u32 = 8;
const ROUNDING_SHIFT: u32 = 10;
const ALWAYS_SET: u16 = 0x0040;
const WRITABLE: u16 = 0x1f3f;

impl ControlWord {
    /// `0x007f`, as Direct3D leaves it.
    pub const PC24: Self = Self(0x007f);
    /// `0x027f`, the Microsoft C runtime's default.
    pub const PC53: Self = Self(0x027f);
    /// `0x037f`, as `fninit` leaves it.
    pub const PC64: Self = Self(0x037f);

    /// From its 16 bits.
    #[inline]
    pub const fn from_bits(bits: u16) -> Self {
        Self(bits)
    }

    /// Its 16 bits.
    #[inline]
    pub const fn bits(self) -> u16 {
        self.0
    }

    /// The precision control field.
    #[inline]
    pub const fn precision(self) -> Precision {
        match self.field(PRECISION_SHIFT) {
            0 => Precision::Single,
            1 => Precision::Reserved,
            2 => Precision::Double,
            _ => Precision::Extended,
        }
    }

    /// The rounding control field.
    #[inline]
    pub const fn rounding(self) -> Rounding {
        match self.field(ROUNDING_SHIFT) {
            0 => Rounding::Nearest,
            1 => Rounding::Down,
            2 => Rounding::Up,
            _ => Rounding::Chop,
        }
    }

    /// The same word with another precision.
    #[inline]
    pub const fn with_precision(self, precision: Precision) -> Self {
        self.with_field(PRECISION_SHIFT, precision as u16)
    }

    /// The same word with another rounding.
    #[inline]
    pub const fn with_rounding(self, rounding: Rounding) -> Self {
        self.with_field(ROUNDING_SHIFT, rounding as u16)
    }

    /// Whether all six exceptions are masked.
    #[inline]
    pub const fn masks_all_exceptions(self) -> bool {
        self.0 & EXCEPTION_MASKS == EXCEPTION_MASKS
    }

    /// The same word with all six exceptions masked.
    #[inline]
    pub const fn with_exceptions_masked(self) -> Self {
        Self(self.0 | EXCEPTION_MASKS)
    }

    /// What the CPU holds after loading this word: it forces the reserved bits.
    #[inline]
    pub const fn as_loaded(self) -> Self {
        Self(self.0 & WRITABLE | ALWAYS_SET)
    }

    #[inline]
    const fn field(self, shift: u32) -> u16 {
        self.0 >> shift & 3
    }

    #[inline]
    const fn with_field(self, shift: u32, value: u16) -> Self {
        Self(self.0 & !(3 << shift) | value << shift)
    }
}

impl Default for ControlWord {
    fn default() -> Self {
        Self::PC24
    }
}

impl fmt::Display for ControlWord {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:#06x}", self.0)
    }
}

impl fmt::Debug for ControlWord {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
