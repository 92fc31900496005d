//! The rules about the status, control and tag words, and EFLAGS.

use pc24::fpu::{Eflags, Function, Instruction, Operation};
use pc24::{Class, ControlWord, F80, Flags, StatusWord};

use super::{Defective, Rule};

/// What these rules need to know of the state before an instruction.
pub(super) struct Before {
    status: StatusWord,
    eflags: Eflags,
    top: F80,
    divides_by_zero: bool,
    copies_to_empty: bool,
}

impl Defective {
    pub(super) fn before(&self, instruction: Instruction, memory: &[u8], eflags: Eflags) -> Before {
        let divides_by_zero = match instruction {
            Instruction::Arithmetic { operation: Operation::Divide, source, .. } => {
                self.fpu.source(source, memory).is_zero()
            }
            Instruction::Arithmetic {
                operation: Operation::DivideReversed, destination, ..
            } => self.fpu.st(destination).is_zero(),
            _ => false,
        };
        let copies_to_empty = matches!(instruction, Instruction::Copy { to, .. } | Instruction::CopyUnchecked { to } if self.fpu.is_empty(to));
        Before {
            status: self.fpu.status(),
            eflags,
            top: self.fpu.st(0),
            divides_by_zero,
            copies_to_empty,
        }
    }

    /// Undoes what the model has just done to the sticky flags and C1, except for the bits in `kept`.
    #[inline(always)]
    pub(super) fn forget_flags(&mut self, before: StatusWord, kept: StatusWord) {
        let changed = (self.fpu.status() ^ before) - kept;
        let sticky =
            self.fires_often(Rule::NoExceptionFlags, changed.intersects(StatusWord::STICKY));
        let c1 = self.fires_often(Rule::C1Untouched, changed.intersects(StatusWord::C1));
        self.set_status((StatusWord::STICKY.when(sticky) | StatusWord::C1.when(c1)) - kept, before);
    }

    /// As [`Defective::fires`], with no branch on a trigger that is as often true as not.
    #[inline(always)]
    fn fires_often(&mut self, rule: Rule, triggered: bool) -> bool {
        let applies = triggered & self.enabled.contains(rule);
        self.fired = std::hint::select_unpredictable(applies, self.fired.with(rule), self.fired);
        applies
    }

    #[inline(always)]
    pub(super) fn set_status(&mut self, field: StatusWord, source: StatusWord) {
        self.fpu.set_status_bits(field, source);
    }

    #[inline(always)]
    pub(super) fn keep_reserved_bits(&mut self, loaded: ControlWord) {
        if self.fires(Rule::ControlWordKeepsReservedBits, loaded != loaded.as_loaded()) {
            self.fpu.set_control(loaded);
        }
    }

    /// Lays these rules over an instruction that has just run.
    pub(super) fn mend_words(
        &mut self,
        instruction: Instruction,
        before: &Before,
        memory: &mut [u8],
        eflags: &mut Eflags,
    ) {
        let mut kept = StatusWord::empty();
        match instruction {
            Instruction::LoadControl => {
                self.keep_reserved_bits(ControlWord::from_bits(u16::from_le_bytes([
                    memory[0], memory[1],
                ])));
            }
            Instruction::LoadState(layout) => {
                let (control, status, _) = layout.words(memory);
                self.keep_reserved_bits(control);
                if self.fires(
                    Rule::EnvironmentKeepsErrorSummary,
                    status.contains(StatusWord::ERROR_SUMMARY),
                ) {
                    self.set_status(
                        StatusWord::ERROR_SUMMARY | StatusWord::BUSY,
                        StatusWord::all(),
                    );
                }
                return;
            }
            Instruction::StoreState(layout) => {
                if self.fires(Rule::EnvironmentPaddedWithZeros, layout.wide) {
                    layout.padding().for_each(|offset| memory[offset..][..2].fill(0));
                }
                return;
            }
            Instruction::Initialize | Instruction::ClearExceptions => return,
            Instruction::Copy { to, .. } | Instruction::CopyUnchecked { to }
                if self.fires(Rule::CopyLeavesTagEmpty, before.copies_to_empty) =>
            {
                self.fpu.set_empty(to + 8 - instruction.pops(), true);
            }
            Instruction::Examine => {
                kept = StatusWord::C1;
                let unsupported = !self.fpu.is_empty(0) && before.top.class() == Class::Unsupported;
                if self.fires(Rule::FxamIgnoresIntegerBit, unsupported) {
                    let special = before.top.biased_exponent() == F80::INFINITY.biased_exponent();
                    self.set_status(
                        if special { StatusWord::C0 } else { StatusWord::C2 },
                        StatusWord::all(),
                    );
                }
            }
            Instruction::Compare { how, .. } if how.to_eflags => {
                let Eflags { overflow, sign, adjust, .. } = before.eflags;
                if self.fires(Rule::FcomiKeepsFlags, overflow || sign || adjust) {
                    *eflags = Eflags { overflow, sign, adjust, ..*eflags };
                }
            }
            Instruction::Function(Function::Fsqrt)
                if self.fires(Rule::FsqrtSignSetsC2, before.top.is_negative()) =>
            {
                kept = StatusWord::C1;
                self.set_status(StatusWord::CODES, StatusWord::C2);
            }
            Instruction::Function(
                Function::Fprem | Function::Fprem1 | Function::Fyl2x | Function::Fyl2xp1,
            ) if self.fpu.status().top() == before.status.top() => {
                kept = StatusWord::C1;
            }
            Instruction::Rotate(_) => {
                kept = StatusWord::C1;
                if self.fires(
                    Rule::RotationClearsCodes,
                    self.fpu.status().intersects(StatusWord::CODES),
                ) {
                    self.set_status(StatusWord::CODES, StatusWord::empty());
                }
            }
            Instruction::Arithmetic { .. } if before.divides_by_zero => {
                kept = Flags::ZERO_DIVIDE.into();
                if self.fires(Rule::ZeroDivisorAlwaysFlagged, !self.fpu.status().contains(kept)) {
                    self.set_status(kept, kept);
                }
            }
            _ => {}
        }
        self.forget_flags(before.status, kept);
    }
}
