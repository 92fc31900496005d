//! The port protocol's boilerplate, around one empty function.

use super::fill;
use crate::sequence::{Names, Variable};
use crate::value::Type;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Language {
    Python,
    C,
    Zig,
}

/// Keywords and predefined names of the three languages, and the names that the stubs use.
const RESERVED: &str = "addrspace align alignas alignof allowzero and anyframe anytype as asm assert async auto await \
    bool break callconv case catch char class comptime const constexpr continue def default defer del do double elif else \
    enum errdefer errno error except export extern f32 false finally float fn for from global goto if import in inline int \
    is lambda linksection linux long noalias noinline nonlocal nosuspend not nullptr opaque or orelse packed pass pub raise \
    register restrict resume return short signed sizeof static stderr stdin stdout struct suspend switch test threadlocal \
    true try typedef typeof union unix unreachable unsigned usingnamespace var void volatile while with yield";

/// A name that no language mistakes for its own, and that no other name of the sequence becomes.
pub(super) fn identifier(name: &str) -> String {
    let stem = name.trim_end_matches('_');
    let clashes = RESERVED.split(' ').any(|word| word == stem)
        || !stem.starts_with(|c: char| c.is_ascii_lowercase());
    if clashes { format!("{name}_") } else { name.into() }
}

fn c_type(ty: Type) -> &'static str {
    match ty {
        Type::F32 => "float",
        Type::F64 => "double",
        Type::F80 => "struct f80",
        Type::I16 => "int16_t",
        Type::I32 => "int32_t",
        Type::I64 => "int64_t",
        Type::U16 => "uint16_t",
        Type::U32 => "uint32_t",
    }
}

pub fn stub(names: &Names, language: Language) -> String {
    let both = |format: &dyn Fn(String, Type) -> String| {
        let all = |variables: &mut dyn Iterator<Item = &Variable>| {
            variables.map(|v| format(identifier(&v.name), v.ty)).collect::<String>()
        };
        [all(&mut names.input_variables()), all(&mut names.output_variables())]
    };
    match language {
        Language::Python => {
            let kind = |ty: Type| if matches!(ty, Type::F32 | Type::F64) { "float" } else { "int" };
            let [parameters, _] = both(&|name, ty| format!("{name}: {}, ", kind(ty)));
            let [_, results] = both(&|name, ty| format!("{name} ({ty}), "));
            let [_, result_types] = both(&|_, ty| format!("{}, ", kind(ty)));
            let [inputs, outputs] = both(&|_, ty| format!("\"{ty}\", "));
            let values = [
                ("PARAMETERS", &parameters),
                ("RESULTS", &results),
                ("RESULT_TYPES", &result_types),
                ("INPUTS", &inputs),
                ("OUTPUTS", &outputs),
            ];
            fill(
                include_str!("templates/port.py.in"),
                &values.map(|(name, list)| (name, list.trim_end_matches(", "))),
            )
        }
        Language::C => {
            let [inputs, outputs] = both(&|name, ty| format!("    {} {name};\n", c_type(ty)));
            let [reads, _] =
                both(&|name, ty| format!("        read_bits(&rest, &in.{name}, {});\n", ty.size()));
            let [_, writes] =
                both(&|name, ty| format!("        write_bits(&out.{name}, {});\n", ty.size()));
            fill(
                include_str!("templates/port.c.in"),
                &[
                    ("INPUTS", &inputs),
                    ("OUTPUTS", &outputs),
                    ("READS", &reads),
                    ("WRITES", &writes),
                ],
            )
        }
        Language::Zig => {
            let [inputs, outputs] = both(&|name, ty| format!("    {name}: {ty} = 0,\n"));
            let [reads, _] =
                both(&|name, ty| format!("        in.{name} = readBits({ty}) orelse return;\n"));
            let [_, writes] = both(&|name, _| format!("        writeBits(out.{name});\n"));
            fill(
                include_str!("templates/port.zig.in"),
                &[
                    ("INPUTS", &inputs),
                    ("OUTPUTS", &outputs),
                    ("READS", &reads),
                    ("WRITES", &writes),
                ],
            )
        }
    }
}
