//! Rows as CSV, with commas, semicolons, tabs, bars or spaces between the cells.

use csv_core::{ReadRecordResult, Reader, ReaderBuilder};

use super::{Field, Fields};
use crate::sequence::Names;

const SEPARATORS: [u8; 5] = [b',', b';', b'\t', b'|', b' '];

/// Splits lines into cells.
struct Splitter {
    reader: Reader,
    separator: u8,
    bytes: Vec<u8>,
    ends: Vec<usize>,
}

impl Splitter {
    fn new(separator: u8) -> Self {
        Self {
            reader: ReaderBuilder::new().delimiter(separator).build(),
            separator,
            bytes: Vec::new(),
            ends: Vec::new(),
        }
    }

    fn cells(&mut self, line: &str) -> Result<impl Iterator<Item = &str>, String> {
        self.bytes.resize(line.len() + 1, 0);
        self.ends.resize(line.len() + 1, 0);
        self.reader.reset();
        let (_, _, written, ended) =
            self.reader.read_record(line.as_bytes(), &mut self.bytes, &mut self.ends);
        let (result, _, _, last) =
            self.reader.read_record(b"\n", &mut self.bytes[written..], &mut self.ends[ended..]);
        if result != ReadRecordResult::Record {
            return Err("a quote is not closed".into());
        }
        let (ends, bytes, aligned) =
            (&self.ends[..ended + last], &self.bytes, self.separator == b' ');
        let spans = std::iter::once(&0).chain(ends).zip(ends);
        let cells = spans.map(move |(&start, &end)| {
            str::from_utf8(&bytes[start..end]).unwrap_or("?").trim().trim_matches('"')
        });
        Ok(cells.filter(move |cell| !(aligned && cell.is_empty())))
    }
}

pub struct Table {
    splitter: Splitter,
    /// Columns that the sequence has no use for are `None`.
    columns: Vec<Option<Field>>,
    header: String,
}

/// What each heading names. A name that is both an input and an output is the input first.
fn columns<'a>(headings: impl Iterator<Item = &'a str>, names: &Names) -> Vec<Option<Field>> {
    let mut columns = Vec::new();
    for heading in headings {
        let name = heading.trim_start_matches('#').trim().to_lowercase().replace([' ', '-'], "_");
        let input =
            names.find_input(name.strip_prefix("inputs.").unwrap_or(&name)).map(Field::Input);
        let output =
            names.output(name.strip_prefix("outputs.").unwrap_or(&name)).ok().map(Field::Output);
        let control = ["control_word", "cw"].contains(&name.as_str()).then_some(Field::Control);
        columns.push(
            input.filter(|_| output.is_none() || !columns.contains(&input)).or(output).or(control),
        );
    }
    columns
}

impl Table {
    /// The table that `line` heads, if it names an input.
    pub fn from_header(line: &str, names: &Names) -> Option<Self> {
        let readings = SEPARATORS.into_iter().rev().filter_map(|separator| {
            let mut splitter = Splitter::new(separator);
            let columns = columns(splitter.cells(line).ok()?, names);
            // With spaces for separators, a title that mentions an input would pass for a header.
            let plausible = separator != b' ' || columns.iter().all(Option::is_some);
            let has_input = columns.iter().any(|field| matches!(field, Some(Field::Input(_))))
                || names.inputs.is_empty();
            (plausible && has_input).then(|| Self { splitter, columns, header: line.into() })
        });
        let best = readings.max_by_key(|table| table.columns.iter().flatten().count());
        best.filter(|table| table.columns.iter().any(Option::is_some))
    }

    /// Whether `line` ends inside a quoted cell.
    pub fn is_cut_off(&mut self, line: &str) -> bool {
        line.contains('"') && self.splitter.cells(line).is_err()
    }

    /// Reads a line, and says whether it is a row.
    pub fn read(&mut self, line: &str, fields: &mut Fields<'_>) -> Result<bool, String> {
        // Files that were joined repeat their header.
        if line == self.header {
            return Ok(false);
        }
        let decimal_commas = self.splitter.separator != b',';
        let mut filled = false;
        for (index, cell) in
            self.splitter.cells(line)?.enumerate().filter(|(_, cell)| !cell.is_empty())
        {
            filled = true;
            let Some(&column) = self.columns.get(index) else {
                return Err(format!(
                    "the row has more cells than the header's {}; if it has decimal commas, use decimal points",
                    self.columns.len()
                ));
            };
            let Some(field) = column else { continue };
            if !cell.contains(',') {
                fields.set(field, cell)?;
            } else if could_be_thousands(cell) && !decimal_commas {
                return Err(format!(
                    "`{cell}` may have a decimal comma or a thousands separator; write it with a point"
                ));
            } else {
                fields.set(field, &cell.replace(',', "."))?;
            }
        }
        Ok(filled)
    }
}

fn could_be_thousands(cell: &str) -> bool {
    let digits = cell.trim_start_matches(['-', '+']);
    digits
        .split_once(',')
        .is_some_and(|(whole, rest)| rest.len() == 3 && whole.len() <= 3 && !whole.starts_with('0'))
}
