//! Go, Kotlin, C# and JavaScript, with their real toolchains and under isolation.

use crate::languages::command;
use crate::scratch::Run;
use crate::several_files::{assert_graded, class};

#[test]
#[ignore = "needs go"]
fn go() {
    let main = "package main\nimport \"fmt\"\nfunc main() { var a, b int; fmt.Scan(&a, &b); fmt.Println(add(a, b)) }";
    let scratch = class(&[
        ("a/sum.go", main),
        ("a/add.go", "package main\nfunc add(a, b int) int { return a + b }"),
        ("b.go", main),
        ("c.go", "package main\nfunc main() { panic(1) }"),
    ]);
    assert_graded(&scratch, "", &["a/sum.go AC", "b.go CE", "c.go RE"]);
}

#[test]
#[ignore = "needs kotlinc and a JDK"]
fn kotlin() {
    let main = "fun main() { println(add(readLine()!!.split(' ').map { it.toInt() })) }";
    let scratch = class(&[
        ("a/sum.kt", main),
        ("a/add.kt", "fun add(all: List<Int>) = all.sum()"),
        ("b.kt", main),
    ]);
    assert_graded(&scratch, "", &["a/sum.kt AC", "b.kt CE"]);
}

#[test]
#[ignore = "needs mono and mcs"]
fn csharp() {
    let main = "using System; using System.Linq; class P { static void Main() { \
                Console.WriteLine(Adder.Of(Console.ReadLine().Split().Select(int.Parse).ToArray())); } }";
    let adder = "class Adder { public static System.Numerics.BigInteger Of(int[] a) { return a[0] + a[1]; } }";
    let deep = "class P { static int F(int n) { return n == 0 ? 0 : 1 + F(n - 1); } \
                static void Main() { System.Console.WriteLine(F(1000000) - 999997); } }";
    let scratch = class(&[
        ("a/P.cs", main),
        ("a/Adder.cs", adder),
        ("b.cs", main),
        ("c.cs", "class P { static void Main() { throw new System.Exception(); } }"),
        ("d.cs", deep),
    ]);
    assert_graded(&scratch, "", &["a/P.cs AC", "b.cs CE", "c.cs RE", "d.cs AC"]);
}

#[test]
#[ignore = "needs node"]
fn javascript() {
    let main = "require('readline').createInterface({ input: process.stdin })\n\
                .on('line', line => console.log(require('./lib/add')(...line.split(' '))));";
    let scratch = class(&[
        ("a/sum.js", main),
        ("a/lib/add.js", "module.exports = (a, b) => +a + +b;"),
        ("b.js", "console.log(3"),
        ("c.js", "const f = n => n && 1 + f(n - 1); console.log(f(300000) - 299997);"),
        ("d.js", "const a = []; for (let i = 0; i < 100; i++) a.push(new Array(1e6).fill(i));"),
    ]);
    let expected = ["a/sum.js AC", "b.js CE", "c.js AC", "d.js MLE"];
    assert_graded(&scratch, "--memory-limit 64MiB --time-limit 5s", &expected);
    // A checker that throws has not said "wrong".
    scratch.write("checker.js", "throw new Error('oops');");
    scratch.run("grade p s/c.js --checker checker.js").exits(2).prints("JE");
}

#[test]
fn a_missing_toolchain_is_the_judges_error() {
    let scratch = class(&[("a.cs", "Main()"), ("a.go", ""), ("a.js", ""), ("a.kt", "")]);
    let run = Run::of(command(&scratch, "grade p s --json").env("PATH", scratch.path("bin")), "");
    let json = run.exits(2).json();
    for (at, package) in ["mono-mcs", "golang-go", "nodejs", "kotlin"].iter().enumerate() {
        let entry = &json["submissions"][at];
        assert_eq!(entry["verdict"], "JE");
        assert!(entry["message"].as_str().unwrap().contains(&format!("apt install {package}")));
    }
}

#[test]
fn a_users_own_entry_inherits_nothing() {
    let scratch = class(&[("a.go", "echo 3"), ("b.kt", "echo 3")]);
    let rest = "tools = ['/bin/sh']\nversion = []\nrun = ['{tool}', '{program}/{source}']";
    scratch.write(
        "own.toml",
        format!("format = 1\n[languages.go]\nextensions = ['go']\n{rest}\n[languages.k]\nextensions = ['kt']\n{rest}"),
    );
    assert_graded(&scratch, "--languages-file own.toml", &["a.go AC", "b.kt AC"]);
}
