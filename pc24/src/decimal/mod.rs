//! Decimal text to and from 80-bit values, both correctly rounded.

mod big;
mod parse;
mod print;

pub use parse::ParseError;
