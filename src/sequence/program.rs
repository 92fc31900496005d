//! A sequence's machine code, and the decoded form that the interpreter runs.

use std::ops::Range;

use iced_x86::{ConditionCode, Formatter, IntelFormatter, MemorySizeOptions};
use pc24::fpu::{Instruction, Needs};

use super::asm::{self, Statement};
use super::layout::{self, MemoryMap};
use super::{Flaw, Names, Shape, decode, glue};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Width {
    Byte = 1,
    Word = 2,
    Dword = 4,
}

impl Width {
    #[inline(always)]
    pub fn bits(self) -> u32 {
        8 * self as u32
    }

    #[inline(always)]
    pub fn mask(self) -> u32 {
        u32::MAX >> (32 - self.bits())
    }

    /// `value` as a signed number of this width.
    #[inline(always)]
    pub fn signed(self, value: u32) -> i32 {
        (value << (32 - self.bits())) as i32 >> (32 - self.bits())
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Address {
    /// An offset in the image that was found to be accessible when the code was decoded.
    Fixed(u32),
    /// An absent register is [`Address::NO_REGISTER`].
    Computed { base: u8, index: u8, scale: u8, displacement: u32 },
}

impl Address {
    /// The number of a ninth register that always holds zero.
    pub const NO_REGISTER: u8 = 8;
}

#[derive(Clone, Copy, Debug)]
#[repr(u8)]
pub enum Operand {
    /// `shift` is 8 for AH and its kin.
    Register {
        number: u8,
        shift: u8,
    },
    Memory(Address),
    Immediate(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Alu {
    Add,
    Adc,
    Sub,
    Sbb,
    And,
    Or,
    Xor,
    Cmp,
    Test,
    Inc,
    Dec,
    Neg,
    Not,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shift {
    Left,
    Right,
    Arithmetic,
    RotateLeft,
    RotateRight,
}

/// An x87 instruction that decoding has accepted. Only decoding can make one, and the host engine
/// relies on that.
#[derive(Clone, Copy, Debug)]
pub struct X87 {
    pub(super) instruction: Instruction,
    encoding: [u8; 2],
    step: u16,
    needs: Needs,
    memory_size: u8,
    writes_memory: bool,
}

impl X87 {
    #[inline(always)]
    pub(super) fn new(instruction: Instruction, encoding: [u8; 2], step: usize) -> Self {
        let (needs, step) = (instruction.needs(), step as u16);
        Self {
            instruction,
            encoding,
            step,
            needs,
            memory_size: instruction.memory_size() as u8,
            writes_memory: instruction.writes_memory(),
        }
    }

    /// Itself, with all that follows from having `shape` in a form that the compiler can see.
    #[inline(always)]
    pub(crate) fn known_as(&self, shape: Shape) -> Self {
        debug_assert!(
            shape.instruction().is_none_or(|instruction| instruction == self.instruction)
        );
        match shape.instruction() {
            Some(instruction) => Self::new(instruction, self.encoding, self.step.into()),
            None => *self,
        }
    }

    #[inline(always)]
    pub fn instruction(&self) -> Instruction {
        self.instruction
    }

    /// The escape opcode and the ModRM byte. A memory operand's mode and base are cleared.
    #[inline(always)]
    pub fn encoding(&self) -> [u8; 2] {
        self.encoding
    }

    /// Its number in the program.
    #[inline(always)]
    pub fn step(&self) -> usize {
        self.step.into()
    }

    #[inline(always)]
    pub fn needs(&self) -> Needs {
        self.needs
    }

    #[inline(always)]
    pub fn memory_size(&self) -> usize {
        self.memory_size.into()
    }

    #[inline(always)]
    pub fn writes_memory(&self) -> bool {
        self.writes_memory
    }
}

/// What an instruction does. Targets are step numbers.
#[derive(Clone, Copy, Debug)]
#[repr(u8)]
pub enum Action {
    X87(X87, Option<Address>),
    /// `fnstsw ax`.
    StatusToAx,
    Nothing,
    Move(Operand, Operand),
    /// `movzx`, `movsx`, `cbw` and `cwde`.
    Extend {
        to: Operand,
        from: Operand,
        from_width: Width,
        signed: bool,
    },
    /// `cwd` and `cdq`.
    SpreadSign,
    LoadAddress(Operand, Address),
    Exchange(Operand, Operand),
    Push(Operand),
    Pop(Operand),
    Leave,
    Alu(Alu, Operand, Operand),
    Shift(Shift, Operand, Operand),
    /// `shld` and `shrd`.
    DoubleShift {
        left: bool,
        to: Operand,
        from: Operand,
        count: Operand,
    },
    /// `imul` with two or three operands.
    Multiply(Operand, Operand, Operand),
    /// `mul` and `imul` into the accumulator pair.
    WideMultiply {
        signed: bool,
        by: Operand,
    },
    Divide {
        signed: bool,
        by: Operand,
    },
    Sahf,
    Lahf,
    Set(ConditionCode, Operand),
    ConditionalMove(ConditionCode, Operand, Operand),
    Jump(u32),
    Branch(ConditionCode, u32),
    /// `loop` decrements ECX and jumps unless it is zero; `jecxz` jumps if it is.
    CountBranch {
        decrement: bool,
        target: u32,
    },
    Call {
        target: u32,
        return_address: u32,
    },
    Return {
        released: u32,
    },
    /// `movsd` from memory into an XMM register.
    LoadXmm(u8, Address),
    /// `movsd` from an XMM register into memory.
    StoreXmm(Address, u8),
    /// `cvttsd2si` from an XMM register.
    TruncateXmm(Operand, u8),
    /// `cvttsd2si` from memory.
    TruncateMemory(Operand, Address),
    /// The jump that ends a case.
    Exit,
}

#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub action: Action,
    pub shape: Shape,
    /// The size of the integer operands.
    pub width: Width,
}

/// An instruction, for people and for Unicorn's checks.
#[derive(Debug)]
pub struct Listed {
    pub decoded: iced_x86::Instruction,
    /// The line of the file, unless the instruction is glue or belongs to a helper.
    pub line: Option<usize>,
    pub(super) written: Option<String>,
}

impl Listed {
    pub fn text(&self) -> String {
        self.written.clone().unwrap_or_else(|| {
            let mut formatter = IntelFormatter::new();
            let options = formatter.options_mut();
            options.set_hex_prefix("0x");
            options.set_hex_suffix("");
            options.set_uppercase_hex(false);
            options.set_space_after_operand_separator(true);
            options.set_memory_size_options(MemorySizeOptions::Always);
            let mut text = String::new();
            formatter.format(&self.decoded, &mut text);
            text
        })
    }
}

#[derive(Debug)]
pub struct Program {
    /// All the code, to be put at [`layout::CODE`]: glue, the sequence's own, and helpers.
    pub bytes: Vec<u8>,
    /// The sequence's own part of `bytes`. A `ret` outside any call goes to its end.
    pub own: Range<usize>,
    pub steps: Vec<Step>,
    /// One entry for each step.
    pub listing: Vec<Listed>,
    pub memory: MemoryMap,
}

impl Program {
    pub(super) fn build(names: &Names, statements: Vec<Statement>) -> Result<Self, Flaw> {
        let assembly =
            asm::assemble(names, &glue::prologue(names)?, statements, &glue::epilogue(names)?)?;
        let memory = MemoryMap::new(names);
        let listing = decode::split(&assembly)?;
        let steps = decode::steps(&assembly.bytes, &listing, &memory)?;
        Ok(Self { bytes: assembly.bytes, own: assembly.own, steps, listing, memory })
    }

    /// The return address that is on the stack when a case starts.
    pub fn final_return(&self) -> u32 {
        layout::CODE + self.own.end as u32
    }

    /// The number of the step that starts at `address`.
    pub fn step_at(&self, address: u32) -> Option<usize> {
        decode::step_at(&self.listing, address)
    }

    /// The x87 instructions, with their step numbers.
    pub fn x87(&self) -> impl Iterator<Item = (usize, Instruction)> {
        self.steps.iter().enumerate().filter_map(|(index, step)| match step.action {
            Action::X87(x87, _) => Some((index, x87.instruction)),
            _ => None,
        })
    }

    pub fn uses_xmm(&self) -> bool {
        let uses = |step: &Step| {
            matches!(
                step.action,
                Action::LoadXmm(..) | Action::StoreXmm(..) | Action::TruncateXmm(..)
            )
        };
        self.steps.iter().any(uses)
    }

    /// Whether an instruction can show what an empty x87 register contains.
    pub fn reveals_empty_registers(&self) -> bool {
        use Instruction::{Examine, LoadState, StoreState};
        self.x87().any(|(_, x87)| matches!(x87, Examine | LoadState(_) | StoreState(_)))
    }
}
