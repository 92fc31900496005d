//! Argument parsing and printing.

mod arguments;
mod compare;
mod export;
mod fuzz;
mod list;
mod minimize;
mod print;
mod progress;
mod replay;
mod report;
mod run;
mod sweep;

use std::io::{self, BufWriter, ErrorKind, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

use crate::interrupt::Interrupted;
use crate::note;
use crate::value::printable;

/// Runs x87 code under Unicorn, on this CPU, on a software model and in your port, and compares the bits.
///
/// SEQ is a sequence file, or a name from `x87diff list`. A value `0x…` is raw bits; a decimal is a value.
#[derive(Parser)]
#[command(
    version,
    max_term_width = 100,
    after_help = "\
Exit status: 0 nothing new; 1 a new divergence, or a row that disagrees; 2 bad usage or bad input."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    shared: arguments::Shared,
}

#[derive(Subcommand)]
enum Command {
    /// Show the built-in sequences, or print one as a file
    #[command(after_help = "Examples:\n  x87diff list\n  x87diff list e14 > mine.toml")]
    List(list::Arguments),
    /// Run one case on every engine, or a file of rows
    #[command(after_help = "Examples:\n  x87diff run ftol x=-1.5 --trace\n  \
        x87diff run tick --rows dt.csv timer=0.5 perk=1 active=1 gate=0 --carry next_timer=timer")]
    Run(run::Arguments),
    /// Generate cases and compare the engines on them
    #[command(
        after_help = "Examples:\n  x87diff fuzz ftol e14 --time 30s\n  x87diff fuzz aim.toml --port \"python3 port.py\""
    )]
    Fuzz(fuzz::Arguments),
    /// Try every value of one input
    #[command(
        after_help = "Examples:\n  x87diff sweep fsin --range x=1..2\n  x87diff sweep ftol --engines model,host --shard 1/4"
    )]
    Sweep(sweep::Arguments),
    /// Shrink libFuzzer artifacts or witnesses into witness files
    #[command(after_help = "Example:\n  x87diff minimize fuzz/artifacts/trig")]
    Minimize(minimize::Arguments),
    /// Run witnesses, evidence or rows against what they record
    #[command(
        after_help = "Examples:\n  x87diff replay corpora/witnesses\n  x87diff replay recorded.jsonl --sequence e14"
    )]
    Replay(replay::Arguments),
    /// Count how often PC53, PC64, plain f32 and plain f64 differ from PC24
    #[command(after_help = "Example:\n  x87diff compare e14")]
    Compare(compare::Arguments),
    /// Print test vectors, a port stub, or a witness as a stand-alone reproducer
    #[command(after_help = "Examples:\n  x87diff export e14 --vectors csv > e14.csv\n  \
        x87diff export e14 --port-stub python > port.py\n  x87diff export WITNESS.json --reproducer c > bug.c")]
    Export(export::Arguments),
    /// Write one HTML page of the findings in some folders
    #[command(after_help = "Example:\n  x87diff report findings")]
    Report(report::Arguments),
    /// Pack findings into a folder that others can check
    #[command(after_help = "Example:\n  x87diff evidence trig findings --out evidence")]
    Evidence(report::EvidenceArguments),
    /// Print a shell's completion script
    #[command(
        after_help = "Example:\n  x87diff completions bash > ~/.local/share/bash-completion/completions/x87diff"
    )]
    Completions { shell: clap_complete::Shell },
}

/// How a command that has run to its end turned out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Exit {
    Clean,
    /// A witness could not be written, and nothing worse happened.
    Trouble,
    Found,
}

impl Exit {
    fn of(found: bool, collector: &crate::witness::Collector) -> Self {
        match (found, collector.lost_any()) {
            (true, _) => Self::Found,
            (false, true) => Self::Trouble,
            (false, false) => Self::Clean,
        }
    }
}

type Out<'a> = &'a mut dyn Write;

fn dispatch(Cli { command, shared }: Cli, out: Out<'_>) -> Result<Exit> {
    match command {
        Command::List(arguments) => list::run(&arguments, &shared, out),
        Command::Run(arguments) => run::run(&arguments, &shared, out),
        Command::Fuzz(arguments) => fuzz::run(&arguments, &shared, out),
        Command::Sweep(arguments) => sweep::run(&arguments, &shared, out),
        Command::Minimize(arguments) => minimize::run(&arguments, &shared, out),
        Command::Replay(arguments) => replay::run(&arguments, &shared, out),
        Command::Compare(arguments) => compare::run(&arguments, &shared, out),
        Command::Export(arguments) => export::run(&arguments, &shared, out),
        Command::Report(arguments) => report::run(&arguments, &shared, out),
        Command::Evidence(arguments) => report::evidence(&arguments, &shared, out),
        Command::Completions { shell } => {
            // It would panic on a closed pipe.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "x87diff", &mut script);
            Ok(out.write_all(&script).map(|()| Exit::Clean)?)
        }
    }
}

pub fn main() -> ExitCode {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout());
    let ended = dispatch(Cli::parse(), &mut out);
    let flushed = out.flush();
    // 130 and 141 are what a shell reports for the signals themselves.
    ExitCode::from(match ended.and_then(|exit| Ok(flushed.map(|()| exit)?)) {
        Ok(Exit::Clean) => 0,
        Ok(Exit::Found) => 1,
        Ok(Exit::Trouble) => 2,
        Err(error) if error.is::<Interrupted>() => 130,
        Err(error)
            if error
                .downcast_ref::<io::Error>()
                .is_some_and(|error| error.kind() == ErrorKind::BrokenPipe) =>
        {
            141
        }
        Err(error) => {
            note!("error: {}", printable(&format!("{error:#}")));
            2
        }
    })
}
