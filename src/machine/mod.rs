//! One interpreter, and the arithmetics that plug into it.

mod alu;
mod core;
pub mod defects;
mod ending;
mod fault;
#[cfg(all(feature = "host", target_arch = "x86_64"))]
pub mod host;
mod interpreter;
pub mod mistaken;
mod trace;

use pc24::fpu::{Eflags, Fpu};
use pc24::{ControlWord, StatusWord};

pub use self::ending::{Ending, Outcome, Stop};
pub use self::fault::describe_stop;
pub use self::interpreter::Machine;
pub use self::trace::{Moment, Trace};
use crate::sequence::X87;

/// What runs the x87 instructions. The interpreter does everything else.
pub trait Arithmetic {
    /// Starts a case: `fninit`, `fldcw`, and +0 in every register.
    fn reset(&mut self, control: ControlWord);

    /// `memory` is exactly the memory operand. A control word in it masks every exception.
    fn execute(&mut self, x87: &X87, memory: &mut [u8], eflags: &mut Eflags);

    fn words(&mut self) -> (ControlWord, StatusWord);

    /// The whole state, for traces.
    fn snapshot(&mut self) -> Fpu;

    /// `cvttsd2si`.
    fn truncate(&mut self, x: f64) -> i32 {
        pc24::cvttsd2si(x)
    }
}

/// The model.
impl Arithmetic for Fpu {
    #[inline(always)]
    fn reset(&mut self, control: ControlWord) {
        *self = Self::new(control);
    }

    #[inline(always)]
    fn execute(&mut self, x87: &X87, memory: &mut [u8], eflags: &mut Eflags) {
        Self::execute(self, x87.instruction(), memory, eflags);
    }

    #[inline(always)]
    fn words(&mut self) -> (ControlWord, StatusWord) {
        (self.control(), self.status())
    }

    fn snapshot(&mut self) -> Fpu {
        self.clone()
    }
}

impl Arithmetic for &mut dyn Arithmetic {
    fn reset(&mut self, control: ControlWord) {
        (**self).reset(control);
    }

    fn execute(&mut self, x87: &X87, memory: &mut [u8], eflags: &mut Eflags) {
        (**self).execute(x87, memory, eflags);
    }

    fn words(&mut self) -> (ControlWord, StatusWord) {
        (**self).words()
    }

    fn snapshot(&mut self) -> Fpu {
        (**self).snapshot()
    }

    fn truncate(&mut self, x: f64) -> i32 {
        (**self).truncate(x)
    }
}
