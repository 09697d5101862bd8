//! The names of files in a package, which are text with `/` between their parts.

/// The last part of a name.
pub(super) fn base(name: &str) -> &str {
    name.rsplit('/').next().unwrap_or(name)
}

/// A name without its extension, and that extension.
pub(super) fn split_extension(name: &str) -> (&str, &str) {
    name.rsplit_once('.').filter(|(_, extension)| !extension.contains('/')).unwrap_or((name, ""))
}

/// `stem` and `ending`, with a number between them if that is taken.
pub(super) fn free_name(stem: &str, ending: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let (mut name, mut number) = (format!("{stem}{ending}"), 1);
    while is_taken(&name) {
        number += 1;
        name = format!("{stem}_{number}{ending}");
    }
    name
}
