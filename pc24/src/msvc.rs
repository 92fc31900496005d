//! The helpers that Microsoft's compilers call to turn a float into an integer.

use crate::{ControlWord, F80, Rounding};

/// `__ftol` (Visual C++ 6), as EDX:EAX. A C cast to `int` takes the low half, so it wraps, and it
/// gives 0 for NaNs and beyond 2^63.
#[inline]
pub fn ftol(x: F80) -> i64 {
    x.to_i64(Rounding::Chop).value
}

/// `_ftol2` (Visual Studio 2002 on), as EDX:EAX. It rounds under `control` and then corrects.
pub fn ftol2(x: F80, control: ControlWord) -> i64 {
    let rounded = x.to_i64(control.rounding()).value;
    if rounded == 0 || rounded == i64::MIN {
        return rounded;
    }
    let excess = x.sub(F80::from_i64(rounded), control).value.to_f32(control.rounding()).value;
    match x.is_negative() {
        false => rounded - i64::from(excess < 0.0),
        true => rounded + i64::from(excess > 0.0),
    }
}

/// `_ftol2_sse` (Visual Studio 2005 on), as EAX. It goes through an f64.
pub fn ftol2_sse(x: F80, control: ControlWord) -> i32 {
    cvttsd2si(x.to_f64(control.rounding()).value)
}

/// SSE2's truncating conversion. NaNs and values out of range give `i32::MIN`.
pub fn cvttsd2si(x: f64) -> i32 {
    F80::from_f64(x).value.to_i32(Rounding::Chop).value
}
