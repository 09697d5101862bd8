//! Finds the `{{NAME}}` placeholders, and the places of what a statement does not place itself.

use std::ops::Range;

use anyhow::Result;
use caseforge_validators::nearest;
use pulldown_cmark::{Event, HeadingLevel, Tag, TagEnd};
use regex_lite::Regex;

use super::{constraints, markup, numbers, sections};
use crate::diagnostic::suggestion;
use crate::problem::Problem;
use crate::text_file::TextFile;

const VALUES: [&str; 3] = ["title", "time_limit", "memory_limit"];
const BLOCKS: [&str; 4] = ["constraints", "subtasks", "limits", "samples"];
const PLACEHOLDER: &str = r"\{\{ *([A-Za-z_]\w*) *\}\}";
const MAX_PLACEHOLDERS: usize = 2000;
const SAMPLE_WORDS: [&str; 9] =
    ["", "example", "sample", "input", "output", "and", "test", "case", "interaction"];

pub(super) struct Edit {
    pub(super) span: Range<usize>,
    pub(super) fill: Fill,
}

pub(super) enum Fill {
    Text(String),
    Limits,
    /// The heading, in Markdown, is left out with them.
    Samples {
        heading: String,
    },
}

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Text,
    Formula,
    Code,
}

struct Heading {
    span: Range<usize>,
    level: HeadingLevel,
    /// In small letters.
    words: String,
    /// Whether a table or a block of code lies below it.
    has_listing: bool,
}

struct Outline {
    headings: Vec<Heading>,
    /// The bytes that are not plain text, in order.
    places: Vec<(Range<usize>, Place)>,
}

impl Outline {
    fn of(text: &str) -> Self {
        let (mut headings, mut places) = (Vec::<Heading>::new(), Vec::new());
        let mut in_heading = false;
        for (event, span) in markup::parser(text) {
            let is_listing = matches!(event, Event::Start(Tag::CodeBlock(_) | Tag::Table(_)));
            if let Some(heading) = headings.last_mut() {
                heading.has_listing |= is_listing;
                if let (Event::Text(words), true) = (&event, in_heading) {
                    heading.words += &words.to_lowercase();
                }
            }
            match event {
                Event::Start(Tag::Heading { level, .. }) => {
                    headings.push(Heading {
                        span,
                        level,
                        words: String::new(),
                        has_listing: false,
                    });
                    in_heading = true;
                }
                Event::End(TagEnd::Heading(_)) => in_heading = false,
                Event::Code(_) | Event::Start(Tag::CodeBlock(_)) => {
                    places.push((span, Place::Code))
                }
                Event::InlineMath(_) | Event::DisplayMath(_) => places.push((span, Place::Formula)),
                _ => {}
            }
        }
        Self { headings, places }
    }

    fn place(&self, at: usize) -> Place {
        let next = self.places.get(self.places.partition_point(|(span, _)| span.end <= at));
        next.filter(|(span, _)| span.contains(&at)).map_or(Place::Text, |it| it.1)
    }

    /// Drops a first heading that is the title: it says so, or is the only one of the first level.
    /// Gives where the text goes on.
    fn take_title(&mut self, text: &str, title: &str) -> usize {
        let Some((first, rest)) = self.headings.split_first() else { return 0 };
        let is_top = |heading: &Heading| heading.level == HeadingLevel::H1;
        let is_title = [&*title.to_lowercase(), "{{title}}"].contains(&first.words.trim())
            || is_top(first) && !rest.iter().any(is_top);
        match is_title && text[..first.span.start].trim().is_empty() {
            true => self.headings.remove(0).span.end,
            false => 0,
        }
    }

    /// The first heading such as "Examples" or "Sample input 1", but not "Example walk".
    fn samples(&self) -> Option<&Heading> {
        let is_usual = |word: &str| SAMPLE_WORDS.contains(&word.trim_end_matches('s'));
        self.headings.iter().find(|heading| {
            ["example", "sample"].iter().any(|start| heading.words.starts_with(start))
                && heading.words.split(|it: char| !it.is_alphabetic()).all(is_usual)
        })
    }

