//! Chains of `fsin`, `fcos` and `fpatan` with arithmetic, and early or late stores.

use arbitrary::Arbitrary;

use crate::value::Type;

#[derive(Arbitrary)]
pub struct Chain {
    core: Core,
    operand: Operand,
    /// A quarter turn is taken off the last angle first, as the game does with headings.
    turned: bool,
    /// The angle, or the arctangent, goes through an f32.
    angle_stored: bool,
    /// The last result goes through an f32 before the arithmetic.
    result_stored: bool,
    tail: Tail,
}

#[derive(Arbitrary, Clone, Copy)]
enum Core {
    Sine,
    Cosine,
    Arctangent,
    SineOfArctangent,
    CosineOfArctangent,
}

#[derive(Arbitrary, Clone, Copy)]
enum Operand {
    F32,
    F64,
    F80,
}

#[derive(Arbitrary, Clone, Copy)]
enum Tail {
    None,
    Scaled,
    ScaledAndMoved,
}

pub fn text(chain: &Chain) -> String {
    const SPILL: &str = "fstp [spill]\nfld [spill]\n";
    let when = |wanted: bool, code| if wanted { code } else { "" };
    let (from_point, function) = match chain.core {
        Core::Sine => (false, "fsin\n"),
        Core::Cosine => (false, "fcos\n"),
        Core::Arctangent => (true, ""),
        Core::SineOfArctangent => (true, "fsin\n"),
        Core::CosineOfArctangent => (true, "fcos\n"),
    };
    let (scaled, moved) =
        (!matches!(chain.tail, Tail::None), matches!(chain.tail, Tail::ScaledAndMoved));
    let code = [
        if from_point { "fld [y]\nfld [x]\nfpatan\n" } else { "fld [x]\n" },
        when(chain.turned, "fsub [half_pi]\n"),
        when(chain.angle_stored, SPILL),
        function,
        when(chain.result_stored, SPILL),
        when(scaled, "fmul [reach]\n"),
        when(moved, "fadd [origin]\n"),
    ];
    let ty = match chain.operand {
        Operand::F32 => Type::F32,
        Operand::F64 => Type::F64,
        Operand::F80 => Type::F80,
    };
    let y = format!("y = {{ type = \"{ty}\" }}\n");
    let inputs = [
        when(from_point, &y),
        when(scaled, "reach = { type = \"f32\", range = [1, 512] }\n"),
        when(moved, "origin = { type = \"f32\", range = [-1024, 1024] }\n"),
    ];
    format!(
        r#"code = """
{}fst [stored]
fstp [wide]
"""

[inputs]
x = {{ type = "{ty}" }}
{}
[constants]
half_pi = {{ type = "f32", value = "0x3fc90fdb" }}

[locals]
spill = {{ type = "f32" }}

[outputs]
stored = {{ type = "f32" }}
wide = {{ type = "f80" }}
"#,
        code.concat(),
        inputs.concat()
    )
}
