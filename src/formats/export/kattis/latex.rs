//! A plain LaTeX statement, without which a legacy package does not load.

/// Headings, paragraphs and code are converted, and all other markup stays as text.
pub(super) fn of_markdown(title: &str, markdown: &str) -> String {
    let mut latex =
        format!("% Written by `caseforge export`.\n\\problemname{{{}}}\n", escaped(title));
    let mut in_code = false;
    for (place, line) in markdown.lines().enumerate() {
        let heading =
            line.trim_start_matches('#').strip_prefix(' ').filter(|_| line.starts_with('#'));
        if line.starts_with("```") {
            in_code = !in_code;
            latex += if in_code { "\\begin{verbatim}" } else { "\\end{verbatim}" };
        } else if in_code {
            latex += &line.replace("\\end{verbatim}", "\\end {verbatim}");
        } else if let Some(heading) = heading {
            // The first line is the title once more.
            if place > 0 || line.starts_with("##") {
                latex += &format!("\\section*{{{}}}", inline(heading));
            }
        } else {
            let starts_item = ["- ", "* ", "|"].iter().any(|mark| line.starts_with(mark));
            latex += if starts_item { "\\par " } else { "" };
            latex += &inline(line);
        }
        latex.push('\n');
    }
    latex + if in_code { "\\end{verbatim}\n" } else { "" }
}

fn inline(line: &str) -> String {
    let spans = line.split('`').zip([false, true].into_iter().cycle());
    spans
        .map(|(text, is_code)| match is_code {
            true => format!("\\texttt{{{}}}", escaped(text)),
            false => escaped(text),
        })
        .collect()
}

fn escaped(text: &str) -> String {
    let spelled = text.chars().map(|symbol| match symbol {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{symbol}"),
        '\\' => "\\textbackslash{}".into(),
        '^' | '~' => format!("\\{symbol}{{}}"),
        '<' | '>' | '|' => format!("${symbol}$"),
        '≤' => "$\\le$".into(),
        '≥' => "$\\ge$".into(),
        '≠' => "$\\ne$".into(),
        _ if symbol.is_control() => " ".into(),
        _ => symbol.into(),
    });
    spelled.collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn text_stays_text() {
        let latex = super::of_markdown("A_B", "# A_B\n## Input\n`a_1` ≤ 5% \\x\n```\n# _\n");
        let expected = "\\problemname{A\\_B}\n\n\\section*{Input}\n\
            \\texttt{a\\_1} $\\le$ 5\\% \\textbackslash{}x\n\\begin{verbatim}\n# _\n\\end{verbatim}\n";
        assert!(latex.ends_with(expected), "{latex}");
    }
}
