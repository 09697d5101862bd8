//! Test data and sources as Windows saves them.

use std::borrow::Cow;

use caseforge_validators::decode;

/// UTF-16 becomes UTF-8, a byte order mark goes, and lines end in LF. Binary data stays as it is.
pub(crate) fn normalized(saved: &[u8]) -> Cow<'_, [u8]> {
    let decoded = decode(saved);
    if decoded.len() == saved.len() && memchr::memchr(b'\r', saved).is_none() || is_binary(&decoded)
    {
        return saved.into();
    }
    // Among lines that end in LF, a CR within a line is data.
    if !decoded.contains(&b'\n') {
        return with_lf(&decoded).into_owned().into();
    }
    let lines = decoded.split_inclusive(|&byte| byte == b'\n').flat_map(|line| {
        let Some(mut content) = line.strip_suffix(b"\n") else { return [line, b""] };
        while let Some(rest) = content.strip_suffix(b"\r") {
            content = rest;
        }
        [content, b"\n"]
    });
    lines.flatten().copied().collect::<Vec<_>>().into()
}

/// Text has no control characters but blanks, Ctrl-Z and Esc. Bytes that only start like UTF-16
/// decode to no ASCII at all.
fn is_binary(decoded: &[u8]) -> bool {
    decoded.iter().any(|byte| matches!(byte, 0..=8 | 14..=25 | 28..=31))
        || !decoded.is_empty() && !decoded.iter().any(u8::is_ascii)
}

/// [`normalized`], unless that changes nothing.
pub(crate) fn changed_by_normalizing(saved: &[u8]) -> Option<Vec<u8>> {
    match normalized(saved) {
        Cow::Owned(text) if text != saved => Some(text),
        _ => None,
    }
}

/// CRLF and a lone CR become LF. So does CR CR LF, which Windows makes of a CRLF in text mode.
pub(crate) fn with_lf(bytes: &[u8]) -> Cow<'_, [u8]> {
    if memchr::memchr(b'\r', bytes).is_none() {
        return bytes.into();
    }
    let mut text = Vec::with_capacity(bytes.len());
    for line in bytes.split_inclusive(|&byte| byte == b'\n') {
        let (content, end) = line.split_at(line.len() - usize::from(line.ends_with(b"\n")));
        let returns = content.iter().rev().take_while(|&&byte| byte == b'\r').count();
        let content = &content[..content.len() - if end.is_empty() { 0 } else { returns }];
        text.extend(content.iter().map(|&byte| if byte == b'\r' { b'\n' } else { byte }));
        text.extend(end);
    }
    text.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_encoding_and_the_line_ends_change() {
        for saved in [
            &b"\xEF\xBB\xBFa \r\n\r\nb"[..],
            b"a \r\rb",
            b"a \r\r\n\nb",
            b"\xFF\xFEa\0 \0\n\0\r\0\n\0b\0",
        ] {
            assert_eq!(*normalized(saved), *b"a \n\nb");
        }
        for data in [&b"\x01\0\r\n"[..], b"\x03\r\n", b"a\rb\n", b"\xFF\xFEA\r\n\xC8\r\x07"] {
            assert_eq!(changed_by_normalizing(data), None);
        }
    }
}
