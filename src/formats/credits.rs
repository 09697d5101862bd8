//! The whole `[about]` table as one line, for formats that have keys for little or none of it.

use anyhow::Result;

use crate::problem::about::About;

/// Names the record, and its version.
pub(super) const KEY: &str = "caseforge-about-1";

/// JSON in ASCII, since YAML ends a comment at more characters than JSON escapes.
pub(super) fn record(about: &About) -> Result<Option<String>> {
    let json = serde_json::to_string(about)?;
    let spelled = json.encode_utf16().map(|unit| match u8::try_from(unit) {
        Ok(byte @ b' '..=b'~') => char::from(byte).to_string(),
        _ => format!("\\u{unit:04x}"),
    });
    Ok((*about != About::default()).then(|| spelled.collect()))
}

/// The record as a line of a YAML file.
pub(super) fn comment(about: &About) -> Result<Option<String>> {
    Ok(record(about)?.map(|record| format!("# {KEY}: {record}\n")))
}

/// The record in such a line.
pub(super) fn in_comment(text: &str) -> Option<&str> {
    text.lines().find_map(|line| line.strip_prefix("# ")?.strip_prefix(KEY)?.strip_prefix(": "))
}
