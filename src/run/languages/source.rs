//! A program's files, and their text as every compiler can read it.

use std::path::Path;

use anyhow::Result;
use caseforge_validators::decode;
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use memchr::memmem;

use super::table::Syntax;
use super::{Language, Library, Toolchain, Values, java};
use crate::files::text::with_lf;

/// A program's files, for one folder.
///
/// `L` is its language: the family that its extension tells, as a package holds it, or an entry of
/// the table, once it is to be compiled here.
#[derive(Clone)]
pub(crate) struct Source<L = Syntax> {
    pub(crate) language: L,
    /// The entry. Its name plays no part in a build, so identical sources are one program.
    pub(crate) main: SourceFile,
    /// Headers, modules and data, under the relative paths by which the sources ask for them.
    /// Sources among them that nothing includes are compiled and linked with the entry.
    pub(crate) companions: Vec<SourceFile>,
    /// Whether it is a setter's program, which may use the libraries that the user has installed.
    pub(crate) is_own: bool,
}

#[derive(Clone)]
pub(crate) struct SourceFile {
    pub(crate) name: String,
    pub(crate) text: Vec<u8>,
}

impl Source {
    pub(crate) fn own(main: SourceFile, companions: Vec<SourceFile>) -> Self {
        Self { language: main.syntax(), main, companions, is_own: true }
    }

    pub(crate) fn alone(name: impl Into<String>, text: impl Into<Vec<u8>>) -> Self {
        Self::own(SourceFile { name: name.into(), text: text.into() }, Vec::new())
    }

    /// Gives each file plain line ends, and UTF-8 unless it declares another encoding.
    pub(crate) fn in_language(mut self, language: &Language) -> Source<&Language> {
        let is_code: Vec<_> = self.files().map(|file| !self.is_data(file)).collect();
        let files = [&mut self.main].into_iter().chain(&mut self.companions).zip(is_code);
        for (file, _) in files.filter(|(_, is_code)| *is_code) {
            file.text = compilable(language.syntax(), &file.text);
        }
        Source { language, main: self.main, companions: self.companions, is_own: self.is_own }
    }

    /// Whether a file of it is neither a source nor a header, so that its bytes stay as they are.
    pub(crate) fn is_data(&self, file: &SourceFile) -> bool {
        let is_alike = file.extension().eq_ignore_ascii_case(self.main.extension());
        !is_alike && !is_includable(&file.name) && file.syntax() == Syntax::Plain
    }

    pub(crate) fn data(&self) -> impl Iterator<Item = &SourceFile> {
        self.companions.iter().filter(|file| self.is_data(file))
    }

    /// A C or C++ program as one text: each header in the place of its first `#include`, and the
    /// other translation units at the end.
    pub(crate) fn with_headers_inside(&self) -> Vec<u8> {
        fn expand(file: &SourceFile, waiting: &mut [(String, Option<&SourceFile>)]) -> Vec<u8> {
            let mut text = Vec::new();
            for line in file.text.split_inclusive(|&byte| byte == b'\n') {
                let named =
                    |(include, _): &&mut (String, _)| include.as_bytes() == line.trim_ascii();
                match waiting.iter_mut().find(named).map(|(_, header)| header.take()) {
                    Some(Some(header)) => text.extend(expand(header, waiting)),
                    Some(None) => {}
                    None => text.extend(line),
                }
            }
            if !text.ends_with(b"\n") {
                text.push(b'\n');
            }
            text
        }
        let headers = self.companions.iter();
        let mut waiting: Vec<_> =
            headers.map(|header| (format!("#include \"{}\"", header.name), Some(header))).collect();
        let units = self.companions.iter().filter(|it| it.is_c_family() && !self.includes(it));
        [&self.main].into_iter().chain(units).flat_map(|file| expand(file, &mut waiting)).collect()
    }
}

impl<L> Source<L> {
    /// The main file, and then the others.
    pub(crate) fn files(&self) -> impl Iterator<Item = &SourceFile> {
        [&self.main].into_iter().chain(&self.companions)
    }

