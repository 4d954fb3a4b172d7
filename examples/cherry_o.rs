//! Hi Ho! Cherry-O as a game of your own: how many spins does it take to pick ten cherries? It runs to a precision, and
//! prints JSON that `dicewalk show` takes.

use dicewalk::model::{Breach, Counter, Counts, Game, Plan, Stream};
use dicewalk::{Control, Options, Simulator};

/// What each part of the spinner does to the cherries in the bucket. The last spills them all.
const SPINNER: [i32; 7] = [1, 2, 3, 4, -2, -2, -10];
const CHERRIES: i32 = 10;

const SPINS: usize = 0;
const NEVER_SET_BACK: usize = 1;

const WGSL: &str = "
const CHERRIES = 10;
const SPINS = 0u;
const NEVER_SET_BACK = 1u;

struct State {
    picked: i32,
    setbacks: u32,
}

fn start() {}

fn step() -> bool {
    let change = i32(data[below(arrayLength(&data))]);
    state.picked = max(state.picked + change, 0);
    state.setbacks += u32(change < 0);
    add(SPINS, 1);
    if state.picked < CHERRIES {
        return false;
    }
    add(NEVER_SET_BACK, u32(state.setbacks == 0));
    return true;
}";

/// The game has no settings.
#[derive(Clone)]
pub struct CherryO;

impl Game for CherryO {
    fn name(&self) -> String {
        "Hi Ho! Cherry-O".into()
    }

    fn counters(&self) -> Vec<Counter> {
        vec![Counter::mean("spins"), Counter::share("never set back")]
    }

    /// The WGSL turns these back into signed numbers.
    fn data(&self) -> Vec<u32> {
        SPINNER.map(i32::cast_unsigned).into()
    }

    fn play(&self, stream: &mut Stream, counts: &mut Counts) -> Result<(), Breach> {
        let mut picked = 0;
        let mut setbacks = 0;
        while picked < CHERRIES {
            let change = SPINNER[stream.below(SPINNER.len() as u32)? as usize];
            picked = (picked + change).max(0);
            setbacks += u32::from(change < 0);
            counts.add(SPINS, 1)?;
        }
        counts.add(NEVER_SET_BACK, u32::from(setbacks == 0))
    }

    fn wgsl(&self) -> String {
        WGSL.into()
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut plan = Plan::default();
    plan.precision = Some(0.1);
    let control = Control::default().on_note(|note| eprintln!("{note}"));
    let results = Simulator::open(&Options::default())?.run(&CherryO, &plan, &control)?;
    println!("{}", serde_json::to_string_pretty(&results)?);
    Ok(())
}
