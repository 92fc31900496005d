//! The whole unit: its registers, and every instruction with exceptions masked.
//!
//! ```
//! use pc24::fpu::{Eflags, Fpu, Instruction};
//!
//! let mut fpu = Fpu::new(pc24::ControlWord::PC24);
//! for [opcode, modrm] in [[0xd9, 0xe8], [0xd9, 0xfe]] { // fld1; fsin
//!     let instruction = Instruction::decode(opcode, modrm).unwrap();
//!     fpu.execute(instruction, &mut [], &mut Eflags::default());
//! }
//! assert_eq!(format!("{:?}", fpu.st(0)), "3ffe:d76aa47848677021");
//! ```

mod decode;
mod eflags;
mod environment;
mod execute;
mod instruction;
mod memory;
mod state;

pub use eflags::Eflags;
pub use environment::Layout;
pub use instruction::{Comparison, Condition, Function, Instruction, Needs, Operation, Source};
pub use memory::Format;
pub use state::Fpu;
