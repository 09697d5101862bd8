//! `grade --shard`, `merge` and `grade --recheck`. A submission here is the text that it prints.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::grade::verdicts;
use crate::scratch::{Run, Scratch};

const LANGUAGES: &str = r#"format = 1
[languages.text]
extensions = ["txt"]
tools = ["cat"]
run = ["{tool}", "{program}/{source}"]
version = []
"#;

pub(crate) const GRADE: &str = "grade t s --languages-file text.toml --no-isolation --json";

/// Two cases, and twelve submissions of which nine differ.
pub(crate) fn class() -> Scratch {
    let scratch = Scratch::with(&[("text.toml", LANGUAGES), ("s/notes.md", "no submission")]);
    for case in ["t/1", "t/2"] {
        scratch.write(format!("{case}.in"), case);
        scratch.write(format!("{case}.out"), "0\n");
    }
    for n in 0..12 {
        scratch.write(format!("s/{n}.txt"), format!("{}{}", n % 3, "\n".repeat(n % 9 / 3)));
    }
    scratch
}

fn on_host(scratch: &Scratch, host: &str, options: &str) -> Run {
    Run::of(scratch.command(&format!("{GRADE} {options}")).env("SLURMD_NODENAME", host), "")
}

fn shard(scratch: &Scratch, index: u32, count: u32, options: &str) -> Value {
    let options = format!("--shard {index}/{count} --results r{index} {options}");
    on_host(scratch, &format!("node{index}"), &options).exits(0).json()
}

fn column(report: &Value, key: &str) -> Vec<String> {
    let entries = report["submissions"].as_array().unwrap().iter();
    entries.map(|entry| entry[key].as_str().unwrap().into()).collect()
}

/// Without what a machine or a moment decides.
fn timeless(mut value: Value) -> Value {
    match &mut value {
        Value::Array(items) => items.iter_mut().for_each(|item| *item = timeless(item.take())),
        Value::Object(keys) => {
            keys.retain(|key, _| !["host", "time_ms", "memory_kib"].contains(&key.as_str()));
            keys.values_mut().for_each(|item| *item = timeless(item.take()));
        }
        _ => {}
    }
    value
}

#[test]
fn merged_shards_are_one_grading() {
    let scratch = class();
    scratch.run(&format!("{GRADE} --results before")).exits(0);
    scratch.write("t/1.out", "1\n");
    scratch.write("t/2.out", "1\n");
    let whole = scratch.run(&format!("{GRADE} --fresh --baseline before")).exits(0).json();
    assert_eq!(whole["changes"].as_array().unwrap().len(), 8);

    let shares = [1, 2, 3].map(|index| shard(&scratch, index, 3, "--fresh --baseline before"));
    let sources = shares.each_ref().map(|share| BTreeSet::from_iter(column(share, "sha256")));
    assert_eq!(sources.each_ref().map(BTreeSet::len), [3, 3, 3]);
    assert_eq!(sources.iter().flatten().collect::<BTreeSet<_>>().len(), 9);
    assert_eq!((&shares[1]["shard"], &shares[1]["removed"]), (&json!("2/3"), &json!([])));

    let reports = "--csv all.csv --html all.html --junit all.xml";
    let merged = scratch.run(&format!("merge r3 r1 r2 -o all --json --baseline before {reports}"));
    let merged = merged.exits(0).json();
    assert_eq!(
        BTreeSet::from_iter(column(&merged, "host")),
        ["node1", "node2", "node3"].map(String::from).into()
    );
    assert_eq!(timeless(merged), timeless(whole));
    for report in ["all.csv", "all.html", "all.xml"] {
        assert!(scratch.read(report).contains("s/11.txt"), "{report}");
    }
    let again = scratch.run(&format!("{GRADE} --baseline all")).exits(0).json();
    assert_eq!((&again["changes"], &again["added"]), (&json!([]), &json!([])));
}

