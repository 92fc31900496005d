//! The full state after each instruction.

use pc24::fpu::{Eflags, Fpu};

pub type Trace = Vec<Moment>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Moment {
    /// The instruction that has just run.
    pub step: usize,
    pub fpu: Fpu,
    pub registers: [u32; 8],
    pub eflags: Eflags,
    /// What an x87 instruction's memory operand now holds.
    pub operand: Vec<u8>,
}

impl Moment {
    /// Whether the same instruction left the same x87 values, whatever the status, control and
    /// tag words say. Integer registers are left out, since `fnstsw` carries the status there.
    pub fn same_values(&self, other: &Self, operand_is_status: bool) -> bool {
        self.step == other.step
            && (0..8).all(|index| self.fpu.st(index) == other.fpu.st(index))
            && self.fpu.status().top() == other.fpu.status().top()
            && (operand_is_status || self.operand == other.operand)
    }
}
