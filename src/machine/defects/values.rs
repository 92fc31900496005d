//! The rules that change values in Unicorn's own soft floats.

use pc24::fpu::{Eflags, Format, Function, Instruction, Operation, Source};
use pc24::{Class, ControlWord, F80, Flags, Precision, Rounding, StatusWord};

use super::{Defective, Rule};

const BIAS: i64 = F80::ONE.biased_exponent() as i64;

/// The bits of `x` as an f32 or an f64, with a signalling NaN left signalling.
pub(super) fn narrowed(x: F80, format: Format, rounding: Rounding) -> [u8; 8] {
    let mut bytes = [0; 8];
    let _ = format.write(x, rounding, &mut bytes);
    if x.class() == Class::SignalingNan {
        let quiet_bit = if format == Format::F32 { 1 << 22 } else { 1 << 51 };
        bytes = (u64::from_le_bytes(bytes) ^ quiet_bit).to_le_bytes();
        if format.read(&bytes).value.is_infinite() {
            let _ = format.write(F80::INDEFINITE, rounding, &mut bytes);
        }
    }
    bytes
}

/// `x` as a 64-bit integer. NaNs saturate upward; unsupported encodings give the lowest.
fn saturated(x: F80, rounding: Rounding) -> i64 {
    let converted = x.to_i64(rounding);
    if converted.flags.contains(Flags::INVALID) && saturates_upward(x) {
        i64::MAX
    } else {
        converted.value
    }
}

fn saturates_upward(x: F80) -> bool {
    x.class() != Class::Unsupported && (x.is_nan() || !x.is_negative())
}

fn power_of_two(exponent: i64) -> F80 {
    F80::from_parts(false, (exponent + BIAS) as u16, F80::ONE.significand())
}

/// Whether both have exponent field 0 or 1, and at least one is a pseudo-denormal.
fn meet_pseudo_denormal(a: F80, b: F80) -> bool {
    [a, b].iter().all(|x| x.is_finite() && x.biased_exponent() <= 1)
        && [a, b].iter().any(|x| x.class() == Class::PseudoDenormal)
}

impl Defective {
    /// Runs the instruction as Unicorn does, if one of these rules applies. Says whether it did.
    pub(super) fn replace_values(
        &mut self,
        instruction: Instruction,
        memory: &mut [u8],
        eflags: &mut Eflags,
    ) -> bool {
        let replaced = match instruction {
            Instruction::Load(source) => {
                self.load(source, memory).map(|value| self.fpu.push(value))
            }
            Instruction::Store { format, truncate, .. } => self.store(format, truncate, memory),
            Instruction::Arithmetic { operation, destination, source, .. } => {
                let sum = self.wrapped_sum(
                    operation,
                    self.fpu.st(destination),
                    self.fpu.source(source, memory),
                );
                sum.map(|sum| self.fpu.set_st(destination, sum))
            }
            Instruction::Compare { source, how, .. } => {
                self.compare_raw(self.fpu.source(source, memory), how.to_eflags.then_some(eflags))
            }
            Instruction::Function(Function::Frndint) => {
                let smallest = F80::from_parts(false, 0, F80::ONE.significand());
                self.fires(Rule::FrndintKeepsPseudoDenormal, self.fpu.st(0).abs() == smallest)
                    .then_some(())
            }
            Instruction::Function(Function::Fxtract) => self.split_fields(),
            Instruction::Function(Function::Fscale) => {
                self.scale().map(|value| self.fpu.set_st(0, value))
            }
            Instruction::Function(function) => return self.through_doubles(function).is_some(),
            _ => None,
        };
        replaced.map(|()| (0..instruction.pops()).for_each(|_| self.fpu.pop())).is_some()
    }

    fn load(&mut self, source: Source, memory: &[u8]) -> Option<F80> {
        let value = self.fpu.source(source, memory);
        match source {
            Source::Memory(Format::F32 | Format::F64) => self
                .fires(Rule::LoadKeepsSignalingNan, value.class() == Class::SignalingNan)
                .then_some(value),
            Source::Constant(constant) => {
                let nearest = constant.value(Rounding::Nearest);
                self.fires(Rule::ConstantsIgnoreRounding, nearest != value).then_some(nearest)
            }
            _ => None,
        }
    }

    fn store(&mut self, format: Format, truncate: bool, memory: &mut [u8]) -> Option<()> {
        let (x, rounding) = (self.fpu.st(0), self.fpu.control().rounding());
        match format {
            Format::F32 | Format::F64 => self
                .fires(Rule::StoreKeepsSignalingNan, x.class() == Class::SignalingNan)
                .then(|| memory.copy_from_slice(&narrowed(x, format, rounding)[..format.size()])),
            Format::I32 | Format::I64 if truncate => {
                let invalid =
                    format.write(x, Rounding::Chop, &mut [0; 8]).flags.contains(Flags::INVALID);
                let largest = i64::MAX >> (64 - 8 * format.size());
                self.fires(Rule::FisttpSaturates, invalid && saturates_upward(x))
                    .then(|| memory.copy_from_slice(&largest.to_le_bytes()[..format.size()]))
            }
            Format::Bcd => {
                let integer = saturated(x, rounding);
                let unusual = x.to_bcd(rounding).flags.contains(Flags::INVALID)
                    || integer == 0 && x.is_negative();
                self.fires(Rule::FbstpThroughInteger, unusual)
                    .then(|| memory.copy_from_slice(&low_digits(integer)))
            }
            _ => None,
        }
    }

