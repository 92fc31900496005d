//! The guest loop: for each row of a table, set a case up, run the sequence, and copy its outputs.

use std::sync::Arc;

use anyhow::Result;
use iced_x86::code_asm::*;
use pc24::{ControlWord, StatusWord};

use crate::cases::Case;
use crate::machine::{Ending, Outcome};
use crate::sequence::layout::{CODE, STACK_TOP};
use crate::sequence::{Action, Sequence, Variable};
use crate::value::Bits;

/// The address of the current row, then that of the table's end, then the table.
pub const CELLS: u32 = 0xe081_0000;
const CURSOR: u32 = CELLS;
const END: u32 = CELLS + 4;
const TABLE: u32 = CELLS + 16;
pub const CELLS_BYTES: u32 = 256 << 10;

/// Work that the loop skips unless a case could tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Needs {
    /// Zero the x87 data registers.
    pub scrub: bool,
    /// Zero this much of the stack.
    pub stack_bytes: u32,
}

/// A value's place in a row.
struct Column {
    offset: usize,
    address: u32,
    size: usize,
    mask: Bits,
}

impl Column {
    /// The offsets of its dwords, and of the word that may follow them.
    fn pieces(&self) -> impl Iterator<Item = (u32, bool)> {
        (0..self.size).step_by(4).map(|at| (at as u32, at + 4 <= self.size))
    }
}

/// A row starts with the control word that goes in, then the status and control words that come out.
const STATUS_OUT: usize = 2;
const CONTROL_OUT: usize = 4;
const HEADER: usize = 8;

pub struct Harness {
    pub sequence: Arc<Sequence>,
    pub needs: Needs,
    /// The sequence's code with the loop behind it, on the same page if they fit, where Unicorn
    /// chains the jumps between them.
    pub code: Vec<u8>,
    pub entry: u32,
    inputs: Vec<Column>,
    outputs: Vec<Column>,
    row_bytes: usize,
}

impl Harness {
    pub fn new(sequence: &Arc<Sequence>, needs: Needs) -> Result<Self> {
        let mut row_bytes = HEADER;
        let mut column = |&Variable { address, ty, .. }: &Variable| {
            let offset = row_bytes;
            row_bytes += ty.size().next_multiple_of(4);
            Column { offset, address, size: ty.size(), mask: ty.mask() }
        };
        let inputs = sequence.names.input_variables().map(&mut column).collect();
        let outputs = sequence.names.output_variables().map(&mut column).collect();
        let mut code = sequence.program.bytes.clone();
        let resume = code.len();
        for (step, listed) in sequence.program.steps.iter().zip(&sequence.program.listing) {
            if matches!(step.action, Action::Exit) {
                let after = (listed.decoded.next_ip32() - CODE) as usize;
                code[after - 4..after].copy_from_slice(&((resume - after) as u32).to_le_bytes());
            }
        }
        let mut harness =
            Self { sequence: sequence.clone(), needs, code, entry: 0, inputs, outputs, row_bytes };
        harness.append(Self::finish_case)?;
        harness.entry = CODE + harness.code.len() as u32;
        harness.append(Self::start_case)?;
        Ok(harness)
    }

    fn append(
        &mut self,
        write: fn(&Self, &mut CodeAssembler) -> Result<(), IcedError>,
    ) -> Result<()> {
        let mut assembler = CodeAssembler::new(32)?;
        write(self, &mut assembler)?;
        self.code.extend(assembler.assemble(u64::from(CODE) + self.code.len() as u64)?);
        Ok(())
    }

    /// Falls through to the next case, or halts.
    fn finish_case(&self, a: &mut CodeAssembler) -> Result<(), IcedError> {
        a.mov(ebx, dword_ptr(CURSOR))?;
        a.fnstsw(word_ptr(ebx + STATUS_OUT))?;
        a.fnstcw(word_ptr(ebx + CONTROL_OUT))?;
        for column in &self.outputs {
            for (at, whole) in column.pieces() {
                copy(a, ebx + column.offset + at, ptr(column.address + at), whole)?;
            }
        }
        a.add(ebx, self.row_bytes as u32)?;
        a.mov(dword_ptr(CURSOR), ebx)?;
        a.cmp(ebx, dword_ptr(END))?;
        // `jb` over the `hlt`.
        a.db(&[0x72, 0x01])?;
        a.hlt()
    }

