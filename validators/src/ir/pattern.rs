//! What a string may look like: an alphabet, or a regular expression.

use std::collections::HashMap;

use regex_automata::dfa::{Automaton as _, StartKind, dense};
use regex_automata::util::{start, syntax};
use regex_automata::{Anchored, MatchKind};
use regex_syntax::hir::{
    Capture, Class, ClassUnicode, ClassUnicodeRange, Hir, HirKind, Repetition,
};

use crate::ir::Span;

/// How large a regular expression's automaton may grow, in bytes.
const MAX_AUTOMATON_BYTES: usize = 1 << 20;

/// The generator handles a letter as one byte, its *code*: ASCII as it is, and from this one up
/// some of the pattern's other characters.
const FIRST_WIDE: u8 = 128;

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
    /// For each state and byte of UTF-8, the next state. State 0 is dead and state 1 the start.
    pub next: Vec<[u32; 256]>,
    pub accepts: Vec<bool>,
    /// The characters beyond ASCII that have a code, in order. None if it matches only ASCII.
    wide: Vec<char>,
    spaces: bool,
    pub(crate) notation: Notation,
    pub span: Span,
}

/// How the spec writes a pattern.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    Alphabet,
    Regex,
    /// Those beside a number, as in `1..n | "none"`.
    Words,
}

impl Pattern {
    pub fn notation(&self) -> Notation {
        if let Self::Regex(automaton) = self { automaton.notation } else { Notation::Alphabet }
    }

    /// What a message says that it expected.
    pub fn wording(&self, spec: &crate::Spec) -> String {
        let how = match self.notation() {
            Notation::Alphabet => "a string over ",
            Notation::Regex => "a string that matches ",
            Notation::Words => "",
        };
        format!("{how}{}", spec.text(self.span()))
    }

    pub fn span(&self) -> &Span {
        match self {
            Self::Alphabet(alphabet) => &alphabet.span,
            Self::Regex(automaton) => &automaton.span,
        }
    }

    /// The code of every character that a string of it may have, in order.
    pub fn symbols(&self) -> Vec<u8> {
        match self {
            Self::Alphabet(alphabet) => alphabet.symbols(),
            Self::Regex(automaton) => (automaton.codes())
                .filter(|&code| (1..automaton.next.len()).any(|at| automaton.step(at, code) != 0))
                .collect(),
        }
    }

    fn wide(&self) -> &[char] {
        if let Self::Regex(automaton) = self { &automaton.wide } else { &[] }
    }

    /// Whether it has characters beyond ASCII.
    pub fn is_wide(&self) -> bool {
        !self.wide().is_empty()
    }

    /// The text that these codes stand for.
    pub fn spell(&self, codes: &[u8]) -> String {
        let wide = |code: u8| self.wide().get(usize::from(code.checked_sub(FIRST_WIDE)?)).copied();
        codes.iter().map(|&code| wide(code).unwrap_or(code.into())).collect()
    }

    pub fn code(&self, letter: char) -> Option<u8> {
        let wide = || Some(FIRST_WIDE + self.wide().binary_search(&letter).ok()? as u8);
        if letter.is_ascii() { Some(letter as u8) } else { wide() }
    }

    /// The length in bytes of the longest start of `text` that matches and has at most `most`
    /// characters.
    pub(crate) fn longest_match(&self, text: &[u8], most: usize) -> usize {
        let automaton = match self {
            Self::Alphabet(alphabet) => {
                let allowed = |byte: &&u8| alphabet.allows[usize::from(**byte)];
                return text.iter().take(most).take_while(allowed).count();
            }
            Self::Regex(automaton) => automaton,
        };
        let (mut state, mut characters, mut longest) = (1, 0, 0);
        for (at, &byte) in text.iter().enumerate() {
            state = automaton.next[state][usize::from(byte)] as usize;
            characters += usize::from(crate::text::starts_character(byte));
            if state == 0 || characters > most {
                break;
            }
            longest = if automaton.accepts[state] { at + 1 } else { longest };
        }
        longest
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
            state = automaton.next[state][usize::from(byte)] as usize;
            state == 0
        });
        let dead = dead.map(|at| crate::text::char_start(text, at));
        dead.or((!automaton.accepts[state]).then_some(text.len()))
    }
}

