//! Finds the encoding of a mnemonic and its operands in iced-x86's opcode tables.

use std::collections::HashMap;
use std::sync::LazyLock;

use iced_x86::{
    Code, Encoder, EncodingKind, Instruction, OpCodeOperandKind as Kind, OpKind, Register,
};

use super::operand::Operand;

static FORMS: LazyLock<HashMap<String, Vec<Code>>> = LazyLock::new(|| {
    let mut forms = HashMap::<_, Vec<_>>::new();
    let usable = |code: &Code| {
        let info = code.op_code();
        info.is_instruction()
            && info.mode32()
            && info.encoding() == EncodingKind::Legacy
            && info.decoder_option() == 0
    };
    for code in Code::values().filter(usable) {
        forms.entry(format!("{:?}", code.mnemonic()).to_lowercase()).or_default().push(code);
    }
    forms
});

/// Other spellings of conditions, and iced-x86's.
const CONDITIONS: [(&str, &str); 14] = [
    ("z", "e"),
    ("nz", "ne"),
    ("c", "b"),
    ("nae", "b"),
    ("nc", "ae"),
    ("nb", "ae"),
    ("na", "be"),
    ("nbe", "a"),
    ("pe", "p"),
    ("po", "np"),
    ("nge", "l"),
    ("nl", "ge"),
    ("ng", "le"),
    ("nle", "g"),
];

/// iced-x86's name for the instruction that `word` names, if it names one.
pub fn mnemonic(word: &str) -> Option<String> {
    let conditional = ["j", "set", "cmov"].iter().find_map(|family| {
        let spelled = word.strip_prefix(family)?;
        let (_, condition) = CONDITIONS.iter().find(|(other, _)| *other == spelled)?;
        Some(format!("{family}{condition}"))
    });
    let name = match word {
        "retn" => "ret",
        "fwait" => "wait",
        "sal" => "shl",
        "fcompi" => "fcomip",
        "fucompi" => "fucomip",
        _ => conditional.as_deref().unwrap_or(word),
    };
    FORMS.contains_key(name).then(|| name.into())
}

/// Whether the mnemonic's operand is a place in the code.
pub fn takes_target(mnemonic: &str) -> bool {
    FORMS[mnemonic]
        .iter()
        .any(|code| matches!(code.op_code().op0_kind(), Kind::br32_1 | Kind::br32_4))
}

pub fn encode(mnemonic: &str, operands: &[Operand], ip: u32) -> Result<Vec<u8>, String> {
    for (mnemonic, operands) in readings(mnemonic, operands) {
        for use_implied_size in [true, false] {
            let mut found: Vec<_> = (FORMS[&mnemonic].iter())
                .filter_map(|&code| Some((code, encode_as(code, &operands, use_implied_size, ip)?)))
                .collect();
            // Jumps are always long, so that no size depends on a label. Ties go to MSVC's choice.
            found.sort_by_key(|(code, bytes)| {
                let info = code.op_code();
                let register_first =
                    matches!(info.op0_kind(), Kind::r8_reg | Kind::r16_reg | Kind::r32_reg);
                (
                    info.operand_size() == 16,
                    info.op0_kind() == Kind::br32_1,
                    bytes.len(),
                    !register_first,
                )
            });
            let Some((best, bytes)) = found.first() else { continue };
            let in_memory =
                operands.iter().any(|operand| matches!(operand, Operand::Memory { .. }));
            let size = |code: &Code| code.op_code().memory_size().size();
            if in_memory
                && found.iter().any(|(code, _)| {
                    code.op_code().operand_size() != 16 && size(code) != size(best)
                })
            {
                return Err(
                    "the size of the memory operand is unclear; write `dword ptr` or the like, or declare its name"
                        .into(),
                );
            }
            return Ok(bytes.clone());
        }
    }
    Err(format!("`{mnemonic}` has no form that takes these operands"))
}

