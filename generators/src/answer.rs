//! Sorts an output's lines into kinds, with no knowledge of the problem.

use std::collections::BTreeMap;

use foldhash::HashSet;

/// Verdicts that statements spell without a capital.
const PLAIN_WORDS: &[&str] = &[
    "yes",
    "no",
    "true",
    "false",
    "possible",
    "impossible",
    "none",
    "draw",
    "first",
    "second",
    "win",
    "lose",
    "inf",
    "infinity",
    "error",
];

/// Longer words are taken for data.
const LONGEST_WORD: usize = 16;

/// So are longer lines.
const LONGEST_VERDICT: usize = 40;

/// What an output says, in brief.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Answer {
    /// How many lines are of each [`Answer::kind`].
    pub kinds: BTreeMap<String, usize>,
    /// The kind of the first line, or `empty`.
    pub first: String,
    /// That line, if it could be a verdict.
    pub first_line: Option<String>,
    /// The least and the greatest number.
    pub range: Option<[f64; 2]>,
    /// The sum of all numbers.
    pub sum: f64,
    /// How many tokens there are.
    pub tokens: usize,
    /// How many of them differ, counted up to 4096.
    pub different: usize,
}

/// A line without a label such as `Case #1:`, `Test 1:` or `#1`.
fn unlabelled(line: &str) -> &str {
    let line = line.trim();
    let is_label = |label: &str| {
        let is_numbered = label.ends_with(|last: char| last.is_ascii_digit());
        label.contains('#')
            || is_numbered && label.starts_with(char::is_alphabetic) && label.contains(' ')
    };
    let by_number =
        || line.split_once(' ').filter(|it| it.0.strip_prefix('#').and_then(number).is_some());
    line.split_once(':')
        .filter(|it| is_label(it.0))
        .or_else(by_number)
        .map_or(line, |it| it.1.trim())
}

fn number(token: &str) -> Option<f64> {
    let is_numeral =
        token.trim_start_matches('-').starts_with(|first: char| first.is_ascii_digit());
    is_numeral.then(|| token.parse().ok()).flatten()
}

impl Answer {
    /// Blank lines do not count.
    pub fn of(output: &[u8]) -> Self {
        let (text, mut answer) = (String::from_utf8_lossy(output), Self::default());
        let (mut seen, mut kinds) = (HashSet::default(), BTreeMap::new());
        let lines = || text.lines().map(unlabelled).filter(|line| !line.is_empty());
        for line in lines() {
            *kinds.entry(Self::kind(line)).or_default() += 1;
            for token in line.split_ascii_whitespace() {
                answer.tokens += 1;
                if seen.len() < 4096 {
                    seen.insert(token);
                }
                if let Some(value) = number(token) {
                    let [low, high] = answer.range.unwrap_or([value; 2]);
                    answer.range = Some([low.min(value), high.max(value)]);
                    answer.sum += value;
                }
            }
        }
        answer.kinds = kinds.into_iter().map(|(kind, count)| (kind.into(), count)).collect();
        answer.first = lines().next().map_or("empty", Self::kind).into();
        answer.first_line = lines().next().and_then(Self::short).map(Into::into);
        Self { different: seen.len(), ..answer }
    }

    /// A line without its label, if that could be a verdict. Only other answers can tell whether
    /// `bob` or `2` is one.
    pub fn short(line: &str) -> Option<&str> {
        Some(unlabelled(line)).filter(|line| line.len() <= LONGEST_VERDICT)
    }

    /// Whether a line is that text, with or without its label, or is of that kind.
    pub fn is(line: &str, text: &str) -> bool {
        [line.trim(), unlabelled(line), Self::kind(line)].contains(&text)
    }

    /// A verdict such as `YES` is its own kind, and so are `-1`, `0` and `1`. The others are
    /// `negative`, `positive`, `huge` (beyond 32 bits), `list`, `text` and `empty`.
    pub fn kind(line: &str) -> &str {
        let line = unlabelled(line);
        let mut tokens = line.split_ascii_whitespace();
        let Some(first) = tokens.next() else { return "empty" };
        match number(first) {
            Some(_) if tokens.any(|other| other != first) => "list",
            Some(value) if value.abs() >= 2_147_483_648.0 => "huge",
            Some(-1.0) => "-1",
            Some(0.0) => "0",
            Some(1.0) => "1",
            Some(value) if value < 0.0 => "negative",
            Some(_) => "positive",
            None if PLAIN_WORDS.contains(&first) => first,
            None if first.len() <= LONGEST_WORD && first.starts_with(char::is_uppercase) => {
                // All of `Player 1 wins` is the verdict, but not what follows a `YES`.
                let is_word =
                    |it: &str| ["1", "2"].contains(&it) || it.starts_with(char::is_lowercase);
                let is_plain = PLAIN_WORDS.iter().any(|it| it.eq_ignore_ascii_case(first));
                if !is_plain && line.len() <= LONGEST_VERDICT && tokens.all(is_word) {
                    line
                } else {
                    first
                }
            }
            None => "text",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Answer;

    #[test]
    fn lines_fall_into_kinds() {
        let lines =
            ["YES", "no", "Case #2: -1", "0.000", "0 0", "1 2", "-7", "9", "4e9", "abc", " "];
        let kinds =
            ["YES", "no", "-1", "0", "0", "list", "negative", "positive", "huge", "text", "empty"];
        assert_eq!(lines.map(Answer::kind), kinds);
        let lines =
            ["Case 1: NO", "#12 -1", "Player 2 wins", "YES 2", "Length 17", "12:30", "Case #1:"];
        assert_eq!(
            lines.map(Answer::kind),
            ["NO", "-1", "Player 2 wins", "YES", "Length", "text", "empty"]
        );
        let answer = Answer::of(b"NO\n\nYES\n3 -4 3\nNO\n");
        assert_eq!(
            (&*answer.first, answer.kinds["NO"], answer.range),
            ("NO", 2, Some([-4.0, 3.0]))
        );
        assert_eq!((answer.sum, answer.tokens, answer.different), (2.0, 6, 4));
    }
}
