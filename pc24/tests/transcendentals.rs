//! The transcendental instructions against Intel's microcode, written out in exact arithmetic.
//!
//! The recorded rows tie pc24 to silicon but are too few to reach each table cell and each short
//! cut's margin. The formulas here have no short cuts. Their constants, in `intel-rom.tsv`, are
//! from Ken Shirriff's "Pi in the Pentium" (2025), and their steps from
//! <https://github.com/xsleonard/x87-transcendental>.

use std::collections::HashMap;
use std::sync::LazyLock;

use pc24::{F80, Flagged, Flags, Rounding};
use rand::RngExt;

use crate::common::operands::{neighbour, number, pair, pick, within};
use crate::common::real::{Real, f80, real};
use crate::common::*;

static ROM: LazyLock<HashMap<&str, Real>> = LazyLock::new(|| {
    let entries = include_str!("intel-rom.tsv").lines().skip(1).map(|line| {
        let fields: Vec<_> = line.split('\t').collect();
        let value = real(u128::from_str_radix(fields[2], 16).unwrap(), fields[3].parse().unwrap());
        (fields[0], value.negated_if(fields[1] == "-"))
    });
    entries.collect()
});

fn rom(table: &str, index: i64) -> &'static Real {
    &ROM[format!("{table}[{index}]").as_str()]
}

fn one() -> Real {
    real(1, 0)
}

/// The microcode's roundings, none of which obeys the control word.
impl Real {
    fn chop(&self) -> Self {
        self.to_bits(67, Rounding::Chop)
    }

    fn chop64(&self) -> Self {
        self.to_bits(64, Rounding::Chop)
    }

    fn near(&self) -> Self {
        self.to_bits(64, Rounding::Nearest)
    }

    fn times(&self, other: &Self) -> Self {
        (self * other).chop()
    }

    fn times64(&self, other: &Self) -> Self {
        self.times(&other.chop64())
    }

    fn plus(&self, other: &Self) -> Self {
        (self + other).near()
    }

    fn plus_chopped(&self, other: &Self) -> Self {
        (self + other).chop()
    }

    fn integer(&self, rounding: Rounding) -> i64 {
        self.count(0, rounding).value.try_into().unwrap()
    }

    /// The last rounding, which always counts as inexact.
    fn finish(&self, rounding: Rounding) -> Flagged<F80> {
        let tiny = self.to_bits(64, rounding).exponent() < 1 - BIAS;
        let Flagged { value, flags } = self.round(64, rounding);
        flagged(value, flags | Flags::INEXACT | flag_if(Flags::UNDERFLOW, tiny))
    }
}

type Multiply = fn(&Real, &Real) -> Real;

fn polynomial(multiply: Multiply, u: &Real, table: &str, indices: &[i64]) -> Real {
    let first = rom(table, indices[0]).clone();
    indices[1..].iter().fold(first, |sum, &index| multiply(u, &sum).plus(rom(table, index)))
}

fn horner(u: &Real, table: &str, indices: &[i64]) -> Real {
    polynomial(Real::times, u, table, indices)
}

/// Sine and cosine below 1/4, for `fsin` and `fcos`.
fn lone_series(r: &Real) -> [Real; 2] {
    let u = r.times64(r);
    let v = u.times64(&u);
    let terms = |table| {
        let odd = u.times64(&polynomial(Real::times64, &v, table, &[5, 3, 1]));
        &odd + &v.times64(&polynomial(Real::times64, &v, table, &[6, 4, 2]))
    };
    [r + &r.times64(&terms("sin_long").near()), &one() + &terms("cos_long").chop()]
}

/// Sine and cosine below 1/4, for `fsincos` and `fptan`.
fn paired_series(r: &Real) -> [Real; 2] {
    let u = r.times(r);
    let terms = |table| &u * &horner(&u, table, &[6, 5, 4, 3, 2, 1]);
    [r + &terms("sin_long").near().times(r), &one() + &terms("cos_long").chop()]
}

