//! The compiled board as the shader's one table, and the constants that specialise the shader for it.
//!
//! The table has three parts: the landings of every pair of rolls, if the dice are small; the result of every landing,
//! by double or not, mode, and square plus roll; and a row of results for each draw in each streak.

use crate::board::MAX_DECKS;
use crate::board::rules::DeckOrder;
use crate::gpu::Shader;
use crate::monopoly::moves::{Draw, Fate, Mode, Moves, Step};
use crate::random;

/// WebGPU's default 16 KiB of workgroup memory, which is also the size of the uniform table.
pub const SMALL_TABLE_WORDS: usize = 4096;

/// Where the shader reads the table from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Home {
    /// Best on a GPU, where each lane of a wave reads a different word.
    Workgroup = 0,
    /// Best on software adapters. Many GPUs would serve these reads one lane at a time.
    Uniform = 1,
    /// For tables too large for either.
    Storage = 2,
}

pub struct Table<'a> {
    moves: &'a Moves,
    modes: Vec<Mode>,
    landings_at: usize,
    /// Where each draw's rows begin.
    rows_at: Vec<usize>,
    /// Where each deck's draws begin.
    decks_at: [usize; MAX_DECKS],
    pub words: Vec<u32>,
}

impl<'a> Table<'a> {
    pub fn new(moves: &'a Moves) -> Self {
        let landings_at = if moves.dice.rolls_per_word() >= 4 { moves.dice.outcomes().pow(2) as usize } else { 0 };
        let rows_at = vec![0; moves.draws.len()];
        let mut table = Self { moves, modes: moves.modes(), landings_at, rows_at, decks_at: [0; _], words: Vec::new() };

        // Only free tokens draw.
        let drawing_modes: Vec<Mode> = table.modes.iter().copied().filter(|mode| mode.tries == 0).collect();
        let mut draws = Vec::new();
        let mut next_row = landings_at + 2 * table.states();
        for deck in 0..MAX_DECKS {
            table.decks_at[deck] = next_row;
            for (number, draw) in moves.draws_from(deck) {
                table.rows_at[number] = next_row.next_multiple_of(row_length(draw));
                next_row = table.rows_at[number] + drawing_modes.len() * row_length(draw);
                draws.push(number);
            }
        }

        let mut words: Vec<u32> = (0..landings_at as u32).map(|pair| table.landings_of_pair(pair)).collect();
        for (double, &mode) in [false, true].into_iter().flat_map(|double| table.modes.iter().map(move |m| (double, m)))
        {
            words.extend(moves.landings.iter().map(|&fate| match moves.step(mode, double) {
                Step::ToJail(mode) => table.result(Fate::Rest(moves.jail), mode),
                Step::Forward(mode) => table.result(fate, mode),
            }));
        }
        for number in draws {
            for &mode in &drawing_modes {
                words.resize(table.result(Fate::Draw(number as u16), mode) as usize, 0);
                words.extend(moves.draws[number].fates.iter().map(|&fate| table.result(fate, mode)));
            }
        }
        Self { words, ..table }
    }

    fn landings(&self) -> usize {
        self.moves.landings.len()
    }

    fn states(&self) -> usize {
        self.modes.len() * self.landings()
    }

    fn bins(&self) -> usize {
        if self.states() <= SMALL_TABLE_WORDS / 4 { self.states() } else { self.moves.squares }
    }

    fn landings_of_pair(&self, pair: u32) -> u32 {
        let dice = self.moves.dice;
        let landing = |outcome: u32| {
            let roll = dice.roll_numbered(outcome);
            (self.landings_at + usize::from(roll.double) * self.states()) as u32 + roll.total - dice.count
        };
        landing(pair / dice.outcomes()) | landing(pair % dice.outcomes()) << 16
    }

    fn result(&self, fate: Fate, mode: Mode) -> u32 {
        let mode_number = self.moves.mode_number(mode);
        match fate {
            Fate::Rest(square) => (mode_number * self.landings()) as u32 + u32::from(square),
            Fate::Jailed => self.result(Fate::Rest(self.moves.jail), self.moves.jailed(mode)),
            Fate::Draw(number) => {
                let number = usize::from(number);
                (self.rows_at[number] + mode_number * row_length(&self.moves.draws[number])) as u32
            }
        }
    }

    /// The words of `dealt` that a walker needs.
    pub fn cards_dealt(&self) -> usize {
        if self.moves.deck_order == DeckOrder::Random { 0 } else { self.moves.deck_sizes.iter().sum() }
    }

    pub fn shader(&self, preferred: Home) -> Shader {
        let (moves, dice) = (self.moves, self.moves.dice);
        let home = if self.words.len() + self.bins() <= SMALL_TABLE_WORDS { preferred } else { Home::Storage };
        let size = |deck: usize| moves.deck_sizes.get(deck).copied().unwrap_or(1);
        let constants = [
            ("SQUARES", moves.squares),
            ("DICE", dice.count as usize),
            ("SIDES", dice.sides as usize),
            ("ROLLS_PER_WORD", dice.rolls_per_word() as usize),
            ("PAIR_OUTCOMES", self.landings_at),
            ("WORD_OUTCOMES", dice.per_word().outcomes as usize),
            ("LANDINGS", self.landings()),
            ("STATES", self.states()),
            ("TABLE_HOME", home as usize),
            ("WORKGROUP_TABLE_WORDS", if home == Home::Workgroup { self.words.len() } else { 1 }),
            ("DECKS", moves.deck_sizes.len()),
            ("DECK_ORDER", moves.deck_order as usize),
            ("DECK_0_SIZE", size(0)),
            ("DECK_1_SIZE", size(1)),
            ("DECK_2_SIZE", size(2)),
            ("DECK_3_SIZE", size(3)),
            ("DECK_1_AT", self.decks_at[1]),
            ("DECK_2_AT", self.decks_at[2]),
            ("DECK_3_AT", self.decks_at[3]),
            ("PACKED_DECKS", moves.deck_sizes.iter().all(|&size| size <= 16).into()),
            ("CHAINS_CARDS", moves.chains_cards().into()),
            ("BINS", self.bins()),
        ];
        Shader {
            source: [random::SHADER, include_str!("../../../shaders/monopoly.wgsl")].concat(),
            constants: constants.map(|(name, value)| (name, value as f64)).into(),
            entry_points: &["start", "walk"],
        }
    }
}

/// A power of two, so that the shader can extract a card and add it to its row in one instruction.
fn row_length(draw: &Draw) -> usize {
    draw.fates.len().next_power_of_two()
}
