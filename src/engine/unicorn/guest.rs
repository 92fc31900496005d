//! A Unicorn instance, and loading one sequence after another into it.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;

use anyhow::{Result, anyhow};
use unicorn_engine::{Arch, Mode, Prot, TlbEntry, TlbType, UcHookId, Unicorn, uc_error};

use super::harness::{CELLS, CELLS_BYTES, Harness};
use crate::cases::Batch;
use crate::engine::Results;
use crate::sequence::layout::CODE;

const PAGE: u32 = 4096;
const CODE_BYTES: u32 = 1 << 20;
/// Unicorn never frees translated code, so an instance is replaced after this many loads.
const MOST_LOADS: u32 = 256;

pub(super) fn failed(error: uc_error) -> anyhow::Error {
    anyhow!("Unicorn failed: {error:?}")
}

/// How the guest's memory is reached.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tuning {
    /// As Unicorn comes. Its TLB takes every page for code, and checks each store for
    /// self-modification.
    Stock,
    /// Through a TLB that knows data from code, which makes a store about six times cheaper.
    DataPages,
}

pub struct Guest {
    pub(super) unicorn: Unicorn<'static, ()>,
    pages: BTreeSet<u32>,
    loaded: Option<Arc<Harness>>,
    loads: u32,
    /// Hooks on the targets of backward jumps, which stop the run when `laps` is used up.
    watchdogs: Vec<UcHookId>,
    laps: Rc<Cell<u64>>,
    cells: Vec<u8>,
}

/// Lends this thread's instance, since making one takes as long as thousands of cases.
pub(super) fn with_shared<T>(work: impl FnOnce(&mut Guest) -> Result<T>) -> Result<T> {
    thread_local!(static SHARED: RefCell<Option<Guest>> = const { RefCell::new(None) });
    SHARED.with_borrow_mut(|shared| {
        let kept = shared.take().filter(|guest| guest.loads < MOST_LOADS);
        work(shared.insert(kept.map_or_else(|| Guest::new(Tuning::DataPages), Ok)?))
    })
}

impl Guest {
    pub fn new(tuning: Tuning) -> Result<Self> {
        let build = || {
            let mut unicorn = Unicorn::new(Arch::X86, Mode::MODE_32)?;
            // With no exits listed, only `hlt` ends a run, and nothing is retranslated for it.
            unicorn.ctl_exits_enable()?;
            unicorn.mem_map(CODE.into(), CODE_BYTES.into(), Prot::ALL)?;
            unicorn.mem_map(CELLS.into(), CELLS_BYTES.into(), Prot::READ | Prot::WRITE)?;
            if tuning == Tuning::DataPages {
                unicorn.ctl_set_tlb_type(TlbType::VIRTUAL)?;
                unicorn.add_tlb_hook(1, 0, |_, page, _| {
                    let is_code = (CODE..CODE + CODE_BYTES).contains(&(page as u32));
                    Some(TlbEntry {
                        paddr: page,
                        perms: Prot::READ | if is_code { Prot::EXEC } else { Prot::WRITE },
                    })
                })?;
            }
            Ok(unicorn)
        };
        let unicorn = build().map_err(failed)?;
        Ok(Self {
            unicorn,
            pages: BTreeSet::new(),
            loaded: None,
            loads: 0,
            watchdogs: Vec::new(),
            laps: Rc::default(),
            cells: Vec::new(),
        })
    }

    fn load(&mut self, harness: &Arc<Harness>) -> Result<(), uc_error> {
        if self.loaded.as_ref().is_some_and(|loaded| Arc::ptr_eq(loaded, harness)) {
            return Ok(());
        }
        let program = &harness.sequence.program;
        for region in program.memory.regions() {
            for page in region.address / PAGE..=(region.address + region.size - 1) / PAGE {
                if self.pages.insert(page) {
                    self.unicorn.mem_map(
                        (page * PAGE).into(),
                        PAGE.into(),
                        Prot::READ | Prot::WRITE,
                    )?;
                }
            }
        }
        let stack = program.memory.stack();
        self.unicorn.mem_write(stack.address.into(), &vec![0; stack.size as usize])?;
        self.watchdogs.drain(..).try_for_each(|hook| self.unicorn.remove_hook(hook))?;
        let targets = program
            .listing
            .iter()
            .map(|listed| (listed.decoded.near_branch_target(), listed.decoded.ip()));
        let backward: BTreeSet<_> = targets
            .filter(|&(target, from)| (1..=from).contains(&target))
            .map(|(target, _)| target)
            .collect();
        for target in backward {
            let laps = self.laps.clone();
            self.watchdogs.push(self.unicorn.add_block_hook(
                target,
                target,
                move |unicorn, _, _| {
                    if laps.replace(laps.get().saturating_sub(1)) == 0 {
                        let _ = unicorn.emu_stop();
                    }
                },
            )?);
        }
        self.unicorn.mem_write(CODE.into(), &harness.code)?;
        if let Some(previous) = self.loaded.replace(harness.clone()) {
            self.unicorn
                .ctl_remove_cache(CODE.into(), u64::from(CODE) + previous.code.len() as u64)?;
        }
        self.loads += 1;
        Ok(())
    }

    /// Runs as many cases as fit the harness. Says whether all finished; if not, none is recorded.
    pub fn run(
        &mut self,
        harness: &Arc<Harness>,
        batch: &Batch,
        wanted: &[usize],
        results: &mut Results,
    ) -> Result<bool> {
        self.load(harness).map_err(failed)?;
        let used =
            harness.write_cells(&mut self.cells, wanted.iter().map(|&index| batch.case(index)));
        self.unicorn.mem_write(CELLS.into(), &self.cells[..used]).map_err(failed)?;
        // One lap more than the limit, so that the stepper's own count stops a case first.
        self.laps.set(wanted.len() as u64 * u64::from(harness.sequence.step_limit + 1));
        let ran = self.unicorn.emu_start(harness.entry.into(), 0, 0, 0);
        self.unicorn.mem_read(CELLS.into(), &mut self.cells[..used]).map_err(failed)?;
        let reached_end = self.cells[..4] == self.cells[4..8];
        if ran.is_err() || !reached_end {
            // A case that went astray may have left anything behind.
            self.loads = MOST_LOADS;
            return Ok(false);
        }
        for (position, &index) in wanted.iter().enumerate() {
            results.record(index, |outputs| harness.read_row(&self.cells, position, outputs));
        }
        Ok(true)
    }
}
