//! Decides whether an output is right.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, bail};
use caseforge_validators::Checker;
use memchr::memmem;

use super::jury_program::OUTPUT_FILE;
use super::{ByGroup, ForGroup, Judgement, JuryProgram, Protocol, Tool, Toolbox};
use crate::diagnostic::shown;
use crate::files::Digest;
use crate::run::{Context, Ending};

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
        context: &Arc<Context>,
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
                let tool = Toolbox::new(
                    context,
                    Default::default(),
                    Path::new(""),
                    Toolbox::USUAL_TIME_LIMIT,
                )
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
    /// The jury of a group's cases. It is borrowed unless the group may make a difference.
    pub(crate) fn for_group(&self, group: Option<&str>) -> Cow<'_, Self> {
        let Some(group) = group else { return Cow::Borrowed(self) };
        let own = |program: &JuryProgram, takes_group: bool| {
            let own = program.groups.get(group).cloned().or(takes_group.then(ForGroup::default))?;
            let told = ["--group", group].into_iter().filter(|_| takes_group).map(String::from);
            let usual = || program.arguments.iter().cloned().chain(told).collect();
            Some(JuryProgram {
                tool: program.tool.clone(),
                protocol: program.protocol,
                arguments: own.arguments.unwrap_or_else(usual),
                max_points: own.max_points.unwrap_or(program.max_points),
                groups: ByGroup::new(),
            })
        };
        let check = match &self.check {
            // A source that cannot be read is reported when it is run.
            Check::Outside(program) => {
                own(program, program.takes_group().unwrap_or_default()).map(Check::Outside)
            }
            Check::BuiltIn(_) => self.built_in_by_group.get(group).copied().map(Check::BuiltIn),
        };
        match (check, self.interactor.as_ref().and_then(|program| own(program, false))) {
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
        let mut ran = match program.protocol {
            Protocol::Kattis => call.run(output)?,
            Protocol::Testlib | Protocol::Cms => {
                call.file(OUTPUT_FILE, output).and_then(|_| call.run(b""))?
            }
        };
        // The JVM's report of a crash has nothing that a refused output could not have made up.
        let quotes = |line: &str| {
            line.starts_with("\tat ") && memmem::find(output, line.as_bytes()).is_some()
        };
        ran.crashed &= ran.outcome.ending == Ending::Exited(0) || !ran.log.lines().any(quotes);
        // Such a checker exits with 0 whatever it thinks, unless it is only quoting a right output.
        let printed = ran.stdout.trim_ascii();
        let first_line =
            String::from_utf8_lossy(printed).lines().next().map(|it| it.trim().parse());
        let is_share = matches!(first_line, Some(Ok(0.0..=1.0f64)));
        let is_quote = printed == output.trim_ascii() && printed == answer.trim_ascii();
        if program.protocol == Protocol::Testlib && ran.status() == Some(0) && is_share && !is_quote
        {
            return Err(program.speaks("checker", Protocol::Cms, "CMS"));
        }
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