    fn start_case(&self, a: &mut CodeAssembler) -> Result<(), IcedError> {
        let (names, program) = (&self.sequence.names, &self.sequence.program);
        a.mov(ebx, dword_ptr(CURSOR))?;
        // Eight pushes reach every register, wherever the top is.
        for _ in 0..8 * usize::from(self.needs.scrub) {
            a.fldz()?;
        }
        a.fninit()?;
        a.fldcw(word_ptr(ebx))?;
        for depth in (1..=self.needs.stack_bytes.div_ceil(4)).rev() {
            a.mov(dword_ptr(STACK_TOP - 4 * depth), 0)?;
        }
        let is_input = |output: &&Variable| {
            names
                .input_variables()
                .any(|input| input.address == output.address && input.ty == output.ty)
        };
        let zeroed = names
            .output_variables()
            .filter(|output| !is_input(output))
            .map(|output| (output.address, output.ty.size(), 0));
        let presets = names
            .presets
            .iter()
            .map(|preset| (preset.variable.address, preset.variable.ty.size(), preset.value));
        for (address, size, value) in
            zeroed.chain([(STACK_TOP, 4, program.final_return().into())]).chain(presets)
        {
            for (at, whole) in (Column { offset: 0, address, size, mask: 0 }).pieces() {
                let piece = (value >> (8 * at)) as u32;
                if whole {
                    a.mov(dword_ptr(address + at), piece)
                } else {
                    a.mov(word_ptr(address + at), u32::from(piece as u16))
                }?;
            }
        }
        for column in &self.inputs {
            for (at, whole) in column.pieces() {
                copy(a, ptr(column.address + at), ebx + column.offset + at, whole)?;
            }
        }
        if program.uses_xmm() {
            for register in [xmm0, xmm1, xmm2, xmm3, xmm4, xmm5, xmm6, xmm7] {
                a.xorps(register, register)?;
            }
        }
        // Testing 1 clears every arithmetic flag, and `mov` leaves them so.
        a.mov(eax, 1)?;
        a.test(eax, eax)?;
        for register in [eax, ecx, edx, ebx, ebp, esi, edi] {
            a.mov(register, 0)?;
        }
        a.mov(esp, STACK_TOP)?;
        a.jmp(u64::from(CODE))
    }

    /// How many rows fit in the table.
    pub fn capacity(&self) -> usize {
        (CELLS + CELLS_BYTES - TABLE) as usize / self.row_bytes
    }

    /// Makes `cells` what the guest's memory at `CELLS` must hold to run `cases`. It is left 16
    /// bytes longer than that, so that any value can be moved whole.
    pub fn write_cells<'a>(
        &self,
        cells: &mut Vec<u8>,
        cases: impl ExactSizeIterator<Item = Case<'a>>,
    ) -> usize {
        let (start, end) =
            ((TABLE - CELLS) as usize, (TABLE - CELLS) as usize + cases.len() * self.row_bytes);
        cells.resize(end + size_of::<Bits>(), 0);
        cells[..4].copy_from_slice(&TABLE.to_le_bytes());
        cells[4..8].copy_from_slice(&(CELLS + end as u32).to_le_bytes());
        for (case, row) in cases.zip((start..).step_by(self.row_bytes)) {
            cells[row..][..2].copy_from_slice(&case.control.bits().to_le_bytes());
            for (column, bits) in self.inputs.iter().zip(case.inputs) {
                cells[row + column.offset..][..size_of::<Bits>()]
                    .copy_from_slice(&bits.to_le_bytes());
            }
        }
        end
    }

    /// The answer in row `position`, once the guest has run.
    #[inline]
    pub fn read_row(&self, cells: &[u8], position: usize, outputs: &mut [Bits]) -> Ending {
        let row = &cells[(TABLE - CELLS) as usize + position * self.row_bytes..];
        for (column, output) in self.outputs.iter().zip(outputs) {
            *output =
                row[column.offset..].first_chunk().map_or(0, |&bytes| Bits::from_le_bytes(bytes))
                    & column.mask;
        }
        let word = |at: usize| u16::from_le_bytes([row[at], row[at + 1]]);
        let (control, status) = (
            ControlWord::from_bits(word(CONTROL_OUT)),
            StatusWord::from_bits_retain(word(STATUS_OUT)),
        );
        Ending { outcome: Outcome::Finished, control, status, path: 0 }
    }
}

fn copy(
    a: &mut CodeAssembler,
    to: AsmMemoryOperand,
    from: AsmMemoryOperand,
    whole: bool,
) -> Result<(), IcedError> {
    if whole {
        a.mov(eax, from).and_then(|()| a.mov(to, eax))
    } else {
        a.mov(ax, from).and_then(|()| a.mov(to, ax))
    }
}
