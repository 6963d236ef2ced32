//! Runs the built program.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_grundy");

/// The root of the repository, where every run starts.
pub fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// How a run ended.
#[derive(Debug)]
pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    /// Runs a command to its end, with `stdin` to read.
    pub fn of(command: &mut Command, stdin: &[u8]) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut pipe = child.stdin.take().unwrap();
        let output = std::thread::scope(|scope| {
            // The program may rightly stop reading early.
            scope.spawn(move || drop(pipe.write_all(stdin)));
            child.wait_with_output().unwrap()
        });
        let text = |bytes| String::from_utf8(bytes).unwrap();
        let status = output.status.code().unwrap_or_else(|| panic!("{command:?} ended with {}", output.status));
        Self { status, stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

/// Runs `grundy` with the words of a shell command line.
pub fn grundy(line: &str) -> Run {
    Run::of(Command::new(PROGRAM).args(shlex::split(line).unwrap()).current_dir(root()), b"")
}

/// The JSON that a command line answers with.
pub fn answer(line: &str) -> serde_json::Value {
    let run = grundy(&format!("{line} --json"));
    assert!(run.status <= 1, "{line}: {run:?}");
    serde_json::from_str(&run.stdout).unwrap()
}

/// Checks that a command line ends with `status`, prints no result, and says `words`.
#[track_caller]
pub fn assert_refused(line: &str, status: i32, words: &str) {
    let run = grundy(line);
    assert!(run.status == status && run.stdout.is_empty() && run.stderr.contains(words), "{line}: {run:?}");
}

/// A directory of files that lasts for one test.
pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// The path of a file in it.
    pub fn path(&self, name: &str) -> String {
        self.0.path().join(name).display().to_string()
    }

    /// Writes a file, and gives its path.
    pub fn file(&self, name: &str, content: impl AsRef<[u8]>) -> String {
        std::fs::write(self.path(name), content).unwrap();
        self.path(name)
    }
}
