//! How a program is called on each case. Kattis names a case's group in a flag; on other judges,
//! the adapter knows a case by its input.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use anyhow::{Result, ensure};

use crate::files;
use crate::formats::package::{InputValidator, Package, PackagedChecker};
use crate::units::Size;

/// Compilers slow down on more text than this.
const MAX_ANSWER_BYTES: u64 = 8 << 20;

/// By a group's name, or by an input's size and CRC-32. The empty key is for all other cases.
pub(super) type Calls = BTreeMap<String, CallSetup>;

#[derive(Clone, PartialEq)]
pub(super) struct CallSetup {
    pub(super) max_points: f64,
    pub(super) arguments: Vec<String>,
    /// For a judge that shows the program no answer file.
    pub(super) answer: Vec<u8>,
}

pub(super) fn key_of_input(input: &[u8]) -> String {
    format!("{}-{}", input.len(), crc32fast::hash(input))
}

impl PackagedChecker {
    fn call(&self, group: &str) -> CallSetup {
        let own = self.groups.get(group).cloned().unwrap_or_default();
        CallSetup {
            max_points: own.max_points.unwrap_or(self.max_points),
            arguments: own.arguments.unwrap_or_else(|| self.arguments.clone()),
            answer: Vec::new(),
        }
    }

    pub(super) fn calls_by_group(&self) -> Calls {
        let groups = self.groups.keys().map(String::as_str).chain([""]);
        groups.map(|group| (group.into(), self.call(group))).collect()
    }

    pub(super) fn calls_by_input(&self, package: &Package, with_answers: bool) -> Result<Calls> {
        let (name, mut seen) = (&self.program.main.name, BTreeMap::new());
        let mut answer_bytes = 0;
        for (group, case) in package.grouped_cases() {
            let answer = if with_answers { files::read(&case.answer)? } else { Vec::new() };
            if self.groups.is_empty() && !with_answers {
                break;
            }
            answer_bytes += answer.len() as u64;
            ensure!(
                answer_bytes <= MAX_ANSWER_BYTES,
                "this judge shows {name} no answer file, and more than {} of answers cannot be \
                 put into its source; let it take what it needs from the input",
                Size(MAX_ANSWER_BYTES)
            );
            let (input, call) =
                (files::read(&case.input)?, CallSetup { answer, ..self.call(group) });
            match seen.entry(key_of_input(&input)) {
                Entry::Vacant(free) => drop(free.insert((&case.name, call))),
                Entry::Occupied(twin) => ensure!(
                    twin.get().1 == call,
                    "{} and {} have the same input but are judged differently, and this judge \
                     tells a checker or interactor nothing else about a case; change one of them, \
                     or export to kattis",
                    twin.get().0,
                    case.name
                ),
            }
        }
        let usual = self.call("");
        let own = seen.into_iter().map(|(key, (_, call))| (key, call));
        Ok(own.filter(|(_, call)| *call != usual).chain([(String::new(), usual.clone())]).collect())
    }
}

impl InputValidator {
    pub(super) fn calls(&self, package: &Package) -> Calls {
        let call = |arguments| CallSetup { max_points: 1.0, arguments, answer: Vec::new() };
        let own = package.grouped_cases().filter_map(|(group, _)| {
            let told = || [&self.arguments[..], &["--group".into(), group.into()]].concat();
            let own = self.groups.get(group).and_then(|own| own.arguments.clone());
            Some((group.into(), call(own.or_else(|| self.takes_group.then(told))?)))
        });
        own.chain([(String::new(), call(self.arguments.clone()))]).collect()
    }
}
