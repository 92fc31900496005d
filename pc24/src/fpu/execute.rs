//! What each instruction does to the unit.

use core::cmp::Ordering;

use super::memory::{put, take};
use super::{Comparison, Eflags, Format, Fpu, Function, Instruction, Operation, Source};
use crate::float::quiet_loaded;
use crate::operand::hides_denormal;
use crate::{Class, ControlWord, F80, Flagged, Flags, Quotient, Remainder, Rounding, StatusWord};

const STACK_UNDERFLOW: Flags = Flags::INVALID.union(Flags::STACK_FAULT);
/// C1 tells an overflow from an underflow.
const STACK_OVERFLOW: Flags = STACK_UNDERFLOW.union(Flags::ROUNDED_UP);
const MISSING: Flagged<F80> = Flagged::new(F80::INDEFINITE, STACK_UNDERFLOW);

impl Operation {
    /// The result of the operation.
    #[inline(always)]
    pub fn apply(self, destination: F80, source: F80, control: ControlWord) -> Flagged<F80> {
        let (a, b) = self.ordered(destination, source);
        match self {
            Self::Add => a.add(b, control),
            Self::Multiply => a.mul(b, control),
            Self::Subtract | Self::SubtractReversed => a.sub(b, control),
            Self::Divide | Self::DivideReversed => a.div(b, control),
        }
    }

    /// The left and the right operand.
    #[inline(always)]
    pub fn ordered<T>(self, destination: T, source: T) -> (T, T) {
        match self {
            Self::SubtractReversed | Self::DivideReversed => (source, destination),
            _ => (destination, source),
        }
    }
}

impl Quotient {
    /// `status` with the condition codes that `fprem` and `fprem1` leave.
    pub fn report(self, status: StatusWord) -> StatusWord {
        let codes = match self {
            Self::None => return status - StatusWord::C1 - StatusWord::C2,
            Self::Partial => StatusWord::C2,
            Self::Complete(bits) => {
                StatusWord::C1.when(bits & 1 != 0)
                    | StatusWord::C3.when(bits & 2 != 0)
                    | StatusWord::C0.when(bits & 4 != 0)
            }
        };
        status.with(StatusWord::CODES, codes)
    }
}

impl Fpu {
    /// Runs one instruction. `memory` starts with its memory operand, if it has one.
    ///
    /// # Panics
    /// If `memory` is shorter than [`Instruction::memory_size`].
    #[inline(always)]
    pub fn execute(&mut self, instruction: Instruction, memory: &mut [u8], eflags: &mut Eflags) {
        match instruction {
            Instruction::Load(source) => self.load(source, memory),
            Instruction::Store { format, pop, truncate } => {
                let rounding = if truncate { Rounding::Chop } else { self.control.rounding() };
                let top = self.register(0);
                self.report(format.write(top.value, rounding, memory).flags | top.flags);
                self.pop_if(pop);
            }
            Instruction::Arithmetic { operation, destination, source, pop } => {
                let result = match (self.is_empty(destination), self.operand(source, memory)) {
                    (false, Some(source)) => {
                        let result =
                            operation.apply(self.st(destination), source.value, self.control);
                        result.raise(
                            source.flags.when(!source.flags.is_empty() && !hides_denormal(result)),
                        )
                    }
                    _ => MISSING,
                };
                self.deliver(destination, result);
                self.pop_if(pop);
            }
            Instruction::Copy { to, pop } => {
                self.deliver(to, self.register(0));
                self.pop_if(pop);
            }
            Instruction::Compare { source, how, pops } => {
                self.compare(self.operand(source, memory), how, eflags);
                (0..pops).for_each(|_| self.pop());
            }
            Instruction::Function(function) => self.function(function),
            Instruction::LoadControl => {
                self.control = ControlWord::from_bits(u16::from_le_bytes(take(memory))).as_loaded();
            }
            Instruction::StoreControl => put(memory, self.control.bits().to_le_bytes()),
            Instruction::StoreStatus => put(memory, self.status().bits().to_le_bytes()),
            Instruction::Exchange(index) => self.exchange(index),
            Instruction::CopyUnchecked { to } => self.copy_unchecked(to),
            Instruction::ConditionalMove { from, condition, when } => {
                self.conditional_move(from, eflags.satisfy(condition) == when);
            }
            Instruction::Examine => self.examine(),
            Instruction::Free { register, pop } => {
                self.set_empty(register, true);
                self.report(Flags::empty());
                self.pop_if(pop);
            }
            Instruction::Rotate(index) => {
                self.rotate(index);
                self.report(Flags::empty());
            }
            Instruction::LoadState(layout) => self.load_state(layout, memory),
            Instruction::StoreState(layout) => self.store_state(layout, memory),
            Instruction::ClearExceptions => {
                self.status -= StatusWord::STICKY | StatusWord::ERROR_SUMMARY | StatusWord::BUSY;
            }
            Instruction::Initialize => self.initialize(),
            Instruction::Nothing => {}
        }
    }

