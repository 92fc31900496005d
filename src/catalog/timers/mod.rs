//! Values that drift to a bound. Each tests the register, not the stored copy.

use super::{Builtin, below_or_nan, builtin};
use crate::sequence::{Io, Real};

pub const ALL: &[Builtin] = &[
    builtin!("e10", Some("spread-cooldown"), |io| fall(io, 0.01, |dt| dt * 0.4)),
    builtin!("e10-speed-up", None, |io| rise(io, 2.0, |dt| dt * 5.0)),
    builtin!("e10-slow-down", None, |io| fall(io, 0.0, |dt| dt * 15.0)),
    builtin!("e10-damping-up", None, |io| rise(io, 1.0, |dt| dt * 0.8)),
    builtin!("e10-damping-down", None, |io| fall(io, 0.3, |dt| dt)),
];

/// A NaN becomes the bound.
fn fall(io: &mut Io<'_>, bound: f32, change: fn(Real) -> Real) {
    let [state, dt] = io.reals();
    let next = state - change(dt);
    io.store([if below_or_nan(next, bound) { next.load(bound) } else { next }]);
}

/// A NaN stays.
fn rise(io: &mut Io<'_>, bound: f32, change: fn(Real) -> Real) {
    let [state, dt] = io.reals();
    let next = change(dt) + state;
    io.store([if next > bound { next.load(bound) } else { next }]);
}