#[test]
fn a_shard_may_be_empty() {
    let scratch = class();
    let sizes = (1..=10).map(|index| column(&shard(&scratch, index, 10, ""), "path").len());
    assert_eq!(sizes.filter(|&size| size == 0).count(), 1);
    let merged = scratch.run("merge r1 r2 r3 r4 r5 r6 r7 r8 r9 r10 -o all --json").exits(0);
    assert_eq!(verdicts(&merged), verdicts(&scratch.run(GRADE)));
}

#[test]
fn shards_that_do_not_fit_are_named() {
    let scratch = class();
    let refusal = |folders: &str, text: &str| {
        scratch.run(&format!("merge {folders} -o all")).exits(2).complains(text);
        assert!(!scratch.path("all/results.json").exists());
    };
    (1..=3).for_each(|index| drop(shard(&scratch, index, 3, "")));
    refusal("r2", "shards 1 and 3 of 3 are missing");
    refusal("r1 r2 r3 r2/results.json", "shard 2/3 is repeated, in r2 and r2/results.json");
    refusal("r1 r2 r3 r4", "r4: expected results");
    scratch.write("killed/.caseforge-half", "{");
    refusal("r1 killed r3", "killed holds no results, so its shard is unfinished");
    scratch.write("torn/results.json", &scratch.read("r2/results.json")[..500]);
    refusal("r1 torn r3", "torn/results.json: expected the results");
    shard(&scratch, 1, 2, "");
    refusal("r1 r2 r3", "r1 is shard 1/2, but r2 is one of 3");

    for (options, term) in [
        ("--time-limit 1s", "time limit (1s, not 2s)"),
        ("--memory-limit 99MiB", "memory limit"),
        ("--output-limit 1MiB", "output limit"),
        ("--checker lines", "checker"),
        ("--all-cases", "all cases (true, not false)"),
    ] {
        shard(&scratch, 1, 3, options);
        refusal("r1 r2 r3", &format!("shard 1/3 in r1 differs from r2 in {term}"));
    }
    let slower = format!("{LANGUAGES}time_factor = 2\n");
    for (file, text, term) in [
        ("t/2.out", "5", "data"),
        ("s/4.txt", "5", "submissions"),
        ("text.toml", &slower, "languages"),
    ] {
        let old = scratch.read(file);
        scratch.write(file, text);
        shard(&scratch, 1, 3, "");
        refusal("r1 r2 r3", &format!("shard 1/3 in r1 differs from r2 in {term}"));
        scratch.write(file, old);
    }
}

#[test]
fn a_shard_that_runs_again_leaves_no_stale_results() {
    let scratch = class();
    shard(&scratch, 1, 1, "");
    let mut without_cat = scratch.command(&format!("{GRADE} --shard 1/1 --results r1"));
    Run::of(without_cat.env("PATH", scratch.path("t")), "").exits(2);
    scratch.run("merge r1 -o all").exits(2).prints("12 JE");

    shard(&scratch, 1, 1, "");
    let mut cut_short = scratch.command(&format!("{GRADE} --shard 1/1 --results r1"));
    Run::of(cut_short.env("CASEFORGE_CACHE_DIR", "text.toml"), "").exits(2);
    scratch.run("merge r1 -o all").exits(2).complains("unfinished");
}

#[test]
fn a_kill_is_repeated_and_never_remembered() {
    let scratch = crate::grade::doubling(1);
    scratch.write("text.toml", LANGUAGES);
    scratch.write("s/killed.c", crate::grade::program("extern int raise(int); raise(9)"));
    // Without isolation, caseforge cannot tell it from a kill by another process.
    for _ in 0..2 {
        let report = scratch.run(GRADE).exits(2).json();
        let run = &report["submissions"][0]["runs"][0];
        assert_eq!(
            [&run["verdict"], &run["killed"], &run["repeated"]],
            [&json!("JE"), &json!(true), &json!(true)]
        );
        assert_eq!(report["runs"]["executed"], 1);
    }
    assert_eq!(scratch.run("grade t s --json").exits(0).json()["submissions"][0]["verdict"], "RE");
}

