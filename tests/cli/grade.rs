use serde_json::Value;

use crate::c;
use crate::scratch::{Run, Scratch};

/// A C program that reads `n` and then does `body`. The right answer is `2 * n`.
pub(crate) fn program(body: &str) -> String {
    c::reading(&format!("{body}; printf(\"%d\\n\", 2 * n)"))
}

/// Holds `t/1.in` to `t/COUNT.in`, each with its own number, and their answers.
pub(crate) fn doubling(count: u32) -> Scratch {
    let scratch = Scratch::new();
    for n in 1..=count {
        scratch.write(format!("t/{n}.in"), format!("{n}\n"));
        scratch.write(format!("t/{n}.out"), format!("{}\n", 2 * n));
    }
    scratch
}

/// `path verdict case` for each submission.
pub(crate) fn verdicts(run: &Run) -> Vec<String> {
    let line = |entry: &Value| {
        ["path", "verdict", "case"].map(|key| entry[key].as_str().unwrap_or("-")).join(" ")
    };
    run.json()["submissions"].as_array().unwrap().iter().map(line).collect()
}

#[test]
fn each_verdict_has_its_case_and_a_message() {
    let scratch = doubling(3);
    let cases = [
        ("ac", "", "AC -", ""),
        ("ce", "syntax error", "CE -", "error"),
        (
            "mle",
            "volatile char *p = malloc(200 << 20); for (int i = 0; i < 200 << 20; i += 4096) p[i] = 1",
            "MLE 1",
            "32MiB",
        ),
        ("ole", "for (int i = 0; i < 3000000; i++) puts(\"\")", "OLE 1", "1MiB"),
        (
            "re-exit",
            "if (n == 3) { fputs(\"last words\", stderr); puts(\"6\"); return 3; }",
            "RE 3",
            "last words",
        ),
        ("re-signal", "abort()", "RE 1", "SIGABRT"),
        ("tle-asleep", "sleep(30)", "TLE 1", "asleep"),
        (
            "tle-busy",
            "while (n == 2 && clock() < 30 * CLOCKS_PER_SEC)",
            "TLE 2",
            "the limit is 0.2s",
        ),
        ("wa-off", "if (n > 1) n++", "WA 2", "expected `4`, found `6`"),
        ("wa-silent", "return 0", "WA 1", "the end of the output"),
    ];
    cases.iter().for_each(|(name, body, ..)| scratch.write(format!("s/{name}.c"), program(body)));
    scratch.write("s/notes.txt", "no program");
    let run = scratch
        .run("grade t s --time-limit 200ms --memory-limit 32MiB --output-limit 1MiB --json")
        .exits(0);
    assert_eq!(verdicts(&run), cases.map(|(name, _, verdict, _)| format!("s/{name}.c {verdict}")));
    let json = run.json();
    for (entry, (name, _, _, words)) in json["submissions"].as_array().unwrap().iter().zip(cases) {
        assert!(entry["message"].as_str().unwrap_or_default().contains(words), "{entry}");
        assert_eq!(entry["score"], if name == "ac" { 100.0 } else { 0.0 });
    }
    assert_eq!(json["skipped"][0]["path"], "s/notes.txt");
}

#[test]
fn the_first_failing_case_decides_whatever_the_scheduling() {
    let scratch = doubling(20);
    scratch.write("a.c", program("if (n == 9) { usleep(200000); n++; } else if (n > 9) abort()"));
    for (options, runs) in [("-j 1", 9), ("-j 8", 9), ("-j 8 --all-cases", 20)] {
        let run = scratch.run(&format!("grade t a.c --fresh --json {options}")).exits(0);
        assert_eq!(verdicts(&run), ["a.c WA 9"]);
        assert_eq!(run.json()["runs"]["executed"], runs);
    }
}

#[test]
fn a_run_near_the_limit_is_repeated() {
    let scratch = doubling(3);
    scratch.write(
        "a.c",
        program("while (clock() < (n == 1 ? 0 : n == 2 ? 0.6 : 5) * CLOCKS_PER_SEC)"),
    );
    scratch.run("grade t a.c --time-limit 500ms --all-cases --results r").exits(0);
    let record: Value = serde_json::from_str(&scratch.read("r/results.json")).unwrap();
    let runs = record["submissions"][0]["runs"].as_array().unwrap();
    let runs: Vec<_> = runs
        .iter()
        .map(|run| (run["verdict"].as_str().unwrap(), run["repeated"] == true))
        .collect();
    assert_eq!(runs, [("AC", false), ("TLE", true), ("TLE", false)]);
}

#[test]
fn a_problem_is_graded_on_its_own_dataset_in_the_order_of_its_plan() {
    let plan = "[[group]]\nname = \"z\"\ncases = [\"random t=2\"]\n[[group]]\nname = \"a\"\ncases = [\"random t=3\"]";
    let scratch = Scratch::with_problem(plan);
    scratch.write("silent.c", "int main(void) {}");
    assert_eq!(verdicts(&scratch.run("grade p silent.c --json").exits(0)), ["silent.c WA z-01"]);

    scratch.run("gen p --seed 4").exits(0);
    let seeded = scratch.tree("p/data");
    let [z, a] = ["z", "a"].map(|group| scratch.read(&format!("p/data/{group}-01.out")));
    scratch.write("recites.c", c::reading(&format!("puts(n == 2 ? {z:?} : {a:?})")));
    scratch.remove("p/data/a-01.in");
    scratch.run("grade p recites.c --json").exits(0).prints("\"verdict\": \"AC\"");
    assert_eq!(scratch.tree("p/data"), seeded);
}

#[test]
fn what_cannot_be_graded_is_refused_before_any_work() {
    let scratch = doubling(2);
    scratch.write("s/a.c", "");
    scratch.write("notes/a.txt", "");
    scratch.write("r/results.json", "{\"mine\": 1}");
    scratch.run("grade t notes").exits(2).complains("expected a submission");
    scratch.run("grade t absent.c").exits(2).complains("absent.c");
    scratch.run("grade notes s").exits(2).complains("expected `.in` files in notes");
    scratch.run("grade t s --baseline absent").exits(2).complains("--results");
    scratch.run("grade t s --results r").exits(2).complains("expected the results of `grade`");
    scratch.run("grade t s --checker close").exits(2).complains("`tokens`");
    scratch.run("grade t s --checker lines --protocol kattis").exits(2).complains("is built in");
    scratch.remove("t/2.out");
    scratch.run("grade t s").exits(2).complains("t/2.in: expected a `.out` or `.ans`");
}
