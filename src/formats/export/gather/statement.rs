//! Finds the text of a statement, and the files that it uses.

use anyhow::{Result, ensure};

use super::{content, files_below};
use crate::diagnostic::shown;
use crate::files::pairs::has_extension;
use crate::formats::package::{NamedFile, STATEMENT_EXTENSIONS};
use crate::problem::Problem;

const FIGURE_EXTENSIONS: [&str; 7] = ["png", "jpg", "jpeg", "svg", "gif", "eps", "pdf"];

pub(super) fn gather(problem: &Problem) -> Result<Vec<NamedFile>> {
    let mut parts = files_below(problem, "statement")?;
    for extension in STATEMENT_EXTENSIONS {
        let name = format!("statement.{extension}");
        let is_text = |part: &NamedFile| part.name == name;
        if problem.has_file(name.as_ref()) {
            ensure!(
                !parts.iter().any(is_text),
                "{} has {name} both in statement/ and beside it; keep one",
                shown(problem.id())
            );
            let content = content(problem, name.as_ref())?;
            let figures = figures(problem, &content.read()?, &parts)?;
            parts.extend([NamedFile { name, content }].into_iter().chain(figures));
        } else if !parts.iter().any(is_text) {
            // A lone `problem.tex` is the text, but a lone PDF beside other text is a figure.
            let has_text = parts.iter().any(|part| part.name.starts_with("statement."));
            let mut of_kind = parts.iter_mut().filter(|part| {
                has_extension(part.name.as_ref(), extension)
                    && !part.name.contains('/')
                    && (!has_text || part.name.starts_with("problem."))
            });
            if let (Some(lone), None) = (of_kind.next(), of_kind.next()) {
                lone.name = name;
            }
        }
    }
    Ok(parts)
}

/// The pictures in the problem's folder that a statement names.
fn figures(problem: &Problem, text: &[u8], known: &[NamedFile]) -> Result<Vec<NamedFile>> {
    let text = String::from_utf8_lossy(text);
    let mut names: Vec<_> = text.split(|symbol: char| "(){}<>\"'= \r\n".contains(symbol)).collect();
    names.retain(|name| {
        FIGURE_EXTENSIONS.iter().any(|extension| has_extension(name.as_ref(), extension))
            && !name.starts_with('/')
            && !name.contains("..")
            && problem.has_file(name.as_ref())
    });
    let mut names: Vec<_> = names.into_iter().map(|name| name.trim_start_matches("./")).collect();
    names.retain(|name| {
        !name.starts_with("statement.") && known.iter().all(|part| part.name != *name)
    });
    names.sort_unstable();
    names.dedup();
    let figure =
        |name: &str| Ok(NamedFile { name: name.into(), content: content(problem, name.as_ref())? });
    names.into_iter().map(figure).collect()
}
