//! Credits, licence and constants.

use super::{assert_has, import, with_package};

const PAIR: [(&str, &str); 2] = [("data/secret/1.in", "1\n"), ("data/secret/1.ans", "2\n")];

const MODERN: &str = "problem_format_version: 2025-09
name: Twice
uuid: 0a1b2c3d-0000-4000-8000-123456789abc
version: v2
credits:
  authors: Ada Byron <ada@example.org>
  testers: [{name: Tess, orcid: 0000-0001}, Theo]
  translators: {da: Mads}
source: [{name: Spring Cup, url: 'https://example.org/cup'}, Autumn Cup]
license: cc by-sa
rights_owner: The Cup
embargo_until: 2031-05-01
keywords: [ad hoc, math]
constants: {k: 12, wide: 18446744073709551615, max_n: {value: 5000000, tex: '5\\,000\\,000'}}
";

fn about(manifest: &str) -> toml::Value {
    manifest.parse::<toml::Table>().unwrap()["about"].clone()
}

#[test]
fn the_new_format_keeps_its_keys_and_its_statements_their_meaning() {
    let scratch = with_package(&PAIR);
    scratch.write("package/problem.yaml", MODERN);
    scratch.write("package/statement/problem.en.md", "n <= {{max_n}}, {{other}}\n");
    let tex = "$n \\le \\constant{max_n.tex} < 2^\\constant{k}$ {{k}}\n";
    scratch.write("package/statement/problem.da.tex", tex);
    assert!(!import(&scratch).contains("left out"));
    let expected = r#"[about]
        uuid = "0a1b2c3d-0000-4000-8000-123456789abc"
        version = "v2"
        credits.authors = ["Ada Byron <ada@example.org>"]
        credits.testers = [{ name = "Tess", orcid = "0000-0001" }, "Theo"]
        credits.translators.da = ["Mads"]
        source = [{ name = "Spring Cup", url = "https://example.org/cup" }, "Autumn Cup"]
        license = "cc by-sa"
        rights_owner = "The Cup"
        embargo_until = "2031-05-01"
        keywords = ["ad hoc", "math"]
        constants.k = 12
        constants.wide = "18446744073709551615"
        constants.max_n = { value = 5000000, tex = '5\,000\,000' }"#;
    assert_eq!(about(&scratch.read("p/problem.toml")), about(expected));
    scratch.run("export p --to kattis --kattis-version 2025-09 -o again").exits(0);
    scratch.run("import again -o q").exits(0);
    assert_eq!(about(&scratch.read("q/problem.toml")), about(expected));
    assert_eq!(scratch.read("p/statement/statement.md"), "n <= 5000000, \\{{other}}\n");
    assert_eq!(
        scratch.read("p/statement/problem.da.tex"),
        "$n \\le 5\\,000\\,000 < 2^{12}$ {{k}}\n"
    );
}

#[test]
fn the_legacy_keys_get_the_new_names() {
    let scratch = with_package(&PAIR);
    let keys = "author: Ada, Bo and Cy\nsource: Cup\nsource_url: here\nkeywords: a b\n";
    scratch.write("package/problem.yaml", format!("{keys}license: ours\n"));
    assert_has(&import(&scratch), &["left out: `license` of problem.yaml", "`ours`"]);
    let expected = r#"[about]
        credits.authors = ["Ada", "Bo", "Cy"]
        source = [{ name = "Cup", url = "here" }]
        keywords = ["a", "b"]"#;
    assert_eq!(about(&scratch.read("p/problem.toml")), about(expected));
}

#[test]
fn tables_get_headers_unless_they_share_an_array_with_names() {
    let scratch = with_package(&PAIR);
    let keys = "credits: {authors: [{name: Ada, orcid: x}, Bo]}\nsource: {name: Cup, url: here}\n";
    scratch.write("package/problem.yaml", format!("problem_format_version: 2025-09\n{keys}"));
    import(&scratch);
    let expected = r#"

[about.credits]
authors = [{ name = "Ada", orcid = "x" }, "Bo"]

[[about.source]]
name = "Cup"
url = "here"

"#;
    assert_has(&scratch.read("p/problem.toml"), &[expected]);
}
