//! Typed values as raw bits: their spellings and their order.

use pc24::fpu::Format;
use pc24::{Class, ControlWord, F80, Rounding};
use serde::{Deserialize, Serialize};

/// The raw bits of a value of some [`Type`], in the low end.
pub type Bits = u128;

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::EnumString,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Type {
    F32,
    F64,
    F80,
    I16,
    I32,
    I64,
    U16,
    U32,
}

impl Type {
    /// The x87 format of the same size and kind.
    #[inline]
    pub fn format(self) -> Format {
        match self {
            Self::F32 => Format::F32,
            Self::F64 => Format::F64,
            Self::F80 => Format::F80,
            Self::I16 | Self::U16 => Format::I16,
            Self::I32 | Self::U32 => Format::I32,
            Self::I64 => Format::I64,
        }
    }

    #[inline]
    pub fn size(self) -> usize {
        self.format().size()
    }

    #[inline]
    pub fn is_float(self) -> bool {
        matches!(self, Self::F32 | Self::F64 | Self::F80)
    }

    #[inline]
    pub fn is_unsigned(self) -> bool {
        matches!(self, Self::U16 | Self::U32)
    }

    /// Every bit of the type set.
    #[inline]
    pub fn mask(self) -> Bits {
        match self.size() {
            2 => u16::MAX.into(),
            4 => u32::MAX.into(),
            8 => u64::MAX.into(),
            _ => (1 << 80) - 1,
        }
    }

    #[inline]
    pub fn sign_bit(self) -> Bits {
        self.mask() ^ self.mask() >> 1
    }

    /// The significand bits of a float, or the magnitude bits of an integer.
    #[inline]
    pub fn precision(self) -> u32 {
        match self {
            Self::F32 => f32::MANTISSA_DIGITS,
            Self::F64 => f64::MANTISSA_DIGITS,
            Self::F80 => 64,
            _ => 8 * self.size() as u32 - u32::from(!self.is_unsigned()),
        }
    }

    /// The exact value. A signalling NaN still signals.
    #[inline]
    pub fn widen(self, bits: Bits) -> F80 {
        match self.is_unsigned() {
            true => F80::from_i64(bits as i64),
            false => self.format().read(&bits.to_le_bytes()).value,
        }
    }

    #[inline]
    pub fn is_nan(self, bits: Bits) -> bool {
        match self {
            Self::F32 => f32::from_bits(bits as u32).is_nan(),
            Self::F64 => f64::from_bits(bits as u64).is_nan(),
            _ => self == Self::F80 && F80::from_bits(bits).is_nan(),
        }
    }

    /// The value of this type that is nearest to `x`. Integers wrap.
    #[inline]
    pub fn nearest(self, x: F80) -> Bits {
        if self == Self::F32 {
            return x.to_f32(Rounding::Nearest).value.to_bits().into();
        }
        let format = if self.is_float() { self.format() } else { Format::I64 };
        let mut bytes = [0; 16];
        let _ = format.write(x, Rounding::Nearest, &mut bytes);
        Bits::from_le_bytes(bytes) & self.mask()
    }

    /// The place of `bits` in numeric order. Neighbours differ by 1; +0 is 0 and −0 is −1.
    #[inline]
    pub fn ordinal(self, bits: Bits) -> i128 {
        // Nearly every value is one, and this needs no wide arithmetic.
        if self == Self::F32 {
            let signed = bits as i32;
            return (signed ^ (signed >> 31) & i32::MAX).into();
        }
        let negative = !self.is_unsigned() && bits & self.sign_bit() != 0;
        if !self.is_float() {
            return if negative { bits | !self.mask() } else { bits } as i128;
        }
        let magnitude = match self {
            // The integer bit adds nothing to the order, but a pseudo-denormal's lifts it.
            Self::F80 => {
                let x = F80::from_bits(bits);
                (i128::from(x.biased_exponent().saturating_sub(1)) << 63)
                    + i128::from(x.significand())
            }
            _ => (bits & !self.sign_bit()) as i128,
        };
        if negative { !magnitude } else { magnitude }
    }

