//! On a machine without Landlock, no program runs until the user opts out.

use super::{main_of, problem};
use crate::scratch::Run;

/// Runs its arguments as if the kernel had no Landlock.
const OLD_KERNEL: &str = r#"struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ, 444 /* landlock_create_ruleset */, 0, 1),
        BPF_STMT(BPF_RET, SECCOMP_RET_ERRNO | 38 /* ENOSYS */),
        BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog filter = {4, steps};
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    return prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) || execvp(argv[1], argv + 1)"#;

#[test]
fn one_opt_out_covers_all_programs_and_can_be_kept() {
    let scratch = problem("");
    let headers = "#include <linux/filter.h>\n#include <linux/seccomp.h>\n#include <sys/prctl.h>\n";
    scratch.write("old.c", headers.to_owned() + &main_of(OLD_KERNEL));
    let trace = scratch.path("trace");
    scratch.write(
        "p/solutions/accepted/a.c",
        main_of(&format!("fopen({trace:?}, \"w\"); puts(\"6\")")),
    );
    let run = |script: &str| {
        Run::of(scratch.shell(script).env("XDG_CONFIG_HOME", scratch.path("config")), "")
    };
    run("gcc old.c -o old").exits(0);
    for command in ["gen p", "grade p s", "audit p", "export p --to flat -o out"] {
        let refused = run(&format!("./old caseforge {command} 2>&1"));
        refused.exits(2).prints("--no-isolation").prints("caseforge/settings.toml");
        assert!(!trace.exists(), "{command}");
    }
    scratch.write("config/caseforge/settings.toml", "format = 1\nisolaton = false\n");
    run("./old caseforge gen p").exits(2).complains("did you mean `isolation`?");
    scratch.write("config/caseforge/settings.toml", "\u{FEFF}format = 1\r\nisolation = false\r\n");
    assert_eq!(run("./old caseforge grade p s --json").exits(0).json()["isolated"], false);
    assert!(trace.exists());
}

#[test]
fn the_interpreter_of_a_ctd_file_is_isolated() {
    let scratch = problem("validator = \"v.ctd\"");
    scratch.write("p/v.ctd", "INT(1, 9) NEWLINE\n");
    let trace = scratch.path("trace");
    scratch.write("bin/checktestdata", format!("#!/bin/sh\necho > {trace:?}\nexit 0\n"));
    let validate = "chmod +x bin/*; PATH=$PWD/bin:$PATH caseforge validate p p/t";
    Run::of(&mut scratch.shell(validate), "").exits(0);
    assert!(!trace.exists());
    Run::of(&mut scratch.shell(&format!("{validate} --no-isolation")), "").exits(0);
    assert!(trace.exists());
}
