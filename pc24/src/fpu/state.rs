//! The register stack and the words beside it.

use super::Needs;
use crate::{ControlWord, F80, Flags, StatusWord};

/// An x87. The saved instruction and data pointers are not modelled.
///
/// Registers are numbered from the top of the stack, modulo 8.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fpu {
    registers: [F80; 8],
    /// One bit for each physical register that holds a value. This and the top are whole words,
    /// since the compiler loads them so, and a load stalls if it is wider than the last store.
    occupied: u32,
    top: u32,
    /// Without the top, which changes too often to keep packed.
    pub(super) status: StatusWord,
    pub(super) control: ControlWord,
}

impl Default for Fpu {
    fn default() -> Self {
        Self::new(ControlWord::PC64)
    }
}

impl Fpu {
    /// A unit after `fninit` and `fldcw`, with +0 in every register.
    #[inline]
    pub fn new(control: ControlWord) -> Self {
        let (status, control) = (StatusWord::empty(), control.as_loaded());
        Self { registers: [F80::ZERO; 8], occupied: 0, top: 0, status, control }
    }

    /// The control word.
    #[inline]
    pub fn control(&self) -> ControlWord {
        self.control
    }

    /// Sets all 16 bits of the control word, the reserved ones too.
    #[inline]
    pub fn set_control(&mut self, control: ControlWord) {
        self.control = control;
    }

    /// The status word.
    #[inline]
    pub fn status(&self) -> StatusWord {
        self.status | StatusWord::empty().with_top(self.top as u8)
    }

    /// Sets all 16 bits of the status word, the top included.
    #[inline]
    pub fn set_status(&mut self, status: StatusWord) {
        self.top = status.top().into();
        self.status = status.with_top(0);
    }

    /// Takes the bits in `field`, other than the top, from `source`.
    #[inline]
    pub fn set_status_bits(&mut self, field: StatusWord, source: StatusWord) {
        self.status = self.status.with(field - StatusWord::TOP, source);
    }

    /// What ST(`index`) contains. An empty register still has its last contents.
    #[inline]
    pub fn st(&self, index: u8) -> F80 {
        self.registers[self.physical(index)]
    }

    /// Puts `value` in ST(`index`), and marks it as in use.
    #[inline]
    pub fn set_st(&mut self, index: u8, value: F80) {
        self.registers[self.physical(index)] = value;
        self.set_empty(index, false);
    }

    /// Whether ST(`index`) is tagged as empty.
    #[inline]
    pub fn is_empty(&self, index: u8) -> bool {
        self.occupied >> self.physical(index) & 1 == 0
    }

    /// Tags ST(`index`) as empty or as in use, and leaves its contents.
    #[inline]
    pub fn set_empty(&mut self, index: u8, empty: bool) {
        let bit = 1 << self.physical(index);
        self.occupied = if empty { self.occupied & !bit } else { self.occupied | bit };
    }

    /// Whether an instruction with these needs can run without a stack fault.
    #[inline]
    pub fn meets(&self, needs: Needs) -> bool {
        (self.occupied as u8).rotate_right(self.top) & needs.checked == needs.in_use
    }

    /// Pushes `value`, with no check for overflow.
    #[inline]
    pub fn push(&mut self, value: F80) {
        self.rotate(7);
        self.set_st(0, value);
    }

    /// Pops ST0, with no check for underflow.
    #[inline]
    pub fn pop(&mut self) {
        self.set_empty(0, true);
        self.rotate(1);
    }

    /// Makes ST(`index`) the top.
    #[inline]
    pub(super) fn rotate(&mut self, index: u8) {
        self.top = self.physical(index) as u32;
    }

    /// `fninit`: the registers keep their contents.
    pub(super) fn initialize(&mut self) {
        *self = Self { registers: self.registers, ..Self::default() };
    }

    /// Records an operation's flags. C1 is replaced; the others are sticky.
    #[inline]
    pub(super) fn report(&mut self, flags: Flags) {
        self.status = (self.status - StatusWord::C1) | flags.into();
    }

    #[inline]
    pub(super) fn physical(&self, index: u8) -> usize {
        (self.top + u32::from(index)) as usize % 8
    }
}
