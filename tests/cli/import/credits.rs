//! Who made a problem is still known after an export and an import.

use super::{assert_has, import, with_package};
use crate::scratch::Scratch;

const MANIFEST: &str = r#"format = 1
name = "P"
group = [{ name = "main", cases = ["a/"] }]
[about]
uuid = "u"
license = "cc by"
keywords = ["two pointers"]
source = [{ name = "Cup <1> & \"2\"", url = "https://example.org/?a&b" }, "Camp\u2028\n"]
credits.authors = ["Search and Rescue, Inc.", { name = "Zoë", orcid = "0" }]
credits.testers = ["T"]
"#;

#[test]
fn the_whole_table_survives_each_format_with_a_settings_file() {
    let scratch =
        Scratch::with(&[("p/problem.toml", MANIFEST), ("p/a/1.in", "1\n"), ("p/a/1.ans", "2\n")]);
    let about = |problem: &str| {
        let text = scratch.read(&format!("{problem}/problem.toml"));
        serde_json::to_value(&toml::from_str::<toml::Table>(&text).unwrap()["about"]).unwrap()
    };
    let formats = [
        "kattis",
        "kattis --kattis-version 2025-09",
        "domjudge",
        "polygon",
        "dmoj",
        "hydro",
        "cms",
        "luogu",
    ];
    for (number, format) in formats.into_iter().enumerate() {
        scratch.run(&format!("export p --to {format} -o x{number}")).exits(0);
        // Only the pairs of the last four are read, and their checkers are refused.
        for file in scratch
            .tree(&format!("x{number}"))
            .keys()
            .filter(|it| number > 3 && it.contains("check"))
        {
            scratch.remove(&format!("x{number}/{file}"));
        }
        scratch.run(&format!("import x{number} -o q{number}")).exits(0);
        assert_eq!(about(&format!("q{number}")), about("p"), "{format}");
    }
    scratch.run("export p --to flat -o flat").exits(0).complains("[about] are not carried");

    scratch.write("x0/problem.yaml", scratch.read("x0/problem.yaml").replacen("Zoë", "Ann", 1));
    scratch.run("import x0 -o edited").exits(0);
    assert_has(&scratch.read("edited/problem.toml"), &["Ann"]);
}

#[test]
fn the_authors_of_a_submission_are_no_demand() {
    let scratch = with_package(&[
        ("data/secret/1.in", "1\n"),
        ("submissions/accepted/a.c", "int main() {}"),
        ("submissions/submissions.yaml", "accepted/a.c:\n  authors: A\n"),
    ]);
    assert!(!import(&scratch).contains("submissions.yaml"));
}
