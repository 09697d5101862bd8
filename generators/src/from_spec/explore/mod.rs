//! Random recipes, and changes to them, for the default plan and the searches.
//!
//! A recipe's words describe an input of any size: `.cap` alone says how large it is, and `.seed`
//! keeps its patterns the same at every size. So what is found cheaply on a small input can be grown.

mod growth;
mod roles;
mod words;

use std::sync::Arc;

use caseforge_validators::Spec;
use caseforge_validators::ir::FieldId;

use super::catalogue::{ids, options, repair_word};
use super::model::Model;
use super::prepared::Prepared;
use crate::random::Random;
use crate::shapes::relations::PLACES;
use crate::{Recipe, RequestError};
pub(super) use growth::{RESCALES, TILINGS};
pub(super) use roles::Role;
use words::Theme;
pub(super) use words::worth;

/// Up to this cap, an input is one that a person could write by hand.
const TINY: u32 = 20;

/// A random `spec` recipe whose sizes are at most `size`, or as small as the spec allows.
pub(crate) fn explore(spec: &Arc<Spec>, size: u32, seed: u64) -> Recipe {
    Explorer::new(spec).recipe(Some(size), seed)
}

/// Makes recipes for one spec. [`crate::Request::from_spec`] accepts each if it accepts a bare `spec`.
pub struct Explorer {
    pub(super) spec: Arc<Spec>,
    pub(super) model: Model,
    pub(super) roles: Vec<Role>,
}

/// The name of the field that a word steers. It is empty for a word such as `.cap=5`.
pub(super) fn subject(word: &str) -> &str {
    word.split(['.', '=']).next().unwrap_or_default()
}

/// Whether a word narrows a field's values or letters, and says nothing of their pattern.
pub(super) fn narrows(word: &str) -> bool {
    word.contains("..") || word.contains(".letters=")
}

fn cap_of(words: &[String]) -> Option<u32> {
    let cap =
        |word: &String| word.strip_prefix(".cap=").or(word.strip_prefix(".size="))?.parse().ok();
    words.iter().find_map(cap)
}

/// Replaces the words that begin as `word` does, up to its `=`.
pub(super) fn set(words: &mut Vec<String>, word: String) {
    let key = word.split_inclusive('=').next().unwrap_or_default();
    words.retain(|old| !old.starts_with(key));
    words.push(word);
}

impl Explorer {
    /// Works out the role of each field.
    pub fn new(spec: &Arc<Spec>) -> Self {
        let model = Model::new(spec);
        let roles = ids(spec).map(|id| roles::role(spec, &model, id)).collect();
        Self { spec: Arc::clone(spec), model, roles }
    }

    /// A random recipe whose sizes are at most `cap`, or else at their limits.
    pub fn recipe(&self, cap: Option<u32>, seed: u64) -> Recipe {
        let (words, random) =
            (cap.map(|cap| format!(".cap={}", cap.max(1))), &mut Random::new(seed));
        let recipe = self.checked(self.completed(Vec::from_iter(words), random), 0);
        let rescaled = random.one_in(6).then(|| self.rescaled(&recipe, random.pick(&RESCALES)));
        rescaled.flatten().unwrap_or(recipe)
    }

    /// A recipe with the words of one field drawn again, one value changed, or another seed.
    pub fn vary(&self, recipe: &Recipe, seed: u64) -> Recipe {
        let (mut words, random) = (recipe.arguments().to_vec(), &mut Random::new(seed));
        let named = self.named();
        let Some(id) = (!named.is_empty()).then(|| random.pick(&named)) else {
            return recipe.clone();
        };
        let rescaled = random.one_in(7).then(|| self.rescaled(recipe, random.pick(&RESCALES)));
        if let Some(rescaled) = rescaled.flatten().filter(|it| it != recipe) {
            return rescaled;
        }
        let name = &self.spec.field(id).name;
        match random.below(10) {
            0..=1 => set(&mut words, format!(".seed={}", random.below(1_000_000))),
            2 if self.may_change(id) => {
                set(&mut words, format!("{name}.change={}", random.pick(PLACES).0))
            }
            turn => {
                // Either the field's range or its other words stay, unless all are drawn again.
                let is_drawn = |word: &String| turn < 5 || narrows(word) == (turn == 5);
                words.retain(|word| subject(word) != name || !is_drawn(word));
                let new = self.words(id, Theme::new(cap_of(&words), random), &words, random);
                words.extend(new.into_iter().filter(is_drawn));
            }
        }
        self.checked(words, 0)
    }

    /// The first field of each name.
    pub(super) fn named(&self) -> Vec<FieldId> {
        let name = |id| &self.spec.field(id).name;
        ids(&self.spec)
            .filter(|&id| ids(&self.spec).find(|&first| name(first) == name(id)) == Some(id))
            .collect()
    }

    pub(super) fn may_change(&self, id: FieldId) -> bool {
        !matches!(self.roles[id.0], Role::Rounds | Role::Size | Role::Edges(_) | Role::Follower)
            && options(&self.spec, &self.model, id).contains(&"change")
    }

    /// Adds words for the fields that have none.
    pub(super) fn completed(&self, mut words: Vec<String>, random: &mut Random) -> Vec<String> {
        let theme = Theme::new(cap_of(&words), random);
        for id in self.named() {
            if words.iter().all(|word| subject(word) != self.spec.field(id).name) {
                words.extend(self.words(id, theme, &words, random));
            }
        }
        // Only a shape chooses a number of edges that suits the number of vertices.
        for id in self
            .named()
            .into_iter()
            .filter(|_| cap_of(&words).is_none_or(|cap| cap > TINY))
            .collect::<Vec<_>>()
        {
            let name = &self.spec.field(id).name;
            if matches!(self.roles[id.0], Role::Edges(ends) if !self.is_shaped(ends[0], &words))
                && words.iter().all(|word| subject(word) != name)
            {
                words.push(format!("{name}=max"));
            }
        }
        let options = [format!(".seed={}", random.below(1_000_000))]
            .into_iter()
            .chain(repair_word(&self.spec));
        for option in options {
            if !words.iter().any(|word| word.split('=').next() == option.split('=').next()) {
                words.push(option);
            }
        }
        words
    }

    pub(super) fn prepare(&self, words: &[String]) -> Result<Prepared, RequestError> {
        Prepared::new(&self.spec, self.model.clone(), words)
    }

    /// Leaves out the words that are refused, but none of the first `fixed`, and sorts the rest.
    pub(super) fn checked(&self, mut words: Vec<String>, fixed: usize) -> Recipe {
        let place =
            |word: &String| self.spec.fields().iter().position(|field| field.name == subject(word));
        words[fixed..].sort_by_key(|word| place(word).unwrap_or(usize::MAX));
        while let Err(RequestError(refusal)) = self.prepare(&words) {
            let free = || (fixed..words.len()).filter(|&at| !subject(&words[at]).is_empty());
            let blamed = free().find(|&at| refusal.starts_with(&format!("{}:", words[at])));
            let Some(at) = blamed.or(free().next_back()) else { break };
            words.remove(at);
        }
        Recipe::of_spec(words)
    }
}
