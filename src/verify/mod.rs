//! The trials that prove an engine right on this machine.

pub mod boards;
mod soak;
pub mod stream;

pub use soak::soak;

use crate::board::Board;
use crate::control::Control;
use crate::engine::{Check, Engine};
use crate::error::{Culprit, Difference, Mismatch, Result};
use crate::monopoly::check::walk_checked;
use crate::monopoly::exact_odds;
use crate::monopoly::gpu::Home;
use crate::monopoly::job::{Job, Sampling};
use crate::monopoly::run::Simulation;
use crate::monopoly::tally::Span;
use crate::monopoly::walkers::Walkers;
use crate::text::{plural, with_commas};
use crate::yut::puzzle::{Detail, YutRules};
use crate::yut::solver::Solver;
use crate::yut::trials::{TELLING, random_puzzles};

const SEED: u64 = 0x0123_4567_89ab_cdef;

pub struct Trial {
    pub name: &'static str,
    kind: Kind,
}

enum Kind {
    Stream,
    /// Bit for bit against the reference.
    Walk {
        board: fn() -> Result<Board>,
        rules: &'static str,
        span: Span,
        home: Option<Home>,
    },
    /// Sampled odds against the solved ones.
    Odds,
    /// Subtree by subtree on a GPU, puzzle by puzzle elsewhere.
    Yut {
        rules: YutRules,
        detail: Detail,
        length: usize,
    },
    /// As a large batch runs: a whole tree to a thread on a GPU, and from the table on the CPU.
    YutBatch,
}

pub fn trials() -> Vec<Trial> {
    // Ragged on purpose: in the middle of a group, of a pack, of a workgroup and of a random word.
    const USUAL: Span = Span { walkers: 1_000_003..1_001_240, burn_in: 13, rolls: 310 };
    const LONG: Span = Span { walkers: u32::MAX - 3..u32::MAX, burn_in: 4099, rolls: 70_001 };
    const MANY: Span = Span { walkers: 5..40_006, burn_in: 2, rolls: 21 };
    let (euler, us) = (|| Board::load("euler"), || Board::load("us"));
    let walk = |board: fn() -> Result<Board>, rules: &'static str| Kind::Walk { board, rules, span: USUAL, home: None };
    let sized = |span: Span, home: Option<Home>| Kind::Walk { board: us, rules: "", span, home };
    let yut = |pieces: u8, finished_may_pass: bool, detail: Detail, length: usize| Kind::Yut {
        rules: YutRules { pieces, finished_may_pass },
        detail,
        length,
    };
    let trials = [
        ("stream", Kind::Stream),
        ("euler", walk(euler, "")),
        ("fixed-decks", walk(euler, "dice=2d4 decks=fixed max_actions=1")),
        ("random-decks", walk(us, "decks=random doubles=0")),
        ("stay-in-jail", walk(us, "jail=stay")),
        ("freeing-double", walk(us, "jail=stay freeing_double_counts=true doubles=2 dice=2d3")),
        ("three-dice", walk(euler, "dice=3d6 doubles=1")),
        ("long-walkers", sized(LONG, None)),
        // A software adapter would not otherwise run the table as a real GPU does.
        ("many-walkers", sized(MANY, Some(Home::Workgroup))),
        ("two-squares", walk(|| Board::parse(boards::TWO_SQUARES), "dice=1d20")),
        ("large-board", walk(|| Board::parse(boards::LARGE), "")),
        (
            "card-chains",
            walk(|| boards::scattered(1, 23, &[1, 7, 15, 16]), "dice=2d2 doubles=8 jail_clears_doubles=false"),
        ),
        ("uneven-draws", walk(|| boards::scattered(2, 60, &[59, 3, 33]), "dice=2d11 decks=random max_actions=3")),
        ("largest-board", walk(|| boards::scattered(3, 256, &[64; 4]), "dice=4d100 doubles=8 jail=stay")),
        ("odds", Kind::Odds),
        ("yut-best", yut(4, false, Detail::Line, 10)),
        ("yut-count", yut(4, false, Detail::Games, 10)),
        ("yut-six-pieces", yut(6, false, Detail::Games, 8)),
        ("yut-passing", yut(2, true, Detail::Games, 16)),
        ("yut-batch", Kind::YutBatch),
    ];
    trials.map(|(name, kind)| Trial { name, kind }).into()
}

