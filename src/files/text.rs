//! Test data and sources as Windows saves them.

use std::borrow::Cow;

use caseforge_validators::decode;

/// UTF-16 becomes UTF-8, a byte order mark goes, and lines end in LF. Binary data stays as it is.
pub(crate) fn normalized(saved: &[u8]) -> Cow<'_, [u8]> {
    let text = match decode(saved) {
        Cow::Borrowed(bytes) => with_lf(bytes),
        Cow::Owned(bytes) => with_lf(&bytes).into_owned().into(),
    };
    let is_same = matches!(text, Cow::Borrowed(bytes) if bytes.len() == saved.len());
    if is_same || text.contains(&0) { saved.into() } else { text }
}

/// [`normalized`], unless that changes nothing.
pub(crate) fn changed_by_normalizing(saved: &[u8]) -> Option<Vec<u8>> {
    match normalized(saved) {
        Cow::Borrowed(bytes) if bytes.len() == saved.len() => None,
        text => Some(text.into_owned()),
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
        assert_eq!(changed_by_normalizing(b"\x01\0\0\r\n"), None);
    }
}
