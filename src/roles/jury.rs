//! Decides whether an output is right.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, bail};
use caseforge_validators::Checker;

use super::jury_program::OUTPUT_FILE;
use super::{ByGroup, Judgement, JuryProgram, Protocol, Tool, Toolbox};
use crate::diagnostic::shown;
use crate::files::Digest;
use crate::run::Settings;

#[derive(Clone, Default)]
pub(crate) struct Jury {
    pub(crate) check: Check,
    /// The groups that have another built-in checker.
    pub(crate) built_in_by_group: BTreeMap<String, Checker>,
    pub(crate) interactor: Option<JuryProgram>,
}

#[derive(Clone)]
pub(crate) enum Check {
    BuiltIn(Checker),
    Outside(JuryProgram),
}

impl Default for Check {
    fn default() -> Self {
        Self::BuiltIn(Checker::default())
    }
}

impl Check {
    /// A built-in checker, or else the program at that path.
    pub(crate) fn named(
        name: &str,
        protocol: Option<Protocol>,
        settings: &Settings,
    ) -> Result<Self> {
        match name.parse() {
            Ok(_) if protocol.is_some() => bail!(
                "--protocol goes only with a checker's source, and `{name}` is built in; leave it out"
            ),
            Ok(checker) => Ok(Self::BuiltIn(checker)),
            Err(unknown) if !Path::new(name).is_file() => {
                bail!("{unknown}; nor is there a program of that name")
            }
            Err(_) => {
                let tool = Toolbox::new(settings.clone(), Path::new(""), Toolbox::USUAL_TIME_LIMIT)
                    .tool(name)?;
                Ok(Self::Outside(JuryProgram {
                    tool,
                    protocol: protocol.unwrap_or(Protocol::Testlib),
                    arguments: Vec::new(),
                    max_points: 1.0,
                    groups: ByGroup::new(),
                }))
            }
        }
    }
}

impl Jury {
    /// The jury of a group's cases. It is borrowed unless the group has settings of its own.
    pub(crate) fn for_group(&self, group: Option<&str>) -> Cow<'_, Self> {
        let own = |program: &JuryProgram| {
            let own = program.groups.get(group?)?;
            Some(JuryProgram {
                tool: program.tool.clone(),
                protocol: program.protocol,
                arguments: own.arguments.as_ref().unwrap_or(&program.arguments).clone(),
                max_points: own.max_points.unwrap_or(program.max_points),
                groups: ByGroup::new(),
            })
        };
        let check = match &self.check {
            Check::Outside(program) => own(program).map(Check::Outside),
            Check::BuiltIn(_) => group
                .and_then(|group| self.built_in_by_group.get(group))
                .copied()
                .map(Check::BuiltIn),
        };
        match (check, self.interactor.as_ref().and_then(own)) {
            (None, None) => Cow::Borrowed(self),
            (check, interactor) => Cow::Owned(Self {
                check: check.unwrap_or_else(|| self.check.clone()),
                built_in_by_group: BTreeMap::new(),
                interactor: interactor.or_else(|| self.interactor.clone()),
            }),
        }
    }

    pub(crate) fn key(&self) -> Result<Digest> {
        self.key_by(Tool::key)
    }

    /// The same without the compilers, so that it is the same on every machine.
    pub(crate) fn source_key(&self) -> Result<Digest> {
        self.key_by(Tool::source_key)
    }

    fn key_by(&self, tool_key: fn(&Tool) -> Result<Digest>) -> Result<Digest> {
        let check = match &self.check {
            Check::BuiltIn(checker) => {
                let groups =
                    self.built_in_by_group.iter().map(|(name, own)| format!("\n{name} {own}"));
                Digest::of(format!("{checker}{}", groups.collect::<String>()).as_bytes())
            }
            Check::Outside(program) => program.key(tool_key)?,
        };
        let interactor = self.interactor.as_ref().map(|program| program.key(tool_key));
        Ok(Digest::of_parts([Some(check), interactor.transpose()?].iter().flatten()))
    }

    pub(crate) fn name(&self) -> String {
        match (&self.interactor, &self.check) {
            (Some(program), _) | (None, Check::Outside(program)) => shown(&program.tool.path),
            (None, Check::BuiltIn(checker)) => checker.to_string(),
        }
    }

    /// An error is the checker's own failure. `input` is asked for only if the checker reads it.
    pub(crate) fn check<I: AsRef<[u8]>>(
        &self,
        input: impl FnOnce() -> Result<I>,
        answer: &[u8],
        output: &[u8],
    ) -> Result<Judgement> {
        let program = match &self.check {
            Check::Outside(program) => program,
            Check::BuiltIn(checker) => {
                return Ok(checker.compare(answer, output).map_or_else(
                    |difference| Judgement {
                        score: 0.0,
                        message: difference.message,
                        location: Some(difference.location),
                    },
                    |()| Judgement::new(1.0, ""),
                ));
            }
        };
        let call = program.call(input()?.as_ref(), answer)?;
        let ran = match program.protocol {
            Protocol::Testlib => call.file(OUTPUT_FILE, output).and_then(|_| call.run(b""))?,
            Protocol::Kattis => call.run(output)?,
        };
        program.judgement("checker", &call, &ran)
    }

    /// What is left to judge once the interactor has accepted: an outside checker reads its file.
    pub(crate) fn after_interaction(
        &self,
        input: &[u8],
        answer: &[u8],
        written: &[u8],
        talk: Judgement,
    ) -> Result<Judgement> {
        match self.check {
            Check::Outside(_) if talk.is_accepted() => self.check(|| Ok(input), answer, written),
            _ => Ok(talk),
        }
    }
}
