//! Validation: machine code becomes steps, and whatever has no step is refused.

use iced_x86::{
    Code, CpuidFeature, Decoder, DecoderOptions, FlowControl, Instruction, Mnemonic, OpKind,
    Register,
};

use super::asm::Assembly;
use super::layout::{self, MemoryMap};
use super::program::Listed;
use super::{Action, Address, Alu, Flaw, Operand, Shape, Shift, Step, Width, X87};
use crate::limits;

/// Cuts the code into instructions.
pub(super) fn split(assembly: &Assembly) -> Result<Vec<Listed>, Flaw> {
    let Assembly { bytes, own, .. } = assembly;
    let (mut listing, mut own_count, mut x87_run) = (Vec::new(), 0, 0);
    // Apart, so that a cut-off instruction cannot swallow the glue.
    for part in [0..own.start, own.clone(), own.end..bytes.len()] {
        let ip = u64::from(layout::CODE) + part.start as u64;
        for decoded in Decoder::with_ip(32, &bytes[part], ip, DecoderOptions::NONE) {
            let offset = (decoded.ip32() - layout::CODE) as usize;
            let (line, written) = assembly.origin(offset..offset + decoded.len());
            let flaw = Flaw::at(line.unwrap_or(1));
            if decoded.is_invalid() {
                let shown = hex::encode(&bytes[offset..offset + decoded.len()]);
                return Err(flaw(format!("the bytes {shown} are not a whole, valid instruction")));
            }
            let is_x87 = decoded.cpuid_features().iter().any(|feature| {
                matches!(feature, CpuidFeature::FPU | CpuidFeature::FPU287 | CpuidFeature::FPU387)
            });
            let goes_on = decoded.flow_control() == FlowControl::Next;
            x87_run = if goes_on { x87_run + usize::from(is_x87 && line.is_some()) } else { 0 };
            if x87_run > limits::X87_RUN {
                return Err(flaw(format!(
                    "that is more than the limit of {} x87 instructions with no jump between them; \
                     give them as `code`, which has no such limit",
                    limits::X87_RUN
                )));
            }
            own_count += usize::from(line.is_some());
            if own_count > limits::INSTRUCTIONS {
                return Err(flaw(format!(
                    "the sequence has more than the limit of {} instructions",
                    limits::INSTRUCTIONS
                )));
            }
            listing.push(Listed { decoded, line, written });
        }
    }
    Ok(listing)
}

pub(super) fn step_at(listing: &[Listed], address: u32) -> Option<usize> {
    listing.binary_search_by_key(&address, |listed| listed.decoded.ip32()).ok()
}

pub(super) fn steps(
    bytes: &[u8],
    listing: &[Listed],
    memory: &MemoryMap,
) -> Result<Vec<Step>, Flaw> {
    let step = |(index, listed): (usize, &Listed)| {
        let bytes = &bytes[(listed.decoded.ip32() - layout::CODE) as usize..];
        let lowering = Lowering { index, decoded: &listed.decoded, bytes, listing, memory };
        let explain = |cause| format!("`{}` {cause}", listed.text());
        lowering.step().map_err(explain).map_err(Flaw::at(listed.line.unwrap_or(1)))
    };
    listing.iter().enumerate().map(step).collect()
}

type Refusal = &'static str;

const NOT_ALLOWED: Refusal = "is not allowed: a sequence may use x87 instructions, and the 32-bit integer ones that compilers put around them";

struct Lowering<'a> {
    index: usize,
    decoded: &'a Instruction,
    bytes: &'a [u8],
    listing: &'a [Listed],
    memory: &'a MemoryMap,
}

