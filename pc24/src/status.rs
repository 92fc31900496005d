//! The status word, and the flags that one operation raises.

bitflags::bitflags! {
    /// What one operation reports. Each flag has its position in the status word.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Flags: u16 {
        /// IE: the operation has no answer, or met a signalling NaN.
        const INVALID = 0x0001;
        /// DE: an operand was denormal.
        const DENORMAL = 0x0002;
        /// ZE: finite operands gave an exact infinity.
        const ZERO_DIVIDE = 0x0004;
        /// OE: the result was too large for its format.
        const OVERFLOW = 0x0008;
        /// UE: the result was tiny and inexact.
        const UNDERFLOW = 0x0010;
        /// PE: the result was rounded.
        const INEXACT = 0x0020;
        /// SF: a register was read while empty, or pushed onto while full.
        const STACK_FAULT = 0x0040;
        /// C1: rounding raised the magnitude.
        const ROUNDED_UP = 0x0200;
    }

    /// The x87 status word.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct StatusWord: u16 {
        /// The sticky flags: six exceptions and the stack fault.
        const STICKY = 0x007f;
        /// ES: an unmasked exception is pending.
        const ERROR_SUMMARY = 0x0080;
        /// Condition code 0.
        const C0 = 0x0100;
        /// Condition code 1.
        const C1 = 0x0200;
        /// Condition code 2.
        const C2 = 0x0400;
        /// The number of the register that is ST0.
        const TOP = 0x3800;
        /// Condition code 3.
        const C3 = 0x4000;
        /// B: a copy of ES.
        const BUSY = 0x8000;
    }
}

impl Flags {
    /// These flags if `condition` holds, else none.
    #[inline]
    pub const fn when(self, condition: bool) -> Self {
        Self::from_bits_retain(self.bits() * condition as u16)
    }
}

const TOP_SHIFT: u32 = 11;

impl StatusWord {
    /// All four condition codes.
    pub const CODES: Self = Self::C0.union(Self::C1).union(Self::C2).union(Self::C3);

    /// These bits if `condition` holds, else none.
    #[inline]
    pub const fn when(self, condition: bool) -> Self {
        Self::from_bits_retain(self.bits() * condition as u16)
    }

    /// The number of the register that is ST0.
    #[inline]
    pub const fn top(self) -> u8 {
        (self.intersection(Self::TOP).bits() >> TOP_SHIFT) as u8
    }

    /// The same word with another top, taken modulo 8.
    #[inline]
    pub const fn with_top(self, top: u8) -> Self {
        self.with(Self::TOP, Self::from_bits_retain((top as u16 % 8) << TOP_SHIFT))
    }

    /// The same word with the bits in `field` taken from `source`.
    #[inline]
    pub const fn with(self, field: Self, source: Self) -> Self {
        self.difference(field).union(source.intersection(field))
    }
}

impl From<Flags> for StatusWord {
    #[inline]
    fn from(flags: Flags) -> Self {
        Self::from_bits_retain(flags.bits())
    }
}

/// A result with the flags that computing it raised.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Flagged<T> {
    /// The result.
    pub value: T,
    /// The flags.
    pub flags: Flags,
}

impl<T> Flagged<T> {
    #[inline]
    pub(crate) const fn new(value: T, flags: Flags) -> Self {
        Self { value, flags }
    }

    #[inline]
    pub(crate) const fn exact(value: T) -> Self {
        Self::new(value, Flags::empty())
    }

    #[inline]
    pub(crate) fn raise(self, flags: Flags) -> Self {
        Self::new(self.value, self.flags | flags)
    }

    /// Transforms the value and keeps the flags.
    #[inline]
    pub fn map<U>(self, transform: impl FnOnce(T) -> U) -> Flagged<U> {
        Flagged::new(transform(self.value), self.flags)
    }
}
