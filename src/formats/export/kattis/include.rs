//! `include/`: the grader's files, under the names that the judge starts at.

use anyhow::{Result, ensure};
use serde_json::json;

use super::{Dialect, Packer};
use crate::formats::names::portable;
use crate::run::{Grader, Source, SourceFile, Syntax, is_header};

/// The format's code for a language.
fn code(language: &str) -> &str {
    if matches!(language, "python" | "pypy") { "python3" } else { language }
}

/// Whether the judge must start at this file, which then asks for the solution by its name.
fn is_driver(file: &SourceFile) -> bool {
    Grader::is_entry(file) && !file.is_c_family() && !is_header(&file.name)
}

impl Packer<'_> {
    /// Gives what `problem.yaml` must say of it.
    pub(super) fn add_included_files(&mut self) -> Result<String> {
        let Some(grader) = &self.package.task.grader else { return Ok(String::new()) };
        for (language, files) in &grader.files {
            for file in files {
                ensure!(
                    portable(&file.name) == file.name,
                    "the judge cannot take a file named {:?}; rename it",
                    file.name
                );
                let name = match file.syntax() {
                    _ if !is_driver(file) => &file.name,
                    Syntax::Python if self.dialect == Dialect::Modern => "__main__.py",
                    Syntax::Python => "main.py",
                    _ => {
                        ensure!(
                            file.stem().eq_ignore_ascii_case("main"),
                            "the judge starts at a file named Main or main, found {}; rename it",
                            file.name
                        );
                        &file.name
                    }
                };
                self.layout.add(format!("include/{}/{name}", code(language)), file.text.clone());
            }
        }
        let mut codes = Vec::from_iter(grader.files.keys().map(|language| code(language)));
        codes.dedup();
        if codes.contains(&Grader::DEFAULT) {
            return Ok(String::new());
        }
        if self.dialect == Dialect::Modern {
            return Ok(format!("languages: {}\n", json!(codes)));
        }
        let codes = codes.join(", ");
        self.layout
            .warn(format!("a legacy package cannot limit the languages; allow only {codes}"));
        Ok(String::new())
    }

    /// Adds a solution under the name that its grader imports, if that takes one. Gives its folder.
    pub(super) fn add_imported_solution(
        &mut self,
        start: &str,
        program: &Source,
    ) -> Option<String> {
        let (grader, main) = (self.package.task.grader.as_ref()?, &program.main);
        let is_alike = |file: &&SourceFile| match main.syntax() {
            Syntax::Java => false,
            Syntax::Plain => file.extension() == main.extension(),
            syntax => file.syntax() == syntax,
        };
        let driver = grader.files.values().flatten().filter(is_alike).find(|it| is_driver(it))?;
        let mut folder = format!("{start}{}", portable(main.stem()));
        while self.layout.files.keys().any(|name| name.starts_with(&format!("{folder}/"))) {
            folder.push('_');
        }
        let name = format!("{folder}/{}.{}", grader.module, driver.extension());
        self.layout.add(name, main.text.clone());
        for file in &program.companions {
            self.layout.add(format!("{folder}/{}", file.name), file.text.clone());
        }
        Some(folder)
    }
}
