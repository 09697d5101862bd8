//! The fork server: what it runs ends as an ordinary run does, and it decides no failure alone.

use serde_json::Value;

use crate::c;
use crate::roles::problem;
use crate::scratch::Scratch;

/// A copy inherits its server's backstop on CPU time, which no ordinary run here has.
const PRELUDE: &str = r#"#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>
int is_served(void) { struct rlimit it; getrlimit(RLIMIT_CPU, &it); return it.rlim_cur == 62; }
"#;

const INPUTS: u64 = 30;

fn doubling() -> Scratch {
    let spec = format!("line n: 1..{INPUTS}");
    problem("time_limit = \"300ms\"\nmemory_limit = \"64MiB\"", &[("p/input.spec", &spec)])
}

/// Reads `n`, does `body`, and prints the right answer.
fn solution(before: &str, body: &str) -> String {
    format!("{PRELUDE}{before}\n{}", c::reading(&format!("{body}; printf(\"%d\\n\", 2 * n)")))
}

fn stress(scratch: &Scratch, source: &str, options: &str) -> Value {
    scratch.write("s.c", source);
    scratch.run(&format!("stress p s.c -j1 --budget 2m --json {options}")).json()
}

#[track_caller]
fn assert_passes(scratch: &Scratch, source: &str) {
    let report = stress(scratch, source, "");
    assert_eq!((&report["found"], &report["tried"]), (&Value::Null, &INPUTS.into()), "{source}");
}

#[test]
fn a_copy_starts_as_a_new_program_does() {
    let scratch = doubling();
    // Each is right only if it is served, so no ordinary run can have stepped in.
    for source in [
        solution("int runs;", "if (!is_served() || runs++) return 1"),
        solution(
            "",
            "if (!is_served() || argc != 1 || getenv(\"CASEFORGE_SERVER\") || !getenv(\"HOME\")) return 1",
        ),
        solution(
            "",
            "for (int fd = 3; fd < 256; fd++) n += fcntl(fd, F_GETFD) >= 0; n += !is_served()",
        ),
        solution(
            "",
            "n += !is_served() || write(0, \"1\", 1) >= 0 || lseek(1, 0, SEEK_END) || lseek(2, 0, SEEK_END); fputs(\"log\", stderr)",
        ),
        solution("", "n = is_served() * atoi(mmap(0, 4096, PROT_READ, MAP_PRIVATE, 0, 0))"),
        solution(
            "int m; __attribute__((constructor(101))) void early(void) { scanf(\"%d\", &m); }",
            "n = is_served() * m",
        ),
        solution(
            "int deep(int n) { volatile char a[1000]; a[0] = 0; return n ? deep(n - 1) + a[0] : 0; }",
            "n += deep(12000) + !is_served()",
        ),
        format!(
            "{PRELUDE}int n; void late(void) {{ printf(\"%d\\n\", 2 * n * is_served()); }}\nmain(c, v, e) char **v, **e; {{ scanf(\"%d\", &n); atexit(late); exit(!*e); }}"
        ),
    ] {
        assert_passes(&scratch, &source);
    }
}

#[test]
fn a_failure_is_the_one_that_ordinary_runs_find() {
    let scratch = doubling();
    for (verdict, fault) in [
        ("WA", "n++"),
        ("RE", "return 3"),
        ("RE", "abort()"),
        ("RE", "raise(SIGSEGV)"),
        ("RE", "*(volatile int *)0 = 1"),
        ("TLE", "while (clock() < 5 * CLOCKS_PER_SEC) {}"),
        (
            "MLE",
            "volatile char *a = malloc(200 << 20); for (int i = 0; i < 200 << 20; i += 4096) a[i] = 1",
        ),
        ("OLE", "static char a[1 << 20]; for (int i = 0; i < 500; i++) write(2, a, sizeof a)"),
    ] {
        let source = solution("", &format!("if (n == {INPUTS}) {{ {fault}; }}"));
        let [served, ordinary] = ["", "--no-isolation"].map(|options| {
            let found = &stress(&scratch, &source, options)["found"];
            ["verdict", "input", "answer"].map(|key| found[key].clone())
        });
        assert_eq!(served, ordinary, "{fault}");
        assert_eq!(served, [verdict, "30\n", "60\n"], "{fault}");
    }
}

