//! Standard error: notes, and progress on a terminal.

use std::io::{IsTerminal, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::text::{join, printable};

#[derive(clap::Args, Clone, Copy)]
pub struct Console {
    /// Print no notes and no progress
    #[arg(long, short)]
    quiet: bool,
}

/// Messages quote users' text, so all of them are made printable here.
pub fn say(message: &str) {
    // There is nowhere left to report a failure of standard error itself.
    _ = writeln!(std::io::stderr(), "{}", join(message.lines().map(printable), "\n"));
}

impl Console {
    pub fn note(self, message: impl AsRef<str>) {
        self.tell("note", message.as_ref());
    }

    pub fn warn(self, message: impl AsRef<str>) {
        self.tell("warning", message.as_ref());
    }

    fn tell(self, kind: &str, message: &str) {
        if !self.quiet {
            say(&format!("{kind}: {message}"));
        }
    }

    /// Does `work`, with a bar for `done` out of about `total` if it takes more than a moment.
    pub fn with_progress<T>(self, total: u64, done: impl Fn() -> u64 + Send, work: impl FnOnce() -> T) -> T {
        if self.quiet || !std::io::stderr().is_terminal() {
            return work();
        }
        let (working, finished) = mpsc::channel::<()>();
        std::thread::scope(|scope| {
            scope.spawn(move || {
                let style = ProgressStyle::with_template("{wide_bar} {percent:>3}%  {elapsed} so far, {eta} to go");
                let bar = ProgressBar::new(total).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
                let mut wait = Duration::from_millis(700);
                while finished.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
                    bar.set_position(done().min(total));
                    wait = Duration::from_millis(100);
                }
                bar.finish_and_clear();
            });
            let _working = working;
            work()
        })
    }
}
