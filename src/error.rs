//! The ways a run can fail. Each kind has its own exit status on the command line.

use std::fmt;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why there is no answer.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A board, a puzzle or an option is wrong, or past a limit.
    #[error("{0}")]
    Input(String),
    /// There is no usable GPU, or it failed.
    #[error("{0}")]
    Device(String),
    /// An engine disagreed with the reference.
    #[error("{0}")]
    Mismatch(Box<Mismatch>),
    /// The run was told to stop.
    #[error("interrupted")]
    Interrupted,
}

/// Returns early with [`Error::Input`].
macro_rules! refuse {
    ($($message:tt)*) => {
        return Err($crate::error::Error::Input(format!($($message)*)).into())
    };
}
pub(crate) use refuse;

/// Both sides of a failed check, narrowed down to the smallest piece of work that shows it.
#[derive(Debug)]
pub struct Mismatch {
    pub(crate) engine: String,
    /// The work that differs, in words.
    pub(crate) subject: String,
    pub(crate) differences: Vec<Difference>,
    pub(crate) culprit: Culprit,
    /// A command that shows it again.
    pub(crate) repeat: Option<String>,
}

#[derive(Debug)]
pub struct Difference {
    what: String,
    found: String,
    expected: String,
}

impl Difference {
    pub fn between<T: PartialEq + fmt::Display>(what: impl fmt::Display, found: T, expected: T) -> Option<Self> {
        (found != expected).then(|| Self {
            what: what.to_string(),
            found: found.to_string(),
            expected: expected.to_string(),
        })
    }
}

/// What to run to see a mismatch again.
#[derive(Debug)]
pub enum Culprit {
    WholeRun,
    Walker(u32),
    /// The arguments that name a yut puzzle, or one subtree of it.
    Puzzle(Vec<String>),
}

impl Mismatch {
    /// Fails unless `differences` is empty.
    pub(crate) fn check(
        differences: impl IntoIterator<Item = Difference>,
        engine: &impl fmt::Display,
        blame: impl FnOnce() -> (String, Culprit),
    ) -> Result<()> {
        let differences: Vec<Difference> = differences.into_iter().collect();
        if differences.is_empty() {
            return Ok(());
        }
        let (subject, culprit) = blame();
        Err(Error::Mismatch(Box::new(Self { engine: engine.to_string(), subject, differences, culprit, repeat: None })))
    }
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const SHOWN: usize = 12;
        write!(f, "check failed: {}\n  engine: {}", self.subject, self.engine)?;
        for Difference { what, found, expected } in self.differences.iter().take(SHOWN) {
            write!(f, "\n  {what}: engine {found}, reference {expected}")?;
        }
        if self.differences.len() > SHOWN {
            write!(f, "\n  and {} more", self.differences.len() - SHOWN)?;
        }
        self.repeat.iter().try_for_each(|command| write!(f, "\n  repeat it with: {command}"))
    }
}
