//! Each function reaches the operation that it names, with its operands in order.

use pc24c::*;

const PC64: u16 = 0x037f;
const CHOP: u16 = 0x0f7f;

fn n(value: f64) -> Register {
    pc24_from_f64(value)
}

#[test]
fn results_match_arithmetic() {
    let results = [
        (pc24_add(n(3.0), pc24_from_f32(2.0), PC64), 5.0),
        (pc24_sub(n(3.0), pc24_from_i64(2), PC64), 1.0),
        (pc24_mul(n(3.0), n(2.0), PC64), 6.0),
        (pc24_div(n(1.0), n(3.0), PC24_CONTROL), f64::from(1.0_f32 / 3.0)),
        (pc24_sqrt(n(9.0), PC64), 3.0),
        (pc24_round_to_integer(n(2.75), CHOP), 2.0),
        (pc24_scale(n(3.0), n(2.0), PC64), 12.0),
        (pc24_fprem(n(7.0), n(4.0)), 3.0),
        (pc24_sin(n(0.5), PC64), 0.5_f64.sin()),
        (pc24_cos(n(0.5), PC64), 0.5_f64.cos()),
        (pc24_tan(n(0.5), PC64), 0.5_f64.tan()),
        (pc24_sincos_sin(n(0.5), PC64), 0.5_f64.sin()),
        (pc24_sincos_cos(n(0.5), PC64), 0.5_f64.cos()),
        (pc24_atan2(n(1.0), n(0.0), PC64), std::f64::consts::FRAC_PI_2),
        (pc24_f2xm1(n(-1.0), PC64), -0.5),
        (pc24_fyl2x(n(3.0), n(4.0), PC64), 6.0),
        (pc24_fyl2xp1(n(3.0), n(3.0), PC64), 6.0),
    ];
    for (index, (result, expected)) in results.into_iter().enumerate() {
        assert_eq!(pc24_to_f32(result, PC64), expected as f32, "result {index}");
    }
    assert_eq!(pc24_to_f64(n(0.1), PC64), 0.1);
    assert_eq!((pc24_to_i32(n(2.75), PC64), pc24_ftol(n(2.75))), (3, 2));
    assert_eq!((pc24_ftol2(n(3e9), PC64), pc24_ftol2_sse(n(3e9), PC64)), (3_000_000_000, i32::MIN));
    assert_eq!(
        [1.0, 2.0, 3.0, f64::NAN].map(|a| pc24_compare(n(a), n(2.0))),
        [-1, 0, 1, PC24_UNORDERED]
    );
}

#[test]
fn status_comes_with_the_result() {
    assert_eq!(pc24_div(n(1.0), n(0.0), PC64).status, 0x0004);
    assert_eq!(pc24_sin(n(1e30), PC64).status, 0x0400);
    assert_eq!(pc24_fprem(n(1e30), n(3.0)).status, 0x0400);
}
