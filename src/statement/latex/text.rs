//! Text that stays text in LaTeX, and formulas as LaTeX takes them.

/// Symbols that the usual text fonts lack, each with its command for formulas.
const SYMBOLS: &str = r"≤\le ≥\ge ≠\ne ⩽\le ⩾\ge ≈\approx ≡\equiv −- ×\times ·\cdot ⋅\cdot ±\pm
    →\to ←\gets ↔\leftrightarrow ⇒\Rightarrow ↑\uparrow ↓\downarrow ∞\infty ∈\in ∉\notin
    ⊂\subset ⊆\subseteq ∪\cup ∩\cap ∅\emptyset ∑\sum ∏\prod √\surd ⊕\oplus ∧\land ∨\lor ∀\forall
    ∃\exists ⌊\lfloor ⌋\rfloor ⌈\lceil ⌉\rceil ⋯\cdots …\ldots";
const RAISED: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺ⁿⁱ";
const LOWERED: &str = "₀₁₂₃₄₅₆₇₈₉₋₊ₙᵢ";
const LEVEL: &[u8] = b"0123456789-+ni";
/// A word of code that is longer may be broken anywhere.
const LONG_WORD: usize = 36;

fn as_formula(symbol: char) -> Option<String> {
    if symbol.is_ascii() {
        return None;
    }
    let script = |all: &str, mark| {
        let at = all.chars().position(|it| it == symbol)?;
        Some(format!("{{}}{mark}{{{}}}", LEVEL[at] as char))
    };
    let command = SYMBOLS.split_whitespace().find_map(|entry| entry.strip_prefix(symbol));
    command
        .map(|it| format!("{it} "))
        .or_else(|| script(RAISED, '^'))
        .or_else(|| script(LOWERED, '_'))
}

fn spelt(symbol: char, is_code: bool) -> String {
    match symbol {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{symbol}"),
        '\\' => "\\textbackslash{}".into(),
        '^' => "\\textasciicircum{}".into(),
        '~' => "\\textasciitilde{}".into(),
        '<' => "\\textless{}".into(),
        '>' => "\\textgreater{}".into(),
        '|' => "\\textbar{}".into(),
        '`' => "\\textasciigrave{}".into(),
        '"' => "\\textquotedbl{}".into(),
        // After `\\` or `\item`, these would be read as its options.
        '[' | ']' | '*' => format!("{{{symbol}}}"),
        '\'' if is_code => "\\textquotesingle{}".into(),
        '-' | ',' if is_code => format!("{symbol}{{}}"),
        ' ' if is_code => "\\ ".into(),
        '\t' if is_code => "\\ ".repeat(4),
        '\u{A0}' => "~".into(),
        '\u{2009}' | '\u{202F}' => "\\,".into(),
        '…' => "\\ldots{}".into(),
        _ if symbol.is_control() => " ".into(),
        _ => as_formula(symbol).map_or(symbol.into(), |it| format!("${}$", it.trim_end())),
    }
}

pub(super) fn prose(text: &str) -> String {
    let latex = String::from_iter(text.chars().map(|symbol| spelt(symbol, false)));
    // Two hyphens would become a dash.
    latex.replace("--", "-{}-").replace("--", "-{}-")
}

/// One line, with its spaces.
pub(super) fn code(line: &str) -> String {
    let word = |word: &str| {
        let gap = if word.len() > LONG_WORD { "\\allowbreak{}" } else { "" };
        // TeX reads lines of a limited length only.
        let end = if word.len() > LONG_WORD || line.len() > 1000 { "%\n" } else { "" };
        String::from_iter(word.chars().map(|symbol| spelt(symbol, true) + gap + end))
    };
    line.split_inclusive(' ').map(word).collect()
}

/// A word for `\texttt` in a formula, if both LaTeX and MathML take it as it is.
pub(in crate::statement) fn in_formula(word: &str) -> Option<&str> {
    word.chars().all(|it| it.is_ascii_alphanumeric() || ".+-*/?!=()".contains(it)).then_some(word)
}

/// With the symbols, and the commands that only browsers know, in LaTeX's own spelling.
pub(super) fn formula(latex: &str) -> String {
    let mut pieces = latex.split('\\');
    let mut all = String::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        let length = piece.bytes().take_while(u8::is_ascii_alphabetic).count();
        all += &match piece.split_at(length) {
            ("lt", rest) => format!("<{rest}"),
            ("gt", rest) => format!(">{rest}"),
            _ => format!("\\{piece}"),
        };
    }
    all.chars().map(|symbol| as_formula(symbol).unwrap_or(symbol.into())).collect()
}
