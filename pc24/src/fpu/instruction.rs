//! What the instructions are.

use super::{Format, Layout};
use crate::Constant;

/// Where an operand comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// ST(i).
    Register(u8),
    /// The memory operand.
    Memory(Format),
    /// A constant: the loads, and the zero of `ftst`.
    Constant(Constant),
}

/// An operation on a destination and a source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    /// destination + source
    Add,
    /// destination × source
    Multiply,
    /// destination − source
    Subtract,
    /// source − destination
    SubtractReversed,
    /// destination / source
    Divide,
    /// source / destination
    DivideReversed,
}

/// How a comparison treats quiet NaNs, and where its answer goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Comparison {
    /// A quiet NaN raises nothing, as in `fucom`.
    pub quiet: bool,
    /// The answer goes to EFLAGS, as in `fcomi`, not to the condition codes.
    pub to_eflags: bool,
}

/// What `fcmov` tests.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Condition {
    /// CF
    Below,
    /// ZF
    Equal,
    /// CF or ZF
    BelowOrEqual,
    /// PF
    Unordered,
}

/// An instruction whose operands are ST0, or ST0 and ST1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each is named after its mnemonic")]
pub enum Function {
    Fchs,
    Fabs,
    Fsqrt,
    Frndint,
    Fscale,
    Fxtract,
    Fprem,
    Fprem1,
    Fsin,
    Fcos,
    Fsincos,
    Fptan,
    Fpatan,
    F2xm1,
    Fyl2x,
    Fyl2xp1,
}

impl Function {
    /// Whether it is one of the eight whose last bits differ between vendors.
    pub const fn is_transcendental(self) -> bool {
        self.is_trigonometric() || self.pops() || matches!(self, Self::F2xm1)
    }

    /// Whether its operand is an angle, which must be below 2^63.
    #[inline(always)]
    pub const fn is_trigonometric(self) -> bool {
        matches!(self, Self::Fsin | Self::Fcos | Self::Fsincos | Self::Fptan)
    }

    /// Whether ST1 is an operand.
    #[inline(always)]
    pub const fn reads_st1(self) -> bool {
        self.pops() || matches!(self, Self::Fscale | Self::Fprem | Self::Fprem1)
    }

    /// Whether it leaves one register fewer.
    #[inline(always)]
    pub const fn pops(self) -> bool {
        matches!(self, Self::Fpatan | Self::Fyl2x | Self::Fyl2xp1)
    }

    /// Whether it leaves one register more.
    #[inline(always)]
    pub const fn pushes(self) -> bool {
        matches!(self, Self::Fxtract | Self::Fsincos | Self::Fptan)
    }
}

/// One x87 instruction. The address of its memory operand is the caller's business.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
#[allow(missing_docs, reason = "the variants describe their fields")]
pub enum Instruction {
    /// `fld`, `fild`, `fbld` and the constant loads.
    Load(Source),
    /// `fst`, `fist`, `fbstp` and their popping forms. `fisttp` truncates.
    Store { format: Format, pop: bool, truncate: bool },
    /// `fst st(i)` and `fstp st(i)`.
    Copy { to: u8, pop: bool },
    /// The alias `D9 D8+i` of `fstp st(i)`, which only pops when ST0 is empty.
    CopyUnchecked { to: u8 },
    /// `fadd` and its kin, into ST(`destination`).
    Arithmetic { operation: Operation, destination: u8, source: Source, pop: bool },
    /// `fcom`, `fucom`, `ficom`, `fcomi`, `ftst` and their popping forms.
    Compare { source: Source, how: Comparison, pops: u8 },
    /// An instruction with implied operands.
    Function(Function),
    /// `fxch`.
    Exchange(u8),
    /// `fcmov`: moves when the condition's value is `when`.
    ConditionalMove { from: u8, condition: Condition, when: bool },
    /// `fxam`.
    Examine,
    /// `ffree` and `ffreep`.
    Free { register: u8, pop: bool },
    /// `fincstp` (1) and `fdecstp` (7): the register that becomes the top.
    Rotate(u8),
    /// `fldcw`.
    LoadControl,
    /// `fnstcw`.
    StoreControl,
    /// `fnstsw`. For `fnstsw ax`, the caller moves the two bytes to AX.
    StoreStatus,
    /// `fldenv` and `frstor`.
    LoadState(Layout),
    /// `fnstenv` and `fnsave`.
    StoreState(Layout),
    /// `fnclex`.
    ClearExceptions,
    /// `fninit`.
    Initialize,
    /// `fnop`, and the 8087's and 80287's `fneni`, `fndisi` and `fnsetpm`.
    Nothing,
}

