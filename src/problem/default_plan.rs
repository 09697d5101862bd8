//! Remembers default plans, since working one out takes about as long as generating it does.

use caseforge_generators::default_plan;

use super::{Problem, no_spec};
use crate::files::Digest;

const MEMO_KIND: &str = "default-plans-2";

/// Each group's name and recipes.
type Lines = Vec<(String, Vec<String>)>;

impl Problem {
    /// The default plan within a group's constraints; without one, that of the whole problem.
    pub(super) fn default_plan(&self, group: Option<&str>) -> anyhow::Result<Lines> {
        let validator = self.validator(group);
        let spec = validator.spec.as_ref().ok_or_else(|| no_spec(&self.folder))?;
        let key =
            Digest::of_parts([env!("CARGO_PKG_VERSION").as_bytes(), validator.spec_key.as_ref()]);
        let memo = self.context().memo::<Lines>(MEMO_KIND, key);
        Ok(memo.get(key).cloned().unwrap_or_else(|| {
            let lines = default_plan(spec);
            memo.remember(key, &lines);
            lines
        }))
    }
}
