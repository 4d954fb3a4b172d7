//! Two results of a caller's game side by side.

use super::counter::Kind;
use super::{CounterResult, Results};
use crate::sampling::{GamesComparison, Measure, Sampled, Seeds};

/// The `kind` in its JSON.
pub const KIND: &str = "model-compare";

/// Counters are matched by their names.
pub fn of_results(a: &Results, b: &Results) -> GamesComparison {
    fn find<'a>(results: &'a Results, name: &str) -> Option<&'a CounterResult> {
        results.counters().iter().find(|counter| counter.name == name)
    }
    let seeds = Seeds::of(a.run.seed, b.run.seed);
    let measure = |CounterResult { name, kind, .. }: &CounterResult| {
        let runs = [a, b].map(|results| Sampled::of(find(results, name)?.estimate(results.games()), results.games()));
        let is_doubted = [a, b].iter().any(|results| find(results, name).and_then(CounterResult::doubt).is_some());
        let measure = match kind {
            Kind::Share => Measure::of_shares(name.clone(), runs, seeds),
            Kind::Mean | Kind::Histogram => Measure::of_means(name.clone(), "mean", runs, seeds),
        };
        Measure { beyond_chance: measure.beyond_chance && !is_doubted, ..measure }
    };
    let only_in_b = b.counters().iter().filter(|counter| find(a, &counter.name).is_none());
    let mut comparison = GamesComparison::new(KIND);
    comparison.add([a, b].map(|results| (results, &results.run)), a.counters().iter().chain(only_in_b).map(measure));
    comparison
}
