use anyhow::{Result, bail};

use super::arguments::{PortOptions, Shared, assignments, complete};
use super::progress::Progress;
use super::{Exit, Out, print};
use crate::campaign::Coverage;
use crate::campaign::sweep::{Listed, Plan, Shard, Sweep, choose_input};
use crate::cases::OwnedCase;
use crate::report::{counted, grouped};
use crate::witness::{Collector, Keep};
use crate::{catalog, interrupt, note};

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(value_name = "SEQ")]
    sequence: String,
    /// The inputs that stay fixed
    #[arg(value_name = "NAME=VALUE")]
    values: Vec<String>,
    /// The input to sweep and its ends, both included [default: every value of the one that is not fixed]
    #[arg(long, value_name = "NAME=LO..HI")]
    range: Option<String>,
    /// Do part I of N, counted from 1; `report` merges the parts
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    shard: Shard,
    /// Start again, even if an unfinished run of the same sweep could be resumed
    #[arg(long)]
    restart: bool,
    #[command(flatten)]
    port: PortOptions,
}

pub fn run(arguments: &Arguments, shared: &Shared, out: Out<'_>) -> Result<Exit> {
    let sequence = catalog::load(&arguments.sequence)?;
    let mut fixed = assignments(&sequence.names, &arguments.values)?;
    let (input, span) = choose_input(&sequence, &fixed, arguments.range.as_deref())?;
    fixed[input] = Some(span.at(0));
    let base = OwnedCase {
        control: shared.cw.unwrap_or_default(),
        inputs: complete(&sequence.names, &fixed)?,
    };
    let lineup = shared.batch_lineup(arguments.port.port());
    lineup.check(&sequence)?;
    interrupt::catch();

    let mut collector = Collector::new(&shared.folder(), &lineup, Keep::Stored);
    let plan = Plan {
        sequence,
        lineup,
        jobs: shared.jobs(),
        base,
        input,
        span,
        shard: arguments.shard,
        restart: arguments.restart,
    };
    let (start, path) = plan.resume(&collector);
    let (name, total) = (&plan.sequence.name, start.shard_values);
    if start.run.cases > 0 {
        note!(
            "resuming after {} of {} values; --restart starts again{}",
            grouped(start.run.cases),
            grouped(total),
            if plan.lineup.port.is_some() {
                ", as it must if the port's libraries changed"
            } else {
                ""
            }
        );
    }
    let mut progress = Progress::new(name, start.run.cases);
    let receipt = plan.run(start, &path, &mut collector, |done, new| {
        progress.update(done, new, Some(total), None)
    })?;
    drop(progress);
    let Coverage::Sweep(sweep) = &receipt.coverage else {
        unreachable!("a sweep's receipt is a sweep's")
    };
    if sweep.run.cases > 0 && sweep.run.unfinished == sweep.run.cases && !sweep.run.found_new() {
        bail!(
            "none of {} cases finished, the first {}",
            sweep.run.cases,
            sweep.run.unfinished_example.as_deref().unwrap_or("")
        );
    }
    if shared.json {
        print::json(out, &receipt)?;
    } else {
        list(out, sweep)?;
        print::summary(out, name, &sweep.run, &collector.findings)?;
        writeln!(out, "receipt: {}", path.display())?;
    }
    if !sweep.is_complete() {
        note!(
            "interrupted after {} of {} values; the same command resumes",
            grouped(sweep.run.cases),
            grouped(total)
        );
        bail!(interrupt::Interrupted);
    }
    Ok(Exit::of(sweep.run.found_new(), &collector))
}

fn list(out: Out<'_>, sweep: &Sweep) -> Result<()> {
    let Shard { index, of } = sweep.shard;
    writeln!(
        out,
        "{} from {} to {}, shard {index}/{of}: {}",
        sweep.input,
        sweep.first,
        sweep.last,
        counted(sweep.stored, "stored divergence")
    )?;
    let row = |Listed { input, divergence, model, other }: &Listed| {
        let mut cells = vec![format!("{}={input}", sweep.input), divergence.label()];
        if let Some(((name, model), other)) =
            model.iter().zip(other.values()).find(|((_, model), other)| model != other)
        {
            cells.extend([
                name.clone(),
                format!("model {}", model.bits),
                format!("{} {}", divergence.engine, other.bits),
            ]);
        }
        cells
    };
    print::table(out, "  ", &sweep.listed.iter().map(row).collect::<Vec<_>>())?;
    if sweep.stored > sweep.listed.len() as u64 {
        writeln!(out, "  (the list ends at {}; all are counted)", sweep.most_listed)?;
    }
    Ok(())
}
