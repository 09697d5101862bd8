//! Puts code of our own before a C or C++ source.

/// A precompiled header serves only if it comes before any code.
const COMMON_HEADER: &str = "<bits/stdc++.h>";

pub(crate) fn has_common_header(text: &str) -> bool {
    text.lines().any(|line| line.trim_start().starts_with('#') && line.contains(COMMON_HEADER))
}

/// `text` after `code`, with each line under its old number.
pub(crate) fn prepend(code: &str, text: &str) -> String {
    let header = has_common_header(text)
        .then(|| format!("#if __has_include({COMMON_HEADER})\n#include {COMMON_HEADER}\n#endif\n"));
    // An error in `code` must not name a line of the source.
    format!("{}#line 1000000\n{code}#line 1\n{text}", header.unwrap_or_default())
}
