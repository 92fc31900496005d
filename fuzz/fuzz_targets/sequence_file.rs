#![no_main]

use x87diff::campaign::{libfuzzer::copy_seeds, readers::Reader};

libfuzzer_sys::fuzz_target!(
    init: copy_seeds(env!("CARGO_MANIFEST_DIR"), env!("CARGO_BIN_NAME")),
    |bytes: &[u8]| Reader::SequenceFile.exercise(bytes)
);
