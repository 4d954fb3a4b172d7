//! The trades that one player should propose.

use super::trade::{STAKE_COLUMNS, cautions, cells, in_a_sentence, model, table, who_gains};
use super::{capitalised, chart, heading, mark_of_gain, markdown, name, paragraphs, provenance};
use crate::advice::{Proposal, Proposals, Stake};
use crate::report::chart::Mark;
use crate::report::{Cell, Grid, Report};
use crate::text::plural;

impl Report for Proposals {
    fn text(&self) -> String {
        let each = (1..)
            .zip(&self.proposals)
            .map(|(number, proposal)| format!("{}\n{}", numbered(number, proposal), table(&proposal.players)));
        let body = [answer(self), heading(&self.basis)].into_iter().chain(each).chain([model(&self.basis)]);
        paragraphs(body) + &provenance(&self.basis)
    }

    fn csv(&self) -> Grid {
        let mut rows = Vec::new();
        for (number, proposal) in (1u32..).zip(&self.proposals) {
            for stake in &proposal.players {
                let mut row = vec![Cell::number(number), Cell::text(in_a_sentence(&proposal.gives))];
                row.extend(cells(stake, &self.basis));
                rows.push(row);
            }
        }
        Grid::new(&format!("proposal,trade,{STAKE_COLUMNS}"), rows)
    }

    fn markdown(&self) -> String {
        markdown(&answer(self), &self.csv(), &model(&self.basis))
    }
}

fn numbered(number: u32, proposal: &Proposal) -> String {
    format!("{number}. {}.", capitalised(&in_a_sentence(&proposal.gives)))
}

fn answer(found: &Proposals) -> String {
    let proposer = name(&found.proposer);
    let Some(best) = found.proposals.first() else {
        return match found.considered {
            _ if !found.is_complete() => "UNCONFIRMED: the search was stopped before it had found a trade.".into(),
            0 => format!(
                "There is no trade for {proposer} to propose: it shares no whole set with just one other player."
            ),
            count => format!(
                "There is no trade for {proposer} to propose: of {} that would complete a set, none lets both sides gain \
                 beyond chance at any price.",
                plural(count as u64, "trade")
            ),
        };
    };
    let trade = in_a_sentence(&best.gives);
    if found.is_complete() {
        let gains = who_gains(&best.players, &best.gives);
        format!(
            "{} should propose that {trade}.\nThen {gains}.{}",
            capitalised(&proposer),
            cautions(&best.players, &best.gives)
        )
    } else {
        format!("UNCONFIRMED: the search was stopped. The best that it had found for {proposer} is that {trade}.")
    }
}

pub fn draw(found: &Proposals) -> String {
    let mut chart = chart(&found.basis, &answer(found), &model(&found.basis));
    for (number, proposal) in (1..).zip(&found.proposals) {
        let change = |stake: &Stake| mark_of_gain(name(&stake.name), stake.change, stake.std_error);
        let changes: Vec<Mark> = proposal.players.iter().filter_map(change).collect();
        chart.signed_bars(&format!("{} The points that each gains:", numbered(number, proposal)), &changes, "");
    }
    chart.finish()
}