impl Pattern {
    /// Any string over a set of characters. The error is what was found in place of one.
    pub(crate) fn over(set: &str, span: Span) -> Result<Self, String> {
        let letters = Alphabet::expand_ranges(set)?;
        if let Some(hidden) = set.chars().find(|&letter| !is_visible(letter) && letter != ' ') {
            return Err(crate::text::quoted(hidden.to_string().as_bytes()));
        } else if letters.is_empty() {
            return Err("an empty one".into());
        } else if letters.is_ascii() {
            return Ok(Self::Alphabet(Box::new(Alphabet::of(letters.as_bytes(), span))));
        }
        let letters: Vec<_> = letters.chars().collect();
        let runs = letters.chunk_by(|&letter, &next| u32::from(letter) + 1 == u32::from(next));
        let escaped = |letter: char| regex_syntax::escape(&letter.to_string());
        let runs = runs.map(|run| format!("{}-{}", escaped(run[0]), escaped(run[run.len() - 1])));
        let regex = format!("[{}]*", runs.collect::<String>());
        Automaton::compile(&regex, Notation::Alphabet, span).map(Self::Regex)
    }
}

impl Alphabet {
    fn of(symbols: &[u8], span: Span) -> Self {
        let mut allows = [false; 256];
        symbols.iter().for_each(|&symbol| allows[usize::from(symbol)] = true);
        let mut alphabet = Self { allows, ranges: Vec::new(), span };
        let symbols = alphabet.symbols();
        let runs = symbols.chunk_by(|&symbol, &next| symbol + 1 == next);
        alphabet.ranges = runs.map(|run| (run[0], run[run.len() - 1])).collect();
        alphabet
    }

    /// A `-` makes a range between two digits, two letters of one case or two characters beyond
    /// ASCII, and else stands for itself. The error names a backward range.
    pub(crate) fn expand_ranges(set: &str) -> Result<String, String> {
        let is_wide: fn(&char) -> bool = |letter| !letter.is_ascii();
        let classes =
            [char::is_ascii_digit, char::is_ascii_lowercase, char::is_ascii_uppercase, is_wide];
        let set: Vec<_> = set.chars().collect();
        let (mut rest, mut ranges) = (&set[..], Vec::new());
        while let [first, ..] = *rest {
            let (last, length) = match *rest {
                [_, '-', last, ..] if classes.iter().any(|is| is(&first) && is(&last)) => (last, 3),
                _ => (first, 1),
            };
            if first > last {
                return Err(format!("the backward range `{first}-{last}`"));
            }
            ranges.push((first, last));
            rest = &rest[length..];
        }
        if !set.iter().all(char::is_ascii) {
            // Such ranges are long, so none is spelled twice.
            let ranges = ranges.iter().map(|it| ClassUnicodeRange::new(it.0, it.1));
            let merged = ClassUnicode::new(ranges);
            return Ok(merged.iter().flat_map(|range| range.start()..=range.end()).collect());
        }
        Ok(ranges.into_iter().flat_map(|(first, last)| first..=last).collect())
    }

    /// The characters, in ASCII order.
    pub fn symbols(&self) -> Vec<u8> {
        (0..=u8::MAX).filter(|&byte| self.allows[usize::from(byte)]).collect()
    }
}

