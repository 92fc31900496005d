//! Turning toward a target.

use std::f32::consts::{FRAC_PI_2 as HALF_PI, PI, TAU};

use super::{Builtin, below_or_nan, builtin};
use crate::sequence::{Io, Real};

pub const ALL: &[Builtin] = &[
    builtin!("e04", Some("creature-steering"), creature_steering),
    builtin!("e09", Some("angle-approach"), angle_approach),
];

fn wrap(mut angle: Real) -> Real {
    // Each loop tests the sum in its register, and goes on with the stored copy.
    let mut tested = angle;
    while below_or_nan(tested, 0.0) {
        tested = angle + TAU;
        angle = tested.spill();
    }
    tested = angle;
    while tested > TAU {
        tested = angle - TAU;
        angle = tested.spill();
    }
    angle
}

/// The new angle, and how far there was to go, up to 1.
fn approach(angle: Real, target: Real, rate: Real, dt: Real) -> [Real; 2] {
    let angle = wrap(angle);
    let (above, below) = (target > angle, below_or_nan(target, angle));
    let high = if above { target } else { angle };
    let low = if below { target } else { angle };
    let direct = (target - angle).spill().abs();
    let wrapped = (TAU - high + low).spill().abs();
    let shorter = if below_or_nan(direct, wrapped) { direct } else { wrapped };
    let amount = if shorter > 1.0 { shorter.load(1.0) } else { shorter };
    let step = dt * amount * rate;
    let up = if direct > wrapped { below } else { above };
    [if up { step + angle } else { angle - step }.spill(), amount]
}

fn angle_approach(io: &mut Io<'_>) {
    let [angle, target, rate, dt] = io.reals();
    io.store(approach(angle, target, rate, dt));
}

fn creature_steering(io: &mut Io<'_>) {
    let [pos_x, pos_y, target_x, target_y, heading, speed, scale, dt] = io.reals();
    let [flee] = io.booleans();
    let toward = (target_y - pos_y).atan2(target_x - pos_x) + HALF_PI;
    let want = if flee { toward + PI } else { toward }.spill();
    let rate = (speed * (1.0 / 3.0) * 4.0).spill();
    let [heading, _] = approach(heading, want, rate, dt);
    let angle = heading - HALF_PI;
    io.store([want, heading]);
    io.store([angle.cos(), angle.sin()].map(|part| part * dt * scale * speed * 30.0));
}
