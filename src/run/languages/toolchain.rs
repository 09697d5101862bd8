//! Finds a language's compiler or interpreter, behind any shim.
//!
//! A shim needs the user's environment and starts other processes, and a job can do neither. So
//! the tool is asked here, outside the sandbox, where it lives. No submission is involved.

use std::ffi::OsString;
use std::fs;
use std::io::{self, Read, Seek};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use walkdir::WalkDir;

use super::table::{Commands, Locate};
use super::template::Values;
use crate::diagnostic::shown;
use crate::files::Digest;

const PATIENCE: Duration = Duration::from_secs(30);
const SYSTEM_PATH: &str = "/usr/local/bin:/usr/bin:/bin";

#[derive(Debug)]
pub(crate) struct Toolchain {
    pub(crate) program: PathBuf,
    /// The first line of what it says of itself.
    pub(crate) version: String,
    /// Changes with the tool, and with the commands that use it.
    pub(in crate::run) identity: Digest,
    pub(in crate::run) readable: Vec<PathBuf>,
    /// A job's `PATH`, where a compiler finds its assembler and linker.
    pub(in crate::run) path: OsString,
    pub(super) values: Values,
    user_library: OnceLock<Option<Library>>,
}

/// The folder of the user's own libraries.
#[derive(Clone, Debug)]
pub(in crate::run) struct Library {
    /// The environment variable that names it to a program.
    pub(in crate::run) variable: String,
    pub(in crate::run) folder: PathBuf,
    /// Changes when a library is installed, upgraded or edited near its top.
    pub(in crate::run) stamp: Digest,
}

impl Toolchain {
    /// The first of the tools that answers. A shim for a version that is not selected does not.
    pub(super) fn find(commands: &Commands) -> Result<Self, String> {
        let mut first_fault = None;
        for tool in commands.tools.iter().flat_map(|name| installed(name)) {
            match Self::probe(tool, commands) {
                Ok(toolchain) => return Ok(toolchain),
                Err(fault) => drop(first_fault.get_or_insert(fault)),
            }
        }
        Err(first_fault
            .unwrap_or_else(|| format!("found no {} on PATH", commands.tools.join(" or "))))
    }

    fn probe(tool: PathBuf, commands: &Commands) -> Result<Self, String> {
        let (program, mut readable) = match &commands.locate {
            Some(locate) => located(&tool, locate)?,
            None => (tool, Vec::new()),
        };
        // The program keeps the name that it was found by: clang++ is a link to clang.
        let (real, metadata) = (program.canonicalize())
            .and_then(|real| fs::metadata(&real).map(|metadata| (real, metadata)))
            .map_err(|error| format!("cannot read {}: {error}", shown(&program)))?;
        let bin = real.parent().unwrap_or(&real);
        let mut values = Values::default().with("tool", &program).with("bin", bin);
        if let Some(locate) = &commands.runtime {
            let (runtime, paths) = located(&program, locate)?;
            values = values.with("runtime", runtime);
            readable.extend(paths);
        }

        readable
            .extend(values.words(&commands.readable).iter().flat_map(|it| matching(it.as_ref())));
        for first in [&commands.compile, &commands.run].into_iter().flat_map(|it| it.first()) {
            let path = PathBuf::from(values.word(first));
            if first.starts_with("program") {
                continue;
            } else if !path.is_absolute() {
                let expected = "expected a command to start with {tool} or an absolute path";
                return Err(format!("{expected}, found {}", shown(&path)));
            } else if !is_executable(&path) {
                return Err(format!("found {} but no {}", shown(&program), shown(&path)));
            }
            readable.push(path);
        }
        readable.push(real.clone());
        readable = readable.iter().flat_map(|path| path.canonicalize()).collect();
        readable.sort();
        readable.dedup_by(|inner, outer| inner.starts_with(outer));

        let printed = match &commands.version {
            Some(command) if command.is_empty() => String::new(),
            Some(command) => ask(&values.words(command))?,
            None => ask(&[program.clone().into(), "--version".into()])?,
        };
        // The JVM first echoes any options that it finds in the environment.
        let lines = printed.lines().map(str::trim);
        let lines: Vec<_> =
            lines.filter(|it| !it.is_empty() && !it.contains("Picked up")).collect();
        let (size, modified) = (metadata.len(), metadata.mtime());
        let identity = format!("{commands:?} {values:?} {real:?} {size} {modified} {lines:?}");
        let mut path = program.parent().unwrap_or(bin).as_os_str().to_owned();
        path.push(format!(":{SYSTEM_PATH}"));
        Ok(Self {
            version: lines.first().copied().unwrap_or_default().into(),
            identity: Digest::of(identity.as_bytes()),
            program,
            readable,
            path,
            values,
            user_library: OnceLock::new(),
        })
    }

