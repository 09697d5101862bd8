//! Takes tokens and separators off the front of an input.

use std::ops::Range;

use fearless_simd::Level;

use super::blanks;
use super::bulk::{self, Column, Round};
use crate::ir::End;

/// What the scanner expected where it stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Expected {
    Space,
    Value,
    LineEnd,
    FileEnd,
}

#[derive(Clone, Copy)]
pub(super) struct Scanner<'a> {
    bytes: &'a [u8],
    offset: usize,
    /// Where the last value began.
    value_start: usize,
    /// Where only whitespace is left.
    content_end: usize,
    /// Whether the next token needs a space before it.
    mid_line: bool,
    /// Whether to pass over spare spaces and blank lines.
    lenient: bool,
    /// The length of the next value, where signs and not spaces surround it.
    piece: Option<usize>,
}

impl<'a> Scanner<'a> {
    pub(super) fn strict(bytes: &'a [u8]) -> Self {
        let content_end = bytes.trim_ascii_end().len();
        Self {
            bytes,
            offset: 0,
            value_start: 0,
            content_end,
            mid_line: false,
            lenient: false,
            piece: None,
        }
    }

    /// `bytes` must come from [`blanks::to_plain`].
    pub(super) fn lenient(bytes: &'a [u8]) -> Self {
        Self { lenient: true, ..Self::strict(bytes) }
    }

    pub(super) fn rewound(&self) -> Self {
        Self { lenient: self.lenient, ..Self::strict(self.bytes) }
    }

    pub(super) fn bytes(&self) -> &'a [u8] {
        self.bytes
    }

    pub(super) fn offset(&self) -> usize {
        self.offset
    }

    /// The offset, and whether the next token needs a space before it.
    pub(super) fn position(&self) -> (usize, bool) {
        (self.offset, self.mid_line)
    }

    pub(super) fn seek(&mut self, offset: usize, mid_line: bool) {
        (self.offset, self.mid_line) = (offset, mid_line);
    }

    pub(super) fn last_value(&self) -> Range<usize> {
        self.value_start..self.offset
    }

    pub(super) fn rest(&self) -> &'a [u8] {
        &self.bytes[self.offset..]
    }

    /// Takes `length` bytes as one value.
    pub(super) fn take_value(&mut self, length: usize) {
        self.value_start = self.offset;
        self.offset += length;
        self.mid_line = true;
    }

    /// Takes what comes before a token: nothing if it is the first of its line, else one space.
    pub(super) fn before_token(&mut self) -> Result<(), Expected> {
        if !self.mid_line {
            self.forgive(b" \n");
        } else if self.take(b' ') {
            self.forgive(b" ");
        } else {
            return Err(Expected::Space);
        }
        Ok(())
    }

    pub(super) fn end_line(&mut self) -> Result<(), Expected> {
        self.forgive(b" ");
        self.mid_line = false;
        if self.take(b'\n') { Ok(()) } else { Err(Expected::LineEnd) }
    }

    pub(super) fn end_file(&mut self) -> Result<(), Expected> {
        self.forgive(b" \n");
        if self.rest().is_empty() { Ok(()) } else { Err(Expected::FileEnd) }
    }

    /// Takes the next token, if `parse` does.
    pub(super) fn token<T>(
        &mut self,
        parse: impl FnOnce(&'a [u8]) -> Option<T>,
    ) -> Result<T, Expected> {
        let token = match self.piece {
            Some(length) => &self.rest()[..length],
            None => self.before_token().map(|()| blanks::token(self.rest()))?,
        };
        parse(token).inspect(|_| self.take_value(token.len())).ok_or(Expected::Value)
    }

    pub(super) fn cut(&mut self, piece: Option<usize>) {
        self.piece = piece;
    }

    /// What the scanner took for the value that it has refused.
    pub(super) fn refused(&self) -> &'a [u8] {
        let piece = self.piece.filter(|&length| length > 0);
        piece.map_or_else(|| blanks::token(self.rest()), |length| &self.rest()[..length])
    }

    pub(super) fn sign(&mut self, sign: &[u8]) -> Result<(), Expected> {
        self.rest().starts_with(sign).then(|| self.take_value(sign.len())).ok_or(Expected::Value)
    }

    /// Takes a string that `fits`. With `spaces` it is the rest of the line, blanks and all.
    pub(super) fn text(
        &mut self,
        spaces: bool,
        fits: impl Fn(&[u8]) -> bool,
    ) -> Result<&'a [u8], Expected> {
        let after = if spaces { self.offset } else { blanks::skip_spaces(self.bytes, self.offset) };
        if blanks::at_line_end(self.bytes, after) && fits(b"") {
            return Ok(self.nothing());
        }
        if !spaces {
            return self.token(|token| (!token.is_empty() && fits(token)).then_some(token));
        }
        if self.mid_line && !self.take(b' ') {
            return Err(Expected::Space);
        }
        let text = blanks::rest_of_line(self.rest());
        (!text.is_empty() && fits(text))
            .then(|| self.take_value(text.len()))
            .map(|()| text)
            .ok_or(Expected::Value)
    }

    /// Takes an empty string, which has no separator.
    pub(super) fn nothing(&mut self) -> &'a [u8] {
        self.value_start = self.offset;
        b""
    }

    pub(super) fn symbol(&mut self, allows: &[bool; 256]) -> Result<u8, Expected> {
        let symbol = *self
            .rest()
            .first()
            .filter(|&&byte| allows[usize::from(byte)])
            .ok_or(Expected::Value)?;
        self.take_value(1);
        Ok(symbol)
    }

    /// Takes up to `rounds` rounds of integers, and tells how many.
    pub(super) fn in_bulk(
        &mut self,
        level: Level,
        round: Round,
        rounds: usize,
        columns: &mut [Column],
    ) -> usize {
        let mut ahead = *self;
        if ahead.before_token().is_err() {
            return 0;
        }
        let (taken, end) = bulk::read(level, self.bytes, ahead.offset, round, rounds, columns);
        if taken > 0 {
            // Within a line, the last space is left for the next token.
            self.offset = end - usize::from(!round.is_line);
            self.mid_line = !round.is_line;
        }
        taken
    }

    /// Whether a loop ends here. Any whitespace will do, so that a fault in it is named as such.
    pub(super) fn is_at(&self, end: &End, of_tokens: bool, takes_empty_lines: bool) -> bool {
        let mut at = blanks::skip_spaces(self.bytes, self.offset);
        let sentinel = match end {
            End::File if takes_empty_lines => return self.rest().is_empty(),
            End::File => return self.offset >= self.content_end,
            End::Line => return blanks::at_line_end(self.bytes, at),
            End::Sentinel(sentinel) => sentinel,
        };
        if !self.mid_line && !takes_empty_lines {
            // Bounded, as rounds that read empty lines would look at these again and again.
            at += self.bytes[at..]
                .iter()
                .take(64)
                .take_while(|byte| byte.is_ascii_whitespace())
                .count();
        }
        let has_words = sentinel.split(' ').all(|word| {
            let token = blanks::token(&self.bytes[at..]);
            at = blanks::skip_spaces(self.bytes, at + token.len());
            token == word.as_bytes()
        });
        has_words && (of_tokens || blanks::at_line_end(self.bytes, at))
    }

    fn take(&mut self, byte: u8) -> bool {
        let found = self.rest().first() == Some(&byte);
        self.offset += usize::from(found);
        found
    }

    fn forgive(&mut self, spare: &[u8]) {
        if self.lenient {
            self.offset += self.rest().iter().take_while(|byte| spare.contains(byte)).count();
        }
    }
}