/// Which registers an instruction needs to be in use or empty, one bit each from ST0 up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Needs {
    pub(super) checked: u8,
    pub(super) in_use: u8,
}

impl Instruction {
    /// What the stack must be like for there to be no stack fault. See [`Fpu::meets`](super::Fpu::meets).
    #[inline(always)]
    pub fn needs(self) -> Needs {
        let [first, second] = self.reads().map(|index| index.map_or(0, |index| 1 << (index % 8)));
        let in_use = first | second;
        let pushed = u8::from(self.pushes()) << 7;
        // `fld st(7)` needs its register both ways, which no stack can meet.
        Needs { checked: in_use ^ pushed, in_use }
    }

    /// Whether it is one of the eight whose last bits differ between vendors.
    pub const fn is_transcendental(self) -> bool {
        matches!(self, Self::Function(function) if function.is_transcendental())
    }

    /// The size in bytes of the memory operand, or 0.
    #[inline(always)]
    pub const fn memory_size(self) -> usize {
        match self {
            Self::Store { format, .. } => format.size(),
            Self::LoadControl | Self::StoreControl | Self::StoreStatus => 2,
            Self::LoadState(layout) | Self::StoreState(layout) => layout.size(),
            _ => match self.source() {
                Some(Source::Memory(format)) => format.size(),
                _ => 0,
            },
        }
    }

    /// Whether the memory operand is written, not read.
    #[inline(always)]
    pub const fn writes_memory(self) -> bool {
        matches!(
            self,
            Self::Store { .. } | Self::StoreControl | Self::StoreStatus | Self::StoreState(_)
        )
    }

    /// The operand that is loaded, or that is combined or compared with a register.
    #[inline(always)]
    pub const fn source(self) -> Option<Source> {
        match self {
            Self::Load(source) | Self::Arithmetic { source, .. } | Self::Compare { source, .. } => {
                Some(source)
            }
            _ => None,
        }
    }

    /// The registers that must not be empty.
    #[inline(always)]
    pub const fn reads(self) -> [Option<u8>; 2] {
        let source = match self.source() {
            Some(Source::Register(index)) => Some(index),
            _ => None,
        };
        match self {
            Self::Arithmetic { destination, .. } => [Some(destination), source],
            Self::Compare { .. }
            | Self::Store { .. }
            | Self::Copy { .. }
            | Self::CopyUnchecked { .. } => [Some(0), source],
            Self::Function(function) => {
                [Some(0), if function.reads_st1() { Some(1) } else { None }]
            }
            Self::Exchange(index) | Self::ConditionalMove { from: index, .. } => {
                [Some(0), Some(index)]
            }
            _ => [None, source],
        }
    }

    /// Whether it needs ST7 to be empty.
    #[inline(always)]
    pub const fn pushes(self) -> bool {
        match self {
            Self::Function(function) => function.pushes(),
            _ => matches!(self, Self::Load(_)),
        }
    }

    /// How many registers it pops.
    #[inline(always)]
    pub const fn pops(self) -> u8 {
        match self {
            Self::Store { pop, .. }
            | Self::Copy { pop, .. }
            | Self::Arithmetic { pop, .. }
            | Self::Free { pop, .. } => pop as u8,
            Self::CopyUnchecked { .. } => 1,
            Self::Compare { pops, .. } => pops,
            Self::Function(function) => function.pops() as u8,
            _ => 0,
        }
    }
}
