//! Packed decimals: 18 digits, two to a byte, then a sign byte.

use crate::{F80, Flagged, Flags, Rounding};

const SIGN: u8 = 0x80;
const LIMIT: u64 = 10_u64.pow(18);

impl F80 {
    /// `fbld`. A digit above 9 counts at its binary value.
    pub fn from_bcd(bytes: [u8; 10]) -> Self {
        let [digits @ .., sign] = bytes;
        let pairs = digits.iter().rev().map(|pair| i64::from(pair / 16 * 10 + pair % 16));
        Self::from_i64(pairs.fold(0, |sum, pair| sum * 100 + pair)).with_sign(sign & SIGN != 0)
    }

    /// `fbstp`. NaNs and values beyond 18 digits give the indefinite and the invalid flag.
    pub fn to_bcd(self, rounding: Rounding) -> Flagged<[u8; 10]> {
        let Some(whole) = self.whole_magnitude(rounding).filter(|whole| whole.value < LIMIT) else {
            return Flagged::new(Self::INDEFINITE.to_le_bytes(), Flags::INVALID);
        };
        whole.map(|mut rest| {
            let mut bytes = [SIGN * u8::from(self.is_negative()); 10];
            for pair in &mut bytes[..9] {
                *pair = (rest % 100 / 10 * 16 + rest % 10) as u8;
                rest /= 100;
            }
            bytes
        })
    }
}
