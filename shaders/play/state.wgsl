// A game's state. Twin of src/play/gpu/layout.rs.
//
// What is indexed by seat, property or card is in workgroup memory, since a GPU would keep a private array in slow
// scratch memory. No thread reads another's words, so there are no barriers.

// The host declares WORKGROUP_SIZE as a constant, since only an outermost array can be sized by an override.
override GAME_WORDS: u32;

// Where each list begins among a game's words. Cash comes first: each seat's, and then the pot.
override WAKE_AT: u32;
override TOKENS_AT: u32;
override LISTED_AT: u32;
override OWNED_AT: u32;
override WANTED_AT: u32;
override OWNERS_AT: u32;
override BUILDINGS_AT: u32;
override PILES_AT: u32;

// A token is its square, then its tries left in jail, its player, and whether it pays to leave jail: always, or while
// any property is unowned.
const HELD_SHIFT = 8u;
const PLAYER_SHIFT = 10u;
const PAYS_ALWAYS = 0x2000u;
const PAYS_EARLY = 0x4000u;

// Each alert has a bit for each seat. The first two make its turn begin with chores, whatever its cash.
const RESTLESS = 1u;
const TRADING = 0x100u;
// It waits for the bank to have buildings again.
const STARVED = 0x10000u;

// What a game must do next.
const DEAL = 0u;
const PASS_DICE = 1u;
const ROLL = 2u;
const MOVE = 3u;
const CARD = 4u;
const FINE = 5u;
const REPAIR = 6u;
const EACH = 7u;
const DEBT = 8u;
const OUT = 9u;
const BUY = 10u;
const CHORES = 11u;
const OVER = 12u;
const IDLE = 13u;

// Terms of rent are a number to multiply it by, or this plus a number to multiply the roll by.
const BY_ROLL = 0x80000000u;

struct Game {
    dice: Generator,
    cards: Generator,
    unowned: Mask,
    mortgaged: Mask,
    // The leaders of the sets of streets that someone has whole.
    whole: Mask,
    // The members of the sets that have buildings.
    built: Mask,
    // Houses, and hotels.
    standing: vec2<u32>,
    phase: u32,
    round: u32,
    rolls: u32,
    // The rest of the last random word.
    word: u32,
    // A bit for each seat that is still in.
    alive: u32,
    alerts: u32,
    // A byte for each deck: its top place, and one more than the seat that holds its kept card.
    tops: u32,
    keepers: u32,
    // The turn under way.
    seat: u32,
    token: u32,
    streak: u32,
    total: u32,
    actions_left: u32,
    order: u32,
    terms: u32,
    // The card whose money is being dealt with, and the seats that it has yet to come to.
    card: u32,
    others: u32,
    debt: u32,
    debtor: u32,
    creditor: u32,
}

var<workgroup> memory: array<array<u32, WORKGROUP_SIZE>, GAME_WORDS>;
var<private> lane: u32;
var<private> game: Game;

// Neighbouring threads keep the same word at neighbouring addresses, and so never share a bank.
fn load(word: u32) -> u32 {
    return memory[word][lane];
}

fn store(word: u32, value: u32) {
    memory[word][lane] = value;
}

fn load_mask(list: u32, seat: u32) -> Mask {
    if WIDE {
        return Mask(load(list + seat), load(list + PLAYERS + seat));
    }
    return Mask(load(list + seat), 0u);
}

fn store_mask(list: u32, seat: u32, mask: Mask) {
    store(list + seat, mask.x);
    if WIDE {
        store(list + PLAYERS + seat, mask.y);
    }
}

fn byte_of(word: u32, index: u32) -> u32 {
    return (word >> (8u * (index & 3u))) & 0xffu;
}

fn with_byte(word: u32, index: u32, value: u32) -> u32 {
    return word ^ ((byte_of(word, index) ^ value) << (8u * (index & 3u)));
}

fn load_byte(list: u32, index: u32) -> u32 {
    return byte_of(load(list + index / 4u), index);
}

fn store_byte(list: u32, index: u32, value: u32) {
    store(list + index / 4u, with_byte(load(list + index / 4u), index, value));
}

// The creditor whose cash is the pot.
fn bank() -> u32 {
    return PLAYERS;
}

fn cash(seat: u32) -> u32 {
    return load(seat);
}

fn receive(seat: u32, amount: u32) {
    store(seat, min(cash(seat) + amount, MAX_CASH));
}

fn spend(seat: u32, amount: u32) {
    store(seat, cash(seat) - amount);
}

fn owned(seat: u32) -> Mask {
    return load_mask(OWNED_AT, seat);
}

// The last street of each set that it would trade for.
fn wanted(seat: u32) -> Mask {
    return load_mask(WANTED_AT, seat);
}

// Some seat or other, if the property is unowned.
fn owner_of(property: u32) -> u32 {
    return load_byte(OWNERS_AT, property);
}

fn player_of(token: u32) -> u32 {
    return (token >> PLAYER_SHIFT) & 7u;
}

fn strategy_of(seat: u32) -> Strategy {
    return tables.strategies[player_of(load(TOKENS_AT + seat))];
}

fn square() -> u32 {
    return game.token & 0xffu;
}

fn held() -> u32 {
    return (game.token >> HELD_SHIFT) & 3u;
}

fn set_held(tries: u32) {
    game.token = (game.token & ~(3u << HELD_SHIFT)) | (tries << HELD_SHIFT);
}

fn wake_the_starved() {
    game.alerts = (game.alerts | (game.alerts >> 16u)) & 0xffffu;
}

// The first of `seats` in the order of play from `seat`.
fn next_of(seats: u32, seat: u32) -> u32 {
    let later = seats & (0xfeu << seat);
    return firstTrailingBit(select(later, seats, later == 0u));
}

// The houses and the hotels that `buildings` make on a set of `streets`.
fn pieces(buildings: u32, streets: u32) -> vec2<u32> {
    let hotels = max(buildings, 4u * streets) - 4u * streets;
    return vec2(buildings - 5u * hotels, hotels);
}

fn set_buildings(property: Property, before: u32, after: u32) {
    store(BUILDINGS_AT + property.set_number, after);
    game.standing += pieces(after, property.set_size) - pieces(before, property.set_size);
    game.built = narrowed(select(game.built | property.members, game.built & ~property.members, after == 0u));
}

fn cost_to_lift(price: u32) -> u32 {
    return price / 2u + (price / 2u + 9u) / 10u;
}

// The phase that carries out the order, once any money has changed hands.
fn phase_of_order() -> u32 {
    return select(select(MOVE, CARD, game.order >= DRAW), PASS_DICE, game.order == STAY);
}
