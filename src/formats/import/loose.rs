//! A folder of pairs, under any of the usual names.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use anyhow::{Result, bail, ensure};

use super::importer::Importer;
use super::names::{base, split_extension};
use super::notes::Change;
use crate::files::natural_order;
use crate::formats::earlier::MARKED_FILES;
use crate::formats::names::are_distinct;
use crate::formats::package::{Case, PackagedChecker, TestGroup, USUAL_GROUP};
use crate::problem::groups::group_in_name;
use crate::roles::{Checker, Comparison, Protocol, Task};
use crate::units::Size;

const INPUT_WORDS: [&str; 4] = ["in", "inp", "input", "inputs"];

/// Of two answers to one input, that with the earlier word is taken.
const ANSWER_WORDS: [&str; 8] =
    ["ans", "answer", "answers", "expected", "out", "output", "outputs", "sol"];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum FileRole {
    Input,
    Answer(usize),
}

/// The files under each case's name and [`pattern`].
type ByCase<'a> = BTreeMap<(String, String), Vec<(FileRole, &'a str)>>;

/// For a checker and for an interactor: testlib's call, and what people name the file.
const JURY: [(&str, &[&str]); 2] = [
    ("registerTestlibCmd", &["checker", "check", "chk", "spj"]),
    ("registerInteraction", &["interactor"]),
];

