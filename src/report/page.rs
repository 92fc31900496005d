//! One self-contained HTML page. `maud` escapes every piece of text.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::{Findings, Merged, grouped, merge, plot, share, witness_section};
use crate::campaign::compare::Comparison;
use crate::campaign::{Coverage, Run};
use crate::verdict::Cause;
use crate::witness::Witness;

/// How many of a sweep's stored divergences are shown.
const SHOWN: usize = 20;

pub fn page(findings: &Findings) -> String {
    let totals = findings.totals();
    let new_witnesses =
        findings.witnesses.values().filter(|witness| witness.verdict.divergence.is_new()).count();
    let divergences =
        totals.divergences.iter().fold(0_u64, |sum, counted| sum.saturating_add(counted.count));
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
                title { "x87diff report" }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                h1 { "x87diff report" }
                div.totals {
                    div { b { (grouped(totals.cases)) } "cases" }
                    div.new[totals.found_new()] { b { (grouped(totals.new_divergences())) } "new divergences" }
                    div { b { (grouped(divergences - totals.new_divergences())) } "explained" }
                    div.new[new_witnesses > 0] { b { (findings.witnesses.len()) } "witnesses, " (new_witnesses) " of them new" }
                }
                @if !findings.witnesses.is_empty() { h2 { "Findings" } (witnesses(findings)) }
                @if !totals.divergences.is_empty() { h2 { "Divergences" } (counts(&totals)) }
                (runs(findings))
                @for merged in merge(&findings.receipts) { (sweep(&merged)) }
                @for receipt in &findings.receipts {
                    @if let Coverage::Comparison(found) = &receipt.coverage { (comparison(&receipt.subject, found)) }
                }
            }
        }
    };
    page.into_string()
}

/// Grouped by instruction, grade and rule, with the new ones first and open.
fn witnesses(findings: &Findings) -> Markup {
    let mut groups = BTreeMap::<_, Vec<&Witness>>::new();
    for witness in findings.witnesses.values() {
        let divergence = witness.verdict.divergence;
        let instruction = witness.mnemonic().unwrap_or(format!("({})", divergence.engine));
        groups
            .entry((!divergence.is_new(), instruction, Reverse(divergence.grade), divergence.cause))
            .or_default()
            .push(witness);
    }
    html! {
        @for ((explained, instruction, Reverse(grade), cause), members) in &groups {
            details open[!explained] {
                summary {
                    code { (instruction) } " · " (grade) " · "
                    span.new[!explained] { (members[0].verdict.divergence.label()) } " " small { "× " (members.len()) }
                }
                @if let Cause::Explained(rule) = cause { p.note { "Unicorn, on " (rule.trigger().replace('`', "")) ": " (rule.behaviour().replace('`', "")) } }
                @for witness in members { (witness_section(witness)) }
            }
        }
    }
}

fn counts(run: &Run) -> Markup {
    html! {
        div.scroll { table {
            tr { th { "cause" } th { "grade" } th { "odd one out" } th.count { "cases" } }
            @for counted in &run.divergences {
                @let divergence = counted.group.divergence;
                tr.new[divergence.is_new()] {
                    td { (divergence.label()) @if counted.group.outside_ranges { ", outside the ranges" } }
                    td { (divergence.grade) } td { (divergence.odd_one_out) } td.count { (grouped(counted.count)) }
                }
            }
        } }
    }
}

fn engines(run: &Run) -> String {
    run.engines.keys().map(ToString::to_string).collect::<Vec<_>>().join(", ")
}

fn runs(findings: &Findings) -> Markup {
    let runs: Vec<_> =
        findings.receipts.iter().filter_map(|receipt| Some((receipt, receipt.run()?))).collect();
    html! {
        @if !runs.is_empty() {
            h2 { "Runs" }
            div.scroll { table {
                tr { th { "subject" } th.count { "cases" } th.count { "unfinished" } th.count { "new" } th.count { "seconds" } th { "engines" } th { "seed" } th { "CPU" } }
                @for (receipt, run) in &runs {
                    tr.new[run.found_new()] {
                        td { (receipt.subject) }
                        @for count in [run.cases, run.unfinished, run.new_divergences(), run.seconds.round() as u64] { td.count { (grouped(count)) } }
                        td { (engines(run)) } td { @if let Some(seed) = receipt.provenance.seed { (seed) } } td { (receipt.provenance.cpu.model) }
                    }
                }
            } }
            @for failure in runs.iter().filter_map(|(_, run)| run.port_failure.as_ref()) { pre.new { (failure) } }
        }
    }
}

fn sweep(Merged { subject, sweep, gaps }: &Merged) -> Markup {
    let start = |part: usize| sweep.part_starts.get(part).map_or("", String::as_str);
    let ticks: Vec<_> = (0..8)
        .map(|eighth| start(eighth * sweep.part_starts.len() / 8))
        .chain([sweep.last.decimal.as_str()])
        .collect();
    html! {
        h2 { "Sweep of " (subject) }
        p {
            (grouped(sweep.run.cases)) " of " (grouped(sweep.values)) " values of " code { (sweep.input) } ", from " (sweep.first)
            " to " (sweep.last) ", under " (sweep.control_word) " on " (engines(&sweep.run))
            @for (name, value) in &sweep.fixed { ", " code { (name) } " = " (value) }
            ". Stored divergences: " (grouped(sweep.stored)) "."
        }
        @for gap in gaps { p.new { "Incomplete: " (gap) "." } }
        (plot::bars(&sweep.stored_by_part, |part| format!("from {}", start(part)), &ticks))
        div.scroll { table.bits {
            @for listed in sweep.listed.iter().take(SHOWN) {
                @let outputs = listed.model.iter().zip(listed.other.values());
                @let first = outputs.clone().find(|((_, model), other)| model != other);
                tr {
                    td { (listed.input) } td { (listed.divergence.label()) }
                    @if let Some(((name, model), other)) = first { td { (name) } td { "model " (model.bits) } td { (listed.divergence.engine) " " (other.bits) } }
                }
            }
        } }
    }
}

fn comparison(subject: &str, comparison: &Comparison) -> Markup {
    html! {
        h2 { (subject) ": how often other arithmetic differs from PC24" }
        div.scroll { table {
            tr { th {} @for (class, count) in &comparison.cases { th.count { (class) br; small { (grouped(*count)) " cases" } } } th { "smallest example" } }
            @for differences in &comparison.alternatives {
                tr {
                    th { (differences.arithmetic) }
                    @for (&whole, &part) in comparison.cases.values().zip(differences.differing.values()) { td.count { (share(part, whole)) } }
                    td { @if let Some(example) = &differences.example {
                        code { @for (name, value) in &example.inputs { (name) "=" (value.decimal) " " } }
                        "gives " code { (example.output) } " " (example.other.decimal) ", not " (example.pc24.decimal)
                    } }
                }
            }
        } }
        @for differences in comparison.alternatives.iter().filter(|differences| differences.spread.iter().any(|spread| spread.by_part.iter().any(|&count| count > 0))) {
            h3 { "Where " (differences.arithmetic) " differs" }
            div.plots { @for spread in &differences.spread {
                div { code { (spread.input) } (plot::bars(&spread.by_part, |part| format!("part {}", part + 1), &[&spread.low.decimal, &spread.high.decimal])) }
            } }
        }
    }
}
