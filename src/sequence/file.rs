//! The TOML file: its keys, and the names that it declares.

use std::collections::HashSet;

use iced_x86::Register;
use indexmap::IndexMap;
use serde::Deserialize;
use toml::{Spanned, Value};

use super::asm::{self, Statement};
use super::edit::CodeValue;
use super::{Description, Flaw, Grade, Input, Names, Output, Place, Preset, Variable, layout};
use crate::limits;
use crate::value::{Bits, Interval, Type};

type Table = IndexMap<Spanned<String>, Declaration>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    about: Option<String>,
    class: Option<String>,
    function: Option<String>,
    steps: Option<Spanned<u32>>,
    code: Option<Spanned<String>>,
    bytes: Option<Spanned<String>>,
    #[serde(default)]
    inputs: Table,
    #[serde(default)]
    constants: Table,
    #[serde(default)]
    locals: Table,
    #[serde(default)]
    outputs: Table,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table such as { type = \"f32\" }")]
struct Declaration {
    r#type: String,
    at: Option<String>,
    range: Option<Vec<Spanned<Value>>>,
    domain: Option<Vec<Spanned<Value>>>,
    value: Option<Spanned<Value>>,
    grade: Option<Grade>,
}

#[derive(Clone, Copy, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
enum Section {
    Inputs,
    Constants,
    Locals,
    Outputs,
}

pub(super) struct File {
    pub description: Description,
    pub names: Names,
    pub statements: Vec<Statement>,
    pub step_limit: u32,
    pub code: CodeValue,
}

pub(super) fn read(text: &str) -> Result<File, Flaw> {
    if text.len() > limits::SEQUENCE_BYTES {
        return Err(Flaw::at(1)(format!(
            "the file is larger than the limit of {} MiB",
            limits::SEQUENCE_BYTES >> 20
        )));
    }
    let source = Source { text, line_ends: text.match_indices('\n').map(|(at, _)| at).collect() };
    let keys: Keys = toml::from_str(text).map_err(|error| {
        Flaw::at(error.span().map_or(1, |span| source.line(span.start)))(error.message())
    })?;
    let (value, statements) = match (&keys.code, &keys.bytes) {
        (Some(code), None) => (code, asm::read_code(code.get_ref(), source.first_line_of(code))?),
        (None, Some(bytes)) => {
            (bytes, asm::read_bytes(bytes.get_ref(), source.first_line_of(bytes))?)
        }
        (None, None) => {
            return Err(Flaw::at(1)("the file needs `code` or `bytes`, above its first [table]"));
        }
        (Some(_), Some(bytes)) => {
            return Err(Flaw::at(source.line(bytes.span().start))(
                "give `code` or `bytes`, not both",
            ));
        }
    };
    if let Some(steps) =
        keys.steps.as_ref().filter(|steps| !(1..=limits::STEPS).contains(steps.get_ref()))
    {
        let cause = format!("`steps` must be from 1 to the limit of {}", limits::STEPS);
        return Err(Flaw::at(source.line(steps.span().start))(cause));
    }
    let mut declarer = Declarer {
        source,
        frame: asm::Frame::of(&statements),
        names: Names::default(),
        taken: HashSet::new(),
        placed: 0,
    };
    let sections = [
        (Section::Inputs, &keys.inputs),
        (Section::Constants, &keys.constants),
        (Section::Locals, &keys.locals),
        (Section::Outputs, &keys.outputs),
    ];
    for (section, table) in sections {
        for (name, declaration) in table {
            let line = declarer.source.line(name.span().start);
            let named = |cause| format!("`{}`: {cause}", name.get_ref());
            declarer
                .declare(section, name.get_ref(), declaration, line)
                .map_err(named)
                .map_err(Flaw::at(line))?;
        }
    }
    Ok(File {
        code: CodeValue {
            span: value.span(),
            assembly: keys.code.clone().map(Spanned::into_inner),
        },
        description: Description { about: keys.about, class: keys.class, function: keys.function },
        names: declarer.names,
        statements,
        step_limit: keys.steps.map_or(limits::DEFAULT_STEPS, Spanned::into_inner),
    })
}

struct Source<'a> {
    text: &'a str,
    line_ends: Vec<usize>,
}

