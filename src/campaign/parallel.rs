//! Numbered batches on several threads, with their results taken in order.
//!
//! The order is what makes a run's findings independent of the number of jobs.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc;
use std::thread;

use anyhow::Result;

use crate::interrupt;

/// Each thread makes a worker, which gives `None` once there are no more batches.
pub fn in_order<T: Send, Worker: FnMut(u64) -> Option<Result<T>>>(
    jobs: usize,
    make_worker: impl Fn() -> Worker + Sync,
    mut take: impl FnMut(T) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let (next, stop) = (AtomicU64::new(0), AtomicBool::new(false));
    let (sender, receiver) = mpsc::sync_channel(64 * jobs);
    let ended = thread::scope(|scope| {
        for sender in std::iter::repeat_n(sender, jobs) {
            let (next, stop, make_worker) = (&next, &stop, &make_worker);
            scope.spawn(move || {
                let mut worker = make_worker();
                while !stop.load(Relaxed) && !interrupt::requested() {
                    let index = next.fetch_add(1, Relaxed);
                    let Some(result) = worker(index) else { break };
                    stop.fetch_or(result.is_err(), Relaxed);
                    if sender.send((index, result)).is_err() {
                        break;
                    }
                }
            });
        }
        let (mut early, mut due) = (BTreeMap::new(), 0);
        for (index, result) in receiver {
            early.insert(index, result);
            while let Some(result) = early.remove(&due) {
                due += 1;
                // Leaving drops the receiver, which ends the workers.
                if take(result?)?.is_break() {
                    return Ok(());
                }
            }
        }
        Ok(())
    });
    ended.or_else(
        |error: anyhow::Error| {
            if error.is::<interrupt::Interrupted>() { Ok(()) } else { Err(error) }
        },
    )
}

/// Splits cases into batches that start small, so that first findings come at once, and then
/// double up to `largest`.
#[derive(Clone, Copy)]
pub struct Ramp {
    pub largest: u64,
}

impl Ramp {
    const SMALLEST: u64 = 256;

    /// The number of cases before batch `index`.
    fn before(self, index: u64) -> u64 {
        let smallest = Self::SMALLEST.min(self.largest);
        let growing = index.min((self.largest / smallest).ilog2().into());
        smallest * ((1 << growing) - 1) + (index - growing) * self.largest
    }

    /// The numbers of the cases in batch `index`, of `total` in all.
    pub fn batch(self, index: u64, total: u64) -> Option<std::ops::Range<u64>> {
        Some(self.before(index)..self.before(index + 1).min(total))
            .filter(|cases| !cases.is_empty())
    }
}
