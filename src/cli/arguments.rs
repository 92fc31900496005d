//! Options that several commands share.

use std::num::NonZero;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
use pc24::{ControlWord, F80, Rounding};

use crate::engine::port::Port;
use crate::engine::{Kind, Lineup};
use crate::interrupt;
use crate::sequence::Names;
use crate::value::{Bits, excerpt, parse_control_word};
use crate::witness::store;

#[derive(clap::Args)]
#[command(next_help_heading = "Shared options")]
pub struct Shared {
    /// The engines to use [default: all that are available]. The model always runs, as the reference
    #[arg(long, global = true, value_delimiter = ',', ignore_case = true, value_name = "LIST")]
    engines: Option<Vec<Kind>>,
    /// The control word [default: 0x007f; `fuzz` without a port also tries the others]
    #[arg(long, global = true, value_parser = parse_control_word, value_name = "WORD")]
    pub cw: Option<ControlWord>,
    /// How many threads run cases [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// Where findings go [default: $X87DIFF_OUT, or else findings]
    #[arg(long, global = true, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Print JSON
    #[arg(long, global = true)]
    pub json: bool,
}

impl Shared {
    pub fn jobs(&self) -> usize {
        self.jobs.map_or_else(
            || std::thread::available_parallelism().map_or(1, NonZero::get),
            usize::from,
        )
    }

    pub fn folder(&self) -> PathBuf {
        self.out.clone().unwrap_or_else(store::default_folder)
    }

    pub fn lineup(&self, port: Option<Port>) -> Lineup {
        Lineup { chosen: self.engines.clone(), port: port.map(Arc::new) }
    }

    /// For runs of many cases. One that checks a port leaves Unicorn's defects out unless asked.
    pub fn batch_lineup(&self, port: Option<Port>) -> Lineup {
        let for_port = port.is_some().then(|| {
            [Kind::Host].into_iter().filter(|_| Kind::HAS_HOST).chain([Kind::Model]).collect()
        });
        Lineup { chosen: self.engines.clone().or(for_port), ..self.lineup(port) }
    }
}

#[derive(clap::Args)]
pub struct PortOptions {
    /// A shell command that answers cases as a filter; it is judged against the model
    #[arg(long, value_name = "CMD")]
    port: Option<String>,
    /// How long the port may neither read nor answer
    #[arg(long, default_value = "10s", value_parser = parse_duration, value_name = "TIME")]
    port_timeout: Duration,
}

impl PortOptions {
    pub fn port(&self) -> Option<Port> {
        // Ctrl-C does not reach a port's process group, so we must live to end it.
        self.port
            .as_ref()
            .inspect(|_| interrupt::catch())
            .map(|command| Port::new(command, self.port_timeout))
    }
}

/// `30s`, `5m`, `1h 30m`, or bare seconds.
pub fn parse_duration(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    let duration = seconds
        .map_or_else(|| humantime::parse_duration(text), Ok)
        .map_err(|error| format!("{error}; expected a time such as 30s"))?;
    Ok(duration.min(Duration::from_secs(u32::MAX.into())))
}

/// `1000000`, `1_000_000` or `1e6`.
pub fn parse_count(text: &str) -> Result<u64, String> {
    let whole = text
        .replace('_', "")
        .parse::<F80>()
        .ok()
        .map(|x| x.to_i64(Rounding::Chop))
        .filter(|whole| whole.flags.is_empty());
    whole
        .and_then(|whole| u64::try_from(whole.value).ok())
        .filter(|&count| count > 0)
        .ok_or("expected a whole number above zero, such as 1e6".into())
}

/// For each input, the value that a `name=value` gives it.
pub fn assignments(names: &Names, words: &[String]) -> Result<Vec<Option<Bits>>> {
    let mut values = vec![None; names.inputs.len()];
    for word in words {
        let (name, text) = word
            .split_once('=')
            .ok_or(anyhow!("`{}` is not of the form name=value", excerpt(word)))?;
        let index = names.input(name.trim()).map_err(|cause| anyhow!(cause))?;
        let bits = names.inputs[index].parse(text).map_err(|cause| anyhow!(cause))?;
        ensure!(values[index].replace(bits).is_none(), "input `{name}` is given twice");
    }
    Ok(values)
}

/// The values, if every input has one.
pub fn complete(names: &Names, values: &[Option<Bits>]) -> Result<Vec<Bits>> {
    let missing: Vec<_> = names
        .input_variables()
        .zip(values)
        .filter(|(_, value)| value.is_none())
        .map(|(input, _)| format!("{}=VALUE", input.name))
        .collect();
    ensure!(missing.is_empty(), "an input is missing; give {}", missing.join(" "));
    Ok(values.iter().flatten().copied().collect())
}

/// A seed that is short enough to type.
pub fn fresh_seed() -> u64 {
    rand::random::<u32>().into()
}
