// The rare paths in which properties change hands, or are improved.

// Properties on their way to `taker`. Any that it already has go to `giver` instead, which makes a swap.
struct Transfer {
    properties: Mask,
    taker: u32,
    giver: u32,
}

fn buy_or_auction() -> Transfer {
    let number = tables.squares[square()].property;
    let price = tables.properties[number].price;
    let own = strategy_of(game.seat);
    var buyer = game.seat;
    var cost = price;
    var is_sold = cash(buyer) >= price + own.reserve && !has(own.avoided, number);
    if !is_sold && rules.auctions != 0u {
        // path: auction
        var limits = vec2(0u);
        var bidder = game.seat;
        loop {
            // path: auction, a bid
            let strategy = strategy_of(bidder);
            let spare = max(cash(bidder), strategy.reserve) - strategy.reserve;
            let limit = select(min(price * strategy.bid / 100u, spare), 0u, has(strategy.avoided, number));
            buyer = select(buyer, bidder, limit > limits.x);
            limits = max(limits, vec2(limit, min(limit, limits.x)));
            bidder = next_of(game.alive, bidder);
            if bidder == game.seat {
                break;
            }
        }
        is_sold = limits.x > 0u;
        cost = min(limits.x, limits.y + 1u);
    }
    // path: buying, paying
    spend(buyer, select(0u, cost, is_sold));
    game.phase = phase_of_order();
    return Transfer(select(Mask(), bit(number), is_sold), buyer, buyer);
}

// Whoever gets the dearer street pays the difference. Returns that seat and the amount.
fn payment(other: u32, gained: u32, offered: u32) -> vec2<u32> {
    let prices = vec2(tables.properties[gained].price, tables.properties[offered].price);
    return select(vec2(other, prices.y - prices.x), vec2(game.seat, prices.x - prices.y), prices.x > prices.y);
}

fn trade() -> Transfer {
    // One flat loop over pairs. The best has its sets' numbers above its streets', so that it is the least.
    var wants = wanted(game.seat) & ~game.unowned;
    var offers = Mask();
    var gained = 0u;
    var best = NEVER;
    game.alerts &= ~(TRADING << game.seat);
    while !is_empty(wants | offers) {
        // path: trade, a pair
        if is_empty(offers) {
            gained = lowest(wants);
            wants ^= bit(gained);
            offers = wanted(owner_of(gained)) & owned(game.seat) & ~tables.properties[gained].members;
        }
        if !is_empty(offers) {
            let offered = lowest(offers);
            offers ^= bit(offered);
            game.alerts |= TRADING << game.seat;
            let owed = payment(owner_of(gained), gained, offered);
            let sets = (tables.properties[gained].set_number << 6u) | tables.properties[offered].set_number;
            best = min(best, select(NEVER, (sets << 12u) | (gained << 6u) | offered, cash(owed.x) >= owed.y));
        }
    }
    // path: trade, the swap
    if best == NEVER {
        return Transfer();
    }
    gained = (best >> 6u) & 63u;
    let other = owner_of(gained);
    let owed = payment(other, gained, best & 63u);
    spend(owed.x, owed.y);
    receive(game.seat + other - owed.x, owed.y);
    return Transfer(bit(gained) | bit(best & 63u), game.seat, other);
}

fn give(number: u32, transfer: Transfer) {
    let property = tables.properties[number];
    let owner = owner_of(number);
    let taker = select(transfer.taker, transfer.giver, owner == transfer.taker);
    if !has(game.unowned, number) {
        store_mask(OWNED_AT, owner, owned(owner) & ~bit(number));
        store_mask(WANTED_AT, owner, wanted(owner) & ~property.members);
    }
    game.unowned &= ~bit(number);
    store_byte(OWNERS_AT, number, taker);
    let estate = owned(taker) | bit(number);
    store_mask(OWNED_AT, taker, estate);

    let missing = property.members & ~estate;
    let last_street = select(Mask(), missing & strategy_of(taker).tradable, count_of(missing) == 1u);
    store_mask(WANTED_AT, taker, (wanted(taker) & ~property.members) | last_street);
    if is_empty(missing) {
        let is_nobody_out = game.alive == (1u << PLAYERS) - 1u;
        store(LISTED_AT + taker, load(LISTED_AT + taker) | select(0u, property.listed, is_nobody_out));
        game.whole |= select(Mask(), bit(lowest(property.members)), property.is_street != 0u);
        game.alerts |= RESTLESS << taker;
    }
}

