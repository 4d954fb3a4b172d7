//! The public API, as a program would use it.

use std::sync::{Arc, Mutex};

use dicewalk::{Backend, Board, Control, Error, Note, Odds, Options, Sampling, Shard, Simulator, YutDetail, YutRules};

use crate::support::{Folder, data};

fn open(backend: Backend) -> Simulator {
    let mut options = Options::default();
    options.backend = backend;
    Simulator::open(&options).unwrap()
}

fn rolls(rolls: u64) -> Sampling {
    let mut sampling = Sampling::default();
    sampling.rolls = Some(rolls);
    sampling
}

fn counts(odds: &Odds) -> Vec<u64> {
    odds.squares().iter().map(|square| square.count.unwrap()).collect()
}

fn listening() -> (Control, Arc<Mutex<Vec<Note>>>) {
    let notes: Arc<Mutex<Vec<Note>>> = Arc::default();
    let heard = notes.clone();
    (Control::default().on_note(move |note| heard.lock().unwrap().push(note.clone())), notes)
}

#[test]
fn shards_from_one_simulator_merge_into_the_whole() {
    let (board, mut simulator, control) = (Board::load("us").unwrap(), open(Backend::Gpu), Control::default());
    let mut shard = |index| {
        let mut sampling = rolls(1_000_003);
        sampling.shard = Some(Shard { index, count: 3 });
        simulator.monopoly(&board, &sampling, &control)
    };
    assert!(matches!(shard(4), Err(Error::Input(_))));
    let shards = [3, 1, 2].map(|index| shard(index).unwrap());
    assert_eq!(Odds::merge(shards[..2].to_vec()).unwrap_err().to_string(), "missing shard 2/3");
    let whole = open(Backend::Reference).monopoly(&board, &rolls(1_000_003), &control).unwrap();
    assert_eq!(counts(&Odds::merge(shards).unwrap()), counts(&whole));
    assert_eq!(control.progress(), 1.0);
}

#[test]
fn a_cancelled_run_resumes_from_its_checkpoint() {
    let (board, sampling, folder) = (Board::load("us").unwrap(), rolls(1_000_000_000), Folder::new());
    let control = Control::default().with_checkpoint(folder.path("run"));
    let stopped = std::thread::scope(|scope| {
        let run = scope.spawn(|| open(Backend::Reference).monopoly(&board, &sampling, &control));
        while control.progress() < 0.02 && !run.is_finished() {
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
        control.cancel();
        run.join().unwrap().unwrap()
    });
    assert!(!stopped.is_complete() && (1..1_000_000_000).contains(&counts(&stopped).iter().sum::<u64>()));

    let ((control, notes), mut simulator) = (listening(), open(Backend::Cpu));
    let resumed = simulator.monopoly(&board, &sampling, &control.with_checkpoint(folder.path("run"))).unwrap();
    assert!(resumed.is_complete() && notes.lock().unwrap()[0].to_string().starts_with("note: resuming after"));
    assert_eq!(counts(&resumed), counts(&simulator.monopoly(&board, &sampling, &Control::default()).unwrap()));
    let nowhere = Control::default().with_checkpoint(folder.path("no/such"));
    assert!(matches!(simulator.monopoly(&board, &sampling, &nowhere), Err(Error::Write(_))));
}

#[test]
fn a_yut_batch_has_its_counts_and_moves() {
    let cases: Vec<_> = data("yut_cases.csv").into_iter().filter(|case| case["pieces"] == "4").collect();
    let puzzles: Vec<Vec<u8>> =
        cases.iter().map(|case| case["rolls"].split(' ').map(|roll| roll.parse().unwrap()).collect()).collect();
    let (rules, mut simulator, control) = (YutRules::default(), open(Backend::Auto), Control::default());
    let answers = simulator.yut(&puzzles, rules, YutDetail::Games, &control).unwrap();
    for ((case, rolls), answer) in cases.iter().zip(&puzzles).zip(answers) {
        assert_eq!(
            [answer.games(), answer.best_games()],
            ["games", "best_games"].map(|field| case[field].parse().ok())
        );
        assert_eq!(answer.moves(rolls, rules).last().map(|last| last.total), case["best"].parse().ok());
    }
    let bad = simulator.yut(&[[1], [6]], rules, YutDetail::Score, &control).unwrap_err();
    assert_eq!(bad.to_string(), "puzzle 1: a roll is from 1 to 5, not 6");
    control.cancel();
    assert!(matches!(simulator.yut(&puzzles, rules, YutDetail::Score, &control), Err(Error::Interrupted)));
}

#[test]
fn messages_are_in_the_librarys_terms() {
    let (board, control) = (Board::load("us").unwrap(), Control::default());
    let refusal = open(Backend::Cpu).monopoly(&board, &rolls(0), &control).unwrap_err();
    assert!(refusal.to_string().starts_with("`Sampling::rolls` must be"));
    let refusal = dicewalk::yut_answer(&[], YutRules::default(), &Options::default()).unwrap_err();
    assert_eq!(refusal.to_string(), "there are no rolls");
    let solved = open(Backend::Exact).monopoly(&board, &Sampling::default(), &control).unwrap();
    assert!(solved.warnings()[0].contains("independent card draws"));
}
