//! One run of a compiler, and whose fault it is if that fails.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{Read, Seek};
use std::os::fd::AsFd;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail};

use super::program::{Program, without_folder};
use super::store::Record;
use super::{Builder, Language, Source, server};
use crate::files;
use crate::run::{Ending, Job, Limits, Scratch, Streams, inherited};
use crate::units::{Size, Time};

pub(super) const LIMITS: Limits = Limits {
    cpu: Duration::from_secs(30),
    wall: Duration::from_secs(180),
    memory: 2 << 30,
    output: 512 << 20,
};

/// For a compiler's own files, which are no part of the program.
const COMPILER_FOLDER: &str = ".compiler";

/// The most bytes of a compiler's message that are kept.
const LONGEST_MESSAGE: usize = 4096;

/// What compilers say when the machine has let them down.
const MACHINE_FAULTS: &[&str] = &[
    "No space left on device",
    "Disk quota exceeded",
    "Input/output error",
    "Too many open files",
    "Cannot allocate memory",
    "Resource temporarily unavailable",
    "insufficient memory for the Java Runtime",
    "Killed signal terminated",
    "Terminated signal terminated",
    "Interrupt signal terminated",
    "terminated with signal 9",
    "SIGKILL",
];

/// One way to call a language's compiler.
#[derive(Clone, Copy)]
pub(super) struct Attempt<'a> {
    pub(super) dialect: &'a str,
    pub(super) flags: &'a [String],
    /// A folder with a precompiled header.
    pub(super) headers: Option<&'a Path>,
    /// The object file of the fork server.
    pub(super) server: Option<&'a [u8]>,
}

pub(super) enum Compiled {
    Done(Record),
    /// The compiler found errors, which another dialect might not.
    Refused(String),
}

impl Builder {
    /// An error is the machine's fault.
    pub(super) fn compile(&self, source: &Source<&Language>, attempt: Attempt) -> Result<Compiled> {
        let scratch = self.runner.scratch()?;
        let program = Program::new(source, scratch.path().into())?;
        files::write(&scratch.path().join(program.source_name()), &source.main.text)?;
        for file in &source.companions {
            files::write(&scratch.path().join(&file.name), &file.text)?;
        }
        let built = || Ok(Compiled::Done(Record::Built(self.store.install(scratch.path())?)));
        if source.language.commands.compile.is_empty() {
            return built();
        }
        let mut job = program.compile_job(attempt.dialect, program.source_name(), LIMITS);
        if let Some(at) = job.command.iter().position(|word| word == program.source_name()) {
            // No name may pass for an option.
            let units =
                source.units().map(|unit| match unit.name.starts_with(char::is_alphanumeric) {
                    true => OsString::from(&unit.name),
                    false => format!("./{}", unit.name).into(),
                });
            job.command.splice(at + 1..at + 1, units);
        }
        job.command.extend(attempt.flags.iter().map(OsString::from));
        if let Some(object) = attempt.server {
            files::write(&scratch.path().join(server::OBJECT), object)?;
            job.command.push(server::OBJECT.into());
        }
        if let Some(headers) = attempt.headers {
            job.command.extend(["-I".into(), headers.into()]);
            job.readable.push(headers.into());
        }

        let (own_folder, facts) =
            (scratch.path().join(COMPILER_FOLDER), self.findings(source.language)?);
        fill(&own_folder, facts.compiler_files.get())
            .context("cannot make the compiler's folder")?;
        let (ending, printed) = self.run_and_listen(&job)?;
        // Only the trivial program's files are handed on, so that no submission reaches another.
        let hello = source.language.commands.hello.as_deref().map(str::as_bytes);
        if ending == Ending::Exited(0)
            && hello == Some(&source.main.text)
            && source.companions.is_empty()
        {
            let kept = self.runner.scratch()?;
            fs::rename(&own_folder, kept.path().join(COMPILER_FOLDER))?;
            facts.compiler_files.get_or_init(|| kept);
        }
        // What stays only takes room in the cache.
        let _ = fs::remove_dir_all(own_folder);
        let printed = program.without_paths(&printed);
        let printed =
            attempt.headers.map_or(printed.clone(), |headers| without_folder(&printed, headers));
        let exceeded = |limit: String| {
            Ok(Compiled::Done(Record::Failed(format!("compiling it needs more than {limit}"))))
        };
        // A compiler quotes the source, which may hold any words.
        let is_fault = |sign: &&&str| {
            printed.contains(**sign) && !source.files().any(|file| file.mentions(sign))
        };
        if ending != Ending::Exited(0)
            && let Some(limit) = inherited::suspect(LIMITS, ending)
        {
            bail!("the compiler may have been let down: {limit}\n{}", capped(&printed));
        }
        match ending {
            Ending::Exited(0) => built(),
            Ending::Exited(status) => match MACHINE_FAULTS.iter().find(is_fault) {
                Some(fault) => bail!("the compiler was let down by the machine: {fault}"),
                None if printed.trim().is_empty() => {
                    Ok(Compiled::Refused(format!("the compiler exited with status {status}")))
                }
                None => Ok(Compiled::Refused(capped(&printed))),
            },
            Ending::CpuLimit => exceeded(format!("{} of CPU time", Time(LIMITS.cpu))),
            Ending::MemoryLimit => exceeded(format!("{} of memory", Size(LIMITS.memory))),
            Ending::OutputLimit => exceeded(format!("{} in one file", Size(LIMITS.output))),
            Ending::WallLimit => {
                bail!("the compiler was still waiting or asleep after {}", Time(LIMITS.wall))
            }
            Ending::Signalled(signal) => bail!("the compiler was ended by signal {signal}"),
        }
    }

    /// Runs a job with no input, and keeps the start of what it prints on either stream.
    pub(super) fn run_and_listen(&self, job: &Job) -> Result<(Ending, String)> {
        let nothing = File::open("/dev/null").context("cannot open /dev/null")?;
        let mut log = tempfile::tempfile().context("cannot make a temporary file")?;
        let streams = Streams { stdin: nothing.as_fd(), stdout: log.as_fd(), stderr: log.as_fd() };
        let outcome = self.runner.run(job, streams)?;
        let mut printed = Vec::new();
        log.rewind()?;
        log.take(16 * LONGEST_MESSAGE as u64).read_to_end(&mut printed)?;
        Ok((outcome.ending, String::from_utf8_lossy(&printed).into()))
    }
}

/// Makes the compiler's folder, as a copy of the one that is `kept`.
fn fill(folder: &Path, kept: Option<&Scratch>) -> std::io::Result<()> {
    fs::create_dir_all(folder)?;
    let Some(kept) = kept else { return Ok(()) };
    for entry in walkdir::WalkDir::new(kept.path().join(COMPILER_FOLDER)) {
        let entry = entry?;
        let copy = folder.join(entry.relative_path());
        if entry.file_type().is_dir() {
            fs::create_dir_all(copy)?;
        } else if entry.file_type().is_file() {
            fs::copy(entry.path(), copy)?;
        }
    }
    Ok(())
}

pub(super) fn capped(message: &str) -> String {
    let message = message.trim_end();
    if message.len() <= LONGEST_MESSAGE {
        return message.into();
    }
    format!("{}\n… and more", &message[..message.floor_char_boundary(LONGEST_MESSAGE)])
}
