//! Rolls and batches as people bring them.

use std::io::{BufRead, BufReader, Write};

use crate::support::{Folder, run, utf16};

#[test]
fn one_puzzle_in_any_usual_form() {
    for input in [
        "5 2 1",
        "5\t2\t1\r\n",
        "5,2,1",
        "5; 2; 1;",
        "5\n2\n\n1\n",
        "[5, 2, 1]",
        ",5.0,２,1,,",
        "\u{feff}# mine\n5\u{a0}2 1 # three",
    ] {
        assert_eq!(Folder::new().feed("yut", input).ok().out, "45\n", "{input:?}");
    }
    assert_eq!(run("yut [5, 2, 1]").ok().out, "45\n");
    Folder::new().feed("yut", "5 2\n1 1\n").ok().says("2 lines of rolls are taken as one puzzle");
    Folder::new().write("mine.txt", "1").run("yut mine.txt").fails(2, "--batch");
}

#[test]
fn a_batch_however_it_was_saved() {
    let plain = "first,second\n5,2\n\n# a comment\n1,2,3,4,1,2,3,4,1,2\n,,\n\"4\",,\n";
    let variants = [
        plain.into(),
        format!("sep=,\n{plain}").into_bytes(),
        format!("\u{feff}{}", plain.replace('\n', "\r\n").replace(',', ";")).into_bytes(),
        plain.replace('\n', "\r").replace(',', "\t").trim_end().into(),
        utf16(&format!("\u{feff}{plain}"), u16::to_le_bytes),
        utf16(&format!("\u{feff}{plain}"), u16::to_be_bytes),
        utf16(plain, u16::to_be_bytes),
    ];
    for variant in variants {
        assert_eq!(Folder::new().write("b", variant).run("yut --batch b").ok().out, "26\n190\n8\n");
    }
}

#[test]
fn titles_headers_and_columns_that_are_not_rolls() {
    // Each is the puzzles `5 2 1` and `1 2 1`.
    let plain = Folder::new().feed("yut --batch -", "5 2 1\n1 2 1\n").ok().out;
    let ordinary = [
        "r1,r2,r3\n5,2,1\n1,2,1",
        "0,1,2\n5,2,1\n1,2,1",
        "roll 1;roll 2;roll 3\n5;2;1\n1;2;1",
        "Week 3 puzzles,,\n\n1st,2nd,3rd\n5,2,1\n1,2,1",
        "My puzzles,,\n5,2,1\n1,2,1",
        "n1,n2,n3\n5,2,1\n1,2,1",
        "moves1,moves2,moves3\n5,2,1\n1,2,1",
        "2024-05-01,,\nRoll #1,Roll #2,Roll #3\n5,2,1\n1,2,1",
        ",Yut puzzles\n5,2,1\n1,2,1",
        "Puzzle set A, by Kim\n5 2 1\n1 2 1",
        "########\n### Part 1\n#TODO\n\t5 2 1 ### hard\n1,\t2,\t1 #2",
    ];
    for batch in ordinary {
        let ran = Folder::new().feed("yut --batch -", batch).ok();
        let notes = usize::from(!batch.starts_with("##"));
        assert_eq!(
            (&ran.out, ran.err.lines().count(), ran.err.matches("every column").count()),
            (&plain, notes, notes),
            "{batch}"
        );
    }
    let with_more_columns = [
        ",a,b,c\n,5,2,1\n,1,2,1",
        "ID,a,b,c\n1,5,2,1\n20,1,2,1",
        ",0,1,2\n0,5,2,1\n1,1,2,1",
        "\"\",\"a\",\"b\",\"c\"\n\"1\",5,2,1\n\"2\",1,2,1",
        "\"V1\" \"V2\" \"V3\"\n\"1\" 5 2 1\n\"2\" 1 2 1",
        "Unnamed: 0\ta\tb\tc\n0\t5\t2\t1\n1\t1\t2\t1",
        "#,a,b,c\n1,5,2,1\n2,1,2,1",
        "번호,r1,r2,r3\n1,5,2,1\n2,1,2,1",
        "Puzzle #,r1,r2,r3\n#1,5,2,1\n#2,1,2,1",
        "Game,First,Second,Third\n1,5,2,1\n2,1,2,1",
        "# id,r1,r2,r3\n1,5,2,1\n2,1,2,1",
        "Unnamed: 0,id,r1,r2,r3\n0,1,5,2,1\n1,2,1,2,1",
        "r1,r2,r3,id\n5,2,1,1\n1,2,1,2",
        "r1,r2,r3\n1,5,2,1\n2,1,2,1",
        "   r1  r2  r3\n0   5   2   1\n1   1   2   1",
        "game,rolls\n1,5,2,1\n2,1,2,1",
        "id a b c\n1 5 2 1\n2  1 2 1",
        ",rolls\n0,\"[5, 2, 1]\"\n1,\"[1, 2, 1]\"",
        "puzzle,best\n5 2 1,45\n1 2 1,4",
    ];
    for batch in with_more_columns {
        let ran = Folder::new().feed("yut --batch -", batch).ok().says("line 2").says("left out");
        assert_eq!((&ran.out, ran.err.lines().count()), (&plain, 1), "{batch}");
    }
    let titled =
        Folder::new().feed("yut --batch -", "Yut puzzles, best scores\n5,2,1\n1,2,1").ok().says("longer puzzle");
    assert_eq!(titled.out, plain);
    assert_eq!(Folder::new().feed("yut --batch -", "id,a,b,c\nmore words\n1,5,2,1\n2,1,2,1").ok().out, plain);
    Folder::new().feed("yut --batch -", "1,5\n2,5\n3,5").ok().says("counts 1, 2, 3");
    let short = Folder::new().feed("yut --batch -", "a,b,c\n5,2,1\n5,2,\n5").ok().says("line 3: the row has 2 rolls");
    assert_eq!((&*short.out, short.err.lines().count()), ("45\n26\n10\n", 2));
}

