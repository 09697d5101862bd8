//! Outside programs in each role.

use std::path::PathBuf;
use std::process::Command;

use crate::c;
use crate::grade::verdicts;
use crate::scratch::{Run, Scratch};

/// The problem `p`, whose answer is twice its input.
pub(crate) fn problem(settings: &str, files: &[(&str, &str)]) -> Scratch {
    let scratch = Scratch::with(&[
        ("p/input.spec", "line n: 1..1000"),
        ("p/solutions/accepted/a.c", &c::printing("2 * n")),
    ]);
    scratch.write("p/problem.toml", format!("format = 1\nname = \"P\"\n{settings}\n"));
    files.iter().for_each(|(name, content)| scratch.write(name, content));
    scratch
}

pub(crate) fn plan(cases: &str) -> String {
    format!("[[group]]\nname = \"g\"\ncases = [{cases}]")
}

/// A file of a package that `.ci/run` installs for Python.
pub(crate) fn installed(package: &str, file: &str) -> PathBuf {
    let script = format!(
        "import importlib.util as u; print(u.find_spec('{package}').submodule_search_locations[0])"
    );
    let output = Command::new(peers().join("bin/python"))
        .args(["-c", &script])
        .output()
        .expect("run .ci/peers first");
    PathBuf::from(String::from_utf8(output.stdout).unwrap().trim()).join(file)
}

fn peers() -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("target/peers")
}

#[test]
fn a_spec_and_a_solution_are_enough() {
    let scratch = problem("", &[]);
    scratch.run("gen p").exits(0);
    scratch.run("check p").exits(0);
    let files = scratch.tree("p/data");
    assert!(
        ["1\n", "1000\n", "2000\n"]
            .iter()
            .all(|text| files.values().any(|bytes| bytes == text.as_bytes()))
    );
    scratch.run("list p").exits(0).prints("spec").prints("1..1000");
}