fn from_sine_table(r: &Real, multiply: Multiply) -> [Real; 2] {
    let sixty_fourths = r.scaled(6).integer(Rounding::Chop);
    let centre =
        if sixty_fourths < 32 { sixty_fourths / 4 * 4 + 2 } else { sixty_fourths / 8 * 8 + 4 };
    let (a, sine, cosine) = (r - &real(centre, -6), rom("sin_at", centre), rom("cos_at", centre));
    let u = multiply(&a, &a);
    let terms = |table| polynomial(multiply, &u, table, &[4, 3, 2, 1]);
    let s = a.plus(&multiply(&multiply(&u, &terms("sin_short")), &a));
    let c = (&u * &terms("cos_short")).near();
    [
        sine + &multiply(cosine, &s).plus_chopped(&multiply(sine, &c)),
        cosine + &multiply(cosine, &c).plus_chopped(&-&multiply(sine, &s)),
    ]
}

fn sine_and_cosine(x: F80, series: fn(&Real) -> [Real; 2], multiply: Multiply) -> [Real; 2] {
    let (x, quarter) = (Real::of(x), ROM["pi"].scaled(-1));
    let turns = x.over(&quarter).integer(Rounding::Nearest);
    let rest = &x - &(&real(turns, 0) * &quarter);
    let r = rest.abs();
    let [sine, cosine] = if r < real(1, -2) { series(&r) } else { from_sine_table(&r, multiply) };
    let start = [sine.negated_if(rest.is_negative()), cosine];
    (0..turns.rem_euclid(4)).fold(start, |[sine, cosine], _| [cosine, -&sine])
}

fn arctangent(low: &Real, high: &Real) -> Real {
    let series = |z: &Real, table, odd: &[i64], even: &[i64]| {
        let u = (z * &z.chop64()).near();
        let v = u.times(&u);
        let ending =
            |index, rest| rom(table, index).plus_chopped(&v.times(&horner(&v, table, rest)));
        let p = if table == "atan_long" { ending(2, even) } else { horner(&v, table, even) };
        z + &z.times(&u).times(&u.times(&p).plus(&ending(1, odd)))
    };
    let t = low.over(high);
    if t < real(1, -40) {
        return t.chop();
    }
    if t <= real(3, -6) {
        return series(&t.chop(), "atan_long", &[5, 3], &[6, 4]);
    }
    let n = (&t.scaled(5) - &real(1, -1)).integer(Rounding::Up);
    let m = real(n, -5);
    let z = (low - &(&m * high)).chop().over(&(high + &(&m * low)).chop()).chop();
    rom("atan_at", n) + &series(&z, "atan_short", &[3], &[4, 2]).chop()
}

fn angle(y: F80, x: F80) -> Real {
    let (rise, run, pi) = (Real::of(y).abs(), Real::of(x).abs(), &ROM["pi"]);
    let upper = match (rise > run, x.is_negative()) {
        (true, left) => &pi.scaled(-1) - &arctangent(&run, &rise).chop().negated_if(left),
        (false, true) => pi - &arctangent(&rise, &run).chop(),
        (false, false) => arctangent(&rise, &run),
    };
    upper.negated_if(y.is_negative())
}

fn exp2_minus_one(x: &Real) -> Real {
    let ln2 = &ROM["ln2"];
    if x.exponent() < -68 {
        return ln2 * x;
    }
    if x.exponent() < -2 {
        let z = ln2.times(x);
        let u = z.times(&(ln2 * x).near());
        let p = z.times(&(&u * &horner(&u, "exp_long", &[10, 8, 6, 4, 2])).near());
        let q = u.times(&(&u * &horner(&u, "exp_long", &[11, 9, 7, 5, 3])).near());
        return &z + &u.times(rom("exp_long", 1)).plus(&p.plus(&q));
    }
    let cells = |power| x.abs().scaled(power).integer(Rounding::Chop);
    let n = if x.exponent() == -2 { 2 * cells(6) + 1 } else { 4 * cells(5) + 2 };
    let n = if x.is_negative() { -n } else { n };
    let z = (ln2 * &(x - &real(n, -7))).near();
    let u = z.times(&z);
    let p = z.plus(&u.times(&horner(&u, "exp_short", &[5, 3, 1])));
    let q = z.times(&u.times(&horner(&u, "exp_short", &[6, 4, 2])));
    rom("exp_at", n) + &rom("exp_at", n).plus(&one()).times(&p.plus(&q))
}

fn log_series(difference: &Real, sum: &Real) -> Real {
    let z = ROM["log2e"].scaled(1).times(difference).over(&sum.chop()).chop();
    let u = (&z * &z.chop64()).near();
    let v = u.times(&u);
    let even = horner(&v, "log_long", &[6, 4, 2]).times(&v);
    even.plus(&horner(&v, "log_long", &[5, 3, 1]).times(&u)).times(&z).plus_chopped(&z)
}

