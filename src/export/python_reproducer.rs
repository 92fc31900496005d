//! A witness as a Python script that runs its machine code under Unicorn.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};

use super::{fill, literal};
use crate::engine::{Kind, Lineup};
use crate::provenance::host_is_judge;
use crate::sequence::layout::{CODE, EXIT, STACK_TOP};
use crate::value::Bits;
use crate::verdict::Panel;
use crate::witness::Witness;

pub fn python_reproducer(witness: &Witness) -> Result<String> {
    let (sequence, case) = witness.observation.restore()?;
    let (names, program) = (&sequence.names, &sequence.program);
    let judge = if host_is_judge() { Kind::Host } else { Kind::Model };
    let mut panel = Panel::new(&sequence, &Lineup::of(&[judge]));
    panel.run_one(case.borrowed())?;
    let expected = panel.answer(judge, 0).unwrap_or(panel.model(0));
    ensure!(
        expected.ending.finished(),
        "the witness's case does not finish, so it has no outputs to check"
    );

    let entry = |name: &str, address: u32, size: usize, bits: Bits| {
        format!("    ({}, {address:#x}, {size}, {bits:#x}),\n", literal(name))
    };
    let presets = names.presets.iter().map(|preset| (&preset.variable, preset.value));
    let initial = presets.chain(names.input_variables().zip(case.inputs.iter().copied()));
    let mut given = entry("the return address", STACK_TOP, 4, program.final_return().into());
    given.extend(
        initial.map(|(variable, bits)| {
            entry(&variable.name, variable.address, variable.ty.size(), bits)
        }),
    );
    let outputs = names.output_variables().zip(expected.outputs);
    let wanted: String = outputs
        .map(|(variable, &bits)| entry(&variable.name, variable.address, variable.ty.size(), bits))
        .collect();
    let spans = program
        .memory
        .regions()
        .map(|region| (region.address, region.size))
        .chain([(CODE, program.bytes.len() as u32), (EXIT, 1)]);
    let pages: BTreeSet<_> =
        spans.flat_map(|(address, size)| address >> 12..=(address + size - 1) >> 12).collect();
    let code: String = (program.listing.iter())
        .map(|listed| {
            let bytes =
                &program.bytes[(listed.decoded.ip32() - CODE) as usize..][..listed.decoded.len()];
            format!("    (\"{}\", {}),\n", hex::encode(bytes), literal(&listed.text()))
        })
        .collect();
    let values = [
        ("VERDICT", literal(&witness.verdict.divergence.to_string())),
        ("CODE", code),
        ("GIVEN", given),
        ("EXPECTED", wanted),
        (
            "PAGES",
            pages.iter().map(|page| format!("{:#x}", page << 12)).collect::<Vec<_>>().join(", "),
        ),
        ("ADDRESSES", format!("{CODE:#x}, {EXIT:#x}, {STACK_TOP:#x}")),
        ("CONTROL", case.control.to_string()),
        ("WORDS", format!("{:#06x}, {}", expected.ending.status.bits(), expected.ending.control)),
    ];
    Ok(fill(
        include_str!("templates/reproducer.py.in"),
        &values.each_ref().map(|(name, value)| (*name, value.as_str())),
    ))
}
