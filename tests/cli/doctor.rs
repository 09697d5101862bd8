//! `doctor`, and through it the table of languages.

use std::process::Command;

use serde_json::Value;

use crate::languages::{command, write_script};
use crate::scratch::{Run, Scratch};

/// `doctor`, on a machine whose only tools are those in `bin/`.
fn doctor(scratch: &Scratch, options: &str) -> Command {
    let mut command = command(scratch, &format!("doctor {options}"));
    command.env("PATH", scratch.path("bin"));
    command
}

fn language(json: &Value, name: &str) -> Value {
    json["languages"].as_array().unwrap().iter().find(|it| it["name"] == name).unwrap().clone()
}

#[test]
#[ignore = "needs gcc, g++, python3, pypy3, a JDK, rustc, go, kotlinc, mono and node"]
fn every_built_in_language_is_ready() {
    let json = Run::of(&mut command(&Scratch::new(), "doctor --json"), "").exits(0).json();
    for name in ["c", "cpp", "python", "pypy", "java", "rust", "go", "csharp", "javascript"] {
        let language = language(&json, name);
        assert_eq!(language["status"], "ready", "{language:#}");
        assert!(language["version"].as_str().unwrap().contains('.'));
    }
    assert_eq!(language(&json, "kotlin")["status"], "ready");
    assert_eq!(language(&json, "cpp")["flags"][0], "-static");
    assert_eq!(json["isolation"]["active"], true);
}

#[test]
fn a_missing_language_gets_advice_and_a_broken_one_is_a_finding() {
    let scratch = Scratch::new();
    Run::of(&mut doctor(&scratch, ""), "")
        .exits(0)
        .prints("found no g++ or clang++ on PATH")
        .prints("apt install g++")
        .prints("×3 + 2s")
        .prints("cache");

    write_script(
        &scratch,
        "bin/gcc",
        "[ $1 = --version ] && echo 'gcc 1.0' && exit; echo no cc1; exit 1",
    );
    let json = Run::of(&mut doctor(&scratch, "--json"), "").exits(1).json();
    let c = language(&json, "c");
    assert_eq!((&c["status"], &c["version"]), (&"broken".into(), &"gcc 1.0".into()));
    assert!(c["message"].as_str().unwrap().ends_with("no cc1"));
}

#[test]
fn a_shim_is_resolved_and_flags_that_fail_are_dropped() {
    let table = "format = 1\n[languages.x]\nextensions = ['x']\ntools = ['unselected', 'shim']
        locate = { command = ['{tool}'], prefix = 'home: ', append = 'real' }
        compile = ['{tool}', 'compile']\noptional_flags = ['-static']\nrun = ['{tool}', 'run']
        hello = 'hello'";
    let scratch = Scratch::with(&[("x.toml", table), ("kit/library", "echo hello")]);
    write_script(&scratch, "bin/unselected", "exit 127");
    write_script(&scratch, "bin/shim", "echo /elsewhere; echo \"home: $KIT\"");
    write_script(&scratch, "kit/real", "[ -z \"$2\" ] && . \"${0%/*}/library\"");
    let mut doctor = doctor(&scratch, "--json --languages-file x.toml");
    let x = language(&Run::of(doctor.env("KIT", scratch.path("kit")), "").exits(0).json(), "x");
    assert_eq!(x["status"], "ready");
    assert_eq!(x["program"], scratch.path("kit/real").to_str().unwrap());
    assert_eq!(x["flags"], Value::Array(Vec::new()));
}

#[test]
fn tables_override_key_by_key() {
    let scratch = Scratch::with(&[
        ("user.toml", "format = 1\n[languages.python]\ntime_factor = 5\nextra_time = '9s'"),
        ("extra.toml", "format = 1\n[languages.python]\nextra_time = '0s'"),
    ]);
    let mut doctor = doctor(&scratch, "--json --languages-file extra.toml");
    let json = Run::of(doctor.env("CASEFORGE_LANGUAGES", "user.toml"), "").exits(0).json();
    let python = language(&json, "python");
    assert_eq!(python["time_factor"], 5.0);
    assert_eq!(python["extra_time_ms"], 0);
    assert_eq!(python["extra_memory_kib"], 32 << 10);
}

#[test]
fn a_mistake_in_a_table_is_pointed_at() {
    for (entry, complaint) in [
        ("[languages.c]\ntime_facter = 2", "did you mean `time_factor`?"),
        ("[languages.c]\nrun = ['{progam}/main']", "did you mean `program`?"),
        ("[languages.c]\nrun = []", "expected `run`"),
        ("[languages.c]\ntime_factor = nan", "expected a factor from 0.01 to 1000"),
        ("[languages.c]\nextra_memory = 'much'", "expected a size"),
        ("[languages.c]\nsource = '../main.c'", "expected a plain file name"),
        ("[languages.pyhton]\ntime_factor = 2", "expected `extensions`"),
    ] {
        let scratch = Scratch::with(&[("x.toml", &format!("format = 1\n{entry}"))]);
        let run = Run::of(&mut doctor(&scratch, "--languages-file x.toml"), "");
        run.exits(2).complains(complaint).complains("x.toml:");
    }
}
