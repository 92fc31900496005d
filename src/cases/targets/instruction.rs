//! One x87 instruction, between an `frstor` of any state and an `fnsave` of all of it.

use std::fmt::Write;
use std::sync::LazyLock;

use pc24::fpu::{Format, Fpu, Instruction, Layout, Source};
use pc24::{F80, Rounding, StatusWord};
use rand::RngExt;

use crate::cases::{Batch, Rng};
use crate::sequence::{Grade, Names};
use crate::value::Type;

const BEFORE: usize = 0x40_0000;
const OPERAND: usize = 0x40_0100;
const AFTER: usize = 0x40_0200;

/// An encoding. A memory operand is `[esi]`.
#[derive(Clone, Copy, Debug)]
pub struct Form {
    narrow: bool,
    opcode: u8,
    modrm: u8,
    instruction: Instruction,
}

impl Form {
    pub fn bytes(self) -> Vec<u8> {
        [0x66].into_iter().filter(|_| self.narrow).chain([self.opcode, self.modrm]).collect()
    }
}

/// Every encoding that the model decodes. One with implied or memory operands is listed as often
/// as the eight register forms of another instruction together, or more if it is intricate.
pub fn forms() -> &'static [Form] {
    static FORMS: LazyLock<Vec<Form>> = LazyLock::new(|| {
        let modrms = || (0..8).map(|group| group << 3 | 6).chain(0xc0..=0xff);
        let mut forms = Vec::new();
        for (opcode, modrm) in
            (0xd8..=0xdf).flat_map(|opcode| modrms().map(move |modrm| (opcode, modrm)))
        {
            let Some(instruction) = Instruction::decode(opcode, modrm) else { continue };
            let form = Form { narrow: false, opcode, modrm, instruction };
            let narrow = instruction.with_16_bit_operands();
            let weight = match instruction {
                Instruction::Function(_) => 24,
                Instruction::Examine | Instruction::Load(Source::Constant(_)) => 4,
                _ if modrm < 0xc0 => 4,
                _ => 1,
            };
            forms.extend(std::iter::repeat_n(form, weight));
            forms.extend((narrow != instruction).then_some(Form {
                narrow: true,
                instruction: narrow,
                ..form
            }));
        }
        forms
    });
    &FORMS
}

/// The tables of a sequence file.
#[derive(Default)]
struct Tables {
    inputs: String,
    locals: String,
    outputs: String,
}

fn declare(table: &mut String, name: &str, ty: Type, address: usize, grade: Option<Grade>) {
    let grade = grade.map(|grade| format!(", grade = \"{grade}\"")).unwrap_or_default();
    let _ = writeln!(table, "{name} = {{ type = \"{ty}\", at = \"{address:#x}\"{grade} }}");
}

impl Tables {
    /// Declares every byte of an image that is loaded or stored.
    fn image(&mut self, prefix: &str, address: usize, layout: Layout, stored: bool, order: &[u8]) {
        let table = if stored { &mut self.outputs } else { &mut self.inputs };
        for &index in order.iter().filter(|_| layout.registers) {
            declare(
                table,
                &format!("{prefix}_st{index}"),
                Type::F80,
                address + layout.register(index),
                None,
            );
        }
        let grade = stored.then_some(Grade::Status);
        for offset in (0..layout.register(0)).step_by(2) {
            let word = ["control", "status", "tags"]
                .iter()
                .zip(0..)
                .find(|&(_, field)| layout.field(field) == offset);
            let name =
                format!("{prefix}_{}", word.map_or(offset.to_string(), |(name, _)| (*name).into()));
            // The instruction under test must get its padding right too.
            let compared = stored && address == OPERAND && !layout.pointers().contains(&offset);
            match word {
                Some((_, 0)) if address == BEFORE => {
                    declare(&mut self.locals, &name, Type::U16, address, None)
                }
                None if !compared => {
                    declare(&mut self.locals, &name, Type::U16, address + offset, None)
                }
                _ => declare(table, &name, Type::U16, address + offset, grade),
            }
        }
    }

