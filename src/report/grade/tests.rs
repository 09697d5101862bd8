use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::Result;

use super::*;
use crate::files::Digest;
use crate::judge::results::{CaseSums, Run, RunCounts};
use crate::judge::submissions::Skipped;

const HOSTILE: &str =
    "</script><!--<script><img src=x onerror=alert(1)>]]>\x1b[2J\u{202E}\0\"&amp;";

/// One that passes every case before `stop` and gets `verdict` there. Later cases are not run.
fn submission(path: &str, verdict: Verdict, stop: usize, message: &str) -> Submission {
    let failed = verdict != Verdict::Ac;
    let run = |at: usize| {
        let is_failure = failed && at == stop;
        Some(Run {
            difference: None,
            transcript: None,
            ending: None,
            partial: None,
            verdict: if is_failure { verdict } else { Verdict::Ac },
            time_ms: 10 * at as u32,
            memory_kib: 2048,
            message: is_failure.then(|| message.into()),
            repeated: false,
            killed: false,
        })
    };
    let ran = !matches!(verdict, Verdict::Ce | Verdict::Je);
    Submission {
        student: None,
        attempt: None,
        source: None,
        shrunk: None,
        groups: Vec::new(),
        path: path.into(),
        language: "cpp".into(),
        host: "here".into(),
        sha256: Digest::of(path.as_bytes()),
        verdict,
        score: if failed { 0.0 } else { 100.0 },
        case: (failed && ran).then(|| format!("case-{stop}")),
        message: failed.then(|| message.into()),
        time_ms: 10 * stop as u32,
        memory_kib: 2048,
        time_limit_ms: 1000,
        memory_limit_kib: 256 << 10,
        runs: if ran { (0..=stop).map(run).collect() } else { Vec::new() },
    }
}

fn results(cases: usize, submissions: Vec<Submission>) -> Results {
    let sum = Digest::of(b"");
    let case = |at| CaseSums {
        name: format!("case-{at}"),
        input_sha256: sum,
        answer_sha256: sum,
        public: false,
        input: None,
    };
    Results {
        problem: "sum".into(),
        host: "here".into(),
        time_limit_ms: 1000,
        memory_limit_kib: 256 << 10,
        checker: "tokens".into(),
        isolated: true,
        cases: (0..cases).map(case).collect(),
        submissions,
        runs: RunCounts { executed: 3, reused: 1 },
        ..Results::default()
    }
}

fn no_longer_accepted(submission: &Submission) -> VerdictChange {
    VerdictChange {
        path: submission.path.clone(),
        before: Verdict::Ac,
        causes: vec!["data"],
        after: submission.verdict,
        score_before: 100.0,
        score_after: submission.score,
        case: submission.case.clone(),
    }
}

fn regrade() -> (Results, BaselineDiff) {
    let mut results = results(
        2,
        vec![
            submission("a.cpp", Verdict::Ac, 1, ""),
            submission("김철수.cpp", Verdict::Wa, 1, "expected 1, found 2"),
            submission("c.cpp", Verdict::Ce, 0, "In function 'main':\n1:2: error: no x\n\tx;\n"),
        ],
    );
    results.skipped.push(Skipped {
        path: "notes.txt".into(),
        reason: "no language".into(),
        ..Skipped::default()
    });
    let changes = vec![no_longer_accepted(&results.submissions[1])];
    (results, BaselineDiff { changes, added: vec!["c.cpp".into()], removed: vec!["d.cpp".into()] })
}

