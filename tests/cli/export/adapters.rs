//! Adapted and generated programs, called as each judge's specification says.

use std::fs;

use caseforge_validators::Checker;
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use super::{MODERN, assert_has, assert_refused, export, run_other, typed_problem};
use crate::scratch::{Run, Scratch};

/// Each reads a number. It is right if it is the answer, earns 1 of 4 points if it is the input,
/// makes the program fail if it is 0, and is else wrong. With the argument `talk`, the number is
/// the reply to the input.
const JURIES: [(&str, &str, &str); 4] = [
    (
        "testlib",
        "j.cpp",
        r#"#include "shared.h"
int main(int count, char** words) {
    int input = read(words[1]), answer = read(words[3]), got;
    if (words[count - 1] == TALK) std::cout << input << std::endl, std::cin >> got; else got = read(words[2]);
    if (got == 0) _exit(3);
    if (got == input) std::cerr << "points 1 close\n", std::exit(7);
    if (got != answer) return 1;
}"#,
    ),
    (
        "kattis",
        "j.cpp",
        r#"#include "shared.h"
std::ofstream score;
int main(int count, char** words) {
    int input = read(words[1]), answer = read(words[2]), got;
    if (words[count - 1] == TALK) std::cout << input << std::endl;
    std::cin >> got;
    if (got == input) score.open(words[3] + std::string("score.txt")), score << 1;
    return got == 0 ? 0 : got == answer || got == input ? 42 : 43;
}"#,
    ),
    (
        "testlib",
        "j.py",
        r#"import sys
from shared import read
given, answer = read(1), read(3)
got = int(input(f"{given}\n")) if sys.argv[-1] == '''talk''' else read(2)
if got == given:
    print("points 1 close", file=sys.stderr)
    sys.exit(7)
if got // got and got != answer:
    sys.exit("wrong")
"#,
    ),
    (
        "kattis",
        "j.py",
        r#"import os, sys
from shared import read
given, answer = read(1), read(2)
got = int(input(f"{given}\n" if sys.argv[-1] == "talk" else ""))
if got == given:
    score = open(sys.argv[3] + "score.txt", "w")
    score.write("1")
os._exit(0 if got == 0 else 42 if got in (given, answer) else 43)
"#,
    ),
];

const SHARED_HEADER: &str = "#pragma once\n#include <fstream>\n#include <iostream>\n#include <unistd.h>\n\
    const std::string TALK = \"talk\";\n\
    int read(const char* path) { int number = -1; std::ifstream(path) >> number; return number; }\n";
const SHARED_MODULE: &str =
    "import sys\ndef read(place):\n    return int(open(sys.argv[place]).read() or -1)\n";

/// A problem whose one case, of 8 points, has the input 5 and the answer 50.
fn problem_of(roles: &str) -> Scratch {
    let scratch = typed_problem(roles, "[[group]]\nname = \"g\"\npoints = 8\ncases = [\"c/\"]\n");
    for (name, text) in [
        ("input.txt", "5\n"),
        ("answer", "50\n"),
        ("p/shared.h", SHARED_HEADER),
        ("p/shared.py", SHARED_MODULE),
    ] {
        scratch.write(name, text);
    }
    scratch
}

fn with_jury(role: &str, (protocol, name, source): (&str, &str, &str), argument: &str) -> Scratch {
    let settings = format!("protocol = \"{protocol}\", max_points = 4, arguments = [{argument:?}]");
    let scratch = problem_of(&format!("{role} = {{ program = \"{name}\", {settings} }}"));
    scratch.write(format!("p/{name}"), source);
    scratch
}

/// Exports, and gives the command line of the program whose file's name starts with `stem`.
fn exported(scratch: &Scratch, format: &str, stem: &str) -> String {
    scratch.run(&format!("export p --to {format} -o out --force")).exits(0);
    let is_it = |path: &String| path.rsplit('/').next().unwrap().starts_with(stem);
    let path = format!("out/{}", scratch.names("out").into_iter().find(is_it).unwrap());
    if scratch.read(&path).starts_with("#!") {
        return format!("python3 {path}");
    }
    run_other(scratch, "g++", &format!("-std=gnu++11 -w -o program -x c++ {path}"), "").exits(0);
    "./program".into()
}

