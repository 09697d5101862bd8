//! Sources as people really hand them in, built by the real compilers under isolation.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use serde_json::Value;

use crate::scratch::{Run, Scratch};

/// `똠 탈옥` in CP949. The first character is not in EUC-KR, and ends in a letter.
const CP949: &[u8] = b"\x8c\x63 \xc5\xbb\xbf\xc1";
const JAVA_MAIN: &str = "public static void main(String[] a) { System.out.println(3); }";
const C: &str = "#include <stdio.h>\nint main() { puts(\"3\"); return 0; }\n";

/// The binary, with none of the user's languages.
pub(crate) fn command(scratch: &Scratch, line: &str) -> Command {
    scratch.write("no-languages.toml", "format = 1");
    let mut command = scratch.command(line);
    command.env("CASEFORGE_LANGUAGES", scratch.path("no-languages.toml"));
    command
}

pub(crate) fn write_script(scratch: &Scratch, name: &str, body: &str) {
    scratch.write(name, format!("#!/bin/sh\n{body}\n"));
    fs::set_permissions(scratch.path(name), fs::Permissions::from_mode(0o755)).unwrap();
}

/// One case, whose answer is 3, and submissions in `s/`. Each name starts with its verdict.
struct Contest(Scratch);

impl Contest {
    fn of(sources: &[(&str, &str)]) -> Self {
        let contest = Self(Scratch::with(&[("p/1.in", "1 2\n"), ("p/1.out", "3\n")]));
        sources.iter().for_each(|(name, source)| contest.add(name, source));
        contest
    }

    fn add(&self, name: &str, source: impl AsRef<[u8]>) {
        self.0.write(format!("s/{name}"), source);
    }

    /// The source in each encoding, with a comment in Korean. Each is a program of its own.
    fn add_encodings(&self, extension: &str, comment: &str, source: &str) {
        let text =
            |mark: &str| format!("{comment} {mark} 탈옥\r\n{}", source.replace('\n', "\r\n"));
        let utf16 = format!("\u{FEFF}{}", text("UTF-16"));
        let utf16: Vec<_> = utf16.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let cp949 = [comment.as_bytes(), b" coding: cp949 ", CP949, b"\n", source.as_bytes()];
        self.add(&format!("AC 9376 - 탈옥.{extension}"), cp949.concat());
        self.add(
            &format!("AC-bom.{}", extension.to_uppercase()),
            format!("\u{FEFF}{}", text("BOM")),
        );
        self.add(&format!("AC-utf16.{extension}"), utf16);
    }

    fn run(&self, options: &str) -> Run {
        Run::of(&mut command(&self.0, &format!("grade p s --json {options}")), "")
    }

    /// Checks each verdict against its name, and gives the entries by name.
    #[track_caller]
    fn grade(&self, options: &str) -> BTreeMap<String, Value> {
        let run = self.run(options);
        let json = run.json();
        let entries = json["submissions"].as_array().unwrap_or_else(|| panic!("{run:?}"));
        assert_eq!(entries.len(), self.0.names("s").len(), "{}", json["skipped"]);
        let entries = entries.iter().map(|entry| {
            let name = entry["path"].as_str().unwrap().rsplit('/').next().unwrap();
            assert!(name.starts_with(entry["verdict"].as_str().unwrap()), "{entry:#}");
            (name.into(), entry.clone())
        });
        entries.collect()
    }

    /// Grades with the language `x`: `cc.sh` compiles it, and `sh` runs what that makes.
    fn with_compiler(script: &str) -> Self {
        let contest = Self::of(&[]);
        write_script(&contest.0, "bin/cc.sh", script);
        let table = format!(
            "format = 1\n[languages.x]\nextensions = ['x']\ntools = [{:?}]\nversion = []\n\
             compile = ['{{tool}}', '{{source}}']\nrun = ['/bin/sh', '{{program}}/out']\n\
             hello = 'echo hello'\ninstall = 'fetch the x kit'",
            contest.0.path("bin/cc.sh"),
        );
        contest.0.write("x.toml", table);
        contest
    }
}

#[track_caller]
fn assert_says(entry: &Value, text: &str) {
    assert!(entry["message"].as_str().unwrap().contains(text), "{text:?} is not in {entry:#}");
}

#[test]
fn c_old_and_new() {
    let contest = Contest::of(&[
        ("AC-implicit.c", "main() { printf(\"3\"); return 0; }"),
        ("AC-c89.c", "int restrict = 3; main() { printf(\"%d\", restrict); return 0; }"),
        (
            "AC-math.c",
            "#include <math.h>\n#include <stdio.h>\n#ifdef ONLINE_JUDGE\n\
             int main() { double a; scanf(\"%lf\", &a); printf(\"%.0f\", cbrt(27 * a)); }\n#endif",
        ),
        ("CE-typo.c", "int main() { return nothing; }"),
        ("CE-quotes-a-fault.c", "#error No space left on device"),
    ]);
    contest.add_encodings("c", "//", C);
    // In capitals, the extension means C++.
    fs::rename(contest.0.path("s/AC-bom.C"), contest.0.path("s/AC-bom.c")).unwrap();
    let graded = contest.grade("");
    let message = graded["CE-typo.c"]["message"].as_str().unwrap();
    assert!(message.contains("main.c:1:") && !message.contains('/'), "{message}");
}

