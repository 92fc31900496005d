#![doc = include_str!("../README.md")]
#![no_std]
#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod arithmetic;
mod bcd;
mod compare;
mod constant;
mod control;
mod decimal;
mod exact;
mod f80;
mod float;
pub mod fpu;
mod integer;
mod msvc;
mod narrow;
mod number;
mod operand;
mod remainder;
mod root;
mod round;
mod scale;
mod status;
mod transcendental;

pub use constant::Constant;
pub use control::{ControlWord, Precision, Rounding};
pub use decimal::ParseError;
pub use f80::{Class, F80};
pub use msvc::{cvttsd2si, ftol, ftol2, ftol2_sse};
pub use number::{Fixed, Mode, Number, Pc24, Pc53, Pc64};
pub use remainder::{Quotient, Remainder};
pub use status::{Flagged, Flags, StatusWord};
