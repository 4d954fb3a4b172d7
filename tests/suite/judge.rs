//! `dicewalk judge`, and that its telling puzzles tell.

use dicewalk::internal::{TELLING, random_puzzles};
use dicewalk::{Options, YutRules, yut_answer};

use crate::support::{Folder, run};

#[derive(Clone, Copy, PartialEq, Debug)]
enum Mistake {
    None,
    FinishedPasses,
    TurnsAtInner30,
    NoTurnAt30,
    BlockedPasses,
    SquaresByNumber,
    NotShared(u32),
}

/// A solver of the usual kind, with a list of numbers for each route. A piece is its route and its place on it.
fn best(mistake: Mistake, pieces: [(usize, usize); 4], rolls: &[u8]) -> Option<u32> {
    const RING: &[u32] = &[0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30, 32, 34, 36, 38, 40];
    const ROUTES: [&[u32]; 4] =
        [RING, &[10, 13, 16, 19, 25, 30, 35, 40], &[20, 22, 24, 25, 30, 35, 40], &[30, 28, 27, 26, 25, 30, 35, 40]];
    let number = |(route, place): (usize, usize)| ROUTES[route].get(place).copied();
    let same_square = |a: (usize, usize), b: (usize, usize)| {
        let on_shared_end =
            |(route, place): (usize, usize)| place + if route == 0 { 1 } else { 4 } >= ROUTES[route].len();
        let shared = on_shared_end(a) && on_shared_end(b) && mistake != Mistake::NotShared(number(a).unwrap());
        a == b || (number(a) == number(b) && (shared || mistake == Mistake::SquaresByNumber))
    };
    let Some((&roll, later)) = rolls.split_first() else { return Some(0) };
    let try_piece = |piece: usize| {
        let (route, place) = match (pieces[piece], number(pieces[piece])) {
            (_, None) => return best(mistake, pieces, later).filter(|_| mistake == Mistake::FinishedPasses),
            ((0, _), Some(10)) => (1, 0),
            ((0, _), Some(20)) => (2, 0),
            ((0, _), Some(30)) if mistake != Mistake::NoTurnAt30 => (3, 0),
            (_, Some(30)) if mistake == Mistake::TurnsAtInner30 => (3, 0),
            (here, _) => here,
        };
        let (to, mut moved) = ((route, place + usize::from(roll)), pieces);
        if number(to).is_some() && (0..4).any(|other| other != piece && same_square(to, pieces[other])) {
            return (mistake == Mistake::BlockedPasses).then(|| best(mistake, pieces, later))?;
        }
        moved[piece] = to;
        Some(number(to).unwrap_or(0) + best(mistake, moved, later)?)
    };
    (0..4).filter_map(try_piece).max()
}

#[test]
fn each_telling_puzzle_exposes_its_mistake() {
    use Mistake::*;
    let mistakes = [
        FinishedPasses,
        TurnsAtInner30,
        NoTurnAt30,
        BlockedPasses,
        SquaresByNumber,
        NotShared(25),
        NotShared(30),
        NotShared(35),
        NotShared(40),
    ];
    assert_eq!(mistakes.len(), TELLING.len());
    for (mistake, (rolls, named)) in mistakes.into_iter().zip(TELLING) {
        let right = yut_answer(&rolls, YutRules::default(), &Options::default()).unwrap().best;
        assert_eq!(best(None, [(0, 0); 4], &rolls), right);
        assert_ne!(best(mistake, [(0, 0); 4], &rolls), right, "{mistake:?}");
        // The judge's own way of making the mistake must agree with this one.
        for rolls in TELLING.iter().map(|(rolls, _)| rolls.to_vec()).chain(random_puzzles(3, 10).take(4)) {
            assert_eq!(named.best(&rolls, false), best(mistake, [(0, 0); 4], &rolls), "{mistake:?} on {rolls:?}");
        }
    }
}

#[test]
fn a_right_solution_passes() {
    run("judge -- dicewalk yut").ok().says("100 puzzles answered correctly");
    run("judge --finished-may-pass --puzzles 3 -- dicewalk yut --finished-may-pass").ok();
}

#[test]
fn a_wrong_answer_comes_with_the_input_both_answers_and_the_line() {
    let ran = run("judge -- dicewalk yut --finished-may-pass").exits(1).says("input:    5 5 5 5 5 5 5 1 1 1");
    ran.says("expected: 138").says("yours:    178").says("--finished-may-pass explains").says("piece");
    let failure = &run("judge --format json -- echo 138").exits(1).json()["failure"];
    assert!(failure["verdict"] == "wrong answer" && failure["expected"] == 247);
}

#[test]
fn hangs_crashes_and_nonsense_are_told_apart() {
    let cases = [
        ("--timeout 200ms -- sleep 60", "hang"),
        ("--timeout 200ms -- yes", "hang"),
        ("-- sh -c 'echo 138; echo oops >&2; exit 3'", "it said: oops"),
        ("-- sh -c 'seq 50000 >&2; echo oops >&2; exit 3'", "it said: oops"),
        ("-- sh -c 'kill -SEGV $$'", "crash"),
        ("-- sh -c 'printf x%999999s 138'", "unreadable answer"),
        ("-- true", "unreadable answer"),
        ("-- echo '$HOME; 138'", "$HOME; 138"),
    ];
    for (arguments, verdict) in cases {
        run(&format!("judge {arguments}")).exits(1).says(verdict);
    }
    run("judge -- ./missing").fails(2, "cannot run `./missing`");
}

#[test]
fn a_hung_programs_children_are_killed_with_it() {
    let folder = Folder::new();
    folder
        .run("judge --timeout 300ms -- sh -c 'while :; do echo >> alive; sleep 0.05; done & wait'")
        .exits(1)
        .says("hang");
    let written = folder.read("alive");
    std::thread::sleep(std::time::Duration::from_millis(300));
    assert_eq!(folder.read("alive"), written);
}

#[test]
fn a_flag_or_a_program_in_the_wrong_place_is_pointed_out() {
    let folder = Folder::new();
    folder.write("a.out", "").run("judge a.out").fails(2, "write ./a.out");
    folder.run("judge ./a.out --puzzles 5").fails(2, "--puzzles comes after the program");
    folder.run("judge -- echo --puzzles 5").exits(1).says("unreadable answer");
}

#[test]
fn a_mistake_is_named_only_if_it_gives_that_very_answer() {
    // The first puzzle's answer is 138, and none of the known mistakes makes it 136.
    let result = run("judge --format json -- echo 136").exits(1).json();
    assert!(result["failure"]["expected"] == 138 && result["failure"]["explanation"].is_null(), "{result}");
}