#[test]
#[ignore = "needs g++"]
fn cpp_old_and_new() {
    let head = "#include <cstdio>\n#include <cstddef>\n#include <vector>\nusing namespace std;\n";
    let contest = Contest::of(&[]);
    for (name, rest) in [
        ("AC-gets.cpp", "char a[99]; int main() { gets(a); puts(\"3\"); }"),
        ("AC-byte.cc", "int byte = 3, size; int main() { size = byte; printf(\"%d\", size); }"),
        ("AC-20.cxx", "consteval int f() { return 3; } int main() { printf(\"%d\", f()); }"),
        ("CE-20.cpp", "consteval int f() { return 3; } int main() { return f() + f() + typo; }"),
        ("MLE-refused.cpp", "int main() { vector<char> a(1ull << 60); puts(a.data()); }"),
    ] {
        contest.add(name, format!("{head}{rest}"));
    }
    // The last byte of this comment is that of a backslash.
    contest.add("AC-shift-jis.cpp", [b"// \x95\x5c\n", C.as_bytes()].concat());
    contest.add("AC-bom.C", format!("\u{FEFF}// 탈옥\r\n{}", C.replace('\n', "\r\n")));
    let graded = contest.grade("");
    assert_says(&graded["CE-20.cpp"], "typo");
    assert!(!graded["CE-20.cpp"]["message"].as_str().unwrap().contains("does not name a type"));
}

#[test]
#[ignore = "needs g++"]
fn the_precompiled_header_changes_no_verdict() {
    let all = "#include <bits/stdc++.h>\n";
    let main = "int main() { std::cout << 3; }";
    let contest = Contest::of(&[]);
    for number in 0..4 {
        contest.add(&format!("AC-{number}.cpp"), format!("{all}{main} // {number}"));
    }
    contest.grade("");
    assert!(contest.0.names(".cache").iter().any(|name| name.ends_with("stdc++.h.gch")));

    let failing = "int main() { assert(false); std::cout << 3; }";
    contest.add("AC-twice.cpp", format!("{all}{all}{main}"));
    contest.add("AC-ndebug.cpp", format!("#define NDEBUG\n{all}#include <cassert>\n{failing}"));
    let checked = "int main() { std::vector<int> a(2); a.pop_back(); std::cout << a[1] + 3; }";
    contest.add("RE-checked.cpp", format!("#define _GLIBCXX_DEBUG\n{all}{checked}"));
    contest.grade("");
}

fn python(options: &str, language: &str) {
    let deep = "import sys\nsys.setrecursionlimit(10**6)\n\
                def f(n: int) -> int: return n and f(n - 1) + 1\nprint(f(10**5) - 99997)";
    let contest = Contest::of(&[
        ("AC-deep.py", deep),
        ("AC-open.py", "print(sum(map(int, open(0).read().split())))\nexit()"),
        ("AC-hangul.py", "import sys\nprint('탈옥', file=sys.stderr)\nprint(len('똠탈옥'))"),
        ("CE-two.py", "print 3"),
        ("MLE-refused.py", "print(len(bytearray(1 << 60)))"),
        ("RE-file.py", "open('input.txt')"),
    ]);
    contest.add_encodings("py", "#", "print(3)\n");
    let graded = contest.grade(options);
    assert_eq!(graded["AC-deep.py"]["language"], language);
    assert_says(&graded["CE-two.py"], "SyntaxError");
}

#[test]
#[ignore = "needs python3"]
fn cpython() {
    python("", "python");
}

#[test]
#[ignore = "needs pypy3"]
fn pypy() {
    python("--language pypy", "pypy");
}

#[test]
#[ignore = "needs a JDK"]
fn java_with_any_class_and_package() {
    let deep = "class Main { static int f(int n) { return n == 0 ? 0 : f(n - 1) + 1; } \
                public static void main(String[] a) { System.out.println(f(1000000) - 999997); } }";
    let large = "class Main { public static void main(String[] a) { \
                 System.out.println(new long[1 << 28].length); } }";
    let contest = Contest::of(&[("AC-deep.java", deep), ("MLE-heap.java", large)]);
    for (name, source) in [
        ("AC-package.java", "package 백준.gold; /* class Main */ public class 탈옥 { MAIN }"),
        ("AC-nested.java", "public class A { String s = \"class B {\"; static class C { MAIN } }"),
        ("AC-second.java", "public class Point { int x; } class Solver { MAIN }"),
        ("CE-typo.java", "public class Typo { int a = nothing; MAIN }"),
    ] {
        contest.add(name, source.replace("MAIN", JAVA_MAIN));
    }
    contest.add_encodings("java", "//", &format!("public class BOJ_9376 {{ {JAVA_MAIN} }}"));
    let graded = contest.grade("--time-limit 2s --memory-limit 128MiB");
    assert_says(&graded["CE-typo.java"], "Typo.java:1");
    assert_eq!(graded["AC-deep.java"]["time_limit_ms"], 5000);
    assert_eq!(graded["AC-deep.java"]["memory_limit_kib"], 320 << 10);
}