/// Calls a checker as the judge of `format` does, and gives the share that the judge would read.
fn share(scratch: &Scratch, format: &str, program: &str, output: &str) -> Option<f64> {
    scratch.write("output", output);
    let _ = fs::remove_dir_all(scratch.path("feedback"));
    fs::create_dir(scratch.path("feedback")).unwrap();
    let call = |words: &str, stdin| run_other(scratch, "env", &format!("{program} {words}"), stdin);
    let number = |text: &str| text.split_whitespace().next()?.parse::<f64>().ok();
    let left = |name| fs::read_to_string(scratch.path("feedback").join(name)).ok();
    if format == "cms" {
        let run = call("input.txt answer output", "");
        return number(&run.stdout).filter(|_| run.status == Some(0));
    }
    if ["hydro", "dmoj", "luogu"].contains(&format) {
        let run = call("input.txt output answer", "");
        return match run.status? {
            0 if run.stderr.starts_with("ok ") => Some(1.0),
            1 if run.stderr.starts_with("wrong answer ") => Some(0.0),
            7 if format == "dmoj" => {
                let (above, below) = run.stderr.strip_prefix("partial ")?.split_once('/')?;
                Some(number(above)? / number(below)?)
            }
            7 => number(run.stderr.strip_prefix("points ")?),
            _ => None,
        };
    }
    let status = call("input.txt answer feedback/ 8", output).status?;
    match (status, format, left("score.txt"), left("score_multiplier.txt")) {
        (43, _, None, None) => Some(0.0),
        (42, "domjudge", None, None) => Some(1.0),
        (42, "kattis", Some(points), None) => Some(number(&points)? / 8.0),
        (42, MODERN, None, Some(share)) => number(&share),
        _ => None,
    }
}

#[test]
#[ignore = "needs g++ and Python"]
fn a_checker_of_either_protocol_answers_each_judge_in_its_own() {
    for jury in JURIES {
        let scratch = with_jury("checker", jury, "a \"quoted\\ wörd");
        for format in ["kattis", MODERN, "domjudge", "hydro", "dmoj", "cms"] {
            let program = exported(&scratch, format, "checker");
            let part = if format == "domjudge" { 0.0 } else { 0.25 };
            let shares = ["50\n", "5\n", "7\n", "0\n"]
                .map(|output| share(&scratch, format, &program, output));
            assert_eq!(shares, [Some(1.0), Some(part), Some(0.0), None], "{format} {jury:?}");
        }
    }
}

/// The dataset of an interactive problem, as pairs that need no reference.
fn take_pairs_as_they_are(scratch: &Scratch) {
    let manifest = scratch.read("p/problem.toml");
    scratch.write("p/problem.toml", manifest.split("[[group]]").next().unwrap());
    scratch.write("p/data/1.in", "5\n");
    scratch.write("p/data/1.out", "50\n");
}

#[test]
#[ignore = "needs g++ and Python"]
fn an_interactor_of_either_protocol_talks_on_each_judge() {
    for jury in JURIES {
        let scratch = with_jury("interactor", jury, "talk");
        take_pairs_as_they_are(&scratch);
        fs::create_dir(scratch.path("feedback")).unwrap();
        for (format, words, statuses) in [
            ("kattis", "input.txt answer feedback/", [42, 43]),
            // It gives an interactor no flags.
            ("domjudge", "input.txt answer feedback/", [42, 43]),
            ("hydro", "input.txt /dev/null answer", [0, 1]),
        ] {
            let line = format!("{} {words}", exported(&scratch, format, "interactor"));
            for (reply, status) in ["50\n", "7\n"].into_iter().zip(statuses) {
                assert_eq!(run_other(&scratch, "env", &line, reply).exits(status).stdout, "5\n");
            }
        }
        // CMS joins them by named pipes, and shows the manager no answer.
        let manager = exported(&scratch, "cms", "manager");
        assert_eq!(scratch.names("out/sol"), ["README"]);
        for (reply, share) in [("$n", "0.25\n"), ("${n}0", "1\n")] {
            let script = format!(
                "rm -f up down\nmkfifo up down\ntimeout 60 sh -c '(read n; echo {reply}) <down >up' &\n\
                 timeout 60 {manager} up down <input.txt\n"
            );
            assert_eq!(run_other(&scratch, "sh", "", &script).exits(0).stdout, share, "{jury:?}");
        }
    }
}

