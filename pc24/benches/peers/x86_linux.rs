//! The peers exist only here: SoftFloat's crate builds for this platform, and the CPU has an x87.

use std::arch::asm;
use std::hint::black_box;
use std::time::Instant;

use pc24::{ControlWord, F80, Flagged, Rounding};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rustc_apfloat::ieee::X87DoubleExtended as Ap;
use rustc_apfloat::{Float, Round};
use softfloat_sys::{self as sf, extFloat80_t};

type ApOperation = fn(Ap, Ap, Round) -> rustc_apfloat::StatusAnd<Ap>;

const OPERANDS: usize = 1 << 16;
const PASSES: usize = 60;

/// Nanoseconds for each operand pair. Every result and its flags go into a checksum.
#[inline(never)]
fn pass(pairs: &[(F80, F80)], operation: impl Fn(F80, F80) -> u64) -> f64 {
    let started = Instant::now();
    black_box(
        black_box(pairs).iter().fold(0_u64, |sum, &(a, b)| sum.wrapping_add(operation(a, b))),
    );
    started.elapsed().as_secs_f64() * 1e9 / pairs.len() as f64
}

fn best<const N: usize>(contenders: [&dyn Fn() -> f64; N]) -> [f64; N] {
    (0..PASSES).fold([f64::MAX; N], |best, _| {
        std::array::from_fn(|index| best[index].min(contenders[index]()))
    })
}

fn digest(result: Flagged<F80>) -> u64 {
    result.value.significand()
        ^ (result.value.to_bits() >> 64) as u64
        ^ u64::from(result.flags.bits())
}

/// Random signs, significands of `bits` bits, and exponents that are close enough to cancel.
fn operands(bits: u32, exponents: std::ops::Range<u16>) -> Vec<(F80, F80)> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut one = || {
        F80::from_parts(
            rng.random(),
            rng.random_range(exponents.clone()),
            (rng.random::<u64>() | 1 << 63) & u64::MAX << (64 - bits),
        )
    };
    (0..OPERANDS).map(|_| (one(), one())).collect()
}

fn soft(x: F80) -> extFloat80_t {
    extFloat80_t { signif: x.significand(), signExp: (x.to_bits() >> 64) as u16 }
}

fn arithmetic(
    name: &str,
    ours: impl Fn(F80, F80, ControlWord) -> Flagged<F80>,
    softfloat: impl Fn(extFloat80_t, extFloat80_t) -> extFloat80_t,
    apfloat: Option<ApOperation>,
) {
    for (control, soft_precision) in
        [(ControlWord::PC24, 32), (ControlWord::PC53, 64), (ControlWord::PC64, 80)]
    {
        let bits = control.precision().bits();
        let mut pairs = operands(bits, 0x3fff - 12..0x3fff + 12);
        if apfloat.is_none() {
            pairs.iter_mut().for_each(|pair| pair.0 = pair.0.abs());
        }
        // SAFETY: it writes a thread-local byte.
        unsafe { sf::extF80_roundingPrecision_write_helper(soft_precision) };
        let theirs = |a, b| softfloat(soft(a), soft(b));
        assert!(
            pairs
                .iter()
                .all(|&(a, b)| theirs(a, b).signif == ours(a, b, control).value.significand()),
            "the peers disagree"
        );
        // The control word is not a constant, as it is not in an emulator.
        let control = black_box(control);
        let ap = |x: F80| Ap::from_bits(x.to_bits());
        // SoftFloat's flags gather in its own variable.
        let [pc24, soft, ap] = best([
            &|| pass(&pairs, |a, b| digest(ours(a, b, control))),
            &|| {
                pass(&pairs, |a, b| {
                    Some(theirs(a, b)).map_or(0, |result| result.signif ^ u64::from(result.signExp))
                })
            },
            &|| {
                apfloat.map_or(f64::MAX, |op| {
                    pass(&pairs[..4096], |a, b| {
                        op(ap(a), ap(b), Round::NearestTiesToEven).value.to_bits() as u64
                    })
                })
            },
        ]);
        // It has no square root and no precision control.
        let ap = if apfloat.is_some() && bits == 64 { format!("{ap:.1}") } else { "".into() };
        println!("| {name} | PC{bits} | {pc24:.1} | {soft:.1} | {:.2}x | {ap} |", soft / pc24);
    }
}

macro_rules! silicon {
    ($instructions:literal) => {
        |a: F80, b: F80| {
            let mut result = F80::ZERO;
            // SAFETY: an `F80` starts with the x87's ten bytes, and the stack ends empty.
            unsafe {
                asm!($instructions, "fstp tbyte ptr [{result}]", "/* {a} {b} */", a = in(reg) &a, b = in(reg) &b, result = in(reg) &mut result,
                    out("st(0)") _, out("st(1)") _, out("st(2)") _, out("st(3)") _,
                    out("st(4)") _, out("st(5)") _, out("st(6)") _, out("st(7)") _);
            }
            result.significand()
        }
    };
}

fn transcendental(
    name: &str,
    ours: impl Fn(F80, F80) -> Flagged<F80>,
    cpu: impl Fn(F80, F80) -> u64,
) {
    // Angles of 1/8 to 32, as f32.
    let pairs = operands(24, 0x3fff - 3..0x3fff + 5);
    let [pc24, cpu] = best([&|| pass(&pairs, |a, b| digest(ours(a, b))), &|| pass(&pairs, &cpu)]);
    println!("| {name} | {pc24:.1} | {cpu:.1} | {:.2}x |", pc24 / cpu);
}

pub fn main() {
    println!(
        "| operation | precision | pc24, ns | SoftFloat 3e, ns | pc24 is faster by | rustc_apfloat, ns |\n| --- | --- | --- | --- | --- | --- |"
    );
    // SAFETY: SoftFloat's functions take and return plain values.
    unsafe {
        arithmetic("add", F80::add, |a, b| sf::extF80_add(a, b), Some(Ap::add_r));
        arithmetic("multiply", F80::mul, |a, b| sf::extF80_mul(a, b), Some(Ap::mul_r));
        arithmetic("divide", F80::div, |a, b| sf::extF80_div(a, b), Some(Ap::div_r));
        arithmetic("square root", |a, _, control| a.sqrt(control), |a, _| sf::extF80_sqrt(a), None);
    }
    println!(
        "\n| instruction | pc24, ns | the CPU, ns | pc24's time over the CPU's |\n| --- | --- | --- | --- |"
    );
    let in_range = |result: Option<_>| result.expect("the angle is small");
    transcendental(
        "fsin",
        |a, _| in_range(a.sin(Rounding::Nearest)),
        silicon!("fld tbyte ptr [{a}]; fsin"),
    );
    transcendental(
        "fcos",
        |a, _| in_range(a.cos(Rounding::Nearest)),
        silicon!("fld tbyte ptr [{a}]; fcos"),
    );
    transcendental(
        "fpatan",
        |a, b| a.atan2(b, Rounding::Nearest),
        silicon!("fld tbyte ptr [{a}]; fld tbyte ptr [{b}]; fpatan"),
    );
}
