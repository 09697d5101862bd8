//! What a source file defines and what it leaves to other files, as far as its tokens tell.

use std::collections::HashSet;
use std::path::Path;

use super::Syntax;
use super::tokens::{self, Class};

#[derive(Default)]
pub(crate) struct Outline {
    /// Whether it has an entry point. That is not worked out for Python.
    pub(crate) is_program: bool,
    pub(crate) defines: HashSet<String>,
    /// Those of them that no second file of a program could define.
    pub(crate) globals: HashSet<String>,
    /// Names that another file may have to define.
    pub(crate) needs: HashSet<String>,
    /// The modules that it names: Rust's `mod`, Java's `import`, a relative path in JavaScript.
    pub(crate) modules: Vec<String>,
    /// How many folders deep its Java package is.
    pub(crate) package_depth: usize,
}

impl Outline {
    /// The extension of `path` tells the language. Any file of an unknown one is a program.
    pub(crate) fn of(path: &Path, text: &[u8]) -> Self {
        let text = caseforge_validators::decode(text);
        let text = String::from_utf8_lossy(&text);
        let is_c = super::is_includable(path);
        let tokens = tokens::split(&text, if is_c { Syntax::Cpp } else { Syntax::Java });
        let tokens = tokens.into_iter().filter(|token| token.class != Class::Directive);
        let words: Vec<_> = tokens.map(|token| &text[token.span]).collect();
        let has = |phrase: &[&str]| words.windows(phrase.len()).any(|found| found == phrase);
        let types = ["class", "interface", "enum", "record", "struct"];
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        let (is_program, outline) = match extension.to_str().unwrap_or_default() {
            _ if is_c => (has(&["main", "("]), of_c(&words)),
            "java" => (has(&["void", "main", "("]), of_java(&words, &types)),
            "cs" => (has(&["Main", "("]), by_keywords(&words, &types, usize::MAX)),
            "go" => (
                has(&["func", "main", "("]),
                by_keywords(&words, &["func", "type", "var", "const"], 0),
            ),
            "kt" => {
                let keywords = ["class", "interface", "object", "typealias", "fun", "val", "var"];
                (has(&["fun", "main", "("]), by_keywords(&words, &keywords, 0))
            }
            "rs" => (has(&["fn", "main", "("]), of_rust(&words)),
            "js" => (!has(&["exports"]) && !has(&["export"]), of_javascript(&words)),
            _ => (true, Self::default()),
        };
        Self { is_program, ..outline }
    }
}

fn is_name(word: &str) -> bool {
    word.starts_with(|first: char| first.is_alphabetic() || first == '_')
}

/// Only a prototype or an `extern` is a need: a mere call may be one into the C library.
fn of_c(words: &[&str]) -> Outline {
    let mut outline = Outline::default();
    let (mut start, mut body, mut scopes) = (0, 0_usize, 0_usize);
    for (at, &word) in words.iter().enumerate() {
        match word {
            "{" if body > 0 => body += 1,
            "}" if body > 0 => body -= 1,
            _ if body > 0 => {}
            "{" | "}" | ";" => {
                let statement = &words[start..at];
                let head = statement.split(|&it| it == "=").next().unwrap_or_default();
                let function = head.windows(2).find(|pair| pair[1] == "(").map(|pair| pair[0]);
                let variables = head.split(|&it| it == ",").filter_map(|declarator| {
                    declarator.iter().copied().take_while(|&it| it != "[").last()
                });
                let names = function.map_or_else(|| variables.collect(), |name| vec![name]);
                let names = names.into_iter().filter(|name| is_name(name)).map(String::from);
                // The members of a namespace or a class are looked at, and statements are not.
                let has_value = function.is_some() || head.len() < statement.len();
                body = usize::from(word == "{" && has_value);
                scopes = (scopes + usize::from(word == "{" && body == 0))
                    .saturating_sub(usize::from(word == "}"));
                let before = head.split(|&it| it == "(").next().unwrap_or_default();
                let is_own = before.iter().any(|it| ["static", "inline", "template"].contains(it))
                    || before.iter().rev().nth(1) == Some(&"::");
                if body > 0 && scopes == 0 && !is_own {
                    outline.globals.extend(function.filter(|name| is_name(name)).map(String::from));
                }
                if word == ";" && (function.is_some() || head.contains(&"extern")) {
                    outline.needs.extend(names);
                } else if word == ";" || body > 0 {
                    outline.defines.extend(names);
                }
            }
            _ => continue,
        }
        start = at + 1;
    }
    outline
}

/// A keyword defines the name after it, within at most `deepest` brackets. Any other name is a need.
fn by_keywords(words: &[&str], keywords: &[&str], deepest: usize) -> Outline {
    let (mut outline, mut depth, mut locals) = (Outline::default(), 0_usize, HashSet::new());
    for (at, &word) in words.iter().enumerate().skip(1) {
        match word {
            "{" | "(" => depth += 1,
            "}" | ")" => depth = depth.saturating_sub(1),
            _ if !is_name(word) => {}
            _ if !keywords.contains(&words[at - 1]) => drop(outline.needs.insert(word.into())),
            _ if depth <= deepest => {
                // Go may have many of `init`.
                outline.globals.extend((depth == 0 && word != "init").then(|| word.into()));
                outline.defines.insert(word.into());
            }
            _ => drop(locals.insert(word)),
        }
    }
    outline.needs.retain(|name| !locals.contains(name.as_str()));
    outline
}

fn of_java(words: &[&str], types: &[&str]) -> Outline {
    let mut outline = by_keywords(words, types, usize::MAX);
    for statement in words.split(|&word| word == ";") {
        match statement {
            ["package", name @ ..] => outline.package_depth = name.len().div_ceil(2),
            ["import", "static", package @ .., ".", _, ".", _]
            | ["import", package @ .., ".", _] => {
                outline.modules.push(package.concat().replace('.', "/"));
            }
            _ => {}
        }
    }
    outline
}

fn of_rust(words: &[&str]) -> Outline {
    let declarations = words.windows(3).filter(|it| it[0] == "mod" && it[2] == ";");
    Outline { modules: declarations.map(|it| it[1].into()).collect(), ..Outline::default() }
}

fn of_javascript(words: &[&str]) -> Outline {
    let named = words.windows(3).filter_map(|words| match words {
        ["require" | "import", "(", name] | ["from" | "import", name, _] => Some(name),
        _ => None,
    });
    let paths = named.map(|name| name.trim_matches(['"', '\''])).filter(|it| it.starts_with('.'));
    Outline { modules: paths.map(Into::into).collect(), ..Outline::default() }
}