#[test]
#[ignore = "needs g++ and Python"]
fn on_kattis_a_checker_reads_what_the_interactor_left() {
    let scratch =
        problem_of("interactor = \"i.py\"\nchecker = { program = \"j.cpp\", max_points = 4 }");
    scratch.write("p/i.py", "import sys\nopen(sys.argv[2], 'w').write(str(10 * int(input())))\n");
    scratch.write("p/j.cpp", JURIES[0].2);
    take_pairs_as_they_are(&scratch);
    scratch.run("export p --to domjudge -o out").exits(0);
    run_other(&scratch, "env", "out/output_validators/interactor/build", "").exits(0);
    let shares = ["5\n", "6\n", "x\n"]
        .map(|said| share(&scratch, "domjudge", "out/output_validators/interactor/run", said));
    assert_eq!(shares, [Some(1.0), Some(0.0), None]);
}

#[test]
#[ignore = "needs g++ and Python"]
fn an_outside_validator_answers_as_kattis_expects() {
    let cpp =
        "#include <cstdio>\nint main(int count, char**) { return count != 2 || getchar() == '0'; }";
    let python = "import sys\nassert sys.argv[1:] == ['x'] and input() != '0'\n";
    for (name, source) in [("v.cpp", cpp), ("v.py", python)] {
        let scratch =
            problem_of(&format!("validator = {{ program = \"{name}\", arguments = [\"x\"] }}"));
        scratch.write(format!("p/{name}"), source);
        let line = exported(&scratch, "kattis", "validator") + " --group g";
        run_other(&scratch, "env", &line, "1\n").exits(42);
        run_other(&scratch, "env", &line, "0\n").exits(43);
    }
}

/// Each obeys an output of three lines: its exit status, its standard error and its standard output.
/// `|` stands for a line end. They do not spell out a status, as a reader of sources would need.
const OBEDIENT: [(&str, &str); 2] = [
    (
        "j.cpp",
        r#"#include "shared.h"
int main(int, char** words) {
    std::ifstream output(words[PLACE]);
    std::string status, error, printed;
    getline(output, status), getline(output, error), getline(output, printed);
    if (status == "50" && error == "") return std::cout << (PLACE == 3 ? "1" : ""), 0;
    for (char& letter : error) letter = letter == '|' ? '\n' : letter;
    std::cerr << error, std::cout << printed;
    return std::stoi(status);
}"#,
    ),
    (
        "j.py",
        r#"import os, sys
status, error, printed = (open(sys.argv[PLACE]).read() + "\n\n").split("\n")[:3]
if status == "50" and not error:
    status, printed = "0", "1" if PLACE == 3 else ""
os.write(2, error.replace("|", "\n").encode())
print(printed, end="")
sys.exit(int(status))
"#,
    ),
];

/// Holds `grade` and the adapters to the same shares.
fn assert_shares(protocol: &str, remark: &str, cases: &[(&str, Option<f64>)]) {
    for (name, source) in OBEDIENT {
        let scratch = problem_of(&format!(
            "checker = {{ program = \"{name}\", protocol = \"{protocol}\", max_points = 4 }}"
        ));
        let place = if protocol == "cms" { "3" } else { "2" };
        let comment = if name == "j.py" { "#" } else { "//" };
        let source = format!("{comment} {remark}\n{}", source.replace("PLACE", place));
        let source = if protocol == "cms" { source.replace("\"1\"", "\"4\"") } else { source };
        scratch.write(format!("p/{name}"), source);
        for format in ["kattis", "hydro", "cms"] {
            let program = exported(&scratch, format, "checker");
            for &(output, expected) in cases {
                let found = share(&scratch, format, &program, output);
                let rounded = found.map(|share| (share * 1e6).round() / 1e6);
                assert_eq!(rounded, expected, "{name} {format} {output:?}");
            }
        }
        for (number, (output, _)) in cases.iter().enumerate() {
            scratch.write(format!("s/{number}.py"), format!("print({output:?})"));
        }
        let report = scratch.run("grade p s --json").json();
        for (result, (output, expected)) in
            report["submissions"].as_array().unwrap().iter().zip(cases)
        {
            let share =
                (result["verdict"] != "JE").then(|| result["score"].as_f64().unwrap() / 8.0);
            assert_eq!(share, *expected, "{name} natively {output:?}");
        }
    }
}

