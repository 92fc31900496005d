//! From opcode bytes to instructions, after the escape opcode maps in Intel's manual.

use super::{Comparison, Condition, Format, Function, Instruction, Layout, Operation, Source};
use crate::Constant;

const ORDERED: Comparison = Comparison { quiet: false, to_eflags: false };
const QUIET: Comparison = Comparison { quiet: true, to_eflags: false };

impl Instruction {
    /// Decodes an escape opcode (`D8` to `DF`) and its ModRM byte, with 32-bit operand size.
    /// `None` if an Intel CPU would refuse them.
    pub fn decode(opcode: u8, modrm: u8) -> Option<Self> {
        let (group, index) = (modrm / 8 % 8, modrm % 8);
        if modrm < 0xc0 { memory_form(opcode, group) } else { register_form(opcode, group, index) }
    }

    /// The instruction that the same bytes are with 16-bit operand size.
    pub fn with_16_bit_operands(self) -> Self {
        match self {
            Self::LoadState(layout) => Self::LoadState(Layout { wide: false, ..layout }),
            Self::StoreState(layout) => Self::StoreState(Layout { wide: false, ..layout }),
            other => other,
        }
    }
}

/// The row that `D8`, `DA`, `DC` and `DE` share: six operations and two comparisons.
fn arithmetic(group: u8, destination: u8, source: Source, pop: bool) -> Instruction {
    let operation = match group {
        0 => Operation::Add,
        1 => Operation::Multiply,
        2 | 3 => return Instruction::Compare { source, how: ORDERED, pops: group - 2 },
        4 => Operation::Subtract,
        5 => Operation::SubtractReversed,
        6 => Operation::Divide,
        _ => Operation::DivideReversed,
    };
    Instruction::Arithmetic { operation, destination, source, pop }
}

fn memory_form(opcode: u8, group: u8) -> Option<Instruction> {
    use Instruction::{Load, LoadControl, LoadState, StoreControl, StoreState, StoreStatus};
    let format = match opcode {
        0xd8 | 0xd9 => Format::F32,
        0xda | 0xdb => Format::I32,
        0xdc | 0xdd => Format::F64,
        0xde | 0xdf => Format::I16,
        _ => return None,
    };
    let store = |format, pop| Instruction::Store { format, pop, truncate: false };
    let truncated = |format| Instruction::Store { format, pop: true, truncate: true };
    let layout = Layout { wide: true, registers: opcode == 0xdd };
    Some(match (opcode, group) {
        (0xd8 | 0xda | 0xdc | 0xde, _) => arithmetic(group, 0, Source::Memory(format), false),
        (_, 0) => Load(Source::Memory(format)),
        (0xdb | 0xdf, 1) => truncated(format),
        (0xdd, 1) => truncated(Format::I64),
        (_, 2 | 3) => store(format, group == 3),
        (0xd9 | 0xdd, 4) => LoadState(layout),
        (0xd9 | 0xdd, 6) => StoreState(layout),
        (0xd9, 5) => LoadControl,
        (0xd9, 7) => StoreControl,
        (0xdb, 5) => Load(Source::Memory(Format::F80)),
        (0xdb, 7) => store(Format::F80, true),
        (0xdd, 7) => StoreStatus,
        (0xdf, 4) => Load(Source::Memory(Format::Bcd)),
        (0xdf, 5) => Load(Source::Memory(Format::I64)),
        (0xdf, 6) => store(Format::Bcd, true),
        (0xdf, 7) => store(Format::I64, true),
        _ => return None,
    })
}

fn register_form(opcode: u8, group: u8, index: u8) -> Option<Instruction> {
    use Instruction::{ConditionalMove, Copy, CopyUnchecked, Exchange, Free, Load};
    let source = Source::Register(index);
    let compare = |how, pops| Instruction::Compare { source, how, pops };
    Some(match (opcode, group, index) {
        (0xd8, ..) | (0xdc, 2 | 3, _) => arithmetic(group, 0, source, false),
        (0xde, 2, _) => compare(ORDERED, 1),
        (0xde, 3, 1) => compare(ORDERED, 2),
        (0xde, 3, _) => return None,
        // With ST(i) as the destination, the plain and the reversed encodings trade places.
        (0xdc | 0xde, ..) => {
            let group = if group < 4 { group } else { group ^ 1 };
            arithmetic(group, index, Source::Register(0), opcode == 0xde)
        }
        (0xd9, 0, _) => Load(source),
        (0xd9 | 0xdd | 0xdf, 1, _) => Exchange(index),
        (0xd9, 2, 0) | (0xdb, 4, 0 | 1 | 4) => Instruction::Nothing,
        (0xd9, 3, _) => CopyUnchecked { to: index },
        (0xd9, 4.., _) => return implied_operands(group, index),
        (0xda | 0xdb, 0..=3, _) => {
            use Condition::{Below, BelowOrEqual, Equal, Unordered};
            let condition = [Below, Equal, BelowOrEqual, Unordered][usize::from(group)];
            ConditionalMove { from: index, condition, when: opcode == 0xda }
        }
        (0xda, 5, 1) => compare(QUIET, 2),
        (0xdb, 4, 2) => Instruction::ClearExceptions,
        (0xdb, 4, 3) => Instruction::Initialize,
        (0xdb | 0xdf, 5 | 6, _) => {
            compare(Comparison { quiet: group == 5, to_eflags: true }, u8::from(opcode == 0xdf))
        }
        (0xdd | 0xdf, 0, _) => Free { register: index, pop: opcode == 0xdf },
        (0xdd, 2, _) => Copy { to: index, pop: false },
        (0xdd, 3, _) | (0xdf, 2 | 3, _) => Copy { to: index, pop: true },
        (0xdd, 4 | 5, _) => compare(QUIET, group - 4),
        (0xdf, 4, 0) => Instruction::StoreStatus,
        _ => return None,
    })
}

/// `D9 E0` to `D9 FF`.
fn implied_operands(group: u8, index: u8) -> Option<Instruction> {
    use Constant::{LnTwo, Log2E, Log2Ten, Log10Two, One, Pi, Zero};
    use Function::*;
    let column = usize::from(index);
    Some(match (group, index) {
        (4, 0 | 1) => Instruction::Function([Fchs, Fabs][column]),
        (4, 4) => Instruction::Compare { source: Source::Constant(Zero), how: ORDERED, pops: 0 },
        (4, 5) => Instruction::Examine,
        (5, 0..7) => Instruction::Load(Source::Constant(
            [One, Log2Ten, Log2E, Pi, Log10Two, LnTwo, Zero][column],
        )),
        (6, 0..6) => Instruction::Function([F2xm1, Fyl2x, Fptan, Fpatan, Fxtract, Fprem1][column]),
        (6, 6) => Instruction::Rotate(7),
        (6, 7) => Instruction::Rotate(1),
        (7, _) => Instruction::Function(
            [Fprem, Fyl2xp1, Fsqrt, Fsincos, Frndint, Fscale, Fsin, Fcos][column],
        ),
        _ => return None,
    })
}
