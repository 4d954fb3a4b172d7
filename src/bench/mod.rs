//! Measuring an engine's steady rate. Every timed result is checked, outside the timing.

mod record;

use std::time::Instant;

pub use record::{BenchComparison, BenchRecord, Measurement};

use crate::board::Board;
use crate::control::Control;
use crate::engine::{Check, Engine, Processor};
use crate::error::Result;
use crate::monopoly::check::{compare, walk_checked};
use crate::monopoly::tally::{Span, Tally};
use crate::monopoly::walkers::Walkers;
use crate::text::name_of;
use crate::verify::boards::LARGE;
use crate::yut::check::agreement;
use crate::yut::puzzle::{Detail, YutAnswer, YutRules};
use crate::yut::solver::Solver;
use crate::yut::trials::random_puzzles;

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Workload {
    #[value(name = "monopoly-2d6")]
    Monopoly2d6,
    #[value(name = "monopoly-2d4")]
    Monopoly2d4,
    MonopolyLarge,
    YutBest,
    YutCount,
}

/// Work that can be made any size, run again and again, and checked.
trait Work {
    type Output;

    /// Sets the size, in whatever steps suit the work. Returns false if it can be no larger.
    fn resize(&mut self, size: u64) -> bool;
    fn run(&mut self) -> Result<Self::Output>;
    /// The right output, by a run that is checked against the reference.
    fn expected(&mut self) -> Result<Self::Output>;
    /// Fails unless the outputs agree, and returns how many of the workload's units they hold.
    fn confirm(&mut self, found: &Self::Output, expected: &Self::Output) -> Result<f64>;
}

/// Times `repeats` runs of about `seconds` each.
pub fn measure(engine: &Engine, workload: Workload, repeats: u32, seconds: f64) -> Result<Measurement> {
    let timer = Timer { engine, workload, repeats, seconds, start: Instant::now() };
    let board = match workload {
        Workload::Monopoly2d6 => Board::load("euler")?,
        Workload::Monopoly2d4 => Board::load("euler")?.with_rules(["dice=2d4"])?,
        Workload::MonopolyLarge => Board::parse(LARGE)?,
        Workload::YutBest => return timer.time(&mut Puzzles::new(engine, Detail::Score)?, "puzzles/s"),
        Workload::YutCount => return timer.time(&mut Puzzles::new(engine, Detail::Games)?, "games/s"),
    };
    let walkers = Walkers::new(&Engine { check: Check::Sample, ..engine.clone() }, &board, 0, u32::MAX)?;
    timer.time(&mut Walks { walkers, span: Span { walkers: 0..1, burn_in: 0, rolls: 2048 } }, "rolls/s")
}

struct Timer<'a> {
    engine: &'a Engine,
    workload: Workload,
    repeats: u32,
    seconds: f64,
    start: Instant,
}

impl Timer<'_> {
    fn time(&self, work: &mut impl Work, unit: &str) -> Result<Measurement> {
        // Some drivers compile a shader only at its first dispatch, so the smallest run counts as compiling.
        work.run()?;
        let compile_seconds = self.start.elapsed().as_secs_f64();
        self.warm_up(work)?;
        let expected = work.expected()?;

        let meter = || self.engine.gpu().map(|gpu| *gpu.meter()).unwrap_or_default();
        let (before, mut rates, mut wall_seconds) = (meter(), Vec::new(), 0.0);
        for _ in 0..self.repeats {
            let (found, seconds) = timed(work)?;
            rates.push(work.confirm(&found, &expected)? / seconds);
            wall_seconds += seconds;
        }
        rates.sort_by(f64::total_cmp);
        let (after, repeats) = (meter(), f64::from(self.repeats));
        Ok(Measurement {
            workload: name_of(&self.workload),
            engine: self.engine.info(),
            unit: unit.into(),
            median: (rates[(rates.len() - 1) / 2] + rates[rates.len() / 2]) / 2.0,
            min: rates[0],
            max: rates[rates.len() - 1],
            repeats: self.repeats,
            compile_seconds,
            wall_seconds: wall_seconds / repeats,
            device_seconds: self.engine.gpu().and(after.device_seconds_since(&before)).map(|total| total / repeats),
            ..Measurement::default()
        })
    }

    /// Grows the work until a run takes about as long as it should.
    fn warm_up(&self, work: &mut impl Work) -> Result<()> {
        let mut size = 1;
        while work.resize(size) {
            let room = self.seconds / timed(work)?.1;
            size = (size as f64 * room.min(4.0)).max(1.0) as u64;
            if room < 3.0 {
                work.resize(size);
                break;
            }
        }
        Ok(())
    }
}

fn timed<W: Work>(work: &mut W) -> Result<(W::Output, f64)> {
    let start = Instant::now();
    Ok((work.run()?, start.elapsed().as_secs_f64()))
}

struct Walks<'a> {
    walkers: Walkers<'a>,
    span: Span,
}

impl Work for Walks<'_> {
    type Output = Tally;

    fn resize(&mut self, size: u64) -> bool {
        self.span.walkers.end = (size * u64::from(self.walkers.width())).try_into().unwrap_or(u32::MAX);
        self.span.walkers.end < u32::MAX
    }

    fn run(&mut self) -> Result<Tally> {
        self.walkers.walk(&self.span, &Control::default())
    }

    fn expected(&mut self) -> Result<Tally> {
        walk_checked(&mut self.walkers, &self.span, &Control::default())
    }

    fn confirm(&mut self, found: &Tally, expected: &Tally) -> Result<f64> {
        compare(&mut self.walkers, &self.span, found, expected, &Control::default())?;
        Ok(found.rolls() as f64)
    }
}

struct Puzzles {
    solver: Solver,
    puzzles: Vec<Vec<u8>>,
}

impl Puzzles {
    fn new(engine: &Engine, detail: Detail) -> Result<Self> {
        let mut solver = Solver::new(&Engine { check: Check::Off, ..engine.clone() }, YutRules::default(), detail)?;
        solver.build_table();
        Ok(Self { solver, puzzles: vec![vec![1]] })
    }
}

impl Work for Puzzles {
    type Output = Vec<YutAnswer>;

    fn resize(&mut self, size: u64) -> bool {
        const MOST: u64 = 1 << 18;
        self.puzzles = random_puzzles(0, 10).take(size.min(MOST) as usize).collect();
        size < MOST
    }

    fn run(&mut self) -> Result<Vec<YutAnswer>> {
        self.solver.solve(&self.puzzles)
    }

    fn expected(&mut self) -> Result<Vec<YutAnswer>> {
        let engine = Engine::new(Processor::Cpu, &self.solver.engine.cpu, Check::Sample);
        Solver::new(&engine, self.solver.rules, self.solver.detail)?.solve(&self.puzzles)
    }

    fn confirm(&mut self, found: &Vec<YutAnswer>, expected: &Vec<YutAnswer>) -> Result<f64> {
        for ((rolls, found), expected) in self.puzzles.iter().zip(found).zip(expected) {
            agreement(&self.solver.engine, self.solver.rules, rolls, found, expected)?;
        }
        Ok(found.iter().map(|answer| answer.games.map_or(1.0, |games| games.all as f64)).sum())
    }
}
