use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow, bail, ensure};
use indexmap::IndexMap;
use pc24::Flags;
use serde_json::json;

use super::arguments::{PortOptions, Shared, assignments, complete};
use super::{Exit, Out, print};
use crate::campaign::Run;
use crate::campaign::rows::{self, Carry};
use crate::cases::rows::{Rows, Supplied, write_row};
use crate::cases::{Batch, Case, OwnedCase};
use crate::catalog;
use crate::engine::{Kind, Lineup};
use crate::machine::{Moment, Trace, describe_stop};
use crate::sequence::{Names, Sequence};
use crate::value::{Bits, printable};
use crate::verdict::{Panel, Tally};
use crate::witness::{Collector, Keep, Observation, Verdict};

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(value_name = "SEQ")]
    sequence: String,
    /// The inputs; with --rows, those that the file lacks
    #[arg(value_name = "NAME=VALUE")]
    values: Vec<String>,
    /// Show the state after each instruction
    #[arg(long, conflicts_with = "rows")]
    trace: bool,
    /// Run each row of a JSON Lines or CSV file (`-` is standard input), and print rows with outputs
    #[arg(long, value_name = "FILE")]
    rows: Option<PathBuf>,
    /// Feed an output into the next row's input
    #[arg(long, value_name = "OUTPUT=INPUT", requires = "rows")]
    carry: Vec<String>,
    #[command(flatten)]
    port: PortOptions,
}

pub fn carries(names: &Names, words: &[String]) -> Result<Vec<Carry>> {
    let carry = |word: &str| {
        let (output, input) = word.split_once('=').ok_or("expected OUTPUT=INPUT".to_owned())?;
        let carry = Carry { output: names.output(output)?, input: names.input(input)? };
        let (from, to) =
            (names.outputs[carry.output].variable.ty, names.inputs[carry.input].variable.ty);
        if from == to {
            Ok(carry)
        } else {
            Err(format!("the output is an {from}, and the input an {to}"))
        }
    };
    words
        .iter()
        .flat_map(|word| word.split(','))
        .map(|word| carry(word).map_err(|cause| anyhow!("--carry {word}: {cause}")))
        .collect()
}

pub fn run(arguments: &Arguments, shared: &Shared, out: Out<'_>) -> Result<Exit> {
    let sequence = catalog::load(&arguments.sequence)?;
    let (fixed, lineup) =
        (assignments(&sequence.names, &arguments.values)?, shared.lineup(arguments.port.port()));
    lineup.check(&sequence)?;
    match &arguments.rows {
        Some(path) => run_rows(&sequence, path, fixed, arguments, &lineup, shared, out),
        None => {
            let case = OwnedCase {
                control: shared.cw.unwrap_or_default(),
                inputs: complete(&sequence.names, &fixed)?,
            };
            run_case(&sequence, case.borrowed(), arguments.trace, &lineup, shared, out)
        }
    }
}

fn run_case(
    sequence: &Arc<Sequence>,
    case: Case<'_>,
    tracing: bool,
    lineup: &Lineup,
    shared: &Shared,
    out: Out<'_>,
) -> Result<Exit> {
    let mut panel = Panel::new(sequence, lineup);
    let divergences = panel.run_one(case)?;
    let observation = Observation::of(&panel, case);
    let verdicts = divergences
        .iter()
        .map(|&divergence| Verdict::of(&mut panel, case, divergence))
        .collect::<Result<Vec<_>>>()?;
    let mut traces = IndexMap::new();
    for kind in lineup.kinds(sequence).filter(|_| tracing) {
        traces.extend(panel.trace(kind, case)?.map(|trace| (kind, trace)));
    }
    let mut collector = Collector::new(&shared.folder(), lineup, Keep::Stored);
    Tally::of(&mut panel, &Batch::of(case), |_, _| true)
        .1
        .iter()
        .try_for_each(|sample| collector.offer(sample))?;
    let paths: Vec<_> = collector
        .findings
        .iter()
        .filter_map(|finding| finding.path.as_deref().map(Path::to_string_lossy))
        .collect();

    if shared.json {
        let moment = |moment: &Moment| json!({ "instruction": sequence.instruction_text(moment.step), "state": state(moment) });
        let traces: IndexMap<_, Vec<_>> =
            traces.iter().map(|(kind, trace)| (kind, trace.iter().map(moment).collect())).collect();
        let mut record = json!(observation);
        (record["verdicts"], record["witnesses"], record["traces"]) =
            (json!(verdicts), json!(paths), json!(traces));
        print::json(out, &record)?;
    } else {
        writeln!(out, "{}, control word {}", printable(&sequence.name), case.control)?;
        print_traces(out, sequence, &traces)?;
        print::observation(out, &observation, false, |kind| {
            lineup.includes(kind) || !divergences.is_empty() && kind == Kind::Model
        })?;
        for verdict in verdicts {
            let saved = collector
                .findings
                .iter()
                .find(|finding| finding.group.divergence == verdict.divergence);
            print::verdict(
                out,
                &Verdict {
                    mistake: saved.and_then(|finding| finding.witness.verdict.mistake.clone()),
                    ..verdict
                },
            )?;
        }
        paths.iter().try_for_each(|path| writeln!(out, "witness: {path}"))?;
        let ending = panel.model(0).ending;
        if divergences.is_empty() && observation.engines.len() > 1 && ending.finished() {
            writeln!(out, "all engines agree")?;
        }
        if ending.status.contains(Flags::STACK_FAULT.into()) {
            writeln!(
                out,
                "note: the x87 stack overflowed or underflowed. If the code expects a value there, declare an input with `at = \"st0\"`"
            )?;
        }
    }
    let found = divergences.iter().any(|divergence| divergence.is_new());
    if let Some(why) = describe_stop(sequence, case).filter(|_| !found) {
        bail!("the case does not finish\n{why}");
    }
    Ok(Exit::of(found, &collector))
}

