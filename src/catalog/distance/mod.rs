//! Lengths, and tests on them.

use super::{Builtin, below_or_nan, builtin};
use crate::sequence::{Io, Real};

pub const ALL: &[Builtin] = &[
    builtin!("e06", Some("distance-compare"), near_or_far),
    builtin!("e06-stored", None, stored_and_tested),
    builtin!("e06-choice", None, nearer_player),
    builtin!("e07", Some("vec2-length"), length),
    builtin!("e08", Some("normalize"), normalize),
];

fn distance([a_x, a_y]: [Real; 2], [b_x, b_y]: [Real; 2]) -> Real {
    let (dx, dy) = (a_x - b_x, a_y - b_y);
    (dy * dy + dx * dx).sqrt()
}

fn near_or_far(io: &mut Io<'_>) {
    let apart = distance(io.reals(), io.reals());
    io.store_integer(below_or_nan(apart, 40.0).into());
    io.store_integer((apart > 400.0).into());
}

fn stored_and_tested(io: &mut Io<'_>) {
    let apart = distance(io.reals(), io.reals());
    io.store([apart]);
    io.store_integer(below_or_nan(apart, 100.0).into());
}

fn nearer_player(io: &mut Io<'_>) {
    let (creature, first, second) = (io.reals(), io.reals(), io.reals());
    let nearer = below_or_nan(distance(creature, second), distance(creature, first).spill());
    io.store_integer(nearer.into());
}

fn length(io: &mut Io<'_>) {
    let [x, y] = io.reals();
    io.store([(x * x + y * y).sqrt()]);
}

fn normalize(io: &mut Io<'_>) {
    let [x, y] = io.reals();
    let square = (x * x + y * y).spill();
    io.store(if (square - 1.0).abs() <= f32::EPSILON {
        [x, y]
    } else if square > f32::MIN_POSITIVE {
        let scale = 1.0 / square.sqrt();
        [scale * x, scale * y]
    } else {
        [x.load(0.0); 2]
    });
}
