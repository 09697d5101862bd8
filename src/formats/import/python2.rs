//! Tells Python 2 by its text, since no code of a package is run.

use crate::run::tokens::is_in_word;

/// Python 3 has none of these.
const OLD_FUNCTIONS: [&str; 3] = ["raw_input", "xrange", "unichr"];
const OLD_METHODS: [&str; 3] = ["iteritems", "itervalues", "has_key"];

/// Code that has one of these looks before it uses an old name.
const GUARDS: [&str; 6] = ["NameError", "version", "version_info", "python_version", "six", "PY2"];

/// With these after it, `print` is the name of a function.
const KEYWORDS: [&str; 8] = ["if", "else", "for", "in", "is", "and", "or", "as"];

/// Code that means something in both versions counts as Python 3.
pub(super) fn is_python2(text: &[u8]) -> bool {
    let text = String::from_utf8_lossy(&caseforge_validators::decode(text)).into_owned();
    let shebang = text.lines().next().filter(|line| line.starts_with("#!")).unwrap_or_default();
    if shebang.contains("python2") || shebang.contains("pypy2") {
        return true;
    }
    let tokens = tokens(&text);
    // A name that occurs in any other way is the program's own.
    let is_only_used = |name: &str, is_method: bool| {
        let mut places = tokens.windows(3).filter(|own| own[1] == name).peekable();
        places.peek().is_some()
            && places.all(|own| match *own {
                [before, _, "("] => before != "def" && (before == ".") == is_method,
                ["=", _, "\n" | ";"] | [".", _, "\n" | ";"] => (own[0] == ".") == is_method,
                _ => false,
            })
    };
    let has_old_name = OLD_FUNCTIONS.iter().any(|name| is_only_used(name, false))
        || OLD_METHODS.iter().any(|name| is_only_used(name, true));
    let has_old_statement = (0..tokens.len()).any(|at| match &tokens[at..] {
        // What Python 3's `print` returns takes no operator.
        ["\n" | ":" | ";", "print", rest @ ..] if rest.first() == Some(&"(") => {
            outside_brackets(rest).next().is_some_and(|next| "*+-%/.".contains(next))
        }
        ["except", rest @ ..] => {
            let clause = outside_brackets(rest).take_while(|it| ![":", "\n"].contains(it));
            // Python 3.14 takes `except A, B:` for two classes.
            matches!(clause.collect::<Vec<_>>()[..], [.., ",", name] if !name.starts_with(char::is_uppercase))
        }
        _ => false,
    });
    let has_old_syntax = tokens.windows(3).any(|own| match *own {
        ["\n" | ":" | ";", "print", next] => {
            next.starts_with(|it: char| it.is_alphanumeric() || "_\">".contains(it))
                && !KEYWORDS.contains(&next)
        }
        ["<", ">", _] | ["`", ..] => true,
        _ => false,
    });
    has_old_syntax
        || has_old_statement
        || has_old_name && !GUARDS.iter().any(|guard| tokens.contains(guard))
}

/// Whether it names Python 3, or has what Python 2 could not run as it is meant.
pub(super) fn is_surely_python3(text: &[u8]) -> bool {
    let text = String::from_utf8_lossy(text);
    let is_new = |own: &[&str]| {
        matches!(
            own,
            ["f", "\"", _]
                | [":", "=", _]
                | [")", "-", ">"]
                | ["nonlocal", ..]
                | ["print", "(", "*"]
                | [",", "end" | "sep", "="]
                | ["stdin", ".", "buffer"]
        )
    };
    let tokens = tokens(&text);
    text.lines().next().is_some_and(|line| line.contains("python3") || line.contains("pypy3"))
        || tokens.windows(3).any(is_new)
        || tokens.windows(4).any(|own| own == ["input", "(", ")", "."])
}

fn outside_brackets<'a>(tokens: &[&'a str]) -> impl Iterator<Item = &'a str> {
    let mut depth = 0usize;
    tokens.iter().copied().filter(move |&token| {
        let closes = [")", "]", "}"].contains(&token);
        depth += usize::from(["(", "[", "{"].contains(&token));
        depth = depth.saturating_sub(closes.into());
        depth == 0 && !closes
    })
}

/// Words and single signs, between two line ends. A string is one `"`, and a comment nothing.
fn tokens(text: &str) -> Vec<&str> {
    let (mut tokens, mut rest) = (vec!["\n"], text);
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '#' => rest.find('\n').unwrap_or(rest.len()),
            '"' | '\'' => string_length(rest.as_bytes()),
            _ if is_in_word(first) => rest.find(|it| !is_in_word(it)).unwrap_or(rest.len()),
            _ => first.len_utf8(),
        };
        match first {
            '"' | '\'' => tokens.push("\""),
            '#' | ' ' | '\t' | '\r' => {}
            _ => tokens.push(&rest[..length]),
        }
        rest = &rest[length..];
    }
    tokens.push("\n");
    tokens
}

fn string_length(text: &[u8]) -> usize {
    let quotes = &text[..if text.starts_with(&[text[0]; 3]) { 3 } else { 1 }];
    let mut at = quotes.len();
    while at < text.len() && !text[at..].starts_with(quotes) {
        at += if text[at] == b'\\' { 2 } else { 1 };
    }
    text.len().min(at + quotes.len())
}

#[cfg(test)]
mod tests {
    use super::is_python2;

    #[test]
    fn only_what_python3_cannot_run_counts() {
        for old in [
            "print 1",
            "if a: print'x'",
            "for a in b:\r\n\tprint a,\r\n",
            "print >>f, 1",
            "print(int(raw_input()))",
            "range = xrange",
            "print(1 <> 2)",
            "try: f()\nexcept (A, B), e: pass",
            "print (a+b)*1",
            "for a in d.iteritems(): pass",
            "#!/usr/bin/python2.7\n",
        ] {
            assert!(is_python2(old.as_bytes()), "{old}");
        }
        for new in [
            "print (1) # print 1",
            "'''\nprint 1\n'''; s = \"\\\"; print 1\"",
            "show = (\nprint if loud else len)",
            "xrange = range\nxrange(1)",
            "xrange, yrange = 10, 10",
            "def f(xrange): return xrange(1)",
            "try: f()\nexcept (a, b): pass",
            "print((a+b)*1)\n-1",
            "try: input = raw_input\nexcept NameError: pass",
            "s = 'é\\",
        ] {
            assert!(!is_python2(new.as_bytes()), "{new}");
        }
    }
}
