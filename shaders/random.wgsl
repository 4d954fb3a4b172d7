// The random stream, as docs/stream.md defines it. Twin of src/random.
// The shader that includes it defines `pips_of(die, digit)`: the face that a digit shows on a die, less 1.

const PURPOSE_DICE = 0u;
const PURPOSE_CARDS = 1u;

// The state of xoshiro128++.
alias Generator = vec4<u32>;

struct Uniform {
    outcomes: u32,
    // 2^32 mod `outcomes`: how many words must be rejected for the rest to share out evenly.
    surplus: u32,
}

struct Roll {
    // The total less the number of dice.
    pips: u32,
    is_double: bool,
}

// WGSL has no 64-bit product, so the high half is put together from 16-bit pieces.
fn multiply_high(a: u32, b: u32) -> u32 {
    let middle = (a >> 16u) * (b & 0xffffu) + (((a & 0xffffu) * (b & 0xffffu)) >> 16u);
    let other_middle = (a & 0xffffu) * (b >> 16u) + (middle & 0xffffu);
    return (a >> 16u) * (b >> 16u) + (middle >> 16u) + (other_middle >> 16u);
}

// The same for a factor under 2^16, in three instructions.
fn outcome(word: u32, outcomes: u32) -> u32 {
    return ((word >> 16u) * outcomes + (((word & 0xffffu) * outcomes) >> 16u)) >> 16u;
}

fn rotate_left(word: u32, bits: u32) -> u32 {
    return (word << bits) | (word >> (32u - bits));
}

fn philox(first_counter: vec4<u32>, first_key: vec2<u32>) -> vec4<u32> {
    var counter = first_counter;
    var key = first_key;
    for (var i = 0u; i < 10u; i++) {
        counter = vec4(
            multiply_high(counter.z, 0xcd9e8d57u) ^ counter.y ^ key.x,
            counter.z * 0xcd9e8d57u,
            multiply_high(counter.x, 0xd2511f53u) ^ counter.w ^ key.y,
            counter.x * 0xd2511f53u,
        );
        key += vec2(0x9e3779b9u, 0xbb67ae85u);
    }
    return counter;
}

fn new_generator(seed: vec2<u32>, walker: u32, purpose: u32) -> Generator {
    return philox(vec4(walker, purpose, 0u, 0u), seed);
}

fn peek_word(s: Generator) -> u32 {
    return rotate_left(s.x + s.w, 7u) + s.x;
}

fn next_word(generator: ptr<function, Generator>) -> u32 {
    let s = *generator;
    *generator = vec4(s.x ^ s.y ^ s.w, s.x ^ s.y ^ s.z, s.x ^ s.z ^ (s.y << 9u), rotate_left(s.y ^ s.w, 11u));
    return peek_word(s);
}

fn new_uniform(outcomes: u32) -> Uniform {
    return Uniform(outcomes, (~outcomes + 1u) % outcomes);
}

fn rejects(among: Uniform, word: u32) -> bool {
    return word * among.outcomes < among.surplus;
}

fn accepted_word(generator: ptr<function, Generator>, among: Uniform) -> u32 {
    // Rejected words are skipped in a branch of their own, before the step that every lane takes. That way the usual
    // case pays nothing for wgpu's guard against endless loops, and nothing for moving the state between registers.
    var word = peek_word(*generator);
    if rejects(among, word) {
        // path: a rejected word
        loop {
            next_word(generator);
            word = peek_word(*generator);
            if !rejects(among, word) {
                break;
            }
        }
    }
    next_word(generator);
    return word;
}

fn pick(generator: ptr<function, Generator>, among: Uniform) -> u32 {
    return outcome(accepted_word(generator, among), among.outcomes);
}

// Takes the leading digit off a word that is read as a fraction in base `outcomes`.
fn take_digit(word: ptr<function, u32>, outcomes: u32) -> u32 {
    let digit = outcome(*word, outcomes);
    *word *= outcomes;
    return digit;
}

fn add_die(roll: Roll, first: u32, face: u32) -> Roll {
    return Roll(roll.pips + face, roll.is_double && face == first);
}

// Written without a loop, since `dice` is a constant wherever speed matters.
fn take_roll(word: ptr<function, u32>, dice: u32, sides: u32) -> Roll {
    let first = pips_of(0u, take_digit(word, sides));
    var roll = Roll(first, dice > 1u);
    if dice > 1u { roll = add_die(roll, first, pips_of(1u, take_digit(word, sides))); }
    if dice > 2u { roll = add_die(roll, first, pips_of(2u, take_digit(word, sides))); }
    if dice > 3u { roll = add_die(roll, first, pips_of(3u, take_digit(word, sides))); }
    return roll;
}
