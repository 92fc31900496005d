use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::arguments::{Shared, assignments, parse_count};
use super::{Exit, Out, print};
use crate::campaign::compare::{self, Comparison};
use crate::campaign::{Coverage, Receipt};
use crate::cases::rows::{Rows, Supplied};
use crate::report::{grouped, share};
use crate::{catalog, note};

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(value_name = "SEQ")]
    sequence: String,
    /// Inputs that the rows lack
    #[arg(value_name = "NAME=VALUE", requires = "rows")]
    values: Vec<String>,
    /// Compare on the rows of this file, not on generated cases
    #[arg(long, value_name = "FILE")]
    rows: Option<PathBuf>,
    /// How many cases to generate; half of them are realistic
    #[arg(long, value_parser = parse_count, default_value = "200000", value_name = "N", conflicts_with = "rows")]
    cases: u64,
    /// The seed of the generated cases
    #[arg(long, default_value_t = 1, value_name = "N")]
    seed: u64,
}

pub fn run(arguments: &Arguments, shared: &Shared, out: Out<'_>) -> Result<Exit> {
    let sequence = catalog::load(&arguments.sequence)?;
    ensure!(!sequence.names.outputs.is_empty(), "{} has no outputs to compare", sequence.name);
    let (comparison, seed) = match &arguments.rows {
        Some(path) => {
            let supplied = Supplied {
                fixed: assignments(&sequence.names, &arguments.values)?,
                carried: Vec::new(),
                control: shared.cw,
            };
            (compare::of_rows(&sequence, &mut Rows::open(path, &sequence.names, &supplied)?)?, None)
        }
        None => (
            compare::generated(
                &sequence,
                shared.cw.unwrap_or_default(),
                arguments.cases,
                arguments.seed,
                shared.jobs(),
            )?,
            Some(arguments.seed),
        ),
    };
    let receipt = Receipt::new(&sequence.name, Coverage::Comparison(comparison.clone()), seed);
    // Only `report` needs it.
    if let Err(error) = receipt.save(&Receipt::path(
        &shared.folder(),
        "compare",
        &(&sequence.text, &arguments.rows),
    )) {
        note!("warning: {error:#}");
    }
    if shared.json {
        print::json(out, &receipt)
    } else {
        print_comparison(out, &sequence.name, &comparison)
    }?;
    Ok(Exit::Clean)
}

fn print_comparison(out: Out<'_>, name: &str, comparison: &Comparison) -> Result<()> {
    writeln!(out, "{name}: how often the outputs differ from PC24's")?;
    let heading = |label: &str, cell: &dyn Fn((&compare::Class, &u64)) -> String| {
        [label.into()].into_iter().chain(comparison.cases.iter().map(cell)).collect()
    };
    let mut rows: Vec<Vec<_>> = vec![
        heading("", &|(class, _)| class.to_string()),
        heading("cases", &|(_, &count)| grouped(count)),
    ];
    for differences in &comparison.alternatives {
        rows.push(heading(
            &differences.arithmetic.to_string(),
            &|(class, &whole)| match differences.differing[class] {
                0 => share(0, whole),
                part => format!("{} ({})", share(part, whole), grouped(part)),
            },
        ));
    }
    print::table(out, "  ", &rows)?;
    for (arithmetic, example) in comparison
        .alternatives
        .iter()
        .filter_map(|found| Some((found.arithmetic, found.example.as_ref()?)))
    {
        let line = example.line.map(|line| format!(" at line {line}")).unwrap_or_default();
        let place = if example.in_range { "" } else { ", outside the declared ranges" };
        writeln!(
            out,
            "\nsmallest example for {arithmetic}{line}{place}: {}",
            print::inputs(&example.inputs)
        )?;
        writeln!(
            out,
            "  {} is {} under PC24, and {} under {arithmetic}",
            example.output, example.pc24, example.other
        )?;
    }
    Ok(())
}