pub(super) fn read(importer: &mut Importer<'_>) -> Result<&'static str> {
    let tree = importer.tree;
    let (programs, data): (Vec<_>, Vec<_>) = (tree.below("").into_iter())
        .partition(|file| importer.languages.identify(Path::new(file), b"").is_ok());
    let files = by_case(&data, |file| tree.has(file));
    let has_answers = files.values().any(|files| {
        let is_input = |(role, _): &(FileRole, _)| *role == FileRole::Input;
        files.iter().any(is_input) && !files.iter().all(is_input)
    });
    let (mut cases, mut unanswered) = (Vec::new(), Vec::new());
    for ((name, _), mut files) in files {
        files.sort();
        if let [(FileRole::Input, first), (FileRole::Input, second), ..] = files[..] {
            let message = format!("this and {second} are both the input of the test {name}");
            bail!(tree.error(first, message).help("rename one of them, with its answer"));
        }
        let answer = files.iter().find(|(role, _)| *role != FileRole::Input);
        match (files[0], answer) {
            ((FileRole::Input, input), Some((_, answer))) => {
                cases.push(importer.case(&name, input, answer))
            }
            ((FileRole::Input, input), None) if has_answers => {
                tree.take(input);
                unanswered.push(input);
            }
            ((FileRole::Input, input), None) => cases.push(importer.case(&name, input, "")),
            _ => {}
        }
    }
    unanswered.sort_unstable();
    importer.note_all(Change::LeftOut, "inputs without an answer", &unanswered);
    cases.sort_by(|left, right| natural_order(left.name.as_ref(), right.name.as_ref()));
    name_after_own_folders(&mut cases);
    sort_into_groups(importer, cases);
    importer.set_limits(None, None, Size::default());
    read_jury(importer, &programs)?;
    let about = MARKED_FILES.iter().find_map(|file| importer.commented_about(file));
    importer.about = about.unwrap_or_default();
    Ok("pairs")
}

/// Takes a checker and an interactor, where their text shows how they are called.
fn read_jury(importer: &mut Importer<'_>, programs: &[&str]) -> Result<()> {
    let tree = importer.tree;
    let mut found = [Vec::new(), Vec::new()];
    for &path in programs {
        let text =
            String::from_utf8_lossy(&caseforge_validators::decode(&tree.peek(path)?)).into_owned();
        if let Some(role) = place_in_jury(path, &text)
            && found[role].iter().all(|(_, other)| *other != text)
        {
            found[role].push((path, text));
        }
    }
    let mut only = |found: &[(&str, String)]| {
        let path = match found {
            [] => return Ok(None),
            [(path, _)] => *path,
            [(first, _), (second, _), ..] => bail!(
                tree.error(first, format!("this and {second} may both decide verdicts"))
                    .help("keep only the right one in a copy of the folder")
            ),
        };
        let program = importer.needed_program(path)?;
        let mut signs = ["testlib.h", "INPUT OUTPUT ANSWER", JURY[0].0, JURY[1].0].into_iter();
        ensure!(
            signs.any(|sign| program.main.mentions(sign)),
            tree.error(path, "this may decide verdicts, and nothing says how it is called")
                .help("import the pairs without it, and then name it in problem.toml")
        );
        importer.note(Change::Assumed, format!("that {path} is called as testlib's are"));
        Ok(Some(PackagedChecker::new(program, Protocol::Testlib)))
    };
    let (checker, interactor) = (only(&found[0])?, only(&found[1])?);
    if checker.is_none() && interactor.is_none() {
        importer.note(Change::Assumed, "the checker `tokens`");
    } else if let Some(header) = tree.below("").into_iter().find(|it| base(it) == "testlib.h") {
        importer.copy(header, "testlib.h".into());
    }
    importer.package.task =
        Task::new(checker.map_or(Comparison::default().into(), Checker::Program), interactor);
    Ok(())
}

/// Which of [`JURY`] a source may be, by the one role that it registers with testlib or by its name.
fn place_in_jury(path: &str, text: &str) -> Option<usize> {
    let calls = [JURY[0].0, JURY[1].0, "registerValidation", "registerGen"];
    let made: Vec<_> = (0..calls.len()).filter(|&at| text.contains(calls[at])).collect();
    if let [only] = made[..] {
        return (only < JURY.len()).then_some(only);
    }
    let stem = split_extension(base(path)).0.to_lowercase();
    let is_named = |name: &&str| {
        // `spellcheck` is more likely a problem's name.
        let mut words = stem.split(|symbol: char| !symbol.is_alphabetic());
        words.any(|word| word == *name || *name != "check" && word.ends_with(name))
    };
    JURY.iter().position(|(_, names)| names.iter().any(is_named))
}

fn by_case<'a>(names: &[&'a str], exists: impl Fn(&str) -> bool) -> ByCase<'a> {
    let mut files = ByCase::new();
    let named = |file| role_of(file).map(|(role, name)| (role, name, pattern(file)));
    let roles: HashSet<_> = names.iter().filter_map(|&file| named(file)).collect();
    for &file in names {
        let answer = format!("{file}.a");
        let bare =
            || exists(&answer).then(|| (FileRole::Input, without_roles(file), pattern(&answer)));
        // `.dat` says little, so it is an input only where an answer has no other.
        let data = || {
            let (stem, extension) = split_extension(file);
            let (name, pattern) = (without_roles(stem), pattern(&format!("{stem}.in")));
            let has = |role| roles.contains(&(role, name.clone(), pattern.clone()));
            let is_answered = (0..=ANSWER_WORDS.len()).map(FileRole::Answer).any(has);
            (extension.eq_ignore_ascii_case("dat") && is_answered && !has(FileRole::Input))
                .then_some((FileRole::Input, name, pattern))
        };
        if let Some((role, name, pattern)) = named(file).or_else(bare).or_else(data) {
            files.entry((name, pattern)).or_default().push((role, file));
        }
    }
    join_lone_files(&mut files);
    files
}

/// Where a name tells its role, as `*/.` for both `in/1.txt` and `out/1.txt`. A folder may hold
/// several sets of tests with the same numbers, and this tells them apart.
fn pattern(file: &str) -> String {
    let file = file.strip_suffix(".a").map_or(file.into(), |stem| format!("{stem}.ans"));
    let pieces =
        file.as_bytes().chunk_by(|a, b| a.is_ascii_alphabetic() && b.is_ascii_alphabetic());
    let mark = |piece: &[u8]| match piece {
        [sign @ (b'/' | b'.')] => Some(char::from(*sign)),
        word => role_of_word(str::from_utf8(word).ok()?).map(|_| '*'),
    };
    // `expected_output` is one word.
    pieces.filter_map(mark).collect::<String>().replace("**", "*")
}