#[test]
fn a_broken_generator_is_reported_with_its_recipe_and_the_dataset_stays_whole() {
    let settings = format!(
        "tool_time_limit = \"1s\"\n{}",
        plan(r#"{ run = "generators/g.c 900 {seed}", count = 2 }"#)
    );
    let pick = c::main_of(r#"printf("%d\n", pick(atoi(argv[1]), strtoull(argv[2], 0, 10)))"#);
    let scratch = problem(
        &settings,
        &[
            ("p/generators/g.c", &format!("#include \"helper.h\"\n{pick}")),
            ("p/helper.h", "int pick(int n, unsigned long long seed) { return 1 + seed % n; }"),
        ],
    );
    assert_eq!(scratch.run("gen p").exits(0).stderr, "");
    let before = scratch.tree("p/data");
    let broken = [
        ("assert(argc == 99)", 2, "argc == 99"),
        ("while (clock() < 30 * CLOCKS_PER_SEC)", 2, "tool_time_limit"),
        (r#"printf("%d\n", 1 + (int)(time(0) % 1000))"#, 2, "two runs gave different inputs"),
        (r#"puts("0")"#, 1, "expected an integer in 1..1000"),
    ];
    for (body, status, words) in broken {
        scratch.write("p/generators/g.c", c::main_of(body));
        scratch.run("gen p").exits(status).prints("`generators/g.c 900 {seed}`").prints(words);
        assert_eq!(scratch.tree("p/data"), before);
    }
    scratch.write("p/generators/g.c", "#error unfinished");
    scratch
        .run("gen p")
        .exits(2)
        .prints("p/generators/g.c: it does not compile")
        .prints("unfinished");
}

#[test]
#[ignore = "needs python3"]
fn python_imports_from_the_problem_and_its_exceptions_are_failures() {
    let files = [
        ("p/generators/g.py", "import helper\nprint(helper.N)"),
        ("p/helper.py", "N = 3"),
        ("c.py", "1 / 0"),
    ];
    let scratch = problem(&plan("\"generators/g.py\""), &files);
    assert_eq!(scratch.run("gen p").exits(0).stderr, "");
    // Python then exits with 1, which to testlib is a wrong answer.
    let run = scratch.run("grade p/data p/solutions --checker c.py --json").exits(2);
    assert_eq!(verdicts(&run.prints("ZeroDivisionError")), ["p/solutions/accepted/a.c JE g-01"]);
    for (source, words) in [("1 / 0", "ZeroDivisionError"), ("def", "SyntaxError")] {
        scratch.write("p/generators/g.py", source);
        scratch.run("gen p").exits(2).prints(words);
    }
}

#[test]
fn gen_reruns_only_what_has_changed() {
    let scratch = problem(&plan(r#""generators/g.c 5""#), &[]);
    let logging = |role: &str, then: &str| {
        let log = scratch.path("log");
        c::main_of(&format!("fputs({role:?}, fopen({log:?}, \"a\")); {then}"))
    };
    let reference = |answer: &str| {
        logging("r", &format!(r#"int n; scanf("%d", &n); printf("%d\n", {answer})"#))
    };
    scratch.write("p/generators/g.c", logging("g", "puts(argv[1])"));
    scratch.write("p/solutions/accepted/a.c", reference("2 * n"));
    let runs = || {
        scratch.write("log", "");
        scratch.run("gen p --no-isolation -j 1").exits(0);
        scratch.read("log")
    };
    assert_eq!((runs(), runs()), ("ggr".into(), "".into()));
    scratch.write("p/problem.toml", scratch.read("p/problem.toml").replace("g.c 5", "g.c {4,5}"));
    assert_eq!(runs(), "ggr");
    assert_eq!(scratch.read("p/data/g-02.out"), "10\n");
    scratch.write("p/solutions/accepted/a.c", reference("n * 2"));
    assert_eq!(runs(), "rr");
    scratch.remove("p/data/g-01.in");
    assert_eq!(runs(), "gg");
    scratch.write("p/input.spec", "line n: 1..4");
    scratch.run("gen p --no-isolation").exits(1);
}

#[test]
fn a_validator_can_stand_in_for_the_spec() {
    let validator = c::main_of(
        r#"if (getchar() == '5' && getchar() == '\n' && getchar() == EOF) return 42;
        puts("not five"); return 43"#,
    );
    let scratch = problem(
        "validator = \"v.c\"",
        &[("p/v.c", &validator), ("1.in", "5\n"), ("2.in", "6\n"), ("3.in", "5\r\n")],
    );
    scratch.remove("p/input.spec");
    let run = scratch
        .run("validate p 1.in 2.in 3.in --json")
        .exits(1)
        .prints("p/v.c refuses it: not five");
    assert_eq!(run.statuses(), ["1.in valid", "2.in invalid", "3.in invalid"]);
    scratch.run("solve p 3.in").exits(0);
    assert_eq!(scratch.read("3.out"), "10\n");
    scratch.run("gen p spec").exits(2).complains("needs a spec");
}

#[test]
#[ignore = "needs checktestdata, from .ci/peers"]
fn a_ctd_file_runs_through_checktestdata() {
    let scratch = problem(
        "validator = \"v.ctd\"",
        &[("p/v.ctd", "INT(1, 9) NEWLINE\n"), ("1.in", "5\n"), ("2.in", "10\n")],
    );
    let with_path = |path: PathBuf| {
        Run::of(scratch.command("validate p 1.in 2.in --json").env("PATH", path), "")
    };
    assert_eq!(with_path(peers().join("bin")).exits(1).statuses(), ["1.in valid", "2.in invalid"]);
    with_path(scratch.path("p")).exits(2).prints("pip install checktestdata");
}

#[test]
fn a_failed_checker_is_a_judge_error_and_never_a_wrong_answer() {
    let kattis = c::reading(
        r#"if (n < 0) return fputs("nothing to read", stderr), 1;
        char path[4096];
        sprintf(path, "%sjudgemessage.txt", argv[3]);
        fputs(argv[4], fopen(path, "w"));
        return n == number_in(argv[2]) ? 42 : 43"#,
    );
    let setting =
        "checker = { program = \"c.c\", protocol = \"kattis\", arguments = [\"no good\"] }";
    let files = [
        ("p/c.c", &*kattis),
        ("s/right.c", &c::printing("2 * n")),
        ("s/silent.c", &c::main_of("")),
        ("s/wrong.c", &c::printing("1")),
    ];
    let scratch = problem(&format!("{setting}\n{}", plan("\"spec n=3\"")), &files);
    let run = scratch.run("grade p s --json").exits(2).prints("no good").prints("nothing to read");
    assert_eq!(verdicts(&run), ["s/right.c AC -", "s/silent.c JE g-01", "s/wrong.c WA g-01"]);

    scratch.write("c.c", c::main_of("return 42"));
    scratch.run("grade p/data s/wrong.c --checker c.c").exits(2).prints("Kattis protocol");
    let run = scratch.run("grade p/data s/wrong.c --checker c.c --protocol kattis --json").exits(0);
    assert_eq!(verdicts(&run), ["s/wrong.c AC -"]);
}

#[test]
fn an_interaction_gets_the_verdict_of_its_cause() {
    let interactor = c::main_of(
        r#"int n = number_in(argv[1]), reply = 0;
        printf("%d\n", n), fflush(stdout), scanf("%d", &reply);
        return reply == 2 * n ? 42 : 43"#,
    );
    let solutions = [
        ("crashes-first", "abort()", "RE g-01"),
        ("floods", "for (int i = 0; i < 1000000; i++) say(1)", "WA g-01"),
        ("right-then-crashes", "say(2 * hear()); abort()", "RE g-01"),
        ("right", "say(2 * hear())", "AC -"),
        ("waits", "hear(); hear()", "TLE g-01"),
        ("wrong-and-crashes", "say(1); abort()", "WA g-01"),
        ("wrong-then-reads", "hear(); say(1); hear()", "WA g-01"),
    ];
    let talk = r#"#include <stdio.h>
        #include <stdlib.h>
        int hear(void) { int n; if (scanf("%d", &n) != 1) exit(1); return n; }
        void say(int n) { printf("%d\n", n); fflush(stdout); }"#;
    let setting = "interactor = { program = \"i.c\", protocol = \"kattis\" }";
    let scratch =
        problem(&format!("{setting}\n{}", plan("\"spec n=3\"")), &[("p/i.c", &interactor)]);
    for (name, body, _) in solutions {
        scratch.write(format!("s/{name}.c"), format!("{talk}\n{}", c::main_of(body)));
    }
    let run = scratch.run("grade p s --json").exits(0);
    assert_eq!(verdicts(&run), solutions.map(|(name, _, verdict)| format!("s/{name}.c {verdict}")));
    scratch.run("check p").exits(0);

    scratch.write("p/solutions/accepted/a.c", c::main_of("puts(\"1\")"));
    scratch.run("gen p").exits(2).prints("the interactor refuses the reference");
}

#[test]
#[ignore = "needs g++, and testlib.h from .ci/peers"]
fn the_real_testlib_serves_in_every_role() {
    let program = |include: &str, register: &str, body: &str| {
        format!("#include {include}\nint main(int argc, char** argv) {{ {register}; {body}; }}\n")
    };
    let generator = program(
        "\"../testlib.h\"",
        "registerGen(argc, argv, 1)",
        "println(rnd.next(1, opt<int>(1)))",
    );
    let validate = "inf.readInt(1, validator.group() == \"g\" ? 100 : 500, \"n\"); inf.readEoln(); inf.readEof()";
    let validator = program("<testlib.h>", "registerValidation(argc, argv)", validate);
    let interact = "std::cout << inf.readInt() << std::endl; tout << ouf.readInt() << std::endl; quitf(_ok, \"heard\")";
    let interactor = program("\"testlib.h\"", "registerInteraction(argc, argv)", interact);
    let check = "int off = ouf.readInt() - ans.readInt(); if (off == 1) quitp(0.25, \"close\"); \
                 if (off == 2) quitf(_pc(10), \"near\"); quitf(off ? _wa : _ok, \"off by %d\", off)";
    let checker = program("\"testlib.h\"", "registerTestlibCmd(argc, argv)", check);
    let roles = "validator = \"v.cpp\"\nchecker = \"c.cpp\"\ninteractor = \"i.cpp\"";
    let scratch = problem(
        &format!("{roles}\n{}", plan(r#"{ run = "generators/g.cpp 100 {seed}", count = 3 }"#)),
        &[
            ("p/generators/g.cpp", &generator),
            ("p/v.cpp", &validator),
            ("p/i.cpp", &interactor),
            ("p/c.cpp", &checker),
            ("g-01.in", "101\n"),
            ("other.in", "101\n"),
            ("s/word.c", &c::main_of("puts(\"x\")")),
        ],
    );
    scratch.write(
        "p/testlib.h",
        std::fs::read(installed("rbx", "resources/predownloaded/testlib.h")).unwrap(),
    );
    assert_eq!(scratch.run("gen p").exits(0).stderr, "");
    let run = scratch
        .run("validate p g-01.in other.in --json")
        .exits(1)
        .prints("violates the range [1, 100]");
    assert_eq!(run.statuses(), ["g-01.in invalid", "other.in valid"]);
    assert_eq!(run.json()["files"][0]["line"], 1);

    (0..4).for_each(|off| {
        scratch.write(format!("s/{off}.c"), c::printing(&format!("2 * n + {off}")))
    });
    let json = scratch.run("grade p s --json").exits(0).prints("off by 3").json();
    let results = json["submissions"]
        .as_array()
        .unwrap()
        .iter()
        .map(|entry| format!("{} {}", entry["verdict"], entry["score"]));
    assert_eq!(
        results.collect::<Vec<_>>(),
        ["\"AC\" 100.0", "\"WA\" 25.0", "\"WA\" 10.0", "\"WA\" 0.0", "\"WA\" 0.0"]
    );
}

#[test]
fn cases_from_the_command_line_follow_the_reference_until_they_are_deleted() {
    let scratch = problem(&plan("\"spec n=1\""), &[]);
    scratch.run("gen p spec n={5,6} -o p/data").exits(0);
    scratch.write("p/solutions/accepted/a.c", c::printing("3 * n"));
    scratch.remove("p/data/spec-02.in");
    scratch.run("gen p").exits(0);
    assert_eq!(scratch.read("p/data/spec-01.out"), "15\n");
    assert_eq!(scratch.run("check p --json").exits(0).statuses().len(), 2);
}
