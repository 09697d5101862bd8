//! Which lengths a regular expression allows, and how to spell a string of one.

use std::collections::HashMap;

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
}

pub(super) fn possible(pattern: &Pattern) -> Range {
    let Pattern::Regex(automaton) = pattern else { return Range::NATURAL };
    let Lengths { sets, again } = Lengths::new(automaton);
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
        Self { again: places.get(&set).copied(), sets }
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
        let (mut state, length) = (START, text.len());
        let (mut choices, mut chosen_for) = (Vec::new(), None);
        for (at, letter) in text.iter_mut().enumerate() {
            let next = |letter: u8| automaton.step(state, letter);
            let set = self.set_for(length - 1 - at);
            let ends = set.map(|set| &self.sets[set]);
            let fits =
                |&letter: &u8| next(letter) != 0 && ends.is_some_and(|set| set[next(letter)]);
            if !fits(letter) {
                if chosen_for.replace((state, set)) != Some((state, set)) {
                    choices.clear();
                    choices.extend(automaton.codes().filter(fits));
                }
                *letter = random.pick(&choices);
            }
            state = next(*letter);
        }
    }
}
