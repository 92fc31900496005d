//! Unicorn one instruction at a time, for traces and for cases that may not finish.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use anyhow::Result;
use iced_x86::{InstructionInfoFactory, Register};
use pc24::fpu::{Eflags, Fpu, Instruction};
use pc24::{ControlWord, F80, StatusWord};
use unicorn_engine::{RegisterX86 as Reg, Unicorn, uc_error};

use super::guest::failed;
use super::{Guest, Harness, Needs, Tuning};
use crate::cases::Batch;
use crate::engine::Results;
use crate::machine::{Ending, Moment, Outcome, Stop, Trace};
use crate::sequence::layout::{CODE, STACK_TOP};
use crate::sequence::{Action, Sequence};

const REGISTERS: [Reg; 8] =
    [Reg::EAX, Reg::ECX, Reg::EDX, Reg::EBX, Reg::ESP, Reg::EBP, Reg::ESI, Reg::EDI];

/// Runs `wanted`, and gives the trace of the last one if `tracing`.
pub fn run(
    sequence: &Arc<Sequence>,
    batch: &Batch,
    wanted: &[usize],
    results: &mut Results,
    tracing: bool,
) -> Result<Trace> {
    if wanted.is_empty() {
        return Ok(Trace::new());
    }
    let harness = Arc::new(Harness::new(sequence, Needs { scrub: true, stack_bytes: 0 })?);
    let watch = Rc::new(RefCell::new(Watch::new(sequence, tracing)));
    let mut guest = Guest::new(Tuning::Stock)?;
    let (hooked, last) = (watch.clone(), u64::from(CODE) + sequence.program.bytes.len() as u64 - 1);
    let hook = guest.unicorn.add_code_hook(CODE.into(), last, move |unicorn, address, _| {
        let mut watch = hooked.borrow_mut();
        if watch.stop.is_none() {
            watch.stop = watch.arrive(unicorn, address as u32).err();
        }
        if watch.stop.is_some() {
            let _ = unicorn.emu_stop();
        }
    });
    hook.map_err(failed)?;
    // Unless it is reset, Unicorn takes a second divide error for a double fault.
    let clean = guest.unicorn.context_init().map_err(failed)?;
    let stack = sequence.program.memory.stack().address;
    for &index in wanted {
        watch.replace(Watch::new(sequence, tracing));
        if !guest.run(&harness, batch, &[index], results)? {
            let watch = watch.borrow();
            // The hook catches every other way to stop before it happens.
            let why = watch.stop.unwrap_or(Stop::DivideError);
            results
                .record(index, |_| Ending::of(Outcome::Stopped { why, step: watch.step as u16 }));
            guest.unicorn.context_restore(&clean).map_err(failed)?;
        }
        guest
            .unicorn
            .mem_write(stack.into(), &vec![0; (STACK_TOP - stack) as usize])
            .map_err(failed)?;
    }
    Ok(std::mem::take(&mut watch.borrow_mut().trace))
}

/// Makes the interpreter's checks, from Unicorn's own registers and iced-x86's operand tables.
struct Watch {
    sequence: Arc<Sequence>,
    info: InstructionInfoFactory,
    tracing: bool,
    trace: Trace,
    /// The instruction that is running.
    step: usize,
    /// The address of its last memory operand.
    operand: u32,
    executed: u32,
    calls: Vec<u32>,
    stop: Option<Stop>,
}

fn read(unicorn: &Unicorn<'_, ()>, register: Reg) -> u32 {
    unicorn.reg_read(register).unwrap_or_default() as u32
}

impl Watch {
    fn new(sequence: &Arc<Sequence>, tracing: bool) -> Self {
        let (sequence, info) = (sequence.clone(), InstructionInfoFactory::new());
        Self {
            sequence,
            info,
            tracing,
            trace: Trace::new(),
            step: 0,
            operand: 0,
            executed: 0,
            calls: Vec::new(),
            stop: None,
        }
    }

    /// Called before the instruction at `address` runs.
    fn arrive(&mut self, unicorn: &Unicorn<'_, ()>, address: u32) -> Result<(), Stop> {
        if !ControlWord::from_bits(read(unicorn, Reg::FPCW) as u16).masks_all_exceptions() {
            return Err(Stop::UnmaskedException);
        }
        if self.tracing && self.executed > 0 {
            self.trace.extend(self.moment(unicorn));
        }
        let program = &self.sequence.program;
        self.step = program.step_at(address).ok_or(Stop::BadReturn)?;
        self.executed += 1;
        if self.executed > self.sequence.step_limit {
            return Err(Stop::StepLimit);
        }
        for used in self.info.info(&program.listing[self.step].decoded).used_memory() {
            let value = |r: Register, _, _| {
                Some(if r.is_gpr() { read(unicorn, REGISTERS[r.number()]).into() } else { 0 })
            };
            self.operand = used.virtual_address(0, value).unwrap_or_default() as u32;
            program
                .memory
                .locate(self.operand, used.memory_size().size())
                .ok_or(Stop::UndeclaredMemory)?;
        }
        match program.steps[self.step].action {
            Action::Call { return_address, .. } => self.calls.push(return_address),
            Action::Return { .. } => {
                let mut target = [0; 4];
                unicorn
                    .mem_read(self.operand.into(), &mut target)
                    .or(Err(Stop::UndeclaredMemory))?;
                if u32::from_le_bytes(target) != self.calls.pop().unwrap_or(program.final_return())
                {
                    return Err(Stop::BadReturn);
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn moment(&self, unicorn: &Unicorn<'_, ()>) -> Result<Moment, uc_error> {
        let mut fpu = Fpu::default();
        fpu.set_control(ControlWord::from_bits(read(unicorn, Reg::FPCW) as u16));
        fpu.set_status(StatusWord::from_bits_retain(read(unicorn, Reg::FPSW) as u16));
        for index in 0..8 {
            let bytes = unicorn.reg_read_long(Reg::ST0 as i32 + i32::from(index))?;
            fpu.set_st(index, F80::from_le_bytes(std::array::from_fn(|at| bytes[at])));
        }
        fpu.set_tag_word(read(unicorn, Reg::FPTAG) as u16);
        let mut operand = Vec::new();
        if let Action::X87(x87, Some(_)) = self.sequence.program.steps[self.step].action {
            operand = unicorn.mem_read_as_vec(self.operand.into(), x87.memory_size())?;
            if let Instruction::StoreState(layout) = x87.instruction() {
                operand[layout.pointers()].fill(0);
            }
        }
        let registers = REGISTERS.map(|register| read(unicorn, register));
        Ok(Moment {
            step: self.step,
            fpu,
            registers,
            eflags: Eflags::from_bits(read(unicorn, Reg::EFLAGS)),
            operand,
        })
    }
}
