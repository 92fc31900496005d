//! What `at` can say.

use iced_x86::Register;

use super::asm::{number, register};
use super::layout;

/// Where unedited code expects a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Absolute(u32),
    /// At an offset from the value that a register has when the case starts.
    Relative(Register, i32),
    /// In a 16- or 32-bit integer register.
    Register(Register),
    /// In ST(i).
    Stack(u8),
}

impl Place {
    pub(super) fn parse(text: &str) -> Result<Self, String> {
        let compact: String = text.to_ascii_lowercase().split_whitespace().collect();
        let inner = compact.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
        let spelled = inner.unwrap_or(&compact);
        let (head, offset) = spelled.split_at(spelled.find(['+', '-']).unwrap_or(spelled.len()));
        let in_memory = inner.is_some() || !offset.is_empty();
        let place = match (register(head), number(head)) {
            (Some(base), _) if base.is_gpr32() && (in_memory || base == Register::ESP) => {
                let offset = if offset.is_empty() {
                    Some(0)
                } else {
                    number(offset.trim_start_matches('+'))
                };
                let offset = offset.map(|offset| offset as i32);
                let near = offset.filter(|offset| offset.unsigned_abs() <= layout::REACH);
                near.map(|offset| Self::Relative(base, offset))
            }
            _ if !offset.is_empty() => None,
            (Some(st), _) if st.is_st() && !in_memory => Some(Self::Stack(st.number() as u8)),
            (Some(Register::SP), _) => None,
            (Some(gpr), _) if (gpr.is_gpr32() || gpr.is_gpr16()) && !in_memory => {
                Some(Self::Register(gpr))
            }
            (None, Some(address)) => {
                u32::try_from(address).ok().filter(|&a| a < layout::USER_END).map(Self::Absolute)
            }
            _ => None,
        };
        place.ok_or_else(|| {
            format!(
                "`{text}` is not a place: expected one like \"esp+8\", \"esi+0x14\" (within {:#x}), \
                 \"0x46f220\" (below {:#x}), \"st0\" or \"eax\"",
                layout::REACH,
                layout::USER_END
            )
        })
    }

    /// Whether a value gets there by an instruction, not by being in memory.
    pub fn is_register(self) -> bool {
        matches!(self, Self::Register(_) | Self::Stack(_))
    }
}
