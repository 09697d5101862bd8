//! What `import` concludes from the text of programs and scripts, and from an earlier import.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use super::{assert_has, import, with_package};
use crate::scratch::Scratch;

const PAIR: [(&str, &str); 2] = [("1.in", "1\n"), ("1.out", "2\n")];

/// It offers a score in the way of Kattis's header of that name.
const VALIDATE_H: &str = "/*\n * accept_with_score(points)\n */\n\
    const char* FILENAME_SCORE = \"score.txt\";\n\
    void accept_with_score(double points) {\n    leave(FILENAME_SCORE, points);\n}\n";

fn kattis(files: &[(&str, &str)]) -> Scratch {
    let cases = [("data/secret/1.in", "1\n"), ("data/secret/1.ans", "2\n")];
    with_package(&[&cases, files].concat())
}

/// The manifest of a draft package with two groups, whose checker ends with `call`.
fn scored(call: &str, settings: [&str; 2]) -> String {
    let scratch = with_package(&[
        ("problem.yaml", "problem_format_version: 2023-07-draft\ntype: scoring"),
        ("data/testdata.yaml", "on_reject: continue\nrange: 0 100"),
        ("output_validator/validate.h", VALIDATE_H),
        ("output_validator/v.cpp", &format!("#include \"validate.h\"\nint main() {{ {call}; }}")),
    ]);
    for (group, settings) in ["a", "b"].into_iter().zip(settings) {
        for (name, text) in [("1.in", "1\n"), ("1.ans", "2\n"), ("testdata.yaml", settings)] {
            scratch.write(format!("package/data/secret/{group}/{name}"), text);
        }
    }
    import(&scratch);
    scratch.read("p/problem.toml")
}

#[test]
fn a_header_that_only_offers_scores_changes_no_points() {
    let old = ["accept_score: 30\ngrader_flags: min", "accept_score: 70\ngrader_flags: min"];
    for settings in [old, ["max_score: 30", "max_score: 70"]] {
        for (call, scores) in [("accept()", false), ("accept_with_score(1)", true)] {
            let manifest = scored(call, settings);
            assert_has(&manifest, &["\"a\"\npoints = 30\n", "\"b\"\npoints = 70\n"]);
            assert_eq!(manifest.contains("groups.a.max_points = 30"), scores, "{manifest}");
        }
    }
}

#[test]
fn a_script_is_refused_only_if_it_can_change_a_verdict() {
    for (script, text, is_plain) in [
        ("run", "DIR=\"$(cd \"$(dirname \"$0\")\" && pwd)\"\nexec \"$DIR/v\" \"$@\"", true),
        ("run", "cd `dirname $0` || exit 1\n./v \"$@\"\nexit $?", true),
        ("run", "./v \"$@\" && exit 42\nexit 43", false),
        ("run", "./v \"$@\"\nexit 42", false),
        ("run", "./v \"$@\"\ntrue", false),
        ("build", "gcc -D_FORTIFY_SOURCE=2 -o run v.c\nexit 0", true),
        ("build", "gcc -DSTRICT=1 -o run v.c", false),
        ("build", "gcc -D STRICT -o run v.c", false),
    ] {
        let scratch = kattis(&[
            ("problem.yaml", "validation: custom"),
            ("output_validators/v/v.c", "#ifdef STRICT\n#endif\nint main() { return 42; }"),
            (&format!("output_validators/v/{script}"), text),
        ]);
        let run = scratch.run("import package -o p");
        assert_eq!(run.status, Some(if is_plain { 0 } else { 2 }), "{text}\n{}", run.stderr);
        assert_eq!(run.stderr.contains("remove the script from a copy"), !is_plain, "{text}");
    }
}

#[test]
fn the_reference_is_the_solution_that_is_surely_python3() {
    let scratch = kattis(&[
        ("submissions/accepted/a.py", "print (1+1)*1"),
        ("submissions/accepted/b.py", "try: print(2)\nexcept ValueError, e: pass"),
        ("submissions/accepted/c.py", "print(4/2)"),
        ("submissions/accepted/d.py", "xrange, yrange = 1, 1\nprint(f'{xrange + yrange}')"),
    ]);
    import(&scratch);
    assert_eq!(scratch.names("p/solutions/accepted"), ["c.py", "d.py"]);
    assert_has(&scratch.read("p/problem.toml"), &["reference = \"solutions/accepted/d.py\""]);
}

