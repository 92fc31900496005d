//! The witness file: one case, each engine's answer, and the verdict.

use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::cases::{Case, OwnedCase};
use crate::catalog;
use crate::engine::{Answer, Kind};
use crate::machine::{Outcome, Stop};
use crate::provenance::Provenance;
use crate::sequence::{Sequence, Variable};
use crate::value::{Bits, Type, excerpt, parse_control_word};
use crate::verdict::{Divergence, Panel, diagnose, first_differing_output};

/// Of witnesses, receipts and evidence alike.
pub const SCHEMA_VERSION: u64 = 1;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Number {
    pub bits: String,
    /// For the reader only.
    #[serde(default)]
    pub decimal: String,
}

impl Number {
    pub fn new(ty: Type, bits: Bits) -> Self {
        Self { bits: ty.hex(bits), decimal: ty.decimal(bits) }
    }

    pub fn named<'a>(
        variables: impl Iterator<Item = &'a Variable>,
        values: &[Bits],
    ) -> IndexMap<String, Self> {
        variables
            .zip(values)
            .map(|(variable, &bits)| (variable.name.clone(), Self::new(variable.ty, bits)))
            .collect()
    }
}

impl std::fmt::Display for Number {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} ({})", excerpt(&self.bits), excerpt(&self.decimal))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SequenceRecord {
    pub name: String,
    /// The sequence file.
    pub text: String,
    /// Its code, assembled, without glue and helpers.
    pub bytes: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct EngineRecord {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stopped: Option<Stop>,
    pub outputs: IndexMap<String, Number>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub status_word: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub control_word: Option<String>,
}

impl EngineRecord {
    fn new(sequence: &Sequence, kind: Kind, Answer { ending, outputs }: Answer<'_>) -> Self {
        let word = |bits: u16| {
            (kind.runs_instructions() && ending.finished()).then(|| Type::U16.hex(bits.into()))
        };
        Self {
            stopped: if let Outcome::Stopped { why, .. } = ending.outcome {
                Some(why)
            } else {
                None
            },
            outputs: Number::named(
                sequence.names.output_variables(),
                if ending.finished() { outputs } else { &[] },
            ),
            status_word: word(ending.status.bits()),
            control_word: word(ending.control.bits()),
        }
    }

    /// Everything that was compared, by name.
    pub fn fields(&self) -> impl Iterator<Item = (&str, Number)> {
        let bare = |bits: String| Number { bits, decimal: String::new() };
        let words = [
            ("(stopped)", self.stopped.map(|why| why.to_string())),
            ("(status word)", self.status_word.clone()),
            ("(control word)", self.control_word.clone()),
        ];
        let outputs = self.outputs.iter().map(|(name, number)| (name.as_str(), number.clone()));
        outputs.chain(words.into_iter().filter_map(move |(name, text)| Some((name, bare(text?)))))
    }

    pub fn same_bits(&self, other: &Self) -> bool {
        let bits = |record: &Self| {
            let mut all: Vec<_> = record
                .fields()
                .map(|(name, number)| (name.to_owned(), number.bits.to_lowercase()))
                .collect();
            all.sort();
            all
        };
        bits(self) == bits(other)
    }
}

/// One case, and what each engine made of it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Observation {
    pub sequence: SequenceRecord,
    pub control_word: String,
    pub inputs: IndexMap<String, Number>,
    pub engines: IndexMap<Kind, EngineRecord>,
}

impl Observation {
    /// Of the one case that `panel` has just run.
    pub fn of(panel: &Panel, case: Case<'_>) -> Self {
        let sequence = panel.sequence();
        let bytes = hex::encode(&sequence.program.bytes[sequence.program.own.clone()]);
        // The folders that a file was in are the user's own business.
        let name = sequence.name.rsplit('/').next().unwrap_or_default().into();
        Self {
            sequence: SequenceRecord { name, text: sequence.text.clone(), bytes },
            control_word: case.control.to_string(),
            inputs: Number::named(sequence.names.input_variables(), case.inputs),
            engines: panel
                .answers(0)
                .map(|(kind, answer)| (kind, EngineRecord::new(sequence, kind, answer)))
                .collect(),
        }
    }

