//! What `export` makes sure of before it writes: that the judge can build and score the package,
//! and that the problem stays as it is.

use super::{ONE_GROUP, assert_has, assert_refused, export, typed_problem};
use crate::scratch::{Run, Scratch};

fn with_checker(source: &str) -> Scratch {
    let checker = "checker = { program = \"jury/c.cpp\", protocol = \"testlib\" }";
    let scratch = typed_problem(checker, ONE_GROUP);
    scratch.write("p/jury/c.cpp", source);
    scratch
}

#[test]
#[ignore = "needs g++"]
fn a_package_names_the_standard_that_its_checker_needs() {
    let scratch = with_checker("#include <concepts>\nint main() { return !std::integral<int>; }");
    export(&scratch, "cms");
    assert_has(&scratch.read("out/check/Makefile"), &["-std=gnu++20 "]);
    assert_has(&scratch.read("out/cor/correttore"), &["-std=gnu++20 "]);
    export(&scratch, "dmoj");
    assert_has(&scratch.read("out/init.yml"), &["lang: CPP20,"]);
    export(&scratch, "hydro");
    assert_has(&scratch.read("out/config.yaml"), &["checker: checker.cc.cc20o2\n"]);
    assert_refused(&scratch, "luogu", "-std=c++14");
}

#[test]
#[ignore = "needs g++"]
fn a_checker_that_needs_an_old_standard_gets_a_build_script() {
    let scratch = with_checker("int main() { int concept = 0; return concept; }");
    export(&scratch, "kattis");
    let build = scratch.read("out/output_validators/checker/build");
    assert_has(&build, &["-std=gnu++17 -O2 -o run checker.cpp"]);
}

#[test]
fn without_points_luogu_gets_one_subtask() {
    let scratch = typed_problem("", ONE_GROUP);
    assert_has(&export(&scratch, "luogu"), &["0 (all) by the minimum"]);
    assert_eq!(scratch.read("out/config.yml").matches("  score: 100\n  subtaskId: 0\n").count(), 5);
}

#[test]
fn folders_of_cases_and_of_programs_are_no_destination() {
    let scratch = with_checker("int main() {}");
    let before = scratch.tree("p");
    for path in ["p/a/more", "p/c/deep/er", "p/jury/more"] {
        let run = scratch.run(&format!("export p --to flat --pairs-only -o {path}"));
        run.exits(2).complains("own files");
    }
    assert_eq!(scratch.tree("p"), before);
    typed_problem("", ONE_GROUP).run("export p --to flat -o p/build/flat").exits(0);
}

#[test]
fn a_failure_to_time_the_solutions_stops_the_export() {
    let scratch =
        Scratch::with_problem("[[group]]\nname = \"main\"\ncases = [\"spec t=1 h=5 w=5\"]\n");
    scratch.write("p/solutions/accepted/a.c", "int main(void) {}");
    scratch.write("no-folder", "");
    let run = |format: &str| {
        let mut command = scratch.command(&format!("export p --to {format} -o {format}"));
        Run::of(command.env("CASEFORGE_CACHE_DIR", scratch.path("no-folder")), "")
    };
    run("flat").exits(0);
    run("cms").exits(2);
    assert!(!scratch.path("cms").exists());
}
