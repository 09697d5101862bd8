//! Has the reference answer the candidates of a default plan, and remembers the plan.

use std::collections::HashSet;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::Result;
use caseforge_generators::{Answer, Oracle, Recipe, Reply, default_plan};

use super::{Problem, no_spec};
use crate::files::Digest;
use crate::roles::{Input, Reference};
use crate::workers::locked;

const MEMO_KIND: &str = "default-plans-6";

/// A smaller input is quicker to make again than to keep.
const WORTH_KEEPING: usize = 1 << 16;

/// Each group's name and recipes.
pub(crate) type Lines = Vec<(String, Vec<String>)>;

struct Judge<'a> {
    problem: &'a Problem,
    group: Option<&'a str>,
    reference: Option<&'a Reference>,
    has_failed: AtomicBool,
}

impl Judge<'_> {
    fn answer(&self, bytes: &[u8]) -> Result<Reply> {
        let (rules, path) = (self.problem.validator(self.group), Path::new("-"));
        let input = match rules.has_promises().then(|| rules.validate(path, bytes, false)) {
            None => Input::unread(bytes),
            Some(validity) => match validity? {
                Ok(input) => input,
                Err(refusal) if refusal.promise.is_some() => return Ok(Reply::Refused),
                Err(_) => return Ok(Reply::Failed),
            },
        };
        let Some(reference) = self.reference else { return Ok(Reply::Unknown) };
        let output = reference.answer(&input, &self.problem.task.for_group(self.group), b"")?;
        let is_kept = rules.check_answer(path, bytes, &output)?.is_ok();
        Ok(if is_kept { Reply::Answer(Answer::of(&output)) } else { Reply::Refused })
    }
}

impl Oracle for Judge<'_> {
    fn reply(&self, recipe: &Recipe, input: Vec<u8>) -> Reply {
        let reply =
            self.problem.context().deadline.ensure_time().and_then(|()| self.answer(&input));
        let reply = reply.unwrap_or(Reply::Failed);
        self.has_failed.fetch_or(matches!(reply, Reply::Failed), Relaxed);
        if input.len() >= WORTH_KEEPING {
            let key = (self.problem.validator(self.group).spec_key, recipe.clone());
            locked(&self.problem.generator_tools.made).insert(key, input);
        }
        reply
    }

    fn each<T: Send>(&self, recipes: &[Recipe], job: impl Fn(&Recipe) -> T + Sync) -> Vec<T> {
        let done = self.problem.workers().map("trying recipes", recipes, &job);
        done.unwrap_or_else(|_| recipes.iter().map(job).collect())
    }
}

impl Problem {
    /// The default plan within a group's constraints; without one, that of the whole problem.
    pub(crate) fn default_plan(&self, group: Option<&str>) -> Result<Lines> {
        let validator = self.validator(group);
        let spec = validator.spec.as_ref().ok_or_else(|| no_spec(&self.folder))?;
        // A program that cannot be built has no key, and `gen` will say so.
        let reference = self.reference().ok().filter(|_| self.task.has_output());
        let promises = validator.has_promises().then(|| validator.key().ok()).flatten();
        let keys = [
            Some(validator.spec_key),
            reference.and_then(|it| it.key().ok()),
            promises,
            validator.answer_key(),
        ];
        let version = Digest::of(env!("CARGO_PKG_VERSION").as_bytes());
        let key = Digest::of_parts(keys.into_iter().flatten().chain([version]));
        let memo = self.context().memo::<(Lines, Vec<String>)>(MEMO_KIND, key);
        let (lines, dropped) = memo.get(key).cloned().unwrap_or_else(|| {
            let judge = Judge { problem: self, group, reference, has_failed: false.into() };
            let plan = default_plan(spec, &judge);
            let kept: HashSet<_> = plan.groups.iter().flat_map(|group| &group.1).collect();
            locked(&self.generator_tools.made).retain(|(own, recipe), _| {
                *own != validator.spec_key || kept.contains(&recipe.to_string())
            });
            let dropped = plan
                .dropped
                .iter()
                .map(|(recipe, why)| format!("the default plan drops `{recipe}`: {why}"));
            let plan = (plan.groups, dropped.collect());
            if !judge.has_failed.into_inner() {
                memo.remember(key, &plan);
            }
            plan
        });
        self.context().deadline.ensure_time()?;
        locked(&self.generator_tools.dropped).insert(group.map(Into::into), dropped);
        Ok(lines)
    }

    /// Says which recipes the default plans so far have wanted, but could not make.
    pub(crate) fn dropped_recipes(&self) -> Vec<String> {
        locked(&self.generator_tools.dropped).values().flatten().cloned().collect()
    }

    /// The default plan as the text of `[[group]]` tables. Of the groups that `problem.toml` has,
    /// it gives the `cases` of those that lack them.
    pub(crate) fn default_plan_text(&self) -> Result<String> {
        let open = self.manifest.groups.iter().filter(|group| group.cases.is_none());
        let mut groups = Lines::new();
        for name in open.map(|group| group.name.get_ref()) {
            let lines = self.default_plan(Some(name))?.into_iter().flat_map(|it| it.1);
            groups.push((name.clone(), lines.collect()));
        }
        if groups.is_empty() {
            groups = self.default_plan(None)?;
        }
        let table = |(name, lines): (String, Vec<String>)| {
            let line = |line: &String| format!("  {},\n", toml_edit::Value::from(line));
            let (name, lines) =
                (toml_edit::Value::from(name), String::from_iter(lines.iter().map(line)));
            format!("[[group]]\nname = {name}\ncases = [\n{lines}]\n")
        };
        Ok(groups.into_iter().map(table).collect::<Vec<_>>().join("\n"))
    }
}
