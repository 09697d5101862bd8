//! Whitespace: where a token ends, how a stray blank is classified, and how to normalise it.

use crate::Cause;
use crate::text::{decode, first_char};

/// The length of the blank that `bytes` start with, and its fault unless it is a space or an LF.
#[inline]
pub(super) fn blank(bytes: &[u8]) -> Option<(usize, Option<Cause>)> {
    match bytes {
        [b' ' | b'\n', ..] => Some((1, None)),
        [b'\r', b'\n', ..] => Some((2, Some(Cause::Crlf))),
        [b'\r', ..] => Some((1, Some(Cause::CarriageReturn))),
        [b'\t', ..] => Some((1, Some(Cause::Tab))),
        // A lone A0 is the same character, as Windows-1252 saves it.
        [0xA0, ..] => Some((1, Some(Cause::NonBreakingSpace))),
        [0x80..=0xFF, ..] => {
            let symbol = first_char(bytes)?;
            let cause = match symbol {
                '\u{A0}' | '\u{202F}' => Cause::NonBreakingSpace,
                '\u{FEFF}' => Cause::Bom,
                '\u{2000}'..='\u{200B}' | '\u{205F}' | '\u{3000}' => Cause::UnicodeSpace,
                _ => return None,
            };
            Some((symbol.len_utf8(), Some(cause)))
        }
        _ => None,
    }
}

/// The length of the character that `bytes` start with; 1 where they are not UTF-8.
#[inline]
pub(super) fn char_length(bytes: &[u8]) -> usize {
    match bytes {
        [0x80..=0xFF, ..] => first_char(bytes).map_or(1, char::len_utf8),
        _ => 1,
    }
}

/// The start of `bytes`, up to any blank.
#[inline]
pub(super) fn token(bytes: &[u8]) -> &[u8] {
    let mut length = bytes.iter().take_while(|byte| byte.is_ascii_graphic()).count();
    while length < bytes.len() && blank(&bytes[length..]).is_none() {
        length += char_length(&bytes[length..]);
    }
    &bytes[..length]
}

pub(super) fn rest_of_line(bytes: &[u8]) -> &[u8] {
    &bytes[..memchr::memchr2(b'\n', b'\r', bytes).unwrap_or(bytes.len())]
}

/// The offset of the first byte at or after `offset` that is no blank within the line.
pub(super) fn skip_spaces(bytes: &[u8], mut offset: usize) -> usize {
    while !at_line_end(bytes, offset)
        && let Some((length, _)) = blank(&bytes[offset..])
    {
        offset += length;
    }
    offset
}

pub(super) fn at_line_end(bytes: &[u8], offset: usize) -> bool {
    matches!(bytes.get(offset), None | Some(b'\n' | b'\r'))
}

/// The same text with only spaces and LFs for blanks, and a final LF. Every line keeps its number.
pub(super) fn to_plain(bytes: &[u8]) -> Vec<u8> {
    let decoded = decode(bytes);
    let mut plain = Vec::with_capacity(decoded.len() + 1);
    let mut rest = &*decoded;
    while let Some(next) = rest.iter().position(|byte| matches!(byte, b'\r' | b'\t' | 0x80..)) {
        plain.extend_from_slice(&rest[..next]);
        rest = &rest[next..];
        let found = blank(rest);
        let length = found.map_or_else(|| char_length(rest), |(length, _)| length);
        plain.extend_from_slice(match found {
            Some(_) if rest[0] == b'\r' => b"\n",
            Some(_) => b" ",
            None => &rest[..length],
        });
        rest = &rest[length..];
    }
    plain.extend_from_slice(rest);
    if plain.last() != Some(&b'\n') {
        plain.push(b'\n');
    }
    plain
}