#[test]
#[ignore = "needs g++ and Python"]
fn the_exit_status_decides_and_quoted_text_never_does() {
    let cases = [
        ("1\nfound partially correct (100)", Some(0.0)),
        ("1\npartially correct (100)", Some(0.0)),
        ("1\nTraceback (most recent call last):|  File \"x\", line 1|ValueError", Some(0.0)),
        ("0\nok read|partially correct (0)", Some(1.0)),
        ("0\npartially correct (0) nothing", Some(0.0)),
        ("2\npartially correct (2)", Some(0.02)),
        ("25\npartially correct (25) some", Some(0.25)),
        ("75\npartially correct (25) some", Some(0.25)),
        ("9\npartially correct (100)", None),
        ("7\npoints 1 found|points 4|partially correct (100)", Some(0.25)),
        ("7\n2 found|points 1", Some(0.25)),
        ("7\n2 found", Some(0.5)),
        ("7\nlooking|points 2|points 4", None),
        ("0\nlooking|partially correct (0) nothing", Some(0.0)),
        ("0\nfound|ok |partially correct (0) nothing", None),
        ("2\nlooking|partially correct (2) few", Some(0.02)),
        ("7\nno number", None),
        ("0\n\n0.0", None),
    ];
    assert_shares("testlib", "as with testlib.h", &cases);
}

#[test]
#[ignore = "needs g++ and Python"]
fn a_checker_of_the_cms_protocol_is_carried() {
    let cases = [
        ("0\nwhy\n4", Some(1.0)),
        ("0\n\n1.0", Some(0.25)),
        ("0\n\n0.0", Some(0.0)),
        ("1\n\n4", None),
    ];
    assert_shares("cms", "", &cases);
}

#[test]
#[ignore = "needs g++ and Python"]
fn hydro_gets_no_command_from_a_message_and_none_from_a_failure() {
    for (name, source) in OBEDIENT {
        let scratch = problem_of(&format!("checker = \"{name}\""));
        scratch.write(format!("p/{name}"), source.replace("PLACE", "2"));
        let line = exported(&scratch, "hydro", "checker") + " input.txt output answer";
        let file = if name == "j.py" { "checker.py.py3" } else { "checker.cc.cc17o2" };
        assert_has(&scratch.read("out/config.yaml"), &[&format!("checker: {file}\n")]);
        scratch.write("output", "1\nstatus(1)|score(100)\n");
        let message = run_other(&scratch, "env", &line, "").exits(1).stderr;
        assert!(!message.contains("status(") && !message.contains("score("), "{message}");
        scratch.write("output", "3\nbroken\n");
        assert_eq!(run_other(&scratch, "env", &line, "").exits(3).stderr, "");
    }
}

#[test]
#[ignore = "needs g++ and Python"]
fn partial_points_are_wrong_where_there_are_no_points() {
    let scratch = with_jury("checker", JURIES[3], "check");
    scratch.write("p/problem.toml", scratch.read("p/problem.toml").replace("points = 8\n", ""));
    for format in ["kattis", MODERN, "dmoj"] {
        let program = exported(&scratch, format, "checker");
        let judge = if format == "dmoj" { "dmoj" } else { "domjudge" };
        let shares = ["50\n", "5\n"].map(|output| share(&scratch, judge, &program, output));
        assert_eq!(shares, [Some(1.0), Some(0.0)], "{format}");
    }
}

