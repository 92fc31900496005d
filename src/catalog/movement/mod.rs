//! Velocities and steps.

use std::f32::consts::{FRAC_PI_2 as HALF_PI, PI};

use super::{Builtin, below_or_nan, builtin};
use crate::sequence::{Io, Real};

pub const ALL: &[Builtin] = &[
    builtin!("e02", Some("direction-x"), |io| straight(io, Real::cos)),
    builtin!("e02-steering", None, |io| steering(io, Real::cos)),
    builtin!("e03", Some("direction-y"), |io| straight(io, Real::sin)),
    builtin!("e03-steering", None, |io| steering(io, Real::sin)),
    builtin!("e05", Some("projectile-substeps"), substeps),
];

fn straight(io: &mut Io<'_>, component: fn(Real) -> Real) {
    let [heading, speed, mult, dt] = io.reals();
    let velocity = (component(heading - HALF_PI) * speed * mult * 25.0).spill();
    io.store([velocity, dt * velocity]);
}

fn steering(io: &mut Io<'_>, component: fn(Real) -> Real) {
    let [heading, speed, mult, dt, arc] = io.reals();
    let straightness = (PI - arc).spill();
    let velocity = (component(heading - HALF_PI) * speed * straightness * mult * 7.957_747).spill();
    io.store([velocity, dt * velocity]);
}

fn substeps(io: &mut Io<'_>) {
    let ([angle, dt, scale], [steps], [mut x, mut y]) = (io.reals(), io.integers(), io.reals());
    let angle = angle - HALF_PI;
    let [step_x, step_y] = [angle.cos(), angle.sin()].map(|part| (part * dt * 20.0).spill());
    let zero = dt.load(0.0);
    let (mut sum_x, mut sum_y) = (zero, zero);
    for done in (0..steps).step_by(3) {
        sum_x = (step_x * scale * 3.0 + sum_x).spill();
        sum_y = (step_y * scale * 3.0 + sum_y).spill();
        let length = (sum_x * sum_x + sum_y * sum_y).sqrt();
        if !below_or_nan(length, 4.0) || done + 3 >= steps {
            (x, y) = ((x + sum_x).spill(), (y + sum_y).spill());
            (sum_x, sum_y) = (zero, zero);
        }
    }
    io.store([x, y]);
}
