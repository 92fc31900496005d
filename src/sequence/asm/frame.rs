//! What the code says of its stack frame, and so where disassemblers' stack variables lie.

use std::collections::HashSet;

use super::{Body, Statement, token};

#[derive(Debug, Default)]
pub struct Frame {
    /// The code starts with `push ebp; mov ebp, esp`.
    pub has_pointer: bool,
    /// It returns and does not realign the stack, so its first ESP is the one that names count from.
    pub is_whole: bool,
    /// The words of every operand that has ESP or EBP.
    on_stack: HashSet<String>,
}

impl Frame {
    pub fn of(statements: &[Statement]) -> Self {
        let (mut lines, mut bytes) = (Vec::new(), Vec::<u8>::new());
        for statement in statements {
            match &statement.body {
                Body::Instruction { mnemonic, operands, .. } => {
                    lines.push(format!("{mnemonic} {}", operands.join(",")))
                }
                Body::Bytes(more) if lines.is_empty() => bytes.extend(more),
                _ => {}
            }
        }
        // Compilers schedule x87 instructions between the two, and pad for hot patching before them.
        let opening = lines.iter().filter(|line| !line.starts_with('f') && *line != "mov edi,edi");
        let has = |start| lines.iter().any(|line| line.starts_with(start));
        let operands = lines.iter().flat_map(|line| line.split(','));
        let words = (operands.filter(|operand| operand.contains("esp") || operand.contains("ebp")))
            .flat_map(|operand| operand.split(|c: char| !c.is_alphanumeric() && c != '_'));
        Self {
            on_stack: words.map(String::from).collect(),
            has_pointer: opening.take(2).eq(["push ebp", "mov ebp,esp"])
                || matches!(bytes[..], [0x55, 0x8b, 0xec, ..] | [0x55, 0x89, 0xe5, ..]),
            is_whole: has("ret ") && !has("and esp,"),
        }
    }

    /// The offset from the first ESP of IDA's `var_8` or `arg_0`, or Ghidra's `local_8`.
    pub fn offset(&self, name: &str) -> Option<i32> {
        let (kind, digits) =
            name.split_once('_').filter(|_| self.is_whole && self.on_stack.contains(name))?;
        let number = i32::from(i16::try_from(token::bare_hex(digits)?).ok()?);
        match kind {
            "var" if self.has_pointer => Some(-4 - number),
            "var" | "local" => Some(-number),
            "arg" => Some(4 + number),
            _ => None,
        }
    }
}
