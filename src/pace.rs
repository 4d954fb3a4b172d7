//! Sizing work to take a given time, on a device of unknown speed.

pub struct Pace {
    target_seconds: f64,
    work: f64,
}

impl Pace {
    /// A short piece of work says little about a long one, so the size grows by at most this factor at a time.
    const GROWTH: f64 = 8.0;

    pub fn new(target_seconds: f64, first_work: u64) -> Self {
        Self { target_seconds, work: first_work as f64 }
    }

    /// How much to do next.
    pub fn work(&self) -> u64 {
        self.work.max(1.0) as u64
    }

    pub fn record(&mut self, work: u64, seconds: f64) {
        let fitting = work as f64 * (self.target_seconds / seconds).min(Self::GROWTH);
        // A quick scrap of work, such as the end of a job, is no reason to slow down.
        self.work = if seconds > self.target_seconds { fitting } else { fitting.max(self.work) };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn settles_on_the_target_for_slow_and_fast_devices() {
        for rate in [1e6, 2e11] {
            let mut pace = Pace::new(0.05, 1 << 20);
            for _ in 0..6 {
                pace.record(pace.work(), pace.work() as f64 / rate);
                pace.record(10, 1e-4);
            }
            assert!((pace.work() as f64 / rate - 0.05).abs() < 1e-3);
        }
    }
}
