//! Where inputs come from: generators, fuzzer bytes, sweeps and rows.

mod batch;
mod controls;
mod generator;
mod guide;
mod landmarks;
mod probe;
pub mod rows;
mod sampler;
pub mod targets;
mod ties;

pub use self::batch::{Batch, Case, OwnedCase};
pub use self::controls::Controls;
pub use self::generator::Generator;

/// Named, so that a seed means the same cases on every platform.
pub type Rng = rand::rngs::Xoshiro256PlusPlus;

/// The random stream for one batch of a run. No batch depends on another.
pub fn stream(seed: u64, batch: u64) -> Rng {
    use rand::{RngExt, SeedableRng};
    Rng::seed_from_u64(Rng::seed_from_u64(seed).random::<u64>() ^ batch)
}
