//! The `gpu` engine: waves of walkers, each played in short dispatches. Twin of `shaders/monopoly.wgsl`.

mod table;

use std::ops::Range;
use std::sync::Arc;

pub use table::Home;
use table::{SMALL_TABLE_WORDS, Table};

use super::moves::Moves;
use super::tally::{GROUPS, Span, Tally};
use crate::board::Board;
use crate::control::Control;
use crate::error::Result;
use crate::gpu::{Binding, DISPATCH_SECONDS, Gpu, Kernel, Pending, Shader};
use crate::pace::Pace;

const WORKGROUP_SIZE: u32 = 256;
/// The walkers in one workgroup for each group.
pub const ROW_OF_WORKGROUPS: u32 = WORKGROUP_SIZE * GROUPS as u32;
const START_AND_WALK: Range<usize> = 0..2;
const WALK: Range<usize> = 1..2;
/// The size of the shader's `Walker`, with its padding.
const WALKER_WORDS: u64 = 20;
/// The device memory for one wave: half a million walkers on the standard board.
const WAVE_WORDS: u64 = 26 << 20;

/// Mesa 22 silently ends a thread's loops after 65,535 turns in all, and a roll can take about 25 of them. This limit
/// also keeps a dispatch's rolls under 2^32, which is what lets the host take differences of 32-bit counts.
const MAX_ROLLS_PER_DISPATCH: u64 = 2048;
/// A wave is kept small enough for dispatches of this many rolls, which makes saving its walkers cheap.
const USUAL_ROLLS: u64 = 512;

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Dispatch {
    seed: [u32; 2],
    first_walker: u32,
    walkers: u32,
    head_start: u32,
    head_end: u32,
    words: u32,
    tail: u32,
}

impl Dispatch {
    fn new(seed: u64, wave: &Span, rolls: &Range<u64>, rolls_per_word: u32) -> Self {
        let head_start = (rolls.start % u64::from(rolls_per_word)) as u32;
        let rolls = (rolls.end - rolls.start) as u32;
        let head = rolls.min((rolls_per_word - head_start) % rolls_per_word);
        Self {
            seed: [seed as u32, (seed >> 32) as u32],
            first_walker: wave.walkers.start,
            walkers: wave.count(),
            head_start,
            head_end: head_start + head,
            words: (rolls - head) / rolls_per_word,
            tail: (rolls - head) % rolls_per_word,
        }
    }
}

/// A dispatch on its way, and what it should come back with.
struct InFlight {
    pending: Pending,
    work: u64,
    counted: bool,
}

pub struct GpuWalkers {
    kernel: Kernel,
    pace: Pace,
    rolls_per_word: u32,
    slots: u32,
    /// The device's running counts, as last read.
    counts: Vec<u32>,
    squares: usize,
}

/// The shader exactly as a run on `board` specialises it.
pub fn shader(board: &Board, home: Home) -> Shader {
    Table::new(&Moves::compile(board)).shader(home)
}

impl GpuWalkers {
    /// Makes room for waves of up to `walkers`.
    pub fn new(gpu: &Arc<Gpu>, board: &Board, home: Option<Home>, walkers: u32) -> Result<Self> {
        let home = home.unwrap_or(if gpu.info.software { Home::Uniform } else { Home::Workgroup });
        let moves = Moves::compile(board);
        let table = Table::new(&moves);
        let cards = table.cards_dealt() as u64;
        let rows = (WAVE_WORDS / (WALKER_WORDS + cards) / u64::from(ROW_OF_WORKGROUPS)) as u32;
        let slots = rows.min(walkers.div_ceil(ROW_OF_WORKGROUPS)).max(1) * ROW_OF_WORKGROUPS;
        let mut small_table = table.words.clone();
        small_table.resize(SMALL_TABLE_WORDS, 0);
        let counts = vec![0; GROUPS * moves.squares];
        let bindings = [
            Binding::Uniform(&[0; size_of::<Dispatch>() / 4]),
            Binding::ReadOnly(&table.words),
            Binding::Uniform(&small_table),
            Binding::State(u64::from(slots) * WALKER_WORDS),
            Binding::State(u64::from(slots) * cards),
            Binding::Results(counts.len() as u64),
        ];
        Ok(Self {
            kernel: Kernel::new(gpu, &table.shader(home), &bindings)?,
            pace: Pace::new(DISPATCH_SECONDS, 1 << 20),
            rolls_per_word: moves.dice.rolls_per_word(),
            slots,
            counts,
            squares: moves.squares,
        })
    }

    pub fn walk(&mut self, seed: u64, span: &Span, control: &Control) -> Result<Tally> {
        let mut tally = Tally::new(self.squares);
        let mut in_flight = None;
        let mut waiting = span.clone();
        // Each dispatch is sent before the one ahead of it is read, so the device never waits for the host.
        while waiting.count() > 0 && control.proceed().is_ok() {
            let (wave, rest) = waiting.split(self.wave_size(span.life()));
            waiting = rest;
            let mut played = 0;
            while played < wave.life() && control.proceed().is_ok() {
                let phase_end = if played < wave.burn_in { wave.burn_in } else { wave.life() };
                let end = phase_end
                    .min(played + (self.pace.work() / u64::from(wave.count())).clamp(1, MAX_ROLLS_PER_DISPATCH));
                if let Some(earlier) = in_flight.replace(self.send(seed, &wave, played..end)?) {
                    self.receive(earlier, &mut tally, control)?;
                }
                played = end;
            }
        }
        if let Some(last) = in_flight {
            self.receive(last, &mut tally, control)?;
        }
        control.proceed().map(|()| tally)
    }

    fn wave_size(&self, life: u64) -> u32 {
        let fitting = (self.pace.work() / life.clamp(1, USUAL_ROLLS)).min(self.slots.into()) as u32;
        (fitting / ROW_OF_WORKGROUPS).max(1) * ROW_OF_WORKGROUPS
    }

    fn send(&mut self, seed: u64, wave: &Span, rolls: Range<u64>) -> Result<InFlight> {
        self.kernel.write(0, &[Dispatch::new(seed, wave, &rolls, self.rolls_per_word)])?;
        let entry_points = if rolls.start == 0 { START_AND_WALK } else { WALK };
        let workgroups = (wave.count().div_ceil(ROW_OF_WORKGROUPS) * GROUPS as u32).min(wave.count());
        Ok(InFlight {
            pending: self.kernel.send(entry_points, workgroups, self.counts.len())?,
            work: (rolls.end - rolls.start) * u64::from(wave.count()),
            counted: rolls.start >= wave.burn_in,
        })
    }

    fn receive(&mut self, dispatch: InFlight, tally: &mut Tally, control: &Control) -> Result<()> {
        let (counts, seconds) = self.kernel.receive(dispatch.pending)?;
        self.pace.record(dispatch.work, seconds);
        let mut added = Tally::new(self.squares);
        for (group, (now, before)) in (0..).zip(counts.chunks(self.squares).zip(self.counts.chunks(self.squares))) {
            for (added, (now, before)) in added.group_mut(group).iter_mut().zip(now.iter().zip(before)) {
                *added = now.wrapping_sub(*before).into();
            }
        }
        self.counts = counts;
        // The shader counts the burn-in too, so that a driver that cuts a loop short is always found out.
        super::check::total(added.rolls(), dispatch.work, &format_args!("gpu {}", self.kernel.gpu.info))?;
        if dispatch.counted {
            *tally += &added;
        }
        // Stopping waits until nothing is in flight, so that `counts` stays true.
        _ = control.advance(dispatch.work);
        Ok(())
    }
}
