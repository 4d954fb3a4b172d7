//! The yut board.
//!
//! Squares 1 to 20 are the ring, 21 to 23 the way in from its 10, 24 and 25 the way in from its 20, 26 to 28 the way in
//! from its 30, and 29 to 31 the centre and the way out.

pub type Square = u8;

pub const START: Square = 0;
pub const FORTY: Square = 20;
pub const CENTRE: Square = 29;
pub const FINISH: Square = 32;
pub const SQUARES: usize = FINISH as usize + 1;

/// The number on a square.
pub const fn score(square: Square) -> u32 {
    match square {
        START | FINISH => 0,
        1..=FORTY => 2 * square as u32,
        _ => [13, 16, 19, 22, 24, 28, 27, 26, 25, 30, 35][(square - FORTY - 1) as usize],
    }
}

/// The square after this one, for a piece that is passing through.
pub const fn next(square: Square) -> Square {
    match square {
        FORTY | FINISH => FINISH,
        23 | 25 => CENTRE,
        31 => FORTY,
        _ => square + 1,
    }
}

/// The square after this one, for a piece whose move begins here.
pub const fn first_step(square: Square) -> Square {
    match square {
        5 => 21,
        10 => 24,
        15 => 26,
        _ => next(square),
    }
}

pub fn name(square: Square) -> String {
    match square {
        START => "start".into(),
        FINISH => "finish".into(),
        1..=FORTY => score(square).to_string(),
        _ => format!("inner {}", score(square)),
    }
}
