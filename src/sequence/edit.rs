//! Smaller versions of a sequence file, for the shrinker.

use std::ops::Range;

use super::{Sequence, layout};

/// The value of `code` or `bytes`.
#[derive(Debug)]
pub(super) struct CodeValue {
    /// In the file, quotes included.
    pub span: Range<usize>,
    /// The text of `code`.
    pub assembly: Option<String>,
}

impl Sequence {
    /// The code, at most one instruction to a line.
    pub fn code_lines(&self) -> Vec<String> {
        if let Some(assembly) = &self.code.assembly {
            return assembly
                .lines()
                .filter(|line| !line.trim().is_empty())
                .map(String::from)
                .collect();
        }
        let own = self.program.listing.iter().filter(|listed| listed.line.is_some());
        own.map(|listed| {
            let bytes = &self.program.bytes[(listed.decoded.ip32() - layout::CODE) as usize..];
            format!("{:16} ; {}", hex::encode(&bytes[..listed.decoded.len()]), listed.text())
        })
        .collect()
    }

    /// The sequence with other code, if that is valid.
    pub fn with_code_lines(&self, lines: &[String]) -> Option<Self> {
        let mut text = self.text.clone();
        let value =
            toml::Value::from(lines.iter().flat_map(|line| [line, "\n"]).collect::<String>());
        text.replace_range(self.code.span.clone(), &value.to_string());
        Self::parse(&self.name, &text).ok()
    }

    /// The sequence without a line of its file, if that is valid.
    pub fn without_line(&self, line: usize) -> Option<Self> {
        let kept = self.text.split_inclusive('\n').zip(1..).filter(|&(_, number)| number != line);
        Self::parse(&self.name, &kept.map(|(text, _)| text).collect::<String>()).ok()
    }
}