#[test]
fn a_checker_in_another_language_comes_with_scripts() {
    let source = r#"#include <stdio.h>
#include <string.h>
int main(int count, char** words) {
    int got = 0, wanted;
    char path[4096];
    scanf("%d", &got), fscanf(fopen(words[2], "r"), "%d", &wanted);
    if (count != 5 || strcmp(words[4], "it's here") || got == 0) return 1;
    sprintf(path, "%sscore" ".txt", words[3]);
    if (got == 5) fputs("1\n", fopen(path, "w"));
    return got == wanted || got == 5 ? 42 : 43;
}"#;
    let scratch = with_jury("checker", ("kattis", "j.c", source), "it's here");
    for (format, folder, part) in [
        ("kattis", "output_validators/checker", 0.25),
        (MODERN, "output_validator", 0.25),
        ("domjudge", "output_validators/checker", 0.0),
    ] {
        export(&scratch, format);
        run_other(&scratch, "env", &format!("out/{folder}/build"), "").exits(0);
        let shares = ["50\n", "5\n", "7\n", "0\n"]
            .map(|output| share(&scratch, format, &format!("out/{folder}/run"), output));
        assert_eq!(shares, [Some(1.0), Some(part), Some(0.0), None], "{format}");
        scratch.remove(&format!("out/{folder}/program"));
    }
    assert_refused(&scratch, "hydro", "only a C++ or Python program");
}

#[test]
#[ignore = "needs g++ and Python"]
fn a_checker_gets_each_group_its_own_settings() {
    // It wants the output to be its last argument, unless that is the answer.
    let python = "import sys  # checker.group()\ngot, wanted = (open(path).read().strip() for path in sys.argv[2:4])\n\
        sys.exit(got not in (wanted, sys.argv[-1]))\n";
    let groups =
        "[[group]]\nname = \"a\"\ncases = [\"a/\"]\n[[group]]\nname = \"c\"\ncases = [\"c/\"]\n";
    for (checker, right) in [
        ("{ program = \"j.py\", groups.c.arguments = [\"own\"] }", ["a", "own"]),
        ("{ program = \"exact\", groups.c.program = \"floats 1e-3\" }", ["20", "50.0"]),
    ] {
        let scratch = typed_problem(&format!("checker = {checker}"), groups);
        scratch.write("p/j.py", python);
        for format in ["kattis", "domjudge", "cms"] {
            let program = exported(&scratch, format, "checker");
            let cases = [("a", 2, right[0], "20.0"), ("c", 5, right[1], "c")];
            for (group, number, right, wrong) in cases {
                scratch.write("input.txt", format!("{number}\n"));
                scratch.write("answer", format!("{number}0\n"));
                let shares = [right, wrong].map(|output| {
                    let output = format!("{output}\n");
                    if format != "kattis" {
                        return share(&scratch, format, &program, &output);
                    }
                    let settings = scratch.read(&format!("out/data/secret/{group}/testdata.yaml"));
                    let flags = settings.split("output_validator_flags: \"").nth(1).unwrap_or("");
                    let flags = flags.split('"').next().unwrap();
                    let line = format!("{program} input.txt answer ./ {flags}");
                    run_other(&scratch, "env", &line, &output).status.map(|it| f64::from(43 - it))
                });
                assert_eq!(shares, [Some(1.0), Some(0.0)], "{checker} {format} {group}");
            }
        }
        // Only Kattis can tell two groups apart on one input.
        scratch.write("p/c/x.in", "2\n");
        scratch.write("p/c/x.out", "20\n");
        assert_refused(&scratch, "hydro", "have the same input");
        export(&scratch, "kattis");
    }
}

#[test]
#[ignore = "needs g++"]
fn cms_and_luogu_never_fall_back_on_their_own_comparison() {
    let scratch = problem_of("checker = \"floats 1e-3\"");
    let luogu = exported(&scratch, "luogu", "checker.cpp");
    assert_eq!(share(&scratch, "luogu", &luogu, "50.0\n"), Some(1.0));
    export(&scratch, "cms");
    assert_eq!(share(&scratch, "cms", "out/cor/correttore", "50.0\n"), Some(1.0));
}

