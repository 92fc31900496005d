//! Finding, reading and writing the JSON files of a findings folder.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::Serialize;
use serde::de::DeserializeOwned;
use walkdir::WalkDir;

use super::{SCHEMA_VERSION, Witness};
use crate::value::excerpt;
use crate::{files, limits};

/// The subfolder that holds what runs have covered.
pub const RECEIPTS: &str = "receipts";
/// The file that makes a folder evidence.
pub const RESULTS: &str = "results.json";

/// `$X87DIFF_OUT`, or else `findings`.
pub fn default_folder() -> PathBuf {
    std::env::var_os("X87DIFF_OUT")
        .filter(|folder| !folder.is_empty())
        .unwrap_or("findings".into())
        .into()
}

/// Reads any of our records, and refuses a version that this one does not know.
pub fn parse<T: DeserializeOwned>(text: &str) -> Result<T> {
    #[derive(serde::Deserialize)]
    struct Versioned {
        schema_version: serde_json::Value,
    }
    let Versioned { schema_version } =
        serde_json::from_str(text).context("it is not a file that x87diff wrote")?;
    ensure!(
        schema_version == SCHEMA_VERSION,
        "it has schema_version {}, and this x87diff reads only {SCHEMA_VERSION}",
        excerpt(&schema_version.to_string())
    );
    Ok(serde_json::from_str(text)?)
}

pub fn read<T: DeserializeOwned>(path: &Path) -> Result<T> {
    parse(&files::read_text(path, limits::RECORD_BYTES)?)
        .with_context(|| path.display().to_string())
}

pub fn to_json(record: &impl Serialize) -> String {
    serde_json::to_string_pretty(record).expect("records have string keys only") + "\n"
}

pub fn write(path: &Path, record: &impl Serialize) -> Result<()> {
    files::write_atomically(path, to_json(record).as_bytes())
}

/// Saves a witness, unless the folder has it already.
pub fn save(folder: &Path, witness: &Witness) -> Result<PathBuf> {
    let path = folder.join(witness.file_name());
    if read::<Witness>(&path).is_err() {
        write(&path, witness)?;
    }
    Ok(path)
}

/// The files at or under some paths, by what they are.
#[derive(Debug, Default)]
pub struct Contents {
    pub witnesses: Vec<PathBuf>,
    pub receipts: Vec<PathBuf>,
    pub results: Vec<PathBuf>,
    /// Files in folders that are not JSON.
    pub others: Vec<PathBuf>,
}

pub fn list(paths: &[PathBuf]) -> Result<Contents> {
    let mut contents = Contents::default();
    for root in paths {
        if !root.exists() {
            bail!("cannot read {}: there is no such file or folder", root.display());
        }
        // A temporary file that a kill has left behind is hidden.
        let visible = |entry: &walkdir::DirEntry| {
            entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
        };
        for entry in WalkDir::new(root).sort_by_file_name().into_iter().filter_entry(visible) {
            let path = entry?.into_path();
            let list = match path.parent().and_then(Path::file_name) {
                _ if path.is_dir() => continue,
                _ if path.extension().is_none_or(|extension| extension != "json") => {
                    &mut contents.others
                }
                _ if path.ends_with(RESULTS) => &mut contents.results,
                Some(folder) if folder == RECEIPTS => &mut contents.receipts,
                _ => &mut contents.witnesses,
            };
            list.push(path);
        }
    }
    Ok(contents)
}