fn log2(x: &Real) -> Real {
    if (real(7, -3)..=real(9, -3)).contains(x) {
        return log_series(&(x - &one()).near(), &(x + &one()));
    }
    let m = x.scaled(-x.exponent());
    let cell = m.scaled(5).integer(Rounding::Chop) - 32;
    let centre = real(65 + 2 * cell, -6);
    let z = m.plus(&-&centre).scaled(1).over(&m.plus(&centre)).near();
    let u = z.times(&z);
    let w = horner(&u, "log_short", &[3, 2, 1]).times(&u).times(&z).plus(&ROM["log2e"].times(&z));
    w.plus_chopped(rom("log_lo", cell))
        .plus_chopped(&real(x.exponent(), 0).plus(rom("log_hi", cell)))
}

fn log2_of_one_plus(x: &Real) -> Real {
    match x.abs() {
        size if size < real(1, -69) => ROM["log2e"].times(x),
        size if size <= real(1, -3) => log_series(x, &(x + &real(2, 0))),
        _ => log2(&one().plus_chopped(x)),
    }
}

fn check(name: &str, operands: &[F80], exact: &Real, got: impl Fn(Rounding) -> Flagged<F80>) {
    for rounding in Rounding::ALL {
        let expected = noting_denormals(exact.finish(rounding), operands);
        assert_eq!(got(rounding), expected, "{name} of {operands:?}, {rounding:?}");
    }
}

/// Beside one of the first `count` multiples of `step`, with either sign.
fn beside_multiple(rng: &mut Rng, step: &Real, count: u64) -> F80 {
    let multiple = step * &real(rng.random_range(1..=count), 0);
    neighbour(rng, multiple.round(64, Rounding::Nearest).value)
}

fn any_angle(rng: &mut Rng) -> F80 {
    match rng.random_range(0..8) {
        0 => beside_multiple(rng, &real(1, -5), 25),
        1 => {
            let count = 1 << rng.random_range(2..62);
            beside_multiple(rng, &ROM["pi"].scaled(-2), count)
        }
        2 => within(rng, -68..=62),
        _ => within(rng, -5..=3),
    }
}

#[test]
fn fsin_and_fcos() {
    cases(12_000, |rng| {
        let x = any_angle(rng);
        let [sine, cosine] = sine_and_cosine(x, lone_series, Real::times64);
        check("fsin", &[x], &sine, |rounding| x.sin(rounding).unwrap());
        check("fcos", &[x], &cosine, |rounding| x.cos(rounding).unwrap());
    });
}

#[test]
fn fsincos_and_fptan() {
    cases(3000, |rng| {
        let x = any_angle(rng);
        let [sine, cosine] = sine_and_cosine(x, paired_series, Real::times64);
        for rounding in Rounding::ALL {
            let both = cosine.finish(rounding).map(|cosine| (sine.finish(rounding).value, cosine));
            assert_eq!(x.sin_cos(rounding), Some(both), "{x:?} {rounding:?}");
        }
        let [sine, cosine] = sine_and_cosine(x, paired_series, Real::times);
        check("fptan", &[x], &sine.chop().over(&cosine.chop()), |rounding| {
            x.tan(rounding).unwrap()
        });
    });
}

#[test]
fn angles_at_the_ends_of_the_range() {
    let (tiny, huge) = (real(u64::MAX, -132).pack(), real(1, 63).pack());
    let inexact = |x| Some(flagged(x, Flags::INEXACT));
    for rounding in Rounding::ALL {
        let all = |x: F80| [x.sin(rounding), x.cos(rounding), x.tan(rounding)];
        assert_eq!(all(tiny), [tiny, F80::ONE, tiny].map(inexact));
        assert_eq!(all(-F80::ZERO), [-F80::ZERO, F80::ONE, -F80::ZERO].map(|x| Some(exact(x))));
        assert_eq!(all(huge), [None; 3]);
        assert_eq!(all(F80::INFINITY), [Some(INVALID); 3]);
    }
}

#[test]
fn fpatan() {
    cases(8000, |rng| {
        let x = within(rng, -3..=3);
        let (y, x) = match rng.random_range(0..4) {
            0 => pair(rng),
            1 => (beside_multiple(rng, &Real::of(x).scaled(-6), 64), x),
            _ => (within(rng, -7..=3), x),
        };
        check("fpatan", &[y, x], &angle(y, x), |rounding| y.atan2(x, rounding));
    });
}

