use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use serde_json::json;

use super::arguments::{PortOptions, Shared, assignments};
use super::run::carries;
use super::{Exit, Out, print};
use crate::campaign::rows::{self, Agreement, Agreements};
use crate::cases::rows::{Rows, Supplied};
use crate::catalog;
use crate::engine::Kind;
use crate::provenance::Cpu;
use crate::report::{counted, evidence, grouped};
use crate::value::{excerpt, printable};
use crate::witness::replay::{Replay, Status, replay};
use crate::witness::{Collector, Keep, Witness, store};

#[derive(clap::Args)]
pub struct Arguments {
    /// Witnesses, or folders of them. With --sequence: files of rows, and NAME=VALUE for inputs that they lack
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// The files are rows of this sequence
    #[arg(long, value_name = "SEQ")]
    sequence: Option<String>,
    /// Feed an output into the next row's input
    #[arg(long, value_name = "OUTPUT=INPUT", requires = "sequence")]
    carry: Vec<String>,
    #[command(flatten)]
    port: PortOptions,
}

pub fn run(arguments: &Arguments, shared: &Shared, out: Out<'_>) -> Result<Exit> {
    match &arguments.sequence {
        Some(name) => of_rows(name, arguments, shared, out),
        None => of_witnesses(arguments, shared, out),
    }
}

fn of_witnesses(arguments: &Arguments, shared: &Shared, out: Out<'_>) -> Result<Exit> {
    let (mut contents, lineup) =
        (store::list(&arguments.paths)?, shared.lineup(arguments.port.port()));
    // A file that is named is a witness whatever it is called.
    contents
        .witnesses
        .extend(contents.others.into_iter().filter(|path| arguments.paths.contains(path)));
    if let Some(rows) = contents
        .witnesses
        .iter()
        .find(|path| path.extension().is_some_and(|kind| kind == "jsonl" || kind == "csv"))
    {
        bail!("{}: for a file of rows, name its sequence with --sequence", rows.display());
    }
    ensure!(
        contents.witnesses.len() + contents.results.len() + contents.receipts.len() > 0,
        "there are no witnesses in {}",
        arguments.paths[0].display()
    );
    let problems = contents
        .results
        .iter()
        .map(|path| evidence::check(path))
        .collect::<Result<Vec<_>>>()?
        .concat();
    let (mut failed, mut records) = (0, Vec::new());
    let mut ported = None;
    for path in &contents.witnesses {
        let witness: Witness = store::read(path)?;
        if lineup.port.is_some() && witness.observation.engines.contains_key(&Kind::Port) {
            let name = excerpt(&witness.observation.sequence.name);
            let first = ported.get_or_insert(name.clone());
            ensure!(
                *first == name,
                "a port answers for one sequence, and these witnesses are of `{first}` and `{name}`; \
                 name one's files, or keep each port's findings apart with --out"
            );
        }
        let replayed = replay(&witness, &lineup).with_context(|| path.display().to_string())?;
        failed += usize::from(replayed.status.fails());
        if shared.json {
            let Replay { status, changed, now } = replayed;
            records.push(json!({ "path": path.to_string_lossy(), "status": status, "verdict": witness.verdict, "changed": changed, "engines": now.engines }));
        } else {
            let (name, divergence) =
                (excerpt(&witness.observation.sequence.name), witness.verdict.divergence);
            writeln!(
                out,
                "{}: {} ({name}, {}, {})",
                printable(&path.to_string_lossy()),
                replayed.status,
                divergence.grade,
                divergence.label()
            )?;
            print_details(out, &witness, &replayed)?;
        }
    }
    if shared.json {
        print::json(
            out,
            &json!({ "witnesses": records, "failed": failed, "evidence_problems": problems }),
        )?;
    } else {
        problems.iter().try_for_each(|problem| writeln!(out, "{}", printable(problem)))?;
        writeln!(
            out,
            "{} replayed, {failed} failed",
            counted(contents.witnesses.len() as u64, "witness")
        )?;
    }
    Ok(if failed == 0 && problems.is_empty() { Exit::Clean } else { Exit::Found })
}

