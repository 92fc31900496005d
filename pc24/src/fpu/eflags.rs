//! The integer flags that x87 instructions touch.

use super::Condition;

/// The arithmetic flags of EFLAGS, which `fcomi` writes and `fcmov` reads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs, reason = "named as in Intel's manual")]
pub struct Eflags {
    pub carry: bool,
    pub parity: bool,
    pub adjust: bool,
    pub zero: bool,
    pub sign: bool,
    pub overflow: bool,
}

const POSITIONS: [u32; 6] = [0, 2, 4, 6, 7, 11];

impl Eflags {
    /// From the EFLAGS register.
    #[inline]
    pub fn from_bits(bits: u32) -> Self {
        let [carry, parity, adjust, zero, sign, overflow] = POSITIONS.map(|at| bits >> at & 1 != 0);
        Self { carry, parity, adjust, zero, sign, overflow }
    }

    /// As the EFLAGS register, whose bit 1 is always set.
    #[inline]
    pub fn to_bits(self) -> u32 {
        let flags = [self.carry, self.parity, self.adjust, self.zero, self.sign, self.overflow];
        flags.into_iter().zip(POSITIONS).fold(2, |bits, (set, at)| bits | u32::from(set) << at)
    }

    pub(super) fn satisfy(self, condition: Condition) -> bool {
        match condition {
            Condition::Below => self.carry,
            Condition::Equal => self.zero,
            Condition::BelowOrEqual => self.carry || self.zero,
            Condition::Unordered => self.parity,
        }
    }
}