    fn section(&self, starts: &[&str]) -> Option<&Heading> {
        self.headings.iter().find(|it| starts.iter().any(|start| it.words.starts_with(start)))
    }
}

pub(super) fn edits(problem: &Problem, source: &TextFile) -> Result<Vec<Edit>> {
    let text = &source.text;
    let mut outline = Outline::of(text);
    let start = outline.take_title(text, problem.title());
    let constants = problem.spec().map_or(&[][..], |spec| spec.constants());
    let names = Vec::from_iter(constants.iter().map(|(name, _)| name.as_str()));
    let (mut edits, mut used) = (Vec::new(), Vec::new());
    for found in Regex::new(PLACEHOLDER)?.captures_iter(text) {
        let (Some(whole), Some(name)) = (found.get(0), found.get(1)) else { continue };
        let (mut span, name, place) = (whole.range(), name.as_str(), outline.place(whole.start()));
        let (before, after) = (&text[..span.start], &text[span.end..]);
        if span.start < start || is_escaped(before) {
            continue;
        }
        if edits.len() == MAX_PLACEHOLDERS {
            let message = format!("expected at most {MAX_PLACEHOLDERS} placeholders, found more");
            return Err(source.error(span, message).into());
        }
        let mut values = constants.iter().filter(|it| it.0 == name).map(|it| &it.1);
        let value = values.next();
        if values.any(|other| Some(other) != value) {
            let error = source.error(span, format!("input.spec has two values for `{name}`"));
            return Err(error.help("give one of them another name").into());
        }
        let fill = match (value, place, name) {
            (Some(value), Place::Code, _) => Fill::Text(value.clone()),
            (Some(value), Place::Formula, _) => Fill::Text(numbers::operand(before, value, after)),
            (Some(value), ..) => Fill::Text(numbers::in_text(value)),
            (_, Place::Code, _) => continue,
            (_, Place::Formula, _) if !looks_like_constant(name, &names) => continue,
            (_, Place::Text, "title") => Fill::Text(markup::escaped(problem.title())),
            (_, Place::Text, "time_limit") => Fill::Text(sections::time_limit(problem)),
            (_, Place::Text, "memory_limit") => Fill::Text(sections::memory_limit(problem)),
            (_, Place::Text, _) if BLOCKS.contains(&name) => {
                let line = [before.rsplit('\n').next(), after.split('\n').next()];
                if line.iter().flatten().any(|rest| !rest.trim().is_empty()) || used.contains(&name)
                {
                    let message =
                        format!("expected `{}` once, on a line of its own", whole.as_str());
                    return Err(source.error(span, message).into());
                }
                match name {
                    "limits" => Fill::Limits,
                    "subtasks" => Fill::Text(format!("\n{}\n", sections::subtasks(problem))),
                    "constraints" => {
                        let spec = problem.spec().map_err(|_| {
                            source.error(span.clone(), "this needs input.spec, and there is none")
                        })?;
                        Fill::Text(format!("\n{}\n", constraints::list(spec)))
                    }
                    _ => {
                        let heading = take_heading(&outline, text, &mut span, edits.last());
                        Fill::Samples { heading }
                    }
                }
            }
            _ => {
                let others = VALUES.iter().chain(&BLOCKS).filter(|_| place == Place::Text);
                let choices = Vec::from_iter(names.iter().chain(others).copied());
                let message = format!("expected a `const` of input.spec, found `{name}`");
                let help = match choices.is_empty() {
                    true => format!("add `const {name} = …` to input.spec"),
                    false => suggestion(name, &choices),
                };
                return Err(source.error(span, message).help(help).into());
            }
        };
        used.push(name);
        edits.push(Edit { span, fill });
    }
    let mut all = vec![Edit { span: 0..start, fill: Fill::Text(String::new()) }];
    if !used.contains(&"limits") && !VALUES[1..].iter().all(|name| used.contains(name)) {
        all.push(Edit { span: start..start, fill: Fill::Limits });
    }
    all.extend(closing_sections(problem, text, &outline, &used, &edits));
    all.extend(edits);
    all.sort_by_key(|edit| (edit.span.start, edit.span.end));
    Ok(all)
}

