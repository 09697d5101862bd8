//! The names that olympiad judges and course sites give to pairs.

use super::{assert_has, import, listed, with_package};

#[test]
fn each_way_of_naming_gives_the_same_cases() {
    for names in [
        ["A1.INP", "A1.OUT", "A2.inp", "a2.Out"],
        ["TEST01/SUM.INP", "TEST01/SUM.OUT", "Test02/sum.inp", "Test02/SUM.OUT"],
        ["001.dat", "001.ans", "002.DAT", "002.ANS"],
        ["input1.txt", "expected_output1.txt", "input2.txt", "expected_output2.txt"],
        ["input/1.txt", "expected/1.txt", "input/2.txt", "expected/2.txt"],
    ] {
        let scratch = with_package(&Vec::from_iter(names.into_iter().zip(["1", "10", "2", "20"])));
        assert!(!import(&scratch).contains("left out"), "{names:?}");
        assert_eq!(listed(&scratch), ["main-01 1 10", "main-02 2 20"], "{names:?}");
    }
}

#[test]
fn other_data_is_no_input() {
    let scratch = with_package(&[("1.in", "1"), ("1.ans", "2"), ("1.dat", "3"), ("x.dat", "4")]);
    assert_has(&import(&scratch), &["no use here: 1.dat, x.dat"]);
    assert_eq!(listed(&scratch), ["main-01 1 2"]);
}