#[test]
fn results_replace_only_those_of_the_same_share() {
    let scratch = class();
    scratch.run(&format!("{GRADE} --results whole")).exits(0);
    shard(&scratch, 1, 2, "");
    shard(&scratch, 2, 2, "");
    let stored = ["whole", "r1"].map(|folder| scratch.tree(folder));
    for line in [
        &format!("{GRADE} --shard 1/2 --results whole"),
        &format!("{GRADE} --shard 2/2 --results r1"),
        "merge r1 r2 -o r1",
    ] {
        scratch.run(line).exits(2).complains("must not replace");
    }
    assert!(stored == ["whole", "r1"].map(|folder| scratch.tree(folder)));
}

#[test]
fn a_recheck_overturns_what_a_slow_node_decided() {
    let scratch = class();
    let right = verdicts(&scratch.run(&format!("{GRADE} --results all")).exits(0));
    let mut stored: Value = serde_json::from_str(&scratch.read("all/results.json")).unwrap();
    for (at, verdict, time) in [(3, "TLE", 3000), (4, "WA", 1400), (5, "WA", 1300)] {
        let submission = &mut stored["submissions"][at];
        submission["runs"] = json!([{"verdict": verdict, "time_ms": time, "memory_kib": 1}]);
        (submission["verdict"], submission["host"]) = (verdict.into(), format!("slow{at}").into());
    }
    scratch.write("all/results.json", stored.to_string());
    scratch.run("merge all -o all").exits(0).prints("2 verdicts may depend on the machine");

    let run = on_host(&scratch, "referee", "--recheck all --baseline all").exits(0);
    assert_eq!(verdicts(&run), right);
    let (report, hosts) = (run.json(), column(&run.json(), "host"));
    assert_eq!(hosts[3..6], ["referee", "referee", "slow5"]);
    assert_eq!(hosts.iter().filter(|host| *host == "referee").count(), 2);
    assert_eq!(report["changes"][0]["before"], "TLE");
    on_host(&scratch, "referee", "--recheck all --time-limit 1s").exits(2).complains("time limit");
    shard(&scratch, 1, 2, "");
    on_host(&scratch, "referee", "--recheck r1").exits(2).complains("found shard 1/2");
}

#[test]
fn a_cached_tle_counts_only_on_its_own_machine() {
    let scratch = crate::grade::doubling(2);
    scratch.write("text.toml", LANGUAGES);
    scratch.write("s/slow.c", crate::grade::program("while (n == 2);"));
    let executed = |host| {
        on_host(&scratch, host, "--time-limit 300ms").exits(0).json()["runs"]["executed"].clone()
    };
    assert_eq!([executed("a"), executed("a"), executed("b")], [2, 0, 1]);
}

#[test]
#[ignore = "needs GNU parallel"]
fn the_recipe_for_gnu_parallel_runs() {
    let page = include_str!("../../docs/cluster.md");
    let block = page.split("## GNU parallel").nth(1).unwrap().split("```").nth(1).unwrap();
    let scratch = class();
    let expected = verdicts(&scratch.run(GRADE));
    for (from, to) in [("t", "tests"), ("s", "submissions")] {
        std::os::unix::fs::symlink(from, scratch.path(to)).unwrap();
    }
    let mut shell = scratch.shell(block.strip_prefix("sh").unwrap());
    Run::of(shell.env("CASEFORGE_LANGUAGES", "text.toml"), "").exits(0);
    let merged = verdicts(&scratch.run("merge results -o results --json").exits(0));
    assert_eq!(merged.join(" ").replace("submissions/", "s/"), expected.join(" "));
}

#[test]
fn a_report_replaces_only_an_earlier_one() {
    let scratch = class();
    shard(&scratch, 1, 1, "");
    for (line, name) in [
        ("merge r1 -o all --csv", "a.csv"),
        ("merge r1 -o all --html", "a.html"),
        ("merge r1 -o all --junit", "a.xml"),
        ("show 9376 prison.in --svg", "a.svg"),
    ] {
        scratch.write("prison.in", crate::scratch::PRISON);
        (0..2).for_each(|_| drop(scratch.run(&format!("{line} {name}")).exits(0)));
        scratch.write(name, "mine");
        scratch.run(&format!("{line} {name}")).exits(2).complains("no earlier report");
        assert_eq!(scratch.read(name), "mine");
    }
}
