//! The one place where bytes become text.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use crate::error::{Error, Result, refuse};

pub const LEGACY_ENCODING: &str =
    "is not UTF-8 or UTF-16; it looks like a legacy encoding such as Windows-1252 or EUC-KR, so save it as UTF-8";

/// Drops a byte-order mark and turns UTF-16 into UTF-8. Other bytes pass through, for the caller to judge.
pub fn decoded<'a>(source: impl Read + 'a) -> io::Result<Box<dyn Read + 'a>> {
    let mut source = BufReader::with_capacity(1 << 16, source);
    // UTF-16 without a mark shows by the zero half of its first character.
    let unmarked = match source.fill_buf()? {
        [1..=127, 0, ..] => Some(encoding_rs::UTF_16LE),
        [0, 1..=127, ..] => Some(encoding_rs::UTF_16BE),
        [0xef | 0xfe | 0xff, ..] => None,
        // The decoder would wait for three bytes, and a pipe's first line may be shorter.
        _ => return Ok(Box::new(source)),
    };
    let mut decoder = encoding_rs_io::DecodeReaderBytesBuilder::new();
    Ok(Box::new(decoder.encoding(unmarked).utf8_passthru(true).strip_bom(true).build(source)))
}

pub fn open(path: &Path) -> Result<File> {
    File::open(path).map_err(|cause| unreadable(path, &cause))
}

/// Reads a whole text file, giving up past `limit_mib` so that an endless one cannot fill memory.
pub fn read_file(path: &Path, limit_mib: u64) -> Result<String> {
    let limit = limit_mib << 20;
    let mut file = open(path)?.take(limit + 1);
    let mut bytes = Vec::new();
    decoded(&mut file).and_then(|mut text| text.read_to_end(&mut bytes)).map_err(|cause| unreadable(path, &cause))?;
    if file.limit() == 0 {
        refuse!("{} is larger than the limit of {limit_mib} MiB", path.display());
    }
    String::from_utf8(bytes).or_else(|invalid| {
        let valid = &invalid.as_bytes()[..invalid.utf8_error().valid_up_to()];
        let line = 1 + valid.iter().filter(|&&byte| byte == b'\n').count();
        refuse!("{}, line {line}: the text {LEGACY_ENCODING}", path.display())
    })
}

fn unreadable(path: &Path, cause: &io::Error) -> Error {
    Error::Input(format!("cannot read {}: {cause}", path.display()))
}
