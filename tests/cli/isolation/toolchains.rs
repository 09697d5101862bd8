//! Real compilers and runtimes work under isolation, with threads and with streams opened by name.

use crate::scratch::Scratch;

/// `echo` copies its input from a thread. `flood` writes 4 MiB, and takes no notice of errors.
fn check(extension: &str, flags: &str, echo: &str, flood: &str) {
    let files = Scratch::with(&[("tests/1.in", "7\n"), ("tests/1.out", "7\n")]);
    files.write(format!("all/echo.{extension}"), echo);
    files.write(format!("all/flood.{extension}"), flood);
    let json = files.run(&format!("grade tests all --json --output-limit 1MiB {flags}")).json();
    let verdicts = [0, 1].map(|at| &json["submissions"][at]["verdict"]);
    assert!(json["isolated"] == true && verdicts == ["AC", "OLE"], "{json}");
}

#[test]
#[ignore = "needs g++"]
fn cpp() {
    let echo = r#"#include <fstream>
        #include <thread>
        int main() {
            std::thread([] { std::ofstream("/dev/stdout") << std::ifstream("/dev/stdin").rdbuf(); }).join();
        }"#;
    check("cpp", "", echo, "#include <cstdio>\nint main() { printf(\"%4194304d\", 7); }");
}

#[test]
#[ignore = "needs python3 and pypy3"]
fn python() {
    let echo = "import resource, threading\n\
        _, hard = resource.getrlimit(resource.RLIMIT_STACK)\n\
        resource.setrlimit(resource.RLIMIT_STACK, (hard, hard))\n\
        threading.stack_size(1 << 27)\n\
        threading.Thread(target=lambda: print(open('/dev/stdin').read())).start()\n";
    let flood =
        "import contextlib\nwith contextlib.suppress(OSError):\n    print(' ' * (4 << 20))\n";
    check("py", "--language python", echo, flood);
    check("py", "--language pypy", echo, flood);
}

#[test]
#[ignore = "needs a JDK"]
fn java() {
    let class = |body| {
        format!(
            "class Main {{ public static void main(String[] w) throws Exception {{ {body} }} }}"
        )
    };
    let echo = r#"String text = java.nio.file.Files.readString(java.nio.file.Path.of("/dev/stdin"));
        new Thread(null, () -> System.out.print(text), "", 1 << 26).start();"#;
    check("java", "", &class(echo), &class(r#"System.out.print(" ".repeat(4 << 20));"#));
}

#[test]
fn rust() {
    let echo = r#"fn main() {
        let echo = || print!("{}", std::fs::read_to_string("/dev/stdin").unwrap());
        std::thread::spawn(echo).join().unwrap();
    }"#;
    check("rs", "", echo, r#"fn main() { print!("{}", " ".repeat(4 << 20)); }"#);
}
