//! Which lengths a regular expression allows, and how to spell a string of one.

use std::collections::HashMap;
use std::sync::OnceLock;

use caseforge_validators::ir::{Automaton, Pattern};

use super::intervals::Range;
use crate::random::Random;

/// The sets of states repeat long before this for any but a contrived expression.
const MAX_SETS: usize = 5000;
const START: usize = 1;

/// For each number of letters still to come, the states from which they can end in a match.
#[derive(Clone, Debug)]
pub(super) struct Lengths {
    sets: Vec<Vec<bool>>,
    /// After the last set comes this one again.
    again: Option<usize>,
    /// By set and then by state, once they are needed.
    choices: Vec<OnceLock<Vec<Choices>>>,
}

/// The letters that lead from one state into one set.
type Choices = OnceLock<Vec<u8>>;

pub(super) fn possible(pattern: &Pattern) -> Range {
    let Pattern::Regex(automaton) = pattern else { return Range::NATURAL };
    let Lengths { sets, again, .. } = Lengths::new(automaton);
    let is_endless = again.is_some_and(|again| sets[again..].iter().any(|set| set[START]));
    let [low, high] =
        [sets.iter().position(|set| set[START]), sets.iter().rposition(|set| set[START])]
            .map(|end| end.unwrap_or(0) as i128);
    if is_endless { Range::at_least(low) } else { Range::new(low, high) }
}

impl Lengths {
    pub(super) fn new(automaton: &Automaton) -> Self {
        let targets = |state| {
            let mut all: Vec<_> =
                automaton.codes().map(|code| automaton.step(state, code)).collect();
            all.dedup();
            all
        };
        let targets: Vec<Vec<_>> = (0..automaton.next.len()).map(targets).collect();
        let (mut sets, mut places) = (Vec::new(), HashMap::new());
        let mut set = automaton.accepts.clone();
        while sets.len() < MAX_SETS && !places.contains_key(&set) {
            places.insert(set.clone(), sets.len());
            let before =
                targets.iter().map(|targets| targets.iter().any(|&state| set[state])).collect();
            sets.push(std::mem::replace(&mut set, before));
        }
        Self { again: places.get(&set).copied(), choices: vec![OnceLock::new(); sets.len()], sets }
    }

    fn can_end(&self, state: usize, letters: usize) -> bool {
        self.set_for(letters).is_some_and(|set| self.sets[set][state])
    }

    fn set_for(&self, letters: usize) -> Option<usize> {
        if letters < self.sets.len() {
            return Some(letters);
        }
        self.again.map(|again| again + (letters - again) % (self.sets.len() - again))
    }

    pub(super) fn allows(&self, length: usize) -> bool {
        self.can_end(START, length)
    }

    /// Changes each letter of a text of an allowed length after which no match could follow.
    pub(super) fn conform(&self, automaton: &Automaton, text: &mut [u8], random: &mut Random) {
        let Some(mut set) = self.set_for(text.len()) else { return };
        let (mut state, again) = (START, self.again.unwrap_or(0));
        for (left, letter) in text.iter_mut().rev().enumerate().rev() {
            set = match set {
                _ if left < self.sets.len() => left,
                _ if set == again => self.sets.len() - 1,
                _ => set - 1,
            };
            let next = |letter: u8| match letter.is_ascii() {
                true => automaton.next[state][usize::from(letter)] as usize,
                false => automaton.step(state, letter),
            };
            let ends = &self.sets[set];
            let fits = |&letter: &u8| next(letter) != 0 && ends[next(letter)];
            if !fits(letter) {
                let all = self.choices[set].get_or_init(|| vec![Choices::new(); ends.len()]);
                *letter = random
                    .pick(all[state].get_or_init(|| automaton.codes().filter(fits).collect()));
            }
            state = next(*letter);
        }
    }
}

#[cfg(test)]
mod tests {
    use caseforge_validators::Spec;
    use caseforge_validators::ir::Kind;

    use super::*;

    #[test]
    fn kept_choices_agree_with_fresh_ones() {
        for regex in
            ["[A-Z][a-z]+|[a-z]+[A-Z]", "x(ab|cde)*y{3}", "(abc|xyz)+", "[а-яa]+я", "a{3,9}b"]
        {
            let spec = Spec::parse(&format!("line s: regex \"{regex}\" length 1..40")).unwrap();
            let Kind::Text { pattern: Pattern::Regex(automaton), .. } = &spec.fields()[0].kind
            else {
                panic!("expected a regular expression")
            };
            let (lengths, codes) = (Lengths::new(automaton), Vec::from_iter(automaton.codes()));
            let mut random = Random::new(1);
            for length in (0..400).map(|it| it % 40).filter(|&it| lengths.allows(it)) {
                let mut text = Vec::from_iter((0..length).map(|_| random.pick(&codes)));
                let (mut plain, mut own, mut state) = (text.clone(), random.clone(), START);
                for (at, letter) in plain.iter_mut().enumerate() {
                    let fits = |&code: &u8| {
                        let next = automaton.step(state, code);
                        next != 0 && lengths.can_end(next, length - 1 - at)
                    };
                    if !fits(letter) {
                        *letter = own.pick(&Vec::from_iter(automaton.codes().filter(fits)));
                    }
                    state = automaton.step(state, *letter);
                }
                lengths.conform(automaton, &mut text, &mut random);
                assert_eq!((text, random.word()), (plain, own.word()), "{regex}");
            }
        }
    }
}