    /// For each compared field, every engine's value of it.
    pub fn by_field(&self) -> IndexMap<&str, Vec<(Kind, Number)>> {
        let mut fields = IndexMap::<_, Vec<_>>::new();
        for (&kind, record) in &self.engines {
            record
                .fields()
                .for_each(|(name, number)| fields.entry(name).or_default().push((kind, number)));
        }
        fields
    }

    /// The sequence and the case, checked as a stranger's file must be.
    pub fn restore(&self) -> Result<(Arc<Sequence>, OwnedCase)> {
        let sequence = catalog::parse(&excerpt(&self.sequence.name), &self.sequence.text)
            .context("its sequence is not valid")?;
        let assembled = hex::encode(&sequence.program.bytes[sequence.program.own.clone()]);
        ensure!(
            assembled.eq_ignore_ascii_case(&self.sequence.bytes),
            "its `bytes` are not what its sequence's text assembles to"
        );
        let read = |input: &crate::sequence::Input| {
            let number = self
                .inputs
                .get(&input.variable.name)
                .ok_or(format!("input `{}` is missing", input.variable.name))?;
            input.parse(&number.bits)
        };
        let inputs = sequence
            .names
            .inputs
            .iter()
            .map(read)
            .collect::<Result<_, _>>()
            .map_err(|cause| anyhow!(cause))?;
        let control = parse_control_word(&self.control_word).map_err(|cause| anyhow!(cause))?;
        Ok((Arc::new(sequence), OwnedCase { control, inputs }))
    }
}

/// An instruction of a sequence.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    /// Its number in the assembled code, from 0.
    pub step: usize,
    /// Its line in the sequence's text, unless it is glue or in a helper.
    pub line: Option<usize>,
    pub text: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Verdict {
    #[serde(flatten)]
    pub divergence: Divergence,
    /// The first instruction after which the state differs.
    pub instruction: Option<Place>,
    /// The first output that differs.
    pub output: Option<String>,
    pub in_range: bool,
    /// The known mistake that gives all of a port's answers, in parts.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mistake: Option<Vec<String>>,
}

impl Verdict {
    /// For a divergence on the one case that `panel` has just run.
    pub fn of(panel: &mut Panel, case: Case<'_>, divergence: Divergence) -> Result<Self> {
        let sequence = panel.sequence().clone();
        let other = panel.answer(divergence.engine, 0);
        let output = other.and_then(|other| {
            first_differing_output(&sequence.names, panel.model(0).outputs, other.outputs)
        });
        let place = |step: usize| Place {
            step,
            line: sequence.program.listing[step].line,
            text: sequence.instruction_text(step),
        };
        Ok(Self {
            divergence,
            instruction: panel.locate(divergence, case)?.map(place),
            output: output.map(|index| sequence.names.outputs[index].variable.name.clone()),
            in_range: sequence.names.in_range(case.inputs),
            mistake: None,
        })
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Witness {
    pub schema_version: u64,
    #[serde(flatten)]
    pub observation: Observation,
    pub verdict: Verdict,
    pub provenance: Provenance,
}

impl Witness {
    /// Runs a case that is known to show `divergence`, and records it.
    pub fn record(
        panel: &mut Panel,
        case: Case<'_>,
        divergence: Divergence,
        seed: Option<u64>,
    ) -> Result<Self> {
        let reproduced = panel.run_one(case)?.contains(&divergence);
        ensure!(
            reproduced || divergence.engine != Kind::Port,
            "the port's answer to a case changes with the cases around it, or from run to run\non the case {}",
            case.describe(&panel.sequence().names)
        );
        let observation = Observation::of(panel, case);
        let mut verdict = Verdict::of(panel, case, divergence)?;
        if divergence.engine == Kind::Port {
            // A port that fails on the extra cases still gets its witness.
            verdict.mistake = diagnose(panel, case).unwrap_or_default();
        }
        Ok(Self {
            schema_version: SCHEMA_VERSION,
            observation,
            verdict,
            provenance: Provenance::here(seed),
        })
    }

    /// Of the first instruction that differs.
    pub fn mnemonic(&self) -> Option<String> {
        Some(self.verdict.instruction.as_ref()?.text.split_whitespace().next()?.to_lowercase())
    }

    /// A hash of all but the provenance, so that one finding is one file whichever run makes it.
    pub fn file_name(&self) -> String {
        let content = serde_json::json!([self.observation, self.verdict]).to_string();
        format!("{}.json", hex::encode(&Sha256::digest(content)[..10]))
    }
}
