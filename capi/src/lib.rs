//! pc24 for C, and for any language that can call C. Everything passes by value.

use pc24::{ControlWord, F80, Flagged, Flags, Rounding, StatusWord};

/// The control word that Direct3D leaves: 24 bits, to nearest.
pub const PC24_CONTROL: u16 = 0x007f;
/// What `pc24_compare` returns if either operand is a NaN.
pub const PC24_UNORDERED: i32 = 2;

/// An x87 register.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Register {
    pub significand: u64,
    pub sign_exponent: u16,
    /// The status word bits that computing it set. An operand's are ignored.
    pub status: u16,
}

impl Register {
    fn value(self) -> F80 {
        F80::from_bits(u128::from(self.sign_exponent) << 64 | u128::from(self.significand))
    }

    /// The result of a trigonometric instruction, which leaves a huge operand and sets C2.
    fn or_refused(self, result: Option<Flagged<F80>>) -> Self {
        result.map_or(Self { status: StatusWord::C2.bits(), ..self }, Self::from)
    }
}

impl From<Flagged<F80>> for Register {
    fn from(Flagged { value, flags }: Flagged<F80>) -> Self {
        Self {
            significand: value.significand(),
            sign_exponent: (value.to_bits() >> 64) as u16,
            status: flags.bits(),
        }
    }
}

fn rounding(control: u16) -> Rounding {
    ControlWord::from_bits(control).rounding()
}

/// `fld dword`.
#[unsafe(no_mangle)]
pub extern "C" fn pc24_from_f32(x: f32) -> Register {
    F80::from_f32(x).into()
}

/// `fld qword`.
#[unsafe(no_mangle)]
pub extern "C" fn pc24_from_f64(x: f64) -> Register {
    F80::from_f64(x).into()
}

/// `fild`.
#[unsafe(no_mangle)]
pub extern "C" fn pc24_from_i64(n: i64) -> Register {
    Flagged { value: F80::from_i64(n), flags: Flags::empty() }.into()
}

/// `fst dword`.
#[unsafe(no_mangle)]
pub extern "C" fn pc24_to_f32(x: Register, control: u16) -> f32 {
    x.value().to_f32(rounding(control)).value
}

/// `fst qword`.
#[unsafe(no_mangle)]
pub extern "C" fn pc24_to_f64(x: Register, control: u16) -> f64 {
    x.value().to_f64(rounding(control)).value
}

/// `fist dword`.
#[unsafe(no_mangle)]
pub extern "C" fn pc24_to_i32(x: Register, control: u16) -> i32 {
    x.value().to_i32(rounding(control)).value
}

/// `__ftol`. A cast to `int` takes the low half.
#[unsafe(no_mangle)]
pub extern "C" fn pc24_ftol(x: Register) -> i64 {
    pc24::ftol(x.value())
}

/// `_ftol2`.
#[unsafe(no_mangle)]
pub extern "C" fn pc24_ftol2(x: Register, control: u16) -> i64 {
    pc24::ftol2(x.value(), ControlWord::from_bits(control))
}

/// `_ftol2_sse`.
#[unsafe(no_mangle)]
pub extern "C" fn pc24_ftol2_sse(x: Register, control: u16) -> i32 {
    pc24::ftol2_sse(x.value(), ControlWord::from_bits(control))
}

/// `fadd`.
#[unsafe(no_mangle)]
pub extern "C" fn pc24_add(a: Register, b: Register, control: u16) -> Register {
    a.value().add(b.value(), ControlWord::from_bits(control)).into()
}

/// `fsub`.
#[unsafe(no_mangle)]
pub extern "C" fn pc24_sub(a: Register, b: Register, control: u16) -> Register {
    a.value().sub(b.value(), ControlWord::from_bits(control)).into()
}

/// `fmul`.
#[unsafe(no_mangle)]
pub extern "C" fn pc24_mul(a: Register, b: Register, control: u16) -> Register {
    a.value().mul(b.value(), ControlWord::from_bits(control)).into()
}

