//! Witnesses: their format, shrinking, storing and replaying.

mod collect;
mod format;
pub mod replay;
pub mod shrink;
pub mod store;

pub use self::collect::{Collector, Finding, Keep};
pub use self::format::{
    EngineRecord, Number, Observation, Place, SCHEMA_VERSION, Verdict, Witness,
};
