//! Python programs mean here what they mean to `python3`.

use super::problem;
use crate::grade::verdicts;
use crate::scratch::{Run, Scratch};

#[test]
#[ignore = "needs python3"]
fn a_declared_encoding_is_obeyed() {
    let declared = [
        ("gbk", encoding_rs::GBK, "无解"),
        ("cp1251", encoding_rs::WINDOWS_1251, "да"),
        ("cp949", encoding_rs::EUC_KR, "똠"),
    ];
    for (name, encoding, text) in declared {
        let scratch = Scratch::with(&[("t/1.in", "1\n"), ("t/1.out", text)]);
        let source = format!("# -*- coding: {name} -*-\r\nprint('{text}')\r\n");
        scratch.write("a.py", encoding.encode(&source).0);
        assert_eq!(verdicts(&scratch.run("grade t a.py --json").exits(0)), ["a.py AC -"], "{name}");
    }
}

#[test]
#[ignore = "needs python3"]
fn the_problem_s_programs_find_their_modules_and_the_user_s_libraries() {
    let scratch = problem("validator = \"v.py\"");
    let solution = "import twice, installed\nprint(twice.of(installed.read()))";
    scratch.write("p/solutions/accepted/a.py3", solution);
    scratch.write("p/solutions/accepted/twice.py", "def of(n): return 2 * n");
    scratch.write("p/v.py", "import installed\nassert installed.read() == 3");
    scratch.write("s/outsider.py", "import installed\nprint(2 * installed.read())");
    let run = |script: &str| {
        Run::of(scratch.shell(script).env("PYTHONUSERBASE", scratch.path("user")), "")
    };
    run("caseforge gen p").exits(2).prints("No module named 'installed'");

    let site = run("python3 -c 'import site; print(site.USER_SITE)'").exits(0).stdout;
    scratch.write(format!("{}/installed.py", site.trim()), "def read(): return int(input())");
    let graded = run("caseforge grade p p/solutions/accepted/a.py3 s/outsider.py --json").exits(0);
    assert_eq!(verdicts(&graded), ["p/solutions/accepted/a.py3 AC -", "s/outsider.py RE g-01"]);

    scratch.write(format!("{}/installed.py", site.trim()), "def read(): return 1 + int(input())");
    run("caseforge gen p").exits(1);
}

#[test]
#[ignore = "needs python3"]
fn a_problem_can_state_its_allowances() {
    let limit = |settings: &str| {
        let scratch = problem(settings);
        scratch.write("a.py", "print(6)");
        scratch.run("grade p a.py --json").json()["submissions"][0]["time_limit_ms"].clone()
    };
    assert_eq!(limit(""), 8000);
    assert_eq!(limit("languages.python.time_factor = 2"), 4000);
    let typo = problem("languages.pyton.time_factor = 2");
    typo.run("grade p s").exits(2).complains("did you mean `python`?");
    problem("languages.python.run = [\"/bin/sh\"]").run("grade p s").exits(2).complains("`run`");
}
