//! A folder of its own for each test, and a way to run the binary in it.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;

use serde_json::Value;
use walkdir::WalkDir;

const BINARY: &str = env!("CARGO_BIN_EXE_caseforge");

/// A valid prison-break input, and its answer.
pub(crate) const PRISON: &str = "1\n3 5\n*****\n#$*$#\n*****\n";
pub(crate) const PRISON_ANSWER: &str = "2\n";

pub(crate) fn testdata() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("testdata")
}

#[cfg(target_os = "linux")]
#[track_caller]
pub(crate) fn eventually(what: &str, holds: impl Fn() -> bool) {
    use std::time::{Duration, Instant};

    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(20), "it never came true that {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// A cache that starts empty, unless another process of tests is using it: each holds the lock.
static SHARED_CACHE: LazyLock<(PathBuf, File)> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache");
    fs::create_dir_all(&folder).unwrap();
    let lock = File::create(folder.with_extension("lock")).unwrap();
    if lock.try_lock().is_ok() {
        fs::remove_dir_all(&folder).unwrap();
        lock.unlock().unwrap();
    }
    lock.lock_shared().unwrap();
    (folder, lock)
});

pub(crate) struct Scratch {
    folder: tempfile::TempDir,
    cache: PathBuf,
}

#[derive(Debug)]
pub(crate) struct Run {
    pub(crate) status: Option<i32>,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Scratch {
    pub(crate) fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self { cache: folder.path().join(".cache"), folder }
    }

    /// For the programs of `testdata/`, which many tests would otherwise compile and run again.
    pub(crate) fn with_shared_cache() -> Self {
        Self { cache: SHARED_CACHE.0.clone(), ..Self::new() }
    }

    pub(crate) fn with(files: &[(&str, &str)]) -> Self {
        let scratch = Self::new();
        files.iter().for_each(|(name, content)| scratch.write(name, content));
        scratch
    }

    /// Holds the problem `p`: prison-break's spec, generators and solver, and then `rest`.
    pub(crate) fn with_problem(rest: &str) -> Self {
        let scratch = Self::new();
        scratch
            .write("p/input.spec", fs::read(testdata().join("prison-break/input.spec")).unwrap());
        scratch.write_manifest(rest);
        scratch
    }

    pub(crate) fn write_manifest(&self, rest: &str) {
        let roles = "reference = \"builtin:prison-break\"\ngenerators = \"builtin:prison-break\"";
        self.write("p/problem.toml", format!("format = 1\nname = \"P\"\n{roles}\n{rest}\n"));
    }

    pub(crate) fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(name)
    }

    pub(crate) fn write(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub(crate) fn remove(&self, name: &str) {
        fs::remove_file(self.path(name)).unwrap();
    }

    /// Every file below a folder, hidden ones too, by its name there.
    pub(crate) fn tree(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        let entries = WalkDir::new(self.path(folder)).into_iter().map(Result::unwrap);
        let files = entries.filter(|entry| entry.file_type().is_file());
        files
            .map(|file| {
                (file.relative_path().display().to_string(), fs::read(file.path()).unwrap())
            })
            .collect()
    }

    pub(crate) fn names(&self, folder: &str) -> Vec<String> {
        self.tree(folder).into_keys().collect()
    }

    /// The binary with the words of `line` as its arguments.
    pub(crate) fn command(&self, line: &str) -> Command {
        let mut command = self.program(BINARY);
        command.args(line.split_whitespace());
        command
    }

    /// A script that stops at its first failure, with the binary on its `PATH`.
    pub(crate) fn shell(&self, script: &str) -> Command {
        let folder = Path::new(BINARY).parent().unwrap().display();
        let mut command = self.program("bash");
        command.args(["-e", "-o", "pipefail", "-c", script]);
        command.env("PATH", format!("{folder}:{}", std::env::var("PATH").unwrap()));
        command
    }

    fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.folder.path());
        command.env("CASEFORGE_CACHE_DIR", &self.cache);
        command.env_remove("GITHUB_ACTIONS").env_remove("CLICOLOR_FORCE");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub(crate) fn run(&self, line: &str) -> Run {
        Run::of(&mut self.command(line), "")
    }
}

impl From<Child> for Run {
    fn from(child: Child) -> Self {
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            status: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

impl Run {
    pub(crate) fn of(command: &mut Command, stdin: &str) -> Self {
        let mut child = command.spawn().unwrap();
        // The command may end without reading it.
        let _ = child.stdin.take().unwrap().write_all(stdin.as_bytes());
        Self::from(child)
    }

    #[track_caller]
    pub(crate) fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub(crate) fn prints(self, text: &str) -> Self {
        assert!(self.stdout.contains(text), "{text:?} is not in:\n{}", self.stdout);
        self
    }

    #[track_caller]
    pub(crate) fn complains(self, text: &str) -> Self {
        assert!(self.stderr.contains(text), "{text:?} is not in:\n{}", self.stderr);
        self
    }

    pub(crate) fn json(&self) -> Value {
        let json: Value = serde_json::from_str(&self.stdout).unwrap();
        assert_eq!(json["format"], 1);
        json
    }

    /// `path status` for each entry of `files`.
    pub(crate) fn statuses(&self) -> Vec<String> {
        let line = |file: &Value| {
            format!("{} {}", file["path"].as_str().unwrap(), file["status"].as_str().unwrap())
        };
        self.json()["files"].as_array().unwrap().iter().map(line).collect()
    }
}
