//! Statements as LaTeX: a document of their own, or the body that a Kattis package wants.

mod text;

use std::collections::BTreeMap;

use anyhow::Result;
use pulldown_cmark::{Alignment, Event, HeadingLevel, Tag, TagEnd};

use super::output::MARK;
use super::pictures::Picture;
use super::samples::Sample;
use super::{Frame, Statement, markup};
pub(super) use text::in_formula;

const PICTURES: [&str; 4] = ["pdf", "png", "jpg", "jpeg"];
/// The characters of a sample that fit in half a line, and those of a table that fit in a line.
const HALF_LINE: usize = 36;
const TABLE_LINE: usize = 80;

#[derive(Default)]
pub(crate) struct Latex {
    pub(crate) text: String,
    /// The files that must lie beside it.
    pub(crate) pictures: BTreeMap<String, Vec<u8>>,
}

/// With the name of a `contest`, a booklet that starts with a cover.
pub(crate) fn document(contest: Option<&str>, statements: &[Statement<'_>]) -> Result<Latex> {
    let mut latex = Latex::default();
    if let Some(name) = contest {
        latex.text += &format!(
            "\\thispagestyle{{empty}}\\vspace*{{0.2\\textheight}}\n\
             \\begin{{center}}\\Huge\\sffamily\\bfseries {}\\end{{center}}\n\
             \\vspace{{2cm}}{{\\large\\begin{{longtable}}[c]{{l}}\n",
            text::prose(name)
        );
        for statement in statements {
            latex.text += &format!("{}\\\\[1ex]\n", text::prose(&statement.title()));
        }
        latex.text += "\\end{longtable}}\n";
    }
    for statement in statements {
        latex.text += &format!("\\clearpage\n{}", kattis_title(&statement.title()));
        latex.add(statement, Frame::Page)?;
    }
    let mut head = format!("% {MARK}\n{}", include_str!("preamble.tex"));
    if latex.text.contains("\\sout{") {
        head += "\\usepackage[normalem]{ulem}\n";
    }
    if !latex.is_latin() {
        // Looking for a font that is not there takes seconds.
        let is_cjk = latex.text.chars().any(|symbol| ('\u{2E80}'..'\u{FFF0}').contains(&symbol));
        let more = r"\anyfallback{Noto Sans CJK SC}\anyfallback{NanumGothic}";
        head += &include_str!("fonts.tex").replace("%MORE", if is_cjk { more } else { "" });
    }
    latex.text = format!("{head}\\begin{{document}}\n{}\\end{{document}}\n", latex.text);
    Ok(latex)
}

pub(crate) fn kattis_title(title: &str) -> String {
    format!("\\problemname{{{}}}\n\n", text::prose(title))
}

impl Statement<'_> {
    /// For the class of a Kattis package, which adds the limits and the samples.
    pub(crate) fn bare_latex(&self) -> Result<Latex> {
        let mut latex = Latex { text: kattis_title(&self.title()), ..Latex::default() };
        latex.add(self, Frame::Bare)?;
        Ok(latex)
    }
}

impl Latex {
    /// Whether pdfLaTeX knows all its characters.
    pub(super) fn is_latin(&self) -> bool {
        let is_known = |it: char| {
            it < '\u{100}'
                || "–—‘’“”„€ĀāĂăĄąĆćČčĎďĐđĒēĖėĘęĚěĞğĪīİıŁłŃńŇňŐőŒœŘřŚśŞşŠšŤťŪūŮůŰűŹźŻżŽžȘșȚț"
                    .contains(it)
        };
        self.text.chars().all(is_known)
    }

