//! Where bytes go. A file is replaced whole or not at all, and is known to be writable before the work starts.

use std::fs::{File, OpenOptions};
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::error::refuse;
use crate::file::{folder_of, is_special, replace, resolve};

#[derive(Debug, thiserror::Error)]
#[error("cannot write {target}: {cause}")]
struct WriteFailure {
    target: String,
    cause: io::Error,
}

/// A reader that has gone is no failure, and must not hide the exit status that the work has earned.
pub fn unless_reader_left(outcome: Result<()>) -> Result<()> {
    let is_closed_pipe = |failure: &WriteFailure| failure.cause.kind() == io::ErrorKind::BrokenPipe;
    outcome.or_else(|error| if error.downcast_ref().is_some_and(is_closed_pipe) { Ok(()) } else { Err(error) })
}

pub enum Destination {
    Stdout,
    /// A device or a pipe, which must be written in place.
    Special(PathBuf),
    File(PathBuf),
}

impl Destination {
    pub fn or_stdout(path: Option<&Path>) -> Result<Self> {
        path.map_or(Ok(Self::Stdout), Self::at)
    }

    pub fn at(path: &Path) -> Result<Self> {
        if path == "-" {
            return Ok(Self::Stdout);
        } else if is_special(path) {
            return Ok(Self::Special(path.into()));
        }
        let probe = || {
            if path.as_os_str().to_string_lossy().ends_with(std::path::is_separator) {
                return Err(io::ErrorKind::IsADirectory.into());
            }
            match OpenOptions::new().append(true).open(path) {
                Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(cause),
                _ => tempfile::tempfile_in(folder_of(&resolve(path))).map(drop),
            }
        };
        let destination = Self::File(path.into());
        destination.attempt(probe())?;
        Ok(destination)
    }

    /// Where a drawing goes, if one is wanted as well.
    pub fn beside(&self, drawing: Option<&Path>) -> Result<Option<Self>> {
        const OTHER_PICTURES: [&str; 8] = ["png", "jpg", "jpeg", "gif", "webp", "bmp", "tiff", "pdf"];
        let extension = drawing.and_then(Path::extension).unwrap_or_default();
        if let Some(kind) = OTHER_PICTURES.iter().find(|kind| extension.eq_ignore_ascii_case(kind)) {
            refuse!(
                "--svg writes SVG, not {}; name the file with .svg, and convert it afterwards",
                kind.to_uppercase()
            );
        }
        match (self, drawing.map(Self::at).transpose()?) {
            (Self::Stdout, Some(Self::Stdout)) => {
                refuse!("the drawing and the result cannot share standard output; send one to a file")
            }
            (_, drawing) => Ok(drawing),
        }
    }

    pub fn write(&self, contents: &[u8]) -> Result<()> {
        if let Self::File(path) = self {
            return self.attempt(replace(path, contents));
        }
        let mut stream = self.stream()?;
        unless_reader_left(stream.put(|out| out.write_all(contents)))?;
        stream.finish()
    }

    pub fn stream(&self) -> Result<Stream<'_>> {
        let mut draft = None;
        let sink: Box<dyn Write> = match self {
            Self::Stdout => Box::new(io::stdout()),
            Self::Special(path) => {
                // A pipe that nobody reads blocks for ever, and no signal would be looked at.
                super::signals::exit_at_once_again();
                Box::new(self.attempt(OpenOptions::new().append(true).open(path))?)
            }
            // The draft has no name, so nothing is left behind however the program ends.
            Self::File(path) => {
                let file = draft.insert(self.attempt(tempfile::tempfile_in(folder_of(&resolve(path))))?);
                Box::new(self.attempt(file.try_clone())?)
            }
        };
        Ok(Stream { destination: self, out: BufWriter::with_capacity(1 << 16, sink), draft })
    }

    fn attempt<T>(&self, outcome: io::Result<T>) -> Result<T> {
        outcome.map_err(|cause| {
            let target = match self {
                Self::Stdout => "to standard output".into(),
                Self::Special(path) | Self::File(path) => path.display().to_string(),
            };
            WriteFailure { target, cause }.into()
        })
    }
}

/// Output that goes out a piece at a time. A file appears only on `finish`.
pub struct Stream<'a> {
    destination: &'a Destination,
    out: BufWriter<Box<dyn Write>>,
    draft: Option<File>,
}

impl Stream<'_> {
    pub fn put(&mut self, write: impl FnOnce(&mut BufWriter<Box<dyn Write>>) -> io::Result<()>) -> Result<()> {
        self.destination.attempt(write(&mut self.out).and_then(|()| self.out.flush()))
    }

    pub fn finish(self) -> Result<()> {
        match (self.destination, self.draft) {
            (Destination::File(path), Some(mut draft)) => {
                self.destination.attempt(draft.rewind().and_then(|()| replace(path, draft)))
            }
            _ => Ok(()),
        }
    }
}
