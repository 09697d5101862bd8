//! What holds for every command.

use std::collections::BTreeMap;

use clap::error::ErrorKind;
use clap::{Command, CommandFactory};

use super::Cli;

/// With every deferred subcommand built, which also runs clap's own checks on each.
fn built() -> Command {
    let mut root = Cli::command().disable_help_subcommand(true);
    root.build();
    root
}

#[test]
fn every_example_of_a_help_text_parses() {
    let root = built();
    for command in root.get_subcommands().chain([&root]) {
        let text = command.get_after_help().unwrap().to_string();
        let examples = text.strip_prefix("Examples:\n").unwrap().split("\n\n").next().unwrap();
        for example in examples.lines() {
            let words = shlex::split(example).unwrap();
            let words = words.iter().skip_while(|word| *word != "caseforge");
            let words = words.take_while(|word| !["|", "<", ">"].contains(&word.as_str()));
            if let Err(error) = Cli::command().try_get_matches_from(words) {
                assert_eq!(error.kind(), ErrorKind::DisplayHelp, "{example}\n{error}");
            }
        }
    }
}

#[test]
fn a_flag_has_one_letter_and_one_value_name_everywhere() {
    let (root, mut seen) = (built(), BTreeMap::new());
    for command in root.get_subcommands() {
        for option in command.get_arguments().filter(|argument| !argument.is_positional()) {
            let flag = option.get_long().unwrap();
            // `export` writes a folder, an archive or a file, and `statement` a file.
            if !matches!((command.get_name(), flag), ("export" | "statement", "output")) {
                let form = (option.get_short(), option.get_value_names());
                let first = seen.entry(flag).or_insert(form);
                assert_eq!(*first, form, "{} --{flag}", command.get_name());
            }
        }
    }
}

#[test]
fn only_commands_without_findings_lack_junit() {
    let root = built();
    let has_junit = |command: &&Command| command.get_arguments().any(|it| it.get_id() == "junit");
    let without: Vec<_> =
        root.get_subcommands().filter(|it| !has_junit(it)).map(Command::get_name).collect();
    assert_eq!(without.join(" "), "new list statement export import cache completions man schema");
}

#[test]
fn nothing_is_written_to_a_dash() {
    let mut refused = 0;
    for command in built().get_subcommands() {
        let flags = command.get_arguments().filter_map(|argument| argument.get_long());
        let written = ["output", "results", "junit", "html", "csv", "svg"];
        for flag in flags.filter(|flag| written.contains(flag)) {
            let words = ["caseforge", command.get_name(), &format!("--{flag}"), "-"];
            let error = Cli::command().try_get_matches_from(words).unwrap_err().to_string();
            assert!(error.contains("standard output"), "{words:?}: {error}");
            refused += 1;
        }
    }
    assert!(refused > 0);
    let error = Cli::command().try_get_matches_from(["caseforge", "new", "-"]).unwrap_err();
    assert!(error.to_string().contains("standard output"), "{error}");
}
