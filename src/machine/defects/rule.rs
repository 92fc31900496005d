//! Unicorn's known defects, by name.

use serde::{Deserialize, Serialize};
use strum::{EnumMessage, VariantArray};

/// One defect of Unicorn 2.1.5. Its doc comment says exactly what Unicorn does instead, and its
/// message says when.
///
/// Rules that change values come first. Where several fire, the earliest here is named first.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    strum::Display,
    EnumMessage,
    VariantArray,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Rule {
    /// It uses whatever an empty register holds, and overwrites a full one.
    #[strum(message = "reading an empty register, or pushing onto a full stack")]
    NoStackFaults,
    /// The NaN is loaded without being quieted.
    #[strum(message = "`fld` of a signalling f32 or f64 NaN")]
    LoadKeepsSignalingNan,
    /// The NaN is stored without being quieted; if none of its payload fits, as the indefinite.
    #[strum(message = "`fst` of a signalling NaN to f32 or f64")]
    StoreKeepsSignalingNan,
    /// It loads the constant rounded to nearest.
    #[strum(message = "`fldpi`, `fldl2t`, `fldl2e`, `fldlg2` or `fldln2` under directed rounding")]
    ConstantsIgnoreRounding,
    /// It stores the largest integer, not the indefinite.
    #[strum(message = "`fisttp` to 32 or 64 bits of a NaN, or of a positive number too large")]
    FisttpSaturates,
    /// It converts to a saturated 64-bit integer, and stores that integer's sign and low 18 digits.
    #[strum(message = "`fbstp` of a value that rounds to −0, or has no 18-digit form")]
    FbstpThroughInteger,
    /// It adds or subtracts the significands modulo 2^64, which loses a carry or a borrow. If they
    /// cancel, the zero has the sign of the normal operand.
    #[strum(message = "add or subtract of a pseudo-denormal and a number below 2^-16381")]
    PseudoDenormalSumWraps,
    /// It orders the operands by their raw bits.
    #[strum(message = "comparing a pseudo-denormal with a number of exponent field 1")]
    PseudoDenormalComparesRaw,
    /// It returns the operand unchanged.
    #[strum(message = "`frndint` of the smallest pseudo-denormal")]
    FrndintKeepsPseudoDenormal,
    /// It takes the exponent field less the bias, and the significand field as it is.
    #[strum(message = "`fxtract` of anything but a zero or a normal number")]
    FxtractSplitsFields,
    /// A NaN in ST1 is copied as it is. Any other ST1 is saturated to a 32-bit integer.
    #[strum(message = "`fscale` by an infinity, a NaN or an unsupported encoding")]
    FscaleSaturatesPower,
    /// It rounds the result under precision control.
    #[strum(message = "`fscale` at 24- or 53-bit precision")]
    FscaleObeysPrecision,
    /// It returns the positive quiet NaN with no payload, and clears C0 to C3.
    #[strum(message = "`fprem` or `fprem1` whose operands, as doubles, have no remainder")]
    RemainderGivesPositiveNan,
    /// It divides, rounds, multiplies and subtracts in doubles, and goes partial from 53 bits.
    #[strum(message = "any other `fprem` or `fprem1`")]
    RemainderThroughDouble,
    /// It refuses an operand only if, as a double, it is beyond 2^63. So it sets C2 for an
    /// infinity, and computes with 2^63.
    #[strum(message = "`fsin`, `fcos`, `fsincos` or `fptan` of an infinity, or of about 2^63")]
    TrigRangeAsDouble,
    /// It takes the C library's `sin`, `cos` or `tan` of the operand as a double.
    #[strum(message = "`fsin`, `fcos`, `fsincos` or `fptan` below 2^63, or of a NaN")]
    TrigThroughDouble,
    /// It takes the C library's `atan2` of the operands as doubles.
    #[strum(message = "any `fpatan`")]
    FpatanThroughDouble,
    /// It takes the C library's `pow(2, x)` of the operand as a double, and subtracts 1.
    #[strum(message = "any `f2xm1`")]
    F2xm1ThroughDouble,
    /// It neither computes nor pops. It sets C2 and clears C0, C1 and C3.
    #[strum(message = "`fyl2x` or `fyl2xp1` whose argument, as a double, is not above zero")]
    LogarithmRefusesOperand,
    /// It computes `log(x) / log(2) * y` in doubles, with the C library; `fyl2xp1` adds 1 first.
    #[strum(message = "any other `fyl2x` or `fyl2xp1`")]
    LogarithmThroughDouble,

    /// The register gets the value, but stays tagged as empty.
    #[strum(message = "`fst` or `fstp` to an empty register")]
    CopyLeavesTagEmpty,
    /// It reports a NaN if the exponent field is all ones, and otherwise a normal number.
    #[strum(message = "`fxam` of an unsupported encoding")]
    FxamIgnoresIntegerBit,
    /// It leaves OF, SF and AF as they were.
    #[strum(message = "`fcomi` and its kin")]
    FcomiKeepsFlags,
    /// It sets C2 and clears C0, C1 and C3.
    #[strum(message = "`fsqrt` of anything with its sign bit set")]
    FsqrtSignSetsC2,
    /// It clears C0, C2 and C3 as well as C1.
    #[strum(message = "`fincstp` or `fdecstp`")]
    RotationClearsCodes,
    /// It keeps all 16 bits.
    #[strum(message = "loading a control word whose reserved bits are not as the CPU forces them")]
    ControlWordKeepsReservedBits,
    /// It keeps ES, and copies it to B.
    #[strum(message = "`fldenv` or `frstor` with ES set and every exception masked")]
    EnvironmentKeepsErrorSummary,
    /// It writes zeros in the reserved halves of the fields, not ones.
    #[strum(message = "32-bit `fnstenv` or `fnsave`")]
    EnvironmentPaddedWithZeros,
    /// It sets ZE whatever the dividend is.
    #[strum(message = "dividing a zero, an infinity, a NaN or an unsupported encoding by zero")]
    ZeroDivisorAlwaysFlagged,
    /// It sets none of IE, DE, ZE, OE, UE, PE and SF, except ZE in a division.
    #[strum(message = "any instruction that raises an exception")]
    NoExceptionFlags,
    /// It leaves C1 as it was.
    #[strum(message = "any instruction that reports its rounding in C1, or clears it")]
    C1Untouched,
}

impl Rule {
    pub fn trigger(self) -> &'static str {
        self.get_message().unwrap_or_default()
    }

    /// What Unicorn does instead.
    pub fn behaviour(self) -> String {
        self.get_documentation()
            .unwrap_or_default()
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RuleSet(u32);

impl RuleSet {
    pub const EMPTY: Self = Self(0);
    pub const ALL: Self = Self((1 << Rule::VARIANTS.len()) - 1);
    /// The rules that change values, not only the status, control and tag words or EFLAGS.
    pub const OF_VALUES: Self = Self((1 << Rule::CopyLeavesTagEmpty as u32) - 1);

    #[inline(always)]
    pub const fn with(self, rule: Rule) -> Self {
        Self(self.0 | 1 << rule as u32)
    }

    #[inline(always)]
    pub fn contains(self, rule: Rule) -> bool {
        self.with(rule) == self
    }

    pub fn intersection(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub fn len(self) -> u32 {
        self.0.count_ones()
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }
}

impl Iterator for RuleSet {
    type Item = Rule;

    #[inline]
    fn next(&mut self) -> Option<Rule> {
        let first = Rule::VARIANTS.get(self.0.trailing_zeros() as usize)?;
        self.0 &= self.0 - 1;
        Some(*first)
    }
}