fn hand_over(transfer: Transfer) {
    for (var left = transfer.properties; !is_empty(left); ) {
        // path: handing over, a property
        let number = lowest(left);
        left ^= bit(number);
        give(number, transfer);
    }
    // path: looking for swaps
    for (var wants = wanted(transfer.taker) & ~game.unowned; !is_empty(wants); ) {
        // path: looking for swaps, a street
        let street = lowest(wants);
        wants ^= bit(street);
        let other = owner_of(street);
        let offers = wanted(other) & owned(transfer.taker) & ~tables.properties[street].members;
        game.alerts |= select((TRADING << other) | (TRADING << transfer.taker), 0u, is_empty(offers));
    }
}

// What a player has to spend at the start of its turn, and the least cash at which it would do more.
struct Budget {
    purse: u32,
    reserve: u32,
    wake: u32,
}

fn lift_mortgages(estate: Mask, budget: ptr<function, Budget>) {
    for (var left = game.mortgaged & estate; !is_empty(left); ) {
        // path: chores, a mortgage
        let number = lowest(left);
        left ^= bit(number);
        let cost = cost_to_lift(tables.properties[number].price);
        let is_lifted = (*budget).purse >= (*budget).reserve + cost;
        (*budget).purse -= select(0u, cost, is_lifted);
        (*budget).wake = min((*budget).wake, select((*budget).reserve + cost, NEVER, is_lifted));
        game.mortgaged ^= select(Mask(), bit(number), is_lifted);
    }
}

// All of a set's new buildings at once: houses for as long as the bank has them, and only after those, hotels.
fn build_on(property: Property, highest_level: u32, budget: ptr<function, Budget>) {
    let before = load(BUILDINGS_AT + property.set_number);
    let all_houses = 4u * property.set_size;
    let with_houses = before + rules.houses - game.standing.x;
    let with_hotels = max(before, all_houses) + rules.hotels - game.standing.y;
    let supplied = select(with_hotels, with_houses, with_houses < all_houses);
    let desired = highest_level * property.set_size;

    let spare = max((*budget).purse, (*budget).reserve) - (*budget).reserve;
    let is_free = property.house_cost == 0u && (*budget).purse >= (*budget).reserve;
    let affordable = select(before + spare / max(property.house_cost, 1u), desired, is_free);
    let after = min(min(desired, supplied), affordable);
    (*budget).purse -= (after - before) * property.house_cost;
    set_buildings(property, before, after);
    if after > max(before, all_houses) {
        wake_the_starved();
    }
    game.alerts |= select(0u, STARVED << game.seat, after < desired && after == supplied);
    let lacks_cash = after < min(desired, supplied);
    (*budget).wake = min((*budget).wake, select(NEVER, (*budget).reserve + property.house_cost, lacks_cash));
}

// All of the start of a turn but trading.
fn do_chores() {
    let strategy = tables.strategies[player_of(game.token)];
    var budget = Budget(cash(game.seat), strategy.reserve, NEVER);
    let estate = owned(game.seat);
    game.alerts &= ~(RESTLESS << game.seat);
    lift_mortgages(estate, &budget);
    // path: chores, building
    for (var leaders = game.whole & estate; !is_empty(leaders); ) {
        // path: chores, a set
        let leader = highest(leaders);
        leaders ^= bit(leader);
        let property = tables.properties[leader];
        let is_finished = load(BUILDINGS_AT + property.set_number) >= strategy.build * property.set_size;
        if is_empty(property.members & game.mortgaged) && !is_finished {
            // path: chores, a set to build on
            build_on(property, strategy.build, &budget);
        }
    }
    // path: chores, jail
    if would_pay_to_leave_jail() {
        let fine = select(rules.fine, 0u, give_back_card());
        if budget.purse >= fine {
            budget.purse -= fine;
            receive(bank(), fine);
            set_held(0u);
        }
    }
    store(game.seat, budget.purse);
    store(WAKE_AT + game.seat, budget.wake);
    game.phase = ROLL;
}
