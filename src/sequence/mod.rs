//! Sequences: a file's text, assembled, validated and decoded once for every engine.

mod asm;
mod decode;
mod edit;
mod file;
mod formula;
mod glue;
pub mod layout;
mod place;
mod program;
mod shape;

use serde::{Deserialize, Serialize};

pub use self::formula::{Formula, Io, Real};
pub use self::place::Place;
pub use self::program::{Action, Address, Alu, Operand, Program, Shift, Step, Width, X87};
pub use self::shape::Shape;
use crate::value::{Bits, Interval, Type};

/// What is wrong with a sequence file, and where.
#[derive(Debug, thiserror::Error)]
#[error("{name}:{line}: {cause}")]
pub struct Error {
    pub name: String,
    pub line: usize,
    pub cause: String,
}

/// An error before the file's name is known.
#[derive(Debug)]
struct Flaw {
    line: usize,
    cause: String,
}

impl Flaw {
    fn at<Cause: Into<String>>(line: usize) -> impl Fn(Cause) -> Self {
        move |cause| Self { line, cause: cause.into() }
    }
}

/// How far a difference reaches, least first.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, strum::Display,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Grade {
    /// The status, control or tag word only.
    Status,
    /// 80-bit values only.
    Extended,
    /// An f32, f64 or integer output, or a branch.
    Stored,
}

/// A declared name.
#[derive(Clone, Debug)]
pub struct Variable {
    pub name: String,
    pub ty: Type,
    pub place: Option<Place>,
    /// Where it is in guest memory. A value placed in a register passes through here.
    pub address: u32,
    /// The line that declares it.
    pub line: usize,
}

#[derive(Clone, Debug)]
pub struct Input {
    pub variable: Variable,
    /// Where real inputs lie.
    pub range: Option<Interval>,
    /// What inputs may never leave.
    pub domain: Option<Interval>,
}

impl Input {
    pub fn in_range(&self, bits: Bits) -> bool {
        self.range.is_none_or(|range| range.contains(bits))
    }

    pub fn in_domain(&self, bits: Bits) -> bool {
        self.domain.is_none_or(|domain| domain.contains(bits))
    }

    /// Reads a user's value, and refuses one outside the domain.
    pub fn parse(&self, text: &str) -> Result<Bits, String> {
        let Variable { name, ty, .. } = &self.variable;
        self.admit(ty.parse(text).map_err(|cause| format!("input `{name}`: {cause}"))?)
    }

    pub fn admit(&self, bits: Bits) -> Result<Bits, String> {
        let Variable { name, ty, .. } = &self.variable;
        match self.domain {
            Some(domain) if !domain.contains(bits) => {
                Err(format!("input `{name}` is {}, outside its domain {domain}", ty.show(bits)))
            }
            _ => Ok(bits),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Output {
    pub variable: Variable,
    /// The grade of a difference in it.
    pub grade: Grade,
}

/// A constant, or a local with the value zero.
#[derive(Clone, Debug)]
pub struct Preset {
    pub variable: Variable,
    pub value: Bits,
}

/// Everything that a sequence file declares.
#[derive(Clone, Debug, Default)]
pub struct Names {
    pub inputs: Vec<Input>,
    pub outputs: Vec<Output>,
    pub presets: Vec<Preset>,
}

impl Names {
    pub fn input_variables(&self) -> impl Iterator<Item = &Variable> + Clone {
        self.inputs.iter().map(|input| &input.variable)
    }

    pub fn output_variables(&self) -> impl Iterator<Item = &Variable> + Clone {
        self.outputs.iter().map(|output| &output.variable)
    }

    /// The names that hold a value when a case starts.
    fn initial_variables(&self) -> impl Iterator<Item = &Variable> + Clone {
        self.input_variables().chain(self.presets.iter().map(|preset| &preset.variable))
    }

    pub fn variables(&self) -> impl Iterator<Item = &Variable> + Clone {
        self.initial_variables().chain(self.output_variables())
    }

    /// The position of the input called `name`, in either letter case.
    pub fn find_input(&self, name: &str) -> Option<usize> {
        self.input_variables().position(|input| input.name.eq_ignore_ascii_case(name))
    }

    /// As [`Names::find_input`], with a message if there is none.
    pub fn input(&self, name: &str) -> Result<usize, String> {
        position(self.input_variables(), name, "input")
    }

    /// The position of the output called `name`, in either letter case.
    pub fn output(&self, name: &str) -> Result<usize, String> {
        position(self.output_variables(), name, "output")
    }

    pub fn in_range(&self, inputs: &[Bits]) -> bool {
        self.inputs.iter().zip(inputs).all(|(input, &bits)| input.in_range(bits))
    }
}

fn position<'a>(
    variables: impl Iterator<Item = &'a Variable> + Clone,
    name: &str,
    role: &str,
) -> Result<usize, String> {
    variables.clone().position(|variable| variable.name.eq_ignore_ascii_case(name)).ok_or_else(
        || {
            let known: Vec<_> = variables.map(|variable| variable.name.as_str()).collect();
            let known = if known.is_empty() { "none".into() } else { known.join(", ") };
            format!(
                "there is no {role} `{}`; the sequence has: {known}",
                crate::value::excerpt(name)
            )
        },
    )
}

/// The optional keys that say what a sequence is.
#[derive(Clone, Debug, Default)]
pub struct Description {
    pub about: Option<String>,
    /// Where the game rounds, in its reimplementation's terms.
    pub class: Option<String>,
    /// The function of the original program that the code comes from.
    pub function: Option<String>,
}

/// A sequence that is ready to run.
#[derive(Debug)]
pub struct Sequence {
    /// A built-in's name, or the path of the file.
    pub name: String,
    pub text: String,
    pub description: Description,
    pub names: Names,
    pub program: Program,
    pub step_limit: u32,
    pub formula: Option<Formula>,
    code: edit::CodeValue,
}

impl Sequence {
    pub fn parse(name: &str, text: &str) -> Result<Self, Error> {
        Self::build(name, text).map_err(|Flaw { line, cause }| Error {
            name: name.into(),
            line,
            cause: crate::value::printable(&cause),
        })
    }

    fn build(name: &str, text: &str) -> Result<Self, Flaw> {
        let file::File { description, names, statements, step_limit, code } = file::read(text)?;
        let program = Program::build(&names, statements)?;
        Ok(Self {
            name: name.into(),
            text: text.into(),
            description,
            names,
            program,
            step_limit,
            formula: None,
            code,
        })
    }

    /// The instruction at `step` as its author wrote it, or disassembled if it has no line of its own.
    pub fn instruction_text(&self, step: usize) -> String {
        self.program.listing[step].text()
    }

    /// Where the instruction at `step` is, and what it says.
    pub fn locate(&self, step: usize) -> String {
        let text = self.instruction_text(step);
        match self.program.listing[step].line {
            Some(line) => format!("{}:{line}: `{text}`", self.name),
            None => format!("{}: `{text}`", self.name),
        }
    }
}
