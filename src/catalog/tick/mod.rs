//! Delta time.

use super::conversions::milliseconds;
use super::{Builtin, below_or_nan, builtin};
use crate::sequence::{Io, Real};

pub const ALL: &[Builtin] = &[builtin!("tick", Some("delta-time"), tick)];

fn ftol_ms_i32(dt: Real) -> i32 {
    milliseconds(dt) as i32
}

fn tick(io: &mut Io<'_>) {
    let ([raw_dt, timer], [perk, active, gate]) = (io.reals(), io.booleans());
    let clamped = if raw_dt > 0.1 { raw_dt.load(0.1) } else { raw_dt };
    let dt = if perk { (clamped * 0.9).spill() } else { clamped };
    io.store([dt]);
    io.store_integer(ftol_ms_i32(dt));

    let factor = match (active, below_or_nan(timer, 1.0)) {
        (false, _) => dt.load(1.0),
        (true, false) => dt.load(0.3),
        (true, true) => ((1.0 - timer) * 0.7 + 0.3).spill(),
    };
    let scaled = match (gate, active) {
        (true, _) => dt.load(0.0),
        (false, true) => factor * dt,
        (false, false) => dt,
    };
    let dt_sim = scaled.spill();
    io.store([factor, dt_sim]);
    io.store_integer(ftol_ms_i32(scaled));

    let local = if active { (0.6 / factor * dt_sim).spill() } else { dt_sim };
    let after_player = if active { (factor * local * (5.0 / 3.0)).spill() } else { dt_sim };
    io.store([local, after_player]);

    let next_active = timer > 0.0;
    io.store_integer(next_active.into());
    io.store([if next_active { timer - after_player } else { timer }, dt]);
    io.store_integer(ftol_ms_i32(dt));
}
