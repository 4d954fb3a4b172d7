//! Watches a run from another thread, cancels it half way, and resumes it from its checkpoint.

use std::time::Duration;

use dicewalk::{Board, Control, Options, Sampling, Simulator};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (board, mut simulator) = (Board::load("euler")?, Simulator::open(&Options::default())?);
    let mut sampling = Sampling::default();
    sampling.rolls = Some(2_000_000_000);
    let checkpoint = std::env::temp_dir().join(format!("dicewalk-example-{}.json", std::process::id()));

    let control = Control::default().with_checkpoint(&checkpoint);
    let watcher = control.clone();
    std::thread::spawn(move || {
        while watcher.progress() < 0.5 {
            std::thread::sleep(Duration::from_millis(1));
        }
        watcher.cancel();
    });
    let odds = simulator.monopoly(&board, &sampling, &control)?;
    println!("stopped at {:.0}%; complete: {}", 100.0 * control.progress(), odds.is_complete());

    let control = Control::default().with_checkpoint(&checkpoint).on_note(|note| println!("{note}"));
    let odds = simulator.monopoly(&board, &sampling, &control)?;
    println!("complete: {}; the modal string is {}", odds.is_complete(), odds.modal().unwrap_or_default());
    Ok(std::fs::remove_file(checkpoint)?)
}
