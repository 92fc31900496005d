//! Runs a case: control flow, step counting, and the hand-over to the arithmetic.

use std::ops::Range;
use std::sync::Arc;

use pc24::ControlWord;
use pc24::fpu::Instruction;

use super::core::{ACCUMULATOR, Core, ECX};
use super::{Arithmetic, Ending, Moment, Outcome, Stop, Trace, alu};
use crate::cases::Case;
use crate::sequence::layout::{MemoryMap, STACK_TOP};
use crate::sequence::{
    Action, Address, Operand, Program, Sequence, Shape, Step, Variable, Width, X87,
};
use crate::value::Bits;

/// Spare bytes after the image, so that any value can be moved as 16 bytes.
const SLACK: usize = size_of::<Bits>();

/// Where a name lies in the image.
struct Slot {
    offset: usize,
    size: usize,
}

impl Slot {
    #[inline(always)]
    fn write(&self, image: &mut [u8], bits: Bits) {
        let (to, bytes) = (&mut image[self.offset..][..SLACK], bits.to_le_bytes());
        match self.size {
            4 => to[..4].copy_from_slice(&bytes[..4]),
            8 => to[..8].copy_from_slice(&bytes[..8]),
            2 => to[..2].copy_from_slice(&bytes[..2]),
            _ => to[..10].copy_from_slice(&bytes[..10]),
        }
    }

    /// Each size is read as it was written, which lets the CPU forward the store.
    #[inline(always)]
    fn read(&self, image: &[u8]) -> Bits {
        let from = &image[self.offset..][..SLACK];
        let word = |at: usize| Bits::from(u16::from_le_bytes([from[at], from[at + 1]]));
        let qword = || Bits::from(u64::from_le_bytes(std::array::from_fn(|at| from[at])));
        match self.size {
            4 => u32::from_le_bytes(std::array::from_fn(|at| from[at])).into(),
            8 => qword(),
            2 => word(0),
            _ => qword() | word(8) << 64,
        }
    }
}

/// The interpreter for one sequence.
pub struct Machine {
    sequence: Arc<Sequence>,
    core: Core,
    /// The image when a case starts, without the inputs.
    template: Vec<u8>,
    inputs: Vec<Slot>,
    outputs: Vec<Slot>,
    /// For each call in progress, the address that it pushed and the step after it.
    calls: Vec<(u32, usize)>,
}

impl Machine {
    pub fn new(sequence: &Arc<Sequence>) -> Self {
        let (names, program) = (&sequence.names, &sequence.program);
        let slot = |address, size| {
            let offset = program.memory.locate(address, size).expect("the map holds every name");
            Slot { offset, size }
        };
        let named = |variable: &Variable| slot(variable.address, variable.ty.size());
        let mut template = vec![0; program.memory.image_size() + SLACK];
        let top = slot(STACK_TOP, 4);
        top.write(&mut template, program.final_return().into());
        for preset in &names.presets {
            named(&preset.variable).write(&mut template, preset.value);
        }
        let core = Core {
            registers: [0; 16],
            xmm: vec![0; if program.uses_xmm() { 8 } else { 0 }],
            eflags: Default::default(),
            image: template.clone(),
            lowest_written: top.offset,
        };
        let (inputs, outputs) = (
            names.input_variables().map(named).collect(),
            names.output_variables().map(named).collect(),
        );
        Self { sequence: sequence.clone(), core, template, inputs, outputs, calls: Vec::new() }
    }

    pub fn sequence(&self) -> &Arc<Sequence> {
        &self.sequence
    }

    /// How many bytes below the initial ESP any case so far has written.
    pub fn stack_used(&self) -> u32 {
        STACK_TOP - self.sequence.program.memory.stack().address - self.core.lowest_written as u32
    }

    /// The integer registers as the last case left them.
    pub(super) fn registers(&self) -> &[u32] {
        &self.core.registers[..8]
    }

    /// Runs a case. The outputs of one that does not finish are zero.
    #[inline]
    pub fn run(
        &mut self,
        arithmetic: &mut impl Arithmetic,
        case: Case<'_>,
        outputs: &mut [Bits],
    ) -> Ending {
        self.run_observed(arithmetic, case, outputs, |_, _, _, _, _| {})
    }

