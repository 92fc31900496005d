//! Files for other programs: test vectors, port stubs and stand-alone reproducers.

mod c_reproducer;
mod python_reproducer;
mod stub;
mod vectors;

pub use self::c_reproducer::c_reproducer;
pub use self::python_reproducer::python_reproducer;
pub use self::stub::{Language, stub};
pub use self::vectors::{VectorFormat, Vectors};

/// `text` as a string literal that is valid in C and in Python, and is nothing else in either.
fn literal(text: &str) -> String {
    let escaped = text.bytes().map(|byte| match byte {
        b'"' | b'\\' | b'?' | ..b' ' | 0x7f.. => format!("\\{byte:03o}"),
        _ => char::from(byte).into(),
    });
    format!("\"{}\"", escaped.collect::<String>())
}

/// Fills the `@NAME@` marks of a template, in one pass, so that a value's own text is never one.
fn fill(template: &str, values: &[(&str, &str)]) -> String {
    let mut pieces = template.split('@').peekable();
    let mut filled = String::from(pieces.next().unwrap_or_default());
    while let Some(piece) = pieces.next() {
        match values.iter().find(|(name, _)| *name == piece) {
            Some((_, value)) => filled.extend([value, pieces.next().unwrap_or_default()]),
            None => filled.extend(["@", piece]),
        }
    }
    filled
}