/// Gives `1.in` the answer `01.out` or `answers/1.txt`, where neither has a partner, no third name
/// is alike, and they are not the remains of two different sets.
fn join_lone_files(files: &mut ByCase<'_>) {
    let (mut alike, mut roles) = (HashMap::<_, Vec<_>>::new(), HashSet::new());
    for (key @ (name, pattern), own) in &*files {
        roles.extend(own.iter().map(|(role, _)| (pattern.clone(), *role == FileRole::Input)));
        let has_input = own.iter().any(|(role, _)| *role == FileRole::Input);
        if own.iter().all(|(role, _)| (*role == FileRole::Input) == has_input) {
            alike.entry(without_padding(name)).or_default().push((has_input, key.clone()));
        }
    }
    let is_set = |(_, pattern): &(_, String)| {
        [true, false].iter().all(|&role| roles.contains(&(pattern.clone(), role)))
    };
    for keys in alike.into_values() {
        if let [(true, input), (false, answer)] | [(false, answer), (true, input)] = &keys[..]
            && (input.1 == answer.1 || !is_set(input) || !is_set(answer))
        {
            let answers = files.remove(answer).unwrap_or_default();
            files.entry(input.clone()).or_default().extend(answers);
        }
    }
}

/// Without case too, since `SUM.INP` and `sum.out` are a pair on Windows.
fn without_padding(name: &str) -> Vec<u8> {
    let name = name.to_lowercase();
    let pieces = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit());
    let unpadded = pieces.flat_map(|piece| {
        let zeros = piece.iter().take_while(|&&byte| byte == b'0').count();
        &piece[zeros.min(piece.len() - 1)..]
    });
    unpadded.copied().collect()
}

/// Where each case has a folder of its own, as in `TEST01/SUM.INP`, that is its name and no group.
fn name_after_own_folders(cases: &mut [Case]) {
    let parts: Option<Vec<_>> = cases.iter().map(|case| case.name.rsplit_once('/')).collect();
    let Some(parts) = parts else { return };
    let folders: Vec<_> = parts.iter().map(|(folder, _)| folder.to_string()).collect();
    let is_one_name = parts.iter().all(|(_, own)| own.eq_ignore_ascii_case(parts[0].1));
    // `subtask1/1.in` and `subtask2/1.in` are the first cases of two groups.
    let is_numbered = parts.iter().any(|(_, own)| own.parse::<u32>().is_ok());
    let has_numbers = folders.iter().all(|it| it.ends_with(|last: char| last.is_ascii_digit()));
    if is_one_name && !is_numbered && has_numbers && are_distinct(&folders) {
        cases.iter_mut().zip(folders).for_each(|(case, folder)| case.name = folder);
    }
}

/// A folder is a group, and so is `GROUP` where all cases are named `GROUP-NN`.
fn sort_into_groups(importer: &mut Importer<'_>, cases: Vec<Case>) {
    let prefix = |case: &Case| group_in_name(base(&case.name)).map(str::to_owned);
    let all_have_prefixes = cases.iter().all(|case| prefix(case).is_some());
    let mut groups: Vec<(String, Vec<Case>)> = Vec::new();
    for case in cases {
        let is_sample = case
            .name
            .to_lowercase()
            .split('/')
            .filter_map(|part| part.split(|symbol: char| !symbol.is_alphabetic()).next())
            .any(|word| ["sample", "samples", "example", "examples"].contains(&word));
        let folder = case.name.rsplit_once('/').map(|(folder, _)| folder.to_owned());
        let group = folder.or(prefix(&case).filter(|_| all_have_prefixes));
        let (group, name) = (group.unwrap_or(USUAL_GROUP.into()), base(&case.name).into());
        let case = Case { name, ..case };
        match groups.iter_mut().rev().find(|(known, _)| *known == group) {
            _ if is_sample => importer.package.samples.push(case),
            Some((_, cases)) => cases.push(case),
            None => groups.push((group, vec![case])),
        }
    }
    for (name, cases) in groups {
        importer.add_group(TestGroup::plain(&name, cases));
    }
}

