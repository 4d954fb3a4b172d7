// Whole games, one thread a game: what the host has compiled. Twin of src/play/compiled.rs, which explains the fields.

override PLAYERS: u32;
override SQUARES: u32;
override DECKS: u32;
override DECK_ORDER: u32;
override DICE: u32;
override SIDES: u32;
// Unusual faces are listed at the start of `words`.
override HAS_ODD_FACES: bool;
override ROLLS_PER_WORD: u32;
override WORD_OUTCOMES: u32;
// Whether there are over 32 properties. If not, the second word of every mask is known to be 0.
override WIDE: bool;

const SHUFFLED = 0u;
const FIXED = 1u;
const RANDOM = 2u;

const MAX_CASH = 1000000000u;
const JAIL_TRIES = 3u;
const NEVER = 0xffffffffu;

// What a square or a card does with money.
const NOTHING = 0u;
const PAY = 1u;
const COLLECT = 2u;
const PROPERTY = 3u;
const POT = 4u;
const KEEP = 5u;
const RENT_TIMES = 6u;
const ROLL_TIMES = 7u;
const PAY_EACH = 8u;
const COLLECT_EACH = 9u;
const REPAIRS = 10u;

// An order is a number of steps forwards, or one of these.
const UNPAID = 0x10000u;
const JAIL = 0x20000u;
const DRAW = 0x40000u;
const STAY = 0x80000u;

// A bit for each property.
alias Mask = vec2<u32>;

struct Square {
    members: Mask,
    effect: u32,
    amount: u32,
    property: u32,
    set_number: u32,
    order: u32,
    rent_times_roll: u32,
}

struct Property {
    members: Mask,
    price: u32,
    set_number: u32,
    set_size: u32,
    house_cost: u32,
    is_street: u32,
    listed: u32,
}

struct Card {
    effect: u32,
    amount: u32,
    per_hotel: u32,
    orders: u32,
}

struct Strategy {
    avoided: Mask,
    tradable: Mask,
    reserve: u32,
    build: u32,
    bid: u32,
    jail: u32,
}

struct Deck {
    first_card: u32,
    size: u32,
}

struct Tables {
    squares: array<Square, 256>,
    properties: array<Property, 64>,
    cards: array<Card, 256>,
    strategies: array<Strategy, 8>,
    decks: array<Deck, 4>,
    words: array<u32>,
}

// Twin of `Rules` in src/play/gpu/layout.rs.
struct Rules {
    seed: vec2<u32>,
    // These six, and the words at `opening`, are a game before its first turn.
    unowned: Mask,
    mortgaged: Mask,
    whole: Mask,
    built: Mask,
    standing: vec2<u32>,
    alerts: u32,
    opening: u32,
    fixed_seats: u32,
    jail: u32,
    streak_limit: u32,
    max_actions: u32,
    salary: u32,
    go_bonus: u32,
    fine: u32,
    auctions: u32,
    houses: u32,
    hotels: u32,
}

@group(0) @binding(1) var<uniform> rules: Rules;
@group(0) @binding(2) var<storage, read> tables: Tables;

fn narrowed(mask: Mask) -> Mask {
    return Mask(mask.x, select(0u, mask.y, WIDE));
}

fn is_empty(mask: Mask) -> bool {
    return (mask.x | narrowed(mask).y) == 0u;
}

fn bit(property: u32) -> Mask {
    let word = 1u << (property & 31u);
    return select(Mask(word, 0u), Mask(0u, word), WIDE && property >= 32u);
}

fn has(mask: Mask, property: u32) -> bool {
    return !is_empty(mask & bit(property));
}

fn count_of(mask: Mask) -> u32 {
    return countOneBits(mask.x) + countOneBits(narrowed(mask).y);
}

// These two need a mask that is not empty.
fn lowest(mask: Mask) -> u32 {
    return select(firstTrailingBit(mask.x), 32u + firstTrailingBit(mask.y), WIDE && mask.x == 0u);
}

fn highest(mask: Mask) -> u32 {
    return select(firstLeadingBit(mask.x), 32u + firstLeadingBit(mask.y), WIDE && mask.y != 0u);
}
