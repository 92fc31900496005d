//! Cases, alone and in batches.

use pc24::ControlWord;

use crate::sequence::Names;
use crate::value::Bits;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Case<'a> {
    pub control: ControlWord,
    /// In declared order.
    pub inputs: &'a [Bits],
}

impl Case<'_> {
    pub fn owned(self) -> OwnedCase {
        OwnedCase { control: self.control, inputs: self.inputs.to_vec() }
    }

    /// As `x87diff run` takes it.
    pub fn arguments(self, names: &Names) -> String {
        let inputs = names.input_variables().zip(self.inputs);
        let mut words: Vec<_> =
            inputs.map(|(input, &bits)| format!("{}={}", input.name, input.ty.hex(bits))).collect();
        if self.control != ControlWord::PC24 {
            words.push(format!("--cw {}", self.control));
        }
        words.join(" ")
    }

    /// In hex and decimal, for messages.
    pub fn describe(self, names: &Names) -> String {
        let inputs = names.input_variables().zip(self.inputs);
        let mut parts: Vec<_> = inputs
            .map(|(input, &bits)| format!("{}={}", input.name, input.ty.show(bits)))
            .collect();
        parts.push(format!("control word {}", self.control));
        parts.join(", ")
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OwnedCase {
    pub control: ControlWord,
    pub inputs: Vec<Bits>,
}

impl OwnedCase {
    pub fn borrowed(&self) -> Case<'_> {
        Case { control: self.control, inputs: &self.inputs }
    }
}

/// Cases of one sequence.
#[derive(Clone, Debug, Default)]
pub struct Batch {
    width: usize,
    controls: Vec<ControlWord>,
    inputs: Vec<Bits>,
}

impl Batch {
    /// How many cases keep the engines' set-up negligible and the batch in the CPU's cache.
    pub const USUAL_LEN: usize = 2048;

    pub fn of(case: Case<'_>) -> Self {
        let mut batch = Self::default();
        batch.push(case);
        batch
    }

    #[inline]
    pub fn push(&mut self, case: Case<'_>) {
        self.width = case.inputs.len();
        self.controls.push(case.control);
        self.inputs.extend(case.inputs.iter().copied());
    }

    #[inline]
    pub fn case(&self, index: usize) -> Case<'_> {
        Case {
            control: self.controls[index],
            inputs: &self.inputs[index * self.width..][..self.width],
        }
    }

    pub fn inputs_mut(&mut self, index: usize) -> &mut [Bits] {
        &mut self.inputs[index * self.width..][..self.width]
    }

    pub fn cases(&self) -> impl Iterator<Item = Case<'_>> {
        (0..self.len()).map(|index| self.case(index))
    }

    pub fn len(&self) -> usize {
        self.controls.len()
    }

    pub fn is_empty(&self) -> bool {
        self.controls.is_empty()
    }

    pub fn truncate(&mut self, len: usize) {
        self.controls.truncate(len);
        self.inputs.truncate(len * self.width);
    }

    pub fn clear(&mut self) {
        self.truncate(0);
    }
}
