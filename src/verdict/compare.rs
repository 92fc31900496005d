//! Comparison of bits. There is no tolerance anywhere.

use crate::engine::Answer;
use crate::sequence::{Grade, Names};
use crate::value::Bits;

/// The grade of the difference in outcome and outputs, if there is one.
#[inline(always)]
pub fn grade_outputs(names: &Names, a: Answer<'_>, b: Answer<'_>) -> Option<Grade> {
    if a.ending.outcome != b.ending.outcome {
        return Some(Grade::Stored);
    }
    if a.outputs.iter().zip(b.outputs).all(|(a, b)| a == b) {
        return None;
    }
    let pairs = names.outputs.iter().zip(a.outputs.iter().zip(b.outputs));
    pairs.filter(|(_, (a, b))| a != b).map(|(output, _)| output.grade).max()
}

/// As [`grade_outputs`], with the status and control words: all that a batch captures.
#[inline(always)]
pub fn grade_captured(names: &Names, a: Answer<'_>, b: Answer<'_>) -> Option<Grade> {
    let words_differ = a.ending.status != b.ending.status || a.ending.control != b.ending.control;
    grade_outputs(names, a, b).or(words_differ.then_some(Grade::Status))
}

/// As `grade_captured`, with the branches, for two runs of the interpreter.
#[inline(always)]
pub fn grade(names: &Names, a: Answer<'_>, b: Answer<'_>) -> Option<Grade> {
    if a.ending.path != b.ending.path { Some(Grade::Stored) } else { grade_captured(names, a, b) }
}

/// The first output of the highest grade that differs.
pub fn first_differing_output(names: &Names, a: &[Bits], b: &[Bits]) -> Option<usize> {
    (0..a.len())
        .rev()
        .filter(|&index| a[index] != b[index])
        .max_by_key(|&index| names.outputs[index].grade)
}
