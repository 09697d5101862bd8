//! An excerpt of what a failed program wrote to standard error.

/// How much of each end of it a message keeps. Java names the cause first, and Python last.
const KEPT_BYTES: usize = 400;

pub(super) struct StderrExcerpt(pub(super) String);

impl StderrExcerpt {
    /// The lines that are no stack frame and no quoted source.
    pub(super) fn statements(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.0.lines().filter(|line| {
            line.starts_with(|first: char| !first.is_whitespace()) && !line.starts_with("note: ")
        })
    }

    /// `what` and the likely cause on one line, and then the text.
    pub(super) fn after(&self, what: &str) -> String {
        let cause =
            crate::run::sanitizer_summary(&self.0).or_else(|| self.statements().next_back());
        let Some(cause) = cause else { return what.into() };
        let (text, cause) = (self.0.trim(), &cause[..cause.floor_char_boundary(KEPT_BYTES / 2)]);
        if text == cause {
            return format!("{what}: {cause}");
        }
        if text.len() <= 2 * KEPT_BYTES {
            return format!("{what}: {cause}\n{text}");
        }
        let (head, tail) = (
            text.floor_char_boundary(KEPT_BYTES),
            text.ceil_char_boundary(text.len() - KEPT_BYTES),
        );
        format!("{what}: {cause}\n{}\n…\n{}", &text[..head], &text[tail..])
    }
}
