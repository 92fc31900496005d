//! What a formula is: a sequence's expression as a plain Rust function.

use pc24::{ControlWord, Number};

use super::Names;
use crate::value::{Bits, Type};

/// An x87 register under the case's control word.
pub type Real = Number<ControlWord>;

pub type Formula = fn(&mut Io<'_>);

/// A formula's inputs and outputs, each taken in declared order.
pub struct Io<'a> {
    names: &'a Names,
    control: ControlWord,
    inputs: &'a [Bits],
    outputs: &'a mut [Bits],
    taken: usize,
    given: usize,
}

impl<'a> Io<'a> {
    pub fn new(
        names: &'a Names,
        control: ControlWord,
        inputs: &'a [Bits],
        outputs: &'a mut [Bits],
    ) -> Self {
        Self { names, control, inputs, outputs, taken: 0, given: 0 }
    }

    pub fn control(&self) -> ControlWord {
        self.control
    }

    fn take(&mut self) -> (Type, Bits) {
        self.taken += 1;
        (self.names.inputs[self.taken - 1].variable.ty, self.inputs[self.taken - 1])
    }

    /// Loads the next inputs.
    #[inline]
    pub fn reals<const N: usize>(&mut self) -> [Real; N] {
        std::array::from_fn(|_| {
            let (ty, bits) = self.take();
            Real::new(ty.widen(bits), self.control)
        })
    }

    pub fn integers<const N: usize>(&mut self) -> [i32; N] {
        std::array::from_fn(|_| self.take().1 as i32)
    }

    pub fn booleans<const N: usize>(&mut self) -> [bool; N] {
        self.integers().map(|n| n != 0)
    }

    fn give(&mut self, bits: impl FnOnce(Type) -> Bits) {
        let ty = self.names.outputs[self.given].variable.ty;
        self.outputs[self.given] = bits(ty) & ty.mask();
        self.given += 1;
    }

    /// Stores the next outputs, each rounded to its declared type.
    pub fn store<const N: usize>(&mut self, values: [Real; N]) {
        for value in values {
            self.give(|ty| match ty {
                Type::F32 => value.to_f32().to_bits().into(),
                Type::F64 => value.to_f64().to_bits().into(),
                _ => value.to_f80().to_bits(),
            });
        }
    }

    pub fn store_integer(&mut self, value: i32) {
        self.give(|_| value as Bits);
    }
}