    pub(in crate::run) fn user_library(&self, commands: &Commands) -> Option<&Library> {
        let find = || {
            let library = commands.user_library.as_ref()?;
            let folders = paths_in(&ask(&self.values.words(&library.command)).ok()?, "");
            let folder = folders.into_iter().find(|path| path.is_dir())?;
            let entries = WalkDir::new(&folder).max_depth(3).sort_by_file_name().into_iter();
            let entries =
                entries.filter_entry(|entry| entry.file_name() != "__pycache__").flatten();
            let stamps = entries.filter_map(|entry| {
                let file = fs::metadata(entry.path()).ok().filter(fs::Metadata::is_file)?;
                Some(format!("{:?} {} {:?}", entry.path(), file.len(), file.modified()))
            });
            let stamp = Digest::of_parts(stamps);
            Some(Library { variable: library.variable.clone(), folder, stamp })
        };
        self.user_library.get_or_init(find).as_ref()
    }
}

/// Every program of that name on `PATH`. An absolute path stands for itself.
fn installed(name: &str) -> Vec<PathBuf> {
    let folders = std::env::var_os("PATH").unwrap_or_else(|| SYSTEM_PATH.into());
    let mut found: Vec<_> = (std::env::split_paths(&folders).map(|folder| folder.join(name)))
        // A relative folder, such as `.`, may be full of submissions.
        .filter(|path| path.is_absolute() && is_executable(path))
        .collect();
    found.dedup();
    found
}

fn is_executable(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|file| file.is_file() && file.mode() & 0o111 != 0)
}

/// The real program, and the paths that it needs.
fn located(tool: &Path, locate: &Locate) -> Result<(PathBuf, Vec<PathBuf>), String> {
    let printed = ask(&Values::default().with("tool", tool).words(&locate.command))?;
    let paths = paths_in(&printed, &locate.prefix);
    let first =
        paths.first().ok_or_else(|| format!("{} did not say where it lives", shown(tool)))?;
    Ok((locate.append.as_ref().map_or_else(|| first.clone(), |rest| first.join(rest)), paths))
}

fn paths_in(lines: &str, prefix: &str) -> Vec<PathBuf> {
    let lines = lines.lines().filter_map(|line| line.trim().strip_prefix(prefix));
    lines.map(PathBuf::from).filter(|path| path.is_absolute()).collect()
}

/// What a job must read to run an installed program: a binary, a script from pip, or a shim.
pub(crate) fn readable_for(program: &Path) -> Vec<PathBuf> {
    let real = program.canonicalize().unwrap_or_else(|_| program.into());
    let bin = real.parent().unwrap_or(&real);
    let mut readable = matching(&bin.join("../lib*"));
    readable.push(if bin.ends_with("shims") { bin.join("..") } else { real.clone() });
    let mut start = Vec::new();
    let _ = fs::File::open(&real).and_then(|file| file.take(1024).read_to_end(&mut start));
    // pip names the interpreter in the first line, or in the second if its path is long.
    let start = String::from_utf8_lossy(start.strip_prefix(b"#!").unwrap_or_default());
    let mut words = start.lines().take(2).flat_map(|line| line.split([' ', '"', '\'']));
    if let Some(python) = words.find(|word| word.starts_with('/') && word.contains("/python")) {
        let script = "import sys; print(sys.prefix, sys.base_prefix, sep='\\n')";
        let prefixes = ask(&[python, "-I", "-c", script].map(Into::into));
        readable.extend(paths_in(&prefixes.unwrap_or_default(), ""));
    }
    readable
}

/// The paths that fit a pattern, which may have one `*` in its last part.
fn matching(pattern: &Path) -> Vec<PathBuf> {
    let ends = pattern.file_name().and_then(|name| name.to_str()?.split_once('*'));
    let (Some((start, end)), Some(folder)) = (ends, pattern.parent()) else {
        return vec![pattern.into()];
    };
    let fits = |name: &str| name.strip_prefix(start).is_some_and(|rest| rest.ends_with(end));
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter(|it| it.file_name().to_str().is_some_and(fits)).map(|it| it.path()).collect()
}

/// What a command prints on either stream, if it succeeds.
fn ask(command: &[OsString]) -> Result<String, String> {
    let program = shown(command[0].as_ref());
    match try_ask(command) {
        Ok((true, printed)) => Ok(printed),
        Ok((false, printed)) => Err(format!(
            "{program} failed ({})",
            printed.trim().lines().next().unwrap_or("in silence")
        )),
        Err(error) => Err(format!("cannot run {program}: {error}")),
    }
}

fn try_ask(command: &[OsString]) -> io::Result<(bool, String)> {
    let mut output = tempfile::tempfile()?;
    let mut child = Command::new(&command[0])
        .args(&command[1..])
        // A shim obeys files in the current folder, where a submission might have put one.
        .current_dir("/")
        .env("LC_ALL", "C.UTF-8")
        .stdin(Stdio::null())
        .stdout(output.try_clone()?)
        .stderr(output.try_clone()?)
        .spawn()?;
    let start = Instant::now();
    let status = loop {
        match child.try_wait()? {
            Some(status) => break status,
            None if start.elapsed() < PATIENCE => std::thread::sleep(Duration::from_millis(1)),
            None => {
                child.kill().and_then(|()| child.wait())?;
                return Err(io::Error::other(format!("it gave no answer in {PATIENCE:?}")));
            }
        }
    };
    let mut printed = Vec::new();
    output.rewind()?;
    output.take(1 << 16).read_to_end(&mut printed)?;
    Ok((status.success(), String::from_utf8_lossy(&printed).into()))
}
