use crate::scratch::{PRISON, PRISON_ANSWER, Run, Scratch};

const ODD_NAME: &str = "a,<&\"\x1B[31m\n::x%.in";

fn odd_files() -> Scratch {
    Scratch::with(&[("1.in", PRISON), ("1.out", PRISON_ANSWER), (ODD_NAME, "]]>\x1B\0<b>\n")])
}

#[test]
fn junit_is_well_formed_whatever_the_files_hold() {
    let scratch = odd_files();
    scratch.run("check 9376 . --junit out/report.xml").exits(1);
    let xml = scratch.read("out/report.xml");
    let document = roxmltree::Document::parse(&xml).unwrap();
    let root = document.root_element();
    assert_eq!((root.attribute("tests"), root.attribute("failures")), (Some("2"), Some("1")));
    let failure = document.descendants().find(|node| node.has_tag_name("failure")).unwrap();
    assert!(failure.attribute("message").unwrap().ends_with("found `]]>\\x1B\\x00<b>`"));
}

#[test]
fn github_gets_annotations_and_json_stays_whole() {
    let scratch = odd_files();
    let in_actions =
        |line| Run::of(scratch.command(line).env("GITHUB_ACTIONS", "true"), "").exits(1);
    let annotation =
        "::error file=./a%2C<&\"\\x1B[31m\\n%3A%3Ax%25.in,line=1,col=1::t: expected an integer";
    let run = in_actions("check 9376 .").prints(annotation);
    assert_eq!(run.stdout.lines().filter(|line| line.starts_with("::")).count(), 1);
    assert_eq!(in_actions("check 9376 . --json").complains(annotation).statuses().len(), 2);
}

#[test]
fn github_takes_no_outside_text_for_a_command() {
    let scratch = Scratch::with_problem("validator = 'v.c'");
    let says = r#"::error::a\n \xC2\xA0::stop-commands::b\rc ##[warning]d\n"#;
    let program =
        format!("#include <stdio.h>\nint main() {{ fputs(\"{says}\", stderr); return 1; }}");
    scratch.write("p/v.c", &program);
    scratch.write("s/::error::e.c", &program);
    scratch.write("s/##[group]f.c", "#error ##[error]g");
    scratch.write("t/##[error]h.in", PRISON);
    scratch.write("t/##[error]h.out", "2\n");
    for line in [
        "validate p t",
        "grade t s",
        "import t -o ##[error]i --force",
        "check ##[error]j",
        "man ##[error]k",
    ] {
        for options in ["", "--json", "--color always"] {
            let mut command = scratch.command(&format!("{line} {options}"));
            let run = Run::of(command.env("GITHUB_ACTIONS", "true"), "");
            let log = format!("{}\n{}", run.stdout, run.stderr);
            let mut lines = log.split(['\n', '\r']).map(str::trim_start);
            let is_text = |line: &str| !line.starts_with("::") || line.starts_with("::error file=");
            assert!(lines.all(is_text) && !log.contains("##["), "{line} {options}:\n{log}");
        }
    }
    let mut command = scratch.command("validate 9376 t --json");
    let run = Run::of(command.env("GITHUB_ACTIONS", "true"), "");
    assert_eq!(run.statuses(), ["t/##[error]h.in valid"]);
    scratch.run("validate p t").prints("##[warning]d");
}

#[test]
fn data_keeps_its_bytes_while_github_is_told_to_pass_over_it() {
    let scratch = Scratch::with(&[
        ("p/problem.toml", "format = 1\nname = 'P'\nreference = 'r.c'"),
        ("p/r.c", "#include <stdio.h>\nint main() { puts(\"::error::a\"); }"),
    ]);
    let run = Run::of(scratch.command("solve p -").env("GITHUB_ACTIONS", "true"), "1\n").exits(0);
    assert_eq!(run.stdout, "::error::a\n");
    let token = run.stderr.split_once("::stop-commands::").unwrap().1.lines().next().unwrap();
    assert!(run.stderr.ends_with(&format!("\n::{token}::\n")), "{}", run.stderr);
}

#[test]
fn escapes_reach_the_terminal_only_as_colour_that_was_asked_for() {
    let scratch = odd_files();
    assert!(!scratch.run("check 9376 .").exits(1).stdout.contains('\x1B'));
    scratch.run("check 9376 . --color always").prints("\x1B[").prints("<&\"\\x1B[31m\\n");
    assert_eq!(scratch.run("check 9376 1.in --quiet").exits(0).stdout, "");
}

#[test]
#[cfg(target_os = "linux")]
fn a_name_need_not_be_utf8() {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;

    let scratch = Scratch::new();
    scratch.write(OsStr::from_bytes(b"\xC5\xBB\xBF\xC1.in"), PRISON);
    scratch.run("solve 9376 . -o out").exits(0);
    assert!(scratch.path("out").join(OsStr::from_bytes(b"\xC5\xBB\xBF\xC1.out")).exists());
}

#[test]
fn a_closed_pipe_ends_quietly_with_the_true_status() {
    let scratch = odd_files();
    for (line, status) in
        [("gen 16973 random n=max m=max", 0), ("check 9376 .", 1), ("list 9376 --json", 0)]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        assert_eq!(Run::of(scratch.command(line).stdout(writer), "").exits(status).stderr, "");
    }
}

#[test]
fn a_report_never_replaces_an_input() {
    let scratch = odd_files();
    scratch.run("check 9376 --junit 1.in 1.out").exits(2).complains("only a .xml file");
    assert_eq!(scratch.read("1.in"), PRISON);
}

