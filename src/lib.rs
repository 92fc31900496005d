#![doc = include_str!("../README.md")]
#![deny(unsafe_code)]

pub mod campaign;
pub mod cases;
pub mod catalog;
pub mod cli;
pub mod engine;
pub mod export;
pub mod files;
pub mod interrupt;
pub mod limits;
pub mod machine;
pub mod provenance;
pub mod report;
pub mod sequence;
pub mod value;
pub mod verdict;
pub mod witness;

/// As `eprintln!`, which would panic on a closed pipe.
macro_rules! note {
    ($($arguments:tt)*) => {{
        use std::io::Write as _;
        let _ = writeln!(std::io::stderr(), $($arguments)*);
    }};
}
pub(crate) use note;
