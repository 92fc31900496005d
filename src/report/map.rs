//! The table of Unicorn's defects, in Markdown, with one witness for each rule.

use std::cmp::Reverse;

use anyhow::{Context, Result};
use strum::VariantArray;

use super::Findings;
use crate::engine::Kind;
use crate::machine::defects::Rule;
use crate::verdict::Cause;
use crate::witness::Witness;

/// `text` as a code span in a table cell.
fn code(text: &str) -> String {
    format!("`{}`", text.replace(['`', '|', '\n', '\r'], " "))
}

fn row(rule: Rule, name: &str, witness: &Witness) -> String {
    let observation = &witness.observation;
    let fields = observation.by_field();
    let answer = |values: &[(Kind, crate::witness::Number)], kind| {
        values.iter().find(|(other, _)| *other == kind).map(|(_, number)| number.bits.clone())
    };
    let differing = fields.iter().filter_map(|(&field, values)| {
        // The model speaks for Intel's CPU, whichever one the witness was recorded on.
        Some((field, answer(values, Kind::Model)?, answer(values, Kind::Unicorn)?))
            .filter(|(_, cpu, unicorn)| cpu != unicorn)
    });
    let chosen =
        differing.min_by_key(|(field, ..)| Some(*field) != witness.verdict.output.as_deref());
    let (field, cpu, unicorn) = chosen.unwrap_or_default();
    format!(
        "| [{rule}](../corpora/witnesses/{name}) | {} | {} | {} | {} | {} {} | {} |\n",
        code(&witness.mnemonic().unwrap_or_default()),
        rule.trigger(),
        rule.behaviour(),
        witness.verdict.divergence.grade,
        code(field),
        code(&cpu),
        code(&unicorn)
    )
}

/// Fails if a rule has no witness.
pub fn map(findings: &Findings) -> Result<String> {
    let mut table = String::from(
        "| rule and witness | instruction | trigger | what Unicorn does | grade | the CPU | Unicorn |\n",
    );
    table += "| --- | --- | --- | --- | --- | --- | --- |\n";
    for &rule in Rule::VARIANTS {
        let own = findings
            .witnesses
            .iter()
            .filter(|(_, witness)| witness.verdict.divergence.cause == Cause::Explained(rule));
        let best = own.min_by_key(|(_, witness)| {
            (Reverse(witness.verdict.divergence.grade), witness.observation.sequence.text.len())
        });
        let (name, witness) = best.with_context(|| format!("no witness shows the rule {rule}"))?;
        table += &row(rule, name, witness);
    }
    Ok(table)
}