    fn wrapped_sum(&mut self, operation: Operation, destination: F80, source: F80) -> Option<F80> {
        let (a, b) = match (operation, operation.ordered(destination, source)) {
            (Operation::Add, operands) => operands,
            (Operation::Subtract | Operation::SubtractReversed, (a, b)) => (a, -b),
            _ => return None,
        };
        if !meet_pseudo_denormal(a, b) {
            return None;
        }
        let (leader, other) =
            if b.biased_exponent() > a.biased_exponent() { (b, a) } else { (a, b) };
        let (significand, wrapped) = match a.is_negative() == b.is_negative() {
            true => leader.significand().overflowing_add(other.significand()),
            false => leader.significand().overflowing_sub(other.significand()),
        };
        // It does notice a borrow between two denormals, and a carry that clears a normal's top bit.
        let noticed = match (a.is_negative() == b.is_negative(), leader.is_normal()) {
            (true, normal) => normal && significand.leading_zeros() > 0,
            (false, normal) => !normal,
        };
        let cancelled =
            significand == 0 && leader.is_normal() && a.is_negative() != b.is_negative();
        let sum = F80::from_parts(leader.is_negative(), 0, significand);
        self.fires(Rule::PseudoDenormalSumWraps, wrapped && !noticed || cancelled)
            .then(|| sum.mul(F80::ONE, self.fpu.control()).value)
    }

    fn compare_raw(&mut self, other: F80, eflags: Option<&mut Eflags>) -> Option<()> {
        let x = self.fpu.st(0);
        let triggered = meet_pseudo_denormal(x, other)
            && x.is_negative() == other.is_negative()
            && x.biased_exponent() != other.biased_exponent();
        self.fires(Rule::PseudoDenormalComparesRaw, triggered).then(|| {
            let less = (x.to_bits() < other.to_bits()) != x.is_negative();
            match eflags {
                Some(eflags) => *eflags = Eflags { carry: less, ..Eflags::default() },
                None => {
                    self.set_status(StatusWord::CODES - StatusWord::C1, StatusWord::C0.when(less))
                }
            }
        })
    }

    fn split_fields(&mut self) -> Option<()> {
        let x = self.fpu.st(0);
        self.fires(Rule::FxtractSplitsFields, !x.is_zero() && !x.is_normal()).then(|| {
            self.fpu.set_st(0, F80::from_i64(i64::from(x.biased_exponent()) - BIAS));
            self.fpu.push(F80::from_parts(x.is_negative(), BIAS as u16, x.significand()));
        })
    }

    fn scale(&mut self) -> Option<F80> {
        let (x, power, control) = (self.fpu.st(0), self.fpu.st(1), self.fpu.control());
        let applies = match power.is_finite() {
            true => self.fires(
                Rule::FscaleObeysPrecision,
                control.precision().bits() < Precision::Extended.bits(),
            ),
            false => self.fires(Rule::FscaleSaturatesPower, true),
        };
        // Unicorn's test for a NaN does not look at the integer bit.
        let like_nan = power.biased_exponent() == F80::INFINITY.biased_exponent()
            && power.significand() << 1 != 0;
        applies.then(|| {
            if like_nan { power } else { scaled(x, saturated(power, Rounding::Chop), control) }
        })
    }
}

/// `x` × 2^`power`, rounded once under `control`.
fn scaled(x: F80, power: i64, control: ControlWord) -> F80 {
    if x.is_zero() || !x.is_finite() {
        return x.mul(F80::ONE, control).value;
    }
    let (exponent, significand) = x.extract().value;
    let total = pc24::ftol(exponent).saturating_add(power).clamp(-20_000, 20_000);
    let halfway = significand.mul(power_of_two(total / 2), ControlWord::PC64).value;
    halfway.mul(power_of_two(total - total / 2), control).value
}

/// The lowest integer cannot be negated, so its digits come out as C's negative remainders.
fn low_digits(integer: i64) -> [u8; 10] {
    let mut bytes = F80::ZERO.with_sign(integer < 0).to_le_bytes();
    let mut rest = integer.wrapping_abs();
    for pair in &mut bytes[..9] {
        *pair = ((rest % 100 / 10) << 4 | (rest % 10)) as u8;
        rest /= 100;
    }
    bytes
}
