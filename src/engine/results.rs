//! What an engine makes of a batch.

use crate::machine::{Ending, Outcome};
use crate::value::Bits;

/// One engine's answer to one case.
#[derive(Clone, Copy, Debug)]
pub struct Answer<'a> {
    pub ending: Ending,
    /// In declared order. They are zero unless the case finished.
    pub outputs: &'a [Bits],
}

#[derive(Debug, Default)]
pub struct Results {
    width: usize,
    endings: Vec<Ending>,
    outputs: Vec<Bits>,
}

impl Results {
    /// Makes room for `len` cases of `width` outputs, none of them run.
    pub fn reset(&mut self, len: usize, width: usize) {
        self.width = width;
        self.endings.clear();
        self.endings.resize(len, Ending::default());
        self.outputs.clear();
        self.outputs.resize(len * width, 0);
    }

    #[inline]
    pub fn answer(&self, index: usize) -> Answer<'_> {
        Answer {
            ending: self.endings[index],
            outputs: &self.outputs[index * self.width..][..self.width],
        }
    }

    pub fn run_count(&self) -> u64 {
        self.endings.iter().filter(|ending| ending.outcome != Outcome::NotRun).count() as u64
    }

    /// Records a case: `run` fills its outputs and says how it ended.
    #[inline(always)]
    pub fn record(&mut self, index: usize, run: impl FnOnce(&mut [Bits]) -> Ending) {
        self.endings[index] = run(&mut self.outputs[index * self.width..][..self.width]);
    }
}
