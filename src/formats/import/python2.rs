//! Tells Python 2 by its text, since no code of a package is run.

/// Python 3 has none of these.
const OLD_NAMES: [&str; 6] =
    ["raw_input", "xrange", "unichr", "iteritems", "itervalues", "has_key"];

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
    let has = |pair: [&str; 2]| tokens.windows(2).any(|own| own == pair);
    let is_defined =
        |name| has([name, "="]) || has(["def", name]) || has(["as", name]) || has(["import", name]);
    let has_old_name = OLD_NAMES.iter().any(|&name| tokens.contains(&name) && !is_defined(name));
    let has_old_syntax = tokens.windows(3).any(|own| match *own {
        ["\n" | ":" | ";", "print", next] => {
            next.starts_with(|it: char| it.is_alphanumeric() || "_\">".contains(it))
                && !KEYWORDS.contains(&next)
        }
        ["<", ">", _] | ["`", ..] => true,
        _ => false,
    });
    has_old_syntax || has_old_name && !GUARDS.iter().any(|guard| tokens.contains(guard))
}

/// Words and single signs, between two line ends. A string is one `"`, and a comment nothing.
fn tokens(text: &str) -> Vec<&str> {
    let is_in_word = |symbol: char| symbol.is_alphanumeric() || symbol == '_';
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
            "#!/usr/bin/python2.7\n",
        ] {
            assert!(is_python2(old.as_bytes()), "{old}");
        }
        for new in [
            "print (1) # print 1",
            "'''\nprint 1\n'''; s = \"\\\"; print 1\"",
            "show = (\nprint if loud else len)",
            "xrange = range\nxrange(1)",
            "try: input = raw_input\nexcept NameError: pass",
            "s = 'é\\",
        ] {
            assert!(!is_python2(new.as_bytes()), "{new}");
        }
    }
}
