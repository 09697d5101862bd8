//! Runs the commands of README.md and docs/, each page as one script in a folder of its own.
//!
//! An `sh` block must succeed, and write nothing to standard error. In a `console` block each
//! command follows `$ `, may exit with 1, and must print the lines below it, both streams
//! together. `…` stands for any text within a line, and alone on a line for any lines.

use std::fs;
use std::path::Path;

use rayon::prelude::*;
use serde_json::Value;

use crate::scratch::{Run, Scratch, testdata};

/// The first block of this page makes the files that the examples of every page use.
const FIRST_PAGE: &str = "docs/commands.md";

const PAGES_LEFT_OUT: [(&str, &str); 4] = [
    ("docs/cluster.md", "it needs a cluster; see the tests `shards` and `slurm`"),
    ("docs/developing.md", "it runs the tests and the fuzzers"),
    ("docs/install.md", "it installs the program"),
    ("docs/performance.md", "it runs the benchmarks"),
];

/// A block is left out if one of these is a word of it.
const WORDS_LEFT_OUT: [(&str, &str); 3] = [
    ("cargo", "it builds the program that is under test"),
    (".ci/run", "it runs this test"),
    ("sudo", "it changes the machine"),
];

/// Parts the output of one step from that of the next.
const SEPARATOR: char = '\x1E';

pub(crate) struct Page {
    pub(crate) name: String,
    text: String,
}

struct Step {
    command: String,
    /// What a command of a `console` block prints.
    expected: Option<Vec<String>>,
}

pub(crate) fn pages() -> Vec<Page> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let files = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().file_name());
    let names = files.map(|file| format!("docs/{}", file.display())).chain(["README.md".into()]);
    let page = |name| Page { text: fs::read_to_string(root.join(&name)).unwrap(), name };
    names.filter(|name| name.ends_with(".md")).map(page).collect()
}

impl Page {
    /// The language and the text of each fenced block.
    pub(crate) fn blocks(&self) -> impl Iterator<Item = (&str, &str)> {
        self.text.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap())
    }

    fn steps(&self) -> Vec<Step> {
        let mut steps = Vec::new();
        for (language, text) in self.blocks() {
            let is_misnamed = ["bash", "shell", "zsh", "shell-session"].contains(&language);
            assert!(!is_misnamed, "{}: mark commands as `sh` or `console`", self.name);
            if !["sh", "console"].contains(&language) {
                continue;
            }
            let page = PAGES_LEFT_OUT.iter().find(|(name, _)| *name == self.name);
            let has = |word| text.split_whitespace().any(|it| it == word);
            if let Some((_, why)) = page.or(WORDS_LEFT_OUT.iter().find(|(word, _)| has(*word))) {
                println!("{}: not run, as {why}:\n{text}", self.name);
            } else if language == "sh" {
                steps.push(Step { command: text.into(), expected: None });
            } else {
                assert!(text.starts_with("$ "), "{}: no command starts\n{text}", self.name);
                steps.extend(text[2..].split("\n$ ").map(|step| {
                    let mut lines = step.trim_end().lines().map(String::from);
                    Step { command: lines.next().unwrap(), expected: Some(lines.collect()) }
                }));
            }
        }
        steps
    }
}

impl Step {
    fn script(&self) -> String {
        let ending = if self.expected.is_some() { "2>&1 || [ $? = 1 ]" } else { "" };
        format!("printf '{SEPARATOR}'\n{{\n{}\n}} {ending}\n", self.command)
    }
}

/// Whether `found` fits `pattern`, in which `is_gap` marks what stands for any number of items.
fn fits<T>(
    pattern: &[T],
    found: &[T],
    is_gap: &impl Fn(&T) -> bool,
    same: &impl Fn(&T, &T) -> bool,
) -> bool {
    match pattern {
        [] => found.is_empty(),
        [first, rest @ ..] if is_gap(first) => {
            (0..=found.len()).any(|skipped| fits(rest, &found[skipped..], is_gap, same))
        }
        [first, rest @ ..] => {
            found.first().is_some_and(|item| same(first, item))
                && fits(rest, &found[1..], is_gap, same)
        }
    }
}

fn is_as_shown(expected: &[String], printed: &str) -> bool {
    // The width of a column follows its figures, so a line with a gap is held to its words only.
    let letters = |line: &str| line.chars().filter(|it| *it != ' ').collect::<Vec<_>>();
    let same = |shown: &String, line: &String| match shown.contains('…') {
        true => fits(&letters(shown), &letters(line), &|it| *it == '…', &char::eq),
        false => shown == line,
    };
    let lines: Vec<_> = printed.trim_end().lines().map(String::from).collect();
    fits(expected, &lines, &|line| line == "…", &same)
}