#[test]
fn a_column_named_n_is_a_roll_among_letters_and_an_index_before_them() {
    let rolls = "1,2,3,4,1,2,3,4,1,2,1,1,2,3";
    let plain = Folder::new().feed("yut --batch -", rolls).ok().out;
    let lettered = Folder::new().feed("yut --batch -", format!("A,B,C,D,E,F,G,H,I,J,K,L,M,N\n{rolls}")).ok();
    assert_eq!(lettered.says("every column").out, plain);
    assert_eq!(Folder::new().feed("yut --batch -", "n,a,b,c\n1,5,2,1").ok().says("left out").out, "45\n");
}

#[test]
fn other_columns_are_never_taken_for_rolls_in_silence() {
    let feed = |flags: &str, batch: &str| Folder::new().feed(&format!("yut --batch - {flags}"), batch);
    let (extra, round) = ("r1,r2,r3,difficulty\n1,2,3,2\n", "Round,First,Second,Third\n1,1,2,3\n");
    feed("", extra).ok().says("every column: `r1`, `r2`, `r3` and `difficulty`");
    feed("", round).ok().says("every column: `round`, `first`");
    let note = |columns: &str| format!("note: standard input, line 2: rolls are read from {columns}\n");
    let named = [
        ("R1,r2,r3", extra, String::new()),
        ("1-3", extra, note("`r1`, `r2` and `r3`")),
        ("first,second,third", round, String::new()),
        ("2,3-4", round, note("`first`, `second` and `third`, with `round` left out")),
        ("2-4", "1) 1 2 3", String::new()),
    ];
    for (columns, batch, notes) in named {
        let ran = feed(&format!("--columns {columns}"), batch).ok();
        assert_eq!((&*ran.out, ran.err), ("20\n", notes), "{columns}");
    }
    feed("--columns 1-3", "id,r1,r2,r3\n1,1,2,3").ok().says("rolls are read from `id`, `r1` and `r2`");
    assert_eq!(feed("--columns r1,r2,r3", "r1,r2,notes,r3\n1,2,see #4,3 # easy").ok().out, "20\n");
    assert_eq!(feed("", "name,r1,r2,r3\nGame #1,1,2,3\n# name,1,1,1").ok().out, "20\n");
    for line in
        ["[1] 1 2 3", "1) 1 2 3", "1) 2", "1, 1 2 3", "1\t1 2 3", "\"1\",1,2,3", "1 | 1 2 3", "x,y\n1,\"1 2 3\""]
    {
        feed("", line).fails(2, "not plainly a list of rolls");
    }
    Folder::new().feed("yut", "[1] 1 2 3").fails(2, "not plainly a list of rolls");
    feed("--columns a,b", extra).fails(2, "header with all of `a,b`");
    feed("--columns first,thrid", round).fails(2, "no column `thrid`: did you mean `third`");
    feed("--columns r2,r1", extra).fails(2, "left to right");
    feed("--columns 3,1", extra).fails(2, "left to right");
    feed("--columns a,b", "a,b\n1,5,2").fails(2, "more cells than its header");
}

#[test]
fn a_cell_in_quotes_may_hold_anything() {
    let batches = [
        "id,r1,r2,notes\n1,1,2,\"first\nsecond\"\n2,5,2,6\" nail\n",
        "notes;r1;r2\r\n\"#1, \"\"a\"\"\r\n\r\n3;4\";1;2\r\n\"see #2\";5;2\r\n",
        "\"# saved, by a spreadsheet\",\n1 2 # a 6\" nail\n5 2\n",
    ];
    batches
        .into_iter()
        .for_each(|batch| assert_eq!(Folder::new().feed("yut --batch -", batch).ok().out, "8\n26\n", "{batch}"));
    Folder::new()
        .feed("yut --batch -", "a,notes\n1,\"open\n2,b\n")
        .fails(2, "line 2: a quote is opened and never closed");
}

