//! What a string may look like: an alphabet, or a regular expression.

use std::collections::HashMap;

use regex_automata::dfa::{Automaton as _, StartKind, dense};
use regex_automata::util::{start, syntax};
use regex_automata::{Anchored, MatchKind};

use crate::ir::Span;

/// How large a regular expression's automaton may grow, in bytes.
const MAX_AUTOMATON_BYTES: usize = 1 << 20;

#[derive(Clone, Debug)]
pub enum Pattern {
    Alphabet(Box<Alphabet>),
    Regex(Automaton),
}

/// A set of printable ASCII characters.
#[derive(Clone, Debug)]
pub struct Alphabet {
    pub allows: [bool; 256],
    /// The same set as ranges, each a first and a last character, which vectors can test.
    pub(crate) ranges: Vec<(u8, u8)>,
    pub span: Span,
}

/// A regular expression as a plain table, which serves to match, to generate and to export.
#[derive(Clone, Debug)]
pub struct Automaton {
    /// For each state and ASCII byte, the next state. State 0 is dead and state 1 the start.
    pub next: Vec<[u32; 128]>,
    pub accepts: Vec<bool>,
    spaces: bool,
    pub span: Span,
}

impl Pattern {
    pub fn span(&self) -> &Span {
        match self {
            Self::Alphabet(alphabet) => &alphabet.span,
            Self::Regex(automaton) => &automaton.span,
        }
    }

    /// Every character that a string of it may have, in ASCII order.
    pub fn symbols(&self) -> Vec<u8> {
        match self {
            Self::Alphabet(alphabet) => alphabet.symbols(),
            Self::Regex(automaton) => (0..128)
                .filter(|&byte| automaton.next.iter().any(|row| row[usize::from(byte)] != 0))
                .collect(),
        }
    }

    pub fn has_space(&self) -> bool {
        match self {
            Self::Alphabet(alphabet) => alphabet.allows[usize::from(b' ')],
            Self::Regex(automaton) => automaton.spaces,
        }
    }

    /// The offset at which `text` stops matching; its length, if it only ends too soon.
    pub fn mismatch(&self, text: &[u8]) -> Option<usize> {
        let automaton = match self {
            Self::Alphabet(alphabet) => {
                return text.iter().position(|&byte| !alphabet.allows[usize::from(byte)]);
            }
            Self::Regex(automaton) => automaton,
        };
        let mut state = 1;
        let dead = text.iter().position(|&byte| {
            state = automaton.next[state].get(usize::from(byte)).map_or(0, |&next| next as usize);
            state == 0
        });
        dead.or((!automaton.accepts[state]).then_some(text.len()))
    }
}

impl Alphabet {
    /// The error is what was found in place of an alphabet.
    pub(crate) fn parse(text: &str, span: Span) -> Result<Self, String> {
        if text.is_empty() {
            return Err("an empty one".into());
        }
        if let Some(symbol) = text.chars().find(|symbol| !matches!(symbol, ' '..='~')) {
            return Err(crate::text::quoted(symbol.to_string().as_bytes()));
        }
        let mut allows = [false; 256];
        for symbol in Self::expand_ranges(text.as_bytes())? {
            allows[usize::from(symbol)] = true;
        }
        let mut alphabet = Self { allows, ranges: Vec::new(), span };
        let symbols = alphabet.symbols();
        let runs = symbols.chunk_by(|&symbol, &next| symbol + 1 == next);
        alphabet.ranges = runs.map(|run| (run[0], run[run.len() - 1])).collect();
        Ok(alphabet)
    }

    /// A `-` makes a range between two digits or two letters of one case, and else stands for
    /// itself. The error names a backward range.
    pub(crate) fn expand_ranges(mut text: &[u8]) -> Result<Vec<u8>, String> {
        let classes = [u8::is_ascii_digit, u8::is_ascii_lowercase, u8::is_ascii_uppercase];
        let mut symbols = Vec::new();
        while let [first, ..] = *text {
            let (last, length) = match *text {
                [_, b'-', last, ..] if classes.iter().any(|is| is(&first) && is(&last)) => {
                    (last, 3)
                }
                _ => (first, 1),
            };
            if first > last {
                return Err(format!("the backward range `{}-{}`", first as char, last as char));
            }
            symbols.extend(first..=last);
            text = &text[length..];
        }
        Ok(symbols)
    }

    /// The characters, in ASCII order.
    pub fn symbols(&self) -> Vec<u8> {
        (0..=u8::MAX).filter(|&byte| self.allows[usize::from(byte)]).collect()
    }
}

impl Automaton {
    /// It matches whole strings of printable ASCII, with spaces only if `regex` spells one.
    pub(crate) fn compile(regex: &str, span: Span) -> Result<Self, String> {
        let limit = Some(MAX_AUTOMATON_BYTES);
        let config =
            dense::Config::new().start_kind(StartKind::Anchored).match_kind(MatchKind::All);
        let dfa = dense::Builder::new()
            .configure(config.dfa_size_limit(limit).determinize_size_limit(limit))
            .syntax(syntax::Config::new().unicode(false).utf8(false))
            .thompson(
                regex_automata::nfa::thompson::Config::new().utf8(false).nfa_size_limit(limit),
            )
            .build(regex)
            .map_err(|error| innermost(&error))?;
        let start = dfa
            .start_state(&start::Config::new().anchored(Anchored::Yes))
            .map_err(|error| error.to_string())?;

        let mut automaton = Self {
            next: vec![[0; 128]],
            accepts: vec![false],
            spaces: [" ", r"\s", r"\x20"].iter().any(|space| regex.contains(space)),
            span,
        };
        let (mut states, mut numbers) = (vec![start], HashMap::from([(start, 1)]));
        while let Some(&state) = states.get(automaton.next.len() - 1) {
            let mut row = [0; 128];
            for byte in if automaton.spaces { b' ' } else { b'!' }..=b'~' {
                let next = dfa.next_state(state, byte);
                row[usize::from(byte)] = *numbers.entry(next).or_insert_with(|| {
                    states.push(next);
                    states.len() as u32
                });
            }
            automaton.next.push(row);
            automaton.accepts.push(dfa.is_match_state(dfa.next_eoi_state(state)));
        }
        if !automaton.cut_dead_ends() {
            return Err("it matches no printable ASCII".into());
        }
        // `[^ ]` spells a space only to refuse it.
        automaton.spaces = automaton.next.iter().any(|row| row[usize::from(b' ')] != 0);
        Ok(automaton)
    }

    /// Sends every step after which nothing can match to state 0. Tells whether anything matches.
    fn cut_dead_ends(&mut self) -> bool {
        let mut earlier = vec![Vec::new(); self.next.len()];
        for (state, row) in self.next.iter().enumerate() {
            row.chunk_by(PartialEq::eq).for_each(|same| earlier[same[0] as usize].push(state));
        }
        let mut live = vec![false; self.next.len()];
        let mut pending: Vec<_> = (0..live.len()).filter(|&state| self.accepts[state]).collect();
        while let Some(state) = pending.pop() {
            if !std::mem::replace(&mut live[state], true) {
                pending.append(&mut earlier[state]);
            }
        }
        self.next
            .iter_mut()
            .flatten()
            .filter(|next| !live[**next as usize])
            .for_each(|next| *next = 0);
        live[1]
    }
}

/// The last line of the deepest cause: the crate's own messages draw the pattern above it.
fn innermost(error: &dyn std::error::Error) -> String {
    let Some(cause) = error.source() else {
        let text = error.to_string();
        return text.lines().last().unwrap_or_default().trim_start_matches("error: ").into();
    };
    innermost(cause)
}
