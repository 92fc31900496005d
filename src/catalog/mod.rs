//! Built-in sequences. Each is an ordinary sequence file, with its formula in the module beside it.
//!
//! The game's expressions are Crimsonland's, as <https://github.com/banteg/crimson> documents them.

mod aiming;
mod conversions;
mod distance;
mod drawing;
mod movement;
mod tick;
mod timers;
mod trig;
mod turning;

use std::cmp::Ordering;
use std::path::Path;
use std::sync::{Arc, LazyLock, OnceLock};

use anyhow::{Result, ensure};

use crate::sequence::{self, Formula, Real, Sequence};
use crate::{files, limits};

#[derive(Clone, Copy)]
pub struct Builtin {
    pub name: &'static str,
    /// A descriptive name, which works wherever the short one does.
    pub alias: Option<&'static str>,
    text: &'static str,
    formula: Formula,
}

macro_rules! builtin {
    ($name:literal, $alias:expr, $formula:expr) => {
        Builtin {
            name: $name,
            alias: $alias,
            text: include_str!(concat!($name, ".toml")),
            formula: $formula,
        }
    };
}
use builtin;

/// `fcomp; fnstsw ax; test ah, 1`, which is how the game tests for "less".
fn below_or_nan<T>(a: Real, b: T) -> bool
where
    Real: PartialOrd<T>,
{
    a.partial_cmp(&b).is_none_or(Ordering::is_lt)
}

/// A built-in, assembled when it is first used.
pub struct Entry {
    pub builtin: Builtin,
    sequence: OnceLock<Arc<Sequence>>,
}

impl Entry {
    pub fn sequence(&self) -> &Arc<Sequence> {
        let Builtin { name, text, .. } = self.builtin;
        self.sequence.get_or_init(|| Arc::new(parse(name, text).expect("built-ins are valid")))
    }

    /// Whether it is one of the game's expression families, `e01` to `e16`.
    pub fn is_expression(&self) -> bool {
        self.builtin.name.starts_with('e')
    }
}

/// Every built-in, with the game's expressions last.
pub fn entries() -> &'static [Entry] {
    static ENTRIES: LazyLock<Vec<Entry>> = LazyLock::new(|| {
        let general = [conversions::ALL, trig::ALL, tick::ALL];
        let game =
            [aiming::ALL, movement::ALL, turning::ALL, distance::ALL, timers::ALL, drawing::ALL];
        let all = general.into_iter().chain(game).flatten();
        let mut entries: Vec<_> =
            all.map(|&builtin| Entry { builtin, sequence: OnceLock::new() }).collect();
        entries.sort_by_key(|entry| entry.is_expression().then_some(entry.builtin.name));
        entries
    });
    &ENTRIES
}

/// The built-in with this name, in either letter case and with `_` for `-`.
pub fn find(name: &str) -> Option<&'static Entry> {
    let name = name.trim_start_matches('_').to_lowercase().replace('_', "-");
    entries()
        .iter()
        .find(|Entry { builtin, .. }| builtin.name == name || builtin.alias == Some(&name))
}

/// Parses a sequence. The exact text of a built-in gets that built-in's formula.
pub fn parse(name: &str, text: &str) -> Result<Sequence, sequence::Error> {
    let mut sequence = Sequence::parse(name, text)?;
    sequence.formula = entries()
        .iter()
        .find(|entry| entry.builtin.text == text)
        .map(|entry| entry.builtin.formula);
    Ok(sequence)
}

/// The sequence that a command line's SEQ names: a built-in, or else a file.
pub fn load(name: &str) -> Result<Arc<Sequence>> {
    if let Some(entry) = find(name) {
        return Ok(entry.sequence().clone());
    }
    let path = Path::new(name);
    ensure!(
        path.exists(),
        "`{name}` is neither a file nor a built-in sequence; `x87diff list` shows those"
    );
    let text = files::read_text(path, limits::SEQUENCE_BYTES)?;
    Ok(Arc::new(parse(name, &text.replace("\r\n", "\n").replace('\r', "\n"))?))
}