/// The instruction as written, then with the x87 operands that listings leave out or add.
fn readings(mnemonic: &str, operands: &[Operand]) -> Vec<(String, Vec<Operand>)> {
    const ST0: Operand = Operand::Register(Register::ST0);
    const ST1: Operand = Operand::Register(Register::ST1);
    let mut lists = vec![operands.to_vec()];
    let stores = ["fst", "fist", "fbstp"].iter().any(|family| mnemonic.starts_with(family));
    match *operands {
        _ if !mnemonic.starts_with('f') => {}
        [] if ["fadd", "fsub", "fmul", "fdiv"]
            .iter()
            .any(|family| mnemonic.starts_with(family)) =>
        {
            return vec![(format!("{}p", mnemonic.trim_end_matches('p')), vec![ST1, ST0])];
        }
        [] => lists.push(vec![ST0, ST1]),
        [only @ Operand::Register(_)] => lists.extend([vec![ST0, only], vec![only, ST0]]),
        [destination, ST0] if stores => lists.push(vec![destination]),
        [other, ST0] if mnemonic == "fxch" => lists.push(vec![ST0, other]),
        [ST0, source] if !stores => lists.push(vec![source]),
        _ => {}
    }
    if mnemonic.starts_with('f') && operands.iter().all(|operand| [ST0, ST1].contains(operand)) {
        lists.push(Vec::new());
    }
    if let ("imul", &[to, factor @ Operand::Immediate(_)]) = (mnemonic, operands) {
        lists.push(vec![to, to, factor]);
    }
    lists.into_iter().map(|operands| (mnemonic.into(), operands)).collect()
}

/// The encoder checks register classes and fixed registers; sizes and ranges are checked here.
fn encode_as(code: Code, operands: &[Operand], use_implied_size: bool, ip: u32) -> Option<Vec<u8>> {
    let info = code.op_code();
    if info.op_kinds().len() != operands.len() {
        return None;
    }
    let mut instruction = Instruction::default();
    instruction.set_code(code);
    for ((index, &kind), &operand) in (0..).zip(info.op_kinds()).zip(operands) {
        match operand {
            Operand::Register(register) => {
                instruction.set_op_kind(index, OpKind::Register);
                instruction.set_op_register(index, register);
            }
            Operand::Immediate(value) => {
                instruction.set_op_kind(index, immediate_kind(kind, value)?);
                instruction.try_set_immediate_i64(index, value).ok()?;
            }
            Operand::Target(address) if matches!(kind, Kind::br32_1 | Kind::br32_4) => {
                instruction.set_op_kind(index, OpKind::NearBranch32);
                instruction.set_near_branch32(address);
            }
            Operand::Target(_) => return None,
            Operand::Memory { address, size, implied_size } => {
                // `lea` reads nothing, and no keyword names the size of an environment.
                let needed = Some(info.memory_size().size()).filter(|size| (1..=10).contains(size));
                let given = size.or(implied_size.filter(|_| use_implied_size));
                if needed.zip(given).is_some_and(|(needed, given)| needed != given) {
                    return None;
                }
                instruction.set_op_kind(index, OpKind::Memory);
                instruction.set_memory_base(address.base);
                instruction.set_memory_index(address.index);
                instruction.set_memory_index_scale(address.scale);
                instruction.set_memory_displacement32(address.displacement as u32);
                instruction.set_memory_displ_size(address.displ_size);
            }
        }
    }
    let mut encoder = Encoder::new(32);
    encoder.encode(&instruction, ip.into()).ok()?;
    Some(encoder.take_buffer())
}

fn immediate_kind(kind: Kind, value: i64) -> Option<OpKind> {
    let fits = |bits: u32| (-(1 << (bits - 1))..1 << bits).contains(&value);
    match kind {
        Kind::imm8_const_1 if value == 1 => Some(OpKind::Immediate8),
        Kind::imm8 if fits(8) => Some(OpKind::Immediate8),
        Kind::imm8sex16 if fits(16) && i8::try_from(value as i16).is_ok() => {
            Some(OpKind::Immediate8to16)
        }
        Kind::imm8sex32 if fits(32) && i8::try_from(value as i32).is_ok() => {
            Some(OpKind::Immediate8to32)
        }
        Kind::imm16 if fits(16) => Some(OpKind::Immediate16),
        Kind::imm32 if fits(32) => Some(OpKind::Immediate32),
        _ => None,
    }
}
