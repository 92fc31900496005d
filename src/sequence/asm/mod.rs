//! The assembler: listings as disassemblers print them, matched against iced-x86's opcode tables.

mod bytes;
mod encode;
mod frame;
mod helpers;
mod line;
mod link;
mod notes;
mod operand;
mod token;

pub(super) use self::bytes::read_bytes;
pub(super) use self::frame::Frame;
pub(super) use self::line::read_code;
pub(super) use self::link::{Assembly, assemble};
pub(super) use self::token::{check_name, number, register};

/// One meaningful part of a line.
#[derive(Debug)]
pub(super) struct Statement {
    /// Absent in glue and helpers.
    line: Option<usize>,
    body: Body,
}

#[derive(Debug)]
enum Body {
    /// In lower case.
    Label(String),
    /// The address column: where the next instruction was in the original program.
    Address(u32),
    /// IDA's `var_8 = dword ptr -8`.
    Equate {
        name: String,
        size: Option<usize>,
        value: i64,
    },
    /// A row of Ghidra's table of variables. The offset is from the return address.
    StackVariable {
        name: String,
        offset: i64,
    },
    /// The operands are in lower case.
    Instruction {
        mnemonic: String,
        operands: Vec<String>,
        written: String,
    },
    Bytes(Vec<u8>),
}
