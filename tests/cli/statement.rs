//! `statement`, the statements in exports, and the audit of a statement.

use crate::scratch::{Run, Scratch, testdata};

const MANIFEST: &str = "format = 1\nname = \"A & <b>_%\"\ntime_limit = \"1500ms\"\n\
    reference = \"sum.c\"\n\
    [[group]]\nname = \"small\"\npoints = 40\nrequire = \"n <= 100\"\ncases = [\"spec n=3\"]\n\
    [[group]]\nname = \"all\"\npoints = 60\ncases = [\"spec n=5\"]\n";
const TEXT: &str =
    "Up to {{MAX_N}}, or $1 \\le n \\le {{MAX_N}}$.\n\n## Input\n\n{{constraints}}\n";
/// One grey pixel.
const PNG: &[u8] = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01\0\0\0\x01\x08\0\0\0\0:~\x9bU\
    \0\0\0\nIDATx\x9cch\0\0\0\x82\0\x81w\xcdr\xb6\0\0\0\0IEND\xaeB`\x82";

fn add(scratch: &Scratch, folder: &str, statement: &str) {
    let spec =
        "const MAX_N = 200_000\nline n: 1..MAX_N\nline a[n]: -1e9..1e9\nrequire distinct(a)\n";
    for (name, content) in [
        ("problem.toml", MANIFEST),
        ("input.spec", spec),
        ("sum.c", "#include <stdio.h>\nint main(void) { puts(\"<i>\\\\x%\"); }\n"),
        ("samples/1.in", "2\n-4 77\n"),
        ("samples/1.out", "<i>\\x%\n"),
        ("statement.md", statement),
    ] {
        scratch.write(format!("{folder}/{name}"), content);
    }
}

fn problem(statement: &str) -> Scratch {
    let scratch = Scratch::with_shared_cache();
    add(&scratch, "p", statement);
    scratch
}

fn rendered(scratch: &Scratch, file: &str) -> String {
    scratch.run(&format!("statement p -o {file}")).exits(0);
    scratch.read(file)
}

#[track_caller]
fn assert_in_order(text: &str, parts: &[&str]) {
    parts.iter().fold(text, |rest, part| {
        rest.split_once(part).unwrap_or_else(|| panic!("no {part:?} at its place in {text}")).1
    });
}

#[test]
fn a_page_has_the_constants_and_all_that_the_text_does_not_place() {
    let scratch =
        problem(&format!("# Old title\n\n<!-- subtasks -->\n\n{TEXT}\n## Note\n\nLast.\n"));
    let page = rendered(&scratch, "s.html");
    let title = "<h1>A &amp; &lt;b&gt;_%</h1>";
    assert_in_order(&page, &[title, "1.5 seconds", "256 MiB", "200,000", "<math", "are distinct"]);
    assert_in_order(&page, &["Subtasks", ">40<", "Examples", "-4 77", "&lt;i&gt;\\x%", "Last."]);
    assert!(!page.contains("Old title") && !page.contains("{{"));
    assert_in_order(
        &rendered(&scratch, "s.tex"),
        &[
            r"\problemname{A \& \textless{}b\textgreater{}\_\%}",
            r"$1 \le n \le {2 \cdot 10^{5}}$",
            r"$-10^{9} \le a_{i} \le 10^{9}$",
            r"1 & 40 & $n \le 100$",
            r"\textless{}i\textgreater{}\textbackslash{}x\%",
        ],
    );
}

#[test]
fn an_unknown_name_is_an_error_at_its_place_and_other_braces_stay() {
    for text in ["Hello.\n\nUp {{MAX_M}}.\n", "Hello.\n\n$n<{{MAX_M}}$\n"] {
        let run = problem(text).run("statement p -o s.html").exits(2);
        run.complains("statement.md:3:4").complains("did you mean `MAX_N`?");
    }
    let scratch = problem("$\\frac{{a}}{b}$ `{{x}}` {{1},{2}} \\{{y}}\n\n```\n{{z}}\n```\n");
    assert_in_order(
        &rendered(&scratch, "s.html"),
        &["<mfrac>", "{{x}}", "{{1},{2}}", "{{y}}", "{{z}}"],
    );
    let run = problem("{{constraints}}\n\nSo $\\fraq12$.\n").run("statement p -o s.html");
    run.exits(2).complains("statement.md:3:4").complains("fraq");
}

#[test]
fn a_page_runs_no_script_and_embeds_only_the_problems_pictures() {
    let scratch = problem(
        "<script>alert(1)</script>\n\n[a](javascript:alert(1)) <img src=\"a b.png\" onerror=\"x\"> \
         $\\text{<script>}$ <!-- secret --> x<sup>2\n",
    );
    scratch.write("p/a b.png", PNG);
    let page = rendered(&scratch, "s.html");
    assert_in_order(
        &page,
        &["&lt;script&gt;", "src=\"data:image/png;base64,iVBOR", "<sup>2</sup>"],
    );
    assert!(["<script", "javascript:", "onerror", "secret"].iter().all(|it| !page.contains(it)));
    scratch.run("statement p -o out/s.tex").exits(0).prints("1 picture beside it");
    assert_eq!(scratch.names("out"), ["a-b.png", "s.tex"]);

    scratch.write("outside.png", PNG);
    std::os::unix::fs::symlink("../outside.png", scratch.path("p/link.png")).unwrap();
    for link in ["../outside.png", "link.png", scratch.path("outside.png").to_str().unwrap()] {
        scratch.write("p/statement.md", format!("![]({link})"));
        scratch.run("statement p -o s.html").exits(2).complains("within the problem's folder");
    }
}

#[test]
fn an_interactive_problem_shows_the_transcript_and_not_the_input() {
    let scratch = Scratch::new();
    let mut command = scratch.command("statement -o s.html");
    Run::of(command.arg(testdata().join("first-bad-commit")), "").exits(0);
    let page = scratch.read("s.html");
    assert_in_order(&page, &["you read", "? 3", "good", "! 4"]);
    assert!(!page.contains("5 4"));
}

#[test]
fn only_an_unedited_rendering_is_replaced_and_none_becomes_a_source() {
    let scratch = problem(TEXT);
    scratch.write("mine.tex", "mine");
    scratch.run("statement p -o mine.tex").exits(2).complains("name another file");
    scratch.run("statement p -o p/statement.md").exits(2).complains(".html, .tex or .pdf");
    scratch.write("s.html", rendered(&scratch, "s.html") + "edited");
    scratch.run("statement p -o s.html").exits(2);
    assert_eq!(
        (scratch.read("mine.tex"), scratch.read("p/statement.md")),
        ("mine".into(), TEXT.into())
    );

    assert_eq!(rendered(&scratch, "p/statement.tex"), rendered(&scratch, "p/statement.tex"));
    scratch.write("p/statement.md", "Newer.\n");
    scratch.run("export p --to kattis -o out").exits(0);
    assert!(scratch.read("out/problem_statement/problem.en.tex").contains("Newer."));
}

#[test]
fn a_missing_latex_says_what_to_install() {
    let scratch = problem(TEXT);
    let run =
        Run::of(scratch.command("statement p -o s.pdf").env("PATH", scratch.path("none")), "");
    run.exits(2).complains("texlive-latex-recommended");
}

#[test]
fn exports_carry_the_rendered_statement_and_come_back_the_same() {
    let scratch = problem(&format!("{TEXT}\n## Samples\n\n{{{{samples}}}}\n"));
    for (name, format, file, formula, has_samples) in [
        ("a", "kattis", "problem_statement/problem.en.tex", r"$1 \le n \le {2", false),
        (
            "b",
            "kattis --kattis-version 2025-09",
            "statement/problem.en.md",
            r"$1 \le n \le {2",
            false,
        ),
        ("c", "domjudge", "problem_statement/problem.html", "<math", true),
    ] {
        scratch.run(&format!("export p --to {format} -o {name}")).exits(0);
        let text = scratch.read(&format!("{name}/{file}"));
        assert_in_order(&text, &["200,000", formula, "Subtasks"]);
        for part in ["Samples", "-4 77", "1.5 seconds"] {
            assert_eq!(text.contains(part), has_samples, "{text}");
        }
        scratch.run(&format!("import {name} -o {name}2")).exits(0);
        assert_eq!(
            scratch.read(&format!("{name}2/statement.{}", file.rsplit('.').next().unwrap())),
            text
        );
    }
}

#[test]
fn the_audit_finds_a_bound_that_the_statement_does_not_mention() {
    let scratch = problem(TEXT);
    let audit = || scratch.run("audit p --only statement");
    audit().exits(0);
    scratch.write("p/statement.md", "n ≤ 10^5 and |a| ≤ 10⁹ <!-- 200000 -->\n");
    audit().exits(1).prints("does not mention 200000, a bound of `n`");
    scratch.write("p/statement.md", "{{constraint}}\n");
    audit().exits(1).prints("did you mean `constraints`?");
    scratch.remove("p/statement.md");
    scratch.write("p/statement.tex", "$n \\le 2\\cdot 10^5$, or 100. % 10^9\n");
    audit().exits(1).prints("a bound of `a`");
    let waiver = "[[waive]]\ncheck = \"statement\"\nmatching = \"`a`\"\nreason = \"secret\"\n";
    scratch.write("p/problem.toml", format!("{MANIFEST}{waiver}"));
    audit().exits(0);
}

#[test]
fn the_audit_finds_a_bound_that_contradicts_the_spec() {
    let audit = |text: &str| {
        problem(&format!("{text}\n\n{{{{constraints}}}}\n"))
            .run("audit p --only statement --strict")
    };
    for (text, claim) in [
        (r"Here $1 \le n \le 3\cdot 10^5$.", "`n` by 300000"),
        (r"Here $1 \le n < 200\,000$ holds.", "`n` by 199999"),
        (r"Given $a_i \leq 10^18$.", "`a` by 1000000000000000000"),
        ("The sum of $n$ over all tests does not exceed 500000.", "`n` by 500000"),
    ] {
        audit(text).exits(1).prints(claim);
    }
    audit(
        r"If $n \le 5$, or $1 \le n \le 100$, or $n \cdot a_i \le 10^{15}$, or $n \le 10^6 - a_i$.",
    )
    .exits(0);
}

#[test]
fn what_is_for_the_jury_is_not_published() {
    let scratch = problem("Public. <!-- SECRET -->\n\n<!-- SECRET\n-->\n");
    scratch.run("export p --to hydro -o out").exits(0);
    assert!(
        !String::from_utf8_lossy(&scratch.tree("out").into_values().flatten().collect::<Vec<_>>())
            .contains("SECRET")
    );
    scratch.remove("p/statement.md");
    scratch.write("p/statement/Editorial.md", "SECRET\n");
    scratch.run("statement p -o s.html").exits(2).complains("found no such file");
}

#[test]
fn a_copied_rendering_is_replaced_unless_it_was_edited() {
    let scratch = problem("## Example walk\n\n```\nx\n```\n");
    let page = rendered(&scratch, "s.html");
    assert_in_order(&page, &["Example walk", "-4 77"]);
    scratch.write("copy.html", page.replace('\n', "\r\n"));
    assert_eq!(rendered(&scratch, "copy.html"), page);
    scratch.write("edited.html", page + "mine");
    scratch.run("statement p -o edited.html").exits(2);
}

#[test]
fn pictures_survive_a_round_trip() {
    let scratch = problem("![](img/f.png) ![](my%20fig.png)\n\n## Examples\n");
    scratch.write("p/img/f.png", PNG);
    scratch.write("p/my fig.png", PNG);
    for (name, format) in [("a", "polygon"), ("b", "kattis --kattis-version 2025-09")] {
        scratch.run(&format!("export p --to {format} -o {name}")).exits(0);
        scratch.run(&format!("import {name} -o {name}2")).exits(0);
        scratch.run(&format!("statement {name}2 -o {name}.html")).exits(0);
        assert_eq!(scratch.read(&format!("{name}.html")).matches("data:image/png").count(), 2);
    }
    assert!(!scratch.read("b/statement/problem.en.md").contains("Examples"));
}

fn contest() -> Scratch {
    let scratch = Scratch::with_shared_cache();
    add(&scratch, "c/p", "First. ![](x.png)\n");
    scratch.write("c/p/x.png", PNG);
    add(&scratch, "c/q", TEXT);
    scratch.write("c/contest.toml", "format = 1\nname = \"R&D Cup\"\n");
    scratch
}

#[test]
fn a_contest_gets_a_booklet() {
    let scratch = contest();
    for (file, name) in [("b.html", "R&amp;D Cup"), ("b.tex", r"R\&D Cup")] {
        scratch.run(&format!("statement c -o {file}")).exits(0).prints("2 statements");
        let parts = [name, "Problem B. ", "Problem A. ", "First.", "Problem B. ", "200,000"];
        assert_in_order(&scratch.read(file), &parts);
    }
}

#[test]
#[ignore = "needs TeX Live and pdftotext"]
fn latex_makes_a_pdf_and_reads_nothing_outside_its_folder() {
    let scratch = contest();
    let text = |line: &str| {
        scratch.run(&format!("statement {line} -o s.pdf")).exits(0);
        Run::of(&mut scratch.shell("pdftotext -layout s.pdf -"), "").exits(0).stdout
    };
    assert_in_order(
        &text("c"),
        &["R&D Cup", "Problem A. A & <b>_%", "First.", "<i>\\x%", "200,000"],
    );
    scratch.run("export c --to domjudge -o out").exits(0);
    assert!(scratch.tree("out").values().any(|file| file.starts_with(b"%PDF")));
    assert!(scratch.path("out/problemset.pdf").exists());
    scratch.write("c/p/statement.md", "Привет, `мир` é.\n");
    assert_in_order(&text("c/p"), &["Привет", "мир", "é"]);

    scratch.write("private.tex", "x");
    let outside = format!("$\\input{{{}}}$", scratch.path("private.tex").display());
    for (statement, cause) in
        [(&*outside, "not found"), ("$\\fraq12$", "Undefined control sequence at")]
    {
        scratch.write("c/p/statement.md", statement);
        scratch.run("statement c/p -o s.pdf").exits(2).complains(cause);
    }
}