    fn add(&mut self, statement: &Statement<'_>, frame: Frame) -> Result<()> {
        let filled = statement.filled(frame);
        let events = markup::events(&filled.text);
        let (mut in_code, mut in_table, mut column, mut in_pictures) = (false, false, 0, 0);
        for (at, (event, span)) in events.iter().enumerate() {
            // A picture's description is for those who cannot see it.
            if in_pictures > 0 {
                in_pictures += i32::from(matches!(event, Event::Start(Tag::Image { .. })));
                in_pictures -= i32::from(matches!(event, Event::End(TagEnd::Image)));
                continue;
            }
            let piece: String = match event {
                Event::Text(code) if in_code => code
                    .lines()
                    .map(|line| format!("\\mbox{{}}{}\\\\\n", text::code(line)))
                    .collect(),
                Event::Text(words) => text::prose(words),
                Event::Code(code) => format!("\\texttt{{{}}}", text::code(code)),
                Event::InlineMath(formula) => format!("${}$", text::formula(formula)),
                Event::DisplayMath(formula) => display(&text::formula(formula.trim())),
                Event::Html(_) => statement.samples.iter().map(sample).collect(),
                Event::SoftBreak => "\n".into(),
                Event::HardBreak if in_table => " ".into(),
                Event::HardBreak => "\\mbox{}\\\\\n".into(),
                Event::Rule => "\\noindent\\rule{\\linewidth}{0.4pt}\n\n".into(),
                Event::Start(Tag::Image { dest_url, .. }) => {
                    let picture = statement.picture(dest_url, &PICTURES);
                    let error = |fault| statement.error(&filled, span, format!("{fault:#}"));
                    let name = self.keep(picture.map_err(error)?);
                    in_pictures = 1;
                    let command = match frame {
                        Frame::Bare => "includegraphics[width=0.5\\textwidth]",
                        _ => "fittedpicture",
                    };
                    match in_table {
                        true => format!("\\includegraphics[width=0.2\\textwidth]{{{name}}}"),
                        false => format!("\\begin{{center}}\\{command}{{{name}}}\\end{{center}}\n"),
                    }
                }
                Event::Start(Tag::Table(alignments)) => {
                    in_table = true;
                    let columns = columns(alignments, events[at..].iter().map(|it| &it.0));
                    match frame {
                        Frame::Bare => {
                            format!("\\begin{{center}}\\begin{{tabular}}{{{columns}}}\n\\hline\n")
                        }
                        _ => format!("\\begin{{longtable}}{{{columns}}}\n\\toprule\n"),
                    }
                }
                Event::End(end @ (TagEnd::Table | TagEnd::TableHead | TagEnd::TableRow)) => {
                    (in_table, column) = (*end != TagEnd::Table, 0);
                    match (end, frame) {
                        (TagEnd::TableRow, _) => " \\\\\n",
                        (TagEnd::TableHead, Frame::Bare) => " \\\\\n\\hline\n",
                        (TagEnd::TableHead, _) => " \\\\\n\\midrule\\endhead\n",
                        (_, Frame::Bare) => "\\hline\n\\end{tabular}\\end{center}\n\n",
                        _ => "\\bottomrule\n\\end{longtable}\n\n",
                    }
                    .into()
                }
                Event::Start(Tag::TableCell) => {
                    column += 1;
                    if column > 1 { " & " } else { "" }.into()
                }
                Event::Start(tag) => {
                    in_code = matches!(tag, Tag::CodeBlock(_));
                    opening(tag)
                }
                Event::End(end) => {
                    if std::mem::take(&mut in_code) && self.text.ends_with("\\\\\n") {
                        self.text.truncate(self.text.len() - 3);
                    }
                    closing(*end).into()
                }
                _ => String::new(),
            };
            self.text += &piece;
        }
        Ok(())
    }

    /// Gives the picture a name that LaTeX and judges take, and that no other one has.
    fn keep(&mut self, Picture { path, extension, bytes }: Picture) -> String {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let stem = stem.replace(|it: char| !it.is_ascii_alphanumeric(), "-");
        let mut stem = stem.trim_matches('-').to_owned();
        if ["", "statement", "problem"].contains(&&*stem) {
            stem += "picture";
        }
        let mut name = format!("{stem}.{extension}");
        if self.pictures.get(&name).is_some_and(|known| *known != bytes) {
            name = format!(
                "{stem}-{}.{extension}",
                &crate::files::Digest::of(&bytes).to_string()[..8]
            );
        }
        self.pictures.insert(name.clone(), bytes);
        name
    }
}

fn opening(tag: &Tag<'_>) -> String {
    match tag {
        Tag::Heading { level: HeadingLevel::H2, .. } => "\\section*{",
        Tag::Heading { .. } => "\\subsection*{",
        Tag::BlockQuote(_) => "\\begin{quote}\n",
        Tag::CodeBlock(_) => "\\begin{quote}\\ttfamily\\raggedright\n",
        Tag::List(None) => "\\begin{itemize}\n",
        Tag::List(Some(1)) => "\\begin{enumerate}\n",
        Tag::List(Some(first)) => {
            return format!("\\begin{{enumerate}}\\setcounter{{enumi}}{{{}}}\n", *first as i64 - 1);
        }
        Tag::Item => "\\item ",
        Tag::Emphasis => "\\emph{",
        Tag::Strong => "\\textbf{",
        Tag::Strikethrough => "\\sout{",
        Tag::Superscript => "\\textsuperscript{",
        Tag::Subscript => "\\textsubscript{",
        Tag::Link { dest_url, .. } => {
            let byte = |byte: u8| match byte {
                b'%' | b'#' | b'&' => format!("\\{}", byte as char),
                _ if byte.is_ascii_alphanumeric() || b":/.-_?=+,@".contains(&byte) => {
                    (byte as char).into()
                }
                _ => format!("\\%{byte:02X}"),
            };
            return format!("\\href{{{}}}{{", String::from_iter(dest_url.bytes().map(byte)));
        }
        _ => "",
    }
    .into()
}

