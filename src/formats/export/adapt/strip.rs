//! Takes the C++ adapter off an exported program, since two adapters cannot share a file.

use std::collections::BTreeMap;

use anyhow::Result;

use super::calls::{CallSetup, Calls, key_of_input};
use super::compare;
use super::sources::{CPP_ADAPTER, CPP_SETTINGS, CPP_START};
use crate::files;
use crate::formats::package::{Package, PackagedChecker};
use crate::roles::{Checker, ForGroup, Protocol};
use crate::run::Source;

struct Stripped {
    text: String,
    protocol: Protocol,
    keys_are_inputs: bool,
    calls: Calls,
}

/// The program with the settings that its adapter holds, unless there is none or it was edited.
/// `told` has the name that the package passes as `--group` for each of its groups.
pub(in crate::formats) fn without_adapter(
    program: &Source,
    package: &Package,
    told: &BTreeMap<&str, &str>,
) -> Result<Option<Checker<Source>>> {
    let stripped = str::from_utf8(&program.main.text).ok().and_then(Stripped::of);
    let Some(Stripped { text, protocol, keys_are_inputs, calls }) = stripped else {
        return Ok(None);
    };
    let Some(usual) = calls.get("") else { return Ok(None) };
    let mut by_group = BTreeMap::new();
    for (group, case) in package.grouped_cases() {
        let call = match keys_are_inputs {
            true => calls.get(&key_of_input(&files::read(&case.input)?)),
            false => told.get(group).and_then(|&name| calls.get(name)),
        };
        let call = call.unwrap_or(usual);
        if *by_group.entry(group).or_insert(call) != call {
            return Ok(None);
        }
    }
    by_group.retain(|_, call| *call != usual);
    if text == compare::SOURCE {
        let named = |call: &CallSetup| call.arguments.join(" ").parse().ok();
        let by_group = by_group.iter().map(|(&group, call)| Some((group.into(), named(call)?)));
        let both = named(usual).zip(by_group.collect());
        return Ok(both.map(|(usual, by_group)| Checker::BuiltIn { usual, by_group }));
    }
    let own = |call: &CallSetup| ForGroup {
        arguments: Some(call.arguments.clone()).filter(|own| *own != usual.arguments),
        max_points: Some(call.max_points).filter(|&own| own != usual.max_points),
        ..ForGroup::default()
    };
    let mut program = program.clone();
    program.main.text = text.into();
    Ok(Some(Checker::Program(PackagedChecker {
        program,
        protocol,
        arguments: usual.arguments.clone(),
        max_points: usual.max_points,
        groups: by_group.into_iter().map(|(group, call)| (group.into(), own(call))).collect(),
    })))
}

impl Stripped {
    fn of(adapted: &str) -> Option<Self> {
        let (before, after) = CPP_ADAPTER.split_once(CPP_SETTINGS)?;
        let (settings, rest) = adapted.strip_prefix(before)?.split_once(after)?;
        let text = rest.strip_prefix('\n')?.strip_suffix(&format!("\n{CPP_START}\n"))?;
        let mut protocols = [Protocol::Testlib, Protocol::Kattis, Protocol::Cms].into_iter();
        let protocol =
            protocols.find(|it| settings.contains(&format!("Protocol::{};", it.name())))?;
        let calls = settings.lines().filter(|line| line.starts_with("    {"));
        // This name decides how a verdict is read, and may have gone with the `#include`.
        let lacks_name = settings.contains("is_testlib = true;") && !text.contains("testlib.h");
        Some(Self {
            text: format!(
                "{text}{}",
                if lacks_name { "// testlib.h is included above.\n" } else { "" }
            ),
            protocol,
            keys_are_inputs: settings.contains("keys_are_inputs = true;"),
            calls: calls.map(call_in).collect::<Option<_>>()?,
        })
    }
}

fn call_in(line: &str) -> Option<(String, CallSetup)> {
    let [_, key, points, arguments, ..] = line.split('"').collect::<Vec<_>>()[..] else {
        return None;
    };
    let arguments = unescaped(arguments.strip_suffix("\\377")?)?;
    let call = CallSetup {
        max_points: points.trim_matches([',', ' ']).parse().ok()?,
        arguments: arguments.split_terminator('\0').map(Into::into).collect(),
        answer: Vec::new(),
    };
    Some((unescaped(key)?, call))
}

/// Every escape that `export` writes has three octal digits.
fn unescaped(literal: &str) -> Option<String> {
    let mut pieces = literal.split('\\');
    let mut bytes = Vec::from(pieces.next()?);
    for piece in pieces {
        let (digits, rest) = piece.split_at_checked(3)?;
        bytes.push(u8::from_str_radix(digits, 8).ok()?);
        bytes.extend(rest.bytes());
    }
    String::from_utf8(bytes).ok()
}