    fn operand(&mut self, instruction: Instruction) {
        let number = |format| match format {
            Format::F32 => Type::F32,
            Format::F64 => Type::F64,
            Format::F80 | Format::Bcd => Type::F80,
            Format::I16 => Type::I16,
            Format::I32 => Type::I32,
            Format::I64 => Type::I64,
        };
        match (instruction, instruction.source()) {
            (_, Some(Source::Memory(Format::Bcd))) => {
                declare(&mut self.inputs, "digits", Type::F80, OPERAND, None)
            }
            (_, Some(Source::Memory(format))) => {
                declare(&mut self.inputs, "operand", number(format), OPERAND, None)
            }
            (Instruction::Store { format, .. }, _) => {
                let grade = (format == Format::Bcd).then_some(Grade::Stored);
                declare(&mut self.outputs, "stored", number(format), OPERAND, grade);
            }
            (Instruction::LoadControl, _) => {
                declare(&mut self.inputs, "operand", Type::U16, OPERAND, None)
            }
            (Instruction::StoreControl | Instruction::StoreStatus, _) => {
                declare(&mut self.outputs, "stored", Type::U16, OPERAND, Some(Grade::Status));
            }
            (Instruction::LoadState(layout), _) => {
                self.image("loaded", OPERAND, layout, false, &IN_ORDER)
            }
            (Instruction::StoreState(layout), _) => {
                self.image("stored", OPERAND, layout, true, &IN_ORDER)
            }
            _ => {}
        }
    }
}

const IN_ORDER: [u8; 8] = [0, 1, 2, 3, 4, 5, 6, 7];

pub fn text(form: Form) -> String {
    let instruction = form.instruction;
    // The generator relates inputs that are declared next to each other.
    let mut order = IN_ORDER;
    order.sort_by_key(|index| (*index != 0, !instruction.reads().contains(&Some(*index))));
    let mut tables = Tables::default();
    tables.operand(instruction);
    tables.image("old", BEFORE, Layout::FULL, false, &order);
    tables.image("new", AFTER, Layout::FULL, true, &IN_ORDER);
    let Tables { inputs, locals, outputs } = tables;
    let bytes: Vec<_> = form.bytes().iter().map(|byte| format!("{byte:#x}")).collect();
    let loads_control = matches!(instruction, Instruction::LoadControl | Instruction::LoadState(_));
    let masking = if loads_control { "or word ptr [esi], 0x3f\n" } else { "" };
    format!(
        r#"code = """
mov esi, {OPERAND:#x}
{masking}mov ax, [old_eflags]
add al, al
sahf
fnstcw [old_control]
frstor [old_control]
db {}
fnsave [new_control]
mov [new_ax], ax
lahf
seto al
mov [new_eflags], ax
"""

[inputs]
{inputs}old_eflags = {{ type = "u16" }}

[locals]
{locals}
[outputs]
{outputs}new_ax = {{ type = "u16", grade = "status" }}
new_eflags = {{ type = "u16", grade = "status" }}
"#,
        bytes.join(", ")
    )
}

/// Redraws the inputs that are not numbers, in the cases from `start` on.
pub fn arrange_state(names: &Names, rng: &mut Rng, batch: &mut Batch, start: usize) {
    let position = |name| names.input(name).expect("`text` declares it");
    let (status_at, tags_at, eflags_at) =
        (position("old_status"), position("old_tags"), position("old_eflags"));
    let digits_at = names.input("digits").ok();
    for index in start..batch.len() {
        let inputs = batch.inputs_mut(index);
        // Sticky flags that are set already would hide the instruction's own.
        let mut status = StatusWord::from_bits_retain(rng.random());
        if !rng.random_ratio(1, 8) {
            status &= StatusWord::CODES | StatusWord::TOP;
        }
        let mut fpu = Fpu::default();
        fpu.set_status(status);
        (0..7 + u8::from(rng.random_ratio(1, 4))).for_each(|index| fpu.set_empty(index, false));
        let tags = if rng.random_ratio(1, 6) {
            rng.random::<u16>() | rng.random::<u16>()
        } else {
            fpu.tag_word()
        };
        (inputs[status_at], inputs[tags_at]) = (status.bits().into(), tags.into());
        inputs[eflags_at] = rng.random::<u16>().into();
        if let Some(at) = digits_at.filter(|_| !rng.random_ratio(1, 8)) {
            let number = F80::from_i64(rng.random::<i64>() >> rng.random_range(3..64));
            inputs[at] = F80::from_le_bytes(number.to_bcd(Rounding::Chop).value).to_bits();
        }
    }
}
