#![no_main]

use x87diff::campaign::libfuzzer::{check, copy_seeds};
use x87diff::cases::targets::{Input, Target};

libfuzzer_sys::fuzz_target!(
    init: copy_seeds(env!("CARGO_MANIFEST_DIR"), env!("CARGO_BIN_NAME")),
    |input: Input<{ Target::Program as usize }>| check(&input.0)
);
