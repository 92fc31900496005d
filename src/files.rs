//! Reading users' files within limits, and writing ours so that none is ever half-written.

use std::fs::{self, File, Permissions};
use std::io::{self, Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;

/// `source` as UTF-8, whichever Unicode encoding its byte order mark names.
pub fn decoded(source: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().strip_bom(true).build(source)
}

pub fn open(path: &Path) -> Result<File> {
    File::open(path).with_context(|| format!("cannot read {}", path.display()))
}

fn read_at_most(source: impl Read, limit: usize, path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = source.take(limit as u64 + 1).read_to_end(&mut bytes);
    read.with_context(|| format!("cannot read {}", path.display()))?;
    ensure!(
        bytes.len() <= limit,
        "{}: the file is larger than the limit of {} MiB",
        path.display(),
        limit >> 20
    );
    Ok(bytes)
}

pub fn read_bytes(path: &Path, limit: usize) -> Result<Vec<u8>> {
    read_at_most(open(path)?, limit, path)
}

pub fn read_text(path: &Path, limit: usize) -> Result<String> {
    Ok(String::from_utf8_lossy(&read_at_most(decoded(open(path)?), limit, path)?).into_owned())
}

/// Writes a temporary file beside `path`, syncs it and renames it.
pub fn write_atomically(path: &Path, contents: &[u8]) -> Result<()> {
    let write = || -> io::Result<()> {
        let folder = path.parent().unwrap_or(Path::new("."));
        fs::create_dir_all(folder)?;
        let mut builder = tempfile::Builder::new();
        let mut file = builder.permissions(Permissions::from_mode(0o666)).tempfile_in(folder)?;
        file.write_all(contents)?;
        file.as_file().sync_all()?;
        file.persist(path)?;
        Ok(())
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}
