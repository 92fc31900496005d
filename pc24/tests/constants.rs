//! The constant loads, against values summed from their series.

use num_bigint::BigInt;

use crate::common::real::{Real, real};
use crate::common::unit::{Unit, holding};
use crate::common::{Setting, settings};

/// With a `sign` of −1, atan(1/`n`); with 1, artanh(1/`n`). Good to over 100 bits.
fn series(n: i32, sign: i32) -> Real {
    let (mut power, mut sum) = ((BigInt::from(1) << 160_u32) / n, BigInt::ZERO);
    for odd in (1..120).step_by(2) {
        sum += &power / odd;
        power /= sign * n * n;
    }
    real(sum, -160)
}

#[test]
fn constants_obey_rounding_but_not_precision_and_raise_nothing() {
    let pi = &series(5, -1).scaled(4) - &series(239, -1).scaled(2);
    let ln2 = series(3, 1).scaled(1);
    // 10 is 2^3 × 5/4.
    let ln10 = &(&ln2 * &real(3, 0)) + &series(9, 1).scaled(1);
    let one = real(1, 0);
    let values =
        [&one, &ln10.over(&ln2), &one.over(&ln2), &pi, &ln2.over(&ln10), &ln2, &real(0, 0)];
    for (code, value) in (0xd9e8..).zip(values) {
        for Setting { control, rounding, .. } in settings() {
            let mut fpu = holding(control, &[]);
            fpu.run(code);
            let expected = value.round(64, rounding).value;
            assert_eq!((fpu.stack(), fpu.flags()), (vec![expected], 0), "{code:x} under {control}");
        }
    }
}
