//! Words: registers, numbers, sizes and names. Each is expected in lower case.

use std::collections::HashMap;
use std::sync::LazyLock;

use iced_x86::Register;

pub fn register(word: &str) -> Option<Register> {
    static NAMES: LazyLock<HashMap<String, Register>> = LazyLock::new(|| {
        let known = Register::values().filter(|r| {
            let in_32_bit_mode = r.number() < 8 && !r.is_gpr64();
            in_32_bit_mode && (r.is_gpr() || r.is_st() || r.is_xmm() || r.is_segment_register())
        });
        let mut names: HashMap<_, _> =
            known.map(|r| (format!("{r:?}").to_lowercase(), r)).collect();
        names.extend((0..8_u32).map(|index| (format!("st({index})"), Register::ST0 + index)));
        names.insert("st".into(), Register::ST0);
        names
    });
    NAMES.get(word).copied()
}

/// Reads `12`, `0xc` or `0ch`, with an optional minus. It must fit in 32 bits.
pub fn number(word: &str) -> Option<i64> {
    let unsigned = word.strip_prefix('-').unwrap_or(word);
    let (digits, radix) = match (unsigned.strip_prefix("0x"), unsigned.strip_suffix('h')) {
        (Some(digits), _) | (_, Some(digits)) => (digits, 16),
        _ => (unsigned, 10),
    };
    if !unsigned.starts_with(|c: char| c.is_ascii_digit()) || digits.starts_with('+') {
        return None;
    }
    let magnitude = i64::from(u32::from_str_radix(digits, radix).ok()?);
    Some(if word.starts_with('-') { -magnitude } else { magnitude })
}

/// Hex digits with no mark, as in an address column.
pub fn bare_hex(word: &str) -> Option<u32> {
    let digits = word.strip_prefix("0x").unwrap_or(word);
    u32::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'))
}

/// The size in bytes that a keyword gives a memory operand.
pub fn size(word: &str) -> Option<usize> {
    match word {
        "byte" => Some(1),
        "word" => Some(2),
        "dword" | "float" | "real4" => Some(4),
        "qword" | "double" | "real8" | "mmword" => Some(8),
        "tbyte" | "tword" | "xword" | "extended" | "float10" | "real10" => Some(10),
        _ => None,
    }
}

/// Words in an operand that change nothing here.
pub fn is_noise(word: &str) -> bool {
    matches!(word, "ptr" | "short" | "near" | "large")
}

pub fn check_name(name: &str) -> Result<(), String> {
    let lower = name.to_ascii_lowercase();
    let allowed = |c: char| c.is_ascii_alphanumeric() || c == '_';
    if name.is_empty()
        || name.starts_with(|c: char| c.is_ascii_digit())
        || !name.chars().all(allowed)
    {
        Err("a name is made of letters, digits and `_`, and does not start with a digit".into())
    } else if register(&lower).is_some() {
        Err(format!("that is the name of a register; choose another, such as `{name}_`"))
    } else {
        Ok(())
    }
}
