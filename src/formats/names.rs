//! File names that every judge takes, and that keep their order there.

use std::collections::HashSet;

/// A name that every judge takes for a file.
pub(super) fn portable(name: &str) -> String {
    let is_allowed = |symbol: char| symbol.is_ascii_alphanumeric() || "_.-".contains(symbol);
    let name = name.replace(|symbol| !is_allowed(symbol), "_");
    if name.starts_with(|first: char| first.is_ascii_alphanumeric()) {
        name
    } else {
        format!("x{name}")
    }
}

/// A verdict's name in `submissions.yaml`, which knows only four.
pub(super) fn kattis_verdict(code: &str) -> &str {
    match code {
        "RE" | "MLE" => "RTE",
        "OLE" => "WA",
        code => code,
    }
}

/// Portable names, numbered if two would be alike.
pub(super) fn distinct_names<'a>(names: impl Iterator<Item = &'a str>) -> Vec<String> {
    let names: Vec<_> = names.map(portable).collect();
    if are_distinct(&names) { names } else { numbered(&names, '-') }
}

/// Portable names that sort as they are given, numbered if need be.
pub(super) fn ordered_names<'a>(names: impl Iterator<Item = &'a str>) -> Vec<String> {
    let names = distinct_names(names);
    // Where one name starts another, the order would hang on what follows it.
    let in_order = names.is_sorted_by(|left, right| left < right && !right.starts_with(left));
    if in_order { names } else { numbered(&names, '-') }
}

/// What [`ordered_names`] has made these of, if it has numbered them.
pub(super) fn unnumbered<'a>(names: &[&'a str]) -> Option<Vec<&'a str>> {
    let own: Vec<_> =
        names.iter().map(|name| Some(name.split_once('-')?.1)).collect::<Option<_>>()?;
    (ordered_names(own.iter().copied()) == names).then_some(own)
}

/// Whether they differ even where case is ignored.
pub(super) fn are_distinct(names: &[String]) -> bool {
    let mut seen = HashSet::new();
    names.iter().all(|name| seen.insert(name.to_lowercase()))
}

pub(super) fn numbered(names: &[String], separator: char) -> Vec<String> {
    let width = names.len().to_string().len();
    let with_number = |(name, number)| format!("{number:0width$}{separator}{name}");
    names.iter().zip(1..).map(with_number).collect()
}

#[cfg(test)]
mod tests {
    use super::unnumbered;

    #[test]
    fn only_numbers_that_an_export_would_add_are_taken_off() {
        assert_eq!(unnumbered(&["1-small", "2-full"]), Some(vec!["small", "full"]));
        for names in [["1-easy", "2-hard"], ["1-small", "3-full"], ["1-small", "full"]] {
            assert_eq!(unnumbered(&names), None, "{names:?}");
        }
    }
}
