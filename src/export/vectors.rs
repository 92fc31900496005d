//! Test vectors for a port's own test suite.

use std::io::Write;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use pc24::ControlWord;

use super::literal;
use super::stub::identifier;
use crate::cases::rows::write_inputs_and_outputs;
use crate::cases::{self, Batch, Case, Controls, Generator};
use crate::engine::{Kind, Lineup};
use crate::machine::describe_stop;
use crate::provenance::{Cpu, host_is_judge};
use crate::sequence::{Names, Sequence};
use crate::value::{Bits, Type};
use crate::verdict::Panel;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum VectorFormat {
    /// Rows, as `replay` reads them
    Jsonl,
    /// The same as a table
    Csv,
    /// A C header with one array
    C,
}

pub struct Vectors {
    pub sequence: Arc<Sequence>,
    pub format: VectorFormat,
    pub control: ControlWord,
    pub count: u64,
    pub seed: u64,
    pub in_range: bool,
}

impl Vectors {
    /// On an Intel CPU, each vector is confirmed on the silicon before it is written.
    pub fn write(&self, out: &mut impl Write) -> Result<()> {
        let (names, cpu) = (&self.sequence.names, &Cpu::here().model);
        let (kinds, engine) = if host_is_judge() {
            (&[Kind::Host][..], "model and host")
        } else {
            (&[][..], "model")
        };
        let mut panel = Panel::new(&self.sequence, &Lineup::of(kinds));
        let mut generator =
            Generator::new(&self.sequence, Controls::Fixed(self.control), self.in_range);
        let stamp = match self.format {
            VectorFormat::Jsonl => format!(
                ",\"stamp\":{}}}\n",
                serde_json::json!({ "engines": engine, "cpu": cpu, "seed": self.seed })
            ),
            VectorFormat::Csv => {
                format!(",{engine},\"{}\",{}\n", cpu.replace('"', "\"\""), self.seed)
            }
            VectorFormat::C => "},\n".into(),
        };
        let (mut text, mut batch, mut written) =
            (self.head(engine).into_bytes(), Batch::default(), 0);
        for index in (0..).take_while(|_| self.count > 0) {
            let (rng, len) =
                (&mut cases::stream(self.seed, index), (self.count - written).min(256) as usize);
            batch.clear();
            if index == 0 {
                generator.fill_classics(rng, &mut batch);
                batch.truncate(batch.len().min(self.count as usize / 2));
            }
            generator.fill(rng, len.saturating_sub(batch.len()), &mut batch);
            panel.run(&batch)?;
            for (position, case) in batch.cases().enumerate() {
                ensure!(
                    panel.divergences(&batch, position).is_empty(),
                    "the model and this CPU disagree on {}",
                    case.describe(names)
                );
                if panel.model(position).ending.finished() {
                    self.row(&mut text, case, panel.model(position).outputs);
                    text.extend(stamp.as_bytes());
                    written += 1;
                }
            }
            if written == 0 {
                bail!(
                    "no case finishes\n{}",
                    describe_stop(&self.sequence, batch.case(0)).unwrap_or_default()
                );
            }
            out.write_all(&std::mem::take(&mut text))?;
            if written == self.count {
                break;
            }
        }
        Ok(out.write_all(if self.format == VectorFormat::C { b"};\n" } else { b"" })?)
    }

    fn head(&self, engine: &str) -> String {
        let names = &self.sequence.names;
        match self.format {
            VectorFormat::Jsonl => String::new(),
            VectorFormat::Csv => {
                let inputs = names.input_variables().map(|input| input.name.clone());
                let outputs =
                    names.output_variables().map(|output| match names.find_input(&output.name) {
                        Some(_) => format!("outputs.{}", output.name),
                        None => output.name.clone(),
                    });
                let headings: Vec<_> =
                    inputs.chain(["control_word".into()]).chain(outputs).collect();
                format!("{},stamp.engines,stamp.cpu,stamp.seed\n", headings.join(","))
            }
            VectorFormat::C => c_head(names, engine, self.seed),
        }
    }

    fn row(&self, text: &mut Vec<u8>, case: Case<'_>, outputs: &[Bits]) {
        let names = &self.sequence.names;
        if self.format == VectorFormat::Jsonl {
            text.push(b'{');
            return write_inputs_and_outputs(text, names, case, outputs);
        }
        let inputs = names.input_variables().map(|input| input.ty).zip(case.inputs.iter().copied());
        let outputs = names.output_variables().map(|output| output.ty).zip(outputs.iter().copied());
        let in_c = self.format == VectorFormat::C;
        text.extend(if in_c { &b"    {"[..] } else { b"" });
        for (position, (ty, bits)) in
            inputs.chain([(Type::U16, case.control.bits().into())]).chain(outputs).enumerate()
        {
            text.extend(&b", "[..usize::from(position > 0) * (1 + usize::from(in_c))]);
            match (ty, in_c) {
                (Type::F80, true) => text
                    .extend(format!("{{{:#018x}, {:#06x}}}", bits as u64, bits >> 64).as_bytes()),
                _ => ty.write_hex(bits, text),
            }
        }
    }
}

fn c_head(names: &Names, engine: &str, seed: u64) -> String {
    let field = |prefix: &str, name: &str, ty: Type| {
        let c_type = if ty == Type::F80 {
            "struct x87_f80".into()
        } else {
            format!("uint{}_t", 8 * ty.size())
        };
        format!("    {c_type} {prefix}{}; /* {ty} */\n", identifier(name))
    };
    let inputs: String =
        names.input_variables().map(|input| field("in_", &input.name, input.ty)).collect();
    let outputs: String =
        names.output_variables().map(|output| field("out_", &output.name, output.ty)).collect();
    format!(
        "/* Test vectors from x87diff. Every value is raw bits. */\n#pragma once\n#include <stdint.h>\n\n\
         #define X87_VECTORS_ENGINES \"{engine}\"\n#define X87_VECTORS_CPU {}\n#define X87_VECTORS_SEED {seed}u\n\
         #define X87_VECTORS_COUNT (sizeof x87_vectors / sizeof x87_vectors[0])\n\n\
         struct x87_f80 {{\n    uint64_t significand;\n    uint16_t sign_exponent;\n}};\n\n\
         static const struct x87_vector {{\n{inputs}    uint16_t control_word;\n{outputs}}} x87_vectors[] = {{\n",
        literal(&Cpu::here().model)
    )
}
