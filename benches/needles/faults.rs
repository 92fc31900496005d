//! Ports that are right on nearly every input. Each has f32 inputs and one 32-bit output.

use std::f32::consts::{PI, TAU};
use std::sync::Arc;

use pc24::Pc24;
use x87diff::sequence::Sequence;

pub struct Needle {
    pub name: &'static str,
    /// Lines are separated by `;`. The inputs are `a` to `d`, the constant is `k`, and the result is in EAX.
    code: &'static str,
    ranges: &'static [[f32; 2]],
    constant: f32,
    pub port: fn(&[f32]) -> u32,
}

impl Needle {
    pub fn sequence(&self) -> Arc<Sequence> {
        let inputs = ["a", "b", "c", "d"]
            .iter()
            .zip(self.ranges)
            .map(|(name, range)| format!("{name} = {{ type = 'f32', range = {range:?} }}\n"));
        let text = format!(
            "code = {:?}\n[inputs]\n{}[constants]\nk = {{ type = 'f32', value = {:?} }}\n\
             [locals]\nt = {{ type = 'f32' }}\n[outputs]\nresult = {{ type = 'u32', at = 'eax' }}\n",
            self.code
                .replace("RETURN", "fstp [t]; mov eax, [t]")
                .replace("BELOW", "fnstsw ax; shr eax, 8; and eax, 1")
                .replace(';', "\n"),
            inputs.collect::<String>(),
            self.constant
        );
        Arc::new(Sequence::parse("needle", &text).expect("the needles are valid"))
    }
}

const WORLD: [f32; 2] = [0.0, 1024.0];
const VECTOR: [f32; 2] = [-1500.0, 1500.0];
const DISTANCE_BELOW: &str = "fld [a]; fsub [c]; fmul st0, st0; fld [b]; fsub [d]; fmul st0, st0; faddp; fsqrt; fcomp [k]; BELOW";

fn x87(x: f32) -> Pc24 {
    x.into()
}

fn square(v: &[f32]) -> Pc24 {
    let (dx, dy) = (x87(v[0]) - v[2], x87(v[1]) - v[3]);
    dx * dx + dy * dy
}

