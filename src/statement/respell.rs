//! Formulas as people type them, rewritten so that Markdown, MathML and LaTeX all read them alike.

use std::ops::Range;

use pulldown_cmark::{Event, Tag};
use regex_lite::{Captures, Regex};

use super::markup;

/// The same lines without comments, with every formula between plain dollar signs.
pub(super) fn respelt(source: &str) -> String {
    let text = with_dollars(&without_comments(source));
    let (percent, script) = (regex(r"\\.|%"), regex(r"\\.|([\^_])(-\d+|\d{2,})"));
    let is_formula =
        |event: &Event<'_>| matches!(event, Event::InlineMath(_) | Event::DisplayMath(_));
    let formula = |latex: &str| {
        // LaTeX would take `%` for a comment, and raise only the 1 of `10^18`.
        let latex = percent.replace_all(latex, |it: &Captures<'_>| match &it[0] {
            "%" => r"\%".to_owned(),
            other => other.into(),
        });
        let braced = |it: &Captures<'_>| match it.get(1) {
            Some(mark) => format!("{}{{{}}}", mark.as_str(), &it[2]),
            None => it[0].into(),
        };
        script.replace_all(&latex, braced).into_owned()
    };
    rewritten(&text, spans(&text, is_formula), formula, str::to_owned)
}

fn without_comments(text: &str) -> String {
    let comment = regex(r"(?s)<!--.*?-->");
    // The lines of a block stay, so that errors name the right one.
    let blank = |it: &Captures<'_>| "\n".repeat(it[0].matches('\n').count());
    let blocks = spans(text, |event| matches!(event, Event::Start(Tag::HtmlBlock)));
    let text =
        rewritten(text, blocks, |html| comment.replace_all(html, blank).into(), str::to_owned);
    let inline = spans(&text, |event| matches!(event, Event::InlineHtml(_)));
    rewritten(&text, inline, |html| comment.replace_all(html, "").into(), str::to_owned)
}

/// Rewrites `\(n\)`, `\[ … \]` and `$ n $`, which Markdown takes for text.
fn with_dollars(text: &str) -> String {
    // A search ends at the next opening of its kind, so that unclosed ones cost no quadratic time.
    let delimited =
        regex(r"\\\(((?:[^\\]|\\[^()])+)\\\)|\\\[((?:[^\\]|\\[^\[\]])+)\\\]|\\.|\$([^$\n]+)\$");
    // Brackets and dollar signs also stand around words and prices.
    let formula_like = regex(r"\\[a-zA-Z]|[\^=<>]|\w_|^[a-zA-Z]$|^\{\{\w+\}\}$");
    let replaced = |found: &Captures<'_>| {
        let inner = |at| {
            found
                .get(at)
                .map(|it| it.as_str().trim())
                .filter(|it| !it.is_empty() && !it.contains("\n\n"))
        };
        match (inner(1), inner(2), inner(3)) {
            (Some(latex), ..) => format!("${latex}$"),
            (_, Some(latex), _) if latex.len() > 1 && formula_like.is_match(latex) => {
                format!("$${}$$", &found[2])
            }
            (.., Some(latex)) if formula_like.is_match(latex) => format!("${latex}$"),
            _ => found[0].into(),
        }
    };
    let is_verbatim = |event: &Event<'_>| {
        matches!(
            event,
            Event::Code(_)
                | Event::Start(Tag::CodeBlock(_))
                | Event::InlineMath(_)
                | Event::DisplayMath(_)
        )
    };
    rewritten(text, spans(text, is_verbatim), str::to_owned, |prose| {
        delimited.replace_all(prose, replaced).into()
    })
}

fn spans(text: &str, is_wanted: impl Fn(&Event<'_>) -> bool) -> Vec<Range<usize>> {
    markup::parser(text).filter(|it| is_wanted(&it.0)).map(|it| it.1).collect()
}

/// `text` with one function applied to each of the `spans`, and another to what lies between them.
fn rewritten(
    text: &str,
    spans: Vec<Range<usize>>,
    inside: impl Fn(&str) -> String,
    between: impl Fn(&str) -> String,
) -> String {
    let (mut all, mut done) = (String::new(), 0);
    for span in spans {
        if span.start >= done {
            all += &(between(&text[done..span.start]) + &inside(&text[span.clone()]));
            done = span.end;
        }
    }
    all + &between(&text[done..])
}

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is sound")
}

#[cfg(test)]
mod tests {
    use super::respelt;

    proptest::proptest! {
        #![proptest_config(proptest::test_runner::Config {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            failure_persistence: None,
            ..Default::default()
        })]

        #[test]
        fn no_letter_outside_a_comment_is_lost(text in r"([aé1 \n$%^_`\\()\[\]>]|\\le|\$\$){0,40}") {
            let letters = |text: &str| text.replace(|it: char| !it.is_alphanumeric(), "");
            assert_eq!(letters(&respelt(&text)), letters(&text));
        }
    }

    #[test]
    fn formulas_get_one_spelling_and_all_else_stays() {
        for (typed, meant) in [
            (r"So \(1 \le n\), $ n $ and $a \le b $.", r"So $1 \le n$, $n$ and $a \le b$."),
            ("\\[\nx^2\n\\]", "$$\nx^2\n$$"),
            (
                r"$a % b \% c \\% 10^18 10^-6 x_12 x^2$",
                r"$a \% b \% c \\\% 10^{18} 10^{-6} x_{12} x^2$",
            ),
            ("<!-- a\nb -->\nc <!-- d --> e", "\n\nc  e"),
        ] {
            assert_eq!(respelt(typed), meant);
        }
        for text in
            [r"5 $ or 6 $, a\[i\], \$ n \$ and 50%", "`\\(x\\) <!-- y -->`\n\n```\n$ a=b $\n```\n"]
        {
            assert_eq!(respelt(text), text);
        }
    }
}
