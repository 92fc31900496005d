//! Rows: cases from a file, as JSON Lines or as a table. They stream, in constant memory.

mod json;
mod lines;
mod table;
mod write;

use std::io::{self, Read};
use std::path::Path;

use anyhow::{Result, anyhow};
use pc24::ControlWord;

use self::lines::Lines;
use self::table::Table;
pub use self::write::{write_inputs_and_outputs, write_row};
use super::Case;
use crate::files;
use crate::sequence::Names;
use crate::value::{Bits, parse_control_word};

/// How many lines may stand above the first row: a title, notes, a header.
const MOST_LEADING_LINES: usize = 100;
/// Past this, a quoted cell is taken to lack its closing quote.
const MOST_LINES_IN_ROW: usize = 100;

/// What the command line says about the rows.
#[derive(Clone, Debug, Default)]
pub struct Supplied {
    /// For each input: its value, where the file lacks it.
    pub fixed: Vec<Option<Bits>>,
    /// Inputs that each row after the first gets from the row before.
    pub carried: Vec<usize>,
    /// For rows that name no control word.
    pub control: Option<ControlWord>,
}

#[derive(Debug, Default)]
pub struct Row {
    pub line: usize,
    pub control: ControlWord,
    pub inputs: Vec<Bits>,
    /// The outputs that the row records.
    pub outputs: Vec<Option<Bits>>,
}

impl Row {
    pub fn case(&self) -> Case<'_> {
        Case { control: self.control, inputs: &self.inputs }
    }
}

/// What a field of a row is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Field {
    Input(usize),
    Output(usize),
    Control,
}

/// The fields of the row that is being read.
struct Fields<'a> {
    names: &'a Names,
    inputs: Vec<Option<Bits>>,
    outputs: Vec<Option<Bits>>,
    control: Option<ControlWord>,
}

impl Fields<'_> {
    fn set(&mut self, field: Field, text: &str) -> Result<(), String> {
        let (slot, variable, bits) = match field {
            Field::Control => {
                return parse_control_word(text).map(|control| self.control = Some(control));
            }
            Field::Input(index) => {
                let input = &self.names.inputs[index];
                (&mut self.inputs[index], &input.variable, input.parse(text)?)
            }
            Field::Output(index) => {
                let output = &self.names.outputs[index].variable;
                let bits = output
                    .ty
                    .parse(text)
                    .map_err(|cause| format!("output `{}`: {cause}", output.name))?;
                (&mut self.outputs[index], output, bits)
            }
        };
        slot.replace(bits).map_or(Ok(()), |_| Err(format!("`{}` is given twice", variable.name)))
    }
}

enum Format {
    /// No row or header has been seen yet.
    Unknown,
    Json,
    Table(Box<Table>),
}

pub struct Rows<'a> {
    name: String,
    lines: Lines<'a>,
    format: Format,
    supplied: &'a Supplied,
    fields: Fields<'a>,
    count: u64,
}

impl<'a> Rows<'a> {
    /// `-` is standard input.
    pub fn open(path: &Path, names: &'a Names, supplied: &'a Supplied) -> Result<Self> {
        Ok(match path == Path::new("-") {
            true => Self::new("standard input", io::stdin(), names, supplied),
            false => Self::new(&path.display().to_string(), files::open(path)?, names, supplied),
        })
    }

    pub fn new(
        name: &str,
        source: impl Read + 'a,
        names: &'a Names,
        supplied: &'a Supplied,
    ) -> Self {
        let fields = Fields {
            names,
            inputs: vec![None; names.inputs.len()],
            outputs: vec![None; names.outputs.len()],
            control: None,
        };
        Self {
            name: name.into(),
            lines: Lines::new(source),
            format: Format::Unknown,
            supplied,
            fields,
            count: 0,
        }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// Reads the next row into `row`, and says whether there was one. Inputs that are carried
    /// keep the values that `row` has.
    pub fn read(&mut self, row: &mut Row) -> Result<bool> {
        self.next_row(row)
            .map_err(|cause| anyhow!("{}:{}: {cause}", self.name, self.lines.number().max(1)))
    }

    /// Moves to the next line, joined with those that a quoted cell runs over.
    fn advance(&mut self) -> Result<bool, String> {
        let more = self.lines.advance()?;
        let (Format::Table(table), true) = (&mut self.format, more) else { return Ok(more) };
        let first = self.lines.number();
        while table.is_cut_off(self.lines.text()) {
            if self.lines.number() - first == MOST_LINES_IN_ROW || !self.lines.extend()? {
                self.lines.blame(first);
                break;
            }
        }
        Ok(true)
    }

    fn next_row(&mut self, row: &mut Row) -> Result<bool, String> {
        self.fields.inputs.fill(None);
        self.fields.outputs.fill(None);
        self.fields.control = None;
        let mut stray = None;
        while self.advance()? {
            let (text, number) = (
                self.lines.text().trim_matches([' ', '\0', '\u{1a}', '\u{feff}']),
                self.lines.number(),
            );
            if text.trim_start().is_empty() || text.starts_with("//") || text.starts_with("# ") {
                continue;
            }
            if matches!(self.format, Format::Unknown) && json::starts_row(text) {
                self.format = Format::Json;
            }
            let is_row = match &mut self.format {
                Format::Json => json::read(text, &mut self.fields).map(|()| true)?,
                Format::Table(table) => table.read(text, &mut self.fields)?,
                Format::Unknown => {
                    match Table::from_header(text, self.fields.names) {
                        Some(table) => self.format = Format::Table(Box::new(table)),
                        None if number > MOST_LEADING_LINES => break,
                        None => _ = stray.get_or_insert(number),
                    }
                    false
                }
            };
            if is_row {
                return self.finish(row).map(|()| true);
            }
        }
        match (&self.format, stray) {
            (Format::Unknown, Some(line)) => {
                self.lines.blame(line);
                let inputs: Vec<_> =
                    self.fields.names.input_variables().map(|input| input.name.as_str()).collect();
                Err(format!(
                    "the file has no JSON rows, and no header that names an input ({})",
                    inputs.join(", ")
                ))
            }
            _ if self.count == 0 => Err("the file has no rows".into()),
            _ => Ok(false),
        }
    }

    fn finish(&mut self, row: &mut Row) -> Result<(), String> {
        let Fields { names, inputs, outputs, control } = &self.fields;
        row.inputs.resize(inputs.len(), 0);
        for (index, input) in names.inputs.iter().enumerate() {
            let name = &input.variable.name;
            row.inputs[index] =
                match (inputs[index], self.supplied.fixed.get(index).copied().flatten()) {
                    _ if self.count > 0 && self.supplied.carried.contains(&index) => {
                        input.admit(row.inputs[index])?
                    }
                    (Some(bits), None) | (None, Some(bits)) => bits,
                    (Some(_), Some(_)) => {
                        return Err(format!(
                            "input `{name}` is given both here and on the command line"
                        ));
                    }
                    (None, None) => {
                        return Err(format!(
                            "input `{name}` is missing; add it to the row, or give {name}=VALUE"
                        ));
                    }
                };
        }
        row.control = match (*control, self.supplied.control) {
            (Some(own), Some(given)) if own != given => {
                return Err(format!("the row has control word {own}, but --cw says {given}"));
            }
            (own, given) => own.or(given).unwrap_or_default(),
        };
        row.outputs.clone_from(outputs);
        row.line = self.lines.number();
        self.count += 1;
        Ok(())
    }
}