/// Recorded on an Intel CPU. The cell comes from the exact ratio, not from the chopped one.
#[test]
fn fpatan_on_a_cell_border() {
    let [y, x, expected] =
        [0x3ffe_d09c_2cae_fee9_4b39, 0x3fff_9458_4d49_3dcd_b856, 0x3ffe_9ce1_c8e6_a0b8_cdba]
            .map(F80::from_bits);
    assert_eq!(y.atan2(x, Rounding::Nearest).value, expected);
}

#[test]
fn fpatan_on_the_axes_follows_the_manual() {
    let (zero, one, infinity) = (F80::ZERO, F80::ONE, F80::INFINITY);
    for (y, x, eighths) in [
        (infinity, infinity, 1),
        (infinity, -one, 2),
        (one, -zero, 2),
        (infinity, -infinity, 3),
        (one, -infinity, 4),
        (zero, -one, 4),
        (zero, -zero, 4),
    ] {
        let angle = &ROM["pi"] * &real(-eighths, -2);
        check("fpatan", &[-y, x], &angle, |rounding| (-y).atan2(x, rounding));
    }
    for (y, x) in [(zero, zero), (zero, one), (one, infinity)] {
        assert_eq!((-y).atan2(x, Rounding::Down), exact(-zero));
    }
}

#[test]
fn f2xm1() {
    cases(4000, |rng| {
        let x = match rng.random_range(0..8) {
            0 => beside_multiple(rng, &real(1, -7), 127),
            1 => within(rng, -72..=-1),
            2 => within(rng, -BIAS - 63..=9 - BIAS),
            _ => within(rng, -4..=-1),
        };
        check("f2xm1", &[x], &exp2_minus_one(&Real::of(x)), |rounding| x.exp2_minus_one(rounding));
    });
}

#[test]
fn fyl2x_and_fyl2xp1() {
    cases(4000, |rng| {
        let y = number(rng);
        let choices = [beside_multiple(rng, &real(1, -6), 128), number(rng), within(rng, -1..=0)];
        let x = pick(rng, &choices).abs();
        if x != F80::ONE {
            let exact = &Real::of(y) * &log2(&Real::of(x));
            check("fyl2x", &[y, x], &exact, |rounding| y.times_log2(x, rounding));
        }
        let choices = [choices[0], choices[1], within(rng, -72..=-1), within(rng, -6..=-3)];
        let x = pick(rng, &choices);
        if Real::of(x) > -&one() {
            let exact = &Real::of(y) * &log2_of_one_plus(&Real::of(x));
            check("fyl2xp1", &[y, x], &exact, |rounding| y.times_log2_of_one_plus(x, rounding));
        }
    });
}

#[test]
fn exponentials_and_logarithms_of_special_values_follow_the_manual() {
    let (infinity, nearest) = (f64::INFINITY, Rounding::Nearest);
    for (x, expected) in [(-0.0, -0.0), (infinity, infinity), (-infinity, -1.0)] {
        assert_eq!(f80(x).exp2_minus_one(nearest), exact(f80(expected)));
    }
    assert_eq!(f80(-1.0).exp2_minus_one(nearest), flagged(f80(-0.5), Flags::INEXACT));
    for (y, x, expected) in [
        (-3.0, 1.0, exact(f80(-0.0))),
        (0.0, 0.5, exact(f80(-0.0))),
        (0.0, 1.5, exact(f80(0.0))),
        (infinity, 0.5, exact(f80(-infinity))),
        (infinity, 0.0, exact(f80(-infinity))),
        (-3.0, infinity, exact(f80(-infinity))),
        (3.0, -0.0, flagged(f80(-infinity), Flags::ZERO_DIVIDE)),
        (3.0, -2.0, INVALID),
        (0.0, 0.0, INVALID),
        (0.0, infinity, INVALID),
        (infinity, 1.0, INVALID),
    ] {
        assert_eq!(f80(y).times_log2(f80(x), nearest), expected, "{y} log2({x})");
    }
    for (y, x, expected) in
        [(3.0, -0.0, exact(f80(-0.0))), (0.0, -0.25, exact(f80(-0.0))), (infinity, 0.0, INVALID)]
    {
        assert_eq!(f80(y).times_log2_of_one_plus(f80(x), nearest), expected, "{y} log2(1 + {x})");
    }
}
