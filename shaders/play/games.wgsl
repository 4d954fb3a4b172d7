// Playing game after game. Twin of src/play/gpu/mod.rs.
//
// A wave pays for a path whenever any of its lanes takes it, and some lane wants nearly every path on nearly every
// roll. So a game is a state machine, and the rarer a path, the less often it is offered: lanes wait for it, and take
// it together. A *tick* offers the common paths. A *beat* is some ticks and then the rare paths. A *cycle* deals new
// games and then plays some beats. Games are independent, so waiting changes no result.
//
// Comments that begin with `path:` name the stretches of code that benches/gpu_code/paths.rs counts.

override TICKS_PER_BEAT: u32;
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
@group(0) @binding(3) var<storage, read_write> saved_games: array<Game>;
@group(0) @binding(4) var<storage, read_write> saved_memory: array<u32>;
@group(0) @binding(5) var<storage, read_write> results: Results;

fn shuffle_decks(cards: ptr<function, Generator>) {
    for (var number = 0u; DECK_ORDER != RANDOM && number < DECKS; number++) {
        // path: dealing, a deck
        let deck = tables.decks[number];
        if DECK_ORDER == FIXED {
            game.tops |= pick(cards, new_uniform(deck.size)) << (8u * number);
        }
        for (var last = 1u; DECK_ORDER == SHUFFLED && last < deck.size; last++) {
            // path: dealing, a card
            let other = deck.first_card + pick(cards, new_uniform(last + 1u));
            store_byte(PILES_AT, deck.first_card + last, load_byte(PILES_AT, other));
            store_byte(PILES_AT, other, deck.first_card + last);
        }
    }
}

fn keep_cards(cards: Generator) {
    game.cards = select(Generator(), cards, DECK_ORDER == RANDOM);
}

fn deal(index: u32) {
    game = Game();
    for (var word = 0u; word < GAME_WORDS; word++) {
        // path: dealing, a word
        store(word, tables.words[rules.opening + word]);
    }
    // path: dealing, seeding
    var cards = new_generator(rules.seed, index, PURPOSE_CARDS);
    game.dice = new_generator(rules.seed, index, PURPOSE_DICE);
    shuffle_decks(&cards);
    for (var last = 1u; rules.fixed_seats == 0u && last < PLAYERS; last++) {
        // path: dealing, a seat
        let other = TOKENS_AT + pick(&cards, new_uniform(last + 1u));
        let token = load(TOKENS_AT + last);
        store(TOKENS_AT + last, load(other));
        store(other, token);
    }
    // path: dealing, the rest
    keep_cards(cards);
    game.unowned = narrowed(rules.unowned);
    game.mortgaged = narrowed(rules.mortgaged);
    game.whole = narrowed(rules.whole);
    game.built = narrowed(rules.built);
    game.standing = rules.standing;
    game.alerts = rules.alerts;
    game.alive = (1u << PLAYERS) - 1u;
    game.round = 1u;
    begin_turn();
}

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
            atomicAdd(&results.counts[counts + SURVIVED + player_of(load(TOKENS_AT + seat))], 1u);
        }
    }
    // path: counting, the winner
    add_wide(counts + ROLLS, game.rolls);
    if is_won {
        atomicAdd(&results.counts[counts + WINS + player_of(load(TOKENS_AT + winner))], 1u);
        atomicAdd(&results.counts[counts + SEAT_WINS + winner], 1u);
    }
    atomicAdd(&results.counts[select(counts + UNFINISHED, COPIES * COUNTS + game.round - 1u, is_won)], 1u);
    atomicAdd(&results.finished, 1u);
    // The counts of sets won follow those of sets completed, as the winner's bits follow everyone's here.
    for (var sets = completed | (select(0u, load(LISTED_AT + winner), is_won) << (WON - COMPLETED)); sets != 0u; ) {
        // path: counting, a set
        atomicAdd(&results.counts[counts + COMPLETED + firstTrailingBit(sets)], 1u);
        sets &= sets - 1u;
    }
}

fn take_common_paths(tick: u32) {
    // path: tick
    if game.phase == PASS_DICE {
        // path: passing the dice
        pass_dice();
    }
    if game.phase == ROLL {
        // path: rolling
        roll();
    }
    if game.phase == MOVE {
        // path: moving
        move_and_arrive();
    }
    // Few lanes want a card in any one tick, so every other tick offers one.
    if DECKS > 0u && tick % 2u == 1u && game.phase == CARD {
        // path: card
        draw_card();
    }
}

// In the order in which one leads to another, so that most games need only one beat.
fn take_rare_paths() {
    // path: beat
    var transfer = Transfer();
    if game.phase == FINE {
        // path: fine
        owe_fine();
    }
    if game.phase == REPAIR {
        // path: repairs
        owe_for_repairs();
    }
    if game.phase == EACH {
        // path: each other
        settle_with_each();
    }
    if game.phase == DEBT {
        // path: debt
        pay_debt();
    }
    if game.phase == OUT {
        // path: going out
        transfer = Transfer(go_out(), game.creditor, game.creditor);
    } else if game.phase == BUY {
        // path: buying
        transfer = buy_or_auction();
    } else if game.phase == CHORES && ((game.alerts >> game.seat) & TRADING) != 0u {
        // path: trade
        transfer = trade();
    }
    if !is_empty(transfer.properties) {
        // path: handing over
        hand_over(transfer);
    }
    if game.phase == CHORES {
        // path: chores
        do_chores();
    }
}

fn play_a_beat() {
    for (var tick = 0u; tick < TICKS_PER_BEAT; tick++) {
        take_common_paths(tick);
    }
    take_rare_paths();
}

// What this table never uses is set to zero, so that it takes no registers on its way to being saved again.
fn restore(saved: Game) {
    game = saved;
    game.unowned = narrowed(saved.unowned);
    game.mortgaged = narrowed(saved.mortgaged);
    game.whole = narrowed(saved.whole);
    game.built = narrowed(saved.built);
    keep_cards(saved.cards);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn play(@builtin(workgroup_id) workgroup: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    lane = thread;
    let slot = workgroup.x * WORKGROUP_SIZE + thread;
    let saved_at = workgroup.x * GAME_WORDS * WORKGROUP_SIZE + thread;
    if parameters.is_first == 0u {
        restore(saved_games[slot]);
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
    saved_games[slot] = game;
    for (var word = 0u; word < GAME_WORDS; word++) {
        saved_memory[saved_at + word * WORKGROUP_SIZE] = load(word);
    }
    atomicAdd(&results.cycles, cycles);
    if slot == 0u {
        results.echoes[0] = parameters.number;
    }
}
