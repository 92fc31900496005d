//! The arithmetics that ports use by mistake.

use std::fmt::Write;
use std::ops::{Add, Div, Mul, Sub};

use pc24::fpu::{Eflags, Format, Fpu, Function, Instruction, Operation, Source};
use pc24::{ControlWord, F80, Precision, Rounding, StatusWord};

use super::Arithmetic;
use super::defects::{from_double, library_function, to_double};
use crate::sequence::{Sequence, X87};
use crate::value::Type;

/// What add, subtract, multiply, divide and square root are done in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Floats {
    /// The x87, under the case's control word.
    #[default]
    X87,
    /// The x87, at another precision.
    Precision(Precision),
    F32,
    /// f64, rounded to f32 wherever the code stores one.
    F64,
    /// f64, with only the outputs rounded.
    F64Throughout,
}

/// What computes the transcendentals.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Trig {
    #[default]
    X87,
    /// The C library's `sin` and its kin.
    Double,
    /// The C library's `sinf` and its kin.
    Single,
}

/// Which transcendental results are rounded to f32 at once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum EarlyStore {
    #[default]
    None,
    AtStep(usize),
    All,
}

/// How a float becomes an integer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::VariantArray)]
pub enum Conversion {
    #[default]
    X87,
    Saturating,
    Indefinite,
    NearestEven,
    NearestAway,
    Floor,
    Truncating,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Mistake {
    pub floats: Floats,
    pub trig: Trig,
    pub early: EarlyStore,
    pub conversion: Conversion,
    /// An f32 constant such as 0.1 is taken as the f64 with the same decimal.
    pub decimal_constants: bool,
}

impl Mistake {
    /// Each part of the mistake, in a porter's terms.
    pub fn parts(self, sequence: &Sequence) -> Vec<String> {
        let mut parts: Vec<String> = Vec::new();
        parts.extend(match self.floats {
            Floats::X87 => None,
            Floats::Precision(precision) => {
                Some(format!("the x87 at {}-bit precision", precision.bits()))
            }
            Floats::F32 => Some("f32 throughout".into()),
            Floats::F64 => Some("f64 throughout, rounded to f32 only at the stores".into()),
            Floats::F64Throughout => Some("f64 throughout, rounded to f32 only at the end".into()),
        });
        if self.early != EarlyStore::None {
            let mut part = String::from("a trig result stored early as f32");
            let _ = match self.early {
                EarlyStore::AtStep(step) => {
                    let line = sequence.program.listing[step].line.unwrap_or_default();
                    write!(part, ", that of `{}` on line {line}", sequence.instruction_text(step))
                }
                _ => write!(part, ", every one of them"),
            };
            parts.push(part);
        }
        let conversion = match self.conversion {
            Conversion::X87 => None,
            Conversion::Saturating => {
                Some("a saturating conversion to integer, like Rust's `as i32`")
            }
            Conversion::Indefinite => {
                Some("a conversion that gives 0x80000000 out of range, like a C cast with SSE")
            }
            Conversion::NearestEven => Some("a rounding conversion to integer, with ties to even"),
            Conversion::NearestAway => {
                Some("a rounding conversion to integer, with ties away from zero")
            }
            Conversion::Floor => Some("a conversion to integer that rounds down, like `floor`"),
            Conversion::Truncating => Some("a truncating conversion where the code rounds"),
        };
        let trig = (self.trig != Trig::X87).then_some("the C library's trig in place of the x87's");
        let constants = self
            .decimal_constants
            .then_some("constants written as f64 decimals where the code has f32");
        parts.extend([conversion, trig, constants].into_iter().flatten().map(String::from));
        parts
    }
}

pub struct Mistaken {
    mistake: Mistake,
    fpu: Fpu,
    constants: Vec<F80>,
    /// For [`Floats::F64Throughout`]: where each f32 was stored, as what, and its value before.
    unrounded: Vec<(usize, F80, F80)>,
}

fn to_f64(x: F80) -> f64 {
    to_double(x, Rounding::Nearest)
}

fn to_f32(x: F80) -> f32 {
    x.to_f32(Rounding::Nearest).value
}

fn from_single(x: f32) -> F80 {
    F80::from_f32(x).value
}

fn native<T>(operation: Operation, destination: T, source: T) -> T
where
    T: Add<Output = T> + Sub<Output = T> + Mul<Output = T> + Div<Output = T>,
{
    let (a, b) = operation.ordered(destination, source);
    match operation {
        Operation::Add => a + b,
        Operation::Multiply => a * b,
        Operation::Subtract | Operation::SubtractReversed => a - b,
        Operation::Divide | Operation::DivideReversed => a / b,
    }
}

impl Mistaken {
    pub fn new(mistake: Mistake, sequence: &Sequence) -> Self {
        let presets =
            sequence.names.presets.iter().filter(|preset| preset.variable.ty == Type::F32);
        let constants = presets.map(|preset| Type::F32.widen(preset.value)).collect();
        Self { mistake, fpu: Fpu::default(), constants, unrounded: Vec::new() }
    }

    /// `x` as the port's float type holds it.
    fn held(&self, x: F80) -> F80 {
        match self.mistake.floats {
            Floats::X87 | Floats::Precision(_) => x,
            Floats::F32 => from_single(to_f32(x)),
            Floats::F64 | Floats::F64Throughout => from_double(to_f64(x)),
        }
    }

