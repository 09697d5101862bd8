//! The few lines of an input or an output that a report shows.

use caseforge_validators::Location;
use serde::{Deserialize, Serialize};

/// Around a difference, and from the start of an input.
const LINES_AROUND: usize = 2;
const INPUT_LINES: usize = 12;
const LINE_BYTES: usize = 100;

/// Enough of an input's start to fill an excerpt, unless its lines are very long.
pub(super) const INPUT_BYTES: u64 = 64 << 10;

/// A line that is cut has `…` there.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Excerpt {
    /// The number of the first.
    pub(crate) line: usize,
    pub(crate) text: Box<str>,
    /// The number of the line with the difference.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) marked: Option<usize>,
    /// Whether more lines follow.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) more: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Difference {
    pub(crate) expected: Excerpt,
    pub(crate) output: Excerpt,
}

/// The offset of each token, and then that of the end of the last.
fn token_starts(text: &[u8]) -> impl Iterator<Item = usize> {
    let is_start = |&at: &usize| {
        !text[at].is_ascii_whitespace() && (at == 0 || text[at - 1].is_ascii_whitespace())
    };
    (0..text.len()).filter(is_start).chain([text.trim_ascii_end().len()])
}

fn token_at(text: &[u8], at: usize) -> &[u8] {
    text[at..].split(u8::is_ascii_whitespace).next().unwrap_or_default()
}

impl Difference {
    /// Around the `place` in the output that a checker names, or else the first token that differs.
    pub(super) fn of(expected: &[u8], output: &[u8], place: Option<&Location>) -> Self {
        let wanted = place.map(|place| {
            let before =
                output.split_inclusive(|&it| it == b'\n').take(place.line.saturating_sub(1));
            before.map(<[u8]>::len).sum::<usize>() + place.column.saturating_sub(1)
        });
        let is_it = |&(ours, theirs): &(usize, usize)| {
            let token = token_at(output, theirs);
            wanted
                .map_or(token != token_at(expected, ours), |wanted| theirs + token.len() >= wanted)
        };
        let mut last = (0, 0);
        let mut pairs =
            token_starts(expected).zip(token_starts(output)).inspect(|pair| last = *pair);
        let (ours, theirs) = pairs.find(is_it).unwrap_or(last);
        Self { expected: Excerpt::around(expected, ours), output: Excerpt::around(output, theirs) }
    }
}

impl Excerpt {
    /// `is_whole` tells whether `start` is all there is.
    pub(crate) fn of_input(start: &[u8], is_whole: bool) -> Self {
        let excerpt = Self::of(start, 0..INPUT_LINES, None);
        Self { more: excerpt.more || !is_whole, ..excerpt }
    }

    fn around(text: &[u8], offset: usize) -> Self {
        let line = memchr::memchr_iter(b'\n', &text[..offset]).count();
        let column = offset - memchr::memrchr(b'\n', &text[..offset]).map_or(0, |at| at + 1);
        Self::of(
            text,
            line.saturating_sub(LINES_AROUND)..line + LINES_AROUND + 1,
            Some((line, column)),
        )
    }

    /// Lines and the `mark` count from 0 here.
    fn of(text: &[u8], lines: std::ops::Range<usize>, mark: Option<(usize, usize)>) -> Self {
        let mut all = text.split_inclusive(|&byte| byte == b'\n').enumerate().skip(lines.start);
        let shown = all.by_ref().take(lines.len()).map(|(number, line)| {
            let line = line.strip_suffix(b"\n").unwrap_or(line);
            let line = line.strip_suffix(b"\r").unwrap_or(line);
            let column = mark
                .filter(|mark| mark.0 == number && line.len() > LINE_BYTES)
                .map_or(0, |mark| mark.1);
            let is_start = |&at: &usize| line.get(at).is_none_or(|byte| byte & 0xC0 != 0x80);
            let boundary = |at: usize| (at..at + 4).find(is_start).unwrap_or(at).min(line.len());
            let start = boundary(column.saturating_sub(LINE_BYTES / 2));
            let end = boundary(start + LINE_BYTES);
            let cut = |is_cut| if is_cut { "…" } else { "" };
            format!(
                "{}{}{}\n",
                cut(start > 0),
                String::from_utf8_lossy(&line[start..end]),
                cut(end < line.len())
            )
        });
        let text = String::from_iter(shown).into();
        Self {
            line: lines.start + 1,
            text,
            marked: mark.map(|mark| mark.0 + 1),
            more: all.next().is_some(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_sides_are_cut_around_the_same_token() {
        let numbers = |wrong, gap| {
            (0..1000)
                .map(|n| format!("{}{gap}", if n == wrong { -1 } else { n }))
                .collect::<String>()
        };
        let Difference { expected, output } =
            Difference::of(numbers(-1, '\n').as_bytes(), numbers(500, ' ').as_bytes(), None);
        assert_eq!(
            (expected.line, &*expected.text, expected.marked),
            (499, "498\n499\n500\n501\n502\n", Some(501))
        );
        assert!(expected.more && !output.more && output.text.len() < 110);
        assert!(
            output.text.starts_with('…')
                && output.text.contains(" 499 -1 501 ")
                && output.text.ends_with("…\n")
        );
    }

    #[test]
    fn the_checker_s_place_goes_before_the_first_token_that_differs() {
        let output = b"0.50\n2\n4\n";
        let found = Difference::of(b"0.5\n2\n3\n", output, Some(&Location::of(output, 7..8)));
        assert_eq!([found.expected.marked, found.output.marked], [Some(3); 2]);
    }

    #[test]
    fn an_output_that_ends_early_shows_what_is_missing() {
        for (output, line) in [("", 1), ("1\n", 2), ("1\n2", 3)] {
            assert_eq!(
                Difference::of(b"1\n2\n3\n", output.as_bytes(), None).expected.marked,
                Some(line)
            );
        }
    }
}
