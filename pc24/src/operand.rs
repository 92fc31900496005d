//! What every operation does first: unsupported encodings, NaNs and denormals.

use crate::{Class, F80, Flagged, Flags};

/// The answer to an operation that has none.
pub(crate) const INVALID: Flagged<F80> = Flagged::new(F80::INDEFINITE, Flags::INVALID);

/// The result that NaNs or unsupported encodings among the operands force.
#[inline]
pub(crate) fn forced_result(a: F80, b: F80) -> Option<Flagged<F80>> {
    let either = |class: Class| a.class() == class || b.class() == class;
    if either(Class::Unsupported) {
        return Some(INVALID);
    }
    // The larger significand wins, so a quiet NaN beats a signalling one. A tie goes to plus.
    let rank = |x: &F80| (x.significand(), !x.is_negative());
    let nan = [a, b].into_iter().filter(|x| x.is_nan()).max_by_key(rank)?;
    Some(Flagged::new(nan.quieted(), Flags::INVALID.when(either(Class::SignalingNan))))
}

#[inline]
pub(crate) fn denormal_flag(x: F80) -> Flags {
    Flags::DENORMAL.when(x.biased_exponent() == 0 && x.significand() != 0)
}

/// Whether `result` comes from something that outranks a denormal operand.
#[inline]
pub(crate) fn hides_denormal(result: Flagged<F80>) -> bool {
    result.value.is_nan() || result.flags.contains(Flags::ZERO_DIVIDE)
}

/// Runs `operation` if both operands are numbers or infinities, and adds the denormal flag.
#[inline(always)]
pub(crate) fn screened(a: F80, b: F80, operation: impl FnOnce() -> Flagged<F80>) -> Flagged<F80> {
    let ordinary = a.is_normal() & b.is_normal();
    if !ordinary && let Some(result) = forced_result(a, b) {
        return result;
    }
    let result = operation();
    if ordinary || hides_denormal(result) {
        return result;
    }
    result.raise(denormal_flag(a) | denormal_flag(b))
}

#[inline]
pub(crate) fn zero(negative: bool) -> Flagged<F80> {
    Flagged::exact(F80::ZERO.with_sign(negative))
}

#[inline]
pub(crate) fn infinity(negative: bool) -> Flagged<F80> {
    Flagged::exact(F80::INFINITY.with_sign(negative))
}

/// The product of two factors, if either is zero or infinite.
#[inline]
pub(crate) fn special_product(a: F80, b: F80) -> Option<Flagged<F80>> {
    let negative = a.is_negative() != b.is_negative();
    match (a.is_zero() || b.is_zero(), a.is_infinite() || b.is_infinite()) {
        (true, true) => Some(INVALID),
        (true, false) => Some(zero(negative)),
        (false, true) => Some(infinity(negative)),
        (false, false) => None,
    }
}