#[test]
fn a_report_never_replaces_another_page() {
    let scratch = Scratch::with(&[("statement.html", "<p>Given n…</p>")]);
    scratch.run("audit 9376 --html statement.html").exits(2).complains("no earlier report");
}

#[test]
fn each_command_has_help_that_starts_as_the_overview_does_and_has_examples() {
    let scratch = Scratch::new();
    let help =
        |line: &str| Run::of(scratch.command(line).env("COLUMNS", "200"), "").exits(0).stdout;
    let overview = help("-h");
    let lines = overview.lines().skip_while(|line| *line != "Commands:").skip(1);
    let commands: Vec<_> = lines.map_while(|line| line.trim().split_once(' ')).collect();
    assert!(commands.len() > 10, "{overview}");
    for (name, about) in commands.into_iter().filter(|(name, _)| *name != "help") {
        let own = help(&format!("{name} -h"));
        assert_eq!(own.lines().next(), Some(about.trim()));
        assert!(own.contains(&format!("\n  caseforge {name}")), "{name} has no example");
    }
}

#[test]
fn options_for_running_programs_are_refused_where_none_is_run() {
    let scratch = odd_files();
    scratch.run("validate 9376 1.in --fresh --no-isolation").exits(0);
    for line in ["list --fresh", "new p --no-isolation", "compare 1.out 1.out --languages-file x"] {
        scratch.run(line).exits(2).complains("unexpected argument");
    }
}

#[test]
fn json_says_whether_all_is_well() {
    let scratch = odd_files();
    scratch.write("pairs/1.in", PRISON);
    scratch.write("pairs/1.out", PRISON_ANSWER);
    for line in ["list", "list 9376", "new p", "show 9376 1.in", "import pairs -o q", "man"] {
        let run = scratch.run(&format!("{line} --json")).exits(0);
        assert_eq!(run.json()["ok"], true, "{line}");
        assert_eq!(run.stdout.matches("\n  \"ok\"").count(), 1, "{line}");
    }
}

#[test]
fn show_stress_and_doctor_write_junit_too() {
    let scratch = odd_files();
    let table = "format = 1\n[languages.text]\nextensions = ['t']\ntools = ['cat']\nversion = []\n\
                 run = ['{tool}', '{program}/{source}']\nhello = 'goodbye'";
    scratch.write("text.toml", table);
    scratch.write("wrong.t", "-5\n");
    for (line, status, name) in [
        ("show 9376 1.in", 0, None),
        ("show 9376 1.out", 1, Some("1.out")),
        ("doctor --languages-file text.toml", 1, Some("text")),
    ] {
        scratch.run(&format!("{line} --junit r.xml")).exits(status);
        assert_eq!(failed(&scratch.read("r.xml")).first().map(String::as_str), name, "{line}");
    }
    scratch
        .write("text.toml", table.replace("goodbye", "hello").replace("'hello'", "\"hello\\n\""));
    scratch
        .run("stress 9376 wrong.t --languages-file text.toml --no-isolation --junit r.xml")
        .exits(1);
    assert_eq!(failed(&scratch.read("r.xml")), ["wrong.t"]);
    assert!(scratch.read("r.xml").contains("to repeat the search: caseforge stress 9376 wrong.t"));
}

/// The names of the test cases that failed.
fn failed(junit: &str) -> Vec<String> {
    let document = roxmltree::Document::parse(junit).unwrap();
    let failures = document.descendants().filter(|node| node.has_tag_name("failure"));
    failures.map(|node| node.parent().unwrap().attribute("name").unwrap().into()).collect()
}

#[test]
fn an_audit_is_annotated_too() {
    let scratch = Scratch::with_problem("[[group]]\nname = 'g'\ncases = ['random t=2 h=5 w=5']");
    let run = Run::of(scratch.command("audit p").env("GITHUB_ACTIONS", "true"), "").exits(1);
    run.prints("::error file=p/problem.toml::t never reaches its minimum");
}

#[test]
fn list_names_types_and_limits_as_the_other_commands_do() {
    let json = Scratch::new().run("list 9376 --json").exits(0).json();
    assert_eq!(json["time_limit_ms"], 1000);
    assert_eq!(json["memory_limit_kib"], 256 << 10);
    assert_eq!(json["fields"][0]["type"], "integer");
    assert_eq!(json["generators"][0]["parameters"][0]["type"], "integer");
}

#[test]
fn a_job_that_cannot_be_done_leaves_no_green_report() {
    let scratch = Scratch::with_problem("[[group]]\nname = 'g'\ncases = ['random t=2 h=5 w=5']");
    scratch.run("gen p --junit green.xml").exits(0);
    scratch.write_manifest("colour = 1");
    for line in ["gen p", "validate p", "solve p", "check p", "audit p", "grade p a.py"] {
        scratch.write("r.xml", scratch.read("green.xml"));
        let mut command = scratch.command(&format!("{line} --junit r.xml"));
        let run = Run::of(command.env("GITHUB_ACTIONS", "true"), "").exits(2);
        run.complains("::error file=p/problem.toml,line=5,col=1::");
        let report = scratch.read("r.xml");
        let document = roxmltree::Document::parse(&report).unwrap();
        assert_eq!(document.root_element().attribute("errors"), Some("1"), "{line}");
        assert!(report.contains("p/problem.toml:5:1"), "{report}");
    }
}

#[test]
fn an_annotation_keeps_the_lines_of_a_compiler() {
    let scratch = Scratch::with_problem("validator = 'v.c'");
    scratch.write("p/v.c", "syntax error\n");
    scratch.write("1.in", PRISON);
    let run = Run::of(scratch.command("validate p 1.in").env("GITHUB_ACTIONS", "true"), "");
    run.exits(2).prints("::error file=p/v.c::it does not compile%0A");
}