    /// Runs a case. If `watched` is an integer `cmp`, also gives the first difference that it took.
    pub fn run_watching(
        &mut self,
        arithmetic: &mut impl Arithmetic,
        case: Case<'_>,
        watched: usize,
    ) -> (Ending, Option<i64>) {
        let mut difference = None;
        let ending = self.run_observed(arithmetic, case, &mut [], |program, step, _, core, _| {
            if step == watched && difference.is_none() {
                difference = core.compared(&program.memory, &program.steps[step]);
            }
        });
        (ending, difference)
    }

    /// It is not generic, since each copy of the interpreter is large.
    pub fn trace(&mut self, mut arithmetic: &mut dyn Arithmetic, case: Case<'_>) -> Trace {
        let mut trace = Vec::new();
        self.run_observed(&mut arithmetic, case, &mut [], |_, step, arithmetic, core, operand| {
            trace.push(Moment {
                step,
                fpu: arithmetic.snapshot(),
                registers: std::array::from_fn(|number| core.registers[number]),
                eflags: core.eflags,
                operand: core.image[operand].to_vec(),
            });
        });
        trace
    }

    #[inline(always)]
    fn run_observed<A: Arithmetic>(
        &mut self,
        arithmetic: &mut A,
        case: Case<'_>,
        outputs: &mut [Bits],
        observe: impl FnMut(&Program, usize, &mut A, &mut Core, Range<usize>),
    ) -> Ending {
        let changed = self.core.lowest_written..self.template.len() - SLACK;
        self.core.image[changed.clone()].copy_from_slice(&self.template[changed]);
        for (slot, &bits) in self.inputs.iter().zip(case.inputs) {
            slot.write(&mut self.core.image, bits);
        }
        self.core.reset_registers();
        self.calls.clear();

        let mut flow = Flow { step: 0, path: 0, calls: &mut self.calls };
        let result = match case.control.masks_all_exceptions() {
            true => {
                arithmetic.reset(case.control);
                flow.run(&self.sequence, &mut self.core, arithmetic, observe)
            }
            false => Err(Stop::UnmaskedException),
        };
        if let Err(why) = result {
            outputs.fill(0);
            return Ending::of(Outcome::Stopped { why, step: flow.step as u16 });
        }
        for (slot, output) in self.outputs.iter().zip(outputs) {
            *output = slot.read(&self.core.image);
        }
        let (control, status) = arithmetic.words();
        Ending { outcome: Outcome::Finished, control, status, path: flow.path }
    }
}

/// Where a case is in its code.
struct Flow<'a> {
    step: usize,
    path: u32,
    calls: &'a mut Vec<(u32, usize)>,
}

