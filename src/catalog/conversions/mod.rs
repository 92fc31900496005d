//! Floats to integers and to doubles.

use super::{Builtin, builtin};
use crate::sequence::{Io, Real};

pub const ALL: &[Builtin] = &[
    builtin!("ftol", None, ftol),
    builtin!("ftol-f64", None, ftol),
    builtin!("ftol-f80", None, ftol),
    builtin!("ftol-ms", None, ftol_ms),
    builtin!("ftol2", None, ftol2),
    builtin!("ftol2-sse", None, ftol2_sse),
    builtin!("e11", Some("step-budget"), step_budget),
    builtin!("e12", Some("widen"), widen),
];

fn store_pair(io: &mut Io<'_>, edx_eax: i64) {
    io.store_integer(edx_eax as i32);
    io.store_integer((edx_eax >> 32) as i32);
}

fn ftol(io: &mut Io<'_>) {
    let [x] = io.reals();
    store_pair(io, pc24::ftol(x.to_f80()));
}

/// Seconds as whole milliseconds, in EDX:EAX.
pub fn milliseconds(dt: Real) -> i64 {
    pc24::ftol((dt * 1000.0).to_f80())
}

fn ftol_ms(io: &mut Io<'_>) {
    let [dt] = io.reals();
    store_pair(io, milliseconds(dt));
}

fn ftol2(io: &mut Io<'_>) {
    let [x] = io.reals();
    store_pair(io, pc24::ftol2(x.to_f80(), io.control()));
}

fn ftol2_sse(io: &mut Io<'_>) {
    let [x] = io.reals();
    io.store_integer(pc24::ftol2_sse(x.to_f80(), io.control()));
}

fn step_budget(io: &mut Io<'_>) {
    let ([budget], [doubled]) = (io.reals(), io.booleans());
    let steps = budget.ftol();
    let n = budget.load_integer(steps.into());
    io.store_integer(if doubled { (n + n).ftol() } else { steps });
}

fn widen(io: &mut Io<'_>) {
    let [v] = io.reals();
    io.store([v]);
}
