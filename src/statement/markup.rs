//! Parses Markdown into events that are safe to write: no raw HTML, and no link that runs code.

use std::ops::Range;
use std::sync::LazyLock;

use pulldown_cmark::{Event, HeadingLevel, LinkType, OffsetIter, Options, Parser, Tag, TagEnd};
use regex_lite::Regex;

/// The place of the samples. It is the only [`Event::Html`] that [`events`] gives.
pub(super) const SAMPLES: &str = "<!--samples-->";

static TAG: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?s)<!--.*?-->|<(/?)(\w+)((?:\s+[\w-]+=(?:"[^"]*"|'[^']*'|[^\s<>]+))*)\s*/?>"#)
        .expect("the pattern is sound")
});
static SOURCE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"\ssrc=(?:"([^"]*)"|'([^']*)'|(\S+))"#).expect("the pattern is sound")
});

pub(super) fn parser(text: &str) -> OffsetIter<'_> {
    let options = Options::ENABLE_TABLES | Options::ENABLE_MATH | Options::ENABLE_STRIKETHROUGH;
    Parser::new_ext(text, options).into_offset_iter()
}

/// Plain text, as Markdown.
pub(super) fn escaped(text: &str) -> String {
    let spelt = |symbol: char| match symbol {
        _ if symbol.is_ascii_punctuation() => format!("\\{symbol}"),
        _ if symbol.is_control() => " ".into(),
        _ => symbol.into(),
    };
    text.chars().map(spelt).collect()
}

/// At least `least` backticks, and more than `text` has in a row.
pub(super) fn fence(text: &str, least: usize) -> String {
    let longest = text.split(|it| it != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}

pub(super) fn code(text: &str) -> String {
    let (fence, gap) = (fence(text, 1), if text.contains('`') { " " } else { "" });
    format!("{fence}{gap}{text}{gap}{fence}")
}

#[derive(Default)]
struct Events<'a> {
    all: Vec<(Event<'a>, Range<usize>)>,
    open: Vec<Open>,
}

enum Open {
    Markdown(TagEnd),
    Html(TagEnd),
    Dropped,
}

/// Each event with its bytes. The highest headings are of the second level, below the title.
pub(super) fn events(text: &str) -> Vec<(Event<'_>, Range<usize>)> {
    let level = |(event, _)| match event {
        Event::Start(Tag::Heading { level, .. }) => Some(level as usize),
        _ => None,
    };
    let top = parser(text).filter_map(level).min().unwrap_or(2);
    let (mut events, mut block) = (Events::default(), String::new());
    for (event, span) in parser(text) {
        match event {
            Event::Start(Tag::HtmlBlock) => block.clear(),
            Event::Html(line) => block += &line,
            Event::End(TagEnd::HtmlBlock) if block.trim() == SAMPLES => {
                events.all.push((Event::Html(SAMPLES.into()), span));
            }
            Event::End(TagEnd::HtmlBlock) => {
                events.start(Tag::Paragraph, Open::Markdown, &span);
                events.html(&block, &span);
                events.end(&span);
            }
            Event::InlineHtml(html) => events.html(&html, &span),
            Event::Start(Tag::Link { dest_url, link_type, .. })
                if link_type != LinkType::Email
                    && !["http://", "https://"].iter().any(|it| dest_url.starts_with(it)) =>
            {
                events.open.push(Open::Dropped);
            }
            Event::Start(Tag::Heading { level, id, classes, attrs }) => {
                let level = (level as usize + 2 - top).try_into().unwrap_or(HeadingLevel::H6);
                events.start(Tag::Heading { level, id, classes, attrs }, Open::Markdown, &span);
            }
            Event::Start(tag) => events.start(tag, Open::Markdown, &span),
            Event::End(_) => events.end(&span),
            other => events.all.push((other, span)),
        }
    }
    events.all
}

impl<'a> Events<'a> {
    fn start(&mut self, tag: Tag<'a>, open: fn(TagEnd) -> Open, span: &Range<usize>) {
        self.open.push(open(tag.to_end()));
        self.all.push((Event::Start(tag), span.clone()));
    }

    /// Ends the innermost element of Markdown, and the HTML that was left open in it.
    fn end(&mut self, span: &Range<usize>) {
        while let Some(open) = self.open.pop() {
            if let Open::Markdown(end) | Open::Html(end) = open {
                self.all.push((Event::End(end), span.clone()));
            }
            if !matches!(open, Open::Html(_)) {
                break;
            }
        }
    }

    /// Takes the few tags that every form can show. All else is text.
    fn html(&mut self, html: &str, span: &Range<usize>) {
        let text = |text: &str| (Event::Text(text.to_owned().into()), span.clone());
        let mut done = 0;
        for found in TAG.captures_iter(html) {
            let Some(whole) = found.get(0) else { continue };
            self.all.push(text(&html[done..whole.start()]));
            done = whole.end();
            let Some(name) = found.get(2) else { continue };
            let tag = match &*name.as_str().to_lowercase() {
                "sub" => Tag::Subscript,
                "sup" => Tag::Superscript,
                "b" | "strong" => Tag::Strong,
                "i" | "em" | "var" => Tag::Emphasis,
                "center" | "div" | "p" | "span" => continue,
                "br" => {
                    self.all.push((Event::HardBreak, span.clone()));
                    continue;
                }
                "img" => {
                    let source = SOURCE.captures(&found[3]);
                    let path = source.and_then(|it| it.iter().skip(1).flatten().next());
                    let dest_url = path.map_or("", |it| it.as_str()).to_owned().into();
                    let (link_type, title, id) = (LinkType::Inline, "".into(), "".into());
                    self.start(Tag::Image { link_type, dest_url, title, id }, Open::Markdown, span);
                    self.end(span);
                    continue;
                }
                _ => {
                    self.all.push(text(whole.as_str()));
                    continue;
                }
            };
            if found[1].is_empty() {
                self.start(tag, Open::Html, span);
            } else if matches!(self.open.last(), Some(Open::Html(end)) if *end == tag.to_end()) {
                self.open.pop();
                self.all.push((Event::End(tag.to_end()), span.clone()));
            }
        }
        self.all.push(text(&html[done..]));
    }
}

/// What a reader sees, with the formulas as LaTeX.
pub(super) fn prose(markdown: &str) -> String {
    let mut prose = String::new();
    for (event, _) in events(markdown) {
        prose += match &event {
            Event::Text(text) | Event::Code(text) => text,
            Event::InlineMath(formula) | Event::DisplayMath(formula) => formula,
            Event::Start(Tag::Superscript) => "^",
            Event::Start(Tag::Subscript) => "_",
            Event::Start(Tag::Emphasis | Tag::Strong) => "",
            Event::End(TagEnd::Emphasis | TagEnd::Strong) => "",
            Event::SoftBreak | Event::End(TagEnd::Superscript) => " ",
            _ => " ; ",
        };
    }
    prose
}
