//! Lines of a listing: address and byte columns, labels and directives.

use super::{Body, Statement, encode, notes, token};
use crate::sequence::Flaw;
use crate::value::excerpt;

pub fn read_code(code: &str, first_line: usize) -> Result<Vec<Statement>, Flaw> {
    let mut statements = Vec::new();
    for (text, line) in code.lines().zip(first_line..) {
        let bodies = read_line(text).map_err(Flaw::at(line))?;
        statements.extend(bodies.into_iter().map(|body| Statement { line: Some(line), body }));
    }
    Ok(statements)
}

fn read_line(text: &str) -> Result<Vec<Body>, String> {
    let text = notes::without_comment(text).trim();
    let (mut bodies, lower) = (Vec::new(), text.to_lowercase());
    if let Some((address, name)) = objdump_heading(text) {
        return Ok(vec![Body::Address(address), Body::Label(name.to_lowercase())]);
    }
    if let Some((name, offset)) = notes::stack_variable(&lower) {
        return Ok(vec![Body::StackVariable { name: name.into(), offset }]);
    }
    let is_mnemonic = |word| encode::mnemonic(word).is_some();
    if notes::is_heading(&lower) && !lower.split([' ', '\t', ':']).any(is_mnemonic) {
        return Ok(bodies);
    }
    let text = notes::without_notes(text);
    let mut rest = text.trim();
    let mut in_columns = false;
    while !rest.is_empty() {
        let (word, after) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
        let (word, after) = (word.to_lowercase(), after.trim_start());
        if let Some(body) = statement(&word, after, rest, in_columns)? {
            bodies.push(body);
            break;
        }
        rest = match (word.split_once(':'), address_column(&word)) {
            (Some((label, "")), _) => {
                // objdump's addresses look like labels, so without its bytes they count as both.
                let address = token::bare_hex(label).filter(|_| !after.is_empty());
                in_columns |= address.is_some();
                bodies.extend(address.map(Body::Address));
                let next = after.split_whitespace().next();
                if address.is_none() || !next.is_some_and(|next| is_byte_column(next, false)) {
                    bodies.push(Body::Label(label.into()));
                }
                after
            }
            (_, Some(address)) if bodies.is_empty() => {
                in_columns = true;
                bodies.push(Body::Address(address));
                after
            }
            (Some((label, _)), _) if word.is_ascii() && rest.is_ascii() => {
                bodies.push(Body::Label(label.into()));
                &rest[label.len() + 1..]
            }
            _ if is_byte_column(&word, in_columns) || word.starts_with('*') => after,
            _ if after.is_empty()
                && ["lab_", "fun_"].iter().any(|ghidra| word.starts_with(ghidra)) =>
            {
                bodies.push(Body::Label(word));
                after
            }
            _ if after.contains(['%', '$']) => return Err(AT_AND_T.into()),
            _ => return Err(format!("`{}` is not an instruction", excerpt(&word))),
        };
    }
    Ok(bodies)
}

const AT_AND_T: &str = "this is AT&T syntax; give Intel syntax, as from `objdump -M intel`";

/// `00401000 <name>:`
fn objdump_heading(text: &str) -> Option<(u32, &str)> {
    let (address, name) = text.strip_suffix(">:")?.split_once(" <")?;
    Some((token::bare_hex(address)?, name))
}

/// `00461054`, `0x461054` or `.text:00461054`.
fn address_column(word: &str) -> Option<u32> {
    let digits = word.rsplit(':').next()?;
    token::bare_hex(digits)
        .filter(|_| digits.len() >= 4 && digits.contains(|c: char| c.is_ascii_digit()))
}

/// Without an address before them, only pairs count: Ghidra wraps long instructions so.
fn is_byte_column(word: &str, in_columns: bool) -> bool {
    let digits = word.trim_end_matches(['+', '…', '.']);
    (in_columns || digits.len() == 2) && digits.chars().all(|c| c.is_ascii_hexdigit())
}

/// The statement that starts with `word`, if one does.
fn statement(
    word: &str,
    after: &str,
    whole: &str,
    in_columns: bool,
) -> Result<Option<Body>, String> {
    let lower = after.to_lowercase();
    let after = notes::operands_only(&lower);
    let operands = || after.split(',').map(str::trim).filter(|_| !after.is_empty());
    if let Some((name, value)) =
        whole.to_lowercase().split_once('=').filter(|(name, _)| !name.trim().contains([' ', '\t']))
    {
        let words = || value.split_whitespace();
        let number =
            words().next_back().and_then(token::number).ok_or("expected a number after `=`")?;
        return Ok(Some(Body::Equate {
            name: name.trim().into(),
            size: words().find_map(token::size),
            value: number,
        }));
    }
    if word == "db" && !in_columns {
        let byte = |text| token::number(text).and_then(|value| u8::try_from(value).ok());
        // Otherwise it is the byte DB in a wrapped column.
        return Ok(operands()
            .map(byte)
            .collect::<Option<Vec<_>>>()
            .filter(|_| after.contains(['x', 'h', ',']))
            .map(Body::Bytes));
    }
    if matches!((word, after), ("rep" | "repz", "ret" | "retn")) {
        return statement(after, "", whole, in_columns);
    }
    if let Some(mnemonic) = encode::mnemonic(word) {
        if after.contains('%') {
            return Err(AT_AND_T.into());
        }
        let (name, rest) = whole.split_once(char::is_whitespace).unwrap_or((whole, ""));
        let words = [name].into_iter().chain(notes::operands_only(rest.trim()).split_whitespace());
        let written = words.collect::<Vec<_>>().join(" ");
        return Ok(Some(Body::Instruction {
            mnemonic,
            operands: operands().map(String::from).collect(),
            written,
        }));
    }
    Ok(match after.split_whitespace().next() {
        Some("proc") => Some(Body::Label(word.into())),
        Some("endp") => Some(Body::Bytes(Vec::new())),
        _ => (word == "align").then(|| Body::Bytes(Vec::new())),
    })
}
