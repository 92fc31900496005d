//! The commonest instructions, each with a number of its own.
//!
//! The interpreter dispatches once on a step's shape, and passes what the shape implies to the
//! general code as constants. The compiler then removes the dispatches inside that code.

use pc24::fpu::{Comparison, Format, Instruction, Operation, Source};

use super::{Action, Operand, Width};

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray)]
pub enum Shape {
    LoadF32,
    StoreF32,
    StorePopF32,
    StorePopF80,
    StorePopI64,
    AddF32,
    SubtractF32,
    MultiplyF32,
    ComparePopF32,
    LoadControl,
    StoreControl,
    OtherX87,
    /// `mov` of a whole register from memory, to memory, and from another.
    Fetch,
    Put,
    Copy,
    /// Any other `mov`.
    Move,
    /// Integer arithmetic and logic on a register and an immediate.
    Adjust,
    Push,
    Branch,
    Nothing,
    Other,
}

impl Shape {
    /// The x87 instruction that has this shape, if just one has.
    #[inline(always)]
    pub const fn instruction(self) -> Option<Instruction> {
        const SINGLE: Source = Source::Memory(Format::F32);
        const fn store(format: Format, pop: bool) -> Instruction {
            Instruction::Store { format, pop, truncate: false }
        }
        const fn arithmetic(operation: Operation) -> Instruction {
            Instruction::Arithmetic { operation, destination: 0, source: SINGLE, pop: false }
        }
        Some(match self {
            Self::LoadF32 => Instruction::Load(SINGLE),
            Self::StoreF32 => store(Format::F32, false),
            Self::StorePopF32 => store(Format::F32, true),
            Self::StorePopF80 => store(Format::F80, true),
            Self::StorePopI64 => store(Format::I64, true),
            Self::AddF32 => arithmetic(Operation::Add),
            Self::SubtractF32 => arithmetic(Operation::Subtract),
            Self::MultiplyF32 => arithmetic(Operation::Multiply),
            Self::ComparePopF32 => Instruction::Compare {
                source: SINGLE,
                how: Comparison { quiet: false, to_eflags: false },
                pops: 1,
            },
            Self::LoadControl => Instruction::LoadControl,
            Self::StoreControl => Instruction::StoreControl,
            _ => return None,
        })
    }

    pub(super) fn of(action: Action, width: Width) -> Self {
        let mut shapes = <Self as strum::VariantArray>::VARIANTS.iter().copied();
        match (action, width) {
            (Action::X87(x87, _), _) => shapes
                .find(|shape| shape.instruction() == Some(x87.instruction))
                .unwrap_or(Self::OtherX87),
            (Action::Move(Operand::Register { .. }, Operand::Memory(_)), Width::Dword) => {
                Self::Fetch
            }
            (Action::Move(Operand::Memory(_), Operand::Register { .. }), Width::Dword) => Self::Put,
            (Action::Move(Operand::Register { .. }, Operand::Register { .. }), Width::Dword) => {
                Self::Copy
            }
            (Action::Move(..), _) => Self::Move,
            (Action::Alu(_, Operand::Register { .. }, Operand::Immediate(_)), _) => Self::Adjust,
            (Action::Push(_), _) => Self::Push,
            (Action::Branch(..), _) => Self::Branch,
            (Action::Nothing, _) => Self::Nothing,
            _ => Self::Other,
        }
    }
}
