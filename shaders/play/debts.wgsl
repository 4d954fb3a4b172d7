// The rare paths in which a player owes money. Each returns with the game's phase changed.

fn owe(debtor: u32, creditor: u32, debt: u32) {
    game.debtor = debtor;
    game.creditor = creditor;
    game.debt = debt;
    game.phase = DEBT;
}

// A bit in the byte of each deck whose kept card `seat` holds.
fn kept_by(seat: u32) -> u32 {
    let differs = game.keepers ^ (0x01010101u * (seat + 1u));
    return ~(differs + 0x0f0f0f0fu) & 0x10101010u;
}

// Gives back the first deck's kept card, if the current player has any.
fn give_back_card() -> bool {
    let kept = kept_by(game.seat);
    game.keepers &= ~(((kept & (~kept + 1u)) >> 4u) * 0xffu);
    return kept != 0u;
}

fn owe_fine() {
    owe(game.seat, bank(), select(rules.fine, 0u, give_back_card()));
}

fn owe_for_repairs() {
    var standing = vec2(0u);
    for (var leaders = game.whole & game.built & owned(game.seat); !is_empty(leaders); ) {
        // path: repairs, a set
        let leader = lowest(leaders);
        leaders ^= bit(leader);
        let property = tables.properties[leader];
        standing += pieces(load(BUILDINGS_AT + property.set_number), property.set_size);
    }
    // path: repairs, the bill
    let card = tables.cards[game.card];
    owe(game.seat, bank(), standing.x * card.amount + standing.y * card.per_hotel);
}

// Stops at the first debt that cannot be paid at once, and comes back once that is settled.
fn settle_with_each() {
    let card = tables.cards[game.card];
    while game.others != 0u {
        // path: each other, a player
        let other = next_of(game.others, game.seat);
        game.others ^= 1u << other;
        let debtor = select(other, game.seat, card.effect == PAY_EACH);
        owe(debtor, other + game.seat - debtor, card.amount);
        if cash(debtor) < card.amount || game.others == 0u {
            break;
        }
        spend(debtor, card.amount);
        receive(game.creditor, card.amount);
    }
}

fn phase_after_debt() -> u32 {
    return select(phase_of_order(), EACH, game.others != 0u);
}

fn is_short(purse: u32) -> bool {
    // Selling a hotel leaves four houses, and if the bank lacks them the sale goes on.
    return purse < game.debt || game.standing.x > rules.houses;
}

// A long sale goes on in the next beat, rather than hold up the whole wave.
const SALES_PER_BEAT = 3u;

fn pay_debt() {
    let estate = owned(game.debtor);
    var purse = cash(game.debtor);
    for (var sales = 0u; sales < SALES_PER_BEAT && is_short(purse); sales++) {
        // path: debt, a sale
        let clear = estate & ~game.mortgaged & ~game.built;
        let for_sale = select(clear, estate & game.built, is_empty(clear));
        if is_empty(for_sale) {
            game.phase = OUT;
            break;
        }
        let number = lowest(for_sale);
        let property = tables.properties[number];
        purse = min(purse + select(property.price, property.house_cost, is_empty(clear)) / 2u, MAX_CASH);
        game.alerts |= RESTLESS << game.debtor;
        if is_empty(clear) {
            let before = load(BUILDINGS_AT + property.set_number);
            set_buildings(property, before, before - 1u);
            wake_the_starved();
        } else {
            game.mortgaged |= bit(number);
        }
    }
    // path: debt, paying
    let is_unsettled = game.phase == DEBT && is_short(purse);
    let paid = select(min(purse, game.debt), 0u, is_unsettled);
    store(game.debtor, purse - paid);
    receive(game.creditor, paid);
    game.phase = select(phase_after_debt(), game.phase, is_unsettled || game.phase == OUT);
}

// Its cash has already gone to the creditor. Returns the properties that must follow.
fn go_out() -> Mask {
    let estate = owned(game.debtor);
    game.alive ^= 1u << game.debtor;
    game.keepers &= ~((kept_by(game.debtor) >> 4u) * 0xffu);
    game.alerts |= (RESTLESS | TRADING) * game.alive;
    store_mask(OWNED_AT, game.debtor, Mask());
    if game.debtor == game.seat {
        game.streak = 0u;
        game.others = 0u;
        game.order = STAY;
    }
    game.phase = select(phase_after_debt(), OVER, countOneBits(game.alive) == 1u);
    let freed = select(Mask(), estate, game.creditor == bank());
    game.unowned |= freed;
    game.mortgaged &= ~freed;
    game.whole &= ~freed;
    return select(estate ^ freed, Mask(), game.phase == OVER);
}
