//! A full Polygon package: `problem.xml`, every test with its answer, and the sources.

mod jury;
mod solutions;
mod tests;
mod xml;

use anyhow::Result;

use super::adapt::Compiler;
use super::layout::{Bundle, XML_MARK};
use crate::formats::credits;
use crate::formats::package::Package;
use crate::problem::about::About;
use crate::run::SourceFile;
pub(in crate::formats) use jury::{ACCEPTING_CHECKER, built_in_of};
use xml::Element;

/// Polygon's name of each language, by an extension. The C++ validator needs 64 bits.
const SOURCE_TYPES: [(&[&str], &str); 9] = [
    (&["cpp", "cc", "cxx", "c++", "C"], "cpp.gcc14-64-msys2-g++23"),
    (&["c"], "c.gcc"),
    (&["py", "py3"], "python.3"),
    (&["java"], "java21"),
    (&["rs"], "rust"),
    (&["go"], "go"),
    (&["kt"], "kotlin"),
    (&["cs"], "csharp.mono"),
    (&["js"], "js.v8"),
];

const STATEMENT_TYPES: [(&str, &str); 4] = [
    ("statement.tex", "application/x-tex"),
    ("statement.html", "text/html"),
    ("statement.pdf", "application/pdf"),
    ("statement.md", "text/markdown"),
];

struct Packer<'a> {
    package: &'a Package,
    compiler: &'a Compiler<'a>,
    layout: Bundle,
    /// Headers, and the files of graders.
    resources: Vec<Element>,
}

/// `spec_validator` stands for the package's first validator, which speaks to Kattis.
pub(super) fn lay_out(
    package: &Package,
    about: &About,
    spec_validator: Option<String>,
    name: &str,
    compiler: &Compiler<'_>,
) -> Result<Bundle> {
    let mut packer = Packer { package, compiler, layout: Bundle::default(), resources: Vec::new() };
    packer.add_grader()?;
    let assets = Element::new("assets")
        .with(packer.checker_and_interactor()?)
        .with(packer.validators(spec_validator))
        .with(packer.solutions());
    let task = &package.task;
    let judging = Element::new("judging")
        .set("input-file", task.files.input.as_deref().unwrap_or_default())
        .set("output-file", task.files.output.as_deref().unwrap_or_default())
        .set("run-count", task.passes)
        .set_some("treat-points-from-checker-as-percent", packer.gives_points().then_some(true))
        .with([tests::testset(package, &mut packer.layout)]);
    let title = Element::new("name").set("language", "english").set("value", &package.title);
    let record = credits::record(about)?
        .map(|text| Element::new("property").set("name", credits::KEY).set("value", text));
    let tags = about.keywords.iter().map(|word| Element::new("tag").set("value", word));
    let problem = Element::new("problem")
        .set("revision", 1)
        .set("short-name", short_name(name))
        .with(Element::list("names", [title]))
        .with(packer.statements())
        .with([judging, Element::new("files").with(Element::list("resources", packer.resources))])
        .with([assets])
        .with(Element::list("properties", record))
        .with(Element::list("tags", tags));
    packer.layout.add("problem.xml", format!("{XML_MARK}{}", problem.written(0)));
    Ok(packer.layout)
}

/// Polygon takes only small letters, digits and dashes.
fn short_name(name: &str) -> String {
    let words = name.split(|symbol: char| !symbol.is_ascii_alphanumeric());
    let name = Vec::from_iter(words.filter(|word| !word.is_empty())).join("-");
    if name.is_empty() { "problem".into() } else { name.to_lowercase() }
}

impl Packer<'_> {
    /// Adds a program's one file at `path`, and gives its `<source>`.
    fn source(&mut self, path: &str, file: SourceFile) -> Element {
        let known = SOURCE_TYPES.iter().find(|(endings, _)| endings.contains(&file.extension()));
        let kind = known.map_or(file.extension(), |(_, kind)| kind);
        let source = Element::new("source").set("path", path).set("type", kind);
        self.layout.add(path, file.text);
        source
    }

    fn statements(&mut self) -> Option<Element> {
        let mut texts = Vec::new();
        for part in &self.package.statement {
            let path = format!("statements/english/{}", part.name);
            if let Some((_, kind)) = STATEMENT_TYPES.iter().find(|(name, _)| *name == part.name) {
                let text = Element::new("statement")
                    .set_some("charset", (*kind != "application/pdf").then_some("UTF-8"));
                texts.push(text.set("language", "english").set("path", &path).set("type", kind));
            }
            self.layout.add(path, part.content.clone());
        }
        Element::list("statements", texts)
    }
}
