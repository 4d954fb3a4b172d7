//! One job for each value of a key.

use serde::{Deserialize, Serialize};

use super::standings::Standings;
use super::strategy::Strategy;
use super::table::Table;
use crate::board::money::Money;
use crate::document::{Document, Header};
use crate::error::{Error, Result, refuse};
use crate::sampling::Outcome;
use crate::text::{setting_parts, shortened, suggestion};

#[derive(Serialize, Deserialize)]
pub struct Sweep {
    #[serde(flatten)]
    header: Header,
    pub key: String,
    /// False if it was stopped before its last value was done.
    pub complete: bool,
    pub results: Vec<Point>,
}

#[derive(Serialize, Deserialize)]
pub struct Point {
    /// A number, a flag or a word, as in the rest of the JSON.
    pub value: serde_json::Value,
    pub result: Standings,
}

impl Point {
    pub fn label(&self) -> String {
        self.value.as_str().map_or_else(|| self.value.to_string(), Into::into)
    }
}

impl Sweep {
    pub const KIND: &str = "play-sweep";

    pub fn new(key: &str, results: Vec<Standings>, complete: bool) -> Self {
        let point = |result: Standings| {
            let text = swept_value(key, &result);
            let typed = serde_json::from_str(&text).ok().filter(|_| key != "avoid");
            Point { value: typed.unwrap_or(text.into()), result }
        };
        Self {
            header: Header::new(Self::KIND),
            key: key.into(),
            complete,
            results: results.into_iter().map(point).collect(),
        }
    }

    pub fn read(document: &Document) -> Result<Self> {
        let sweep: Self = document.parse(Self::KIND)?;
        let shapes = sweep.results.iter().try_for_each(|point| point.result.check_shape());
        let has_results = if sweep.results.is_empty() { Err("it has no results") } else { Ok(()) };
        shapes.and(has_results).map_err(|fault| document.damaged(fault))?;
        Ok(sweep)
    }

    /// Whether the key is of the first player's strategy, and not a rule about money.
    pub fn is_of_strategy(&self) -> bool {
        Strategy::KEYS.contains(&&*self.key)
    }
}

/// The value that `key` has in a result, spelt as it would be set.
pub fn swept_value(key: &str, result: &Standings) -> String {
    let mut settings = result.players[0].strategy.settings().into_iter().chain(result.board.money.settings());
    settings.find_map(|setting| Some(setting.strip_prefix(key)?.strip_prefix('=')?.to_owned())).unwrap_or_default()
}

impl Table {
    /// The same table, but for one key of the first player's strategy or of the board's money.
    pub(crate) fn varied(&self, key: &str, value: &str) -> Result<Self> {
        let (mut table, (key, _)) = (self.clone(), setting_parts(key, value));
        if Strategy::KEYS.contains(&&*key) {
            table.players[0].strategy.set(&key, value, &self.sets).map_err(Error::Input)?;
        } else if Money::KEYS.contains(&&*key) {
            table.board.money.set(&key, value).map_err(Error::Input)?;
        } else {
            let advice = suggestion(&key, &[&Strategy::KEYS[..], &Money::KEYS].concat());
            refuse!("`{}` is not a key of a strategy or of [money]: {advice}", shortened(&key, 40));
        }
        Ok(table)
    }
}
