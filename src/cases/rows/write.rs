//! Rows as JSON Lines. Names are letters, digits and `_`, so nothing needs escaping.

use std::io::Write;

use crate::cases::Case;
use crate::sequence::{Names, Variable};
use crate::value::{Bits, Type};

/// The members of a row's object, with floats as raw bits.
pub fn write_inputs_and_outputs(
    out: &mut Vec<u8>,
    names: &Names,
    case: Case<'_>,
    outputs: &[Bits],
) {
    out.extend(b"\"inputs\":");
    write_values(out, names.input_variables(), case.inputs);
    out.extend(b",\"control_word\":\"");
    Type::U16.write_hex(case.control.bits().into(), out);
    out.extend(b"\",\"outputs\":");
    write_values(out, names.output_variables(), outputs);
}

pub fn write_row(out: &mut Vec<u8>, names: &Names, case: Case<'_>, outputs: &[Bits]) {
    out.push(b'{');
    write_inputs_and_outputs(out, names, case, outputs);
    out.extend(b"}\n");
}

fn write_values<'a>(
    out: &mut Vec<u8>,
    variables: impl Iterator<Item = &'a Variable>,
    values: &[Bits],
) {
    out.push(b'{');
    for (index, (Variable { name, ty, .. }, &bits)) in variables.zip(values).enumerate() {
        out.extend(if index == 0 { &b"\""[..] } else { b",\"" });
        out.extend(name.as_bytes());
        out.extend(b"\":");
        // Many JSON readers keep only 53 bits of a number.
        if ty.is_float() || *ty == Type::I64 {
            out.push(b'"');
            ty.write_hex(bits, out);
            out.push(b'"');
        } else {
            let _ = write!(out, "{}", ty.ordinal(bits) as i64);
        }
    }
    out.push(b'}');
}
