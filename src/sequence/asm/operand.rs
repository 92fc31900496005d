//! Operands: registers, immediates, and addresses with the names that disassemblers invent.

use std::collections::HashMap;

use iced_x86::{MemoryOperand, Register};

use super::{Frame, token};
use crate::sequence::{Place, Variable, layout};
use crate::value::excerpt;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operand {
    Register(Register),
    Immediate(i64),
    Memory {
        address: MemoryOperand,
        size: Option<usize>,
        implied_size: Option<usize>,
    },
    /// Of a jump or a call.
    Target(u32),
}

/// What names stand for, by their lower-case spellings.
#[derive(Default)]
pub struct Symbols<'a> {
    pub variables: HashMap<String, &'a Variable>,
    pub equates: HashMap<&'a str, (Option<usize>, i64)>,
    /// Offsets from the return address.
    pub stack: HashMap<&'a str, i64>,
    pub frame: Frame,
    /// Glue moves names through the memory behind their registers; other code may not.
    pub is_glue: bool,
}

/// An operand's terms, added up.
#[derive(Default)]
struct Sum {
    base: Option<Register>,
    index: Option<(Register, u32)>,
    displacement: i64,
    implied_size: Option<usize>,
    names_memory: bool,
}

impl Symbols<'_> {
    pub fn operand(&self, text: &str) -> Result<Operand, String> {
        let (mut size, mut is_offset) = (None, false);
        let mut rest = text;
        // A keyword is one only if something follows it, so `float` can still be a name.
        while let Some((word, after)) = rest.find([' ', '\t', '[']).map(|end| rest.split_at(end)) {
            match token::size(word) {
                Some(bytes) => size = size.or(Some(bytes)),
                None if word == "offset" => is_offset = true,
                None if token::is_noise(word) => {}
                None => break,
            }
            rest = after.trim_start();
        }
        let compact: String = rest.split_whitespace().collect();
        if let Some(register) = token::register(&compact) {
            return Ok(Operand::Register(register));
        }
        let flat = ["ds:", "ss:", "es:", "cs:", "flat:"]
            .iter()
            .fold(compact.clone(), |text, segment| text.replace(segment, ""));
        if flat.contains(':') {
            return Err(format!(
                "`{}` is not allowed: a sequence has flat memory only",
                excerpt(text)
            ));
        }
        if flat.matches('[').count() != flat.matches(']').count() {
            return Err(format!("the brackets in `{}` do not pair up", excerpt(text)));
        }
        let sum = self.sum(&flat.replace('[', "+").replace(']', ""))?;
        let in_memory = flat.contains('[') || flat != compact || sum.names_memory;
        if sum.base.is_none() && sum.index.is_none() && (is_offset || !in_memory) {
            return Ok(Operand::Immediate(sum.displacement));
        }
        if !in_memory {
            return Err(format!("`{}` needs brackets", excerpt(text)));
        }
        Ok(Operand::Memory { address: sum.address(), size, implied_size: sum.implied_size })
    }

    fn sum(&self, text: &str) -> Result<Sum, String> {
        let mut sum = Sum::default();
        let signed = text.replace('-', "+-");
        let terms: Vec<_> = signed.split('+').filter(|term| !term.is_empty()).collect();
        if terms.is_empty() || text.ends_with(['+', '-']) {
            return Err("an operand is incomplete".into());
        }
        for term in terms {
            let (left, right) = term.split_once('*').unwrap_or((term, "1"));
            let scaled =
                |register, scale| Some((token::register(register)?, token::number(scale)?));
            if let Some((register, scale)) = scaled(left, right).or_else(|| scaled(right, left)) {
                sum.add_register(register, scale, term.contains('*'))?;
            } else if let Some(value) = token::number(term) {
                sum.displacement += value;
            } else if left != "eiz" {
                self.add_name(&mut sum, term)?;
            }
        }
        Ok(sum)
    }

    fn add_name(&self, sum: &mut Sum, name: &str) -> Result<(), String> {
        if let Some(variable) = self.variables.get(name) {
            if variable.place.is_some_and(Place::is_register) && !self.is_glue {
                return Err(format!(
                    "`{name}` is placed in a register, so the code must use that register"
                ));
            }
            // In `[esp+0Ch+name]`, what comes before the name only says how its frame is reached.
            let anchors =
                |base| matches!(variable.place, Some(Place::Relative(anchor, _)) if anchor == base);
            if sum
                .base
                .take_if(|&mut base| matches!(base, Register::ESP | Register::EBP) || anchors(base))
                .is_some()
            {
                sum.displacement = 0;
            }
            sum.add_address(variable.address.into(), Some(variable.ty.size()));
            return Ok(());
        }
        if let Some(&(size, value)) = self.equates.get(name) {
            (sum.displacement, sum.implied_size) = (sum.displacement + value, size);
            return Ok(());
        }
        let invented =
            name.rsplit_once('_').and_then(|(kind, digits)| Some((kind, token::bare_hex(digits)?)));
        let (framed, on_stack) = (sum.base == Some(Register::EBP), sum.base == Some(Register::ESP));
        let ghidras = self.frame.offset(name).filter(|_| name.starts_with("local")).map(i64::from);
        let listed = self.stack.get(name).copied().filter(|_| self.frame.is_whole);
        if let Some(offset) = listed.or(ghidras).filter(|_| on_stack) {
            sum.base = None;
            sum.add_address(i64::from(layout::STACK_TOP) + offset, None);
            return Ok(());
        }
        match invented.map(|(kind, value)| (kind.trim_start_matches('_'), i64::from(value))) {
            // Ghidra counts from the return address.
            _ if framed && let Some(offset) = self.stack.get(name) => {
                sum.displacement += 4 + offset
            }
            Some(("local", depth)) if framed => sum.displacement += 4 - depth,
            Some(("var", depth)) if sum.base.is_some() => sum.displacement -= depth,
            Some(("arg", offset)) if sum.base.is_some() => {
                sum.displacement += offset + if framed { 8 } else { 4 }
            }
            Some(("flt", address)) => sum.add_address(address, Some(4)),
            Some(("dbl", address)) => sum.add_address(address, Some(8)),
            Some((kind, address))
                if token::size(kind).is_some() || matches!(kind, "dat" | "data" | "unk") =>
            {
                sum.add_address(address, token::size(kind));
            }
            _ if token::check_name(name).is_err() => {
                return Err(format!(
                    "`{}` is not a number or a name; write its value",
                    excerpt(name)
                ));
            }
            _ => {
                let name = excerpt(name);
                return Err(format!(
                    "`{name}` is not declared; add `{name} = {{ type = \"f32\" }}` under [inputs], [locals] or [outputs]"
                ));
            }
        }
        Ok(())
    }
}

