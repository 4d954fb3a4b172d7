//! Answers two questions about dice games on the GPU or on vector CPU, and checks each answer against a plain
//! reference implementation.
//!
//! - [`monopoly_odds`]: where does a Monopoly token end up?
//! - [`yut_answer`]: given the rolls in advance, what is the best score in dice yut?
//!
//! Neither prints anything. A result that fails its check comes back as [`Error::Mismatch`], never as an answer.

#![deny(unsafe_code)]

mod bench;
mod board;
mod cli;
mod control;
mod cpu;
mod document;
mod engine;
mod error;
mod gpu;
mod monopoly;
mod pace;
mod random;
mod report;
mod text;
mod verify;
mod yut;

pub use board::Board;
pub use engine::{Backend, Check, Options};
pub use error::{Error, Mismatch};
pub use monopoly::job::Sampling;
pub use monopoly::monopoly_odds;
pub use monopoly::odds::{Odds, SquareOdds};
pub use yut::puzzle::{YutAnswer, YutRules};
pub use yut::yut_answer;

/// For this package's own binary, tests and benchmarks. Not part of the API: any release may change it.
#[doc(hidden)]
#[cfg(not(doc))]
pub mod internal {
    pub use crate::cli::run_command_line;
    pub use crate::control::Control;
    pub use crate::cpu::{Cpu, CpuPath};
    pub use crate::engine::{Engine, Processor};
    pub use crate::gpu::{Gpu, Shader, adapters};
    pub use crate::monopoly::gpu::{Home, shader as monopoly_shader};
    pub use crate::monopoly::tally::Span;
    pub use crate::monopoly::walkers::Walkers;
    pub use crate::random::{Dice, Generator, Purpose, Roller};
    pub use crate::verify::boards::scattered;
    pub use crate::verify::stream::shader as known_answers_shader;
    pub use crate::yut::cpu::halves::Halves;
    pub use crate::yut::gpu::search::{GpuSearch, STEPS_PER_ROUND, shader as yut_shader};
    pub use crate::yut::gpu::split::{Subtree, split};
    pub use crate::yut::input::RollReader;
    pub use crate::yut::puzzle::Detail;
    pub use crate::yut::solver::Solver;
    pub use crate::yut::trials::{TELLING, random_puzzles};
}
