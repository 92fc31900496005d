//! Headings from points, and points from headings.

use std::f32::consts::{FRAC_PI_2 as HALF_PI, PI};

use super::{Builtin, builtin};
use crate::sequence::{Io, Real};

pub const ALL: &[Builtin] = &[
    builtin!("e01", Some("heading-from-delta"), |io| heading(io, |angle| angle - HALF_PI)),
    builtin!("e01-plus-half-pi", None, |io| heading(io, |angle| angle + HALF_PI)),
    builtin!("e01-plus-pi", None, |io| heading(io, |angle| angle + PI)),
    builtin!("e14", Some("aim-point"), aim_point),
    builtin!("e14-turns", Some("held-turns"), held_turns),
];

fn heading(io: &mut Io<'_>, turn: fn(Real) -> Real) {
    let [pos_x, pos_y, aim_x, aim_y] = io.reals();
    io.store([turn((pos_y - aim_y).atan2(pos_x - aim_x))]);
}

fn aim_point(io: &mut Io<'_>) {
    const REACH: f32 = 60.0;
    let [pos_x, pos_y, heading] = io.reals();
    let angle = heading - HALF_PI;
    let x = angle.cos() * REACH + pos_x;
    let y = angle.spill().sin().spill() * REACH + pos_y;
    io.store([x, y]);
}

fn held_turns(io: &mut Io<'_>) {
    let [mut heading, dt] = io.reals();
    let [key_plus, key_minus, hat_minus, hat_plus] = io.booleans();
    let (key, hat) = (dt * 3.0, dt * 4.0);
    if key_plus {
        heading = (heading + key).spill();
    }
    if key_minus {
        heading = (heading - key).spill();
    }
    if hat_minus {
        heading = (heading - hat).spill();
    }
    if hat_plus {
        heading = (heading + hat).spill();
    }
    io.store([heading]);
}
