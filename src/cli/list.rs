use anyhow::Result;
use serde_json::json;

use super::arguments::Shared;
use super::{Exit, Out, print};
use crate::catalog::{self, Entry};
use crate::sequence::Variable;
use crate::value::Interval;

#[derive(clap::Args)]
pub struct Arguments {
    /// Print this sequence's file
    #[arg(value_name = "SEQ")]
    sequence: Option<String>,
}

fn describe(entry: &Entry) -> serde_json::Value {
    let sequence = entry.sequence();
    let ends = |interval: Option<Interval>| {
        interval.map(|interval| interval.ends().map(|end| interval.ty.decimal(end)))
    };
    let inputs = sequence.names.inputs.iter().map(|input| {
        json!({ "name": input.variable.name, "type": input.variable.ty, "range": ends(input.range), "domain": ends(input.domain) })
    });
    let outputs = sequence
        .names
        .output_variables()
        .map(|Variable { name, ty, .. }| json!({ "name": name, "type": ty }));
    json!({
        "name": entry.builtin.name,
        "alias": entry.builtin.alias,
        "about": sequence.description.about,
        "class": sequence.description.class,
        "function": sequence.description.function,
        "inputs": inputs.collect::<Vec<_>>(),
        "outputs": outputs.collect::<Vec<_>>(),
    })
}

pub fn run(arguments: &Arguments, shared: &Shared, out: Out<'_>) -> Result<Exit> {
    if let Some(name) = &arguments.sequence {
        write!(out, "{}", catalog::load(name)?.text)?;
    } else if shared.json {
        print::json(out, &catalog::entries().iter().map(describe).collect::<Vec<_>>())?;
    } else {
        let rows =
            catalog::entries().iter().flat_map(|entry| {
                let (description, builtin) = (&entry.sequence().description, entry.builtin);
                let origin: Vec<_> = [&description.class, &description.function]
                    .into_iter()
                    .flatten()
                    .cloned()
                    .collect();
                let first = vec![
                    builtin.name.into(),
                    builtin.alias.unwrap_or("").into(),
                    description.about.clone().unwrap_or_default(),
                ];
                std::iter::once(first).chain((!origin.is_empty()).then(|| {
                    vec![String::new(), String::new(), format!("  {}", origin.join("; "))]
                }))
            });
        print::table(out, "", &rows.collect::<Vec<_>>())?;
    }
    Ok(Exit::Clean)
}