impl Lowering<'_> {
    fn step(&self) -> Result<Step, Refusal> {
        let decoded = self.decoded;
        let repeats = decoded.has_repne_prefix()
            || decoded.has_rep_prefix() && decoded.mnemonic() != Mnemonic::Ret;
        let flat = matches!(
            decoded.segment_prefix(),
            Register::None | Register::DS | Register::SS | Register::ES
        );
        if decoded.has_lock_prefix() || repeats || !flat {
            return Err("has a prefix that is not allowed");
        }
        let width = match decoded.mnemonic() {
            Mnemonic::Cbw | Mnemonic::Cwd => Width::Word,
            _ => self.width(0),
        };
        let action = match self.x87()? {
            Some(action) => action,
            None => self.integer(width)?,
        };
        Ok(Step { action, shape: Shape::of(action, width), width })
    }

    fn x87(&self) -> Result<Option<Action>, Refusal> {
        let prefixes = self
            .bytes
            .iter()
            .take_while(|byte| [0x26, 0x36, 0x3e, 0x66, 0x67].contains(byte))
            .count();
        let &[opcode @ 0xd8..=0xdf, modrm, ..] = &self.bytes[prefixes..] else { return Ok(None) };
        let mut instruction = pc24::fpu::Instruction::decode(opcode, modrm).ok_or(NOT_ALLOWED)?;
        if self.decoded.op_code().operand_size() == 16 {
            instruction = instruction.with_16_bit_operands();
        }
        let in_memory = self.decoded.op_kinds().any(|kind| kind == OpKind::Memory);
        let encoding = [opcode, if in_memory { modrm & 0b00_111_000 } else { modrm }];
        let x87 = X87::new(instruction, encoding, self.index);
        Ok(Some(match self.decoded.code() {
            Code::Fnstsw_AX => Action::StatusToAx,
            _ => Action::X87(x87, in_memory.then(|| self.address()).transpose()?),
        }))
    }

    fn integer(&self, width: Width) -> Result<Action, Refusal> {
        use Mnemonic as M;
        let decoded = self.decoded;
        let moves_stack_or_ip = decoded.is_stack_instruction() || decoded.near_branch_target() != 0;
        if moves_stack_or_ip
            && (decoded.op_code().operand_size() == 16 || decoded.op_code().address_size() == 16)
        {
            return Err(NOT_ALLOWED);
        }
        let operand = |index| self.operand(index);
        let alu = |alu| Ok(Action::Alu(alu, operand(0)?, operand(1)?));
        let unary = |alu| Ok(Action::Alu(alu, operand(0)?, Operand::Immediate(1)));
        let shift = |shift| Ok(Action::Shift(shift, operand(0)?, operand(1)?));
        let accumulator = Operand::Register { number: 0, shift: 0 };
        let extend_accumulator = |from_width| Action::Extend {
            to: accumulator,
            from: accumulator,
            from_width,
            signed: true,
        };
        let (mnemonic, condition) = (decoded.mnemonic(), decoded.condition_code());
        Ok(match mnemonic {
            M::Add => return alu(Alu::Add),
            M::Adc => return alu(Alu::Adc),
            M::Sub => return alu(Alu::Sub),
            M::Sbb => return alu(Alu::Sbb),
            M::And => return alu(Alu::And),
            M::Or => return alu(Alu::Or),
            M::Xor => return alu(Alu::Xor),
            M::Cmp => return alu(Alu::Cmp),
            // Unicorn refuses the undocumented second encoding.
            M::Test if decoded.op_code().group_index() != 1 => return alu(Alu::Test),
            M::Inc => return unary(Alu::Inc),
            M::Dec => return unary(Alu::Dec),
            M::Neg => return unary(Alu::Neg),
            M::Not => return unary(Alu::Not),
            M::Shl | M::Sal => return shift(Shift::Left),
            M::Shr => return shift(Shift::Right),
            M::Sar => return shift(Shift::Arithmetic),
            M::Rol => return shift(Shift::RotateLeft),
            M::Ror => return shift(Shift::RotateRight),
            M::Shld | M::Shrd if width == Width::Dword => Action::DoubleShift {
                left: mnemonic == M::Shld,
                to: operand(0)?,
                from: operand(1)?,
                count: operand(2)?,
            },
            M::Nop | M::Wait => Action::Nothing,
            M::Mov => Action::Move(operand(0)?, operand(1)?),
            M::Movzx | M::Movsx => Action::Extend {
                to: operand(0)?,
                from: operand(1)?,
                from_width: self.width(1),
                signed: mnemonic == M::Movsx,
            },
            M::Cbw => extend_accumulator(Width::Byte),
            M::Cwde => extend_accumulator(Width::Word),
            M::Cwd | M::Cdq => Action::SpreadSign,
            M::Lea => Action::LoadAddress(operand(0)?, self.computed_address()?),
            M::Xchg => Action::Exchange(operand(0)?, operand(1)?),
            M::Push => Action::Push(operand(0)?),
            M::Pop => Action::Pop(operand(0)?),
            M::Leave => Action::Leave,
            M::Imul if decoded.op_count() > 1 => Action::Multiply(
                operand(0)?,
                operand(decoded.op_count() - 2)?,
                operand(decoded.op_count() - 1)?,
            ),
            M::Mul | M::Imul => {
                Action::WideMultiply { signed: mnemonic == M::Imul, by: operand(0)? }
            }
            M::Div | M::Idiv => Action::Divide { signed: mnemonic == M::Idiv, by: operand(0)? },
            M::Sahf => Action::Sahf,
            M::Lahf => Action::Lahf,
            M::Jmp if decoded.is_jmp_near() && decoded.near_branch32() == layout::EXIT => {
                Action::Exit
            }
            M::Jmp => Action::Jump(self.target()?),
            M::Loop | M::Jecxz => {
                Action::CountBranch { decrement: mnemonic == M::Loop, target: self.target()? }
            }
            M::Call => Action::Call { target: self.target()?, return_address: decoded.next_ip32() },
            M::Ret => Action::Return { released: decoded.stack_pointer_increment() as u32 },
            M::Movsd | M::Cvttsd2si => self.sse()?,
            _ if decoded.is_jcc_short_or_near() => Action::Branch(condition, self.target()?),
            _ => match (format!("{mnemonic:?}"), decoded.op_count()) {
                _ if condition == iced_x86::ConditionCode::None => return Err(NOT_ALLOWED),
                (name, 1) if name.starts_with("Set") => Action::Set(condition, operand(0)?),
                (name, 2) if name.starts_with("Cmov") => {
                    Action::ConditionalMove(condition, operand(0)?, operand(1)?)
                }
                _ => return Err(NOT_ALLOWED),
            },
        })
    }

    /// What `_ftol2_sse` needs.
    fn sse(&self) -> Result<Action, Refusal> {
        let xmm = |index| self.decoded.op_register(index).number() as u8;
        let in_memory = self.decoded.op_kinds().any(|kind| kind == OpKind::Memory);
        Ok(match (self.decoded.code(), in_memory) {
            (Code::Movsd_xmm_xmmm64, true) => Action::LoadXmm(xmm(0), self.address()?),
            (Code::Movsd_xmmm64_xmm, true) => Action::StoreXmm(self.address()?, xmm(1)),
            (Code::Cvttsd2si_r32_xmmm64, true) => {
                Action::TruncateMemory(self.operand(0)?, self.address()?)
            }
            (Code::Cvttsd2si_r32_xmmm64, false) => Action::TruncateXmm(self.operand(0)?, xmm(1)),
            _ => return Err(NOT_ALLOWED),
        })
    }

    fn width(&self, index: u32) -> Width {
        let size = match self.decoded.op_kinds().nth(index as usize) {
            Some(OpKind::Register) => self.decoded.op_register(index).size(),
            Some(OpKind::Memory) => self.decoded.memory_size().size(),
            _ => 4,
        };
        match size {
            1 => Width::Byte,
            2 => Width::Word,
            _ => Width::Dword,
        }
    }

    fn operand(&self, index: u32) -> Result<Operand, Refusal> {
        let register = self.decoded.op_register(index);
        match self.decoded.op_kind(index) {
            OpKind::Memory => self.address().map(Operand::Memory),
            OpKind::Register if register.is_gpr() => Ok(Operand::Register {
                number: register.full_register32().number() as u8,
                shift: if (Register::AH..=Register::BH).contains(&register) { 8 } else { 0 },
            }),
            _ => self
                .decoded
                .try_immediate(index)
                .map(|value| Operand::Immediate(value as u32))
                .or(Err(NOT_ALLOWED)),
        }
    }

    fn computed_address(&self) -> Result<Address, Refusal> {
        let number = |register: Register| match register {
            Register::None if self.decoded.memory_displ_size() != 2 => Ok(Address::NO_REGISTER),
            _ if register.is_gpr32() => Ok(register.number() as u8),
            _ => Err("uses a 16-bit address, which is not allowed"),
        };
        Ok(Address::Computed {
            base: number(self.decoded.memory_base())?,
            index: number(self.decoded.memory_index())?,
            scale: self.decoded.memory_index_scale() as u8,
            displacement: self.decoded.memory_displacement32(),
        })
    }

    fn address(&self) -> Result<Address, Refusal> {
        let address = self.computed_address()?;
        if let Address::Computed {
            base: Address::NO_REGISTER,
            index: Address::NO_REGISTER,
            displacement,
            ..
        } = address
            && let Some(offset) =
                self.memory.locate(displacement, self.decoded.memory_size().size())
        {
            return Ok(Address::Fixed(offset as u32));
        }
        Ok(address)
    }

    fn target(&self) -> Result<u32, Refusal> {
        if self.decoded.op0_kind() != OpKind::NearBranch32 {
            return Err("is not allowed: jumps and calls must name their target");
        }
        let step = step_at(self.listing, self.decoded.near_branch32());
        step.map(|step| step as u32)
            .ok_or("does not go to the start of an instruction in the sequence")
    }
}
