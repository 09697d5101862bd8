//! The `build` and `run` scripts of a Kattis program. caseforge runs neither, so it takes only a
//! program whose scripts do what it would do itself.

use crate::run::SourceFile;

/// Commands that make no difference to what a program does.
const CHORES: [&str; 7] = ["set", "cd", "chmod", "exit", "mv", "cp", "ln"];
const COMPILERS: [&str; 8] = ["cc", "c++", "gcc", "g++", "clang", "clang++", "rustc", "javac"];
const INTERPRETERS: [&str; 4] = ["python", "python3", "pypy3", "java"];
/// The ways to hand on one's own arguments.
const SAME_ARGUMENTS: [&[&str]; 3] = [&["$@"], &["$*"], &["${@}"]];

/// The first line of a script that does more than compile the sources, or start the program.
pub(super) fn unusual_line(file: &SourceFile) -> Option<String> {
    let is_plain = match &*file.name {
        "build" => is_plain_build,
        "run" => is_plain_run,
        _ => return None,
    };
    // A binary is left from an earlier build.
    let text = str::from_utf8(&file.text).ok()?.replace("\\\n", " ");
    let lines =
        text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
    let mut commands = lines.flat_map(|line| line.split("&&"));
    let unusual = commands.find(|command| {
        let words = words(command);
        let words: Vec<_> = words.iter().map(String::as_str).collect();
        let is_chore = match words[..] {
            [only] if only.contains('=') => true,
            _ => {
                words.first().is_some_and(|first| CHORES.contains(first))
                    && !words.starts_with(&["set", "--"])
            }
        };
        command.contains(['|', ';', '<', '>']) || !is_chore && !is_plain(&words)
    });
    unusual.map(Into::into)
}

/// The ways to name the script's own folder each become a dot.
fn words(command: &str) -> Vec<String> {
    let mut command = command.replace("\"$0\"", "$0");
    for folder in ["$(dirname $0)", "`dirname $0`"] {
        command = command.replace(folder, ".");
    }
    shlex::split(&command).unwrap_or_default()
}

fn is_plain_build(words: &[&str]) -> bool {
    let changes_code = |word: &&str| ["-D", "-U", "-include"].iter().any(|it| word.starts_with(it));
    words.first().is_some_and(|first| COMPILERS.contains(first)) && !words.iter().any(changes_code)
}

fn is_plain_run(words: &[&str]) -> bool {
    let words = words.strip_prefix(&["exec"]).unwrap_or(words);
    let is_interpreted = words.first().is_some_and(|first| INTERPRETERS.contains(first));
    let mut rest = words.iter().skip(usize::from(is_interpreted));
    let program = rest.find(|word| !word.starts_with('-'));
    let arguments: Vec<_> = rest.copied().collect();
    let is_numbered = arguments.iter().zip(1..).all(|(word, number)| *word == format!("${number}"));
    program.is_some() && (is_numbered || SAME_ARGUMENTS.contains(&&arguments[..]))
}