#[test]
fn what_a_copy_may_not_do_gets_an_ordinary_run() {
    let scratch = doubling();
    for source in [
        solution("", "if (n % 4 == 0) n += fork() >= 0"),
        solution("", "n += !access(\"left\", F_OK) || !fopen(\"left\", \"w\")"),
        solution(
            "void *twice(void *n) { *(int *)n *= 2; }",
            "pthread_t t; pthread_create(&t, 0, twice, &n); pthread_join(t, 0); n /= 2",
        ),
        solution("", "if (is_served()) sleep(20)"),
        solution("", "n += is_served()"),
        // These run in the server itself.
        solution(
            "int m; __attribute__((constructor(1))) void early(void) { scanf(\"%d\", &m); }",
            "n = m",
        ),
        solution(
            "__attribute__((constructor(1))) void early(void) { while (is_served() && clock() < 20 * CLOCKS_PER_SEC) {} }",
            "",
        ),
    ] {
        assert_passes(&scratch, &source);
    }
}

#[test]
fn a_server_that_could_remember_is_not_used() {
    let scratch = doubling();
    for step in [
        "mmap(0, 4096, PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0)",
        "open(\"f\", O_CREAT, 0600)",
        "fork()",
    ] {
        let early = format!("__attribute__((constructor(1))) void early(void) {{ {step}; }}");
        let report = stress(&scratch, &solution(&early, "n += !is_served()"), "");
        assert_eq!(
            (&report["found"]["verdict"], &report["tried"]),
            (&"WA".into(), &1.into()),
            "{step}"
        );
    }
}

#[test]
fn an_answer_that_only_a_copy_gives_fails_nobody_and_is_not_saved() {
    let scratch = doubling();
    scratch.write("p/solutions/accepted/a.c", solution("", "n += is_served()"));
    assert_eq!(stress(&scratch, &c::printing("2 * n"), "")["found"], Value::Null);

    scratch.write("few/1.in", "1\n");
    scratch.write("few/1.out", "2\n");
    scratch.write("s.c", c::printing("n == 29 ? 0 : 2 * n"));
    let report =
        scratch.run("harden p s.c --tests few -o more --max-mutants 0 --json").exits(0).json();
    assert!(report["cases"].as_array().is_some_and(|cases| !cases.is_empty()), "{report}");
    for name in scratch.names("more").iter().filter_map(|name| name.strip_suffix(".in")) {
        let number = |ending| scratch.read(&format!("more/{name}.{ending}")).trim().parse::<u32>();
        assert_eq!(number("out").unwrap(), 2 * number("in").unwrap());
    }
}

#[test]
#[ignore = "needs g++"]
fn the_streams_of_cpp_are_read_in_constructors_and_flushed_at_the_end() {
    let scratch = doubling();
    let rest = "#include <iostream>
        struct Solver {
            int n;
            Solver() { std::ios::sync_with_stdio(false); std::cin >> n; }
            ~Solver() { std::cout << 2 * n * is_served() << '\\n'; }
        } solver;
        int main() {}";
    scratch.write("s.cpp", format!("{PRELUDE}{rest}"));
    scratch.run("stress p s.cpp --budget 2m").exits(0).prints("no difference on 30 inputs");
}

#[test]
fn what_a_copy_hides_is_still_found() {
    let scratch = doubling();
    // Wrong wherever its stack is not all zeros.
    let unset = "int stale(void) { volatile char a[2000]; int any = 0; for (int i = 0; i < 2000; i++) any |= a[i]; return !!any; }";
    let source = solution(unset, "n += is_served() ? stale() : 1");
    assert_eq!(stress(&scratch, &source, "")["found"]["verdict"], "WA");

    scratch.write("p/input.spec", "line n: 1..500");
    let report = stress(&scratch, &solution("", "n += !is_served()"), "");
    assert_eq!(report["found"]["verdict"], "WA");
}

#[test]
fn a_reference_with_two_answers_hides_no_failure() {
    let scratch = doubling();
    scratch.write("p/solutions/accepted/a.c", solution("", "n += n == 7 && is_served()"));
    let report = stress(&scratch, &c::printing("n == 7 ? 0 : 2 * n"), "");
    assert_eq!([&report["found"]["input"], &report["found"]["answer"]], ["7\n", "14\n"]);
    assert!(report["warnings"].to_string().contains("two answers to one input"), "{report}");

    scratch.write("p/solutions/accepted/a.c", solution("", "n += is_served()"));
    stress(&scratch, &c::printing("2 * n + 2"), "--slow -o slow");
    let number = |ending| scratch.read(&format!("slow/stress-01.{ending}")).trim().parse::<u32>();
    assert_eq!(number("out").unwrap(), 2 * number("in").unwrap());
}
