//! Guest memory: where things are, and which bytes a sequence may touch.
//!
//! Stored witnesses hold code that was assembled for these addresses, so they must not move.
//! The pages in use differ in their low bits, which keeps them apart in Unicorn's TLB.

use std::ops::Range;

use iced_x86::Register;

use super::Names;
use crate::limits::STACK_BYTES;

/// Absolute places lie below this.
pub const USER_END: u32 = 0xdfff_f000;
pub const CODE: u32 = 0xe000_0000;
/// Where a finished case jumps to. Unicorn's harness begins here.
pub const EXIT: u32 = 0xe004_1000;
/// Names without a place.
const DATA: u32 = 0xe020_4000;
/// The gaps between them make an overrun a fault.
const DATA_STRIDE: u32 = 32;
/// The initial ESP. It points at a return address that ends the case.
pub const STACK_TOP: u32 = 0xe1f0_8800;
/// How far a name may be from its register.
pub const REACH: u32 = 0x40_0000;

/// The address of the `index`th name that has no place in memory.
pub(super) fn data_address(index: usize) -> u32 {
    DATA + DATA_STRIDE * index as u32
}

/// The value that `register` starts with, if names are placed relative to it.
pub fn base_address(register: Register) -> u32 {
    match register {
        Register::ESP => STACK_TOP,
        _ => 0xe300_9800 + 0x0100_1000 * register.number() as u32,
    }
}

/// A run of accessible bytes, and where it lies in the interpreter's flat image.
#[derive(Clone, Copy, Debug)]
pub struct Region {
    pub address: u32,
    pub size: u32,
    pub offset: u32,
}

impl Region {
    #[inline(always)]
    fn locate(self, address: u32, size: usize) -> Option<usize> {
        let inside = address.wrapping_sub(self.address) as usize;
        (inside + size <= self.size as usize).then_some(self.offset as usize + inside)
    }
}

/// The stack and the declared names.
#[derive(Debug)]
pub struct MemoryMap {
    /// First in the image, so that all that a case can change is one span at the image's end.
    stack: Region,
    others: Vec<Region>,
}

impl MemoryMap {
    pub(super) fn new(names: &Names) -> Self {
        let declared =
            names.variables().map(|name| name.address..name.address + name.ty.size() as u32);
        let mut spans: Vec<Range<u32>> =
            declared.chain(std::iter::once(STACK_TOP - STACK_BYTES..STACK_TOP + 4)).collect();
        spans.sort_by_key(|span| span.start);
        spans.dedup_by(|next, merged| {
            let touches = next.start <= merged.end;
            if touches {
                merged.end = merged.end.max(next.end);
            }
            touches
        });
        spans.sort_by_key(|span| !span.contains(&STACK_TOP));
        let mut end = 0;
        let mut others: Vec<_> = (spans.into_iter())
            .map(|span| {
                let (size, offset) = (span.end - span.start, end);
                end += size;
                Region { address: span.start, size, offset }
            })
            .collect();
        Self { stack: others.remove(0), others }
    }

    /// The image offset of `size` bytes at `address`, if all of them are accessible.
    #[inline(always)]
    pub fn locate(&self, address: u32, size: usize) -> Option<usize> {
        match self.stack.locate(address, size) {
            None => self.locate_named(address, size),
            on_stack => on_stack,
        }
    }

    #[cold]
    fn locate_named(&self, address: u32, size: usize) -> Option<usize> {
        let after = self.others.partition_point(|region| region.address <= address);
        self.others[..after].last()?.locate(address, size)
    }

    pub fn stack(&self) -> Region {
        self.stack
    }

    pub fn regions(&self) -> impl Iterator<Item = Region> {
        std::iter::once(self.stack).chain(self.others.iter().copied())
    }

    pub fn image_size(&self) -> usize {
        self.regions().map(|region| region.size as usize).sum()
    }
}
