//! The constants that the x87 can load.

use crate::exact::Exact;
use crate::transcendental::rom;
use crate::{F80, Rounding};

/// A constant that has a load instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Constant {
    /// `fld1`
    One,
    /// `fldl2t`
    Log2Ten,
    /// `fldl2e`
    Log2E,
    /// `fldpi`
    Pi,
    /// `fldlg2`
    Log10Two,
    /// `fldln2`
    LnTwo,
    /// `fldz`
    Zero,
}

const LOG2_TEN: Exact = Exact::new(false, 0xd49a784bcd1b8afe49, -70);
const LOG10_TWO: Exact = Exact::new(false, 0x9a209a84fbcff7988f, -73);

impl Constant {
    /// The 64-bit value. It obeys rounding control, and raises no flag.
    #[inline]
    pub fn value(self, rounding: Rounding) -> F80 {
        let exact = match self {
            Self::Zero => return F80::ZERO,
            Self::One => return F80::ONE,
            Self::Log2Ten => LOG2_TEN,
            Self::Log2E => rom::LOG2E,
            Self::Pi => rom::PI,
            Self::Log10Two => LOG10_TWO,
            Self::LnTwo => rom::LN2,
        };
        exact.round_wide(rounding).value
    }
}
