//! Every report of one real regrade tells the same story.

use serde_json::json;

use crate::c;
use crate::scratch::Scratch;

#[test]
fn every_form_shows_the_change() {
    let scratch = Scratch::with(&[
        ("tests/1.in", "2\n"),
        ("tests/1.out", "4\n"),
        ("class/김<b>.c", &c::printing("2 * n")),
        ("class/right.c", &c::printing("n * n")),
    ]);
    let first = scratch.run("grade tests class --results before --json").exits(0).json();
    assert_eq!((&first["ok"], &first["changes"]), (&json!(true), &json!([])));

    scratch.write("tests/2.in", "3\n");
    scratch.write("tests/2.out", "9\n");
    let regrade = "grade tests class --baseline before";
    scratch
        .run(&format!("{regrade} --csv r.csv --junit r.xml --html r.html"))
        .exits(0)
        .prints("2 submissions on 2 cases: 1 AC, 1 WA\nruns: 2 executed, 2 reused\n")
        .prints("class/김<b>.c  AC → WA");

    let second = scratch.run(&format!("{regrade} --json")).exits(0).json();
    assert_eq!(second["runs"], json!({"executed": 0, "reused": 4}));
    let change = &second["changes"][0];
    assert_eq!([&change["before"], &change["after"], &change["case"]], ["AC", "WA", "2"]);
    let difference = second["submissions"][1]["runs"][1]["message"].as_str().unwrap();
    assert!(difference.contains('9') && difference.contains('6'), "{difference}");

    let table = scratch.read("r.csv");
    let row = table.lines().nth(2).unwrap();
    assert!(row.starts_with("class/김<b>.c,c,WA,"), "{row}");
    assert!(row.ends_with(",changed,AC,100,data,AC,WA"), "{row}");

    let xml = scratch.read("r.xml");
    let document = roxmltree::Document::parse(&xml).unwrap();
    let failure = document.descendants().find(|node| node.has_tag_name("failure")).unwrap();
    assert_eq!(failure.parent().unwrap().attribute("name"), Some("class/김<b>.c"));
    assert_eq!(failure.text(), Some(difference));

    let page = scratch.read("r.html");
    assert!(page.contains(r#""path":"class/김\u003cb>.c""#) && page.contains(difference));
}
