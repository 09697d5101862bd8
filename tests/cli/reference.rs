//! What the binary prints about itself: completions, the man page and the schema.

use std::fs;

use crate::manual::pages;
use crate::scratch::{Run, Scratch, testdata};

/// `script` prints what a shell offers for the last word of a line.
fn completes(script: impl Fn(&str) -> String) {
    let table: [(_, &[_]); 5] = [
        ("g", &["gen", "grade"]),
        ("grade p --base", &["--baseline"]),
        ("gen p --no", &["--no-isolation"]),
        ("merge --no", &[]),
        ("export p --to d", &["dmoj", "domjudge"]),
    ];
    for (line, expected) in table {
        let run = Run::of(&mut Scratch::new().shell(&script(line)), "").exits(0);
        let mut offered: Vec<_> = run.stdout.split_whitespace().collect();
        offered.sort_unstable();
        assert_eq!(offered, expected, "{line}");
    }
}

#[test]
fn bash_completes_commands_their_own_options_and_values() {
    completes(|line| {
        format!(
            "caseforge completions bash > script; . ./script; set +e
             COMP_WORDS=(caseforge {line}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
             _caseforge caseforge \"${{COMP_WORDS[COMP_CWORD]}}\" \"${{COMP_WORDS[COMP_CWORD - 1]}}\"
             echo \"${{COMPREPLY[*]}}\""
        )
    });
}

#[test]
#[ignore = "needs fish"]
fn fish_completes_commands_their_own_options_and_values() {
    completes(|line| {
        format!(
            "caseforge completions fish > script
             fish --no-config -c 'source script; complete -C \"caseforge {line}\"' | cut -f1"
        )
    });
}

#[test]
#[ignore = "needs zsh"]
fn zsh_completes_commands_their_own_options_and_values() {
    // zsh completes only in its line editor, so the line is typed into a terminal.
    // Ctrl-T then writes down what completion adds to it, and leaves.
    let setup = "fpath=($PWD $fpath); autoload -U compinit; compinit -u -D
        insert-all() { _main_complete; compstate[insert]=all }
        zle -C insert-all complete-word insert-all
        offer() {
            local typed=$BUFFER; zle insert-all
            [[ $BUFFER == $typed ]] || print -r -- ${${BUFFER#${typed% *}}%=*} > offered; exit
        }
        zle -N offer; bindkey ^T offer
        zle-line-init() { print editing }; zle -N zle-line-init";
    completes(|line| {
        format!(
            "caseforge completions zsh > _caseforge; echo '{setup}' > .zshrc; : > offered
             ZDOTDIR=$PWD TERM=xterm timeout 60 zsh -f -c '
                 zmodload zsh/zpty; zpty shell zsh -d -i; zpty -r shell seen \"*editing*\"
                 zpty -w -n shell \"caseforge {line}\x14\"; zpty -r shell > /dev/null; true'
             cat offered"
        )
    });
}

#[test]
fn every_shell_gets_the_options_of_the_subcommands() {
    let scratch = Scratch::new();
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        let script = scratch.run(&format!("completions {shell}")).exits(0).prints("baseline");
        assert_eq!(
            scratch.run(&format!("completions {shell} --json")).json()["output"],
            script.stdout
        );
    }
}

#[test]
#[ignore = "needs man and groff"]
fn the_man_page_renders_cleanly_with_every_command_and_option() {
    let scratch = Scratch::new();
    let mut man = scratch.shell("caseforge man > caseforge.1; man --warnings -l caseforge.1");
    let page = Run::of(man.env("MANWIDTH", "200").env("LC_ALL", "C.UTF-8"), "").exits(0);
    assert_eq!(page.stderr, "");
    let overview = scratch.run("-h").stdout;
    let commands = overview.lines().skip_while(|line| *line != "Commands:").skip(1);
    let commands = commands.map_while(|line| line.split_whitespace().next());
    let (common, rest) = page.stdout.split_once("\nCOMMANDS\n").unwrap();
    let sections: Vec<_> = rest.split("\n   caseforge ").collect();
    let commands: Vec<_> = commands.filter(|name| *name != "help").collect();
    assert_eq!(sections.len(), commands.len());
    for (name, section) in commands.into_iter().zip(sections) {
        assert!(section.contains(&format!("  caseforge {name}")), "{name} has no example");
        let help = scratch.run(&format!("{name} -h")).exits(0).stdout;
        for flag in help.split([' ', '\n', ';', ',']).filter(|word| word.starts_with("--")) {
            assert!(section.contains(flag) || common.contains(flag), "{name} {flag}");
        }
    }
}

const HEAD: &str = "format = 1\nname = 'P'\n";

/// Holds a `problem.toml` against the printed schema, with a validator that is not ours.
fn held_against_the_schema(scratch: &Scratch, manifests: &[String]) -> Run {
    let mut script = "caseforge schema > schema.json; jsonschema schema.json".to_owned();
    for (index, text) in manifests.iter().enumerate() {
        let json: serde_json::Value = toml::from_str(text).unwrap();
        scratch.write(format!("{index}.json"), json.to_string());
        script += &format!(" -i {index}.json");
    }
    Run::of(&mut scratch.shell(&script), "")
}

#[test]
#[ignore = "needs jsonschema"]
fn the_schema_accepts_the_manifests_of_the_examples_and_the_docs() {
    let folders = fs::read_dir(testdata()).unwrap().map(|entry| entry.unwrap().path());
    let mut manifests: Vec<_> =
        folders.map(|folder| fs::read_to_string(folder.join("problem.toml")).unwrap()).collect();
    let examples = manifests.len();
    for page in pages() {
        manifests.extend(page.blocks().filter_map(|(language, text)| match language {
            // Those pages show the user's settings, and a contest's.
            _ if ["docs/isolation.md", "docs/contests.md"].contains(&&*page.name) => None,
            "toml" if text.starts_with("format") => Some(text.into()),
            "toml" if page.name != "docs/languages.md" => Some(format!("{HEAD}{text}")),
            _ => Some(text.split_once("cat > problem.toml <<'END'")?.1.split_once("END")?.0.into()),
        }));
    }
    assert!(examples > 0 && manifests.len() > examples);
    held_against_the_schema(&Scratch::new(), &manifests).exits(0);
}

#[test]
#[ignore = "needs jsonschema"]
fn the_schema_and_the_parser_agree() {
    let scratch = Scratch::with(&[("p/c.py", "")]);
    let sound = [
        "time_limit = 2\nmemory_limit = 256\ntool_time_limit = '1m'",
        "interactor = { program = 'c.py', protocol = 'kattis', groups.sample.max_points = 0 }",
        "checker = { program = 'c.py', protocol = 'cms' }\nlanguages.python.time_factor = 2",
        "group = [{ name = 'a', points = 1.5, scoring = 'sum', depends_on = ['sample'] }]",
    ];
    let faulty = [
        "timelimit = '1s'",
        "time_limit = true",
        "checker = { path = 'c.py' }",
        "checker = { program = 'c.py', protocol = 'dmoj' }",
        "languages.python.run = ['x']",
        "validators = 'c.py'",
        "group = [{ points = 1 }]",
        "group = [{ name = 'a', points = -1 }]",
        "group = [{ name = 'a', cases = [{ run = 'spec', count = 0 }] }]",
        "group = [{ name = 'a', cases = [{ run = 'spec', repeat = 2 }] }]",
    ];
    let manifests = sound.iter().chain(&faulty).map(|rest| format!("{HEAD}{rest}"));
    let headless = ["format = 1", "format = 2\nname = 'P'"].map(String::from);
    for (index, text) in manifests.chain(headless).enumerate() {
        let is_faulty = i32::from(index >= sound.len());
        scratch.write("p/problem.toml", &text);
        assert_eq!(scratch.run("list p").status, Some(2 * is_faulty), "{text}");
        held_against_the_schema(&scratch, &[text]).exits(is_faulty);
    }
}
