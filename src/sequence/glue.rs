//! The instructions around a sequence that move names into and out of registers.
//!
//! With these in the code, engines need to know about memory only.

use std::collections::BTreeMap;

use iced_x86::Register;

use super::{Flaw, Names, Place, Variable, layout};

pub(super) fn prologue(names: &Names) -> Result<String, Flaw> {
    let mut registers = BTreeMap::new();
    for variable in names.variables() {
        if let Some(Place::Relative(base, _)) = variable.place.filter(|_| !is_on_stack(variable)) {
            registers.insert(base, format!("mov {base:?}, {:#x}\n", layout::base_address(base)));
        }
    }
    for variable in names.initial_variables() {
        if let Some(Place::Register(register)) = variable.place {
            let line = format!("mov {}, [{}]\n", sized(register, variable)?, variable.name);
            if registers.insert(register.full_register32(), line).is_some() {
                return Err(flaw(
                    variable,
                    "its register already holds another name or an address",
                ));
            }
        }
    }
    let mut code: String = registers.into_values().collect();
    for (depth, (index, variable)) in
        stacked(names.initial_variables())?.into_iter().enumerate().rev()
    {
        if usize::from(index) != depth {
            return Err(flaw(variable, "inputs fill the x87 stack from st0 up, with no gap"));
        }
        code += &format!(
            "{} [{}]\n",
            if variable.ty.is_float() { "fld" } else { "fild" },
            variable.name
        );
    }
    Ok(code)
}

pub(super) fn epilogue(names: &Names) -> Result<String, Flaw> {
    let mut code = String::new();
    for variable in names.output_variables() {
        if let Some(Place::Register(register)) = variable.place {
            code += &format!("mov [{}], {}\n", variable.name, sized(register, variable)?);
        }
    }
    let mut popped = 0;
    for (index, variable) in stacked(names.output_variables())? {
        code += &"fstp st0\n".repeat((index - popped).into());
        code += &format!(
            "{} [{}]\n",
            if variable.ty.is_float() { "fstp" } else { "fistp" },
            variable.name
        );
        popped = index + 1;
    }
    Ok(code + &format!("jmp {:#x}\n", layout::EXIT))
}

fn flaw(variable: &Variable, cause: &str) -> Flaw {
    Flaw::at(variable.line)(format!("`{}`: {cause}", variable.name))
}

fn is_on_stack(variable: &Variable) -> bool {
    matches!(variable.place, Some(Place::Relative(Register::ESP, _)))
}

/// The part of `register` that has the variable's size.
fn sized(register: Register, variable: &Variable) -> Result<String, Flaw> {
    match (variable.ty.size(), register.is_gpr32()) {
        (4, true) => Ok(format!("{register:?}")),
        (2, _) => Ok(format!("{:?}", Register::AX + register.number() as u32)),
        _ => Err(flaw(
            variable,
            "its type is too wide for that register; declare each half on its own",
        )),
    }
}

/// The variables that are placed on the x87 stack, from the top down.
fn stacked<'a>(
    variables: impl Iterator<Item = &'a Variable>,
) -> Result<BTreeMap<u8, &'a Variable>, Flaw> {
    let mut stack = BTreeMap::new();
    for variable in variables {
        let Some(Place::Stack(index)) = variable.place else { continue };
        if variable.ty.is_unsigned() {
            return Err(flaw(variable, "the x87 has no unsigned loads or stores"));
        }
        if stack.insert(index, variable).is_some() {
            return Err(flaw(variable, "its register already holds another name"));
        }
    }
    Ok(stack)
}
