//! The integer side of the guest: registers, flags and checked memory.

use std::ops::Range;

use pc24::fpu::Eflags;

use super::{Stop, alu};
use crate::sequence::layout::{MemoryMap, STACK_TOP};
use crate::sequence::{Action, Address, Alu, Operand, Step, Width};

pub const EAX: usize = 0;
pub const ECX: usize = 1;
const EDX: usize = 2;
pub const ESP: usize = 4;
const EBP: usize = 5;

pub const ACCUMULATOR: Operand = Operand::Register { number: EAX as u8, shift: 0 };
const AH: Operand = Operand::Register { number: EAX as u8, shift: 8 };

pub struct Core {
    /// The eight registers, then zeros. A power of two needs no bounds check.
    pub registers: [u32; 16],
    /// Empty unless the code uses one.
    pub xmm: Vec<u64>,
    pub eflags: Eflags,
    pub image: Vec<u8>,
    /// No case has written below this offset in the image.
    pub lowest_written: usize,
}

impl Core {
    #[inline(always)]
    pub fn reset_registers(&mut self) {
        self.registers[..8].fill(0);
        self.registers[ESP] = STACK_TOP;
        self.eflags = Eflags::default();
        if !self.xmm.is_empty() {
            self.xmm.fill(0);
        }
    }

    #[inline(always)]
    fn register(&self, number: u8) -> u32 {
        self.registers[usize::from(number) % 16]
    }

    /// The guest address. One that is already an image offset has none.
    #[inline(always)]
    pub fn effective(&self, address: Address) -> u32 {
        let Address::Computed { base, index, scale, displacement } = address else { return 0 };
        self.register(base)
            .wrapping_add(self.register(index).wrapping_mul(scale.into()))
            .wrapping_add(displacement)
    }

    #[inline(always)]
    pub fn span(
        &mut self,
        map: &MemoryMap,
        address: Address,
        size: usize,
        writes: bool,
    ) -> Result<Range<usize>, Stop> {
        let start = match address {
            Address::Fixed(offset) => offset as usize,
            Address::Computed { .. } => {
                map.locate(self.effective(address), size).ok_or(Stop::UndeclaredMemory)?
            }
        };
        if writes && start < self.lowest_written {
            self.lowest_written = start;
        }
        Ok(start..start + size)
    }

    #[inline(always)]
    pub fn load<const N: usize>(
        &mut self,
        map: &MemoryMap,
        address: Address,
    ) -> Result<[u8; N], Stop> {
        let span = self.span(map, address, N, false)?;
        self.image[span].try_into().or(Err(Stop::UndeclaredMemory))
    }

    #[inline(always)]
    fn store<const N: usize>(
        &mut self,
        map: &MemoryMap,
        address: Address,
        bytes: [u8; N],
    ) -> Result<(), Stop> {
        let span = self.span(map, address, N, true)?;
        self.image[span].copy_from_slice(&bytes);
        Ok(())
    }

    #[inline(always)]
    pub fn read(&mut self, map: &MemoryMap, operand: Operand, width: Width) -> Result<u32, Stop> {
        Ok(match operand {
            Operand::Register { number, shift } => self.register(number) >> shift & width.mask(),
            Operand::Immediate(value) => value & width.mask(),
            Operand::Memory(address) => match width {
                Width::Dword => u32::from_le_bytes(self.load(map, address)?),
                Width::Word => u16::from_le_bytes(self.load(map, address)?).into(),
                Width::Byte => u8::from_le_bytes(self.load(map, address)?).into(),
            },
        })
    }

    #[inline(always)]
    pub fn write(
        &mut self,
        map: &MemoryMap,
        operand: Operand,
        width: Width,
        value: u32,
    ) -> Result<(), Stop> {
        match (operand, width) {
            (Operand::Register { number, shift }, _) => {
                let (register, mask) =
                    (&mut self.registers[usize::from(number) % 8], width.mask() << shift);
                *register = *register & !mask | value << shift & mask;
                Ok(())
            }
            (Operand::Memory(address), Width::Dword) => {
                self.store(map, address, value.to_le_bytes())
            }
            (Operand::Memory(address), Width::Word) => {
                self.store(map, address, (value as u16).to_le_bytes())
            }
            (Operand::Memory(address), Width::Byte) => self.store(map, address, [value as u8]),
            (Operand::Immediate(_), _) => unreachable!("no instruction writes to an immediate"),
        }
    }

    #[inline(always)]
    pub fn push(&mut self, map: &MemoryMap, value: u32) -> Result<(), Stop> {
        self.store(map, on_stack(-4), value.to_le_bytes())?;
        self.registers[ESP] = self.registers[ESP].wrapping_sub(4);
        Ok(())
    }

    #[inline(always)]
    pub fn pop(&mut self, map: &MemoryMap, released: u32) -> Result<u32, Stop> {
        let value = u32::from_le_bytes(self.load(map, on_stack(0))?);
        self.registers[ESP] = self.registers[ESP].wrapping_add(released);
        Ok(value)
    }

