//! `audit --only`, and the `[[waive]]` tables.

use crate::audit::{PLAN, audit, manifest, status_of, sum};
use crate::scratch::Scratch;

const A_MISSED: &str = "a never reaches its maximum";
const B_MISSED: &str = "b never reaches its maximum";

/// A problem that misses two bounds.
fn waiving(tables: &str) -> Scratch {
    let scratch = sum();
    manifest(&scratch, "", &format!("{}\n{tables}", PLAN.replace("a=100", "a=7 b=8")));
    scratch
}

fn waiver(check: &str, matching: &str) -> String {
    format!("[[waive]]\ncheck = '{check}'\nmatching = '{matching}'\nreason = 'as <agreed>'\n")
}

#[test]
fn a_check_runs_alone() {
    let scratch = waiving(&waiver("checker", ""));
    scratch.run("audit p --only duplicates --strict").exits(0).prints("in 1 of 13 checks");
    let report = scratch.run("audit p --only time-limit --only bounds --json").exits(1).json();
    let names: Vec<_> = report["checks"].as_array().unwrap().iter().map(|it| &it["name"]).collect();
    assert_eq!(names, ["bounds", "time-limit"]);
    scratch.run("audit p --only bonds").exits(2).complains("a similar value exists: 'bounds'");
    scratch.write("p/samples/bad.in", "0 5\n");
    scratch.run("audit p --only duplicates").exits(1).prints("bad.in");
}

#[test]
fn a_waived_finding_is_shown_in_every_form_and_fails_nothing() {
    let scratch = waiving(&waiver("bounds", A_MISSED));
    let report = audit(&scratch, 1, &[("bounds waived", A_MISSED), ("bounds error", B_MISSED)]);
    assert_eq!(report["findings"][0]["reason"], "as <agreed>");

    let scratch = waiving("[[waive]]\ncheck = 'bounds'\nreason = 'as <agreed>'");
    let report = audit(&scratch, 0, &[("bounds waived", A_MISSED), ("bounds waived", B_MISSED)]);
    assert_eq!([&report["status"], status_of(&report, "bounds")], ["passed", "waived"]);
    let run = scratch.run("audit p --strict --junit a.xml --html a.html").exits(0);
    run.prints("waived: p/problem.toml: a never").prints("as <agreed>").prints("2 waived findings");
    let xml = scratch.read("a.xml");
    assert!(
        xml.contains("<skipped message=\"waived: ") && xml.contains("as &lt;agreed&gt;"),
        "{xml}"
    );
    assert!(scratch.read("a.html").contains("as \\u003cagreed>"));
    assert_eq!(scratch.run("audit p --quiet").exits(0).stdout, "");
}

#[test]
fn a_waiver_that_matches_nothing_is_a_warning() {
    let scratch = waiving(&(waiver("bounds", "") + &waiver("duplicates", "main-01")));
    let unused = ("duplicates warning", "this waives no finding of `duplicates`");
    let report = audit(&scratch, 0, &[unused, ("bounds waived", ""), ("bounds waived", "")]);
    assert_eq!(report["findings"][0]["excerpt"], "matching = 'main-01'");
    scratch.run("audit p --strict").exits(1);
}

#[test]
fn only_the_warnings_of_data_can_be_waived() {
    let scratch = waiving(&(waiver("data", "") + &waiver("bounds", "")));
    scratch.run("gen p").exits(0);
    scratch.write("p/data/notes.txt", "");
    scratch.run("audit p --strict").exits(0).prints("waived: p/data: the plan does not make");
    scratch.write("p/samples/bad.in", "0 5\n");
    let report = audit(&scratch, 1, &[("data error", "bad.in"), ("data warning", "waives no")]);
    assert!(report["findings"][1]["help"].as_str().unwrap().contains("cannot be waived"));
}

#[test]
fn a_faulty_waiver_is_an_error_at_its_place() {
    let run = waiving(&waiver("bonds", "")).run("audit p").exits(2);
    run.complains("problem.toml:9:9: expected a check").complains("did you mean `bounds`?");
    for reason in ["", "reason = ' '"] {
        let scratch = waiving(&format!("[[waive]]\ncheck = 'bounds'\n{reason}"));
        scratch.run("audit p").exits(2).complains("expected a `reason`, found none");
    }
}
