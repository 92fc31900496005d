//! Tells a user why a case did not finish, and what to do about it.

use std::sync::Arc;

use iced_x86::{Instruction, MemorySize, OpKind, Register};
use pc24::fpu::Fpu;

use super::{Machine, Outcome, Stop};
use crate::cases::Case;
use crate::sequence::{Sequence, layout};
use crate::value::Type;

/// Why the model does not finish `case`, or `None` if it does.
pub fn describe_stop(sequence: &Arc<Sequence>, case: Case<'_>) -> Option<String> {
    let mut machine = Machine::new(sequence);
    let Outcome::Stopped { why, step } = machine.run(&mut Fpu::default(), case, &mut []).outcome
    else {
        return None;
    };
    let advice = match why {
        Stop::StepLimit => format!(
            "\nThe limit is {} instructions a case. Keep endless inputs out with `domain`, or raise it with `steps`.",
            sequence.step_limit
        ),
        Stop::UndeclaredMemory => {
            declaration(&sequence.program.listing[usize::from(step)].decoded, machine.registers())
        }
        Stop::BadReturn => {
            "\nIf the fragment ends in part of its function's epilogue, leave that part out.".into()
        }
        Stop::DivideError | Stop::UnmaskedException => String::new(),
    };
    Some(format!("{} {why}{advice}", sequence.locate(step.into())))
}

/// The line that would declare the instruction's memory operand.
fn declaration(decoded: &Instruction, registers: &[u32]) -> String {
    let value =
        |register: Register| if register.is_gpr32() { registers[register.number()] } else { 0 };
    let operand = decoded.op_kinds().position(|kind| kind == OpKind::Memory);
    let address = operand.and_then(|index| {
        decoded.virtual_address(index as u32, 0, |r, _, _| Some(value(r).into()))
    });
    let address = address.map_or(value(Register::ESP), |address| address as u32);
    let base = decoded.memory_base();
    let near = |register| {
        let offset = address.wrapping_sub(layout::base_address(register)) as i32;
        (offset.unsigned_abs() <= layout::REACH).then_some((register, offset))
    };
    let relative = (0..8_u32).find_map(|number| near(Register::EAX + number));
    let relative =
        relative.or((base != Register::None && value(base) == 0).then_some((base, address as i32)));
    let place = match relative {
        Some((Register::ESP, ..0)) => return "\nThe stack has overflowed.".into(),
        Some((base, offset)) => {
            let sign = if offset < 0 { '-' } else { '+' };
            format!("{base:?}{sign}{:#x}", offset.unsigned_abs()).to_lowercase()
        }
        None if address < layout::USER_END => format!("{address:#x}"),
        None => return "\nThe access runs past the end of a declared name. Check its size.".into(),
    };
    let ty = match (decoded.memory_size(), decoded.memory_size().size()) {
        (MemorySize::Float32, _) => Type::F32,
        (MemorySize::Float64, _) => Type::F64,
        (_, 1 | 2) => Type::I16,
        (_, 8) => Type::I64,
        (_, 10) => Type::F80,
        _ => Type::I32,
    };
    let name = format!("at_{}", place.replace("0x", "").replace('+', "_").replace('-', "_minus_"));
    format!(
        "\nAdd this line under [inputs], [locals] or [outputs], or with a `value` under [constants]:\n\n    \
         {name} = {{ type = \"{ty}\", at = \"{place}\" }}"
    )
}
