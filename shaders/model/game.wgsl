// What queue.wgsl needs of a game, made from a caller's `State`, `start` and `step`. Twin of src/model/gpu.rs.
//
// The host adds the constants that are not defined here, and `count_totals`, which has a call for each counter.

// The limits that a game can break. One for each counter that is out of range follows them.
const ENDLESS = 1u;
const BAD_DRAW = 2u;
const NO_SUCH_COUNTER = 3u;
const OUT_OF_RANGE = 4u;

struct Game {
    // These three are only the saved copies.
    state: State,
    dice_state: DiceState,
    card_generator: Generator,
    totals: array<u32, COUNTERS>,
    index: u32,
    cycles: u32,
    // 1 or 0.
    has_ended: u32,
    // The first limit that it broke, or 0.
    breach: u32,
}

@group(0) @binding(3) var<uniform> seed: vec2<u32>;
@group(0) @binding(4) var<storage, read> data: array<u32>;

// A copy of the counts begins with the number of games and the counters' sums. Every game adds to those, so a workgroup
// gathers them here first: its own, and then those of the sample.
var<workgroup> sums: array<atomic<u32>, 2u * SUM_WORDS>;

var<private> game: Game;
var<private> state: State;

fn note_breach(limit: u32) {
    game.breach = select(game.breach, limit, game.breach == 0u);
}

// A total that would wrap stops at the highest number, which is out of every range.
fn add(counter: u32, amount: u32) {
    if counter < COUNTERS {
        game.totals[counter] = min(game.totals[counter], ~amount) + amount;
    } else {
        note_breach(NO_SUCH_COUNTER);
    }
}

fn start_game(index: u32) {
    game = Game();
    game.index = index;
    seed_stream(index);
    state = State();
    start();
}

fn play_cycle() {
    var has_ended = false;
    for (var steps = 0u; steps < STEPS_PER_CYCLE && !has_ended; steps++) {
        has_ended = step();
    }
    game.cycles++;
    if !has_ended && game.cycles == MOST_CYCLES {
        note_breach(ENDLESS);
    }
    game.has_ended = u32(has_ended || game.breach != 0u);
}

fn is_over() -> bool {
    return game.has_ended != 0u;
}

// A count has up to three words, the low one first. None overflows its last.
fn gather(place: u32, amount: u32) {
    if atomicAdd(&sums[place], amount) + amount < amount && atomicAdd(&sums[place + 1u], 1u) == ~0u {
        atomicAdd(&sums[place + 2u], 1u);
    }
}

fn flush(place: u32, amount: u32) {
    if atomicAdd(&results.counts[place], amount) + amount < amount && atomicAdd(&results.counts[place + 1u], 1u) == ~0u {
        atomicAdd(&results.counts[place + 2u], 1u);
    }
}

fn sums_of(copy: u32) -> u32 {
    return select(0u, SUM_WORDS, copy == SAMPLE);
}

fn total_within(counter: u32, most: u32) -> u32 {
    if game.totals[counter] > most {
        note_breach(OUT_OF_RANGE + counter);
    }
    return min(game.totals[counter], most);
}

// Two words for the sum, and three for the sum of squares.
fn count_mean(copy: u32, place: u32, total: u32) {
    gather(sums_of(copy) + place, total);
    gather(sums_of(copy) + place + 2u, total * total);
    if total > 0xffffu {
        gather(sums_of(copy) + place + 3u, multiply_high(total, total));
    }
}

fn count_share(copy: u32, place: u32, total: u32) {
    atomicAdd(&sums[sums_of(copy) + place], total);
}

fn count_histogram(copy: u32, place: u32, total: u32) {
    atomicAdd(&results.counts[counts_of(copy) + place + total], 1u);
}

fn count_game(copy: u32) {
    atomicAdd(&sums[sums_of(copy)], 1u);
    count_totals(copy);
    if game.breach != 0u {
        // The greatest complement is that of the first game.
        atomicMax(&results.counts[BREACHES_AT + game.breach], ~game.index);
        give_up();
    }
}

fn begin_dispatch(thread: Thread, is_resumed: bool) {
    state = game.state;
    dice_state = game.dice_state;
    card_generator = game.card_generator;
    for (var word = thread.lane; word < 2u * SUM_WORDS; word += WORKGROUP_SIZE) {
        atomicStore(&sums[word], 0u);
    }
    workgroupBarrier();
}

fn end_dispatch(thread: Thread) {
    game.state = state;
    game.dice_state = dice_state;
    game.card_generator = card_generator;
    workgroupBarrier();
    for (var word = thread.lane; word < 2u * SUM_WORDS; word += WORKGROUP_SIZE) {
        let copy = select(copy_for(thread.workgroup), SAMPLE, word >= SUM_WORDS);
        flush(counts_of(copy) + word % SUM_WORDS, atomicLoad(&sums[word]));
    }
}
