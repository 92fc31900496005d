//! pc24 beside Berkeley SoftFloat 3e, rustc_apfloat and the CPU, on unpredictable operands.
//!
//! Each figure is the best of several passes over 2^16 operands, with the peers' passes in between.

#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
mod x86_linux;

fn main() {
    #[cfg(all(target_arch = "x86_64", target_os = "linux"))]
    x86_linux::main();
}
