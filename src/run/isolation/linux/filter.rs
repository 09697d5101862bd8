//! Compiles refusals into a seccomp program.
//!
//! The kernel translates the program anew for each run, and tries it on every call number, so it is
//! kept short and searches by halves. The ready-made compilers give neither that, nor an error for
//! each call, nor a slot for a process id that is known only after the fork.

use std::collections::BTreeMap;
use std::io;
use std::os::fd::{FromRawFd, OwnedFd, RawFd};

use libc::{BPF_ABS, BPF_ALU, BPF_AND, BPF_JA, BPF_JEQ, BPF_JGE, BPF_JMP, BPF_LD, BPF_RET, BPF_W};


use crate::run::errno::checked;

/// `AUDIT_ARCH_…`. Calls of another convention, such as i386's, have other numbers.
const ARCHITECTURE: u32 = if cfg!(target_arch = "x86_64") { 0xc000_003e } else { 0xc000_00b7 };

/// From `fchmodat2` (Linux 6.6) on, every call is refused as if the kernel were older, so that a
/// new call opens no hole. The numbers of the x32 convention lie above this too.
pub(super) const FIRST_UNKNOWN: u32 = 452;
/// Offsets in `seccomp_data`.
const CALL_OFFSET: u32 = 0;
const ARCHITECTURE_OFFSET: u32 = 4;
const ARGUMENTS_OFFSET: u32 = 16;

/// In place of an error: the program dies of SIGSYS.
pub(super) const FATAL: i32 = -1;
/// In place of an error: the program waits for whoever holds the filter's listener.
pub(super) const STOP: i32 = -2;

pub(super) struct Refusal {
    pub(super) call: u32,
    pub(super) when: When,
    /// With 0 the call seems to succeed, and does nothing. It may also be `FATAL` or `STOP`.
    pub(super) error: i32,
}

/// The fields are an argument's index, a mask for its low 32 bits, and values to compare that with.
#[derive(Clone)]
pub(super) enum When {
    Always,
    AnyOf(u32, u32, Vec<Operand>),
    NoneOf(u32, u32, Vec<Operand>),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Operand {
    Number(u32),
    /// The id of the job's first process.
    OwnId,
}

/// Jumps count the instructions to skip.
#[derive(Clone, Copy, PartialEq)]
enum Insn {
    Load(u32),
    Mask(u32),
    IfEqual(Operand, u8, u8),
    IfAtLeast(u32, u8, u8),
    Skip(u32),
    Return(u32),
}

const ALLOW: Insn = Insn::Return(libc::SECCOMP_RET_ALLOW);

fn fail(error: i32) -> Insn {
    match error {
        FATAL => Insn::Return(libc::SECCOMP_RET_KILL_PROCESS),
        STOP => Insn::Return(libc::SECCOMP_RET_USER_NOTIF),
        _ => Insn::Return(libc::SECCOMP_RET_ERRNO | error as u32),
    }
}

#[derive(Clone)]
pub(super) struct Filter {
    program: Vec<libc::sock_filter>,
    own_id_slots: Vec<usize>,
}

impl Filter {
    pub(super) fn compile(refusals: &[Refusal]) -> Self {
        let steps = steps(refusals);
        let is_slot = |&at: &usize| matches!(steps[at], Insn::IfEqual(Operand::OwnId, ..));
        let own_id_slots = (0..steps.len()).filter(is_slot).collect();
        Self { program: steps.into_iter().map(encode).collect(), own_id_slots }
    }

    /// Binds the calling process, and all that it becomes or starts.
    pub(super) fn install(&mut self) -> io::Result<()> {
        self.load(0).map(drop)
    }

    pub(super) fn install_with_listener(&mut self) -> io::Result<OwnedFd> {
        let listener = self.load(libc::SECCOMP_FILTER_FLAG_NEW_LISTENER)?;
        // SAFETY: with that flag the call gives a new descriptor.
        Ok(unsafe { OwnedFd::from_raw_fd(listener as RawFd) })
    }

