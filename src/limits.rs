//! Every limit on input, in one place. `docs/reference.md` states them.

/// The largest sequence file.
pub const SEQUENCE_BYTES: usize = 1 << 20;
/// The largest witness, receipt or fuzzer artifact.
pub const RECORD_BYTES: usize = 16 << 20;
/// The longest line of a rows file.
pub const ROW_BYTES: usize = 1 << 20;
/// The most instructions in a sequence.
pub const INSTRUCTIONS: usize = 10_000;
/// The most x87 instructions between two jumps. Unicorn's translator leaks several temporaries
/// for each, and overruns its 1,024 in a block of 256. The assembler breaks up longer runs itself.
pub const X87_RUN: usize = 128;
/// The most names that a sequence declares.
pub const NAMES: usize = 1_000;
/// The instructions that one case may execute, unless its sequence sets `steps`.
pub const DEFAULT_STEPS: u32 = 100_000;
/// The most that `steps` may be.
pub const STEPS: u32 = 1_000_000;
/// The free stack below the initial ESP.
pub const STACK_BYTES: u32 = 16 << 10;
