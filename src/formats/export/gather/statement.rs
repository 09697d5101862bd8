//! Finds the text of a statement and the files that it uses, and renders it for the judge.

use anyhow::{Result, ensure};

use super::super::{ExportRequest, Format, KattisVersion};
use super::{content, files_below};
use crate::diagnostic::shown;
use crate::files::pairs::has_extension;
use crate::formats::package::{NamedFile, Package, STATEMENT_EXTENSIONS};
use crate::problem::Problem;
use crate::statement::output::is_rendering;
use crate::statement::{Latex, Statement, document, page, pdf, source};

const FIGURE_EXTENSIONS: [&str; 7] = ["png", "jpg", "jpeg", "svg", "gif", "eps", "pdf"];

pub(super) fn gather(problem: &Problem) -> Result<Vec<NamedFile>> {
    let mut parts = files_below(problem, "statement")?;
    let has_markdown = source(problem, "md")?.is_some();
    let is_derived = |inside: &str| {
        has_markdown
            && !inside.ends_with(".md")
            && problem.folder_on_disk().is_some_and(|it| is_rendering(&it.join(inside)))
    };
    parts.retain(|part| !is_derived(&format!("statement/{}", part.name)));
    for extension in STATEMENT_EXTENSIONS {
        let name = format!("statement.{extension}");
        let Some(inside) = source(problem, extension)? else { continue };
        if let Ok(own) = inside.strip_prefix("statement") {
            let text = parts.iter_mut().find(|part| own == part.name.as_str());
            text.into_iter().for_each(|text| text.name = name.clone());
        } else if !is_derived(&name) {
            ensure!(
                parts.iter().all(|part| part.name != name),
                "{} has {name} both in statement/ and beside it; keep one",
                shown(problem.id())
            );
            let content = content(problem, &inside)?;
            let figures = figures(problem, &content.read()?, &parts)?;
            parts.extend([NamedFile { name, content }].into_iter().chain(figures));
        }
    }
    Ok(parts)
}

/// Puts what the judge takes in the place of `statement.md`. A form that the setter wrote stays.
pub(in crate::formats) fn render_statement(
    package: &mut Package,
    problem: &Problem,
    request: &ExportRequest<'_>,
    warnings: &mut Vec<String>,
) -> Result<()> {
    if matches!(request.format, Format::Flat | Format::Luogu) {
        return Ok(());
    }
    let Some(bare) = Statement::load(problem)? else { return Ok(()) };
    let parts = &mut package.statement;
    let lacks =
        |parts: &[NamedFile], kind| parts.iter().all(|it| it.name != format!("statement.{kind}"));
    parts.retain(|part| part.name != "statement.md");
    if request.format == Format::Kattis {
        match request.kattis_version {
            KattisVersion::Modern => put(parts, "statement.md", bare.bare_markdown().into()),
            KattisVersion::Legacy if lacks(parts, "tex") => put_latex(parts, bare.bare_latex()?),
            KattisVersion::Legacy => {}
        }
        return Ok(());
    }
    let whole = [Statement::whole(problem, None)?];
    let kinds: &[&str] = match request.format {
        Format::Domjudge if !lacks(parts, "pdf") => &[],
        Format::Domjudge | Format::Dmoj | Format::Hydro => &["html"],
        Format::Cms => &["html", "pdf"],
        _ => &["html", "tex"],
    };
    for &kind in kinds {
        let rendered = match kind {
            _ if !lacks(parts, kind) => Ok(()),
            "html" => page(None, &whole).map(|page| put(parts, "statement.html", page.into())),
            "tex" => document(None, &whole).map(|latex| put_latex(parts, latex)),
            _ => document(None, &whole)
                .and_then(|latex| pdf(&latex, problem.context()))
                .map(|pdf| put(parts, "statement.pdf", pdf)),
        };
        warnings
            .extend(rendered.err().map(|error| format!("there is no statement.{kind}: {error:#}")));
    }
    if request.format == Format::Polygon {
        // `import` takes this one, which can be edited.
        put(parts, "statement.md", bare.bare_markdown().into());
    }
    // DMOJ and Hydro take Markdown, and for the others it stands in for a form that failed.
    let has_none = STATEMENT_EXTENSIONS.iter().all(|kind| lacks(parts, kind));
    if has_none || matches!(request.format, Format::Dmoj | Format::Hydro) {
        put(parts, "statement.md", whole[0].markdown().into());
    }
    Ok(())
}

fn put(parts: &mut Vec<NamedFile>, name: &str, bytes: Vec<u8>) {
    parts.retain(|part| part.name != name);
    parts.push(NamedFile { name: name.into(), content: bytes.into() });
}

fn put_latex(parts: &mut Vec<NamedFile>, Latex { text, pictures }: Latex) {
    put(parts, "statement.tex", text.into());
    pictures.into_iter().for_each(|(name, bytes)| put(parts, &name, bytes));
}

/// The pictures in the problem's folder that a statement names.
fn figures(problem: &Problem, text: &[u8], known: &[NamedFile]) -> Result<Vec<NamedFile>> {
    let text = String::from_utf8_lossy(text);
    // A name may hold spaces, which a link may spell as `%20`.
    let text = percent_encoding::percent_decode_str(&text).decode_utf8_lossy();
    let pieces = || text.split(|symbol: char| "(){}<>\"'=\r\n".contains(symbol)).map(str::trim);
    let mut names: Vec<_> = pieces().chain(pieces().flat_map(str::split_whitespace)).collect();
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
