//! Reads the verdict of a checker or interactor in testlib's protocol.
//!
//! The exit status decides. A message may quote the output, so only its very start is believed,
//! and only where the status leaves the question open.

/// What testlib adds to the status of `_pc` when it is built with `TESTSYS`.
const TESTSYS_BASE: i32 = 50;

#[derive(Debug, PartialEq)]
pub(super) enum Outcome {
    /// From 0 for wrong to 1 for right.
    Share(f64),
    Points(f64),
}

/// `None` if the program has failed. `opening` and `ending` are those of its standard error.
pub(super) fn outcome(
    status: i32,
    opening: &str,
    ending: &str,
    is_testlib: bool,
) -> Option<Outcome> {
    // `_pc(N)` exits with N, which may be the status of another verdict too.
    let percent = |text: &str| {
        let percent = number(text.strip_prefix("partially correct (")?)?;
        let agrees = [0, TESTSYS_BASE].iter().any(|base| (base + percent as i32) % 256 == status);
        (agrees || status == 0).then_some(Outcome::Share(percent / 100.0))
    };
    let points = |text: &str| number(text.strip_prefix("points ")?);
    if let Some(share) = percent(opening).filter(|_| is_testlib || status == 0) {
        return Some(share);
    }
    match status {
        0 => Some(Outcome::Share(1.0)),
        // A wrong answer, a wrong format, leftover output, and output that ends too soon.
        1 | 2 | 4 | 8 => Some(Outcome::Share(0.0)),
        7 => (points(opening).or_else(|| number(opening)))
            .or_else(|| ending.lines().find_map(points))
            .map(Outcome::Points),
        3 => None,
        _ => ending.lines().find_map(percent),
    }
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
    use super::Outcome::{Points, Share};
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
        ];
        for (status, stderr, is_testlib, expected) in cases {
            assert_eq!(outcome(status, stderr, stderr, is_testlib), expected, "{status} {stderr}");
        }
    }
}
