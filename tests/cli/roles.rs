//! Outside programs in each role.

use std::path::PathBuf;
use std::process::Command;

use crate::grade::verdicts;
use crate::scratch::{Run, Scratch};

const DOUBLE: &str = "print(2 * int(input()))";

/// The problem `p`, whose answer is twice its input.
pub(crate) fn problem(settings: &str, files: &[(&str, &str)]) -> Scratch {
    let scratch = Scratch::with(&[
        ("p/input.spec", "line n: 1..1000"),
        ("p/solutions/accepted/a.py", DOUBLE),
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
#[ignore = "needs python3"]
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
#[ignore = "needs python3"]
fn a_broken_generator_is_reported_with_its_recipe_and_the_dataset_stays_whole() {
    let settings = format!(
        "tool_time_limit = \"1s\"\n{}",
        plan(r#"{ run = "generators/g.py 900 {seed}", count = 2 }"#)
    );
    let sound = "import sys, helper\nprint(helper.pick(*map(int, sys.argv[1:])))";
    let scratch = problem(
        &settings,
        &[("p/generators/g.py", sound), ("p/helper.py", "def pick(n, seed): return 1 + seed % n")],
    );
    assert_eq!(scratch.run("gen p").exits(0).stderr, "");
    let before = scratch.tree("p/data");
    let broken = [
        ("1 / 0", 2, "ZeroDivisionError"),
        ("import time\nwhile time.process_time() < 30: pass", 2, "tool_time_limit"),
        ("import time\nprint(1 + int(time.time()) % 1000)", 2, "two runs gave different inputs"),
        ("print(0)", 1, "expected an integer in 1..1000"),
    ];
    for (source, status, words) in broken {
        scratch.write("p/generators/g.py", source);
        scratch.run("gen p").exits(status).prints("`generators/g.py 900 {seed}`").prints(words);
        assert_eq!(scratch.tree("p/data"), before);
    }
    scratch.write("p/generators/g.py", "def");
    scratch
        .run("gen p")
        .exits(2)
        .prints("p/generators/g.py: it does not compile")
        .prints("SyntaxError");
}

#[test]
#[ignore = "needs python3"]
fn gen_reruns_only_what_has_changed() {
    let scratch = problem(&plan(r#""generators/g.py 5""#), &[]);
    let logging = |role: &str, then: &str| {
        format!("import sys\nopen({:?}, 'a').write('{role}')\n{then}", scratch.path("log"))
    };
    scratch.write("p/generators/g.py", logging("g", "print(sys.argv[1])"));
    scratch.write("p/solutions/accepted/a.py", logging("r", DOUBLE));
    let runs = || {
        scratch.write("log", "");
        scratch.run("gen p --no-isolation -j 1").exits(0);
        scratch.read("log")
    };
    assert_eq!((runs(), runs()), ("ggr".into(), "".into()));
    scratch.write("p/problem.toml", scratch.read("p/problem.toml").replace("g.py 5", "g.py {4,5}"));
    assert_eq!(runs(), "ggr");
    assert_eq!(scratch.read("p/data/g-02.out"), "10\n");
    scratch.write("p/solutions/accepted/a.py", logging("r", "print(int(input()) * 2)"));
    assert_eq!(runs(), "rr");
    scratch.remove("p/data/g-01.in");
    assert_eq!(runs(), "gg");
    scratch.write("p/input.spec", "line n: 1..4");
    scratch.run("gen p --no-isolation").exits(1);
}

#[test]
#[ignore = "needs python3"]
fn a_validator_can_stand_in_for_the_spec() {
    let validator = "import sys\ntext = sys.stdin.buffer.read()\nif text != b'5\\n': print('not five'); sys.exit(43)\nsys.exit(42)";
    let scratch = problem(
        "validator = \"v.py\"",
        &[("p/v.py", validator), ("1.in", "5\n"), ("2.in", "6\n"), ("3.in", "5\r\n")],
    );
    scratch.remove("p/input.spec");
    let run = scratch
        .run("validate p 1.in 2.in 3.in --json")
        .exits(1)
        .prints("p/v.py refuses it: not five");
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
#[ignore = "needs python3"]
fn a_failed_checker_is_a_judge_error_and_never_a_wrong_answer() {
    let kattis = "import sys\nright = input() == open(sys.argv[2]).read().strip()\n\
                  open(sys.argv[3] + 'judgemessage.txt', 'w').write(sys.argv[4])\nsys.exit(42 if right else 43)";
    let setting =
        "checker = { program = \"c.py\", protocol = \"kattis\", arguments = [\"no good\"] }";
    let files = [
        ("p/c.py", kattis),
        ("s/right.py", DOUBLE),
        ("s/silent.py", "pass"),
        ("s/wrong.py", "print(1)"),
    ];
    let scratch = problem(&format!("{setting}\n{}", plan("\"spec n=3\"")), &files);
    let run = scratch.run("grade p s --json").exits(2).prints("no good").prints("EOFError");
    assert_eq!(verdicts(&run), ["s/right.py AC -", "s/silent.py JE g-01", "s/wrong.py WA g-01"]);

    scratch.write("c.py", "raise SystemExit(42)");
    scratch.run("grade p/data s/wrong.py --checker c.py").exits(2).prints("Kattis protocol");
    let run =
        scratch.run("grade p/data s/wrong.py --checker c.py --protocol kattis --json").exits(0);
    assert_eq!(verdicts(&run), ["s/wrong.py AC -"]);
}

#[test]
#[ignore = "needs python3"]
fn an_interaction_gets_the_verdict_of_its_cause() {
    let interactor = "import sys\nn = int(open(sys.argv[1]).read())\nprint(n, flush=True)\n\
                      sys.exit(42 if sys.stdin.readline().strip() == str(2 * n) else 43)";
    let solutions = [
        ("crashes-first", "1 / 0", "RE g-01"),
        ("floods", "for _ in range(10**6): print(1)", "WA g-01"),
        ("right-then-crashes", "print(2 * int(input()), flush=True)\n1 / 0", "RE g-01"),
        ("right", DOUBLE, "AC -"),
        ("waits", "input()\ninput()", "TLE g-01"),
        ("wrong-and-crashes", "print(1, flush=True)\n1 / 0", "WA g-01"),
        ("wrong-then-reads", "input()\nprint(1, flush=True)\ninput()", "WA g-01"),
    ];
    let setting =
        "time_limit = \"1ms\"\ninteractor = { program = \"i.py\", protocol = \"kattis\" }";
    let scratch =
        problem(&format!("{setting}\n{}", plan("\"spec n=3\"")), &[("p/i.py", interactor)]);
    solutions.iter().for_each(|(name, source, _)| scratch.write(format!("s/{name}.py"), source));
    let run = scratch.run("grade p s --json").exits(0);
    assert_eq!(
        verdicts(&run),
        solutions.map(|(name, _, verdict)| format!("s/{name}.py {verdict}"))
    );
    scratch.run("check p").exits(0);

    scratch.write("p/solutions/accepted/a.py", "print(1)");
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
            ("s/word.py", "print('x')"),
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
        scratch.write(format!("s/{off}.py"), format!("print(2 * int(input()) + {off})"))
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
#[ignore = "needs python3"]
fn cases_from_the_command_line_follow_the_reference_until_they_are_deleted() {
    let scratch = problem(&plan("\"spec n=1\""), &[]);
    scratch.run("gen p spec n={5,6} -o p/data").exits(0);
    scratch.write("p/solutions/accepted/a.py", "print(3 * int(input()))");
    scratch.remove("p/data/spec-02.in");
    scratch.run("gen p").exits(0);
    assert_eq!(scratch.read("p/data/spec-01.out"), "15\n");
    assert_eq!(scratch.run("check p --json").exits(0).statuses().len(), 2);
}