    /// The value at `ordinal`. Past either end of the type, it wraps.
    #[inline]
    pub fn at_ordinal(self, ordinal: i128) -> Bits {
        if self == Self::F32 {
            // The mapping is its own inverse.
            return (self.ordinal(ordinal as Bits) as u32).into();
        }
        if !self.is_float() {
            return ordinal as Bits & self.mask();
        }
        let magnitude = if ordinal < 0 { !ordinal } else { ordinal } as Bits;
        if self == Self::F80 {
            let exponent = (magnitude >> 63) as u16;
            let significand = (magnitude as u64) << 1 >> 1 | u64::from(exponent != 0) << 63;
            return F80::from_parts(ordinal < 0, exponent, significand).to_bits();
        }
        (magnitude | if ordinal < 0 { self.sign_bit() } else { 0 }) & self.mask()
    }

    /// The value `steps` places above `bits`.
    #[inline]
    pub fn step(self, bits: Bits, steps: i128) -> Bits {
        self.at_ordinal(self.ordinal(bits) + steps)
    }

    /// Every value of the type, NaNs included.
    pub fn everything(self) -> Interval {
        let (low, high) = match self {
            _ if self.is_float() => (self.mask(), self.mask() >> 1),
            _ if self.is_unsigned() => (0, self.mask()),
            _ => (self.sign_bit(), self.mask() >> 1),
        };
        Interval { ty: self, low: self.ordinal(low), high: self.ordinal(high) }
    }

    /// Raw bits, with every digit of the type.
    pub fn hex(self, bits: Bits) -> String {
        let mut text = Vec::new();
        self.write_hex(bits, &mut text);
        String::from_utf8_lossy(&text).into_owned()
    }

    /// As [`Type::hex`], for the paths that print millions of values.
    pub fn write_hex(self, bits: Bits, out: &mut Vec<u8>) {
        out.extend(b"0x");
        let digits = (0..2 * self.size()).rev().map(|place| (bits >> (4 * place)) as usize % 16);
        out.extend(digits.map(|digit| b"0123456789abcdef"[digit]));
    }

    /// The shortest decimal that reads back as the same value.
    pub fn decimal(self, bits: Bits) -> String {
        match self {
            Self::F32 => format!("{:?}", f32::from_bits(bits as u32)),
            Self::F64 => format!("{:?}", f64::from_bits(bits as u64)),
            Self::F80 if F80::from_bits(bits).class() == Class::Unsupported => "unsupported".into(),
            Self::F80 => F80::from_bits(bits).to_string(),
            _ => self.ordinal(bits).to_string(),
        }
    }

    /// Raw bits, then the decimal in brackets.
    pub fn show(self, bits: Bits) -> String {
        format!("{} ({})", self.hex(bits), self.decimal(bits))
    }

    /// Reads `0x…` as raw bits. Leading zeros may be left out.
    pub fn parse_hex(self, text: &str) -> Option<Bits> {
        let digits = hex_digits(text).filter(|digits| !digits.starts_with('+'))?;
        Bits::from_str_radix(digits, 16).ok().filter(|&bits| bits <= self.mask())
    }

    /// Reads `0x…` as raw bits, and anything else as a value.
    pub fn parse(self, text: &str) -> Result<Bits, String> {
        let text = text.trim();
        let parsed = match hex_digits(text) {
            // A short one is far more often an f64's bits than a denormal's.
            Some(digits) if self == Self::F80 && digits.len() != 20 => None,
            Some(_) => self.parse_hex(text),
            None if self.is_float() => self.parse_float(text),
            None => self.parse_integer(text),
        };
        parsed.ok_or_else(|| {
            let value = match self.is_float() {
                true => "a number within its range".into(),
                false => format!("a whole number in {}", self.everything()),
            };
            let (text, digits) = (excerpt(text), 2 * self.size());
            format!(
                "`{text}` is not a valid {self}: expected {value}, or `0x` and {digits} hex digits"
            )
        })
    }

