//! The model, with a gauge on its instructions.

use pc24::fpu::{Eflags, Format, Fpu, Instruction};
use pc24::{ControlWord, F80, StatusWord};

use crate::machine::Arithmetic;
use crate::sequence::X87;

/// What an instruction's reading means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gauge {
    /// Its result.
    Value,
    /// The difference of what it compares.
    Comparison,
    /// The integer that it stores.
    Integer,
    /// The difference of what an integer `cmp` compares.
    Cmp,
}

impl Gauge {
    pub fn of(instruction: Instruction) -> Option<Self> {
        match instruction {
            Instruction::Compare { .. } => Some(Self::Comparison),
            Instruction::Store { format: Format::I16 | Format::I32 | Format::I64, .. } => {
                Some(Self::Integer)
            }
            Instruction::Arithmetic { .. }
            | Instruction::Function(_)
            | Instruction::Store { .. } => Some(Self::Value),
            _ => None,
        }
    }
}

#[derive(Default)]
pub struct Probe {
    fpu: Fpu,
    /// The instruction to read.
    pub step: usize,
    /// From the first time that it ran in the last case.
    pub reading: Option<F80>,
    /// Read arithmetic at 64 bits, whatever the precision is.
    pub unrounded: bool,
}

impl Probe {
    #[cold]
    fn read(&mut self, instruction: Instruction, memory: &mut [u8], eflags: &mut Eflags) -> F80 {
        let top = self.fpu.st(0);
        let source = instruction.source().map(|source| self.fpu.source(source, memory));
        let unrounded = match (instruction, source) {
            (Instruction::Arithmetic { operation, destination, .. }, Some(source))
                if self.unrounded =>
            {
                Some(operation.apply(self.fpu.st(destination), source, ControlWord::PC64).value)
            }
            _ => None,
        };
        self.fpu.execute(instruction, memory, eflags);
        match (instruction, source) {
            (Instruction::Compare { .. }, Some(source)) => top.sub(source, ControlWord::PC64).value,
            (Instruction::Store { format, .. }, _)
                if Gauge::of(instruction) == Some(Gauge::Integer) =>
            {
                format.read(memory).value
            }
            (Instruction::Store { .. }, _) => top,
            (Instruction::Arithmetic { destination, .. }, _) => {
                unrounded.unwrap_or(self.fpu.st(destination + 8 - instruction.pops()))
            }
            _ => self.fpu.st(0),
        }
    }
}

impl Arithmetic for Probe {
    #[inline(always)]
    fn reset(&mut self, control: ControlWord) {
        (self.fpu, self.reading) = (Fpu::new(control), None);
    }

    #[inline(always)]
    fn execute(&mut self, x87: &X87, memory: &mut [u8], eflags: &mut Eflags) {
        if x87.step() == self.step && self.reading.is_none() {
            self.reading = Some(self.read(x87.instruction(), memory, eflags));
        } else {
            self.fpu.execute(x87.instruction(), memory, eflags);
        }
    }

    #[inline(always)]
    fn words(&mut self) -> (ControlWord, StatusWord) {
        self.fpu.words()
    }

    fn snapshot(&mut self) -> Fpu {
        self.fpu.clone()
    }
}
