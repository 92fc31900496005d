//! Lines of a listing: comments, address and byte columns, labels and directives.

use super::{Body, Statement, encode, token};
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

/// Whether the code starts with `push ebp; mov ebp, esp`.
pub fn opens_frame(statements: &[Statement]) -> bool {
    let (mut lines, mut bytes) = (Vec::new(), Vec::<u8>::new());
    for statement in statements.iter().take(200) {
        match &statement.body {
            Body::Instruction { mnemonic, operands, .. } => {
                lines.push(format!("{mnemonic} {}", operands.join(",")))
            }
            Body::Bytes(more) if lines.is_empty() => bytes.extend(more),
            _ => {}
        }
    }
    // Compilers schedule x87 instructions between the two, and pad for hot patching before them.
    lines.retain(|line| !line.starts_with('f') && line != "mov edi,edi");
    lines.starts_with(&["push ebp".into(), "mov ebp,esp".into()])
        || matches!(bytes[..], [0x55, 0x8b, 0xec, ..] | [0x55, 0x89, 0xe5, ..])
}

pub fn without_comment(text: &str) -> &str {
    let start = [";", "#", "//", "XREF["].iter().filter_map(|mark| text.find(mark)).min();
    &text[..start.unwrap_or(text.len())]
}

/// Drops Binary Ninja's `{notes}`, objdump's `<symbols>` and Ghidra's `=>notes`.
fn without_notes(text: &str) -> String {
    let mut kept = String::new();
    let mut rest = text;
    while let Some(start) = [rest.find(['{', '<']), rest.find("=>")].into_iter().flatten().min() {
        kept += &rest[..start];
        rest = &rest[start..];
        let end = match rest.starts_with('=') {
            true => rest.find([',', ']']),
            false => rest.find(['}', '>']).map(|close| close + 1),
        };
        rest = &rest[end.unwrap_or(rest.len())..];
    }
    kept + rest
}

fn read_line(text: &str) -> Result<Vec<Body>, String> {
    let text = without_comment(text).trim();
    let mut bodies = Vec::new();
    if let Some((address, name)) = objdump_heading(text) {
        return Ok(vec![Body::Address(address), Body::Label(name.to_lowercase())]);
    }
    let text = without_notes(text);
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
                // objdump's addresses look like labels, so they count as both.
                let address = token::bare_hex(label).filter(|_| !after.is_empty());
                in_columns |= address.is_some();
                bodies.extend(address.map(Body::Address));
                bodies.push(Body::Label(label.into()));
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
    let after = after.to_lowercase();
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
    if matches!((word, after.as_str()), ("rep" | "repz", "ret" | "retn")) {
        return statement(&after, "", whole, in_columns);
    }
    if let Some(mnemonic) = encode::mnemonic(word) {
        if after.contains('%') {
            return Err(AT_AND_T.into());
        }
        let written = whole.split_whitespace().collect::<Vec<_>>().join(" ");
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
