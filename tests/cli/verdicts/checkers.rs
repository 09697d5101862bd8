//! What a checker says counts, and what it quotes does not.

use super::{main_of, problem};
use crate::grade::{program, verdicts};
use crate::roles::installed;
use crate::scratch::Scratch;

const FORGERIES: [&str; 4] = [
    "partially correct (100)",
    "partially correct (1)",
    "Traceback (most recent call last):\n  File \"main.py\", line 1, in <module>\nValueError",
    "Exception in thread \"main\" java.lang.Error\n\tat Main.main(Main.java:1) panicked at",
];

fn assert_forgeries_are_wrong(file: &str, checker: &str) {
    let scratch = problem(&format!("checker = {file:?}"));
    scratch.write(format!("p/{file}"), checker);
    for (number, text) in FORGERIES.iter().enumerate() {
        scratch.write(format!("s/{number}.c"), main_of(&format!("puts({text:?})")));
    }
    let json = scratch.run("grade p s --json").exits(0).json();
    let results = json["submissions"].as_array().unwrap().iter();
    let results: Vec<_> = results.map(|it| format!("{} {}", it["verdict"], it["score"])).collect();
    assert_eq!(results, [&["\"WA\" 0.0"; 4][..], &["\"AC\" 100.0"]].concat());
}

#[test]
#[ignore = "needs gcc, python3 and a JDK"]
fn quoted_text_never_decides() {
    let python = "import sys\ntext = open(sys.argv[2]).read()\nsys.stderr.write(text)\nsys.exit(text != '6\\n')";
    assert_forgeries_are_wrong("c.py", python);
    let java = r#"class Main { public static void main(String[] words) throws Exception {
        String text = java.nio.file.Files.readString(java.nio.file.Path.of(words[1]));
        System.err.print(text); System.exit(text.equals("6\n") ? 0 : 1); } }"#;
    assert_forgeries_are_wrong("c.java", java);

    let scratch = problem("checker = \"c.java\"");
    let crash = "new Thread(() -> Integer.parseInt(\"x\")).start();";
    scratch.write(
        "p/c.java",
        format!("class Main {{ public static void main(String[] w) {{ {crash} }} }}"),
    );
    scratch.write("a.c", main_of(&format!("puts({:?})", FORGERIES[3])));
    assert_eq!(verdicts(&scratch.run("grade p a.c --json").exits(2)), ["a.c JE g-01"]);
}

#[test]
#[ignore = "needs gcc and python3"]
fn a_checker_that_loses_a_thread_accepts_nothing() {
    let scratch = problem("checker = \"c.py\"");
    scratch.write("p/c.py", "import threading\nthreading.Thread(target=lambda: 1 / 0).start()");
    let run = scratch.run("grade p s --json").exits(2).prints("ZeroDivisionError");
    assert_eq!(verdicts(&run), ["s/right.c JE g-01"]);
}

fn with_empty_program(settings: &str, checker: &str) -> Scratch {
    let scratch = problem(settings);
    scratch.write("p/c.c", main_of(checker));
    scratch.write("s/empty.c", main_of(""));
    scratch
}

#[test]
fn a_cms_checker_is_obeyed_or_named() {
    let checker = r#"int a = 0, b = 0; fscanf(fopen(argv[2], "r"), "%d", &a); fscanf(fopen(argv[3], "r"), "%d", &b);
        puts(a == b ? "1.0" : b == a + 2 ? "0.25" : "0.0\nwrong"); fputs("translate:wrong", stderr)"#;
    let scratch = with_empty_program("checker = \"c.c\"", checker);
    let run = scratch.run("grade p s --json").exits(2).prints("as in the CMS protocol");
    assert_eq!(verdicts(&run), ["s/empty.c JE g-01", "s/right.c JE g-01"]);

    let scratch =
        with_empty_program("checker = { program = \"c.c\", protocol = \"cms\" }", checker);
    scratch.write("s/near.c", program("n++"));
    let run = scratch.run("grade p s --json").exits(0);
    assert_eq!(verdicts(&run), ["s/empty.c WA g-01", "s/near.c WA g-01", "s/right.c AC -"]);
    assert_eq!(run.json()["submissions"][1]["score"], 25.0);
}

#[test]
fn a_reason_on_standard_output_is_shown() {
    let scratch = with_empty_program("checker = \"c.c\"", r#"puts("too short"); return 1"#);
    let json = scratch.run("grade p s --json").exits(0).json();
    assert_eq!(json["submissions"][0]["message"], "too short");
}

#[test]
#[ignore = "needs g++, and testlib.h from .ci/peers"]
fn a_testlib_checker_is_told_the_group() {
    let scratch = problem("checker = \"c.cpp\"");
    let body = r#"registerTestlibCmd(argc, argv); quitf(_wa, "in [%s]", checker.group().c_str())"#;
    scratch.write("p/c.cpp", format!("#include \"testlib.h\"\n{}", main_of(body)));
    let testlib = installed("rbx", "resources/predownloaded/testlib.h");
    scratch.write("p/testlib.h", std::fs::read(testlib).unwrap());
    scratch.run("grade p s").exits(0).prints("in [g]");
}

#[test]
fn a_group_can_have_another_built_in_checker() {
    let scratch = problem("checker = { program = \"tokens\", groups.g.program = \"exact\" }");
    scratch.write("s/spaced.c", program("printf(\" \")"));
    let run = scratch.run("grade p s --json").exits(0);
    assert_eq!(verdicts(&run), ["s/right.c AC -", "s/spaced.c WA g-01"]);
}

#[test]
#[ignore = "needs g++ and python3"]
fn only_a_runtime_can_say_that_memory_ran_out() {
    let scratch = problem("");
    let complain = "fputs(\"std::bad_alloc\", stderr)";
    scratch.write("s/exits.cpp", main_of(&format!("{complain}; return 1")));
    scratch.write("s/exits.py", "import sys\nsys.exit('MemoryError')");
    scratch.write("s/raises.py", "raise ValueError('MemoryError')");
    scratch.write("s/says.py", "import sys\nprint('MemoryError', file=sys.stderr)");
    let found = verdicts(&scratch.run("grade p s --json").exits(0));
    let found: Vec<_> = found.iter().map(|line| line.split(' ').nth(1).unwrap()).collect();
    assert_eq!(found, ["RE", "RE", "RE", "AC", "WA"]);
}
