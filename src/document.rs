//! What every JSON document has in common, and reading one back.

use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result, refuse};
use crate::text;

const SCHEMA: u32 = 1;
const MAX_FILE_MIB: u64 = 16;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Header {
    schema: u32,
    pub kind: String,
}

impl Header {
    pub fn new(kind: &str) -> Self {
        Self { schema: SCHEMA, kind: kind.into() }
    }
}

pub fn json(document: &impl Serialize) -> String {
    serde_json::to_string_pretty(document).expect("documents have only text and numbers for keys") + "\n"
}

/// A file that is known to be one of ours, and of a schema that this release reads.
pub struct Document {
    pub kind: String,
    pub path: PathBuf,
    pub json: String,
}

impl Document {
    pub fn read(path: &Path) -> Result<Self> {
        Self::new(path, text::read_file(path, MAX_FILE_MIB)?)
    }

    pub fn new(path: &Path, json: String) -> Result<Self> {
        let header: Header = serde_json::from_str(&json).or_else(|cause| -> Result<Header> {
            refuse!("{} is damaged, or is not JSON that dicewalk wrote: {cause}", path.display())
        })?;
        if header.schema != SCHEMA {
            refuse!("{} has schema {}, and this dicewalk reads schema {SCHEMA}", path.display(), header.schema);
        }
        Ok(Self { kind: header.kind, path: path.into(), json })
    }

    pub fn parse<T: DeserializeOwned>(&self, kind: &str) -> Result<T> {
        if self.kind != kind {
            refuse!(
                "{} is of kind `{}`, where `{kind}` is needed",
                self.path.display(),
                text::shortened(&self.kind, 40)
            );
        }
        serde_json::from_str(&self.json).map_err(|cause| self.damaged(cause))
    }

    pub fn damaged(&self, cause: impl std::fmt::Display) -> Error {
        damaged(self.path.display(), cause)
    }
}

pub fn damaged(name: impl std::fmt::Display, cause: impl std::fmt::Display) -> Error {
    Error::Input(format!("{name} is damaged: {}", text::shortened(&cause.to_string(), 200)))
}
