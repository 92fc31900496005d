//! Bar plots, as inline SVG.

use maud::{Markup, html};

use super::grouped;

const WIDTH: f64 = 1000.0;
const HEIGHT: f64 = 100.0;

/// Bars on a logarithmic scale, so that a single difference shows beside millions. `ticks` are
/// spread evenly under them.
pub fn bars(counts: &[u64], name_of: impl Fn(usize) -> String, ticks: &[&str]) -> Markup {
    let (most, width) =
        (counts.iter().copied().max().unwrap_or(0), WIDTH / counts.len().max(1) as f64);
    let height = |count: u64| HEIGHT * (1.0 + (count as f64).ln()) / (1.0 + (most as f64).ln());
    html! {
        figure {
            svg viewBox={ "0 0 " (WIDTH) " " (HEIGHT) } preserveAspectRatio="none" role="img" aria-label="Where the differences lie" {
                @for (index, &count) in counts.iter().enumerate().filter(|(_, count)| **count > 0) {
                    rect x=(format!("{:.1}", index as f64 * width)) y=(format!("{:.1}", HEIGHT - height(count)))
                        width=(format!("{:.1}", 0.9 * width)) height=(format!("{:.1}", height(count))) {
                        title { (name_of(index)) ": " (grouped(count)) }
                    }
                }
            }
            div.ticks { @for tick in ticks { span { (tick) } } }
            figcaption { @if most == 0 { "No differences." } @else { "Logarithmic scale; the tallest bar is " (grouped(most)) "." } }
        }
    }
}
