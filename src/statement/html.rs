//! Statements as one HTML page that needs no other file: MathML, embedded pictures and no script.

use anyhow::{Result, bail};
use base64::prelude::{BASE64_STANDARD, Engine};
use math_core::{LatexToMathML, MathDisplay};
use pulldown_cmark::{Event, Tag};

use super::output::MARK;
use super::samples::Sample;
use super::{Frame, Statement, markup};

const PICTURES: [&str; 6] = ["svg", "png", "jpg", "jpeg", "gif", "webp"];
const POLICY: &str = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";

/// With the name of a `contest`, a booklet that starts with its contents.
pub(crate) fn page(contest: Option<&str>, statements: &[Statement<'_>]) -> Result<String> {
    let first = statements.first().map(Statement::title).unwrap_or_default();
    let title = escaped(contest.unwrap_or(&first));
    let mut page = format!(
        "<!DOCTYPE html>\n<!-- {MARK} -->\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"{POLICY}\">\n\
         <title>{title}</title>\n<style>\n{}</style>\n",
        include_str!("page.css")
    );
    if contest.is_some() {
        page += &format!("<nav>\n<h1>{title}</h1>\n<ul>\n");
        for (at, statement) in (1..).zip(statements) {
            page += &format!("<li><a href=\"#p{at}\">{}</a></li>\n", escaped(&statement.title()));
        }
        page += "</ul>\n</nav>\n";
    }
    for (at, statement) in (1..).zip(statements) {
        let (title, body) = (escaped(&statement.title()), statement.html()?);
        page += &format!("<article id=\"p{at}\">\n<h1>{title}</h1>\n{body}</article>\n");
    }
    Ok(page + "</html>\n")
}

impl Statement<'_> {
    /// What stands below the title.
    pub(crate) fn html(&self) -> Result<String> {
        let (filled, converter) = (self.filled(Frame::Page), LatexToMathML::default());
        let mut events = Vec::new();
        for (event, span) in markup::events(&filled.text) {
            let error = |message| self.error(&filled, &span, message);
            let formula = |latex: &str, display| {
                if nesting(latex) > MAX_NESTING {
                    bail!(error("expected a simpler formula; split this one".into()));
                }
                match converter.convert_with_local_state(latex, display) {
                    Ok(converted) => Ok(Event::InlineHtml(converted.mathml.into())),
                    Err(fault) => {
                        bail!(error(format!("cannot read this formula: {}", fault.error_message()))
                            .help(
                                "correct it; a dollar sign that starts no formula is written `\\$`",
                            ))
                    }
                }
            };
            events.push(match event {
                Event::InlineMath(latex) => formula(&latex, MathDisplay::Inline)?,
                Event::DisplayMath(latex) => formula(&latex, MathDisplay::Block)?,
                Event::Html(_) => {
                    Event::Html(String::from_iter(self.samples.iter().map(table)).into())
                }
                Event::Start(Tag::Image { link_type, dest_url, title, id }) => {
                    let picture = self.picture(&dest_url, &PICTURES);
                    let picture = picture.map_err(|fault| error(format!("{fault:#}")))?;
                    let kind = picture.extension.replace("svg", "svg+xml").replace("jpg", "jpeg");
                    let data = BASE64_STANDARD.encode(picture.bytes);
                    let dest_url = format!("data:image/{kind};base64,{data}").into();
                    Event::Start(Tag::Image { link_type, dest_url, title, id })
                }
                other => other,
            });
        }
        let mut html = String::new();
        pulldown_cmark::html::push_html(&mut html, events.into_iter());
        Ok(html)
    }
}

/// The converter recurses, so a formula must not be deeper than the stack.
const MAX_NESTING: usize = 600;

/// An upper bound: each command, group and script may open a level.
fn nesting(latex: &str) -> usize {
    latex.matches(['\\', '{', '^', '_']).count()
}

fn table(Sample { headings: [left, right], rows }: &Sample) -> String {
    // A browser drops one line end after `<pre>`, which must not be the sample's own.
    let cell = |text: &String| format!("<td><pre>\n{}</pre></td>", escaped(text));
    let row = |[left, right]: &[String; 2]| format!("<tr>{}{}</tr>\n", cell(left), cell(right));
    let rows = String::from_iter(rows.iter().map(row));
    format!("<table class=\"sample\">\n<tr><th>{left}</th><th>{right}</th></tr>\n{rows}</table>\n")
}

fn escaped(text: &str) -> String {
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, [Event::Text(text.into())].into_iter());
    html
}
