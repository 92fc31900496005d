//! Running opcodes on an [`Fpu`].

use pc24::fpu::{Eflags, Fpu, Instruction};
use pc24::{ControlWord, F80};

pub const C0: u16 = 0x0100;
pub const C1: u16 = 0x0200;
pub const C2: u16 = 0x0400;
pub const C3: u16 = 0x4000;
/// IE and SF.
pub const UNDERFLOWED: u16 = 0x0041;
pub const OVERFLOWED: u16 = UNDERFLOWED | C1;

/// A unit that holds `values`, from ST0 down.
pub fn holding(control: ControlWord, values: &[F80]) -> Fpu {
    let mut fpu = Fpu::new(control);
    values.iter().rev().for_each(|&value| fpu.push(value));
    fpu
}

/// The instruction with these two bytes, such as `0xd9e8`.
pub fn decode(code: u16) -> Option<Instruction> {
    let [opcode, modrm] = code.to_be_bytes();
    Instruction::decode(opcode, modrm)
}

/// Every pair of bytes that decodes, with one addressing mode for each memory form.
pub fn instructions() -> impl Iterator<Item = (u16, Instruction)> {
    let codes = (0xd800..=0xdfff).filter(|code| code & 0xc0 == 0xc0 || code & 0xc7 == 0);
    codes.filter_map(|code| Some((code, decode(code)?)))
}

/// The manual's `opcode /digit`.
pub const fn slash(opcode: u16, digit: u16) -> u16 {
    opcode << 8 | digit << 3
}

pub trait Unit {
    fn run_with(&mut self, code: u16, memory: &mut [u8], eflags: &mut Eflags);

    fn run_on(&mut self, code: u16, memory: &mut [u8]) {
        self.run_with(code, memory, &mut Eflags::default());
    }

    fn run(&mut self, code: u16) {
        self.run_on(code, &mut []);
    }

    /// The `N` bytes that the instruction writes.
    fn stored<const N: usize>(&mut self, code: u16) -> [u8; N] {
        let mut memory = [0x55; N];
        self.run_on(code, &mut memory);
        memory
    }

    /// The registers in use, from ST0 down to the first empty one.
    fn stack(&self) -> Vec<F80>;

    /// The status word without the top.
    fn flags(&self) -> u16;
}

impl Unit for Fpu {
    fn run_with(&mut self, code: u16, memory: &mut [u8], eflags: &mut Eflags) {
        self.execute(decode(code).expect("it is an instruction"), memory, eflags);
    }

    fn stack(&self) -> Vec<F80> {
        (0..8).take_while(|&index| !self.is_empty(index)).map(|index| self.st(index)).collect()
    }

    fn flags(&self) -> u16 {
        self.status().bits() & !0x3800
    }
}
