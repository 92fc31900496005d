//! This CPU's x87 as an arithmetic. All of the crate's `unsafe` is here.
//!
//! No byte of a sequence is ever executed. Each x87 instruction is run by calling one stub in a
//! table that is fixed at build time, on a bounce buffer that any operand fits in.
//!
//! The guest's x87 state stays in the CPU from one stub to the next, because saving and restoring
//! it would cost ten times the instruction. Rust's rules for `asm!` ask each block to leave the
//! x87 as it found it; [`Host`] keeps that promise over its lifetime instead. That is sound while
//! nothing in between uses the x87, and on x86-64 the compiler never does: the interpreter's only
//! calls out are to `memcpy` and the allocator.

#![allow(unsafe_code, reason = "running instructions on the CPU is this module's job")]

use std::arch::{asm, global_asm};
use std::marker::PhantomData;

use pc24::fpu::{Comparison, Eflags, Fpu, Instruction, Layout};
use pc24::{ControlWord, StatusWord};

use super::Arithmetic;
use crate::sequence::{Program, X87};

const STUB_BYTES: usize = 8;

// One stub for each escape opcode and ModRM byte. Among the memory forms only those that address
// [rax] are ever called: base 0 as it is, and base 1 with a 16-bit operand size.
global_asm!(
    ".pushsection .text",
    ".balign 64",
    "{table}:",
    ".set x87diff_stub, 0",
    ".rept 2048",
    ".if (x87diff_stub & 0xc7) == 1",
    ".byte 0x66, 0xd8 + (x87diff_stub >> 8), x87diff_stub & 0x38",
    ".elseif (x87diff_stub & 0xc7) == 0 || (x87diff_stub & 0xc0) == 0xc0",
    ".byte 0xd8 + (x87diff_stub >> 8), x87diff_stub & 0xff",
    ".else",
    "ud2",
    ".endif",
    "ret",
    ".balign {stub_bytes}, 0xcc",
    ".set x87diff_stub, x87diff_stub + 1",
    ".endr",
    ".popsection",
    ".globl {table}",
    table = sym X87DIFF_STUBS,
    stub_bytes = const STUB_BYTES,
);

unsafe extern "C" {
    static X87DIFF_STUBS: u8;
}

type Image = [u8; Layout::FULL.size()];

/// Exclusive use of this thread's x87. Dropping it puts the caller's state back.
pub struct Host {
    callers_state: Image,
    bounce: Image,
    /// Whether a case could see what an earlier one left in the registers.
    scrub: bool,
    /// The state lives in one thread's registers.
    thread_bound: PhantomData<*const ()>,
}

fn save() -> Image {
    let mut image = [0; _];
    // SAFETY: `fnsave` writes 108 bytes, the size of `image`, and raises nothing.
    unsafe { asm!("fnsave [{}]", in(reg) &raw mut image, options(nostack, preserves_flags)) };
    image
}

fn restore(image: &Image) {
    // SAFETY: `frstor` reads 108 bytes, and every caller passes an image that `save` made.
    unsafe { asm!("frstor [{}]", in(reg) image, options(nostack, preserves_flags, readonly)) };
}

impl Host {
    pub fn enter(program: &Program) -> Self {
        let scrub = program.reveals_empty_registers();
        Self { callers_state: save(), bounce: [0; _], scrub, thread_bound: PhantomData }
    }

    /// Zeroes the registers for every case, as a trace needs.
    pub fn scrubbing(mut self) -> Self {
        self.scrub = true;
        self
    }

    #[inline(always)]
    fn call(&mut self, stub: *const u8) {
        // SAFETY: `stub` is one valid x87 instruction and `ret`: an `X87` exists only for encodings
        // that both iced-x86 and pc24 decode. It touches at most 108 bytes at RAX, and cannot
        // trap, since every control word that is loaded masks all exceptions.
        unsafe { asm!("call {}", in(reg) stub, inout("rax") &raw mut self.bounce => _) };
    }

    /// Moves an operand of a size that the compiler knows, which is far quicker than `memcpy`.
    #[inline(always)]
    fn bounce<const N: usize>(&mut self, stub: *const u8, memory: &mut [u8], writes: bool) {
        if writes {
            self.call(stub);
            memory[..N].copy_from_slice(&self.bounce[..N]);
        } else {
            self.bounce[..N].copy_from_slice(&memory[..N]);
            self.call(stub);
        }
    }