pub const NEEDLES: &[Needle] = &[
    Needle {
        name: "round() for adding a half and truncating",
        code: "fld [a]; fadd [k]; call __ftol",
        ranges: &[[0.0, 100_000.0]],
        constant: 0.5,
        port: |v| v[0].round() as u32,
    },
    Needle {
        name: "a product truncated from f64",
        code: "fld [a]; fmul [k]; call __ftol",
        ranges: &[[0.0, 0.1]],
        constant: 1000.0,
        port: |v| (f64::from(v[0]) * 1000.0) as u32,
    },
    Needle {
        name: "a squared distance against a squared limit",
        code: DISTANCE_BELOW,
        ranges: &[WORLD; 4],
        constant: 40.0,
        port: |v| (square(v) < 1600.0).into(),
    },
    Needle {
        name: "a distance in f64",
        code: DISTANCE_BELOW,
        ranges: &[WORLD; 4],
        constant: 4.0,
        port: |v| {
            ((f64::from(v[0]) - f64::from(v[2])).hypot(f64::from(v[1]) - f64::from(v[3])) < 4.0)
                .into()
        },
    },
    Needle {
        name: "at most, for below",
        code: DISTANCE_BELOW,
        ranges: &[WORLD; 4],
        constant: 13.7,
        port: |v| (square(v).sqrt() <= 13.7).into(),
    },
    Needle {
        name: "a product rounded once into the subnormals",
        code: "fld [a]; fmul [b]; RETURN",
        ranges: &[[0.0, 1.0]; 2],
        constant: 0.0,
        port: |v| (v[0] * v[1]).to_bits(),
    },
    Needle {
        name: "the same, where neither factor is tiny alone",
        code: "fld [a]; fmul [b]; fmul [k]; RETURN",
        ranges: &[[1e-20, 10.0]; 2],
        constant: 0.3,
        port: |v| (((x87(v[0]) * v[1]).to_f64() * f64::from(0.3_f32)) as f32).to_bits(),
    },
    Needle {
        name: "a length whose squares underflow in f32",
        code: "fld [a]; fmul [a]; fld [b]; fmul [b]; faddp; fsqrt; RETURN",
        ranges: &[VECTOR; 2],
        constant: 0.0,
        port: |v| (v[0] * v[0] + v[1] * v[1]).sqrt().to_bits(),
    },
    Needle {
        name: "the C library on a vector along an axis",
        code: "fld [b]; fsub [d]; fld [a]; fsub [c]; fpatan; fcos; RETURN",
        ranges: &[WORLD; 4],
        constant: 0.0,
        port: |v| match v[0] == v[2] {
            true => (f64::from(v[1] - v[3]).atan2(0.0).cos() as f32).to_bits(),
            false => (x87(v[1]) - v[3]).atan2(x87(v[0]) - v[2]).cos().to_f32().to_bits(),
        },
    },
    Needle {
        name: "the C library's sine of a large angle",
        code: "fld [a]; fsin; RETURN",
        ranges: &[[0.0, 1e7]],
        constant: 0.0,
        port: |v| (f64::from(v[0]).sin() as f32).to_bits(),
    },
    Needle {
        name: "a cosine held in f64, times a speed",
        code: "fld [a]; fcos; fmul [b]; RETURN",
        ranges: &[[0.1, 1.4], [1.0, 300.0]],
        constant: 0.0,
        port: |v| ((f64::from(v[0]).cos() * f64::from(v[1])) as f32).to_bits(),
    },
    Needle {
        name: "at least for above, on a sum of integers",
        code: "fld [a]; call __ftol; mov esi, eax; fld [b]; call __ftol; add esi, eax; xor eax, eax; cmp esi, 7654321; setg al",
        ranges: &[[200.0, 6e6]; 2],
        constant: 0.0,
        port: |v| (v[0] as i32 + v[1] as i32 >= 7_654_321).into(),
    },
    Needle {
        name: "a wrap that does not keep the full turn",
        code: "fld [a]; fadd [b]; fcom [k]; fnstsw ax; test ah, 0x41; jnz kept; fsub [k]; kept:; RETURN",
        ranges: &[[0.0, TAU], [0.0, PI]],
        constant: TAU,
        port: |v| {
            Some(v[0] + v[1]).map_or(0, |sum| if sum >= TAU { sum - TAU } else { sum }.to_bits())
        },
    },
    Needle {
        name: "a sum negated, which flips the sign of zero",
        code: "fld [a]; fmul [b]; fsubr [c]; RETURN",
        ranges: &[[1.0, 50.0], [1.0, 50.0], [1.0, 2500.0]],
        constant: 0.0,
        port: |v| (-(v[0] * v[1] - v[2])).to_bits(),
    },
    Needle {
        name: "a quotient that saturates and does not wrap",
        code: "fld [k]; fld [a]; fsub [b]; fdivp; call __ftol",
        ranges: &[[1.0, 1024.0]; 2],
        constant: 1000.0,
        port: |v| (1000.0 / (v[0] - v[1])) as i32 as u32,
    },
    Needle {
        name: "fistp with ties away from zero",
        code: "fld [a]; fmul [b]; fistp dword ptr [t]; mov eax, [t]",
        ranges: &[[0.0, 3.0], [0.1, 1.0]],
        constant: 0.0,
        port: |v| (v[0] * v[1]).round() as u32,
    },
    Needle {
        name: "a fused multiply and add before a test",
        code: "fld [a]; fmul [b]; fadd [c]; fcomp [k]; BELOW",
        ranges: &[[0.0, 0.1], [0.0, 300.0], WORLD],
        constant: 517.3,
        port: |v| (v[0].mul_add(v[1], v[2]) < 517.3).into(),
    },
];
