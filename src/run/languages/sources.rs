//! The source files of a program, as they are compiled here and as a package holds them.

use std::path::Path;

use memchr::memmem;

use super::Syntax;

/// Source files for one flat folder. Extensions tell the language.
#[derive(Clone)]
pub(crate) struct Sources {
    pub(crate) main: SourceFile,
    /// Headers and modules, under the names by which the sources ask for them.
    pub(crate) companions: Vec<SourceFile>,
}

#[derive(Clone)]
pub(crate) struct SourceFile {
    pub(crate) name: String,
    pub(crate) text: Vec<u8>,
}

impl Sources {
    pub(crate) fn alone(name: impl Into<String>, text: impl Into<Vec<u8>>) -> Self {
        Self { main: SourceFile { name: name.into(), text: text.into() }, companions: Vec::new() }
    }

    /// The main file, and then the others.
    pub(crate) fn files(&self) -> impl Iterator<Item = &SourceFile> {
        [&self.main].into_iter().chain(&self.companions)
    }

    /// A C or C++ program as one text, with each header in the place of its first `#include`.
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
        expand(&self.main, &mut waiting)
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
