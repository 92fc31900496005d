//! Runs of many cases. They differ only in where the cases come from.

pub mod compare;
pub mod fuzz;
pub mod libfuzzer;
mod parallel;
pub mod readers;
mod receipt;
pub mod rows;
pub mod sweep;

pub use self::receipt::{Counted, Coverage, Receipt, Run};
