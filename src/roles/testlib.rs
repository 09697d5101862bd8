//! Reads the verdict of a checker or interactor in testlib's protocol.
//!
//! The exit status decides. Where it leaves the share open, a line of standard error gives it. Other
//! lines may be debugging or may quote the output, so lines that contradict each other give no verdict.

/// What testlib adds to the status of `_pc` when it is built with `TESTSYS`.
const TESTSYS_BASE: i32 = 50;

#[derive(Debug, PartialEq)]
pub(super) enum Award {
    /// From 0 for wrong to 1 for right.
    Share(f64),
    Points(f64),
}

/// `None` if the program has failed.
pub(super) fn outcome(status: i32, stderr: &str, is_testlib: bool) -> Option<Award> {
    // `_pc(N)` exits with N, which may be the status of another verdict too.
    let partial = |line: &str| {
        let percent = number(line.strip_prefix("partially correct (")?)?;
        let agrees = [0, TESTSYS_BASE].iter().any(|base| (base + percent as i32) % 256 == status);
        (agrees || status == 0).then_some(percent / 100.0)
    };
    let points = |line: &str| number(line.strip_prefix("points ")?);
    let has_line = |start| stderr.lines().any(|line| line.starts_with(start));
    // testlib's own line is the first, unless the checker has printed something before it.
    let stated = |read: &dyn Fn(&str) -> Option<f64>| {
        let mut all = stderr.lines().filter_map(read);
        let first = all.next()?;
        (is_testlib && read(stderr).is_some() || all.all(|other| other == first)).then_some(first)
    };
    let is_partial = stderr.lines().any(|line| partial(line).is_some());
    let share = match status {
        0 if partial(stderr).is_some() => partial(stderr),
        0 if !is_testlib || !is_partial || stderr.starts_with("ok ") => Some(1.0),
        0 if has_line("ok ") => None,
        // A wrong answer, a wrong format, leftover output, and output that ends too soon.
        1 | 2 | 4 | 8 if !is_testlib || !is_partial || has_line("wrong ") => Some(0.0),
        3 | 7 if is_testlib && partial(stderr).is_some() => partial(stderr),
        3 => None,
        7 if has_line("points ") => return stated(&points).map(Award::Points),
        7 => return number(stderr).map(Award::Points),
        _ => stated(&partial),
    };
    share.map(Award::Share)
}

/// The number that `text` starts with.
pub(super) fn number(text: &str) -> Option<f64> {
    text.trim_start()
        .split(|symbol: char| symbol.is_whitespace() || symbol == ')')
        .next()?
        .parse()
        .ok()
}

#[cfg(test)]
mod tests {
    use super::Award::{Points, Share};
    use super::*;

    #[test]
    fn quoted_text_never_decides() {
        let cases = [
            (1, "wrong answer found partially correct (100)", true, Some(Share(0.0))),
            (1, "partially correct (100)", true, Some(Share(0.0))),
            (1, "partially correct (1)", false, Some(Share(0.0))),
            (1, "partially correct (1) one of many", true, Some(Share(0.01))),
            (0, "ok read\npartially correct (0)", true, Some(Share(1.0))),
            (0, "partially correct (0) nothing", true, Some(Share(0.0))),
            (3, "FAIL read\npartially correct (3)", true, None),
            (40, "debugging\npartially correct (40) some", true, Some(Share(0.4))),
            (90, "partially correct (40) some", true, Some(Share(0.4))),
            (9, "partially correct (100)", true, None),
            (7, "points 2.5 read\npoints 100\npartially correct (100)", true, Some(Points(2.5))),
            (7, "no number", true, None),
            (0, "checking\npartially correct (0) nothing", true, Some(Share(0.0))),
            (0, "read:\nok \npartially correct (0) nothing", true, None),
            (2, "checking\npartially correct (2) few", true, Some(Share(0.02))),
            (1, "partially correct (1)\nwrong answer no", true, Some(Share(0.0))),
            (7, "1 of 5 right\npoints 0.2", false, Some(Points(0.2))),
            (7, "found x\npoints 1\npoints 0.2", false, None),
            (7, "points 1\npoints 0.2", false, None),
        ];
        for (status, stderr, is_testlib, expected) in cases {
            assert_eq!(outcome(status, stderr, is_testlib), expected, "{status} {stderr}");
        }
    }
}
