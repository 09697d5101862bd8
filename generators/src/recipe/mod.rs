//! Recipes: the text from which a case's bytes follow.

mod sweep;
#[cfg(test)]
mod tests;

use std::fmt;

use sha2::{Digest, Sha256};

use sweep::{Letter, MAX_BYTES, MAX_DEPTH, MAX_RECIPES};

/// A generator's name and its arguments, with no sweep left to expand.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Recipe {
    /// The first is the generator.
    words: Vec<String>,
}

/// Why a text is not a recipe.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RecipeError {
    /// There is no first word.
    #[error("the recipe is empty; start it with a generator's name")]
    Empty,
    /// A quote has no partner.
    #[error("the {quote} at column {column} is never closed; add a second {quote}")]
    #[non_exhaustive]
    OpenQuote {
        /// The quotation mark.
        quote: char,
        /// Its place in characters, from 1.
        column: usize,
    },
    /// The sweep yields more than 100,000 recipes.
    #[error("the braces multiply out to more than {MAX_RECIPES} recipes; sweep fewer values")]
    TooMany,
    /// The sweep may yield more than 64 MiB of text.
    #[error("the braces multiply out to over {} MiB of text; sweep fewer values", MAX_BYTES >> 20)]
    TooLong,
    /// Braces nest more than 16 deep.
    #[error("braces nest more than {MAX_DEPTH} deep; flatten them, or quote them if they are text")]
    TooDeep,
}

impl Recipe {
    /// Splits a line into words and yields a recipe for each combination of their braces.
    ///
    /// Single and double quotes protect spaces and braces. A backslash is an ordinary character.
    /// The rightmost brace varies fastest. The limits of [`RecipeError`] are checked first.
    pub fn expand(line: &str) -> Result<Vec<Self>, RecipeError> {
        Self::multiply(&split(line)?)
    }

    /// The same for words that a shell has already split, in which quotes are ordinary characters.
    pub fn expand_words(words: &[String]) -> Result<Vec<Self>, RecipeError> {
        let letters = |word: &String| word.chars().map(Letter::Bare).collect();
        Self::multiply(&words.iter().map(letters).collect::<Vec<_>>())
    }

    fn multiply(words: &[Vec<Letter>]) -> Result<Vec<Self>, RecipeError> {
        let recipe = |words: Vec<String>| match words.first() {
            Some(generator) if !generator.is_empty() => Ok(Self { words }),
            _ => Err(RecipeError::Empty),
        };
        sweep::expand(words)?.into_iter().map(recipe).collect()
    }

    /// The `spec` recipe with these arguments.
    pub(crate) fn of_spec(arguments: impl IntoIterator<Item = String>) -> Self {
        Self { words: std::iter::once("spec".into()).chain(arguments).collect() }
    }

    /// The answer that a `spec` recipe asks for with `.answer=…`: a line, or a kind of line.
    pub fn wanted_answer(&self) -> Option<&str> {
        let wanted = self.arguments().iter().find_map(|word| word.strip_prefix(".answer="));
        wanted.filter(|_| self.generator() == "spec")
    }

    /// The first word.
    pub fn generator(&self) -> &str {
        &self.words[0]
    }

    /// The other words.
    pub fn arguments(&self) -> &[String] {
        &self.words[1..]
    }

    /// The seed of one case, where `repeat` counts from 0.
    ///
    /// It is the first 8 bytes of the SHA-256 of `run_seed`, `repeat`, and each word after its
    /// length in 8 bytes. All numbers are little-endian. If a `spec` recipe has a word `.seed=…`, that
    /// is the only word that counts, and `.repair=…` never does.
    pub fn seed(&self, run_seed: u64, repeat: u32) -> u64 {
        let mut hash = Sha256::new();
        hash.update(run_seed.to_le_bytes());
        hash.update(repeat.to_le_bytes());
        let own =
            self.words.iter().find(|word| word.starts_with(".seed=") && self.generator() == "spec");
        let counts = |word: &&String| !word.starts_with(".repair=") || self.generator() != "spec";
        for word in own.map_or(&self.words[..], std::slice::from_ref).iter().filter(counts) {
            hash.update((word.len() as u64).to_le_bytes());
            hash.update(word);
        }
        let digest = hash.finalize();
        u64::from_le_bytes(std::array::from_fn(|index| digest[index]))
    }
}

/// Single-spaced, and quoted only where [`Recipe::expand`] needs it to read the same recipe back.
impl fmt::Display for Recipe {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, word) in self.words.iter().enumerate() {
            if index > 0 {
                out.write_str(" ")?;
            }
            let may_sweep = word.contains('{') && (word.contains(',') || word.contains(".."))
                || word.matches('{').count() > MAX_DEPTH;
            let splits = word.contains(|c: char| c.is_whitespace() || c == '\'' || c == '"');
            if word.is_empty() || may_sweep || splits {
                write!(out, "'{}'", word.replace('\'', r#"'"'"'"#))?;
            } else {
                out.write_str(word)?;
            }
        }
        Ok(())
    }
}

fn split(line: &str) -> Result<Vec<Vec<Letter>>, RecipeError> {
    let mut words = Vec::new();
    let mut word: Option<Vec<Letter>> = None;
    let mut open: Option<(char, usize)> = None;
    for (index, character) in line.chars().enumerate() {
        match open {
            Some((quote, _)) if character == quote => open = None,
            Some(_) => word.get_or_insert_default().push(Letter::Quoted(character)),
            None if character == '\'' || character == '"' => {
                open = Some((character, index + 1));
                word.get_or_insert_default();
            }
            None if character.is_whitespace() => words.extend(word.take()),
            None => word.get_or_insert_default().push(Letter::Bare(character)),
        }
    }
    if let Some((quote, column)) = open {
        return Err(RecipeError::OpenQuote { quote, column });
    }
    words.extend(word);
    Ok(words)
}
