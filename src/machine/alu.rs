//! Integer arithmetic and its flags.
//!
//! Flags that Intel's manual leaves undefined take the values that Unicorn gives them, since it
//! is the only engine whose integer side is not this one.

use iced_x86::ConditionCode;
use pc24::fpu::Eflags;

use crate::sequence::{Alu, Shift, Width};

#[inline(always)]
fn result_flags(result: u32, width: Width, carry: bool, overflow: bool) -> Eflags {
    Eflags {
        carry,
        parity: (result as u8).count_ones().is_multiple_of(2),
        adjust: false,
        zero: result & width.mask() == 0,
        sign: width.signed(result) < 0,
        overflow,
    }
}

#[inline(always)]
fn add(a: u32, b: u32, carry_in: bool, subtract: bool, width: Width) -> (u32, Eflags) {
    let addend = if subtract { !b & width.mask() } else { b };
    let wide = u64::from(a) + u64::from(addend) + u64::from(carry_in != subtract);
    let result = wide as u32;
    let carry = (wide >> width.bits() != 0) != subtract;
    let overflow = width.signed((a ^ result) & (addend ^ result)) < 0;
    (
        result,
        Eflags {
            adjust: (a ^ b ^ result) >> 4 & 1 != 0,
            ..result_flags(result, width, carry, overflow)
        },
    )
}

/// The result, unless the operation only sets flags.
#[inline(always)]
pub fn operate(alu: Alu, a: u32, b: u32, width: Width, eflags: &mut Eflags) -> Option<u32> {
    let logical = |result| (result, result_flags(result, width, false, false));
    let (result, flags) = match alu {
        Alu::Add => add(a, b, false, false, width),
        Alu::Adc => add(a, b, eflags.carry, false, width),
        Alu::Sub | Alu::Cmp => add(a, b, false, true, width),
        Alu::Sbb => add(a, b, eflags.carry, true, width),
        Alu::Neg => add(0, a, false, true, width),
        Alu::Inc | Alu::Dec => {
            let (result, flags) = add(a, 1, false, alu == Alu::Dec, width);
            (result, Eflags { carry: eflags.carry, ..flags })
        }
        Alu::And | Alu::Test => logical(a & b),
        Alu::Or => logical(a | b),
        Alu::Xor => logical(a ^ b),
        Alu::Not => (!a, *eflags),
    };
    *eflags = flags;
    (!matches!(alu, Alu::Cmp | Alu::Test)).then_some(result)
}

/// Finishes a shift by `count`, given what each smaller count would produce.
fn shifted(
    left: bool,
    count: u32,
    width: Width,
    eflags: &mut Eflags,
    by: impl Fn(u32) -> u32,
) -> u32 {
    let result = by(count);
    if count > 0 {
        let before = by(count - 1);
        let carry = if left { width.signed(before) < 0 } else { before & 1 != 0 };
        *eflags = result_flags(result, width, carry, width.signed(before ^ result) < 0);
    }
    result
}

pub fn shift(shift: Shift, value: u32, count: u32, width: Width, eflags: &mut Eflags) -> u32 {
    let count = count % 32;
    let left = match shift {
        Shift::Left => return shifted(true, count, width, eflags, |n| value << n),
        Shift::Right => return shifted(false, count, width, eflags, |n| value >> n),
        Shift::Arithmetic => {
            return shifted(false, count, width, eflags, |n| (width.signed(value) >> n) as u32);
        }
        Shift::RotateLeft => true,
        Shift::RotateRight => false,
    };
    let places = if left { count } else { 32 - count } % width.bits();
    let spread = u64::from(value) << places;
    let result = (spread | spread >> width.bits()) as u32 & width.mask();
    if count > 0 {
        let top = width.signed(result) < 0;
        eflags.carry = if left { result & 1 != 0 } else { top };
        eflags.overflow = top != if left { eflags.carry } else { width.signed(result << 1) < 0 };
    }
    result
}

pub fn double_shift(left: bool, value: u32, fill: u32, count: u32, eflags: &mut Eflags) -> u32 {
    let pair = |high: u32, low: u32| u64::from(high) << 32 | u64::from(low);
    shifted(left, count % 32, Width::Dword, eflags, |n| match left {
        true => (pair(value, fill) << n >> 32) as u32,
        false => (pair(fill, value) >> n) as u32,
    })
}

fn widen(value: u32, signed: bool, width: Width) -> i128 {
    if signed { width.signed(value).into() } else { (value & width.mask()).into() }
}

/// The low and the high half of the product.
pub fn multiply(a: u32, b: u32, signed: bool, width: Width, eflags: &mut Eflags) -> [u32; 2] {
    let product = widen(a, signed, width) * widen(b, signed, width);
    let overflow = product != widen(product as u32, signed, width);
    *eflags = result_flags(product as u32, width, overflow, overflow);
    [product as u32, (product >> width.bits()) as u32]
}

/// The quotient and the remainder, unless the CPU would fault.
pub fn divide([low, high]: [u32; 2], divisor: u32, signed: bool, width: Width) -> Option<[u32; 2]> {
    let dividend = widen(high, signed, width) << width.bits() | i128::from(low);
    let divisor = widen(divisor, signed, width);
    let quotient = dividend.checked_div(divisor)?;
    (quotient == widen(quotient as u32, signed, width))
        .then(|| [quotient as u32, (dividend % divisor) as u32])
}

#[inline(always)]
pub fn holds(condition: ConditionCode, flags: &Eflags) -> bool {
    use ConditionCode as C;
    let less = flags.sign != flags.overflow;
    match condition {
        C::None => true,
        C::o => flags.overflow,
        C::no => !flags.overflow,
        C::b => flags.carry,
        C::ae => !flags.carry,
        C::e => flags.zero,
        C::ne => !flags.zero,
        C::be => flags.carry | flags.zero,
        C::a => !(flags.carry | flags.zero),
        C::s => flags.sign,
        C::ns => !flags.sign,
        C::p => flags.parity,
        C::np => !flags.parity,
        C::l => less,
        C::ge => !less,
        C::le => less | flags.zero,
        C::g => !(less | flags.zero),
    }
}
