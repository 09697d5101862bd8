//! The tagged solutions, and the graders that they are built with.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};

use super::Packer;
use super::xml::Element;
use crate::formats::names::portable;
use crate::roles::Expected;
use crate::run::{Grader, SourceFile, Syntax, is_header};

impl Packer<'_> {
    pub(super) fn add_grader(&mut self) -> Result<()> {
        let Some(grader) = &self.package.task.grader else { return Ok(()) };
        let mut files = BTreeMap::<_, (&SourceFile, Vec<_>)>::new();
        for (language, own) in grader.files.iter().filter(|(_, own)| !own.is_empty()) {
            ensure!(
                language != Grader::DEFAULT,
                "Polygon gives a grader only to the languages that it names; \
                 list them in place of `files.default`, or export to kattis"
            );
            let language = if language == "pypy" { "python" } else { language };
            ensure!(
                ["c", "cpp", "java"].contains(&language) || grader.module == Grader::USUAL_MODULE,
                "on Polygon a grader imports the module `solution`, found `{}`; \
                 change `module` and the grader, or export to kattis or cms",
                grader.module
            );
            if !["cpp", "python"].contains(&language) {
                self.layout.warn(format!(
                    "Polygon is known to build graders in C++ and Python; check the one for {language} there"
                ));
            }
            for file in own {
                let (first, types) = files.entry(&file.name).or_insert((file, Vec::new()));
                ensure!(
                    first.text == file.text,
                    "Polygon keeps all graders in one folder, and two have a file {}; rename one",
                    file.name
                );
                types.push(format!("{language}.*"));
            }
        }
        for (name, (file, types)) in files {
            let path = format!("files/{name}");
            let one =
                |list, item, name| Element::list(list, [Element::new(item).set("name", name)]);
            let resource = Element::new("file")
                .set("for-types", types.join(";"))
                .set("path", &path)
                .set_some("type", is_header(name).then_some("h.g++"))
                .with(one("stages", "stage", "compile"))
                .with(one("assets", "asset", "solution"));
            self.resources.push(resource);
            self.layout.add(path, file.text.clone());
        }
        Ok(())
    }

    /// The reference comes first, and so is `main`.
    pub(super) fn solutions(&mut self) -> Option<Element> {
        let package = self.package;
        let graders = package.task.grader.iter().flat_map(|it| it.files.values().flatten());
        let (mut solutions, mut has_main) = (Vec::new(), false);
        for (folder, program) in package.solutions_by_folder() {
            let mut program = program.clone();
            program.companions.retain(|own| graders.clone().all(|it| it.name != own.name));
            let main = &program.main;
            if !main.is_c_family() && !program.companions.is_empty() {
                let name = &main.name;
                self.layout
                    .warn(format!("{name} is left out: Polygon takes a solution as one file"));
                continue;
            }
            let tag = match Expected::of_folder(folder) {
                Some(Expected::Accepted) if !std::mem::replace(&mut has_main, true) => "main",
                Some(Expected::Accepted) => "accepted",
                Some(Expected::WrongAnswer) => "wrong-answer",
                Some(Expected::TimeLimitExceeded) => "time-limit-exceeded",
                Some(Expected::BruteForce) => "time-limit-exceeded-or-accepted",
                // No tag stands for a crash alone.
                _ => "rejected",
            };
            let (stem, extension) = (portable(main.stem()), portable(main.extension()));
            let numbered = (2..).map(|number| match main.syntax() {
                // Java ties a class to the name of its file.
                Syntax::Java => format!("solutions/{number}/{stem}.{extension}"),
                _ => format!("solutions/{stem}-{number}.{extension}"),
            });
            let is_free =
                |path: &String| self.layout.files.keys().all(|it| !it.eq_ignore_ascii_case(path));
            let mut paths = [format!("solutions/{stem}.{extension}")].into_iter().chain(numbered);
            let path = paths.find(is_free).unwrap_or_default();
            let text =
                if main.is_c_family() { program.with_headers_inside() } else { main.text.clone() };
            let source = self.source(&path, SourceFile { name: main.name.clone(), text });
            solutions.push(Element::new("solution").set("tag", tag).with([source]));
        }
        if !has_main {
            self.layout.warn("Polygon needs a main solution; put one in solutions/accepted/");
        }
        Element::list("solutions", solutions)
    }
}