/// `fdiv`.
#[unsafe(no_mangle)]
pub extern "C" fn pc24_div(a: Register, b: Register, control: u16) -> Register {
    a.value().div(b.value(), ControlWord::from_bits(control)).into()
}

/// `fsqrt`.
#[unsafe(no_mangle)]
pub extern "C" fn pc24_sqrt(x: Register, control: u16) -> Register {
    x.value().sqrt(ControlWord::from_bits(control)).into()
}

/// `fucom`: -1, 0 or 1 as `a` is below, equal to or above `b`, or `PC24_UNORDERED`.
#[unsafe(no_mangle)]
pub extern "C" fn pc24_compare(a: Register, b: Register) -> i32 {
    a.value().compare_quiet(b.value()).value.map_or(PC24_UNORDERED, |order| order as i32)
}

/// `frndint`.
#[unsafe(no_mangle)]
pub extern "C" fn pc24_round_to_integer(x: Register, control: u16) -> Register {
    x.value().round_to_integer(rounding(control)).into()
}

/// `fsin`. The result keeps 64 bits.
#[unsafe(no_mangle)]
pub extern "C" fn pc24_sin(x: Register, control: u16) -> Register {
    x.or_refused(x.value().sin(rounding(control)))
}

/// `fcos`. The result keeps 64 bits.
#[unsafe(no_mangle)]
pub extern "C" fn pc24_cos(x: Register, control: u16) -> Register {
    x.or_refused(x.value().cos(rounding(control)))
}

/// `fptan`. The result keeps 64 bits.
#[unsafe(no_mangle)]
pub extern "C" fn pc24_tan(x: Register, control: u16) -> Register {
    x.or_refused(x.value().tan(rounding(control)))
}

/// The sine of `fsincos`, whose last bit can differ from that of `fsin`.
#[unsafe(no_mangle)]
pub extern "C" fn pc24_sincos_sin(x: Register, control: u16) -> Register {
    x.or_refused(x.value().sin_cos(rounding(control)).map(|both| both.map(|both| both.0)))
}

/// The cosine of `fsincos`, whose last bit can differ from that of `fcos`.
#[unsafe(no_mangle)]
pub extern "C" fn pc24_sincos_cos(x: Register, control: u16) -> Register {
    x.or_refused(x.value().sin_cos(rounding(control)).map(|both| both.map(|both| both.1)))
}

/// `fpatan`. The result keeps 64 bits.
#[unsafe(no_mangle)]
pub extern "C" fn pc24_atan2(y: Register, x: Register, control: u16) -> Register {
    y.value().atan2(x.value(), rounding(control)).into()
}

/// `f2xm1`.
#[unsafe(no_mangle)]
pub extern "C" fn pc24_f2xm1(x: Register, control: u16) -> Register {
    x.value().exp2_minus_one(rounding(control)).into()
}

/// `fyl2x`.
#[unsafe(no_mangle)]
pub extern "C" fn pc24_fyl2x(y: Register, x: Register, control: u16) -> Register {
    y.value().times_log2(x.value(), rounding(control)).into()
}

/// `fyl2xp1`.
#[unsafe(no_mangle)]
pub extern "C" fn pc24_fyl2xp1(y: Register, x: Register, control: u16) -> Register {
    y.value().times_log2_of_one_plus(x.value(), rounding(control)).into()
}

/// `fscale`.
#[unsafe(no_mangle)]
pub extern "C" fn pc24_scale(x: Register, power: Register, control: u16) -> Register {
    x.value().scale(power.value(), rounding(control)).into()
}

/// `fprem`. If C2 is set in the result's status, call it again on the result.
#[unsafe(no_mangle)]
pub extern "C" fn pc24_fprem(x: Register, modulus: Register) -> Register {
    let result = x.value().rem_truncated(modulus.value());
    let status = result.value.quotient.report(result.flags.into()).bits();
    Register { status, ..result.map(|remainder| remainder.value).into() }
}
