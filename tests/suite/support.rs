//! A scratch folder in which commands run as a user types them.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use pc24::ControlWord;
use serde_json::Value;
use x87diff::campaign::fuzz::Plan;
use x87diff::cases::Case;
use x87diff::engine::{Kind, Lineup};
use x87diff::sequence::Sequence;
use x87diff::value::Bits;
use x87diff::verdict::Panel;

pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");

pub struct Folder(tempfile::TempDir);

#[derive(Debug)]
pub struct Ran {
    pub command: String,
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn with(name: &str, contents: impl AsRef<[u8]>) -> Self {
        let folder = Self::new();
        folder.write(name, contents);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// `$ROOT` is the checkout, and `$LIBRARIES` holds the C library.
    pub fn sh(&self, command: &str) -> Ran {
        let programs = Path::new(env!("CARGO_BIN_EXE_x87diff")).parent().unwrap();
        let output = Command::new("sh")
            .args(["-c", command])
            .current_dir(self.0.path())
            .env("PATH", format!("{}:{}", programs.display(), std::env::var("PATH").unwrap()))
            .env("ROOT", ROOT)
            .env("LIBRARIES", std::env::current_exe().unwrap().parent().unwrap())
            .env("PYTHONDONTWRITEBYTECODE", "1")
            .env_remove("X87DIFF_OUT")
            .output()
            .unwrap();
        let [out, err] =
            [output.stdout, output.stderr].map(|text| String::from_utf8_lossy(&text).into());
        Ran { command: command.into(), status: output.status.code(), out, err }
    }

    /// Runs a command that must succeed.
    #[track_caller]
    pub fn ok(&self, command: &str) -> Ran {
        self.sh(command).exits(0)
    }

    /// Runs a command that must refuse its input in these words.
    #[track_caller]
    pub fn refuses(&self, command: &str, parts: &[&str]) -> Ran {
        self.sh(command).exits(2).says(parts)
    }

    /// The witnesses in a subfolder.
    pub fn witnesses(&self, name: &str) -> Vec<(PathBuf, Value)> {
        let paths = x87diff::witness::store::list(&[self.path(name)]).unwrap().witnesses;
        let read = |path: PathBuf| {
            (path.clone(), serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap())
        };
        paths.into_iter().map(read).collect()
    }
}

impl Ran {
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{}\n{}\n{}", self.command, self.out, self.err);
        self
    }

    #[track_caller]
    pub fn says(self, parts: &[&str]) -> Self {
        for part in parts {
            let found = self.out.contains(part) || self.err.contains(part);
            assert!(found, "`{}` does not say `{part}`:\n{}\n{}", self.command, self.out, self.err);
        }
        self
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap()
    }

    pub fn rows(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

/// A sequence file whose code starts on line 2.
pub fn file(code: &str, tables: &str) -> String {
    format!("code = '''\n{code}\n'''\n{tables}\n")
}

#[track_caller]
pub fn parse(text: &str) -> Arc<Sequence> {
    Arc::new(Sequence::parse("test.toml", text).unwrap_or_else(|error| panic!("{error}\n{text}")))
}

pub fn own_bytes(sequence: &Sequence) -> String {
    hex::encode(&sequence.program.bytes[sequence.program.own.clone()])
}

pub fn bits(x: f32) -> Bits {
    x.to_bits().into()
}

pub fn pc24(inputs: &[Bits]) -> Case<'_> {
    Case { control: ControlWord::PC24, inputs }
}

/// The outputs on which all engines agree.
#[track_caller]
pub fn agreed_outputs(sequence: &Arc<Sequence>, case: Case<'_>) -> Vec<Bits> {
    let mut panel = Panel::new(sequence, &Lineup::default());
    assert!(panel.run_one(case).unwrap().iter().all(|divergence| !divergence.is_new()));
    assert!(panel.model(0).ending.finished() && panel.answer(Kind::Unicorn, 0).is_some());
    for (kind, answer) in panel.answers(0) {
        assert_eq!(answer.outputs, panel.model(0).outputs, "{kind}");
    }
    panel.model(0).outputs.to_vec()
}

pub fn plan(cases: u64) -> Plan {
    let lineup = Lineup::default();
    Plan {
        lineup,
        jobs: 1,
        seed: 1,
        cases: Some(cases),
        time: None,
        control: None,
        in_range: false,
        stop_at_first: false,
    }
}
