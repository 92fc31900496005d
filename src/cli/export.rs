use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::arguments::{Shared, parse_count};
use super::{Exit, Out};
use crate::catalog;
use crate::export::{self, Language, VectorFormat, Vectors};
use crate::witness::store;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Reproducer {
    /// A C file that checks the x87 it runs on
    C,
    /// A script that checks Unicorn
    Python,
}

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("what").required(true))]
pub struct Arguments {
    /// A sequence; for --reproducer, a witness file
    #[arg(value_name = "SEQ|WITNESS")]
    source: String,
    /// Test vectors, rich in edge cases
    #[arg(long, group = "what", value_name = "FORMAT")]
    vectors: Option<VectorFormat>,
    /// The port protocol's boilerplate, around one empty function
    #[arg(long, group = "what", value_name = "LANGUAGE")]
    port_stub: Option<Language>,
    /// The witness as a self-checking program
    #[arg(long, group = "what", value_name = "LANGUAGE")]
    reproducer: Option<Reproducer>,
    /// How many vectors
    #[arg(long, value_parser = parse_count, default_value = "1000", value_name = "N")]
    cases: u64,
    /// The seed of the vectors
    #[arg(long, default_value_t = 1, value_name = "N")]
    seed: u64,
    /// Only vectors inside the declared ranges
    #[arg(long)]
    in_range: bool,
}

pub fn run(arguments: &Arguments, shared: &Shared, mut out: Out<'_>) -> Result<Exit> {
    if let Some(language) = arguments.reproducer {
        let witness = store::read(Path::new(&arguments.source))?;
        let text = match language {
            Reproducer::C => export::c_reproducer(&witness),
            Reproducer::Python => export::python_reproducer(&witness),
        };
        out.write_all(text.with_context(|| arguments.source.clone())?.as_bytes())?;
        return Ok(Exit::Clean);
    }
    let sequence = catalog::load(&arguments.source)?;
    if let Some(language) = arguments.port_stub {
        let names = &sequence.names;
        ensure!(
            !names.inputs.is_empty() && !names.outputs.is_empty(),
            "a port needs a sequence with inputs and outputs"
        );
        out.write_all(export::stub(names, language).as_bytes())?;
    } else if let Some(format) = arguments.vectors {
        let Arguments { cases: count, seed, in_range, .. } = *arguments;
        Vectors { sequence, format, control: shared.cw.unwrap_or_default(), count, seed, in_range }
            .write(&mut out)?;
    }
    Ok(Exit::Clean)
}
