//! One libFuzzer input.

use std::fmt;
use std::sync::Arc;

use arbitrary::{Arbitrary, Unstructured};
use rand::RngExt;
use strum::VariantArray;

use super::Target;
use crate::cases::{Batch, Case, stream};
use crate::sequence::Sequence;
use crate::value::Bits;

/// The most cases that are spelled out in one input.
const MOST_SPELLED: usize = 16;

/// A sequence, a seed for generated cases, and cases spelled out in raw bits.
///
/// The fuzzer's mutations work on the spelled cases. The generated ones
/// spread the cost of entering Unicorn over many cases.
pub struct Trial {
    pub target: Target,
    pub sequence: Arc<Sequence>,
    seed: u32,
    spelled: Batch,
}

impl Trial {
    pub fn decode(target: Target, bytes: &mut Unstructured<'_>) -> arbitrary::Result<Self> {
        // libFuzzer's inputs stay a few bytes long for minutes, and zeros would give dull programs.
        let written = bytes.peek_bytes(bytes.len()).unwrap_or_default();
        let padding: [u8; 512] = stream(Unstructured::new(written).arbitrary()?, 0).random();
        let padded = [written, &padding].concat();
        let mut choices = Unstructured::new(&padded);
        let (sequence, seed) = (target.sequence(&mut choices)?, choices.arbitrary()?);
        bytes.bytes(written.len().min(padded.len() - choices.len()))?;

        let mut spelled = Batch::default();
        while !bytes.is_empty() && spelled.len() < MOST_SPELLED {
            let control = target.controls().draw(&mut stream(bytes.arbitrary::<u8>()?.into(), 0));
            let mut inputs = Vec::new();
            for input in &sequence.names.inputs {
                let (ty, mut raw) = (input.variable.ty, [0; size_of::<Bits>()]);
                bytes.fill_buffer(&mut raw[..ty.size()])?;
                let bits = Bits::from_le_bytes(raw);
                inputs.push(match input.domain {
                    Some(domain) if !domain.contains(bits) => ty.at_ordinal(
                        domain.low + ty.ordinal(bits).rem_euclid(domain.high - domain.low + 1),
                    ),
                    _ => bits,
                });
            }
            spelled.push(Case { control, inputs: &inputs });
        }
        Ok(Self { target, sequence, seed, spelled })
    }

    pub fn seed(&self) -> u64 {
        self.seed.into()
    }

    pub fn cases(&self) -> Batch {
        let (target, mut batch) = (self.target, self.spelled.clone());
        let rng = &mut stream(self.seed(), 0);
        target.fill(
            &self.sequence,
            target.controls(),
            false,
            rng,
            target.cases_per_sequence(),
            &mut batch,
        );
        batch
    }
}

/// What `cargo fuzz fmt` prints.
impl fmt::Debug for Trial {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "sequence {}:\n{}", self.sequence.name, self.sequence.text)?;
        for case in self.spelled.cases() {
            writeln!(f, "case: {}", case.describe(&self.sequence.names))?;
        }
        write!(f, "{} cases generated from seed {}", self.target.cases_per_sequence(), self.seed)
    }
}

/// A [`Trial`] of the target `TARGET`, for `fuzz_target!`.
pub struct Input<const TARGET: usize>(pub Trial);

impl<'a, const TARGET: usize> Arbitrary<'a> for Input<TARGET> {
    fn arbitrary(bytes: &mut Unstructured<'a>) -> arbitrary::Result<Self> {
        Trial::decode(Target::VARIANTS[TARGET], bytes).map(Self)
    }
}

impl<const TARGET: usize> fmt::Debug for Input<TARGET> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
