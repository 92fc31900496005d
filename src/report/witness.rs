//! One witness on the page: its listing, and the engines' bits aligned.

use maud::{Markup, html};

use crate::witness::{Number, Witness};

/// `number`'s hex digits, with those that differ from `reference` marked.
fn hex_digits(number: &Number, reference: &Number) -> Markup {
    let mut expected = reference.bits.chars();
    html! { @for digit in number.bits.chars() { @if expected.next() == Some(digit) { (digit) } @else { mark { (digit) } } } }
}

fn binary_digits(number: &Number, reference: &Number) -> Markup {
    let bits = |number: &Number| -> Vec<bool> {
        let digits = number
            .bits
            .strip_prefix("0x")
            .unwrap_or_default()
            .chars()
            .filter_map(|digit| digit.to_digit(16));
        digits.flat_map(|digit| (0..4).rev().map(move |place| digit >> place & 1 != 0)).collect()
    };
    let expected = bits(reference);
    html! {
        @for (place, bit) in bits(number).into_iter().enumerate() {
            @if expected.get(place) == Some(&bit) { (u8::from(bit)) } @else { mark { (u8::from(bit)) } }
        }
    }
}

pub fn witness_section(witness: &Witness) -> Markup {
    let (observation, verdict, provenance) =
        (&witness.observation, &witness.verdict, &witness.provenance);
    let marked = verdict.instruction.as_ref().and_then(|place| place.line);
    let differing = observation
        .by_field()
        .into_iter()
        .filter(|(_, values)| values.iter().any(|(_, value)| value.bits != values[0].1.bits));
    html! {
        article {
            h4 { (observation.sequence.name) " " small { (witness.file_name()) } }
            p {
                (verdict.divergence) "."
                @if let Some(place) = verdict.instruction.as_ref().filter(|_| marked.is_none()) {
                    " It first shows after " code { mark { (place.text) } } ", in a helper or in the glue."
                }
                @if let Some(parts) = &verdict.mistake { " The port's answers match: " (parts.join("; ")) "." }
                @if !verdict.in_range { " The inputs are outside the declared ranges." }
            }
            div.split {
                pre { @for (text, line) in observation.sequence.text.lines().zip(1..) {
                    @if marked == Some(line) { mark { (text) "  ◀ first difference" } } @else { (text) } "\n"
                } }
                div.scroll { table.bits {
                    tr { th { "control word" } td {} td { (observation.control_word) } }
                    @for (name, number) in &observation.inputs {
                        tr { th { (name) } td { "input" } td { (number.bits) } td { (number.decimal) } }
                    }
                    @for (name, values) in differing {
                        @for (row, (kind, value)) in values.iter().enumerate() {
                            tr.first[row == 0] {
                                th { @if row == 0 { (name) } }
                                td.odd[*kind == verdict.divergence.odd_one_out] { (kind) }
                                td { (hex_digits(value, &values[0].1)) br; small { (binary_digits(value, &values[0].1)) } }
                                td { (value.decimal) }
                            }
                        }
                    }
                } }
            }
            p.note { (provenance.cpu.model) " · Unicorn " (provenance.unicorn) " · " (provenance.c_library) " · x87diff " (provenance.x87diff) }
        }
    }
}
