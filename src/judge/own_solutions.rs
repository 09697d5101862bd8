//! Tells the solutions in a problem's `solutions/` from the headers and modules that they use.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::files;
use crate::problem::{OnDisk, Problem};
use crate::roles;
use crate::run::{Language, Languages, Source, tokens};
use crate::run::{Outline, Syntax, is_includable};

/// The files of `folder`, which is the problem's `solutions/`, in natural order and without helpers.
///
/// A helper is a header, or a file that another includes or imports and that is no program by
/// itself. Other files in no known language are kept, for the caller to report.
pub(crate) fn own_solutions(
    problem: &Problem,
    folder: &OnDisk,
    languages: &Languages,
) -> Result<Vec<PathBuf>> {
    let reference = problem.reference_path();
    let users = folder.files().chain(reference.map(Path::to_owned));
    let mut used = roles::companions(users, folder.root());
    if let Some(reference) = reference.and_then(|path| path.canonicalize().ok()) {
        used.remove(&reference);
    }
    let mut solutions = Vec::new();
    for path in folder.files() {
        let is_used = path.canonicalize().is_ok_and(|real| used.contains(&real));
        let is_helper = match languages.identify(&path, &files::read(&path)?).map(Language::syntax)
        {
            Ok(syntax) if is_used => !is_program(&roles::gather(&path, folder.root())?, syntax),
            Ok(_) => false,
            Err(_) => is_used || is_includable(&path),
        };
        if !is_helper {
            solutions.push(path);
        }
    }
    Ok(solutions)
}

pub(super) fn is_program(sources: &Source, syntax: Syntax) -> bool {
    if !tokens::knows(syntax) {
        return Outline::of(sources.main.name.as_ref(), &sources.main.text).is_program;
    }
    let texts: Vec<_> = sources.files().map(|file| String::from_utf8_lossy(&file.text)).collect();
    if syntax == Syntax::Python {
        return runs_as_script(&texts);
    }
    texts.iter().any(|text| {
        let tokens = tokens::split(text, syntax);
        let words: Vec<_> = tokens.iter().map(|token| &text[token.span.clone()]).collect();
        words.windows(2).any(|pair| pair == ["main", "("])
    })
}

/// Stand for the code outside any function: that which always runs, and that which a test of
/// `__name__` guards.
const TOP_LEVEL: &str = "<module>";
const GUARDED: &str = "<main>";

/// Whether running the first module prints, or reads input under its `__main__` guard.
/// A library may well read all of the input when it is imported.
fn runs_as_script(modules: &[impl AsRef<str>]) -> bool {
    let mut mentions: HashMap<&str, Vec<&str>> = HashMap::new();
    for (number, module) in modules.iter().enumerate() {
        for (owner, words) in statements(module.as_ref()) {
            if owner != GUARDED || number == 0 {
                mentions.entry(owner).or_default().extend(words);
            }
        }
    }
    let reaches = |start: &'static str, wanted: &[&str]| {
        let (mut seen, mut stack) = (HashSet::from([start]), vec![start]);
        while let Some(name) = stack.pop() {
            let mentioned = mentions.get(name).into_iter().flatten().copied();
            stack.extend(mentioned.filter(|&word| seen.insert(word)));
        }
        wanted.iter().any(|name| seen.contains(name))
    };
    let output = ["print", "pprint", "write", "writelines"];
    reaches(TOP_LEVEL, &output)
        || reaches(GUARDED, &output)
        || reaches(GUARDED, &["input", "stdin", "open"])
}

