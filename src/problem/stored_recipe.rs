//! A case that is kept as its recipe, so that it is small in git and follows a changed bound.

use anyhow::Result;
use caseforge_generators::Recipe;
use serde::Deserialize;
use toml::Spanned;

use crate::text_file::TextFile;

pub(crate) const EXTENSION: &str = "recipe";

const FORMAT: u32 = 1;

/// The case that `gen PROBLEM RECIPE --seed SEED` makes.
#[derive(Clone)]
pub(crate) struct StoredRecipe {
    pub(crate) recipe: Recipe,
    pub(crate) seed: u32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    #[serde(rename = "format")]
    _format: u32,
    recipe: Spanned<String>,
    #[serde(default)]
    seed: u32,
}

impl StoredRecipe {
    pub(super) fn parse(file: &TextFile) -> Result<Self> {
        let Keys { recipe, seed, .. } = file.versioned_toml(FORMAT)?;
        let error = |message: String| file.error(recipe.span(), message);
        let recipes = Recipe::expand(recipe.get_ref()).map_err(|it| error(it.to_string()))?;
        match <[_; 1]>::try_from(recipes) {
            Ok([recipe]) => Ok(Self { recipe, seed }),
            Err(all) => Err(error(format!("expected one recipe, found {}", all.len())).into()),
        }
    }

    pub(crate) fn text(&self) -> String {
        let recipe = toml_edit::Value::from(self.recipe.to_string());
        format!("format = {FORMAT}\nrecipe = {recipe}\nseed = {}\n", self.seed)
    }

    pub(crate) fn case_seed(&self) -> u64 {
        self.recipe.seed(self.seed.into(), 0)
    }
}