    fn operand(&self, source: Source, memory: &[u8]) -> F80 {
        let value = self.fpu.source(source, memory);
        if source != Source::Memory(Format::F32) {
            return self.held(value);
        }
        let here = memory.as_ptr().addr();
        match self.unrounded.iter().find(|&&(place, stored, _)| place == here && stored == value) {
            Some(&(.., unrounded)) => unrounded,
            None if self.mistake.decimal_constants && self.constants.contains(&value) => {
                to_f32(value).to_string().parse().map_or(value, from_double)
            }
            None => F80::from_f32(f32::from_le_bytes(std::array::from_fn(|at| memory[at]))).value,
        }
    }

    fn operate(&self, operation: Operation, destination: F80, source: F80) -> F80 {
        match self.mistake.floats {
            Floats::X87 | Floats::Precision(_) => {
                operation.apply(destination, source, self.fpu.control()).value
            }
            Floats::F32 => from_single(native(operation, to_f32(destination), to_f32(source))),
            _ => from_double(native(operation, to_f64(destination), to_f64(source))),
        }
    }

    fn convert(&self, x: F80) -> Option<i64> {
        let half = from_single(0.5).with_sign(x.is_negative());
        let chopping = ControlWord::PC64.with_rounding(Rounding::Chop);
        Some(match self.mistake.conversion {
            Conversion::X87 => return None,
            Conversion::Saturating => (to_double(x, Rounding::Chop) as i32).into(),
            Conversion::Indefinite => x.to_i32(Rounding::Chop).value.into(),
            Conversion::NearestEven => x.to_i64(Rounding::Nearest).value,
            Conversion::NearestAway => pc24::ftol(x.add(half, chopping).value),
            Conversion::Floor => x.to_i64(Rounding::Down).value,
            Conversion::Truncating => pc24::ftol(x),
        })
    }

    /// Runs the instruction on the model, then replaces its results.
    fn function(&mut self, function: Function, step: usize) {
        let (x, y) = (self.fpu.st(0), self.fpu.st(1));
        let top = self.fpu.status().top();
        self.fpu.execute(Instruction::Function(function), &mut [], &mut Eflags::default());
        let pushed = function.pushes() && self.fpu.status().top() != top;
        let single = |value: f32| f64::from(value);
        let replaced = match (function, self.mistake.trig) {
            (Function::Fsqrt, _)
                if matches!(self.mistake.floats, Floats::X87 | Floats::Precision(_)) =>
            {
                None
            }
            (Function::Fsqrt, _) => Some((to_f64(x).sqrt(), None)),
            (Function::Fsin, Trig::Single) => Some((single(to_f32(x).sin()), None)),
            (Function::Fcos, Trig::Single) => Some((single(to_f32(x).cos()), None)),
            (Function::Fpatan, Trig::Single) => Some((single(to_f32(y).atan2(to_f32(x))), None)),
            (_, Trig::X87) => None,
            _ => function
                .is_transcendental()
                .then(|| library_function(function, to_f64(x), to_f64(y))),
        };
        let early = function.is_transcendental()
            && [EarlyStore::All, EarlyStore::AtStep(step)].contains(&self.mistake.early);
        for index in 0..=u8::from(pushed) {
            let library = replaced
                .map(|(first, second)| second.filter(|_| pushed && index == 0).unwrap_or(first));
            let value = self.held(library.map_or(self.fpu.st(index), from_double));
            self.fpu.set_st(index, if early { from_single(to_f32(value)) } else { value });
        }
    }
}

impl Arithmetic for Mistaken {
    fn reset(&mut self, control: ControlWord) {
        self.fpu = Fpu::new(match self.mistake.floats {
            Floats::Precision(precision) => control.with_precision(precision),
            _ => control,
        });
        self.unrounded.clear();
    }

    fn execute(&mut self, x87: &X87, memory: &mut [u8], eflags: &mut Eflags) {
        let (instruction, top) = (x87.instruction(), self.fpu.st(0));
        let operand = instruction.source().map(|source| self.operand(source, memory));
        match (instruction, operand) {
            (Instruction::Load(source), Some(value))
                if source != Source::Memory(Format::F64) || self.mistake.floats == Floats::F32 =>
            {
                self.fpu.push(value)
            }
            (Instruction::Arithmetic { operation, destination, pop, .. }, Some(source)) => {
                self.fpu
                    .set_st(destination, self.operate(operation, self.fpu.st(destination), source));
                (0..u8::from(pop)).for_each(|_| self.fpu.pop());
            }
            (Instruction::Compare { how, pops, .. }, Some(source)) => {
                let widened =
                    Instruction::Compare { source: Source::Memory(Format::F80), how, pops };
                self.fpu.execute(widened, &mut source.to_le_bytes(), eflags);
            }
            (Instruction::Function(function), _) => self.function(function, x87.step()),
            _ => Fpu::execute(&mut self.fpu, instruction, memory, eflags),
        }
        match instruction {
            Instruction::Store { format: Format::F32, .. }
                if self.mistake.floats == Floats::F64Throughout =>
            {
                let here = memory.as_ptr().addr();
                self.unrounded.retain(|&(place, ..)| place != here);
                self.unrounded.push((here, Format::F32.read(memory).value, top));
            }
            Instruction::Store { format: Format::I16 | Format::I32 | Format::I64, .. } => {
                if let Some(integer) = self.convert(top) {
                    memory.copy_from_slice(&integer.to_le_bytes()[..memory.len()]);
                }
            }
            _ => {}
        }
    }

    fn words(&mut self) -> (ControlWord, StatusWord) {
        self.fpu.words()
    }

    fn snapshot(&mut self) -> Fpu {
        self.fpu.clone()
    }
}