    fn parse_float(self, text: &str) -> Option<Bits> {
        let bits = match self {
            Self::F32 => text.parse::<f32>().ok()?.to_bits().into(),
            Self::F64 => text.parse::<f64>().ok()?.to_bits().into(),
            _ => text.parse::<F80>().ok()?.to_bits(),
        };
        let overflowed = self.widen(bits).is_infinite() && !text.contains(['i', 'I']);
        (!overflowed).then_some(bits)
    }

    fn parse_integer(self, text: &str) -> Option<Bits> {
        let value = text.parse::<i64>().ok().or_else(|| {
            let whole = text.parse::<F80>().ok().map(|x| x.to_i64(Rounding::Chop));
            let whole = whole.filter(|whole| whole.flags.is_empty()).map(|whole| whole.value);
            whole.or_else(|| text.to_ascii_lowercase().parse::<bool>().ok().map(i64::from))
        })?;
        let all = self.everything();
        (all.low..=all.high).contains(&value.into()).then(|| self.at_ordinal(value.into()))
    }
}

fn hex_digits(text: &str) -> Option<&str> {
    text.strip_prefix("0x").or_else(|| text.strip_prefix("0X"))
}

/// The start of a user's text, safe to print in a message.
pub fn excerpt(text: &str) -> String {
    let mut start = printable(&text.chars().take(80).collect::<String>());
    if text.chars().nth(80).is_some() {
        start.push('…');
    }
    start
}

/// `text` without the control characters that a terminal would act on.
pub fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n' && c != '\t', "\u{fffd}")
}

/// Reads a control word, and refuses one that unmasks an exception.
pub fn parse_control_word(text: &str) -> Result<ControlWord, String> {
    let bits = Type::U16.parse(text).map_err(|_| {
        format!("`{}` is not a control word: expected one such as 0x007f", excerpt(text))
    })?;
    let control = ControlWord::from_bits(bits as u16);
    if control.masks_all_exceptions() {
        return Ok(control);
    }
    Err(format!(
        "control word {control} unmasks an exception, which is not supported: its low six bits must be set"
    ))
}

/// The values from one end to the other, both included, as ordinals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interval {
    pub ty: Type,
    pub low: i128,
    pub high: i128,
}

impl Interval {
    pub fn new(ty: Type, low: Bits, high: Bits) -> Result<Self, String> {
        if [low, high].iter().any(|&end| !ty.widen(end).is_finite() && !ty.widen(end).is_infinite())
        {
            return Err("both ends of a range must be numbers".into());
        }
        let interval = Self { ty, low: ty.ordinal(low), high: ty.ordinal(high) };
        if interval.low > interval.high {
            return Err(format!("the range {interval} is empty: put the lower end first"));
        }
        Ok(interval)
    }

    /// Whether the value lies inside. The two zeros count as one.
    #[inline]
    pub fn contains(self, bits: Bits) -> bool {
        let ordinal = self.ty.ordinal(bits);
        let inside = |ordinal| (self.low..=self.high).contains(&ordinal);
        let other_zero = self.ty.is_float() && (ordinal == 0 || ordinal == -1) && inside(!ordinal);
        let supported = self.ty != Type::F80 || F80::from_bits(bits).class() != Class::Unsupported;
        supported && (inside(ordinal) || other_zero)
    }

    pub fn ends(self) -> [Bits; 2] {
        [self.low, self.high].map(|ordinal| self.ty.at_ordinal(ordinal))
    }
}

impl std::fmt::Display for Interval {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let [low, high] = self.ends().map(|end| self.ty.decimal(end));
        write!(f, "{low}..{high}")
    }
}