fn closing(end: TagEnd) -> &'static str {
    match end {
        TagEnd::Paragraph => "\n\n",
        TagEnd::Heading(_) => "}\n\n",
        TagEnd::BlockQuote(_) | TagEnd::CodeBlock => "\\end{quote}\n\n",
        TagEnd::List(false) => "\\end{itemize}\n\n",
        TagEnd::List(true) => "\\end{enumerate}\n\n",
        TagEnd::Item => "\n",
        TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough => "}",
        TagEnd::Superscript | TagEnd::Subscript | TagEnd::Link => "}",
        _ => "",
    }
}

fn display(formula: &str) -> String {
    let whole = ["align}", "align*}", "gather}", "gather*}", "equation", "multline"];
    match formula
        .strip_prefix("\\begin{")
        .is_some_and(|it| whole.iter().any(|name| it.starts_with(name)))
    {
        true => format!("{formula}\n"),
        false => format!("\\[{formula}\\]"),
    }
}

/// If the table is wider than a line, its wide columns wrap.
fn columns<'a>(alignments: &[Alignment], events: impl Iterator<Item = &'a Event<'a>>) -> String {
    let (mut widths, mut cells, mut width) = (vec![0; alignments.len()], 0, 0);
    for event in events.take_while(|event| **event != Event::End(TagEnd::Table)) {
        match event {
            Event::Text(text) | Event::Code(text) => width += text.chars().count(),
            Event::InlineMath(formula) => width += formula.len() / 2,
            Event::End(TagEnd::TableCell) => {
                let widest = &mut widths[cells % alignments.len()];
                (*widest, cells, width) = ((*widest).max(width + 2), cells + 1, 0);
            }
            _ => {}
        }
    }
    let total: usize = widths.iter().sum();
    let is_wide = |width: usize| total > TABLE_LINE && width * widths.len() > TABLE_LINE;
    let wide: usize = widths.iter().filter(|&&width| is_wide(width)).sum();
    let room = TABLE_LINE.saturating_sub(total - wide) as f64 / TABLE_LINE as f64;
    let column = |(alignment, &width): (&Alignment, &usize)| match alignment {
        _ if is_wide(width) => {
            format!("p{{{:.2}\\textwidth}}", 0.88 * room * width as f64 / wide as f64)
        }
        Alignment::Center => "c".into(),
        Alignment::Right => "r".into(),
        Alignment::None | Alignment::Left => "l".into(),
    };
    alignments.iter().zip(&widths).map(column).collect()
}

/// A row for each line, so that a long sample goes on over pages.
fn sample(Sample { headings, rows }: &Sample) -> String {
    let table = |sides: &[usize]| {
        let shape = if sides.len() == 2 { "|S{0.5}|S{0.5}|" } else { "|S{1}|" };
        let heading = |&side: &usize| format!("\\sffamily\\bfseries\\small {}", headings[side]);
        let heading = Vec::from_iter(sides.iter().map(heading)).join(" & ");
        let mut table =
            format!("\\begin{{longtable}}{{{shape}}}\n\\hline\n{heading}\\\\*\n\\hline\\endhead\n");
        for row in rows {
            let cells = Vec::from_iter(sides.iter().map(|&side| Vec::from_iter(row[side].lines())));
            for at in 0..cells.iter().map(Vec::len).max().unwrap_or(0) {
                let cell = |lines: &Vec<&str>| {
                    format!("\\mbox{{}}{}", text::code(lines.get(at).unwrap_or(&"")))
                };
                table += &format!("{}\\\\\n", Vec::from_iter(cells.iter().map(cell)).join(" & "));
            }
        }
        table + "\\hline\n\\end{longtable}\n\n"
    };
    let mut lines = rows.iter().flatten().flat_map(|cell| cell.lines());
    match rows.len() == 1 && lines.any(|line| line.chars().count() > HALF_LINE) {
        true => table(&[0]) + &table(&[1]),
        false => table(&[0, 1]),
    }
}
