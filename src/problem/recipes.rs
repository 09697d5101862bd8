//! Finds the generator that a recipe names.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, bail};
use caseforge_generators::{Recipe, Request};

use super::{Problem, no_spec};
use crate::diagnostic::suggestion;
use crate::files::Digest;
use crate::roles::{Generator, Maker, Redirect, Tool};
use crate::workers::locked;

/// The generator that follows `input.spec`.
pub(crate) const SPEC_GENERATOR: &str = "spec";

/// A generator's path, and the data files that its arguments name.
type WithFiles = (String, Vec<String>);

/// What one command has learnt of its generators.
#[derive(Default)]
pub(super) struct Tools {
    /// Each outside generator is loaded once, whatever the number of its recipes.
    loaded: Mutex<HashMap<WithFiles, Arc<Tool>>>,
    /// The large inputs that choosing a default plan has made, by their spec and recipe.
    pub(super) made: Mutex<HashMap<(Digest, Recipe), Vec<u8>>>,
    /// What each default plan had to drop, by its group.
    pub(super) dropped: Mutex<BTreeMap<Option<String>, Vec<String>>>,
}

impl Problem {
    /// The generator of a recipe, within a group's constraints. An impossible recipe is refused.
    pub(crate) fn generator(&self, group: Option<&str>, recipe: Recipe) -> Result<Generator> {
        let name = recipe.generator();
        if name.contains(['/', '.']) {
            let mut tools = locked(&self.generator_tools.loaded);
            let arguments = Redirect::of(&recipe).map_or(recipe.arguments(), |it| it.command);
            let key = (name.to_owned(), self.toolbox.named_files(name, arguments));
            if !tools.contains_key(&key) {
                tools.insert(key.clone(), self.toolbox.tool_with(name, key.1.clone())?);
            }
            let maker = Maker::Outside(tools[&key].clone());
            return Ok(Generator { recipe, maker });
        }
        let family = self.families.iter().find(|family| family.name == name);
        if family.is_none() && name != SPEC_GENERATOR {
            let names: Vec<_> =
                self.families.iter().map(|family| family.name).chain([SPEC_GENERATOR]).collect();
            let own = "a program of your own is named by its path, as in generators/tree.py";
            bail!("there is no generator `{name}`; {} ({own})", suggestion(name, &names));
        }
        let validator = self.validator(group);
        let spec = validator.spec.as_ref().ok_or_else(|| no_spec(&self.folder))?;
        let request = family
            .map_or_else(|| Request::from_spec(spec, &recipe), |family| family.request(&recipe));
        let request = request.with_context(|| format!("cannot make `{recipe}`"))?;
        let set = self.manifest.generators.as_ref().map_or("", |set| set.get_ref());
        let key = Digest::of_parts([validator.spec_key.as_ref(), set.as_bytes()]);
        let made = locked(&self.generator_tools.made).remove(&(validator.spec_key, recipe.clone()));
        Ok(Generator {
            recipe,
            maker: Maker::Native { request, spec: spec.clone(), key, made: made.into() },
        })
    }

    /// The recipes that `problem.toml` spells out, in its order.
    pub(crate) fn written_recipes(&self) -> Vec<Recipe> {
        let lines = self.manifest.groups.iter().flat_map(|group| group.cases.iter().flatten());
        lines.flat_map(|line| Recipe::expand(&line.get_ref().run).unwrap_or_default()).collect()
    }

    /// Whether a recipe runs one of the problem's own programs.
    pub(crate) fn is_program(&self, recipe: &Recipe) -> bool {
        let name = recipe.generator();
        self.folder.has(name) && !crate::files::pairs::has_extension(name.as_ref(), "in")
    }
}