fn alone(report: Report<'_>) -> ClassReport<'_> {
    ClassReport {
        problems: vec![report],
        gradebook: None,
        has_baseline: report.comparison.is_some(),
    }
}

fn printed(report: Report<'_>, quiet: bool) -> String {
    let mut out = Vec::new();
    alone(report).terminal(&mut out, quiet, None).unwrap();
    String::from_utf8(out).unwrap()
}

fn plain(report: Report<'_>, quiet: bool) -> String {
    anstream::adapter::strip_str(&printed(report, quiet)).to_string()
}

fn written(write: impl FnOnce(&Path) -> Result<()>) -> String {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("report");
    write(&path).unwrap();
    fs::read_to_string(path).unwrap()
}

#[test]
fn the_table_is_aligned_and_ends_with_the_changes() {
    let (results, comparison) = regrade();
    let report = Report { results: &results, comparison: Some(&comparison) };
    let table = "\
submission  language  verdict  score  time      memory      case
a.cpp       cpp       AC         100     10 ms     2.0 MiB
김철수.cpp  cpp       WA           0     10 ms     2.0 MiB  case-1  expected 1, found 2
c.cpp       cpp       CE           0                                1:2: error: no x

CE for c.cpp:
  In function 'main':
  1:2: error: no x
      x;

skipped (1):
  notes.txt: no language

";
    let ending = "\
sum: 3 submissions on 2 cases: 1 AC, 1 WA, 1 CE, 1 file skipped
runs: 3 executed, 1 reused

not in the baseline (1):
  c.cpp
only in the baseline (1):
  d.cpp
changed     verdict  score    case    cause
김철수.cpp  AC → WA  100 → 0  case-1  data
1 change against the baseline
";
    assert_eq!(plain(report, false), format!("{table}{ending}"));
    assert_eq!(plain(report, true), ending);
}

#[test]
fn each_judge_error_is_told_once_and_lack_of_isolation_is_noted() {
    let failed = |at| submission(&format!("{at}.java"), Verdict::Je, 0, "no javac\ninstall a JDK");
    let results = Results { isolated: false, ..results(1, (0..9).map(failed).collect()) };
    for quiet in [false, true] {
        let text = plain(Report { results: &results, comparison: None }, quiet);
        assert_eq!(text.matches("install a JDK").count(), 1, "{text}");
        assert!(text.contains("JE for 0.java and 8 more:") && text.contains("not isolated"));
    }
}

#[test]
fn csv_has_a_column_for_the_baseline_and_for_each_case() {
    let (results, comparison) = regrade();
    let report = Report { results: &results, comparison: Some(&comparison) };
    let [a, b, c] = [0, 1, 2].map(|at| results.submissions[at].sha256);
    assert_eq!(
        written(|path| alone(report).write_csv(path)),
        format!(
            "\u{FEFF}path,language,verdict,score,time_ms,memory_kib,case,message,sha256,\
             change,verdict_before,score_before,cause,case:case-0,case:case-1\r\n\
             a.cpp,cpp,AC,100,10,2048,,,{a},,AC,100,,AC,AC\r\n\
             김철수.cpp,cpp,WA,0,10,2048,case-1,\"expected 1, found 2\",{b},changed,AC,100,data,AC,WA\r\n\
             c.cpp,cpp,CE,0,0,2048,,1:2: error: no x,{c},new,,,,,\r\n"
        )
    );
}

#[test]
fn no_csv_cell_is_a_formula() {
    for (raw, guarded) in [
        ("=1+1", "'=1+1"),
        ("+1", "'+1"),
        ("-1", "'-1"),
        ("@A1", "'@A1"),
        ("＝A1", "'＝A1"),
        ("a; =A1", "a;' =A1"),
        ("a\t=A1", "a\\t=A1"),
        ("a-b", "a-b"),
    ] {
        let results = results(1, vec![submission(raw, Verdict::Wa, 0, raw)]);
        let text =
            written(|path| alone(Report { results: &results, comparison: None }).write_csv(path));
        let row = ::csv::Reader::from_reader(text.as_bytes()).records().next().unwrap().unwrap();
        assert_eq!([&row[0], &row[7]], [guarded; 2]);
    }
}

#[test]
fn hostile_text_stays_text() {
    let judged = [Verdict::Wa, Verdict::Je].map(|verdict| submission(HOSTILE, verdict, 0, HOSTILE));
    let mut results = Results { problem: HOSTILE.into(), ..results(1, judged.into()) };
    results.skipped.push(Skipped {
        path: HOSTILE.into(),
        reason: HOSTILE.into(),
        ..Skipped::default()
    });
    let report = Report { results: &results, comparison: None };

    let text = printed(report, false);
    assert!(!text.contains("\x1b[2J") && !text.contains(['\u{202E}', '\0']), "{text:?}");

    let page = written(|path| alone(report).write_html(path));
    assert_eq!(page.matches("</script>").count(), 2);
    assert!(!page.contains("<img") && !page.contains("<!--"));

    let xml = written(|path| alone(report).write_junit(path));
    let document = roxmltree::Document::parse(&xml).unwrap();
    for (tag, verdict) in [("failure", "WA"), ("error", "JE")] {
        let node = document.descendants().find(|node| node.has_tag_name(tag)).unwrap();
        assert_eq!(node.attribute("type"), Some(verdict));
        assert_eq!(node.text(), Some(&*safe(HOSTILE)));
    }
}

/// 5,000 submissions on 60 cases, by rules that `tests/browser/grade.mjs` counts on.
fn contest() -> (Results, BaselineDiff) {
    let entry = |at: usize| {
        let (verdict, stop, message) = match at % 10 {
            1 | 2 => (Verdict::Wa, at % 60, format!("line 1: expected `{at}`, found `-1`")),
            3 => (Verdict::Tle, 57, "it used more than 1s".into()),
            4 => (Verdict::Re, 8, "killed by SIGSEGV".into()),
            5 => (Verdict::Ce, 0, "In function 'main':\n3:5: error: no x".into()),
            _ => (Verdict::Ac, 59, String::new()),
        };
        let mut entry = submission(&format!("class/s{at}/main"), verdict, stop, &message);
        entry.time_ms = (at * 7 % 5000) as u32;
        if at.is_multiple_of(4) {
            (entry.language, entry.time_limit_ms) = ("python".into(), 5000);
        }
        entry
    };
    let mut results = results(60, (0..5000).map(entry).collect());
    results.submissions[11] = submission(HOSTILE, Verdict::Wa, 11, HOSTILE);
    // A Korean name as macOS stores it, letter by letter.
    results.submissions[6].path = "class/\u{1100}\u{1175}\u{11B7}.cpp".into();
    results.skipped.push(Skipped {
        path: HOSTILE.into(),
        reason: "no language".into(),
        ..Skipped::default()
    });
    let changes = results.submissions.iter().skip(1).step_by(100).map(no_longer_accepted).collect();
    let added = vec![results.submissions[7].path.clone()];
    (results, BaselineDiff { changes, added, removed: vec![HOSTILE.into()] })
}

#[test]
#[ignore = "needs chromium, node and `npm ci` in tests/browser"]
fn the_page_sorts_filters_and_explains_in_a_browser() {
    let (results, comparison) = contest();
    let folder = tempfile::tempdir().unwrap();
    let page = folder.path().join("grade.html");
    alone(Report { results: &results, comparison: Some(&comparison) }).write_html(&page).unwrap();
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/browser/grade.mjs");
    assert!(Command::new("node").arg(script).arg(page).status().unwrap().success());
}
