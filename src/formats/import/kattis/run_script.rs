//! Reads an input validator's settings back from the `run` script that `export` gave it.

use std::collections::HashMap;

use crate::roles::Protocol;

/// An import keeps the program and drops the script, so the settings must move to `problem.toml`.
pub(super) struct RunScript {
    pub(super) protocol: Option<Protocol>,
    /// The arguments by group, and under `*` those of all other cases.
    calls: HashMap<String, Vec<String>>,
}

impl RunScript {
    /// `None` for any other script.
    pub(super) fn parse(text: &[u8]) -> Option<Self> {
        let (_, rest) = str::from_utf8(text).ok()?.split_once("\nrole=validator protocol=")?;
        let protocol = [Protocol::Testlib, Protocol::Kattis]
            .into_iter()
            .find(|it| rest.starts_with(it.name()));
        let (_, cases) = rest.split_once("case $group in\n")?;
        let call = |line: &str| {
            let (pattern, command) = line.split_once(") max_points=")?;
            let (_, arguments) = command.split_once(" \"$@\" ")?;
            Some((shlex::split(pattern)?.pop()?, shlex::split(arguments)?))
        };
        let calls = cases.split_once("    esac\n")?.0.split_terminator(" ;;\n").map(call);
        Some(Self { protocol, calls: calls.collect::<Option<_>>()? })
    }

    /// What the program gets when the script is called with `flags`.
    pub(super) fn arguments(&self, flags: &[String]) -> Vec<String> {
        let group = flags.windows(2).rfind(|pair| pair[0] == "--group");
        let own = group.and_then(|pair| self.calls.get(&pair[1]));
        own.or(self.calls.get("*")).cloned().unwrap_or_default()
    }
}
