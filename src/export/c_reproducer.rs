//! A witness as a C file that checks the x87 it runs on.
//!
//! It holds the x87 instructions that the case executed, in order, each with its own operand in
//! one buffer. `[esi+disp32]` means `[rsi+disp32]` in 64-bit code, so the same bytes serve both.

use std::fmt::Write;

use anyhow::Result;
use pc24::fpu::{Eflags, Instruction, Layout};

use super::{fill, literal};
use crate::engine::{Kind, Lineup};
use crate::provenance::host_is_judge;
use crate::sequence::Action;
use crate::verdict::Panel;
use crate::witness::Witness;

#[derive(Default)]
struct Program {
    assembly: String,
    memory: Vec<u8>,
    checks: String,
}

impl Program {
    fn emit(&mut self, bytes: &[u8]) {
        let bytes: Vec<_> = bytes.iter().map(|byte| format!("{byte:#04x}")).collect();
        let _ = writeln!(self.assembly, "        \".byte {}\\n\"", bytes.join(","));
    }

    /// Emits an instruction whose operand starts as `contents`, and gives the operand's offset.
    fn emit_with_operand(
        &mut self,
        prefix: &[u8],
        [opcode, modrm]: [u8; 2],
        contents: &[u8],
    ) -> usize {
        const ESI_WITH_DISPLACEMENT: u8 = 0b10_000_110;
        let offset = self.memory.len();
        self.memory.extend(contents);
        self.emit(
            &[prefix, &[opcode, modrm | ESI_WITH_DISPLACEMENT], &(offset as u32).to_le_bytes()]
                .concat(),
        );
        offset
    }

    fn check(&mut self, what: &str, offset: usize, expected: &[u8]) {
        let digits = hex::encode(expected.iter().rev().copied().collect::<Vec<_>>());
        let _ = writeln!(self.checks, "    {{{}, {offset}, \"{digits}\"}},", literal(what));
    }
}

const FLDCW: [u8; 2] = [0xd9, 0x28];
const FNSTSW: [u8; 2] = [0xdd, 0x38];
const FNSAVE: [u8; 2] = [0xdd, 0x30];
const MOV_FROM_AH: [u8; 2] = [0x88, 0x20];
const MOV_AH: u8 = 0xb4;
const SAHF: u8 = 0x9e;
const LAHF: u8 = 0x9f;

pub fn c_reproducer(witness: &Witness) -> Result<String> {
    let (sequence, case) = witness.observation.restore()?;
    let judge = if host_is_judge() { Kind::Host } else { Kind::Model };
    let trace = Panel::new(&sequence, &Lineup::of(&[judge]))
        .trace(judge, case.borrowed())?
        .unwrap_or_default();
    let mut program = Program::default();
    program.emit_with_operand(&[], FLDCW, &case.control.bits().to_le_bytes());
    let mut eflags = Eflags::default();
    for moment in &trace {
        let before = std::mem::replace(&mut eflags, moment.eflags);
        let Action::X87(x87, address) = sequence.program.steps[moment.step].action else {
            continue;
        };
        let (text, instruction) = (sequence.instruction_text(moment.step), x87.instruction());
        let compares_to_eflags =
            matches!(instruction, Instruction::Compare { how, .. } if how.to_eflags);
        if compares_to_eflags || matches!(instruction, Instruction::ConditionalMove { .. }) {
            program.emit(&[MOV_AH, before.to_bits() as u8, SAHF]);
        }
        let prefix = matches!(instruction, Instruction::LoadState(layout) | Instruction::StoreState(layout) if !layout.wide).then_some(0x66);
        if address.is_none() {
            program.emit(&x87.encoding());
        } else if x87.writes_memory() {
            let offset = program.emit_with_operand(
                prefix.as_slice(),
                x87.encoding(),
                &vec![0; moment.operand.len()],
            );
            let skipped = if let Instruction::StoreState(layout) = instruction {
                layout.pointers()
            } else {
                0..0
            };
            for part in [0..skipped.start, skipped.end..moment.operand.len()]
                .into_iter()
                .filter(|part| !part.is_empty())
            {
                program.check(
                    &format!("what `{text}` stores"),
                    offset + part.start,
                    &moment.operand[part],
                );
            }
        } else {
            program.emit_with_operand(prefix.as_slice(), x87.encoding(), &moment.operand);
        }
        if compares_to_eflags {
            program.emit(&[LAHF]);
            let offset = program.emit_with_operand(&[], MOV_FROM_AH, &[0]);
            program.check(
                &format!("the flags after `{text}`"),
                offset,
                &[moment.eflags.to_bits() as u8],
            );
        }
        let offset = program.emit_with_operand(&[], FNSTSW, &[0; 2]);
        program.check(
            &format!("the status word after `{text}`"),
            offset,
            &moment.fpu.status().bits().to_le_bytes(),
        );
    }
    let image = program.emit_with_operand(&[], FNSAVE, &[0; Layout::FULL.size()]);
    let last = trace.last().map_or(pc24::fpu::Fpu::new(case.control), |moment| moment.fpu.clone());
    program.check("the last control word", image, &last.control().bits().to_le_bytes());
    program.check(
        "the last tag word",
        image + Layout::FULL.field(2),
        &last.tag_word().to_le_bytes(),
    );
    for index in (0..8).filter(|&index| !last.is_empty(index)) {
        program.check(
            &format!("the last st{index}"),
            image + Layout::FULL.register(index),
            &last.st(index).to_le_bytes(),
        );
    }
    let memory: Vec<_> = program
        .memory
        .chunks(20)
        .map(|row| row.iter().map(|byte| format!("{byte},")).collect::<String>())
        .collect();
    let values = [
        ("VERDICT", &literal(&witness.verdict.divergence.to_string())),
        ("MEMORY", &memory.join("\n    ")),
        ("CHECKS", &program.checks),
        ("ASSEMBLY", &program.assembly),
    ];
    Ok(fill(
        include_str!("templates/reproducer.c.in"),
        &values.map(|(name, value)| (name, value.as_str())),
    ))
}