    /// The exact value of `source`, even if it is an empty register.
    ///
    /// # Panics
    /// If `memory` is too short for a memory operand.
    #[inline(always)]
    pub fn source(&self, source: Source, memory: &[u8]) -> F80 {
        self.fetch(source, memory).value
    }

    #[inline(always)]
    fn fetch(&self, source: Source, memory: &[u8]) -> Flagged<F80> {
        match source {
            Source::Memory(format) => format.read(memory),
            Source::Register(index) => Flagged::exact(self.st(index)),
            Source::Constant(constant) => Flagged::exact(constant.value(self.control.rounding())),
        }
    }

    /// The value of `source`, unless it is an empty register.
    #[inline(always)]
    fn operand(&self, source: Source, memory: &[u8]) -> Option<Flagged<F80>> {
        let missing = matches!(source, Source::Register(index) if self.is_empty(index));
        (!missing).then(|| self.fetch(source, memory))
    }

    #[inline(always)]
    fn register(&self, index: u8) -> Flagged<F80> {
        if self.is_empty(index) { MISSING } else { Flagged::exact(self.st(index)) }
    }

    #[inline(always)]
    fn deliver(&mut self, index: u8, result: Flagged<F80>) {
        self.set_st(index, result.value);
        self.report(result.flags);
    }

    #[inline(always)]
    fn pop_if(&mut self, pop: bool) {
        if pop {
            self.pop();
        }
    }

    #[inline(always)]
    fn load(&mut self, source: Source, memory: &[u8]) {
        let loaded = match self.operand(source, memory) {
            None => MISSING,
            Some(_) if !self.is_empty(7) => Flagged::new(F80::INDEFINITE, STACK_OVERFLOW),
            Some(x) if matches!(source, Source::Memory(Format::F32 | Format::F64)) => {
                quiet_loaded(x)
            }
            Some(x) => x,
        };
        self.push(loaded.value);
        self.report(loaded.flags);
    }

    fn exchange(&mut self, index: u8) {
        let (top, other) = (self.register(0), self.register(index));
        self.set_st(index, top.value);
        self.deliver(0, other.raise(top.flags));
    }

    fn copy_unchecked(&mut self, to: u8) {
        if !self.is_empty(0) {
            self.set_st(to, self.st(0));
        }
        self.report(Flags::empty());
        self.pop();
    }

    fn conditional_move(&mut self, from: u8, moves: bool) {
        if self.is_empty(0) || self.is_empty(from) {
            self.deliver(0, MISSING);
        } else if moves {
            self.set_st(0, self.st(from));
        }
    }