    /// Whether an `#include` in any of its files names this one.
    fn includes(&self, file: &SourceFile) -> bool {
        let lines = self.files().flat_map(|file| file.text.split(|&byte| byte == b'\n'));
        let mut names = lines.filter_map(|line| {
            let rest = line.trim_ascii_start().strip_prefix(b"#")?.trim_ascii_start();
            rest.strip_prefix(b"include")?.split(|byte| b"\"<>".contains(byte)).nth(1)
        });
        names.any(|name| name.strip_prefix(b"./").unwrap_or(name) == file.name.as_bytes())
    }
}

impl<'a> Source<&'a Language> {
    /// The companions that the compiler is given along with the entry.
    pub(in crate::run) fn units(&self) -> impl Iterator<Item = &SourceFile> {
        let language = self.language;
        self.companions.iter().filter(move |file| {
            let is_source =
                language.extensions.iter().any(|it| it.eq_ignore_ascii_case(file.extension()))
                    || language.syntax() == Syntax::Cpp && file.is_c_family();
            language.commands.links && is_source && !self.includes(file)
        })
    }

    /// A submission of one file.
    pub(crate) fn new(language: &'a Language, bytes: impl AsRef<[u8]>) -> Self {
        let text = compilable(language.syntax(), bytes.as_ref());
        let main = SourceFile { name: String::new(), text };
        Self { language, main, companions: Vec::new(), is_own: false }
    }

    pub(in crate::run) fn user_library(&self) -> Result<Option<&'a Library>> {
        let toolchain = self.language.toolchain()?;
        Ok(self.is_own.then(|| toolchain.user_library(&self.language.commands)).flatten())
    }

    /// The toolchain's placeholders, and those that follow from the text.
    pub(in crate::run) fn values(&self, toolchain: &Toolchain) -> Values {
        let commands = &self.language.commands;
        let java::JavaNames { file, class } = match commands.syntax {
            Syntax::Java => java::names(&String::from_utf8_lossy(&self.main.text)),
            Syntax::Plain | Syntax::C | Syntax::Cpp | Syntax::Python => java::JavaNames::default(),
        };
        let values = toolchain.values.clone().with("name", file).with("class", class);
        let mut source = values.word(&commands.source);
        // A companion is asked for by its name, and the entry is not.
        while self.companions.iter().any(|file| source.eq_ignore_ascii_case(&file.name)) {
            source = ["entry_".into(), source].into_iter().collect();
        }
        values.with("source", source)
    }
}

impl SourceFile {
    pub(crate) fn extension(&self) -> &str {
        Path::new(&self.name).extension().and_then(|text| text.to_str()).unwrap_or_default()
    }

    pub(crate) fn stem(&self) -> &str {
        self.name.rsplit_once('.').map_or(&self.name, |(stem, _)| stem)
    }

    pub(crate) fn syntax(&self) -> Syntax {
        Syntax::of_path(self.name.as_ref())
    }

    pub(crate) fn is_c_family(&self) -> bool {
        matches!(self.syntax(), Syntax::C | Syntax::Cpp)
    }

    pub(crate) fn mentions(&self, text: &str) -> bool {
        memmem::find(&self.text, text.as_bytes()).is_some()
    }
}

/// Whether it is a C or C++ file that is never compiled by itself.
pub(crate) fn is_header(path: impl AsRef<Path>) -> bool {
    let extension = path.as_ref().extension().unwrap_or_default();
    ["h", "hh", "hpp", "hxx", "inc"].iter().any(|known| extension == *known)
}

/// Whether a C or C++ program could include it.
pub(crate) fn is_includable(path: impl AsRef<Path>) -> bool {
    let path = path.as_ref().as_os_str().to_ascii_lowercase();
    is_header(&path) || matches!(Syntax::of_path(path.as_ref()), Syntax::C | Syntax::Cpp)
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