/// The tokens of each Python statement, with the name whose use makes the statement run.
fn statements(text: &str) -> Vec<(&str, Vec<&str>)> {
    let tokens = tokens::split(text, Syntax::Python);
    let mut found = Vec::new();
    // The enclosing blocks: each one's indentation, its name, and the owner of its statements.
    let mut blocks: Vec<(usize, &str, &str)> = Vec::new();
    for line in tokens.split(|token| &text[token.span.clone()] == "\n") {
        let Some(first) = line.first() else { continue };
        let indent = text[..first.span.start].rsplit('\n').next().map_or(0, str::len);
        blocks.retain(|&(outer, ..)| outer < indent);
        let (_, block, mut owner) = blocks.last().copied().unwrap_or((0, TOP_LEVEL, TOP_LEVEL));
        let words: Vec<_> = line.iter().map(|token| &text[token.span.clone()]).collect();
        let opened = match words[..] {
            ["def", "__init__", ..] => Some((block, block)),
            ["def", name, ..] | ["async", "def", name, ..] => Some((name, name)),
            ["class", name, ..] => Some((name, owner)),
            ["if", ..] if words.contains(&"__name__") => Some((GUARDED, GUARDED)),
            _ => None,
        };
        if let Some((name, inner)) = opened {
            blocks.push((indent, name, inner));
            owner = inner;
        }
        for statement in words.split(|&word| word == ";") {
            match statement {
                ["import" | "from" | "class", ..] => {}
                // An alias, as in `out = sys.stdout.write`, runs nothing yet.
                [name, "=", value @ ..] | [_, ".", name, "=", value @ ..]
                    if value.first() == Some(&"lambda") || !value.contains(&"(") =>
                {
                    found.push((*name, value.to_vec()));
                }
                _ => found.push((owner, statement.to_vec())),
            }
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_program_of(syntax: Syntax, main: &str, companion: &str) -> bool {
        let companions = vec![Source::alone("companion", companion).main];
        is_program(&Source { companions, ..Source::alone("main", main) }, syntax)
    }

    #[test]
    fn a_python_module_is_a_program_if_running_it_answers() {
        let shared =
            "def run(f):\n    print(f(input()))\nif __name__ == '__main__':\n    run(int)\n";
        let programs = [
            "print(0)",
            "def solve(a): return a\nfor line in open(0):\n    print(solve(line))\n",
            "def main():\n    print(input())\n\nmain()\n",
            "def main():\r\n    print(input())\r\n\r\nif __name__ == '__main__':\r\n    main()\r\n",
            "if __name__ == '__main__': 1 // int(input())",
            "import sys; out = sys.stdout.write; out('1')",
            "import threading\ndef main(): print(1)\nthreading.Thread(target=main).start()",
            "class S:\n    def __init__(self):\n        print(1)\nS()",
            "class S:\n    def go(self):\n        print(1)\nS().go()",
            "from shared import run\nrun(len)",
        ];
        let libraries = [
            "",
            "'''print(1)'''\n# print(2)\nMOD = 10**9 + 7\ndef show(x):\n    print(x)\n",
            "import sys\nsys.setrecursionlimit(9999)\nout = sys.stdout.write\nsay = lambda x: print(x)",
            "import sys\nwords = iter(sys.stdin.read().split())\n",
            "f = [1] * 9\nfor i in range(1, 9):\n    f[i] = f[i - 1] * i\n",
            "class Out:\n    def show(self):\n        print(1)\nout = Out()\n",
            "def one(): return 1\nif __name__ == '__main__':\n    assert one() == 1\n",
            "from shared import run\nfrom pprint import pprint\n",
        ];
        for text in programs {
            assert!(is_program_of(Syntax::Python, text, shared), "{text}");
        }
        for text in libraries {
            assert!(!is_program_of(Syntax::Python, text, shared), "{text}");
        }
    }

    #[test]
    fn a_c_file_is_a_program_if_it_has_or_includes_main() {
        assert!(is_program_of(Syntax::Cpp, "signed main () {}", ""));
        assert!(is_program_of(Syntax::C, "#include \"companion\"\n", "main(){}"));
        assert!(!is_program_of(Syntax::C, "// int main() {}\nint domain(void);", "\"main()\""));
    }
}
