//! caseforge's side of the fork servers: keeps some for each program, and gives up where they do not pay.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs::File;
use std::os::fd::AsFd;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::{Runner, Supervisor};
use crate::run::wire::{self, Order, Reply, Request};
use crate::run::{Ending, Failure, Limits, Outcome, Program, Scratch, Streams, inherited};
use crate::workers::locked;

/// Asks a program to be a server. A run's own variable overwrites it, so it must be the longer.
const REQUEST: &str = "CASEFORGE_SERVER";
const VARIABLE_BYTES: usize = 64;

/// A longer run gains nothing, and would take its time twice if it had to be confirmed.
const LONGEST_RUN: Duration = Duration::from_millis(200);
/// The pages that a program touches in starting up count in an ordinary run, and not in a copy.
const STARTUP_BYTES: u64 = 4 << 20;
/// What a server may spend on forking. It is then replaced.
const SERVER_TIME: Duration = Duration::from_secs(60);

/// Each idle server is three processes. Beyond this many, a new one must replace one that is stale.
const MOST_IDLE: usize = 256;
const STALE: Duration = Duration::from_secs(2);

/// A program is served until it has needed so many ordinary runs, and one more for each
/// `RUNS_PER_MISS` that it has not.
const FREE_MISSES: u64 = 2;
const RUNS_PER_MISS: u64 = 50;

/// One run in so many is an ordinary one, for the mistakes that no copy shows.
const SPOT_CHECK: u64 = 64;

#[derive(Default)]
pub(super) struct Servers {
    /// The one that was used last is at the end.
    idle: Mutex<Vec<Server>>,
    /// By binary and variable.
    tallies: Mutex<HashMap<(OsString, Vec<u8>), Tally>>,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    runs: u64,
    misses: u64,
}

struct Server {
    supervisor: Supervisor,
    binary: OsString,
    /// The stack's limit follows it, and is fixed at the start.
    memory: u64,
    used: Instant,
    _scratch: Scratch,
}

impl Runner {
    pub(crate) fn can_serve(&self, program: &Program) -> bool {
        self.is_isolated() && variable(program).is_some()
    }

    /// A run in a fraction of the usual time, if the program exits with 0 within its `limits`.
    /// `None` says nothing about the program: make an ordinary run, with new streams.
    pub(crate) fn serve(
        &self,
        program: &Program,
        limits: Limits,
        streams: Streams,
    ) -> Result<Option<Outcome>> {
        self.deadline.ensure_time()?;
        let Some(((folder, _), variable)) = program.server().zip(variable(program)) else {
            return Ok(None);
        };
        let key = (folder.as_os_str().to_owned(), variable.clone());
        let tally = locked(&self.servers.tallies).get(&key).copied().unwrap_or_default();
        if tally.misses > FREE_MISSES + tally.runs / RUNS_PER_MISS {
            return Ok(None);
        }
        if tally.runs % SPOT_CHECK == SPOT_CHECK / 2 {
            locked(&self.servers.tallies).entry(key).or_default().runs += 1;
            return Ok(None);
        }
        let Some(server) = self.server(program, &key.0, limits) else { return Ok(None) };
        let limits = Limits {
            cpu: limits.cpu.min(LONGEST_RUN),
            wall: limits.wall.min(LONGEST_RUN),
            memory: limits.memory.saturating_sub(STARTUP_BYTES),
            ..limits
        };
        let order = Some(Order { limits, time_left: self.deadline.left(), variable });
        let socket = &server.supervisor.socket;
        let reply = wire::send(socket, &order, &[streams.stdin, streams.stdout, streams.stderr])
            .and_then(|()| wire::receive::<Reply>(socket))
            .map_or_else(|error| Err(error.into()), |(reply, _)| reply);
        if !matches!(reply, Err(Failure::Other(_))) {
            locked(&self.servers.idle).push(Server { used: Instant::now(), ..server });
        }
        let outcome = match reply {
            Err(Failure::OutOfTime) => return Err(Failure::OutOfTime.into()),
            reply => reply.ok().filter(|outcome| outcome.ending == Ending::Exited(0)),
        };
        let mut tallies = locked(&self.servers.tallies);
        let tally = tallies.entry(key).or_default();
        *if outcome.is_some() { &mut tally.runs } else { &mut tally.misses } += 1;
        Ok(outcome)
    }

    fn server(&self, program: &Program, binary: &OsString, limits: Limits) -> Option<Server> {
        let mut idle = locked(&self.servers.idle);
        let fits = |server: &Server| server.binary == *binary && server.memory == limits.memory;
        if let Some(at) = idle.iter().rposition(fits) {
            return Some(idle.remove(at));
        }
        let stale = match idle.len() >= MOST_IDLE {
            true if idle[0].used.elapsed() < STALE => return None,
            is_full => is_full.then(|| idle.remove(0)),
        };
        drop((idle, stale));
        inherited::has_room_for(3 * MOST_IDLE as u64).then_some(())?;
        self.start_server(program, binary.clone(), limits.memory).ok()
    }

    fn start_server(&self, program: &Program, binary: OsString, memory: u64) -> Result<Server> {
        let (scratch, null) = (self.scratch()?, File::open("/dev/null")?);
        // Each copy gets its own limit on output.
        let limits = Limits { cpu: SERVER_TIME, wall: SERVER_TIME, memory, output: u64::MAX };
        let mut job = program.job(scratch.path(), limits);
        let own = program.server().map_or(&[][..], |(_, variables)| variables);
        job.environment.retain(|variable| !own.contains(variable));
        job.environment.push((REQUEST.into(), "-".repeat(VARIABLE_BYTES).into()));
        let streams = Streams { stdin: null.as_fd(), stdout: null.as_fd(), stderr: null.as_fd() };
        let rules = self.policy.as_ref().context("it is not isolated")?.rules(&job, streams)?;
        let request = Request { is_server: true, ..self.request(&job)? };
        let mut supervisor = self.hand_over(&request, &[rules.as_fd()])?;
        supervisor.has_server = true;
        Ok(Server { supervisor, binary, memory, used: Instant::now(), _scratch: scratch })
    }
}

/// What a copy's environment has more than its server's. `None` if the program cannot be served.
fn variable(program: &Program) -> Option<Vec<u8>> {
    let variable = match program.server()?.1 {
        [] => Vec::new(),
        [(name, value)] => [name.as_encoded_bytes(), b"=", value.as_encoded_bytes()].concat(),
        _ => return None,
    };
    (variable.len() <= VARIABLE_BYTES).then_some(variable)
}