    #[cold]
    fn move_state(&mut self, stub: *const u8, x87: &X87, memory: &mut [u8]) {
        let (Instruction::LoadState(layout) | Instruction::StoreState(layout)) = x87.instruction()
        else {
            unreachable!("no other operand has this size");
        };
        self.bounce[..memory.len()].copy_from_slice(memory);
        self.call(if layout.wide { stub } else { stub.wrapping_add(STUB_BYTES) });
        if x87.writes_memory() {
            // They would tell where the stubs are.
            self.bounce[layout.pointers()].fill(0);
            memory.copy_from_slice(&self.bounce[..memory.len()]);
        }
    }
}

fn call_with_eflags(stub: *const u8, eflags: &mut Eflags) {
    let mut bits = u64::from(eflags.to_bits());
    // SAFETY: as in `Host::call`, for `fcmov` and `fcomi`, which touch no memory. `to_bits` sets
    // arithmetic flags only, so the trap, direction and alignment flags stay clear.
    unsafe {
        asm!("push {0}", "popfq", "call {1}", "pushfq", "pop {0}", inout(reg) bits, in(reg) stub)
    };
    *eflags = Eflags::from_bits(bits as u32);
}

impl Drop for Host {
    fn drop(&mut self) {
        restore(&self.callers_state);
    }
}

impl Arithmetic for Host {
    #[inline(always)]
    fn reset(&mut self, control: ControlWord) {
        let control = control.with_exceptions_masked().bits();
        if self.scrub {
            // SAFETY: eight loads fit on the stack that `fninit` has emptied.
            unsafe {
                asm!("fninit", ".rept 8", "fldz", ".endr", options(nostack, nomem, preserves_flags))
            };
        }
        // SAFETY: `fldcw` reads the two bytes of `control`, which masks every exception.
        unsafe {
            asm!("fninit", "fldcw [{}]", in(reg) &control, options(nostack, readonly, preserves_flags))
        };
    }

    #[inline(always)]
    fn execute(&mut self, x87: &X87, memory: &mut [u8], eflags: &mut Eflags) {
        let [opcode, modrm] = x87.encoding();
        let index = usize::from(opcode % 8) << 8 | usize::from(modrm);
        let stub = (&raw const X87DIFF_STUBS).wrapping_add(index * STUB_BYTES);
        match (x87.memory_size(), x87.instruction()) {
            (4, _) => self.bounce::<4>(stub, memory, x87.writes_memory()),
            (
                0,
                Instruction::ConditionalMove { .. }
                | Instruction::Compare { how: Comparison { to_eflags: true, .. }, .. },
            ) => {
                call_with_eflags(stub, eflags);
            }
            (0, _) => self.call(stub),
            (2, _) => self.bounce::<2>(stub, memory, x87.writes_memory()),
            (8, _) => self.bounce::<8>(stub, memory, x87.writes_memory()),
            (10, _) => self.bounce::<10>(stub, memory, x87.writes_memory()),
            _ => self.move_state(stub, x87, memory),
        }
    }

    #[inline(always)]
    fn words(&mut self) -> (ControlWord, StatusWord) {
        let mut control = 0_u16;
        let status: u16;
        // SAFETY: `fnstcw` writes the two bytes of `control`. Neither instruction changes the x87.
        unsafe {
            asm!("fnstcw [{}]", "fnstsw ax", in(reg) &raw mut control, out("ax") status, options(nostack, preserves_flags))
        };
        (ControlWord::from_bits(control), StatusWord::from_bits_retain(status))
    }

    fn snapshot(&mut self) -> Fpu {
        let mut image = save();
        restore(&image);
        let mut fpu = Fpu::default();
        fpu.execute(Instruction::LoadState(Layout::FULL), &mut image, &mut Eflags::default());
        fpu
    }

    fn truncate(&mut self, x: f64) -> i32 {
        use std::arch::x86_64::{_mm_cvttsd_si32, _mm_set_sd};
        // SAFETY: every x86-64 CPU has SSE2.
        unsafe { _mm_cvttsd_si32(_mm_set_sd(x)) }
    }
}