    fn load(&mut self, flags: libc::c_ulong) -> io::Result<libc::c_long> {
        let own_id = std::process::id();
        for &slot in &self.own_id_slots {
            self.program[slot].k = own_id;
        }
        let program =
            libc::sock_fprog { len: self.program.len() as u16, filter: self.program.as_mut_ptr() };
        // Without this flag, kernels before 5.16 slow a filtered program down against Spectre.
        let (mode, flags) = (libc::SECCOMP_SET_MODE_FILTER, flags | libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW);
        // SAFETY: `program` points to `len` instructions, which the kernel copies.
        let result = unsafe { libc::syscall(libc::SYS_seccomp, mode, flags, &raw const program) };
        checked(result).map(|()| result)
    }
}

pub(super) fn availability() -> Result<(), String> {
    let action = libc::SECCOMP_RET_KILL_PROCESS;
    // SAFETY: the call reads the one integer.
    let answer = unsafe {
        libc::syscall(libc::SYS_seccomp, libc::SECCOMP_GET_ACTION_AVAIL, 0, &raw const action)
    };
    checked(answer).map_err(|error| format!("seccomp filters are not available: {error}"))
}

fn steps(refusals: &[Refusal]) -> Vec<Insn> {
    let mut checks = BTreeMap::<u32, Vec<Insn>>::new();
    for refusal in refusals {
        checks.entry(refusal.call).or_default().extend(check(refusal));
    }
    // Neighbouring calls that are treated alike share one range, known by its first number.
    let ranges = (0..FIRST_UNKNOWN).map(|call| {
        let mut steps = checks.remove(&call).unwrap_or_default();
        if !matches!(steps[..], [Insn::Return(_)]) {
            steps.push(ALLOW);
        }
        (call, steps)
    });
    let mut ranges: Vec<_> = ranges.chain([(FIRST_UNKNOWN, vec![fail(libc::ENOSYS)])]).collect();
    ranges.dedup_by(|later, earlier| later.1 == earlier.1);
    let start = vec![
        Insn::Load(ARCHITECTURE_OFFSET),
        Insn::IfEqual(Operand::Number(ARCHITECTURE), 1, 0),
        Insn::Return(libc::SECCOMP_RET_KILL_PROCESS),
        Insn::Load(CALL_OFFSET),
    ];
    [start, search(&ranges)].concat()
}

/// Fails the call, or goes on to whatever follows.
fn check(refusal: &Refusal) -> Vec<Insn> {
    let (argument, mask, values, refuses_match) = match &refusal.when {
        When::Always => return vec![fail(refusal.error)],
        When::AnyOf(argument, mask, values) => (argument, *mask, values, true),
        When::NoneOf(argument, mask, values) => (argument, *mask, values, false),
    };
    let mut steps = vec![Insn::Load(ARGUMENTS_OFFSET + 8 * argument)];
    steps.extend((mask != !0).then_some(Insn::Mask(mask)));
    for (&value, left) in values.iter().zip((0..values.len() as u8).rev()) {
        steps.push(match refuses_match {
            true => Insn::IfEqual(value, left, (left == 0).into()),
            false => Insn::IfEqual(value, left + 1, 0),
        });
    }
    steps.push(fail(refusal.error));
    steps
}

fn search(ranges: &[(u32, Vec<Insn>)]) -> Vec<Insn> {
    if let [(_, steps)] = ranges {
        return steps.clone();
    }
    let (low, high) = ranges.split_at(ranges.len() / 2);
    let (split, low) = (high[0].0, search(low));
    let branch = match u8::try_from(low.len()) {
        Ok(skip) => vec![Insn::IfAtLeast(split, skip, 0)],
        Err(_) => vec![Insn::IfAtLeast(split, 0, 1), Insn::Skip(low.len() as u32)],
    };
    [branch, low, search(high)].concat()
}

fn encode(step: Insn) -> libc::sock_filter {
    let (code, k, jt, jf) = match step {
        Insn::Load(offset) => (BPF_LD | BPF_W | BPF_ABS, offset, 0, 0),
        Insn::Mask(mask) => (BPF_ALU | BPF_AND, mask, 0, 0),
        Insn::IfEqual(Operand::Number(number), yes, no) => (BPF_JMP | BPF_JEQ, number, yes, no),
        Insn::IfEqual(Operand::OwnId, yes, no) => (BPF_JMP | BPF_JEQ, 0, yes, no),
        Insn::IfAtLeast(number, yes, no) => (BPF_JMP | BPF_JGE, number, yes, no),
        Insn::Skip(count) => (BPF_JMP | BPF_JA, count, 0, 0),
        Insn::Return(action) => (BPF_RET, action, 0, 0),
    };
    libc::sock_filter { code: code as u16, jt, jf, k }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::run::Profile;
    use crate::run::isolation::linux::calls::{refusals, stops};

    const OWN_ID: u32 = 4321;

    fn number(value: Operand) -> u32 {
        if let Operand::Number(number) = value { number } else { OWN_ID }
    }

    /// Runs the program on a call whose arguments are all the same.
    fn interpret(steps: &[Insn], architecture: u32, call: u32, argument: u32) -> Insn {
        let (mut at, mut held) = (0, 0);
        loop {
            let jump = |holds, yes: u8, no: u8| usize::from(if holds { yes } else { no });
            match steps[at] {
                Insn::Load(CALL_OFFSET) => held = call,
                Insn::Load(ARCHITECTURE_OFFSET) => held = architecture,
                Insn::Load(_) => held = argument,
                Insn::Mask(mask) => held &= mask,
                Insn::IfEqual(value, yes, no) => at += jump(held == number(value), yes, no),
                Insn::IfAtLeast(least, yes, no) => at += jump(held >= least, yes, no),
                Insn::Skip(count) => at += count as usize,
                end @ Insn::Return(_) => return end,
            }
            at += 1;
        }
    }

    fn plainly(refusals: &[Refusal], call: u32, argument: u32) -> Insn {
        let among = |mask: u32, values: &[Operand]| values.iter().any(|&v| number(v) == argument & mask);
        let applies = |refusal: &&Refusal| match &refusal.when {
            When::Always => true,
            When::AnyOf(_, mask, values) => among(*mask, values),
            When::NoneOf(_, mask, values) => !among(*mask, values),
        };
        let otherwise = if call < FIRST_UNKNOWN { ALLOW } else { fail(libc::ENOSYS) };
        let refusal = refusals.iter().filter(|refusal| refusal.call == call).find(applies);
        refusal.map_or(otherwise, |refusal| fail(refusal.error))
    }

    #[test]
    fn a_fork_server_is_let_through_only_where_an_ordinary_run_is() {
        let (ordinary, served) = (refusals(Profile::Run), steps(&stops()));
        // It hands over its listener with this, on its only socket, which is then shut.
        for call in (0..500).filter(|&call| call != libc::SYS_sendmsg as u32) {
            for argument in (0..16).chain((4..32).map(|bit| 1 << bit)).chain([OWN_ID, 0x5401]) {
                let passes = interpret(&served, ARCHITECTURE, call, argument) == ALLOW;
                assert!(!passes || plainly(&ordinary, call, argument) == ALLOW, "{call}");
            }
        }
    }

    #[test]
    fn the_search_agrees_with_the_list() {
        // The last is long enough to need far jumps.
        let long = (0..400).map(|call| Refusal { call, when: When::Always, error: call as i32 });
        for list in [refusals(Profile::Run), refusals(Profile::Compile), long.collect()] {
            let steps = steps(&list);
            for call in (0..500).chain([0x4000_0000, u32::MAX]) {
                for argument in (0..16).chain((4..32).map(|bit| 1 << bit)).chain([OWN_ID, 0x5401]) {
                    let decided = interpret(&steps, ARCHITECTURE, call, argument);
                    assert!(decided == plainly(&list, call, argument), "{call}({argument})");
                }
            }
            assert!(interpret(&steps, 3, 0, 0) == Insn::Return(libc::SECCOMP_RET_KILL_PROCESS));
        }
    }
}
