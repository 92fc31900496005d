//! A register value with ordinary operators, for writing ports.

use core::cmp::Ordering;
use core::{fmt, ops};

use crate::{ControlWord, F80, Flagged, Rounding};

/// Where a [`Number`] gets its control word.
pub trait Mode: Copy {
    /// The control word that operations obey.
    fn control(self) -> ControlWord;
}

/// A control word that is fixed in the type.
#[derive(Clone, Copy, Debug, Default)]
pub struct Fixed<const BITS: u16>;

impl<const BITS: u16> Mode for Fixed<BITS> {
    #[inline]
    fn control(self) -> ControlWord {
        ControlWord::from_bits(BITS)
    }
}

/// A control word that is chosen at run time. An operator uses that of its left operand.
impl Mode for ControlWord {
    #[inline]
    fn control(self) -> ControlWord {
        self
    }
}

/// A value in an x87 register. Operators round as the control word says, and flags are dropped.
///
/// An `f32` operand stands for a `dword` in memory. `==` and `<` compare values.
#[derive(Clone, Copy, Debug, Default)]
pub struct Number<M> {
    value: F80,
    mode: M,
}

/// A register under control word `0x007f`.
pub type Pc24 = Number<Fixed<0x007f>>;
/// A register under control word `0x027f`.
pub type Pc53 = Number<Fixed<0x027f>>;
/// A register under control word `0x037f`.
pub type Pc64 = Number<Fixed<0x037f>>;

impl<M: Mode> Number<M> {
    /// A register that holds `value`, under `mode`.
    #[inline]
    pub fn new(value: F80, mode: M) -> Self {
        Self { value, mode }
    }

    /// Another register under the same mode, loaded from an f32.
    #[inline]
    pub fn load(self, x: f32) -> Self {
        self.holding(F80::from_f32(x))
    }

    /// Another register under the same mode, loaded from an integer.
    #[inline]
    pub fn load_integer(self, n: i64) -> Self {
        Self::new(F80::from_i64(n), self.mode)
    }

    /// All 80 bits.
    #[inline]
    pub fn to_f80(self) -> F80 {
        self.value
    }

    /// `fst dword`.
    #[inline]
    pub fn to_f32(self) -> f32 {
        self.value.to_f32(self.rounding()).value
    }

    /// `fst qword`.
    #[inline]
    pub fn to_f64(self) -> f64 {
        self.value.to_f64(self.rounding()).value
    }

    /// Stores to an f32 and loads it again, as a compiler does with a `float` variable.
    #[inline]
    pub fn spill(self) -> Self {
        self.load(self.to_f32())
    }

    /// A C cast to `int` through [`ftol`](crate::ftol).
    #[inline]
    pub fn ftol(self) -> i32 {
        crate::ftol(self.value) as i32
    }

    /// `fabs`.
    #[inline]
    pub fn abs(self) -> Self {
        Self::new(self.value.abs(), self.mode)
    }

    /// `fsqrt`.
    pub fn sqrt(self) -> Self {
        self.holding(self.value.sqrt(self.mode.control()))
    }

    /// `fsin`. The result keeps 64 bits. From 2^63 up, the operand is left as it is.
    pub fn sin(self) -> Self {
        self.value.sin(self.rounding()).map_or(self, |sine| self.holding(sine))
    }

    /// `fcos`. The result keeps 64 bits. From 2^63 up, the operand is left as it is.
    pub fn cos(self) -> Self {
        self.value.cos(self.rounding()).map_or(self, |cosine| self.holding(cosine))
    }

    /// `fpatan` with `self` as y. The result keeps 64 bits.
    pub fn atan2(self, x: Self) -> Self {
        self.holding(self.value.atan2(x.value, self.rounding()))
    }

    #[inline]
    fn rounding(self) -> Rounding {
        self.mode.control().rounding()
    }

    #[inline]
    fn holding(self, result: Flagged<F80>) -> Self {
        Self::new(result.value, self.mode)
    }
}

macro_rules! operator {
    ($Operator:ident $method:ident, $Assign:ident $assign:ident) => {
        impl<M: Mode> ops::$Operator for Number<M> {
            type Output = Self;

            #[inline]
            fn $method(self, other: Self) -> Self {
                self.holding(self.value.$method(other.value, self.mode.control()))
            }
        }

        impl<M: Mode> ops::$Operator<f32> for Number<M> {
            type Output = Self;

            #[inline]
            fn $method(self, other: f32) -> Self {
                self.$method(self.holding(F80::widen_f32(other)))
            }
        }

        impl<M: Mode> ops::$Operator<Number<M>> for f32 {
            type Output = Number<M>;

            #[inline]
            fn $method(self, other: Number<M>) -> Number<M> {
                other.holding(F80::widen_f32(self)).$method(other)
            }
        }

        impl<M: Mode, T> ops::$Assign<T> for Number<M>
        where
            Self: ops::$Operator<T, Output = Self>,
        {
            #[inline]
            fn $assign(&mut self, other: T) {
                *self = ops::$Operator::$method(*self, other);
            }
        }
    };
}

operator!(Add add, AddAssign add_assign);
operator!(Sub sub, SubAssign sub_assign);
operator!(Mul mul, MulAssign mul_assign);
operator!(Div div, DivAssign div_assign);

impl<M: Mode> ops::Neg for Number<M> {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self::new(-self.value, self.mode)
    }
}

impl<M: Mode> PartialOrd for Number<M> {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        self.value.compare_quiet(other.value).value
    }
}

impl<M: Mode> PartialOrd<f32> for Number<M> {
    #[inline]
    fn partial_cmp(&self, other: &f32) -> Option<Ordering> {
        self.partial_cmp(&self.load(*other))
    }
}

impl<M: Mode> PartialEq for Number<M> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.partial_cmp(other) == Some(Ordering::Equal)
    }
}

impl<M: Mode> PartialEq<f32> for Number<M> {
    #[inline]
    fn eq(&self, other: &f32) -> bool {
        *self == self.load(*other)
    }
}

impl<M: Mode + Default> From<F80> for Number<M> {
    fn from(value: F80) -> Self {
        Self::new(value, M::default())
    }
}

impl<M: Mode + Default> From<f32> for Number<M> {
    #[inline]
    fn from(x: f32) -> Self {
        F80::from_f32(x).value.into()
    }
}

impl<M: Mode + Default> From<f64> for Number<M> {
    fn from(x: f64) -> Self {
        F80::from_f64(x).value.into()
    }
}

impl<M: Mode + Default> From<i32> for Number<M> {
    fn from(n: i32) -> Self {
        F80::from_i64(n.into()).into()
    }
}

impl<M> fmt::Display for Number<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value.fmt(f)
    }
}
