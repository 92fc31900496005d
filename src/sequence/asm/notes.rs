//! What disassemblers print around the code: comments, headings and annotations.

use super::helpers::helper;
use super::token;

pub fn without_comment(text: &str) -> &str {
    let start = [";", "#", "//", "XREF["].iter().filter_map(|mark| text.find(mark)).min();
    &text[..start.unwrap_or(text.len())]
}

/// Drops Binary Ninja's `{notes}`, objdump's `<symbols>` and Ghidra's `=>notes`.
pub fn without_notes(text: &str) -> String {
    let mut kept = String::new();
    let mut rest = text;
    while let Some(start) = [rest.find(['{', '<']), rest.find("=>")].into_iter().flatten().min() {
        kept += &rest[..start];
        rest = &rest[start..];
        let end = match rest.starts_with('=') {
            true => rest.find([',', ']']),
            false => rest.find(['}', '>']).map(|close| close + 1),
        };
        let note;
        (note, rest) = rest.split_at(end.unwrap_or(rest.len()));
        // objdump names the target of `call 461054 <__ftol>` nowhere else.
        kept +=
            Some(note.trim_matches(['<', '>'])).filter(|name| helper(name).is_some()).unwrap_or("");
    }
    kept + rest
}

/// Operands without the value or the signature that Ghidra shows to their right.
pub fn operands_only(text: &str) -> &str {
    let signature = text.find("  ").filter(|&gap| has_call_syntax(&text[gap..]));
    text[..text.find('=').or(signature).unwrap_or(text.len())].trim_end()
}

/// Whether a parenthesis follows a name, as in a signature or a cross-reference, and unlike `st(1)`.
fn has_call_syntax(text: &str) -> bool {
    let before = text.split_once('(').map_or("", |(before, _)| before);
    let name = before.rsplit(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or("");
    name.len() > 2 && !text.contains('%')
}

/// Whether a line with no instruction is a banner, a signature, or objdump's header. In lower case.
pub fn is_heading(text: &str) -> bool {
    text.starts_with('*') && text.ends_with('*')
        || text.starts_with("disassembly of section ")
        || text.contains(" file format ")
        || has_call_syntax(text)
        // Ghidra's table of variables has `EAX:4 <RETURN>` and `ECX:4 this`.
        || text.ends_with("<return>")
        || storage(text).is_some_and(|(place, _)| token::register(place).is_some())
}

/// The name and offset in a row of Ghidra's table of variables: `float Stack[0x4]:4 param_1`.
pub fn stack_variable(text: &str) -> Option<(&str, i64)> {
    let (place, name) = storage(text)?;
    Some((name, token::number(place.strip_prefix("stack[")?.strip_suffix(']')?)?))
}

/// Where a row of that table says that its variable is, and its name.
fn storage(text: &str) -> Option<(&str, &str)> {
    let mut words = text.split_whitespace();
    let name = words.next_back()?;
    let (place, size) = words.skip(1).find_map(|word| word.split_once(':'))?;
    size.trim_end_matches('.').bytes().all(|digit| digit.is_ascii_digit()).then_some((place, name))
}
