//! caseforge's side of a run: lends each job a supervisor, and waits for its word.

mod servers;

use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, anyhow};

use super::isolation::Policy;
use super::scratch::{Scratch, ScratchRoot};
use super::wire::{self, Reply, Request};
use super::{Deadline, Job, Outcome, Pipes, Streams, inherited, supervisor, user_settings};
use crate::diagnostic::shown;
use crate::workers::locked;

const DIED: &str = "its supervisor has died";

/// Runs jobs, from any number of threads at once.
pub(crate) struct Runner {
    policy: Option<Policy>,
    idle: Mutex<Vec<Supervisor>>,
    servers: servers::Servers,
    root: Arc<ScratchRoot>,
    deadline: Deadline,
}

impl Runner {
    /// No isolated job reads the `secrets`, save what its `readable` names inside one of them.
    pub(super) fn new(isolate: bool, secrets: &[PathBuf], deadline: Deadline) -> Result<Self> {
        inherited::lift_soft_limits();
        // Only an isolated program is sure to leave its folder as it found it.
        let root = ScratchRoot::new(isolate)?;
        let secrets = secrets.iter().map(PathBuf::as_path).chain([root.path()]);
        let policy = isolate.then(|| Policy::new(secrets)).transpose().map_err(|reason| {
            anyhow!(
                "cannot isolate programs here: {reason}; if you trust them with all your files, \
                 --no-isolation runs them without it, and so does `isolation = false` in {}",
                shown(&user_settings::path().unwrap_or_default())
            )
        })?;
        let (idle, servers) = Default::default();
        Ok(Self { policy, idle, servers, root: Arc::new(root), deadline })
    }

    pub(crate) fn is_isolated(&self) -> bool {
        self.policy.is_some()
    }

    /// An empty folder for a job.
    pub(crate) fn scratch(&self) -> Result<Scratch> {
        Scratch::new(&self.root)
    }

    /// Returns once every process of the job is gone. An error is never the program's fault.
    pub(crate) fn run(&self, job: &Job, streams: Streams) -> Result<Outcome> {
        self.finish(job, self.start(job, streams, None))
    }

    /// The same for a solution or an interactor, while another thread runs its partner.
    pub(crate) fn talk(&self, job: &Job, pipes: Pipes, stderr: BorrowedFd) -> Result<Outcome> {
        let streams = Streams { stdin: pipes.stdin, stdout: pipes.stdout.as_fd(), stderr };
        let started = self.start(job, streams, Some(&pipes));
        drop(pipes);
        self.finish(job, started)
    }

    fn start(&self, job: &Job, streams: Streams, pipes: Option<&Pipes>) -> Result<Supervisor> {
        self.deadline.ensure_time()?;
        let rules = self.policy.as_ref().map(|policy| policy.rules(job, streams));
        let rules = rules.transpose().context("its Landlock rules could not be made")?;
        let mut descriptors = vec![streams.stdin, streams.stdout, streams.stderr];
        descriptors.extend(rules.iter().chain(pipes.map(|pipes| &pipes.partner)).map(AsFd::as_fd));
        let request = Request { side: pipes.map(|pipes| pipes.side), ..self.request(job)? };
        self.hand_over(&request, &descriptors)
    }

    fn request(&self, job: &Job) -> io::Result<Request> {
        Ok(Request {
            command: job.command.clone(),
            environment: job.environment.clone(),
            scratch: std::path::absolute(&job.scratch)?.into(),
            profile: job.profile,
            limits: job.limits,
            isolated: self.is_isolated(),
            time_left: self.deadline.left(),
            side: None,
            is_server: false,
        })
    }

    fn hand_over(&self, request: &Request, descriptors: &[BorrowedFd]) -> Result<Supervisor> {
        let idle = locked(&self.idle).pop();
        let supervisor = idle.map_or_else(|| Supervisor::start(self.root.path()), Ok);
        let supervisor = supervisor.context("its supervisor did not start")?;
        wire::send(&supervisor.socket, request, descriptors).context(DIED)?;
        Ok(supervisor)
    }

    fn finish(&self, job: &Job, started: Result<Supervisor>) -> Result<Outcome> {
        let outcome = started.and_then(|supervisor| {
            let (reply, _): (Reply, _) = wire::receive(&supervisor.socket).context(DIED)?;
            locked(&self.idle).push(supervisor);
            Ok(reply?)
        });
        let program = job.command.first().map_or(Path::new(""), Path::new);
        outcome.with_context(|| format!("cannot run {}", shown(program)))
    }
}

struct Supervisor {
    process: Child,
    socket: UnixStream,
    has_server: bool,
}

impl Supervisor {
    fn start(scratch_root: &Path) -> io::Result<Self> {
        let (socket, theirs) = UnixStream::pair()?;
        let mut command = Command::new(supervisor::own_program()?);
        command.arg0("caseforge").arg(supervisor::ARGUMENT).arg(scratch_root);
        command.stdin(OwnedFd::from(theirs)).stdout(Stdio::null()).stderr(Stdio::null());
        Ok(Self { process: command.spawn()?, socket, has_server: false })
    }
}

impl Drop for Supervisor {
    /// It is idle or broken by now, so it has nothing to finish, unless it must end a server.
    fn drop(&mut self) {
        if !self.has_server || wire::send(&self.socket, &None::<wire::Order>, &[]).is_err() {
            let _ = self.process.kill();
        }
        let _ = self.process.wait();
    }
}