    #[inline(always)]
    fn compare(&mut self, source: Option<Flagged<F80>>, how: Comparison, eflags: &mut Eflags) {
        let order = match source.filter(|_| !self.is_empty(0)) {
            Some(source) => {
                let top = self.st(0);
                let order = if how.quiet {
                    top.compare_quiet(source.value)
                } else {
                    top.compare(source.value)
                };
                order.raise(source.flags.when(order.value.is_some()))
            }
            None => MISSING.map(|_| None),
        };
        let parity = order.value.is_none();
        let carry = parity | (order.value == Some(Ordering::Less));
        let zero = parity | (order.value == Some(Ordering::Equal));
        if !how.to_eflags {
            let codes = StatusWord::C0.when(carry)
                | StatusWord::C2.when(parity)
                | StatusWord::C3.when(zero);
            self.status = self.status.with(StatusWord::CODES, codes) | order.flags.into();
            return;
        }
        *eflags = Eflags { carry, parity, zero, ..Eflags::default() };
        self.status -= StatusWord::C1.when(order.flags.contains(Flags::STACK_FAULT));
        self.status |= order.flags.into();
    }

    fn examine(&mut self) {
        let (c0, c2, c3) = (StatusWord::C0, StatusWord::C2, StatusWord::C3);
        let class = match self.st(0).class() {
            _ if self.is_empty(0) => c3 | c0,
            Class::Unsupported => StatusWord::empty(),
            Class::QuietNan | Class::SignalingNan => c0,
            Class::Normal => c2,
            Class::Infinity => c2 | c0,
            Class::Zero => c3,
            Class::Denormal | Class::PseudoDenormal => c3 | c2,
        };
        let sign = StatusWord::C1.when(self.st(0).is_negative());
        self.status = self.status.with(StatusWord::CODES, class | sign);
    }

    fn function(&mut self, function: Function) {
        let fault = if self.is_empty(0) || function.reads_st1() && self.is_empty(1) {
            STACK_UNDERFLOW
        } else {
            STACK_OVERFLOW.when(function.pushes() && !self.is_empty(7))
        };
        // After a stack fault, the results are those of NaN operands.
        let (x, y) = if fault.is_empty() {
            (self.st(0), self.st(1))
        } else {
            (F80::INDEFINITE, F80::INDEFINITE)
        };
        let rounding = self.control.rounding();
        let alone = |result: Flagged<F80>| result.map(|value| (value, value));
        let results = match function {
            Function::Fchs | Function::Fabs if !fault.is_empty() => Some(alone(MISSING)),
            Function::Fchs => Some(alone(Flagged::exact(-x))),
            Function::Fabs => Some(alone(Flagged::exact(x.abs()))),
            Function::Fsqrt => Some(alone(x.sqrt(self.control))),
            Function::Frndint => Some(alone(x.round_to_integer(rounding))),
            Function::Fscale => Some(alone(x.scale(y, rounding))),
            Function::Fxtract => Some(x.extract()),
            Function::Fprem => return self.remainder(x.rem_truncated(y).raise(fault)),
            Function::Fprem1 => return self.remainder(x.rem_nearest(y).raise(fault)),
            Function::Fsin => x.sin(rounding).map(alone),
            Function::Fcos => x.cos(rounding).map(alone),
            Function::Fsincos => x.sin_cos(rounding),
            Function::Fptan => x.tan(rounding).map(|result| {
                result.map(|tangent| (tangent, if tangent.is_nan() { tangent } else { F80::ONE }))
            }),
            Function::Fpatan => Some(alone(y.atan2(x, rounding))),
            Function::F2xm1 => Some(alone(x.exp2_minus_one(rounding))),
            Function::Fyl2x => Some(alone(y.times_log2(x, rounding))),
            Function::Fyl2xp1 => Some(alone(y.times_log2_of_one_plus(x, rounding))),
        };
        if function.is_trigonometric() {
            self.status.set(StatusWord::C2, results.is_none());
        }
        let Some(Flagged { value: (first, pushed), flags }) = results else {
            return self.report(Flags::empty());
        };
        self.pop_if(function.pops());
        self.deliver(0, Flagged::new(first, flags | fault));
        if function.pushes() {
            self.push(pushed);
        }
    }

    fn remainder(&mut self, result: Flagged<Remainder>) {
        self.deliver(0, result.map(|remainder| remainder.value));
        self.status = result.value.quotient.report(self.status);
    }
}