#[test]
fn a_missing_roll_is_never_passed_over() {
    for row in [",1,2", "1\t\t3", "\t1\t2", "1;;2"] {
        Folder::new().feed("yut --batch -", format!("a,b,c\n{row}")).fails(2, "line 2: there is an empty cell");
    }
    for value in
        ["#SPILL!", "#NV", "###", "##", "Err:502", "#WERT!", "#N/A", "#¡REF!", "#Н/Д", "#GETTING_DATA", "NA", "nan"]
    {
        for row in ["1,2,@,4", "1;2;@", "@\t2", "@,@,@"] {
            let batch = row.replace('@', value) + "\n1,2,3";
            Folder::new().feed("yut --batch -", batch).fails(2, &format!("line 1: `{value}` is not a roll"));
        }
    }
    for slip in ["1 2 x 4", "x,2,3", "l 2 3 4", "0 1 2", "6,7,8", "1 2 ### 4"] {
        Folder::new().feed("yut --batch -", format!("{slip}\n1 2")).fails(2, "line 1");
    }
    Folder::new().feed("yut --batch -", "id,a,b\n1,,").fails(2, "no rolls");
    Folder::new().feed("yut --batch -", "words\n".repeat(9)).fails(2, "line 6");
}

#[test]
fn a_bad_line_is_named_after_the_answers_before_it() {
    for backend in ["cpu", "gpu", "reference"] {
        let ran = Folder::new().feed(&format!("yut --batch - --backend {backend}"), "1 2\r\n\r\n5\r\n1 6\r\n1\r\n");
        assert_eq!(ran.exits(2).says("line 4: `6` is not a roll").out, "8\n10\n");
    }
    let folder = Folder::new();
    let partial = folder.feed("yut --batch - --format json", "1 2\nwords\n").exits(2).says("line 2").json();
    assert!(partial["puzzles"][0]["best"] == 8 && partial["run"]["complete"] == false);
    folder.feed("yut --batch -", "1,2\n#N/A,2\n").exits(2).says("line 2: `#N/A` is not a roll");
    folder.feed("yut --batch -", "1,2\n1,,2\n").exits(2).says("line 2: there is an empty cell");
    folder.feed("yut --batch -", b"1 2\n# caf\xe9\n").exits(2).says("line 2").says("legacy encoding");
    folder
        .feed("yut --batch - --backend reference", "1\n".to_owned() + &"1 ".repeat(17))
        .exits(2)
        .says("line 2")
        .says("4^16");
}

#[test]
fn batch_formats_keep_a_line_a_puzzle() {
    let (folder, input) = (Folder::new(), "1 2\n5 5 5 5 5 5 5 5 5 5 5 5 5\n");
    assert_eq!(folder.feed("yut --batch - --count", input).ok().out, "8\t16\t4\nnone\t0\t0\n");
    let csv = folder.feed("yut --batch - --moves --format csv", input).ok().out;
    assert_eq!(csv, "rolls,best,moves\n1 2,8,1 1\n5 5 5 5 5 5 5 5 5 5 5 5 5,none,\n");
    assert_eq!(folder.json("yut --batch -")["puzzles"], serde_json::json!([]));
}

#[test]
fn answers_come_out_while_the_input_is_still_open() {
    let mut child = Folder::new().start("yut --batch -");
    let (mut input, mut answers) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    for (puzzle, answer) in [("5\n", "10"), ("1 2\r\n", "8"), ("4\n", "8")] {
        input.write_all(puzzle.as_bytes()).unwrap();
        assert_eq!(answers.next().unwrap().unwrap(), answer);
    }
    drop(input);
    assert!(child.wait().unwrap().success());
}

#[test]
fn endless_input_is_refused_within_a_memory_cap() {
    let cases = [
        ("yes 1 | dicewalk yut", "at most 128 rolls"),
        ("yes '' | dicewalk yut", "1 MiB"),
        ("dicewalk yut < /dev/zero", "1 MiB"),
        ("dicewalk yut --batch /dev/zero", "1 MiB"),
        ("dicewalk monopoly --board /dev/zero", "1 MiB"),
        ("dicewalk merge /dev/zero", "16 MiB"),
    ];
    for (command, limit) in cases {
        Folder::new().shell(&format!("ulimit -v 1048576 || true; {command}")).fails(2, limit);
    }
    run("yut").fails(2, "no rolls");
}
