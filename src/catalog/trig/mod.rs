//! One transcendental instruction each.

use super::{Builtin, builtin};
use crate::sequence::Io;

pub const ALL: &[Builtin] = &[
    builtin!("fsin", None, sine),
    builtin!("fcos", None, cosine),
    builtin!("fpatan", None, arctangent),
];

fn sine(io: &mut Io<'_>) {
    let [x] = io.reals();
    io.store([x.sin(); 2]);
}

fn cosine(io: &mut Io<'_>) {
    let [x] = io.reals();
    io.store([x.cos(); 2]);
}

fn arctangent(io: &mut Io<'_>) {
    let [y, x] = io.reals();
    io.store([y.atan2(x); 2]);
}