impl Source<'_> {
    fn line(&self, offset: usize) -> usize {
        1 + self.line_ends.partition_point(|&end| end < offset)
    }

    /// TOML drops a line break that directly follows the opening quotes.
    fn first_line_of(&self, string: &Spanned<String>) -> usize {
        let content = self.text[string.span()].trim_start_matches(['"', '\'']);
        self.line(string.span().start) + usize::from(content.starts_with(['\r', '\n']))
    }

    /// Reads a number from its spelling, since going through TOML's f64 would round twice.
    fn value(&self, ty: Type, value: &Spanned<Value>) -> Result<Bits, String> {
        match value.get_ref() {
            Value::String(text) => ty.parse(text),
            _ => ty.parse(&self.text[value.span()].replace('_', "")),
        }
    }

    fn interval(
        &self,
        ty: Type,
        ends: Option<&[Spanned<Value>]>,
    ) -> Result<Option<Interval>, String> {
        match ends {
            None => Ok(None),
            Some([low, high]) => {
                Interval::new(ty, self.value(ty, low)?, self.value(ty, high)?).map(Some)
            }
            Some(_) => Err("a range has two ends, as in [-30, 30]".into()),
        }
    }
}

struct Declarer<'a> {
    source: Source<'a>,
    frame: asm::Frame,
    names: Names,
    taken: HashSet<String>,
    placed: usize,
}

impl Declarer<'_> {
    fn declare(
        &mut self,
        section: Section,
        name: &str,
        declared: &Declaration,
        line: usize,
    ) -> Result<(), String> {
        let keys = [
            ("range", declared.range.is_some(), Section::Inputs),
            ("domain", declared.domain.is_some(), Section::Inputs),
            ("value", declared.value.is_some(), Section::Constants),
            ("grade", declared.grade.is_some(), Section::Outputs),
        ];
        if let Some((key, _, home)) =
            keys.iter().find(|(_, given, home)| *given && *home != section)
        {
            return Err(format!("`{key}` belongs under [{home}], not [{section}]"));
        }
        let variable = self.variable(section, name, declared, line)?;
        let ty = variable.ty;
        match section {
            Section::Inputs => {
                let domain = self.source.interval(ty, declared.domain.as_deref())?;
                let range = self.source.interval(ty, declared.range.as_deref())?.or(domain);
                if let (Some(range), Some(domain)) = (range, domain)
                    && !range.ends().iter().all(|&end| domain.contains(end))
                {
                    return Err(format!("the range {range} leaves the domain {domain}"));
                }
                self.names.inputs.push(Input { variable, range, domain });
            }
            Section::Constants => {
                let value = declared.value.as_ref().ok_or("a constant needs a `value`")?;
                self.names.presets.push(Preset { variable, value: self.source.value(ty, value)? });
            }
            Section::Locals => self.names.presets.push(Preset { variable, value: 0 }),
            Section::Outputs => {
                let natural = if ty == Type::F80 { Grade::Extended } else { Grade::Stored };
                self.names
                    .outputs
                    .push(Output { variable, grade: declared.grade.unwrap_or(natural) });
            }
        }
        Ok(())
    }

    fn variable(
        &mut self,
        section: Section,
        name: &str,
        declared: &Declaration,
        line: usize,
    ) -> Result<Variable, String> {
        asm::check_name(name)?;
        let ty = (declared.r#type.trim().parse()).map_err(|_| {
            format!("`{}` is not one of the types f32 f64 f80 i16 i32 i64 u16 u32", declared.r#type)
        })?;
        let place =
            declared.at.as_deref().map(Place::parse).transpose()?.map(|place| match place {
                Place::Relative(Register::EBP, offset) if self.frame.has_pointer => {
                    Place::Relative(Register::ESP, offset - 4)
                }
                _ => place,
            });
        if !self.taken.insert(name.to_ascii_lowercase()) {
            // An input that is also an output is updated in place.
            let input =
                self.names.input_variables().find(|input| input.name == name && input.ty == ty);
            let same = input.filter(|input| {
                section == Section::Outputs && place.is_none_or(|at| Some(at) == input.place)
            });
            return same.map(|input| Variable { line, ..input.clone() }).ok_or_else(|| {
                "the name is taken; only an output may repeat an input, with the same type and place".into()
            });
        }
        if self.taken.len() > limits::NAMES {
            return Err(format!("the sequence has more than the limit of {} names", limits::NAMES));
        }
        // Other instructions may reach a stack variable by its address.
        let on_stack = self.frame.offset(&name.to_ascii_lowercase());
        let place = place.or(on_stack.map(|offset| Place::Relative(Register::ESP, offset)));
        let address = match place {
            Some(Place::Absolute(address)) => address,
            Some(Place::Relative(base, offset)) => {
                layout::base_address(base).wrapping_add_signed(offset)
            }
            _ => {
                self.placed += 1;
                layout::data_address(self.placed - 1)
            }
        };
        let overlaps = |other: &&Variable| {
            address < other.address + other.ty.size() as u32
                && other.address < address + ty.size() as u32
        };
        if let Some(other) =
            self.names.initial_variables().find(overlaps).filter(|_| section != Section::Outputs)
        {
            return Err(format!("it overlaps `{}`", other.name));
        }
        Ok(Variable { name: name.into(), ty, place, address, line })
    }
}
