//! Text as people save it, and text that is safe to show them.

use std::borrow::Cow;
use std::fmt::Write;

pub(crate) const BOM: &[u8] = b"\xEF\xBB\xBF";

/// The longest token that a message quotes in full.
const QUOTED_BYTES: usize = 40;

/// Turns UTF-16 into UTF-8 and drops a byte order mark. Other bytes pass unchanged.
pub fn decode(bytes: &[u8]) -> Cow<'_, [u8]> {
    let Some(unit) = utf16_order(bytes) else {
        return Cow::Borrowed(bytes.strip_prefix(BOM).unwrap_or(bytes));
    };
    let (pairs, odd) = bytes.as_chunks::<2>();
    let text: String = char::decode_utf16(pairs.iter().copied().map(unit))
        .map(|decoded| decoded.unwrap_or(char::REPLACEMENT_CHARACTER))
        .chain(odd.iter().map(|_| char::REPLACEMENT_CHARACTER))
        .collect();
    Cow::Owned(text.strip_prefix('\u{FEFF}').unwrap_or(&text).into())
}

/// How to read a code unit, if `bytes` are UTF-16: marked so, or plain ASCII in two-byte units.
pub(crate) fn utf16_order(bytes: &[u8]) -> Option<fn([u8; 2]) -> u16> {
    let (pairs, odd) = bytes.as_chunks::<2>();
    let orders: [fn([u8; 2]) -> u16; 2] = [u16::from_le_bytes, u16::from_be_bytes];
    orders.into_iter().find(|&unit| {
        let ascii = |&pair: &[u8; 2]| (1..0x80).contains(&unit(pair));
        pairs.first().is_some_and(|&first| unit(first) == 0xFEFF)
            || pairs.len() >= 2 && odd.is_empty() && pairs.iter().all(ascii)
    })
}

pub(crate) fn starts_character(byte: u8) -> bool {
    byte & 0xC0 != 0x80
}

/// How many characters a text in UTF-8 has.
pub fn characters(text: &[u8]) -> usize {
    text.iter().filter(|&&byte| starts_character(byte)).count()
}

/// The character that `bytes` start with, if they start with valid UTF-8.
pub(crate) fn first_char(bytes: &[u8]) -> Option<char> {
    bytes[..bytes.len().min(4)].utf8_chunks().next()?.valid().chars().next()
}

/// Text that a terminal shows as it is: control characters, invisible ones and bytes that are
/// not UTF-8 become escapes.
pub fn printable(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for symbol in chunk.valid().chars() {
            let _ = match symbol {
                '\t' | '\r' | '\n' => write!(text, "{}", symbol.escape_default()),
                '\0'..'\x20' | '\x7F' => write!(text, "\\x{:02X}", u32::from(symbol)),
                _ if is_invisible(symbol) => write!(text, "{}", symbol.escape_unicode()),
                _ => text.write_char(symbol),
            };
        }
        for byte in chunk.invalid() {
            let _ = write!(text, "\\x{byte:02X}");
        }
    }
    text
}

fn is_invisible(symbol: char) -> bool {
    let formatting = matches!(symbol, '\u{AD}' | '\u{61C}' | '\u{200B}'..='\u{200F}'
        | '\u{202A}'..='\u{202E}' | '\u{2060}'..='\u{206F}' | '\u{FEFF}' | '\u{FFFE}' | '\u{FFFF}');
    // Some tools put spaces of other widths into file names, which must stay readable.
    let spacing = matches!(symbol, ' ' | '\u{2000}'..='\u{200A}' | '\u{3000}');
    formatting || !spacing && (symbol.is_control() || symbol.is_whitespace())
}

/// A token in backquotes, cut short if it is long.
pub(crate) fn quoted(token: &[u8]) -> String {
    if token.len() <= QUOTED_BYTES {
        return format!("`{}`", printable(token));
    }
    let kept = &token[..char_start(token, QUOTED_BYTES)];
    format!("`{}…` ({} bytes)", printable(kept), token.len())
}

/// `offset`, moved back to the start of the UTF-8 sequence that it lies in.
pub(crate) fn char_start(bytes: &[u8], offset: usize) -> usize {
    (offset.saturating_sub(3)..=offset)
        .rfind(|&start| bytes.get(start).is_none_or(|&byte| starts_character(byte)))
        .unwrap_or(offset)
}

/// The candidate that `word` is most likely a misspelling of.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    candidates
        .into_iter()
        .map(|candidate| (strsim::jaro_winkler(&word, &candidate.to_lowercase()), candidate))
        .filter(|&(likeness, _)| likeness > 0.75)
        .reduce(|best, other| if other.0 > best.0 { other } else { best })
        .map(|(_, candidate)| candidate)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decodes_every_form_of_utf16() {
        for bytes in [&b"\xFF\xFE1\0\n\0"[..], b"\xFE\xFF\x001\0\n", b"1\0\n\0", b"\x001\0\n"] {
            assert_eq!(&*decode(bytes), b"1\n");
        }
        assert_eq!(&*decode(b"0\x000\n"), b"0\x000\n");
    }

    #[test]
    fn escapes_what_a_terminal_would_obey_or_hide() {
        let shown = printable(b"\x1B[0m\xFF\xC2\xA0\xE2\x80\xAE\r\xED\x95\x9C");
        assert_eq!(shown, "\\x1B[0m\\xFF\\u{a0}\\u{202e}\\r한");
    }

    #[test]
    fn suggests_only_close_words() {
        assert_eq!(nearest("timelimit", ["name", "time_limit"]), Some("time_limit"));
        assert_eq!(nearest("zebra", ["name", "time_limit"]), None);
    }
}
