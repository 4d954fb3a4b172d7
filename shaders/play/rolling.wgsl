// The common paths: passing the dice, rolling, moving, and drawing a card.

fn would_pay_to_leave_jail() -> bool {
    let pays = select(PAYS_ALWAYS | PAYS_EARLY, PAYS_ALWAYS, is_empty(game.unowned));
    return held() > 0u && (game.token & pays) != 0u;
}

fn begin_turn() {
    game.token = load(TOKENS_AT + game.seat);
    let is_alerted = ((game.alerts >> game.seat) & (RESTLESS | TRADING)) != 0u;
    let has_chores = cash(game.seat) >= load(WAKE_AT + game.seat);
    game.phase = select(ROLL, CHORES, has_chores || is_alerted || would_pay_to_leave_jail());
}

fn pass_dice() {
    game.phase = ROLL;
    if game.streak == 0u {
        store(TOKENS_AT + game.seat, game.token);
        let next = next_of(game.alive, game.seat);
        game.round += u32(next < game.seat);
        game.seat = next;
        begin_turn();
        game.phase = select(game.phase, OVER, game.round > parameters.rounds);
    }
}

fn pips_of(die: u32, digit: u32) -> u32 {
    if HAS_ODD_FACES {
        return tables.words[die * SIDES + digit];
    }
    return digit;
}

fn roll() {
    if game.rolls % ROLLS_PER_WORD == 0u {
        var dice = game.dice;
        game.word = accepted_word(&dice, new_uniform(WORD_OUTCOMES));
        game.dice = dice;
    }
    var word = game.word;
    let thrown = take_roll(&word, DICE, SIDES);
    game.word = word;
    game.rolls++;
    game.total = thrown.pips + DICE;
    game.actions_left = rules.max_actions;
    game.terms = 1u;

    let is_held = held() > 0u;
    game.streak = select(0u, game.streak + 1u, thrown.is_double && !is_held);
    game.order = select(game.total, JAIL, game.streak == rules.streak_limit);
    let has_failed = is_held && !thrown.is_double;
    game.phase = select(MOVE, select(PASS_DICE, FINE, held() == 1u), has_failed);
    set_held(select(0u, held() - 1u, has_failed));
}

// The current player, who has `purse`, pays if it can. Otherwise the debt waits for its own path.
fn charge(purse: u32, creditor: u32, due: u32) {
    let paid = select(due, 0u, due > purse);
    store(game.seat, purse - paid);
    receive(creditor, paid);
    game.debt = due;
    game.debtor = game.seat;
    game.creditor = creditor;
    game.phase = select(phase_of_order(), DEBT, due > purse);
}

fn rent_of(here: Square, owner: u32) -> u32 {
    let holding = count_of(owned(owner) & here.members) + load(BUILDINGS_AT + here.set_number);
    let rent = tables.words[here.amount + holding] * select(1u, game.total, here.rent_times_roll != 0u);
    return (game.terms & ~BY_ROLL) * select(rent, game.total, game.terms >= BY_ROLL);
}

fn move_and_arrive() {
    if game.order == JAIL {
        game.token = (game.token & ~0xffu) | rules.jail | (JAIL_TRIES << HELD_SHIFT);
        game.streak = 0u;
        game.phase = PASS_DICE;
        return;
    }
    let reached = square() + (game.order & 0xffffu);
    let laps = reached / SQUARES;
    game.token = (game.token & ~0xffu) | (reached - laps * SQUARES);
    let salary = laps * rules.salary + select(0u, rules.go_bonus, square() == 0u);
    var purse = min(cash(game.seat) + select(salary, 0u, laps == 0u || game.order >= UNPAID), MAX_CASH);

    let here = tables.squares[square()];
    if here.effect == COLLECT || here.effect == POT {
        // path: windfall
        let pot = select(0u, cash(bank()), here.effect == POT);
        spend(bank(), pot);
        purse = min(purse + here.amount + pot, MAX_CASH);
    }
    // path: rent
    let is_property = here.effect == PROPERTY;
    let owner = owner_of(here.property);
    var due = select(0u, here.amount, here.effect == PAY);
    if is_property && owner != game.seat && !has(game.unowned | game.mortgaged, here.property) {
        due = rent_of(here, owner);
    }
    game.order = select(here.order, STAY, game.actions_left == 0u);
    game.actions_left--;
    game.terms = 1u;
    charge(purse, select(bank(), owner, is_property), due);
    game.phase = select(game.phase, BUY, is_property && has(game.unowned, here.property));
}

fn top_card(number: u32) -> u32 {
    let deck = tables.decks[number];
    if DECK_ORDER == RANDOM {
        var cards = game.cards;
        let place = pick(&cards, new_uniform(deck.size));
        game.cards = cards;
        return deck.first_card + place;
    }
    let top = byte_of(game.tops, number);
    game.tops = with_byte(game.tops, number, select(top + 1u, 0u, top + 1u == deck.size));
    return load_byte(PILES_AT, deck.first_card + top);
}

fn draw_card() {
    let deck = game.order & 3u;
    game.card = top_card(deck);
    let card = tables.cards[game.card];
    if card.effect == KEEP {
        // A card that someone holds is passed over, so the game draws again at its next chance.
        if byte_of(game.keepers, deck) != 0u {
            return;
        }
        game.keepers |= (game.seat + 1u) << (8u * deck);
    }
    game.order = tables.words[card.orders + square()];
    let sets_terms = card.effect == RENT_TIMES || card.effect == ROLL_TIMES;
    game.terms = select(1u, card.amount | select(0u, BY_ROLL, card.effect == ROLL_TIMES), sets_terms);
    let purse = min(cash(game.seat) + select(0u, card.amount, card.effect == COLLECT), MAX_CASH);
    charge(purse, bank(), select(0u, card.amount, card.effect == PAY));
    game.phase = select(game.phase, select(EACH, REPAIR, card.effect == REPAIRS), card.effect >= PAY_EACH);
    game.others = select(0u, game.alive & ~(1u << game.seat), game.phase == EACH);
}
