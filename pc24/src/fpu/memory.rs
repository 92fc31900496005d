//! Numbers as they lie in memory.

use crate::{F80, Flagged, Rounding};

/// The format of a number in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "named as Rust's number types are")]
pub enum Format {
    F32,
    F64,
    F80,
    I16,
    I32,
    I64,
    /// Packed decimal.
    Bcd,
}

#[inline(always)]
pub(super) fn take<const N: usize>(memory: &[u8]) -> [u8; N] {
    *memory.first_chunk().expect("the memory operand is too short")
}

#[inline(always)]
pub(super) fn put<const N: usize>(memory: &mut [u8], bytes: [u8; N]) {
    *memory.first_chunk_mut().expect("the memory operand is too short") = bytes;
}

impl Format {
    /// The size in bytes.
    #[inline]
    pub const fn size(self) -> usize {
        match self {
            Self::I16 => 2,
            Self::F32 | Self::I32 => 4,
            Self::F64 | Self::I64 => 8,
            Self::F80 | Self::Bcd => 10,
        }
    }

    /// The exact value at the start of `memory`. A signalling NaN still signals.
    ///
    /// # Panics
    /// If `memory` is shorter than [`Format::size`].
    #[inline(always)]
    pub fn read(self, memory: &[u8]) -> Flagged<F80> {
        Flagged::exact(match self {
            Self::F32 => return F80::widen_f32(f32::from_le_bytes(take(memory))),
            Self::F64 => return F80::widen_f64(f64::from_le_bytes(take(memory))),
            Self::F80 => F80::from_le_bytes(take(memory)),
            Self::I16 => F80::from_i64(i16::from_le_bytes(take(memory)).into()),
            Self::I32 => F80::from_i64(i32::from_le_bytes(take(memory)).into()),
            Self::I64 => F80::from_i64(i64::from_le_bytes(take(memory))),
            Self::Bcd => F80::from_bcd(take(memory)),
        })
    }

    /// Stores `x` at the start of `memory`.
    ///
    /// # Panics
    /// If `memory` is shorter than [`Format::size`].
    #[inline(always)]
    pub fn write(self, x: F80, rounding: Rounding, memory: &mut [u8]) -> Flagged<()> {
        match self {
            Self::F32 => x.to_f32(rounding).map(|x| put(memory, x.to_le_bytes())),
            Self::F64 => x.to_f64(rounding).map(|x| put(memory, x.to_le_bytes())),
            Self::F80 => Flagged::exact(x).map(|x| put(memory, x.to_le_bytes())),
            Self::I16 => x.to_i16(rounding).map(|n| put(memory, n.to_le_bytes())),
            Self::I32 => x.to_i32(rounding).map(|n| put(memory, n.to_le_bytes())),
            Self::I64 => x.to_i64(rounding).map(|n| put(memory, n.to_le_bytes())),
            Self::Bcd => x.to_bcd(rounding).map(|bytes| put(memory, bytes)),
        }
    }
}
