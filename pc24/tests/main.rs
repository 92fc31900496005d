//! No expected value here comes from pc24 or from the host's x87, so every CPU runs the same tests.

mod common;

mod arithmetic;
mod compares;
mod constants;
mod decimal;
mod decoding;
mod encodings;
mod environment;
mod exponents;
mod floats;
mod integers;
mod intel_rows;
mod msvc;
mod no_panic;
mod numbers;
mod remainders;
#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
mod softfloat;
mod stack;
mod transcendentals;
