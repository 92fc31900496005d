//! The model with Unicorn's known defects laid over it.
//!
//! An instruction runs on the model unless a rule's trigger holds. So a fault in the model is
//! repeated here, where it makes the forecast miss, and is never explained away.

mod doubles;
mod rule;
mod values;
mod words;

use pc24::fpu::{Eflags, Format, Fpu, Instruction, Operation, Source};
use pc24::{ControlWord, StatusWord};

pub use self::doubles::{from_double, library_function, to_double};
pub use self::rule::{Rule, RuleSet};
use super::Arithmetic;
use crate::sequence::X87;

pub struct Defective {
    fpu: Fpu,
    enabled: RuleSet,
    fired: RuleSet,
}

impl Defective {
    /// With no rule enabled, this is the model.
    pub fn new(enabled: RuleSet) -> Self {
        Self { fpu: Fpu::default(), enabled, fired: RuleSet::default() }
    }

    /// The rules that applied in the last case.
    pub fn fired(&self) -> RuleSet {
        self.fired
    }

    /// Whether `rule` applies, given whether its trigger holds.
    #[inline(always)]
    fn fires(&mut self, rule: Rule, triggered: bool) -> bool {
        let applies = triggered && self.enabled.contains(rule);
        if applies {
            self.fired = self.fired.with(rule);
        }
        applies
    }

    /// Runs an instruction whose registers are all as it needs them.
    #[inline(always)]
    fn execute_checked(
        &mut self,
        instruction: Instruction,
        memory: &mut [u8],
        eflags: &mut Eflags,
    ) {
        if !self.is_ordinary(instruction, memory) {
            return self.execute_suspect(instruction, memory, eflags);
        }
        let before = self.fpu.status();
        self.fpu.execute(instruction, memory, eflags);
        if !matches!(instruction, Instruction::LoadControl | Instruction::StoreControl) {
            self.forget_flags(before, StatusWord::empty());
        }
    }

    /// Whether only the two rules about flags can apply. It is a short cut, and may say no wrongly.
    #[inline(always)]
    fn is_ordinary(&self, instruction: Instruction, memory: &[u8]) -> bool {
        let top = self.fpu.st(0);
        match instruction {
            Instruction::Load(Source::Constant(_)) => false,
            Instruction::Load(source) => self.fpu.source(source, memory).is_finite(),
            Instruction::Arithmetic { operation, destination, source, .. } => {
                let (a, b) = (self.fpu.st(destination), self.fpu.source(source, memory));
                let divides = matches!(operation, Operation::Divide | Operation::DivideReversed);
                if divides {
                    a.is_normal() && b.is_normal()
                } else {
                    a.biased_exponent().max(b.biased_exponent()) > 1
                }
            }
            Instruction::Store { format, truncate, .. } => {
                top.is_finite() && !truncate && format != Format::Bcd
            }
            Instruction::Compare { how, .. } => !how.to_eflags && top.biased_exponent() > 1,
            Instruction::Copy { to, .. } => !self.fpu.is_empty(to),
            Instruction::LoadControl => {
                let loaded = ControlWord::from_bits(u16::from_le_bytes([memory[0], memory[1]]));
                loaded == loaded.as_loaded()
            }
            Instruction::StoreControl | Instruction::Exchange(_) => true,
            _ => false,
        }
    }

    #[inline(never)]
    fn execute_suspect(
        &mut self,
        instruction: Instruction,
        memory: &mut [u8],
        eflags: &mut Eflags,
    ) {
        let before = self.before(instruction, memory, *eflags);
        if !self.replace_values(instruction, memory, eflags) {
            self.fpu.execute(instruction, memory, eflags);
        }
        self.mend_words(instruction, &before, memory, eflags);
    }

    /// Runs an instruction as if its registers were in use or empty as it needs, then puts back
    /// every tag that it did not push or pop.
    #[cold]
    fn execute_unchecked(
        &mut self,
        instruction: Instruction,
        memory: &mut [u8],
        eflags: &mut Eflags,
    ) {
        if !self.fires(Rule::NoStackFaults, true) {
            return self.execute_faulting(instruction, memory, eflags);
        }
        if instruction == Instruction::Load(Source::Register(7)) {
            return self.fpu.push(self.fpu.st(7));
        }
        let was_empty: [bool; 8] = std::array::from_fn(|index| self.fpu.is_empty(index as u8));
        let top = self.fpu.status().top();
        instruction
            .reads()
            .into_iter()
            .flatten()
            .for_each(|index| self.fpu.set_empty(index, false));
        if instruction.pushes() {
            self.fpu.set_empty(7, true);
        }
        self.execute_suspect(instruction, memory, eflags);
        let moved = self.fpu.status().top().wrapping_sub(top) % 8;
        for (index, was_empty) in (0..8).zip(was_empty) {
            let empty =
                if moved == 7 { was_empty && index != 7 } else { was_empty || index < moved };
            self.fpu.set_empty(index + 8 - moved, empty);
        }
    }

    /// A stack fault as the CPU has it, for when the rule about them is switched off.
    fn execute_faulting(
        &mut self,
        instruction: Instruction,
        memory: &mut [u8],
        eflags: &mut Eflags,
    ) {
        let before = self.fpu.status();
        self.fpu.execute(instruction, memory, eflags);
        self.forget_flags(before, StatusWord::empty());
    }
}

impl Arithmetic for Defective {
    #[inline(always)]
    fn reset(&mut self, control: ControlWord) {
        self.fpu = Fpu::new(control);
        self.fired = RuleSet::default();
        self.keep_reserved_bits(control);
    }

    #[inline(always)]
    fn execute(&mut self, x87: &X87, memory: &mut [u8], eflags: &mut Eflags) {
        let instruction = x87.instruction();
        if self.fpu.meets(x87.needs()) {
            self.execute_checked(instruction, memory, eflags);
        } else {
            self.execute_unchecked(instruction, memory, eflags);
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
