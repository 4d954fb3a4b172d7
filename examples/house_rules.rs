//! Runs several jobs on one simulator: how do house rules change the time spent in jail?

use dicewalk::{Board, Control, Error, Options, Sampling, Simulator};

const JAIL: usize = 10;

fn main() -> Result<(), Error> {
    let mut simulator = Simulator::open(&Options::default())?;
    let control = Control::default().on_note(|note| eprintln!("{note}"));
    let mut sampling = Sampling::default();
    sampling.precision = Some(0.01);

    for (rule, value) in [("jail", "pay"), ("jail", "stay"), ("doubles", "0")] {
        let mut board = Board::load("us")?;
        board.set_rule(rule, value)?;
        let odds = simulator.monopoly(&board, &sampling, &control)?;
        let share = odds.squares()[JAIL].probability.unwrap_or_default();
        println!("{rule}={value}: {:.2}% of rolls end in jail", 100.0 * share);
    }
    Ok(())
}