fn print_details(
    out: Out<'_>,
    witness: &Witness,
    Replay { status, changed, now }: &Replay,
) -> Result<()> {
    match (status, witness.verdict.divergence.engine) {
        (Status::New, _) => print::observation(out, now, true, |_| true)?,
        (Status::NotChecked, Kind::Port) => {
            writeln!(out, "  it is about a port; name that with --port")?
        }
        (Status::NotChecked, kind) => {
            writeln!(out, "  it is about the {kind} engine, which did not run")?
        }
        _ => {}
    }
    // The truth may be the recorded CPU's, with no CPU here to set beside it.
    let against_silicon =
        (*status == Status::Disagrees && changed.is_empty()).then_some((Kind::Host, Kind::Model));
    for (then, here) in changed.iter().map(|&kind| (kind, kind)).chain(against_silicon) {
        let Some(recorded) = witness.observation.engines.get(&then) else { continue };
        writeln!(
            out,
            "  {then} on {}, and {here} here on {}:",
            excerpt(&witness.provenance.cpu.model),
            Cpu::here().model
        )?;
        let rows = now.engines[&here].fields().filter_map(|(name, number)| {
            let before = recorded
                .fields()
                .find(|(other, _)| *other == name)
                .map_or("nothing".into(), |(_, number)| number.bits);
            (before != number.bits).then(|| {
                vec![name.into(), format!("recorded {before}"), format!("here {}", number.bits)]
            })
        });
        print::table(out, "    ", &rows.collect::<Vec<_>>())?;
    }
    Ok(())
}

fn of_rows(name: &str, arguments: &Arguments, shared: &Shared, out: Out<'_>) -> Result<Exit> {
    let (sequence, lineup) = (catalog::load(name)?, shared.lineup(arguments.port.port()));
    lineup.check(&sequence)?;
    let (values, files): (Vec<_>, Vec<_>) = arguments
        .paths
        .iter()
        .partition(|path| !path.exists() && path.to_string_lossy().contains('='));
    ensure!(!files.is_empty(), "name a file of rows");
    let fixed = assignments(
        &sequence.names,
        &values.iter().map(|word| word.to_string_lossy().into()).collect::<Vec<_>>(),
    )?;
    let carries = carries(&sequence.names, &arguments.carry)?;
    let supplied = Supplied {
        fixed,
        carried: carries.iter().map(|carry| carry.input).collect(),
        control: shared.cw,
    };
    let (mut collector, mut found, mut records) =
        (Collector::new(&shared.folder(), &lineup, Keep::New), false, Vec::new());
    for path in files {
        let (mut rows, mut agreements) =
            (Rows::open(path, &sequence.names, &supplied)?, Agreements::new(&sequence.names));
        let tally =
            rows::run(&sequence, &lineup, &mut rows, &carries, &mut collector, |panel, chunk| {
                agreements.add(&lineup, panel, chunk);
                Ok(())
            })?;
        found |= !agreements.all_agree() || tally.new_divergences() > 0;
        if shared.json {
            records.push(json!({ "path": rows.name(), "new_divergences": tally.new_divergences(), "agreement": agreements }));
        } else {
            print_agreements(out, rows.name(), &agreements)?;
        }
    }
    if shared.json {
        print::json(out, &json!({ "files": records }))
    } else {
        print::new_findings(out, &collector.findings)
    }?;
    Ok(Exit::of(found, &collector))
}

fn print_agreements(out: Out<'_>, file: &str, agreements: &Agreements) -> Result<()> {
    writeln!(out, "{file}: {}", counted(agreements.rows, "row"))?;
    if !agreements.unrecorded.is_empty() && agreements.rows_without_outputs < agreements.rows {
        writeln!(out, "  no row records, so nothing checks: {}", agreements.unrecorded.join(", "))?;
    }
    if agreements.rows_without_outputs > 0 {
        writeln!(
            out,
            "  {} record no outputs, so only the engines were compared on them",
            grouped(agreements.rows_without_outputs)
        )?;
    }
    for (kind, Agreement { agreeing, disagreeing, not_judged, first }) in &agreements.engines {
        let excused = if *not_judged > 0 {
            format!(", {} differ as another vendor's transcendentals do", grouped(*not_judged))
        } else {
            String::new()
        };
        writeln!(
            out,
            "  {kind}: {} agree, {} disagree{excused}",
            grouped(*agreeing),
            grouped(*disagreeing)
        )?;
        let Some(first) = first else { continue };
        writeln!(
            out,
            "    first at {file}:{} (row {}), in output `{}`",
            first.line, first.row, first.output
        )?;
        writeln!(out, "    recorded {}, computed {}", first.recorded, first.computed)?;
        writeln!(
            out,
            "    for {}, control word {}",
            print::inputs(&first.inputs),
            first.control_word
        )?;
        first.explained_by.iter().try_for_each(|rule| {
            writeln!(
                out,
                "    that is Unicorn's known defect {rule}; --engines model leaves it out"
            )
        })?;
    }
    Ok(())
}
