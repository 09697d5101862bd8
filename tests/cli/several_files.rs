//! Programs of several files, and folders that only look like one.

use crate::languages::command;
use crate::scratch::{Run, Scratch};

const MAIN: &str =
    "#include <stdio.h>\n#include \"add.h\"\nint main() { printf(\"%d\", add(1, 2)); }";
const ADD: &str = "int add(int a, int b) { return a + b; }";

pub(crate) fn class(files: &[(&str, &str)]) -> Scratch {
    let scratch = Scratch::with(&[("p/1.in", "1 2\n"), ("p/1.out", "3\n")]);
    files.iter().for_each(|(name, text)| scratch.write(format!("s/{name}"), text));
    scratch
}

/// Each submission's path below `s/` and its verdict.
#[track_caller]
pub(crate) fn assert_graded(scratch: &Scratch, options: &str, expected: &[&str]) {
    let json = Run::of(&mut command(scratch, &format!("grade p s --json {options}")), "").json();
    let found = json["submissions"].as_array().unwrap().iter().map(|entry| {
        format!("{} {}", &entry["path"].as_str().unwrap()[2..], entry["verdict"].as_str().unwrap())
    });
    assert_eq!(found.collect::<Vec<_>>(), expected, "{json:#}");
}

#[test]
fn units_are_linked_and_each_counts_in_the_cache() {
    let header = "int add(int, int);";
    let scratch = class(&[
        ("a/main.c", MAIN),
        ("a/add.h", header),
        ("a/-sum.c", ADD),
        ("b/main.c", MAIN),
        ("b/add.h", header),
        ("b/-sum.c", &ADD.replace('+', "-")),
    ]);
    assert_graded(&scratch, "", &["a/main.c AC", "b/main.c WA"]);
    scratch.write("s/b/-sum.c", ADD);
    assert_graded(&scratch, "", &["a/main.c AC", "b/main.c AC"]);
    scratch.remove("s/b/-sum.c");
    scratch.run("grade p s").prints("undefined reference to `add'");
}

#[test]
fn independent_files_stay_apart() {
    let right = format!("#include <stdio.h>\n{ADD}\nint main() {{ printf(\"%d\", add(1, 2)); }}");
    let scratch = class(&[
        ("copies.c", "#include \"right.c\"\n"),
        ("no-main.c", &format!("{ADD} int printf(const char *text, ...) {{ return 0; }}")),
        ("peeks.c", "int main() { return\n#include \"../p/1.out\"\n-3; }"),
        ("right.c", &right),
        ("stdio.h", "#error"),
    ]);
    assert_graded(&scratch, "", &["copies.c CE", "no-main.c CE", "peeks.c CE", "right.c AC"]);
}

#[test]
fn two_solutions_without_main_are_not_one() {
    let scratch = class(&[
        ("a.c", "int ask(void); int solve(void) { return ask(); }"),
        ("b.c", "int ask(void) { return 1; } int solve(void) { return ask(); }"),
    ]);
    assert_graded(&scratch, "", &["a.c CE", "b.c CE"]);
}

#[test]
fn rust_modules() {
    let scratch = class(&[
        ("sum.rs", "mod math; fn main() { println!(\"{}\", math::deep::THREE); }"),
        ("math.rs", "pub mod deep;"),
        ("math/deep/mod.rs", "pub const THREE: u8 = 3;"),
    ]);
    assert_graded(&scratch, "", &["sum.rs AC"]);
}

#[test]
#[ignore = "needs g++, python3 and a JDK"]
fn classes_and_packages() {
    let main = "public static void main(String[] a) { System.out.println(Sum.of() + One.N); }";
    let scratch = class(&[
        (
            "cpp/src/go.cpp",
            "#include <cstdio>\n#include \"../lib/n.h\"\nint main() { printf(\"%d\", n::S().get()); }",
        ),
        ("cpp/lib/n.h", "namespace n { struct S { int get() const; }; }"),
        ("cpp/lib/impl.cpp", "#include \"n.h\"\nint n::S::get() const { return 3; }"),
        ("java/app/Go.java", &format!("package app; import util.*; public class Go {{ {main} }}")),
        ("java/app/One.java", "package app; class One { static int N = 1; }"),
        (
            "java/util/Sum.java",
            "package util; public class Sum { public static int of() { return 2; } }",
        ),
        ("py/go.py", "import math\nfrom pkg.deep import N\nprint(math.floor(N))"),
        ("py/main.py", "N = 3"),
        ("py/math.py", ""),
        ("py/pkg/__init__.py", ""),
        ("py/pkg/deep.py", "from .other import N"),
        ("py/pkg/other.py", "from main import N"),
    ]);
    let expected = ["cpp/src/go.cpp AC", "java/app/Go.java AC", "py/go.py AC", "py/math.py WA"];
    assert_graded(&scratch, "", &expected);
}

#[test]
#[ignore = "needs Java"]
fn a_class_in_another_person_s_file_stays_there() {
    let alice = "import java.util.*; public class Alice { public static void main(String[] a) {\
                 System.out.println(new Stack<Integer>().push(3)); } }";
    let scratch =
        class(&[("Alice.java", alice), ("Bob.java", "class Stack {} public class Bob { oops }")]);
    assert_graded(&scratch, "", &["Alice.java AC", "Bob.java CE"]);
}