#[test]
fn a_loose_checker_is_known_by_its_call_or_by_a_word_of_its_name() {
    let with = |files: &[(&str, &str)]| with_package(&[&PAIR, files].concat());
    let header = "#include \"testlib.h\"\n";
    for (name, call, role) in [
        ("sum_checker.cpp", "", "checker"),
        ("judge.cpp", "registerTestlibCmd(argc, argv);", "checker"),
        ("talk.cpp", "registerInteraction(argc, argv);", "interactor"),
    ] {
        let validator = ("input_checker.cpp", "registerValidation();");
        let scratch = with(&[(name, &format!("{header}{call}")), validator]);
        assert_has(&import(&scratch), &["input_checker.cpp"]);
        assert_has(&scratch.read("p/problem.toml"), &[&format!("\"{role}/{name}\"")]);
    }
    let two = with(&[("sum_checker.cpp", header), ("Checker1.cpp", "registerTestlibCmd();")]);
    two.run("import package -o p").exits(2).complains("may both decide verdicts");
}

#[test]
fn a_private_dataset_stays_private() {
    let scratch = with_package(&PAIR);
    scratch.run("import package -o p").exits(0);
    scratch.run("gen p").exits(0);
    fs::set_permissions(scratch.path("p/data"), Permissions::from_mode(0o710)).unwrap();
    import_again(&scratch);
    import_again(&scratch);
    scratch.run("gen p").exits(0);
    assert_eq!(scratch.path("p/data").metadata().unwrap().permissions().mode() & 0o777, 0o710);
}

fn import_again(scratch: &Scratch) {
    scratch.run("import package -o p --force").exits(0);
}

/// Exports a problem of two groups with this checker, and imports it as `q`.
fn exported_and_imported(checker: &str, source: &str, format: &str) -> Scratch {
    let groups = "group = [{ name = \"a\", points = 40, cases = [\"a/\"] }, \
        { name = \"b\", points = 60, cases = [\"b/\"] }]";
    let manifest = format!("format = 1\nname = \"P\"\nchecker = {checker}\n{groups}");
    let scratch = Scratch::with(&[("p/problem.toml", &manifest), ("p/c.cpp", source)]);
    for (group, input) in [("a", "1\n"), ("b", "2\n")] {
        scratch.write(format!("p/{group}/1.in"), input);
        scratch.write(format!("p/{group}/1.ans"), "0.5\n");
    }
    scratch.run(&format!("export p --to {format} -o x")).exits(0);
    scratch.run("import x -o q").exits(0);
    scratch
}

#[test]
fn an_exported_comparison_is_built_in_again() {
    for format in ["kattis", "kattis --kattis-version 2025-09", "domjudge"] {
        let checker = "{ program = \"floats abs=0.25\", groups.a.program = \"lines\" }";
        let scratch = exported_and_imported(checker, "", format);
        let kept = ["program = \"floats abs=", "groups.a.program = \"lines\""];
        assert_has(&scratch.read("q/problem.toml"), &kept);
        scratch.run("export q --to dmoj -o y").exits(0);
        scratch.run("export p --to dmoj -o z").exits(0);
        assert_eq!(scratch.read("y/checker.cpp"), scratch.read("z/checker.cpp"));
    }
}

#[test]
#[ignore = "needs g++"]
fn an_exported_checker_loses_its_adapter() {
    let checker = "{ program = \"c.cpp\", protocol = \"testlib\", max_points = 4, \
        arguments = [\"é ?\", \"\"], groups.a.max_points = 2 }";
    let scratch = exported_and_imported(checker, "int main() {}\n", "kattis");
    assert_eq!(scratch.read("q/checker/checker.cpp"), "int main() {}\n");
    let kept =
        "\"testlib\"\narguments = [\"é ?\", \"\"]\nmax_points = 4\ngroups.a.max_points = 2\n";
    assert_has(&scratch.read("q/problem.toml"), &[kept]);
}

#[test]
fn a_python_program_of_several_files_imports_under_any_of_its_extensions() {
    for extension in ["py", "py3", "pypy"] {
        let scratch = kattis(&[
            ("problem.yaml", "validation: custom"),
            (&format!("output_validators/v/main.{extension}"), "import rules\nexit(rules.AC)\n"),
            ("output_validators/v/rules.py", "AC = 42\n"),
        ]);
        import(&scratch);
        assert_has(&scratch.read("p/problem.toml"), &[&format!("checker/main.{extension}")]);
        assert_eq!(scratch.read("p/checker/rules.py"), "AC = 42\n");
    }
}