impl Sum {
    fn add_address(&mut self, address: i64, size: Option<usize>) {
        self.displacement += address;
        (self.implied_size, self.names_memory) = (size, true);
    }

    fn add_register(&mut self, register: Register, scale: i64, scaled: bool) -> Result<(), String> {
        if !register.is_gpr32() || ![1, 2, 4, 8].contains(&scale) {
            return Err("an address takes 32-bit registers, scaled by 1, 2, 4 or 8".into());
        }
        match (self.base, self.index) {
            (None, _) if !scaled => self.base = Some(register),
            (Some(base), None) if register == Register::ESP && !scaled => {
                (self.base, self.index) = (Some(register), Some((base, 1)));
            }
            (_, None) => self.index = Some((register, scale as u32)),
            _ => return Err("an address takes one base and one index register".into()),
        }
        Ok(())
    }

    fn address(&self) -> MemoryOperand {
        let (index, scale) = self.index.unwrap_or((Register::None, 1));
        let displacement = i64::from(self.displacement as i32);
        // A size of 1 lets the encoder choose.
        let size = if self.base.is_none() { 4 } else { u32::from(displacement != 0) };
        let displacement =
            if self.base.is_none() { i64::from(displacement as u32) } else { displacement };
        MemoryOperand::with_base_index_scale_displ_size(
            self.base.unwrap_or(Register::None),
            index,
            scale,
            displacement,
            size,
        )
    }
}