impl Trial {
    /// Runs the trial, or just one `walker` of it, and says what was compared.
    pub fn run(&self, engine: &Engine, walker: Option<u32>) -> Result<String> {
        let engine = Engine { check: Check::Full, ..engine.clone() };
        match &self.kind {
            Kind::Stream => stream::known_answers(&engine),
            Kind::Walk { board, rules, span, home } => {
                let board = board()?.with_rules(rules.split_whitespace())?;
                let span = walker.map_or(span.clone(), |walker| span.only(walker));
                let mut walkers = Walkers::with_table_in(*home, &engine, &board, SEED, span.count())?;
                walk_checked(&mut walkers, &span, &Control::default())?;
                Ok(format!(
                    "{}, {} rolls, bit for bit",
                    plural(span.count().into(), "walker"),
                    with_commas(span.work())
                ))
            }
            Kind::Odds => odds_against_exact(&engine, walker),
            Kind::YutBatch => yut_as_in_a_batch(&engine),
            Kind::Yut { rules, detail, length } => {
                let telling = TELLING.iter().filter(|_| *length == 10).map(|(rolls, _)| rolls.to_vec());
                let puzzles: Vec<Vec<u8>> = telling.chain(random_puzzles(SEED, *length)).take(16).collect();
                Solver::new(&engine, *rules, *detail)?.solve(&puzzles)?;
                let how = if engine.gpu().is_some() { "subtree by subtree" } else { "against every game" };
                Ok(format!("{} puzzles of {length} rolls, {how}", puzzles.len()))
            }
        }
    }
}

fn yut_as_in_a_batch(engine: &Engine) -> Result<String> {
    let (rules, puzzles) = (YutRules::default(), TELLING.map(|(rolls, _)| rolls.to_vec()));
    if engine.gpu().is_none() {
        let mut solver = Solver::new(engine, rules, Detail::Score)?;
        solver.build_table();
        solver.solve(&puzzles)?;
    } else {
        for detail in [Detail::Line, Detail::Games] {
            let mut solver = Solver::new(engine, rules, detail)?;
            puzzles.iter().try_for_each(|rolls| solver.solve_subtree(rolls, &[]).map(drop))?;
        }
    }
    Ok(format!("{} puzzles of 10 rolls, solved as in a large batch", puzzles.len()))
}

fn odds_against_exact(engine: &Engine, walker: Option<u32>) -> Result<String> {
    /// The seed is fixed, so a sound engine always passes; this far out, a change of seed would almost never fail it.
    const TOLERATED_ERRORS: f64 = 5.0;
    let board = Board::load("us")?.with_rules(["decks=random"])?;
    let job = Job::new(board, &Sampling { rolls: Some(1 << 24), seed: SEED, ..Sampling::default() })?;
    if let Some(walker) = walker {
        let span =
            Span { walkers: 0..0, burn_in: job.size.burn_in, rolls: job.size.rolls / u64::from(job.size.walkers) };
        walk_checked(&mut Walkers::new(engine, &job.board, SEED, 1)?, &span.only(walker), &Control::default())?;
        return Ok(format!("walker {walker}, bit for bit"));
    }
    let sampled =
        Simulation::new(&job, &Engine { check: Check::Sample, ..engine.clone() }, None)?.finish(&Control::default())?;
    let solved = exact_odds(&job.board, &Sampling::default(), Check::Sample, false)?;
    let differences = sampled.squares.iter().filter_map(|square| {
        let (found, expected) = (sampled.share(square.index), solved.share(square.index));
        let too_far = (found - expected).abs() > TOLERATED_ERRORS * square.std_error.unwrap_or(0.0);
        Difference::between(format_args!("square {}", square.index), found, expected).filter(|_| too_far)
    });
    Mismatch::check(differences, engine, || ("sampled odds stray from the exact ones".into(), Culprit::WholeRun))?;
    Ok(format!("{} rolls, within {TOLERATED_ERRORS} standard errors of exact", with_commas(job.size.rolls)))
}
