//! Several passes on Hydro, which hands on nothing but `nextpass.in` from the working folder.

use super::{ONE_GROUP, assert_has, assert_refused, export, other, run_other, typed_problem};
use crate::scratch::Run;

/// Each wants 7 in the first pass, and in the second the sum of its input and its state.
const CPP: &str = r#"#include <fstream>
#include <iostream>
int main(int, char** paths) {
    int n = 0, state = 0, got = 0;
    std::string folder = paths[3];
    std::ifstream(paths[1]) >> n, std::ifstream(folder + "state") >> state, std::cin >> got;
    if (!state) std::ofstream(folder + "state") << 30, std::ofstream(folder + "nextpass.in") << 4;
    return got == (state ? n + state : 7) ? 42 : 43;
}
"#;
const PYTHON: &str = "import os, sys
n, got = int(open(sys.argv[1]).read()), int(input())
os.path.exists(sys.argv[3] + 'state') and sys.exit(42 if got == n + int(open(sys.argv[3] + 'state').read()) else 43)
open(sys.argv[3] + 'state', 'w').write('30'), open(sys.argv[3] + 'nextpass.in', 'w').write('4')
sys.exit(42 if got == 7 else 43)
";

#[test]
fn a_checkers_passes_and_too_many_are_refused() {
    for (role, passes) in [("checker", 2), ("interactor", 21)] {
        let keys =
            format!("{role} = {{ program = 'j.c', protocol = 'kattis' }}\npasses = {passes}");
        let scratch = typed_problem(&keys, ONE_GROUP);
        scratch.write("p/j.c", "");
        assert_refused(&scratch, "hydro", "up to 20, only with an interactor");
    }
}

#[test]
#[ignore = "needs g++ and Python"]
fn an_interactors_state_travels_in_its_next_input() {
    for (name, text) in [("j.cpp", CPP), ("j.py", PYTHON)] {
        let scratch = typed_problem("", ONE_GROUP);
        let keys = format!(
            "format = 1\ninteractor = {{ program = '{name}', protocol = 'kattis' }}\npasses = 2"
        );
        scratch
            .write("p/problem.toml", scratch.read("p/problem.toml").replace("format = 1", &keys));
        scratch.write(format!("p/{name}"), text);
        export(&scratch, "hydro");
        assert_has(&scratch.read("out/config.yaml"), &["type: interactive", "multi_pass: 2"]);
        match name {
            "j.cpp" => run_other(&scratch, "g++", "-xc++ out/interactor.cc.cc17o2 -o run", ""),
            _ => run_other(&scratch, "install", "out/interactor.py.py3 run", ""),
        }
        .exits(0);
        let pass = |number: &str, input: &str, said: &str| {
            let mut command =
                other(&scratch, scratch.path("run"), &format!("{input} tout p/a/x.out"));
            Run::of(command.env("HYDRO_MULTI_PASS", number), said)
        };
        pass("1", "p/a/x.in", "8\n").exits(1);
        assert!(!scratch.path("nextpass.in").exists());
        pass("1", "p/a/x.in", "7\n").exits(0).complains("ok");
        std::fs::rename(scratch.path("nextpass.in"), scratch.path("in")).unwrap();
        pass("2", "in", "7\n").exits(1);
        pass("2", "in", "34\n").exits(0);
        assert!(!scratch.path("nextpass.in").exists() && !scratch.path("state.txt").exists());
    }
}
