// Playing game after game. Twin of src/play/gpu/mod.rs.
//
// A wave pays for a path whenever any of its lanes takes it, and some lane wants nearly every path on nearly every
// roll. So a game is a state machine, and the dearer a path, the less often it is offered: lanes wait for it, and take
// it together. A *tick* offers a roll. A *run* is some ticks and then a purchase. A *beat* is some runs and then the rare
// paths. A *cycle* deals new games and then plays some beats. Games are independent, so waiting changes no result.
//
// Comments that begin with `path:` name the stretches of code that benches/gpu_code/paths.rs counts.

override TICKS_PER_RUN: u32;
override RUNS_PER_BEAT: u32;
override BEATS_PER_CYCLE: u32;
override COPIES: u32;

// Places among the counts. Rolls and cash take two words each, the low one first.
const UNFINISHED = 0u;
const ROLLS = 2u;
const CASH = 4u;
const WINS = 8u;
const SURVIVED = 16u;
const SEAT_WINS = 24u;
const COMPLETED = 32u;
const WON = 48u;
const COUNTS = 64u;

struct Parameters {
    first_game: u32,
    games: u32,
    rounds: u32,
    cycles: u32,
    // Whether the saved games are to be forgotten.
    is_first: u32,
    number: u32,
}

struct Results {
    echoes: array<u32, 4>,
    taken: atomic<u32>,
    finished: atomic<u32>,
    cycles: atomic<u32>,
    // Several copies of the counts, so that threads seldom meet on one; then the games won in each round.
    counts: array<atomic<u32>>,
}

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(4) var<storage, read_write> saved_games: array<Game>;
@group(0) @binding(5) var<storage, read_write> saved_memory: array<u32>;
@group(0) @binding(6) var<storage, read_write> results: Results;

fn add_wide(place: u32, amount: u32) {
    if atomicAdd(&results.counts[place], amount) + amount < amount {
        atomicAdd(&results.counts[place + 1u], 1u);
    }
}

fn count_game(counts: u32) {
    let is_won = countOneBits(game.alive) == 1u;
    let winner = firstTrailingBit(game.alive);
    var completed = 0u;
    for (var seat = 0u; seat < PLAYERS; seat++) {
        // path: counting, a seat
        completed |= load(LISTED_AT + seat);
        if ((game.alive >> seat) & 1u) == 1u {
            add_wide(counts + CASH, cash(seat));
            atomicAdd(&results.counts[counts + SURVIVED + player_of(seat)], 1u);
        }
    }
    // path: counting, the winner
    add_wide(counts + ROLLS, game.rolls);
    if is_won {
        atomicAdd(&results.counts[counts + WINS + player_of(winner)], 1u);
        atomicAdd(&results.counts[counts + SEAT_WINS + winner], 1u);
    }
    atomicAdd(&results.counts[select(counts + UNFINISHED, COPIES * COUNTS + game.turn / 8u - 1u, is_won)], 1u);
    atomicAdd(&results.finished, 1u);
    // The counts of sets won follow those of sets completed, as the winner's bits follow everyone's here.
    for (var sets = completed | (select(0u, load(LISTED_AT + winner), is_won) << (WON - COMPLETED)); sets != 0u; ) {
        // path: counting, a set
        atomicAdd(&results.counts[counts + COMPLETED + firstTrailingBit(sets)], 1u);
        sets &= sets - 1u;
    }
}

fn play_a_tick() {
    if game.phase == PASS_DICE {
        // path: passing the dice
        pass_dice();
    }
    if game.phase == LEAVE_JAIL {
        // path: leaving jail
        think_of_jail();
    }
    if game.phase == ROLL {
        // path: rolling
        roll();
    }
    if game.phase == MOVE {
        // path: moving
        move_and_pay();
    }
}

fn play_a_run() {
    ready_a_word();
    for (var tick = 0u; tick < TICKS_PER_RUN; tick++) {
        // path: tick
        if ROLLS_PER_WORD < TICKS_PER_RUN {
            ready_a_word();
        }
        play_a_tick();
    }
    if game.phase == BUY {
        // path: buying
        buy();
    }
}

// In the order in which one leads to another, so that most games need only one beat.
fn take_rare_paths() {
    if game.phase == EACH {
        // path: each player in turn
        owe_the_next();
    }
    if game.phase == DEBT {
        // path: debt
        pay_debt();
    }
    if game.phase == OUT {
        // path: going out
        go_out();
    }
    if game.phase == AUCTION {
        // path: auction
        auction();
    }
    if game.phase == PASS_DICE {
        // path: passing the dice before chores
        pass_dice();
    }
    game.phase = select(game.phase, OVER, (game.phase == CHORES) & is_out_of_rounds());
    if (game.phase == CHORES) & is_alerted(TRADING) {
        // path: trade
        trade();
    }
    if game.phase == CHORES {
        // path: chores
        do_chores();
    }
}

fn play_a_beat() {
    for (var run = 0u; run < RUNS_PER_BEAT; run++) {
        // path: run
        play_a_run();
    }
    // path: beat
    take_rare_paths();
}

// What this table never uses is set to zero, so that it takes no registers on its way to being saved.
fn drop_the_unused() {
    game.sold = narrowed(game.sold);
    game.owner_ones = narrowed(game.owner_ones);
    game.owner_twos = select(Mask(), narrowed(game.owner_twos), PLAYERS > 2u);
    game.owner_fours = select(Mask(), narrowed(game.owner_fours), PLAYERS > 4u);
    game.mortgaged = narrowed(game.mortgaged);
    game.growing = narrowed(game.growing);
    game.built = narrowed(game.built);
    game.cards = select(Generator(), game.cards, DECK_ORDER == RANDOM);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn play(@builtin(workgroup_id) workgroup: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    lane = thread;
    let slot = workgroup.x * WORKGROUP_SIZE + thread;
    let saved_at = workgroup.x * GAME_WORDS * WORKGROUP_SIZE + thread;
    if parameters.is_first == 0u {
        game = saved_games[slot];
        for (var word = 0u; word < GAME_WORDS; word++) {
            store(word, saved_memory[saved_at + word * WORKGROUP_SIZE]);
        }
    }

    var cycles = 0u;
    for (; cycles < parameters.cycles && game.phase != IDLE; cycles++) {
        // path: cycle
        if game.phase == OVER {
            // path: counting
            count_game(workgroup.x % COPIES * COUNTS);
            game.phase = DEAL;
        }
        if game.phase == DEAL {
            // path: dealing
            let place = atomicAdd(&results.taken, 1u);
            game.phase = IDLE;
            if place < parameters.games {
                deal(parameters.first_game + place);
            }
        }
        // No lane leaves this loop early, so its counters are the wave's and not each lane's.
        for (var beat = 0u; beat < BEATS_PER_CYCLE; beat++) {
            if game.phase < OVER {
                play_a_beat();
            }
        }
    }

    // path: saving
    drop_the_unused();
    saved_games[slot] = game;
    for (var word = 0u; word < GAME_WORDS; word++) {
        saved_memory[saved_at + word * WORKGROUP_SIZE] = load(word);
    }
    atomicAdd(&results.cycles, cycles);
    if slot == 0u {
        results.echoes[0] = parameters.number;
    }
}
