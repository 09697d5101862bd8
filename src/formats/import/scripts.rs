//! The `build` and `run` scripts of a Kattis program. caseforge runs neither, so it takes only a
//! program whose scripts do what it would do itself.

use crate::run::SourceFile;

pub(super) const SCRIPTS: [&str; 2] = ["build", "run"];
/// Commands that make no difference to what a program does.
const CHORES: [&str; 6] = ["set", "cd", "chmod", "mv", "cp", "ln"];
/// Commands by which a script finds its own folder.
const LOCATORS: [&str; 5] = ["dirname", "cd", "pwd", "readlink", "realpath"];
const COMPILERS: [&str; 8] = ["cc", "c++", "gcc", "g++", "clang", "clang++", "rustc", "javac"];
const INTERPRETERS: [&str; 4] = ["python", "python3", "pypy3", "java"];
/// The ways to hand on one's own arguments.
const SAME_ARGUMENTS: [&[&str]; 3] = [&["$@"], &["$*"], &["${@}"]];

/// The first command of a script that does more than compile the `files`, or start the program.
pub(super) fn unusual_line(script: &SourceFile, files: &[SourceFile]) -> Option<String> {
    if !SCRIPTS.contains(&&*script.name) {
        return None;
    }
    // A binary is left from an earlier build.
    let text = str::from_utf8(&script.text).ok()?.replace("\\\n", " ");
    let mut lines =
        text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
    let mut has_started = false;
    let mut is_plain = |command: &str| {
        let words = shlex::split(command).unwrap_or_default();
        let words: Vec<_> = words.iter().map(String::as_str).collect();
        let is_chore = match words[..] {
            [only] if only.contains('=') => true,
            ["set", "--", ..] | [] => false,
            [first, ..] => CHORES.contains(&first),
        };
        match words[..] {
            ["cd", _, "||", "exit"] | ["cd", _, "||", "exit", _] => !has_started,
            _ if command.contains(['|', ';', '<', '>']) => false,
            ["exit", ..] if script.name == "build" => true,
            _ if script.name == "build" => is_chore || is_plain_build(&words, files),
            // The last command's status is the verdict.
            ["exit"] | ["exit", "$?"] => has_started,
            ["exit", ..] => false,
            _ if has_started => false,
            _ => {
                has_started = !is_chore;
                is_chore || is_plain_run(&words)
            }
        }
    };
    lines.find(|line| !with_dots(line).split("&&").all(&mut is_plain)).map(Into::into)
}

/// The ways to name the script's own folder each become a dot.
fn with_dots(line: &str) -> String {
    let pieces = line.split('`').enumerate();
    let mut line: String =
        pieces.map(|(at, it)| if at % 2 == 1 { format!("$({it})") } else { it.into() }).collect();
    let locates =
        |command: &str| command.split_whitespace().next().is_some_and(|it| LOCATORS.contains(&it));
    while let Some(start) = line.rfind("$(")
        && let Some(length) = line[start..].find(')')
        && line[start + 2..start + length].split("&&").flat_map(|it| it.split(';')).all(locates)
    {
        line.replace_range(start..=start + length, ".");
    }
    line
}

fn is_plain_build(words: &[&str], files: &[SourceFile]) -> bool {
    let is_used = |name: &str| {
        let sources = files.iter().filter(|file| !SCRIPTS.contains(&&*file.name));
        let is_gap = |byte: &u8| !byte.is_ascii_alphanumeric() && *byte != b'_';
        let mut names = sources.flat_map(|file| file.text.split(is_gap));
        names.any(|own| own == name.as_bytes() || name == "NDEBUG" && own == b"assert")
    };
    let changes_code = |(at, word): (usize, &&str)| match word.split_at_checked(2) {
        Some(("-D" | "-U", rest)) => {
            let definition = if rest.is_empty() { words.get(at + 1).unwrap_or(&"") } else { rest };
            definition.split(['=', '(']).next().is_some_and(is_used)
        }
        _ => word.starts_with("-include"),
    };
    words.first().is_some_and(|first| COMPILERS.contains(first))
        && !words.iter().enumerate().any(changes_code)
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
