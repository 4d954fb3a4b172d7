//! Solves a batch of yut puzzles, with their numbers of games and their best lines.

use dicewalk::{Control, Error, Options, Simulator, YutDetail, YutRules};

fn main() -> Result<(), Error> {
    let puzzles = [vec![5, 2], vec![1, 2, 3, 4, 1, 2, 3, 4, 1, 2]];
    let (rules, mut simulator) = (YutRules::default(), Simulator::open(&Options::default())?);
    let answers = simulator.yut(&puzzles, rules, YutDetail::Games, &Control::default())?;

    for (rolls, answer) in puzzles.iter().zip(answers) {
        let (best, games) = (answer.best.unwrap_or_default(), answer.games().unwrap_or_default());
        println!("{rolls:?}: the best of {games} games scores {best}");
        for played in answer.moves(rolls, rules) {
            println!("  piece {} moves from {} to {}", played.piece, played.from, played.to);
        }
    }
    Ok(())
}