/// Markdown from elsewhere, with a backslash before each part of its text that would be filled in.
pub(crate) fn literal(markdown: &str) -> Result<String> {
    let (outline, mut text, mut done) = (Outline::of(markdown), String::new(), 0);
    for at in Regex::new(PLACEHOLDER)?.find_iter(markdown).map(|found| found.start()) {
        if outline.place(at) == Place::Text && !is_escaped(&markdown[..at]) {
            text += &markdown[done..at];
            text.push('\\');
            done = at;
        }
    }
    Ok(text + &markdown[done..])
}

fn is_escaped(before: &str) -> bool {
    before.ends_with('\\') && !before.ends_with("\\\\")
}

/// In a formula `{{a}}` is plain LaTeX, so only a name such as `MAX_N` can be a mistake.
fn looks_like_constant(name: &str, known: &[&str]) -> bool {
    let capitals = name.bytes().take_while(u8::is_ascii_uppercase).count();
    capitals >= 2 && name.contains('_')
        || ["MAX", "MIN", "MOD"].iter().any(|start| name.starts_with(start))
        || VALUES.contains(&name)
        || name.len() > 3 && nearest(name, known.iter().copied()).is_some()
}

/// Widens `span` over the heading of a section that holds nothing else, and gives that heading.
fn take_heading(
    outline: &Outline,
    text: &str,
    span: &mut Range<usize>,
    last: Option<&Edit>,
) -> String {
    let at = outline.headings.partition_point(|heading| heading.span.end <= span.start);
    let Some(heading) = outline.headings[..at].last() else { return String::new() };
    let end = outline.headings.get(at).map_or(text.len(), |next| next.span.start);
    let is_blank = |part: Range<usize>| text.get(part).is_some_and(|it| it.trim().is_empty());
    let is_plain = last.is_none_or(|edit| edit.span.end <= heading.span.start);
    if !(is_plain && is_blank(heading.span.end..span.start) && is_blank(span.end..end)) {
        return String::new();
    }
    span.start = heading.span.start;
    text[heading.span.clone()].trim().into()
}

/// The subtasks and the samples, unless the text has them. They come last, but before any notes.
fn closing_sections(
    problem: &Problem,
    text: &str,
    outline: &Outline,
    used: &[&str],
    placed: &[Edit],
) -> Vec<Edit> {
    let level = outline.headings.iter().map(|it| it.level as usize).min().unwrap_or(2);
    let heading = |words: &str| format!("{} {words}", "#".repeat(level));
    let examples = outline.samples();
    let notes =
        outline.section(&["note", "explanation", "sample explanation", "example explanation"]);
    let samples = placed.iter().find(|edit| matches!(edit.fill, Fill::Samples { .. }));
    let starts = examples.iter().chain(&notes).map(|heading| heading.span.start);
    let end = starts.chain(samples.map(|edit| edit.span.start)).min().unwrap_or(text.len());
    let mut edits = Vec::new();
    let mut add = |at: usize, fill| edits.push(Edit { span: at..at, fill });
    let has_subtasks = used.contains(&"subtasks")
        || outline.section(&["scoring", "grading", "points"]).is_some()
        || markup::prose(text).to_lowercase().contains("subtask");
    if !has_subtasks && problem.groups.iter().filter(|group| group.is_subtask()).count() > 1 {
        let table = sections::subtasks(problem);
        add(end, Fill::Text(format!("\n\n{}\n\n{table}\n", heading("Subtasks"))));
    }
    match (samples, examples) {
        (Some(_), _) | (_, Some(Heading { has_listing: true, .. })) => {}
        (_, Some(own)) => {
            let mut span = own.span.end..own.span.end;
            let before = placed.iter().rfind(|edit| edit.span.start < span.start);
            let heading = take_heading(outline, text, &mut span, before);
            edits.push(Edit { span, fill: Fill::Samples { heading } });
        }
        (_, None) => add(end, Fill::Samples { heading: heading("Examples") }),
    }
    edits
}