fn role_of_word(word: &str) -> Option<FileRole> {
    let place = |words: &[&str]| words.iter().position(|known| known.eq_ignore_ascii_case(word));
    place(&INPUT_WORDS).map(|_| FileRole::Input).or(place(&ANSWER_WORDS).map(FileRole::Answer))
}

/// What a file is, and the name of its case. The extension decides, or else the last telling word.
fn role_of(file: &str) -> Option<(FileRole, String)> {
    let (stem, extension) = split_extension(file);
    let polygon = (extension == "a").then_some(FileRole::Answer(ANSWER_WORDS.len()));
    if let Some(role) = role_of_word(extension).or(polygon) {
        return Some((role, without_roles(stem)));
    }
    // Tests of one subtask are numbered `1a`, `1b`, … in some contests.
    let is_number =
        match extension.trim_start_matches(|symbol: char| symbol.is_ascii_digit()).as_bytes() {
            [] => true,
            [b'a'..=b'z'] => extension.len() > 1 && extension != "7z",
            _ => false,
        };
    let stem =
        if extension.eq_ignore_ascii_case("txt") { stem } else { is_number.then_some(file)? };
    let role = stem.rsplit(|symbol: char| !symbol.is_alphabetic()).find_map(role_of_word)?;
    let (folder, own) = stem.split_at(stem.len() - base(stem).len());
    let pieces = own.as_bytes().chunk_by(|a, b| a.is_ascii_alphabetic() == b.is_ascii_alphabetic());
    let pieces = pieces.map(String::from_utf8_lossy).filter(|piece| role_of_word(piece).is_none());
    let own: String = pieces.collect();
    let own = Some(own.trim_matches(['.', '-', '_', ' '])).filter(|own| !own.is_empty());
    Some((role, without_roles(&format!("{folder}{}", own.unwrap_or("case")))))
}

/// Drops folders such as `input/`.
fn without_roles(name: &str) -> String {
    let folders = name.split('/').take(name.matches('/').count());
    let parts = folders.filter(|folder| role_of_word(folder).is_none()).chain([base(name)]);
    parts.collect::<Vec<_>>().join("/")
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The files of each case.
    fn cases<'a>(names: &[&'a str]) -> Vec<Vec<&'a str>> {
        let mut cases: Vec<Vec<_>> = by_case(names, |_| false)
            .into_values()
            .map(|own| own.into_iter().map(|(_, file)| file).collect())
            .collect();
        cases.sort();
        cases
    }

    #[test]
    fn a_number_may_end_in_a_letter() {
        let names = ["a.in.1a", "a.out.1a", "a.in.1b", "a.out.1b", "input.7z", "input.c"];
        assert_eq!(cases(&names), [["a.in.1a", "a.out.1a"], ["a.in.1b", "a.out.1b"]]);
    }

    #[test]
    fn the_remains_of_two_sets_are_no_pair() {
        let names = ["1.in", "2.in", "2.out", "answers/1.txt", "input/3.txt", "answers/3.txt"];
        assert_eq!(cases(&names).len(), 4);
        assert_eq!(cases(&["1.in", "answers/1.txt"]).len(), 1);
    }

    #[test]
    fn padding_is_overlooked_only_where_no_doubt_is_left() {
        assert_eq!(
            cases(&["1.in", "01.out", "10.in", "010.out"]),
            [["1.in", "01.out"], ["10.in", "010.out"]]
        );
        assert_eq!(cases(&["1.in", "1.out", "01.out"]), [&["01.out"][..], &["1.in", "1.out"]]);
        assert_eq!(cases(&["1.in", "01.out", "001.out"]).len(), 3);
    }
}