#[test]
fn rust_of_any_edition() {
    let deep = "fn f(n: u32) -> u32 { let a = [n; 16]; std::hint::black_box(&a); \
                if n == 0 { 3 } else { f(n - 1) + std::hint::black_box(&a)[0] - n } }";
    let contest = Contest::of(&[
        ("AC-2015.rs", "fn main() { let async = 3; println!(\"{}\", async); }"),
        ("CE-typo.rs", "fn main() { nothing }"),
        ("MLE-refused.rs", "fn main() { println!(\"{:?}\", vec![1u8; 1 << 60]); }"),
    ]);
    let print = "println!(\"{}\", f(500_000))";
    contest.add("AC-deep.rs", format!("{deep} fn main() {{ {print} }}"));
    let thread = format!("std::thread::spawn(|| {print}).join().unwrap()");
    contest.add("AC-thread.rs", format!("{deep} fn main() {{ {thread} }}"));
    contest.add_encodings("rs", "//", "fn main() { println!(\"3\"); }");
    assert_says(&contest.grade("")["CE-typo.rs"], "main.rs:1");
}

#[test]
fn a_missing_or_broken_toolchain_is_the_judges_fault() {
    let contest = Contest::with_compiler("echo 'no linker' >&2; exit 1");
    contest.add("JE.x", "echo 3");
    let graded = contest.grade("--languages-file x.toml");
    assert_says(&graded["JE.x"], "no linker");
    contest.0.remove("bin/cc.sh");
    assert_says(&contest.grade("--languages-file x.toml")["JE.x"], "fetch the x kit");
}

#[test]
fn only_a_sources_own_failure_is_cached() {
    let contest = Contest::with_compiler(
        "case $(cat $1) in
           full) echo 'cannot write: No space left on device'; exit 1;;
           wrong) echo \"$PWD/$1: wrong, says $$\"; seq 9999; exit 1;;
         esac; cp $1 out",
    );
    contest.add("JE.x", "full");
    contest.add("CE.x", "wrong");
    let message = |options: &str| {
        let graded = contest.grade(&format!("--languages-file x.toml {options}"));
        graded["CE.x"]["message"].as_str().unwrap().to_owned()
    };
    let first = message("");
    assert!(first.contains("main.x: wrong") && !first.contains('/') && first.len() < 5000);
    assert_eq!(contest.0.names(".cache/builds-3").len(), 1);
    // The process number tells one compilation from another.
    assert_eq!(message("--time-limit 3s"), first);
    assert_ne!(message("--fresh"), first);
}

#[test]
fn a_damaged_cache_or_a_changed_compiler_means_a_new_build() {
    let contest = Contest::with_compiler("cp $1 out");
    contest.add("AC.x", "echo 3");
    contest.grade("--languages-file x.toml");
    // A new limit makes it run again.
    for (limit, folder) in [(3, ".cache/programs-1"), (4, ".cache/builds-3")] {
        let names = contest.0.names(folder);
        assert!(!names.is_empty());
        names.iter().for_each(|name| contest.0.write(format!("{folder}/{name}"), "echo 4"));
        contest.grade(&format!("--languages-file x.toml --time-limit {limit}s"));
    }
    write_script(&contest.0, "bin/cc.sh", "sed s/3/4/ $1 > out");
    assert_eq!(contest.run("--languages-file x.toml").json()["submissions"][0]["verdict"], "WA");
}

#[test]
fn several_processes_share_a_cache() {
    let contest = Contest::with_compiler("cp $1 out");
    (0..10).for_each(|number| contest.add(&format!("AC-{number}.x"), format!("echo 3 # {number}")));
    let mut commands =
        [(); 4].map(|()| command(&contest.0, "grade p s --json --fresh --languages-file x.toml"));
    std::thread::scope(|scope| {
        for command in &mut commands {
            scope.spawn(|| {
                let json = Run::of(command, "").exits(0).json();
                let entries = json["submissions"].as_array().unwrap();
                assert_eq!(entries.iter().filter(|it| it["verdict"] == "AC").count(), 10, "{json}");
            });
        }
    });
}

#[test]
fn files_that_are_no_submissions_are_skipped() {
    let contest = Contest::with_compiler("cp $1 out");
    contest.add("AC.x", "echo 3");
    contest.add("notes.txt", "echo 3");
    contest.add("program.cpp", b"\x7fELF\x02\x01\0\0\0\0");
    let json = contest.run("--languages-file x.toml").exits(0).json();
    assert_eq!(json["skipped"][0]["reason"], "no language has the extension .txt");
    assert_eq!(json["skipped"][1]["reason"], "it is a binary file, not source text");
    contest.run("--language pyy").exits(2).complains("did you mean `pypy`?");
}
