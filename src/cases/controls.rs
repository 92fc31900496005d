//! Which control words generated cases get.

use pc24::{ControlWord, Precision, Rounding};
use rand::RngExt;

use super::Rng;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Controls {
    Fixed(ControlWord),
    /// Mostly PC24; the rest at every documented precision and rounding.
    Documented,
    /// The reserved precision and the reserved bits as well.
    Any,
}

impl Controls {
    pub fn draw(self, rng: &mut Rng) -> ControlWord {
        let precision = match self {
            Self::Fixed(control) => return control,
            Self::Documented if rng.random_ratio(3, 4) => return ControlWord::PC24,
            Self::Documented => {
                [Precision::Single, Precision::Double, Precision::Extended][rng.random_range(0..3)]
            }
            Self::Any => match rng.random_range(0..32) {
                0 => return ControlWord::from_bits(rng.random()).with_exceptions_masked(),
                1..8 => return ControlWord::PC24,
                draw => Precision::ALL[draw % 4],
            },
        };
        let rounding = if rng.random_ratio(1, 4) {
            Rounding::Nearest
        } else {
            Rounding::ALL[rng.random_range(0..4)]
        };
        ControlWord::PC24.with_precision(precision).with_rounding(rounding)
    }
}