impl Flow<'_> {
    #[inline(always)]
    fn run<A: Arithmetic>(
        &mut self,
        sequence: &Sequence,
        core: &mut Core,
        arithmetic: &mut A,
        mut observe: impl FnMut(&Program, usize, &mut A, &mut Core, Range<usize>),
    ) -> Result<(), Stop> {
        let program = &sequence.program;
        let (map, steps) = (&program.memory, &program.steps[..]);
        let whole = |number| Operand::Register { number, shift: 0 };
        for _ in 0..sequence.step_limit {
            let (step, mut next, mut operand) = (&steps[self.step], self.step + 1, 0..0);
            macro_rules! dispatch {
                ($($shape:ident)*) => {
                    match (step.shape, &step.action) {
                        $((Shape::$shape, Action::X87(x87, address)) => {
                            operand = run_x87(&x87.known_as(Shape::$shape), *address, map, core, arithmetic)?;
                        })*
                        (Shape::Fetch, &Action::Move(Operand::Register { number, .. }, Operand::Memory(from))) => {
                            core.copy(map, whole(number), Operand::Memory(from), Width::Dword)?;
                        }
                        (Shape::Put, &Action::Move(Operand::Memory(to), Operand::Register { number, .. })) => {
                            core.copy(map, Operand::Memory(to), whole(number), Width::Dword)?;
                        }
                        (Shape::Copy, &Action::Move(Operand::Register { number: to, .. }, Operand::Register { number, .. })) => {
                            core.copy(map, whole(to), whole(number), Width::Dword)?;
                        }
                        (Shape::Move, &Action::Move(to, from)) => core.copy(map, to, from, step.width)?,
                        (Shape::Adjust, &Action::Alu(operation, Operand::Register { number, shift }, Operand::Immediate(value))) => {
                            core.operate(map, operation, Operand::Register { number, shift }, Operand::Immediate(value), step.width)?;
                        }
                        (Shape::Push, &Action::Push(from)) => {
                            let value = core.read(map, from, Width::Dword)?;
                            core.push(map, value)?;
                        }
                        (Shape::Branch, &Action::Branch(condition, target)) => {
                            next = self.branch(alu::holds(condition, &core.eflags), target);
                        }
                        (Shape::Nothing, _) => {}
                        (_, Action::Exit) => return Ok(()),
                        _ => next = self.run_other(program, step, core, arithmetic)?,
                    }
                };
            }
            dispatch!(LoadF32 StoreF32 StorePopF32 StorePopF80 StorePopI64 AddF32 SubtractF32 MultiplyF32 ComparePopF32 LoadControl StoreControl OtherX87);
            observe(program, self.step, arithmetic, core, operand);
            self.step = next;
        }
        Err(Stop::StepLimit)
    }

    /// Gives the next step.
    #[inline(always)]
    fn run_other(
        &mut self,
        program: &Program,
        step: &Step,
        core: &mut Core,
        arithmetic: &mut impl Arithmetic,
    ) -> Result<usize, Stop> {
        let (map, next) = (&program.memory, self.step + 1);
        match step.action {
            Action::Jump(target) => return Ok(target as usize),
            Action::Leave => core.leave(map)?,
            Action::CountBranch { decrement, target } => {
                core.registers[ECX] = core.registers[ECX].wrapping_sub(decrement.into());
                return Ok(self.branch((core.registers[ECX] != 0) == decrement, target));
            }
            Action::Call { target, return_address } => {
                core.push(map, return_address)?;
                self.calls.push((return_address, next));
                return Ok(target as usize);
            }
            Action::Return { released } => return self.returned(program, core.pop(map, released)?),
            Action::StatusToAx => {
                core.write(map, ACCUMULATOR, Width::Word, arithmetic.words().1.bits().into())?
            }
            Action::TruncateXmm(to, number) => {
                let x = f64::from_bits(core.xmm[usize::from(number)]);
                core.write(map, to, Width::Dword, arithmetic.truncate(x) as u32)?;
            }
            Action::TruncateMemory(to, address) => {
                let x = f64::from_le_bytes(core.load(map, address)?);
                core.write(map, to, Width::Dword, arithmetic.truncate(x) as u32)?;
            }
            ref action => core.execute(map, action, step.width)?,
        }
        Ok(next)
    }

    #[inline(always)]
    fn branch(&mut self, taken: bool, target: u32) -> usize {
        let next = if taken { target as usize } else { self.step + 1 };
        self.path = (self.path.rotate_left(5) ^ next as u32).wrapping_mul(0x9e37_79b1);
        next
    }

    /// The step that a `ret` to `address` goes to. Only the innermost call's address will do.
    #[inline(always)]
    fn returned(&mut self, program: &Program, address: u32) -> Result<usize, Stop> {
        match self.calls.pop() {
            Some((pushed, next)) => (pushed == address).then_some(next),
            None => program.step_at(address).filter(|_| address == program.final_return()),
        }
        .ok_or(Stop::BadReturn)
    }
}

/// Gives the operand's span in the image.
#[inline(always)]
fn run_x87(
    x87: &X87,
    address: Option<Address>,
    map: &MemoryMap,
    core: &mut Core,
    arithmetic: &mut impl Arithmetic,
) -> Result<Range<usize>, Stop> {
    let operand = match address {
        _ if x87.memory_size() == 0 => 0..0,
        Some(address) => core.span(map, address, x87.memory_size(), x87.writes_memory())?,
        None => unreachable!("an instruction with a memory operand has an address"),
    };
    let memory = &mut core.image[operand.clone()];
    if let (Instruction::LoadControl | Instruction::LoadState(_), &[low, high, ..]) =
        (x87.instruction(), &*memory)
        && !ControlWord::from_bits(u16::from_le_bytes([low, high])).masks_all_exceptions()
    {
        return Err(Stop::UnmaskedException);
    }
    arithmetic.execute(x87, memory, &mut core.eflags);
    Ok(operand)
}
