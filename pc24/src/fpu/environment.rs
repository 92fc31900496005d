//! The images that `fnstenv` and `fnsave` write, in protected mode.

use core::ops::Range;

use super::Fpu;
use super::memory::{put, take};
use crate::{Class, ControlWord, F80, StatusWord};

const EMPTY_TAG: u16 = 3;

/// The shape of an image: seven fields, the first three being the control, status and tag words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    /// Each field takes four bytes, not two.
    pub wide: bool,
    /// The eight registers follow, as in `fnsave`.
    pub registers: bool,
}

impl Layout {
    /// The 108 bytes of a 32-bit `fnsave`.
    pub const FULL: Self = Self { wide: true, registers: true };

    /// The size in bytes.
    pub const fn size(self) -> usize {
        self.register(if self.registers { 8 } else { 0 })
    }

    /// The offset of field `index`.
    pub const fn field(self, index: usize) -> usize {
        index * if self.wide { 4 } else { 2 }
    }

    /// The offset of ST(`index`).
    pub const fn register(self, index: u8) -> usize {
        self.field(7) + 10 * index as usize
    }

    /// The bytes of the saved instruction and data pointers, which the model writes as zeros.
    pub const fn pointers(self) -> Range<usize> {
        self.field(3)..self.field(6) + 2
    }

    /// The offsets of the reserved 16-bit halves, which the CPU fills with ones.
    pub fn padding(self) -> impl Iterator<Item = usize> {
        [0, 1, 2, 6].into_iter().filter(move |_| self.wide).map(move |index| self.field(index) + 2)
    }

    /// The control, status and tag words in `image`.
    ///
    /// # Panics
    /// If `image` is shorter than [`Layout::size`].
    pub fn words(self, image: &[u8]) -> (ControlWord, StatusWord, u16) {
        let word = |index| u16::from_le_bytes(take(&image[self.field(index)..]));
        (ControlWord::from_bits(word(0)), StatusWord::from_bits_retain(word(1)), word(2))
    }
}

impl Fpu {
    /// The tag word, as `fnstenv` stores it.
    pub fn tag_word(&self) -> u16 {
        (0..8).fold(0, |word, index| {
            let tag = match self.st(index).class() {
                _ if self.is_empty(index) => EMPTY_TAG,
                Class::Normal => 0,
                Class::Zero => 1,
                _ => 2,
            };
            word | tag << (2 * self.physical(index))
        })
    }

    /// Loads a tag word. Only whether each tag says "empty" counts.
    pub fn set_tag_word(&mut self, word: u16) {
        for index in 0..8 {
            self.set_empty(index, word >> (2 * self.physical(index)) & EMPTY_TAG == EMPTY_TAG);
        }
    }

    pub(super) fn store_state(&mut self, layout: Layout, image: &mut [u8]) {
        let words = [self.control.bits(), self.status().bits(), self.tag_word()];
        for (index, word) in words.into_iter().enumerate() {
            put(&mut image[layout.field(index)..], word.to_le_bytes());
        }
        image[layout.pointers()].fill(0);
        layout.padding().for_each(|offset| put(&mut image[offset..], u16::MAX.to_le_bytes()));
        self.control = self.control.with_exceptions_masked();
        if layout.registers {
            for index in 0..8 {
                put(&mut image[layout.register(index)..], self.st(index).to_le_bytes());
            }
            self.initialize();
        }
    }

    pub(super) fn load_state(&mut self, layout: Layout, image: &[u8]) {
        let (control, status, tags) = layout.words(image);
        self.control = control.as_loaded();
        // The CPU derives these two from the masks.
        self.set_status(status - StatusWord::ERROR_SUMMARY - StatusWord::BUSY);
        if layout.registers {
            for index in 0..8 {
                self.set_st(index, F80::from_le_bytes(take(&image[layout.register(index)..])));
            }
        }
        self.set_tag_word(tags);
    }
}