#[test]
#[ignore = "needs g++ and Python"]
fn an_adapted_interactor_can_close_its_output() {
    let cpp = "#include <cstdio>\nint main() { fclose(stdout); return getchar() != 'e'; }";
    let python = "import os, sys\nos.close(1)\nsys.exit(input() != 'end')\n";
    for (name, source) in [("j.cpp", cpp), ("j.py", python)] {
        let scratch = problem_of(&format!("interactor = \"{name}\""));
        scratch.write(format!("p/{name}"), source);
        take_pairs_as_they_are(&scratch);
        let program = exported(&scratch, "kattis", "interactor");
        let script = format!(
            "mkfifo up down\ntimeout 60 sh -c '(cat; echo end) <down >up' &\n\
             exec {program} input.txt answer ./ >down <up\n"
        );
        run_other(&scratch, "sh", "", &script).exits(42);
    }
}

/// Pieces that some checker takes for one another.
const LOOKALIKES: &[&[&str]] = &[
    &["yes", "YES", "Yes", "yes\0", "é"],
    &["1", "1.0", "01", "+1", "1.", "1.001", "1.0011", "0.999", "1e0", "0x1", "1e", ".1e1"],
    &["1000.0", "1000", "1001", "1001.01", "1000.001", "999", "1E3"],
    &["0", "-0", "0.0", "1e-400", "0.001", "-", ".", "0\0"],
    &["9007199254740993", "9007199254740992", "9007199254740993.0", "9.007199254740993e15"],
    &["inf", "INF", "nan", "1e999", "2e999", "infinity"],
    &[" ", "  ", "\t", "\x0B", "\x0C", "\n", "\r"],
    &["\n", "\r\n", " \n", "\n\n", "\r\r\n", "", "\n "],
];

/// An answer, and an output in which some of its pieces are swapped for lookalikes.
fn near_texts() -> impl Strategy<Value = (String, String)> {
    let piece = |kinds: std::ops::Range<usize>| {
        (kinds, 0..60usize, 0..60usize, 0..3).prop_map(|(kind, first, second, swap)| {
            let choose = |place: usize| LOOKALIKES[kind][place % LOOKALIKES[kind].len()];
            (choose(first), choose(if swap == 0 { second } else { first }))
        })
    };
    let words = prop::collection::vec([piece(0..6), piece(6..8)], 0..3);
    (words, 0..12).prop_map(|(words, mark)| {
        let (answer, output): (String, String) = words.into_iter().flatten().unzip();
        let marked = |text, when| if mark == when { format!("\u{FEFF}{text}") } else { text };
        (marked(answer, 0), marked(output, 1))
    })
}

#[test]
#[ignore = "needs g++"]
fn the_generated_checker_agrees_with_the_native_one() {
    let names = [
        "tokens",
        "caseless",
        "lines",
        "exact",
        "floats 1e-3",
        "floats abs=1e-3 caseless",
        "floats rel=1e-3 integers",
    ];
    let mut runner = TestRunner::deterministic();
    let mut texts: Vec<_> =
        (0..400).map(|_| near_texts().new_tree(&mut runner).unwrap().current()).collect();
    for kind in LOOKALIKES {
        let pairs = kind.iter().flat_map(|left| kind.iter().map(move |right| (left, right)));
        texts.extend(pairs.map(|(left, right)| (format!("a {left}"), format!("a {right}"))));
    }
    for name in names {
        let scratch = problem_of(&format!("checker = \"{name}\""));
        let (program, native) =
            (exported(&scratch, "dmoj", "checker"), name.parse::<Checker>().unwrap());
        let mut verdicts = [0, 0];
        for (answer, output) in &texts {
            scratch.write("answer", answer);
            scratch.write("output", output);
            let is_wrong = native.compare(answer.as_bytes(), output.as_bytes()).is_err();
            let mut call =
                super::other(&scratch, scratch.path(&program), "input.txt output answer");
            assert_eq!(
                Run::of(&mut call, "").status,
                Some(is_wrong.into()),
                "{name}: {answer:?} {output:?}"
            );
            verdicts[usize::from(is_wrong)] += usize::from(answer != output);
        }
        assert!(verdicts.iter().all(|&count| count >= 10), "{name}: {verdicts:?}");
    }
}
