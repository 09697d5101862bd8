use crate::scratch::{Run, Scratch};

#[test]
fn spacing_counts_only_where_the_checker_says_so() {
    let scratch = Scratch::with(&[("answer", "1 2\n3\n"), ("output", "\u{FEFF}1\r\n2  3")]);
    assert_eq!(scratch.run("compare output answer --json").exits(0).statuses(), ["output correct"]);
    scratch.run("compare output answer --checker lines").exits(1);
    scratch.run("compare output answer --checker tokns").exits(2).complains("`tokens`");
}

#[test]
fn a_difference_is_a_finding_with_its_place() {
    let scratch = Scratch::with(&[("answer", "0.5\n7\n")]);
    let compare = |line| Run::of(&mut scratch.command(line), "0.5000001\n7\n");
    compare("compare - answer --checker floats").exits(0);
    let report = compare("compare - answer --json").exits(1).json();
    assert_eq!(report["files"][0]["line"], 1);
    assert!(report["files"][0]["message"].as_str().unwrap().contains("0.5000001"));
    compare("compare - -").exits(2).complains("not both");
    compare("compare - missing").exits(2).complains("missing");
}

#[test]
fn a_tolerance_without_its_minus_sign_is_refused() {
    let scratch = Scratch::with(&[("answer", "1.5\n"), ("far", "900.0\n"), ("near", "2.9\n")]);
    scratch.run("compare far answer --checker floats:1e6").exits(2).complains("such as 1e-6");
    scratch.run("compare far answer --checker floats:abs=1.5").exits(1);
    scratch.run("compare near answer --checker floats:abs=1.5").exits(0);
}
