//! Each limit, beside a program that stays within it. They hold with and without isolation.

use super::{Lab, Setting, Stage, in_every_setting};

#[test]
fn time() {
    let table =
        [("spin 50", "AC", ""), ("spin 20000", "TLE", "CPU time"), ("sleep", "TLE", "asleep")];
    in_every_setting(|lab| lab.expect(Stage::Run, "--time-limit 300ms", &table));
}

#[test]
fn memory_and_stack() {
    let table = [
        ("touch 48", "AC", ""),
        ("touch 65", "MLE", ""),
        ("touch 512", "MLE", ""),
        ("hog-in-thread 128", "MLE", ""),
        ("idle-threads 2500", "MLE", ""),
        ("recurse 48", "AC", ""),
        ("recurse 512", "MLE", ""),
        ("dumpable", "RE", "refused"),
    ];
    in_every_setting(|lab| lab.expect(Stage::Run, "--memory-limit 64MiB --time-limit 5s", &table));
}

#[test]
#[ignore = "needs a kernel that maps caseforge's code in small pieces: they count until `exec`"]
fn the_memory_reported_is_the_program_s_own() {
    let lab = Lab::new(Setting { user: None, isolated: true });
    let judged = lab.grade(Stage::Run, &["nothing", "touch 40"], "");
    let mebibytes = |at: usize| judged[at]["memory_kib"].as_u64().unwrap() / 1024;
    assert!(mebibytes(0) < 4 && (40..44).contains(&mebibytes(1)), "{judged:?}");
}

#[test]
fn output() {
    let table = [
        ("flood 1023", "AC", ""),
        ("flood 1024", "OLE", ""),
        ("flood 16384", "OLE", ""),
        ("flood-deaf 16384", "OLE", ""),
        ("flood-stderr 1024", "AC", ""),
        ("flood-stderr 16384", "OLE", ""),
        ("files 3", "AC", ""),
        ("files 16", "OLE", ""),
        ("deleted-files 16", "OLE", ""),
        ("empty-files 3000", "OLE", ""),
    ];
    in_every_setting(|lab| lab.expect(Stage::Run, "--output-limit 1MiB --time-limit 5s", &table));
}

#[test]
fn a_deep_and_unreadable_scratch_folder_is_removed() {
    in_every_setting(|lab| lab.expect(Stage::Run, "", &[("nest 3000", "OLE", "")]));
}

#[test]
fn processes_share_one_limit() {
    let table = [("touch-together 32", "MLE", ""), ("spin-together 450", "TLE", "stopped after")];
    let lab = Lab::new(Setting { user: None, isolated: false });
    lab.expect(Stage::Run, "--memory-limit 64MiB --time-limit 1s", &table);
}