    #[inline(always)]
    pub fn copy(
        &mut self,
        map: &MemoryMap,
        to: Operand,
        from: Operand,
        width: Width,
    ) -> Result<(), Stop> {
        let value = self.read(map, from, width)?;
        self.write(map, to, width, value)
    }

    #[inline(always)]
    pub fn operate(
        &mut self,
        map: &MemoryMap,
        operation: Alu,
        to: Operand,
        from: Operand,
        width: Width,
    ) -> Result<(), Stop> {
        let (a, b) = (self.read(map, to, width)?, self.read(map, from, width)?);
        match alu::operate(operation, a, b, width, &mut self.eflags) {
            Some(result) => self.write(map, to, width, result),
            None => Ok(()),
        }
    }

    #[inline(always)]
    pub fn leave(&mut self, map: &MemoryMap) -> Result<(), Stop> {
        self.registers[ESP] = self.registers[EBP];
        self.registers[EBP] = self.pop(map, 4)?;
        Ok(())
    }

    /// If `step` is a `cmp`, its first operand less its second.
    #[cold]
    pub fn compared(&mut self, map: &MemoryMap, step: &Step) -> Option<i64> {
        let Action::Alu(Alu::Cmp, a, b) = step.action else { return None };
        let mut value = |operand| self.read(map, operand, step.width).ok();
        Some(i64::from(step.width.signed(value(a)?)) - i64::from(step.width.signed(value(b)?)))
    }

    /// Runs one of the rarer integer actions.
    #[inline(never)]
    pub fn execute(&mut self, map: &MemoryMap, action: &Action, width: Width) -> Result<(), Stop> {
        let upper = if width == Width::Byte {
            AH
        } else {
            Operand::Register { number: EDX as u8, shift: 0 }
        };
        let (to, value) = match *action {
            Action::Alu(operation, to, from) => {
                return self.operate(map, operation, to, from, width);
            }
            Action::Pop(to) => (to, self.pop(map, 4)?),
            Action::LoadAddress(to, address) => (to, self.effective(address)),
            Action::Extend { to, from, from_width, signed } => {
                let value = self.read(map, from, from_width)?;
                (to, if signed { from_width.signed(value) as u32 } else { value })
            }
            Action::SpreadSign => (upper, (width.signed(self.registers[EAX]) >> 31) as u32),
            // Only the first operand can be in memory, and its address may use the second.
            Action::Exchange(first, second) => {
                let (a, b) = (self.read(map, first, width)?, self.read(map, second, width)?);
                self.write(map, first, width, b)?;
                (second, a)
            }
            Action::Shift(shift, to, count) => {
                let (value, count) =
                    (self.read(map, to, width)?, self.read(map, count, Width::Byte)?);
                (to, alu::shift(shift, value, count, width, &mut self.eflags))
            }
            Action::DoubleShift { left, to, from, count } => {
                let (value, fill) = (self.read(map, to, width)?, self.read(map, from, width)?);
                let count = self.read(map, count, Width::Byte)?;
                (to, alu::double_shift(left, value, fill, count, &mut self.eflags))
            }
            Action::Multiply(to, a, b) => {
                let (a, b) = (self.read(map, a, width)?, self.read(map, b, width)?);
                (to, alu::multiply(a, b, true, width, &mut self.eflags)[0])
            }
            Action::WideMultiply { signed, by } => {
                let factor = self.read(map, by, width)?;
                let [low, high] =
                    alu::multiply(self.registers[EAX], factor, signed, width, &mut self.eflags);
                self.write(map, ACCUMULATOR, width, low)?;
                (upper, high)
            }
            Action::Divide { signed, by } => {
                let dividend = [self.read(map, ACCUMULATOR, width)?, self.read(map, upper, width)?];
                let divisor = self.read(map, by, width)?;
                let [quotient, remainder] =
                    alu::divide(dividend, divisor, signed, width).ok_or(Stop::DivideError)?;
                self.write(map, ACCUMULATOR, width, quotient)?;
                (upper, remainder)
            }
            Action::Set(condition, to) => (to, alu::holds(condition, &self.eflags).into()),
            Action::ConditionalMove(condition, to, from) => {
                let (kept, moved) = (self.read(map, to, width)?, self.read(map, from, width)?);
                (to, if alu::holds(condition, &self.eflags) { moved } else { kept })
            }
            Action::Lahf => return self.write(map, AH, Width::Byte, self.eflags.to_bits()),
            Action::Sahf => {
                let loaded = Eflags::from_bits(self.read(map, AH, Width::Byte)?);
                self.eflags = Eflags { overflow: self.eflags.overflow, ..loaded };
                return Ok(());
            }
            Action::LoadXmm(number, address) => {
                self.xmm[usize::from(number)] = u64::from_le_bytes(self.load(map, address)?);
                return Ok(());
            }
            Action::StoreXmm(address, number) => {
                return self.store(map, address, self.xmm[usize::from(number)].to_le_bytes());
            }
            _ => unreachable!("the interpreter runs the other actions itself"),
        };
        self.write(map, to, width, value)
    }
}

#[inline(always)]
fn on_stack(offset: i32) -> Address {
    Address::Computed {
        base: ESP as u8,
        index: Address::NO_REGISTER,
        scale: 1,
        displacement: offset as u32,
    }
}