impl Automaton {
    /// It matches whole strings of printable ASCII. Spaces and other characters take part only if
    /// `regex` spells one.
    pub(crate) fn compile(regex: &str, notation: Notation, span: Span) -> Result<Self, String> {
        let is_wide = !regex.is_ascii() || regex.contains(r"\p{");
        let syntax = syntax::Config::new().unicode(is_wide).utf8(is_wide);
        let tree = syntax::parse_with(regex, &syntax).ok().filter(|_| is_wide).map(without_blanks);
        let limit = Some(MAX_AUTOMATON_BYTES);
        let config =
            dense::Config::new().start_kind(StartKind::Anchored).match_kind(MatchKind::All);
        let dfa = dense::Builder::new()
            .configure(config.dfa_size_limit(limit).determinize_size_limit(limit))
            .syntax(syntax)
            .thompson(
                regex_automata::nfa::thompson::Config::new().utf8(false).nfa_size_limit(limit),
            )
            .build(&tree.as_ref().map_or_else(|| regex.into(), Hir::to_string))
            .map_err(|error| innermost(&error))?;
        let start = dfa
            .start_state(&start::Config::new().anchored(Anchored::Yes))
            .map_err(|error| error.to_string())?;

        let mut automaton = Self {
            next: vec![[0; 256]],
            accepts: vec![false],
            wide: tree.as_ref().map_or(Vec::new(), wide_letters),
            spaces: [" ", r"\s", r"\x20"].iter().any(|space| regex.contains(space)),
            notation,
            span,
        };
        let (mut states, mut numbers) = (vec![start], HashMap::from([(start, 1)]));
        while let Some(&state) = states.get(automaton.next.len() - 1) {
            let mut row = [0; 256];
            let ascii = if automaton.spaces { b' ' } else { b'!' }..=b'~';
            for byte in ascii.chain((FIRST_WIDE..=u8::MAX).filter(|_| is_wide)) {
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
            return Err("it matches no printable text".into());
        }
        // `[^ ]` spells a space only to refuse it.
        automaton.spaces = automaton.next.iter().any(|row| row[usize::from(b' ')] != 0);
        Ok(automaton)
    }

    pub fn codes(&self) -> std::ops::RangeInclusive<u8> {
        b' '..=FIRST_WIDE - 1 + self.wide.len() as u8
    }

    /// The state after the character with this code.
    pub fn step(&self, state: usize, code: u8) -> usize {
        let next = |state: usize, byte: u8| self.next[state][usize::from(byte)] as usize;
        match code.checked_sub(FIRST_WIDE) {
            Some(at) => {
                self.wide[usize::from(at)].encode_utf8(&mut [0; 4]).bytes().fold(state, next)
            }
            None => next(state, code),
        }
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

fn is_visible(letter: char) -> bool {
    !letter.is_whitespace() && crate::printable(letter.to_string().as_bytes()).starts_with(letter)
}

/// Leaves out what ends a token or is forgiven as a space, and the control characters beyond ASCII.
fn without_blanks(tree: Hir) -> Hir {
    const BLANKS: [(char, char); 6] = [
        ('\u{80}', '\u{A0}'),
        ('\u{2000}', '\u{200B}'),
        ('\u{202F}', '\u{202F}'),
        ('\u{205F}', '\u{205F}'),
        ('\u{3000}', '\u{3000}'),
        ('\u{FEFF}', '\u{FEFF}'),
    ];
    let is_blank = |letter| BLANKS.iter().any(|it| (it.0..=it.1).contains(&letter));
    let each = |parts: Vec<Hir>| parts.into_iter().map(without_blanks).collect();
    match tree.into_kind() {
        HirKind::Class(Class::Unicode(mut class)) => {
            class.difference(&ClassUnicode::new(
                BLANKS.map(|it| ClassUnicodeRange::new(it.0, it.1)),
            ));
            Hir::class(Class::Unicode(class))
        }
        HirKind::Literal(text) if String::from_utf8_lossy(&text.0).contains(is_blank) => {
            Hir::fail()
        }
        HirKind::Literal(text) => Hir::literal(text.0),
        HirKind::Class(bytes) => Hir::class(bytes),
        HirKind::Empty => Hir::empty(),
        HirKind::Look(look) => Hir::look(look),
        HirKind::Repetition(it) => {
            // A group keeps `(a+)?` from being printed as `a+?`.
            let sub = Capture { index: 1, name: None, sub: without_blanks(*it.sub).into() };
            Hir::repetition(Repetition { sub: Hir::capture(sub).into(), ..it })
        }
        HirKind::Capture(group) => without_blanks(*group.sub),
        HirKind::Concat(parts) => Hir::concat(each(parts)),
        HirKind::Alternation(parts) => Hir::alternation(each(parts)),
    }
}

/// As many of an expression's characters beyond ASCII as there are codes: the ends of each range
/// first, and then others at even steps.
fn wide_letters(tree: &Hir) -> Vec<char> {
    let (mut ranges, mut pending) = (Vec::new(), vec![tree]);
    while let Some(part) = pending.pop() {
        match part.kind() {
            HirKind::Literal(text) => {
                let text = str::from_utf8(&text.0).unwrap_or_default();
                ranges.extend(text.chars().map(|letter| (letter, letter)));
            }
            HirKind::Class(Class::Unicode(class)) => {
                ranges.extend(class.iter().map(|range| (range.start(), range.end())));
            }
            other => pending.extend(other.subs()),
        }
    }
    let most = usize::from(u8::MAX - FIRST_WIDE) + 1;
    let mut letters = std::collections::BTreeSet::new();
    for parts in (0..=most.ilog2()).map(|power| 1 << power) {
        for (part, &(first, last)) in
            ranges.iter().flat_map(|it| (0..=parts).zip(std::iter::repeat(it)))
        {
            let at = u32::from(first) + (u32::from(last) - u32::from(first)) * part / parts;
            // Most of a range such as `.` is unassigned.
            let is_named = |it: &char| {
                first == last || last as u32 - (first as u32) < 1024 || it.is_alphanumeric()
            };
            let letter =
                char::from_u32(at).filter(|it| !it.is_ascii() && is_named(it) && is_visible(*it));
            letters.extend(letter.filter(|_| letters.len() < most));
        }
    }
    letters.into_iter().collect()
}

/// The last line of the deepest cause: the crate's own messages draw the pattern above it.
fn innermost(error: &dyn std::error::Error) -> String {
    let Some(cause) = error.source() else {
        let text = error.to_string();
        return text.lines().last().unwrap_or_default().trim_start_matches("error: ").into();
    };
    innermost(cause)
}
