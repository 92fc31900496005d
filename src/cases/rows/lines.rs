//! Numbered lines of bounded length, whichever of LF, CRLF and CR ends them.

use std::io::{BufRead, BufReader, Read};

use crate::{files, limits};

pub struct Lines<'a> {
    reader: BufReader<Box<dyn Read + 'a>>,
    bytes: Vec<u8>,
    text: String,
    number: usize,
    after_cr: bool,
}

impl<'a> Lines<'a> {
    pub fn new(source: impl Read + 'a) -> Self {
        let reader =
            BufReader::with_capacity(1 << 16, Box::new(files::decoded(source)) as Box<dyn Read>);
        Self { reader, bytes: Vec::new(), text: String::new(), number: 0, after_cr: false }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn number(&self) -> usize {
        self.number
    }

    /// Makes an earlier line the one that an error names.
    pub fn blame(&mut self, number: usize) {
        self.number = number;
    }

    /// Moves to the next line, and says whether there is one.
    pub fn advance(&mut self) -> Result<bool, String> {
        self.bytes.clear();
        self.extend()
    }

    /// Adds the next line to this one, and says whether there is one.
    pub fn extend(&mut self) -> Result<bool, String> {
        let start = self.bytes.len();
        loop {
            let buffer = self.reader.fill_buf().map_err(|error| error.to_string())?;
            let skipped =
                usize::from(std::mem::take(&mut self.after_cr) && buffer.starts_with(b"\n"));
            let end = memchr::memchr2(b'\n', b'\r', &buffer[skipped..]).map(|at| skipped + at);
            self.bytes.extend(&buffer[skipped..end.unwrap_or(buffer.len())]);
            self.after_cr = end.is_some_and(|at| buffer[at] == b'\r');
            let used = end.map_or(buffer.len(), |at| at + 1);
            self.reader.consume(used);
            if self.bytes.len() > limits::ROW_BYTES {
                self.number += 1;
                return Err(format!(
                    "the line is longer than the limit of {} MiB",
                    limits::ROW_BYTES >> 20
                ));
            }
            if used == 0 && self.bytes.len() == start {
                return Ok(false);
            }
            if used == 0 || end.is_some() {
                self.number += 1;
                self.text.clear();
                self.text.push_str(&String::from_utf8_lossy(&self.bytes));
                return Ok(true);
            }
        }
    }
}
