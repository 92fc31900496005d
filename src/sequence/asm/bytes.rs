//! The `bytes` key: machine code in the usual hex spellings.

use super::notes::without_comment;
use super::{Body, Statement};
use crate::sequence::Flaw;
use crate::value::excerpt;

pub fn read_bytes(text: &str, first_line: usize) -> Result<Vec<Statement>, Flaw> {
    let statement = |(text, line)| {
        let bytes = hex_bytes(without_comment(text)).map_err(Flaw::at(line))?;
        Ok(Statement { line: Some(line), body: Body::Bytes(bytes) })
    };
    text.lines().zip(first_line..).map(statement).collect()
}

/// Reads `d9 e8`, `D9E8`, `0xd9, 0xe8`, `\xd9\xe8` and `0D9h`, in quotes or brackets or not.
fn hex_bytes(text: &str) -> Result<Vec<u8>, String> {
    let text = text.trim().to_ascii_lowercase();
    let literal = text.strip_prefix('b').filter(|rest| rest.starts_with(['"', '\'']));
    let spaced = literal.unwrap_or(&text).replace("\\x", " ");
    let words = spaced.split(|c: char| c.is_whitespace() || ",:-\"'{}[]".contains(c));
    let word = |word: &str| {
        let marked = word.strip_prefix("0x").or_else(|| word.strip_suffix('h'));
        match marked
            .and_then(|digits| u8::from_str_radix(digits, 16).ok())
            .filter(|_| word.len() <= 4)
        {
            Some(byte) => Ok(vec![byte]),
            None => hex::decode(marked.unwrap_or(word)).map_err(|_| {
                format!(
                    "`{}` is not hex bytes: expected pairs of digits, as in \"d9 e8\"",
                    excerpt(word)
                )
            }),
        }
    };
    Ok(words.map(word).collect::<Result<Vec<_>, _>>()?.concat())
}
