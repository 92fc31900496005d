//! Results as text.

use anyhow::Result;
use indexmap::IndexMap;

use super::Out;
use crate::campaign::Run;
use crate::engine::Kind;
use crate::report::grouped;
use crate::value::printable;
use crate::verdict::Cause;
use crate::witness::{Finding, Number, Observation, Verdict, store};

pub fn json(out: Out<'_>, record: &impl serde::Serialize) -> Result<()> {
    Ok(out.write_all(store::to_json(record).as_bytes())?)
}

/// Rows of cells, in aligned columns.
pub fn table(out: Out<'_>, indent: &str, rows: &[Vec<String>]) -> Result<()> {
    let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
    let width = |column: usize| {
        rows.iter()
            .filter_map(|row| row.get(column))
            .map(|cell| cell.chars().count())
            .max()
            .unwrap_or(0)
    };
    let widths: Vec<_> = (0..columns).map(|column| width(column).min(200)).collect();
    for row in rows {
        let line: String =
            row.iter().zip(&widths).map(|(cell, &width)| format!("{cell:width$}  ")).collect();
        writeln!(out, "{indent}{}", printable(line.trim_end()))?;
    }
    Ok(())
}

pub fn inputs(inputs: &IndexMap<String, Number>) -> String {
    printable(
        &inputs
            .iter()
            .map(|(name, number)| format!("{name}={number}"))
            .collect::<Vec<_>>()
            .join(", "),
    )
}

/// The inputs, then each engine's value of each field, with those that differ from the model's marked.
pub fn observation(
    out: Out<'_>,
    observation: &Observation,
    only_differing: bool,
    shown: impl Fn(Kind) -> bool,
) -> Result<()> {
    let row = |name: &str, source: &str, number: &Number, mark: &str| {
        [name, source, &number.bits, &number.decimal, mark].map(String::from).to_vec()
    };
    let mut rows: Vec<_> =
        observation.inputs.iter().map(|(name, number)| row(name, "input", number, "")).collect();
    for (name, values) in observation.by_field() {
        let differs = |number: &Number| number.bits != values[0].1.bits;
        if only_differing && values.len() > 1 && !values.iter().any(|(_, number)| differs(number)) {
            continue;
        }
        let mut name = Some(name);
        for (kind, number) in values.iter().filter(|(kind, _)| shown(*kind)) {
            rows.push(row(
                name.take().unwrap_or(""),
                &kind.to_string(),
                number,
                if differs(number) { "<- differs" } else { "" },
            ));
        }
    }
    table(out, "  ", &rows)
}

pub fn verdict(out: Out<'_>, verdict: &Verdict) -> Result<()> {
    writeln!(out, "{}", verdict.divergence)?;
    if let Some(place) = &verdict.instruction {
        let line = place.line.map(|line| format!(", line {line}")).unwrap_or_default();
        writeln!(out, "  first after `{}`{line}", printable(&place.text))?;
    }
    if let Cause::Explained(rule) = verdict.divergence.cause {
        writeln!(out, "  Unicorn, on {}: {}", rule.trigger(), rule.behaviour())?;
    }
    match &verdict.mistake {
        Some(parts) => writeln!(
            out,
            "  the port's answers match a known mistake: {}",
            printable(&parts.join("; "))
        )?,
        None if verdict.divergence.engine == Kind::Port => {
            writeln!(out, "  the port's answers match no known mistake")?
        }
        None => {}
    }
    Ok(())
}

pub fn finding(out: Out<'_>, finding: &Finding) -> Result<()> {
    let witness = &finding.witness;
    let place = if witness.verdict.in_range { "" } else { ", outside the declared ranges" };
    writeln!(
        out,
        "\n{}, control word {}{place}",
        printable(&witness.observation.sequence.name),
        witness.observation.control_word
    )?;
    observation(out, &witness.observation, true, |_| true)?;
    verdict(out, &witness.verdict)?;
    Ok(finding.path.iter().try_for_each(|path| writeln!(out, "  witness: {}", path.display()))?)
}

/// The new findings, those inside the ranges first.
pub fn new_findings(out: Out<'_>, findings: &[Finding]) -> Result<()> {
    let mut new: Vec<_> =
        findings.iter().filter(|finding| finding.group.divergence.is_new()).collect();
    new.sort_by_key(|finding| finding.group.outside_ranges);
    new.into_iter().try_for_each(|found| finding(out, found))
}

/// The counts by grade and rule, and what was left out.
pub fn counts(out: Out<'_>, run: &Run) -> Result<()> {
    let width =
        run.divergences.iter().map(|counted| grouped(counted.count).len()).max().unwrap_or(0);
    let rows: Vec<_> = (run.divergences.iter())
        .map(|counted| {
            let divergence = counted.group.divergence;
            let place =
                if counted.group.outside_ranges { ", outside the declared ranges" } else { "" };
            let saved = if counted.witnesses.is_empty() {
                String::new()
            } else {
                format!("{} saved", counted.witnesses.len())
            };
            let count = format!("{:>width$}", grouped(counted.count));
            vec![
                count,
                divergence.odd_one_out.to_string(),
                divergence.grade.to_string(),
                divergence.label() + place,
                saved,
            ]
        })
        .collect();
    table(out, "  ", &rows)?;
    if let Some(example) = &run.unfinished_example {
        writeln!(
            out,
            "{} cases did not finish, the first {}",
            grouped(run.unfinished),
            printable(example)
        )?;
    }
    if let Some(failure) = &run.port_failure {
        writeln!(
            out,
            "\nOutside the declared ranges, {failure}\nIt got no more cases from there; --in-range leaves them out."
        )?;
    }
    Ok(())
}

/// A run's size and speed, its counts, its new findings and its result.
pub fn summary(out: Out<'_>, subject: &str, run: &Run, findings: &[Finding]) -> Result<()> {
    let engines: Vec<_> = run.engines.keys().map(ToString::to_string).collect();
    let rate = grouped((run.cases as f64 / run.seconds) as u64);
    writeln!(
        out,
        "{subject}: {} cases in {:.1} s, {rate} a second, on {}",
        grouped(run.cases),
        run.seconds,
        engines.join(", ")
    )?;
    counts(out, &Run { port_failure: None, ..run.clone() })?;
    new_findings(out, findings)?;
    counts(out, &Run { port_failure: run.port_failure.clone(), ..Run::default() })?;
    let new = |outside| {
        run.divergences.iter().filter(move |counted| {
            counted.group.divergence.is_new() && counted.group.outside_ranges == outside
        })
    };
    let [inside, outside] =
        [false, true].map(|outside| new(outside).map(|counted| counted.count).sum::<u64>());
    match (inside, outside, &run.port_failure) {
        (0, 0, None) => writeln!(out, "nothing new")?,
        (0, 0, Some(_)) => {
            writeln!(out, "\nnothing new inside the declared ranges; the port failed outside them")?
        }
        _ => writeln!(
            out,
            "\nnew divergences: {} inside the declared ranges, {} outside",
            grouped(inside),
            grouped(outside)
        )?,
    }
    Ok(out.flush()?)
}