/// Runs `steps` after `setup`, and says what went otherwise than they show.
fn faults(setup: &str, steps: &[Step]) -> Vec<String> {
    let scratch = Scratch::new();
    let script: String = steps.iter().map(Step::script).collect();
    let mut shell = scratch.shell(&format!("cp -R \"$TESTDATA\" testdata\n{setup}\n{script}"));
    shell.env("TESTDATA", testdata()).env("COLUMNS", "100");
    let run = Run::of(&mut shell, "");
    let outputs: Vec<_> = steps.iter().zip(run.stdout.split(SEPARATOR).skip(1)).collect();
    let differs = |(step, printed): &&(&Step, &str)| {
        step.expected.as_ref().is_some_and(|expected| !is_as_shown(expected, printed))
    };
    let said = |(step, printed): &(&Step, &str)| format!("$ {}\n{printed}", step.command);
    let mut faults: Vec<_> = outputs.iter().filter(differs).map(said).collect();
    if run.status != Some(0) || !run.stderr.is_empty() || outputs.len() < steps.len() {
        let last = outputs.last().map(said).unwrap_or_default();
        faults.push(format!("it ended with {:?} after\n{last}{}", run.status, run.stderr));
    }
    faults
}

#[test]
#[ignore = "needs g++, python3 and perl"]
fn every_page_works_as_printed() {
    let mut scripts: Vec<_> = pages().into_iter().map(|page| (page.steps(), page.name)).collect();
    let (first, _) = scripts.iter_mut().find(|(_, name)| name == FIRST_PAGE).unwrap();
    let setup = first.remove(0).command;
    scripts.retain(|(steps, _)| !steps.is_empty());
    let faults: Vec<_> = scripts
        .par_iter()
        .flat_map_iter(|(steps, name)| {
            faults(&setup, steps).into_iter().map(move |fault| format!("{name}: {fault}"))
        })
        .collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn a_page_that_is_untrue_fails() {
    let count =
        |text: &str| faults("", &Page { name: "p".into(), text: text.into() }.steps()).len();
    assert_eq!(count("```console\n$ seq 8 12; false\n8\n…\n1…2\n```\n```sh\ncargo x\n```"), 0);
    for untrue in [
        "```sh\nfalse\ntrue\n```",
        "```sh\necho warning >&2\n```",
        "```console\n$ (exit 2)\n```",
        "```console\n$ seq 3\n1\n2\n```",
        "```console\n$ seq 3\n…\n4…\n```",
    ] {
        assert_eq!(count(untrue), 1, "{untrue}");
    }
}

#[test]
fn every_link_leads_somewhere_and_the_readme_lists_every_page() {
    let (root, pages) = (Path::new(env!("CARGO_MANIFEST_DIR")), pages());
    let readme = pages.iter().find(|page| page.name == "README.md").unwrap();
    for page in &pages {
        let is_listed = readme.text.contains(&format!("]({})", page.name));
        assert!(is_listed || page.name == readme.name, "README.md lacks {}", page.name);
        let prose = page.text.split('`').step_by(2).collect::<String>();
        let links = prose.split("](").skip(1).map(|rest| rest.split_once(')').unwrap().0);
        for link in links.filter(|link| !link.contains("://")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let own = root.join(&page.name);
            let target = if file.is_empty() { own } else { own.with_file_name(file) };
            assert!(target.exists(), "{}: {link}", page.name);
            let is_found =
                || fs::read_to_string(&target).unwrap().lines().any(|it| anchor(it) == heading);
            assert!(heading.is_empty() || is_found(), "{}: {link}", page.name);
        }
    }
}

/// What GitHub makes of a line that is a heading.
fn anchor(line: &str) -> String {
    let title = line.strip_prefix('#').unwrap_or_default().trim_start_matches(['#', ' ']);
    let kept = title.chars().filter(|it| it.is_alphanumeric() || " -_".contains(*it));
    kept.collect::<String>().to_lowercase().replace(' ', "-")
}

#[test]
fn the_workflow_reports_every_problem_and_fails_if_one_does() {
    let page = pages().into_iter().find(|page| page.name == "docs/ci.md").unwrap();
    let workflow: Value = serde_saphyr::from_str(page.blocks().next().unwrap().1).unwrap();
    let script = workflow["jobs"]["audit"]["steps"][3]["run"].as_str().unwrap();
    let scratch = crate::audit::sum();
    scratch.write("p/samples/1.in", "1 2\n");
    scratch.write("p/samples/1.out", "3\n");
    scratch.run("new problems/b --from p").exits(0);
    Run::of(&mut scratch.shell(script), "").exits(0);
    scratch.run("new problems/a --from p").exits(0);
    scratch.write("problems/a/samples/1.out", "0\n");
    fs::remove_dir_all(scratch.path("reports")).unwrap();
    Run::of(&mut scratch.shell(script), "").exits(1);
    assert_eq!(scratch.names("reports"), ["audit.html", "audit.xml"]);
    let report = scratch.read("reports/audit.xml");
    assert!(report.contains("\"audit problems/a\"") && report.contains("\"audit problems/b\""));
}
