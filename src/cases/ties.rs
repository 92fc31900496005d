//! Products and quotients that miss a tie of their 24-bit rounding by a millionth of a place or less.
//!
//! That is where a port goes wrong if it holds a cosine, or the product itself, in an f64. Bisection
//! gets no nearer to a tie than one step of an input. But a product is linear in its factor, so the
//! best of millions of steps can be solved for.

use pc24::F80;
use rand::RngExt;

use super::guide::Guide;
use super::sampler::Sampler;
use super::{Batch, OwnedCase, Rng};

/// The bits of a 64-bit significand that PC24 drops.
const DROPPED: u32 = 40;
/// How many steps an input is moved, at most.
const REACH: i128 = 1 << 21;
/// How many starting points are tried once an input has proved to be a factor.
const STARTS: usize = 16;

/// How far `x` lies above the nearest tie, where 2^64 is a whole place.
fn phase(x: F80) -> i64 {
    (x.significand() << (64 - DROPPED)) as i64 ^ i64::MIN
}

/// The number of steps, each of which adds `slope`, that brings `phase` nearest to zero.
fn steps_to_tie(phase: i64, slope: i64) -> i128 {
    let nearest = |a: i128, b: i128| (a as f64 / b as f64).round() as i128;
    // Euclid's algorithm gives ever longer strides, which shift the phase ever less.
    let (mut coarse, (mut stride, mut shift)) = ((0, 1 << 64), (1, i128::from(slope)));
    let (mut steps, mut phase) = (0, i128::from(phase));
    while shift != 0 && (steps - nearest(phase, shift) * stride).abs() <= REACH {
        let (strides, times) = (nearest(phase, shift), nearest(coarse.1, shift));
        (steps, phase) = (steps - strides * stride, phase - strides * shift);
        (coarse, (stride, shift)) =
            ((stride, shift), (coarse.0 - times * stride, coarse.1 - times * shift));
        if stride.abs() > REACH {
            break;
        }
    }
    steps
}

/// Moves one input to where the product would nearly tie, if it were linear in that input.
fn solve(guide: &mut Guide, case: &mut OwnedCase, moved: usize, sampler: &Sampler) -> Option<()> {
    let (start, here) = (case.inputs[moved], guide.unrounded(case)?);
    case.inputs[moved] = sampler.ty.step(start, REACH);
    let there = guide.unrounded(case);
    case.inputs[moved] = start;
    let there = there.filter(|there| there.biased_exponent() == here.biased_exponent())?;
    let rise = i128::from(there.significand()) - i128::from(here.significand());
    let steps = steps_to_tie(phase(here), ((rise << (64 - DROPPED)) / REACH) as i64);
    case.inputs[moved] =
        Some(sampler.ty.step(start, steps)).filter(|&bits| sampler.in_range(bits))?;
    Some(())
}

/// Appends near-ties of one of the sequence's products, if an input is a factor of it.
pub fn push_near_ties(
    guide: &mut Guide,
    rng: &mut Rng,
    samplers: &[Sampler],
    case: &mut OwnedCase,
    batch: &mut Batch,
) {
    // The product of two f32 is exact in an f64.
    let is_wide = |x: F80| x.significand().trailing_zeros() < 16;
    if samplers.is_empty()
        || !guide.watch_product(rng)
        || !guide.unrounded(case).is_some_and(is_wide)
    {
        return;
    }
    let moved = rng.random_range(0..samplers.len());
    let solved = solve(guide, case, moved, &samplers[moved]).and_then(|()| guide.unrounded(case));
    if solved.is_none_or(|x| phase(x).unsigned_abs() >> 48 != 0) {
        return;
    }
    batch.push(case.borrowed());
    for _ in 0..STARTS {
        for (bits, sampler) in case.inputs.iter_mut().zip(samplers) {
            *bits = sampler.realistic(rng);
        }
        if solve(guide, case, moved, &samplers[moved]).is_some() {
            batch.push(case.borrowed());
        }
    }
}