fn state(moment: &Moment) -> String {
    let Moment { fpu, registers, operand, .. } = moment;
    let stack = (0..8)
        .filter(|&index| !fpu.is_empty(index))
        .map(|index| format!(" st{index}={:?} ({})", fpu.st(index), fpu.st(index)));
    let memory = (!operand.is_empty()).then(|| {
        format!(" mem=0x{}", hex::encode(operand.iter().rev().copied().collect::<Vec<_>>()))
    });
    let used = ["eax", "ecx", "edx", "ebx", "", "", "esi", "edi"]
        .iter()
        .zip(registers)
        .filter(|(name, value)| !name.is_empty() && **value != 0);
    let integers = used.map(|(name, value)| format!(" {name}={value:#x}"));
    format!(
        "sw={:04x} cw={:04x}{}",
        fpu.status().bits(),
        fpu.control().bits(),
        stack.chain(memory).chain(integers).collect::<String>()
    )
}

/// The model's state after each instruction, and under it any engine's that differs.
fn print_traces(out: Out<'_>, sequence: &Sequence, traces: &IndexMap<Kind, Trace>) -> Result<()> {
    let Some(model) = traces.get(&Kind::Model) else { return Ok(()) };
    let mut rows = Vec::new();
    for (position, moment) in model.iter().enumerate() {
        rows.push(vec![
            sequence.instruction_text(moment.step),
            Kind::Model.to_string(),
            state(moment),
        ]);
        for (kind, other) in traces
            .iter()
            .filter_map(|(kind, trace)| Some((kind, trace.get(position)?)))
            .filter(|(_, other)| *other != moment)
        {
            let elsewhere = if other.step == moment.step {
                String::new()
            } else {
                format!("  (at `{}`)", sequence.instruction_text(other.step))
            };
            rows.push(vec![elsewhere, kind.to_string(), state(other)]);
        }
    }
    print::table(out, "  ", &rows)?;
    Ok(writeln!(out)?)
}

fn run_rows(
    sequence: &Arc<Sequence>,
    path: &Path,
    fixed: Vec<Option<Bits>>,
    arguments: &Arguments,
    lineup: &Lineup,
    shared: &Shared,
    out: Out<'_>,
) -> Result<Exit> {
    let (names, carries) = (&sequence.names, carries(&sequence.names, &arguments.carry)?);
    let supplied = Supplied {
        fixed,
        carried: carries.iter().map(|carry| carry.input).collect(),
        control: shared.cw,
    };
    // The model's outputs are the truth, so another engine's are printed only if it is left out.
    let printed = lineup.kinds(sequence).find(|&kind| lineup.includes(kind)).unwrap_or(Kind::Model);
    ensure!(
        printed == Kind::Model || carries.is_empty(),
        "--carry follows the model, so --engines must include it"
    );
    let (mut collector, mut text) =
        (Collector::new(&shared.folder(), lineup, Keep::Stored), Vec::new());
    let tally = rows::run(
        sequence,
        lineup,
        &mut Rows::open(path, names, &supplied)?,
        &carries,
        &mut collector,
        |panel, chunk| {
            text.clear();
            for (index, case) in chunk.batch.cases().enumerate() {
                let answer = panel.answer(printed, index).filter(|answer| answer.ending.finished());
                write_row(&mut text, names, case, answer.map_or(&[], |answer| answer.outputs));
            }
            Ok(out.write_all(&text)?)
        },
    )?;
    // Standard output is the rows'.
    let mut run = Run::default();
    run.add(&tally, &collector.findings, 0.0);
    run.divergences.retain(|counted| counted.group.divergence.is_saved());
    let _ = print::counts(&mut std::io::stderr(), &run)
        .and_then(|()| print::new_findings(&mut std::io::stderr(), &collector.findings));
    Ok(Exit::of(run.found_new(), &collector))
}
