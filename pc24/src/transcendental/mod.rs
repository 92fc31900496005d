//! The eight transcendental instructions, step for step as Intel's microcode computes them.
//!
//! The order of operations and their widths were worked out by
//! <https://github.com/xsleonard/x87-transcendental>. They are not correctly rounded, so no step
//! may be simplified. Precision control has no effect on any of them.

mod atan;
mod datapath;
mod estimate;
mod exp;
mod log;
pub(crate) mod rom;
mod trig;
