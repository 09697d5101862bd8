use crate::scratch::{PRISON, Run, Scratch, testdata};

#[test]
fn mistakes_in_the_manifest_point_at_their_text() {
    let cases = [
        ("time_limt = \"1s\"", ":5:1", "did you mean `time_limit`?"),
        ("time_limit = 2000", ":5:14", "with its unit"),
        (
            "[[group]]\nname = \"g\"\ncases = [{ run = \"random\", cuont = 2 }]",
            ":7:28",
            "did you mean `count`?",
        ),
        ("[[group]]\nname = \"a/b\"\ncases = []", ":6:8", "expected a group name"),
        ("checker = \"tokns\"", ":5:11", "tokens"),
    ];
    for (text, place, words) in cases {
        Scratch::with_problem(text)
            .run("gen p")
            .exits(2)
            .complains(&format!("p/problem.toml{place}"))
            .complains(words);
    }
}

#[test]
fn a_later_format_is_named_before_its_unknown_keys() {
    let scratch = Scratch::with(&[("p/problem.toml", "novelty = 1\nformat = 2\n")]);
    scratch.run("list p").exits(2).complains("expected format 1, found format 2");
}

#[test]
fn a_mistake_in_the_spec_points_at_its_text() {
    let scratch = Scratch::with_problem("");
    scratch.write("p/input.spec", "line size: 1..9\r\nline k: 1..szie\r\n");
    scratch.run("list p").exits(2).complains("p/input.spec:2:12").complains("did you mean `size`?");
}

#[test]
fn a_spec_alone_is_enough_to_validate() {
    let manifest = "\u{FEFF}format = 1\r\nname = \"탈옥\"\r\n";
    let scratch = Scratch::with(&[
        ("p/problem.toml", manifest),
        ("p/input.spec", "line n: 1..9"),
        ("1.in", "5\n"),
    ]);
    scratch.run("validate p 1.in").exits(0);
    scratch.run("solve p 1.in").exits(2).complains("needs a reference solution");
}

#[test]
fn an_edited_spec_gets_an_error_from_the_native_solver() {
    let scratch = Scratch::with_problem("");
    scratch
        .write("p/input.spec", "line t: 1..1\nline h: 1..9, w: 1..9\ngrid g[h][w]: char \"*#$\"");
    scratch.write("1.in", PRISON);
    scratch.run("solve p 1.in").exits(2).prints("builtin:prison-break expects");
}

#[test]
fn the_default_plan_follows_the_spec_with_or_without_a_cache() {
    let scratch = Scratch::with(&[("file", "")]);
    scratch.write(
        "p/problem.toml",
        "format = 1\nname = \"P\"\nreference = \"builtin:prison-break\"\n",
    );
    let spec = std::fs::read_to_string(testdata().join("prison-break/input.spec")).unwrap();
    let remembered = || scratch.tree(".cache/default-plans-6");
    for (most, plans) in [("..5", 1), ("..7", 2)] {
        scratch.write("p/input.spec", spec.replace("..100", most));
        scratch.run("gen p").exits(0);
        let (cache, dataset) = (remembered(), scratch.tree("p/data"));
        assert_eq!(cache.len(), plans);
        // A plan that was worked out again would be appended.
        scratch.run("gen p").exits(0);
        assert_eq!(remembered(), cache);
        let mut uncached = scratch.command("gen p -o other");
        Run::of(uncached.env("CASEFORGE_CACHE_DIR", scratch.path("file")), "").exits(0);
        assert_eq!(scratch.tree("other"), dataset);
    }
}
