//! Writing a file whole or not at all.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// Writes beside `path` and renames over it, so that a failure or a kill at any moment leaves the old file whole.
pub fn replace(path: &Path, mut contents: impl Read) -> io::Result<()> {
    let path = resolve(path);
    // Opened as an ordinary file would be: tempfile's own are private to their owner.
    let create = |path: &Path| File::create_new(path);
    let mut new = tempfile::Builder::new().prefix(".dicewalk").make_in(folder_of(&path), create)?;
    if let Ok(old) = fs::metadata(&path) {
        new.as_file().set_permissions(old.permissions())?;
    }
    io::copy(&mut contents, new.as_file_mut())?;
    new.as_file().sync_all()?;
    new.persist(path)?;
    Ok(())
}

/// `/dev/stdout` and its like may lead to an ordinary file, but one that the shell has open.
pub fn is_special(path: &Path) -> bool {
    let is_descriptor =
        ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"].iter().any(|name| path.starts_with(name));
    is_descriptor || fs::metadata(path).is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir())
}

/// Follows links, so that the file they lead to is replaced and not they themselves.
pub fn resolve(path: &Path) -> PathBuf {
    let in_real_folder = || Some(folder_of(path).canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(in_real_folder).unwrap_or_else(|| path.into())
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| *parent != "").unwrap_or(Path::new("."))
}
