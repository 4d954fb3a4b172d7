//! How a caller watches a run, and stops it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use crate::error::{Error, Result};

#[derive(Clone, Default)]
pub struct Control {
    stop: Arc<AtomicBool>,
    done: Arc<AtomicU64>,
}

impl Control {
    pub fn stopped_by(stop: Arc<AtomicBool>) -> Self {
        Self { stop, done: Arc::default() }
    }

    /// For side work, such as a check: it stops with the run, but adds nothing to its progress.
    pub fn uncounted(&self) -> Self {
        Self::stopped_by(self.stop.clone())
    }

    /// Records finished work. Engines call this many times a second, which is also how they learn to stop.
    pub fn advance(&self, work: u64) -> Result<()> {
        self.done.fetch_add(work, Relaxed);
        self.proceed()
    }

    pub fn proceed(&self) -> Result<()> {
        if self.stop.load(Relaxed) { Err(Error::Interrupted) } else { Ok(()) }
    }

    pub fn done(&self) -> u64 {
        self.done.load(Relaxed)
    }
}
