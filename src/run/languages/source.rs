//! A program's text, as every compiler can read it.

use anyhow::Result;
use caseforge_validators::decode;
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

use super::table::Syntax;
use super::{Language, Library, Sources, Toolchain, Values, java};
use crate::files::text::with_lf;

/// A program's files in a known language. The name of the main one plays no part, so identical
/// sources are one program.
pub(crate) struct Source<'a> {
    pub(crate) language: &'a Language,
    /// With plain line ends, and in UTF-8 unless one declares another encoding.
    pub(crate) files: Sources,
    /// Whether it is a setter's program, which may use the libraries that the user has installed.
    pub(crate) is_own: bool,
}

impl<'a> Source<'a> {
    pub(crate) fn new(language: &'a Language, bytes: impl Into<Vec<u8>>) -> Self {
        Self { is_own: false, ..Self::own(language, Sources::alone("", bytes)) }
    }

    /// A setter's program.
    pub(crate) fn own(language: &'a Language, mut files: Sources) -> Self {
        for file in [&mut files.main].into_iter().chain(&mut files.companions) {
            file.text = compilable(language.syntax(), &file.text);
        }
        Self { language, files, is_own: true }
    }

    pub(in crate::run) fn user_library(&self) -> Result<Option<&'a Library>> {
        let toolchain = self.language.toolchain()?;
        Ok(self.is_own.then(|| toolchain.user_library(&self.language.commands)).flatten())
    }

    /// The toolchain's placeholders, and those that follow from the text.
    pub(in crate::run) fn values(&self, toolchain: &Toolchain) -> Values {
        let commands = &self.language.commands;
        let java::Names { file, class } = match commands.syntax {
            Syntax::Java => java::names(&String::from_utf8_lossy(&self.files.main.text)),
            Syntax::Plain | Syntax::C | Syntax::Cpp | Syntax::Python => java::Names::default(),
        };
        let values = toolchain.values.clone().with("name", file).with("class", class);
        let source = values.word(&commands.source);
        values.with("source", source)
    }
}

/// A stray NUL does not make a file binary: compilers let one pass in a comment.
pub(super) fn is_binary(bytes: &[u8]) -> bool {
    let bytes = decode(bytes);
    let controls = || bytes.iter().filter(|byte| matches!(byte, 0..=8 | 14..=31)).count();
    bytes.contains(&0) && controls() * 25 > bytes.len()
}

fn compilable(syntax: Syntax, saved: &[u8]) -> Vec<u8> {
    let bytes = decode(saved);
    let is_python = matches!(syntax, Syntax::Python);
    // A byte order mark or UTF-16 comes from an editor, which has left the declaration behind.
    let is_declared = is_python && *bytes == *saved && declares_other_than_utf8(saved);
    let mut text = match is_declared {
        true => with_lf(saved).into_owned(),
        false if is_python => without_declared_encoding(&as_utf8(&with_lf(&bytes))).into(),
        false => as_utf8(&with_lf(&bytes)).into(),
    };
    // DOS editors end a file with Ctrl-Z.
    while text.pop_if(|last| matches!(last, b'\x1A' | b'\0')).is_some() {}
    text
}

/// In several encodings the second byte of a character can be a backslash, which would escape a
/// quote or join two lines if the bytes were passed on.
fn as_utf8(bytes: &[u8]) -> String {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    // A comment of one kanji is too short to tell, yet must not swallow the next line.
    let hint =
        bytes.array_windows().any(|&[lead, trail, end]| lead >= 0x80 && [trail, end] == *b"\\\n");
    detector
        .guess(hint.then_some(b"jp"), Utf8Detection::Allow)
        .decode_without_bom_handling(bytes)
        .0
        .into()
}

/// Python itself obeys a comment such as `# coding: gbk` in the first two lines (PEP 263).
fn declares_other_than_utf8(bytes: &[u8]) -> bool {
    let lines = bytes.split(|&byte| byte == b'\n').take(2).map(String::from_utf8_lossy);
    let mut comments =
        lines.take_while(|line| line.trim().chars().next().is_none_or(|it| it == '#'));
    comments.any(|comment| {
        let names =
            comment.split("coding").skip(1).filter_map(|rest| rest.strip_prefix([':', '=']));
        names.take(1).any(|name| !name.trim_start().to_lowercase().starts_with("utf"))
    })
}

fn without_declared_encoding(text: &str) -> String {
    let lines = text.split_inclusive('\n').enumerate().map(|(at, line)| {
        if at < 2 && line.trim_start().starts_with('#') {
            line.replace("coding", "CODING")
        } else {
            line.into()
        }
    });
    lines.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn text_of(bytes: &[u8]) -> String {
        String::from_utf8(compilable(Syntax::Plain, bytes)).unwrap()
    }

    #[test]
    fn every_encoding_gives_the_same_text() {
        let text = "// 똠방각하의 탈옥 문제를 풀었다\nint a;\n";
        let windows = text.replace('\n', "\r\n");
        let utf16 = |unit: fn(u16) -> [u8; 2]| {
            format!("\u{FEFF}{windows}").encode_utf16().flat_map(unit).collect()
        };
        let files: [Vec<u8>; 5] = [
            format!("\u{FEFF}{windows}\x1A").into(),
            text.replace('\n', "\r").into(),
            encoding_rs::EUC_KR.encode(&windows).0.into(),
            utf16(u16::to_le_bytes),
            utf16(u16::to_be_bytes),
        ];
        for file in files {
            assert!(!is_binary(&file));
            assert_eq!(text_of(&file), text);
        }
    }

    #[test]
    fn a_second_byte_is_no_backslash_and_a_lone_byte_takes_no_quote() {
        assert_eq!(text_of(b"// \x95\x5c\nint a;"), "// 表\nint a;");
        assert_eq!(text_of(b"\"caf\xe9\";"), "\"café\";");
    }

    #[test]
    fn a_stray_nul_is_not_binary() {
        assert!(is_binary(b"\x7fELF\x02\x01\x01\0\0\0\0\0\0\0\0\0\x03"));
        assert!(!is_binary(b"// a note \0 in a comment\nint main() { return 0; }\n"));
    }
}
