//! What is wrong with an input, and where.

use crate::Location;

/// The first thing that is wrong with an input.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{location}: {message}")]
#[non_exhaustive]
pub struct Fault {
    /// The kind of fault.
    pub cause: Cause,
    /// Where it is.
    pub location: Location,
    /// The field at fault with its indices, such as `g[3][5]`.
    pub field: Option<String>,
    /// What was expected and what was found, on one line.
    pub message: String,
}

/// The kinds of fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cause {
    /// The file is in UTF-16.
    Utf16,
    /// The file starts with a UTF-8 byte order mark.
    Bom,
    /// A line ends in CR LF.
    Crlf,
    /// A CR stands alone.
    CarriageReturn,
    /// A tab.
    Tab,
    /// U+00A0.
    NonBreakingSpace,
    /// Any other space beyond ASCII.
    UnicodeSpace,
    /// A space starts a line.
    LeadingSpace,
    /// A space ends a line.
    TrailingSpace,
    /// Several spaces separate two values.
    ExtraSpace,
    /// A line has nothing on it.
    BlankLine,
    /// The last line has no LF.
    MissingFinalNewline,
    /// A line or the file ends too soon.
    MissingData,
    /// A line or the file goes on too long.
    ExtraData,
    /// A token is not written as its field demands.
    Malformed,
    /// A value lies outside its range or alphabet.
    OutOfRange,
    /// A `require` does not hold.
    Requirement,
    /// An expression of the spec has no value for this input, as on division by zero.
    Undefined,
    /// The spec passes one of its own limits on this input, which may be valid or not.
    Undecided,
}

impl Fault {
    /// How the message of a [`Cause::Undecided`] starts.
    #[doc(hidden)]
    pub const NOT_DECIDED: &str = "not decided: ";

    /// Whether the input is known to be invalid, as it is for every cause but [`Cause::Undecided`].
    pub fn proves_invalid(&self) -> bool {
        self.cause != Cause::Undecided
    }
}

impl Cause {
    /// Whether this is a fault of whitespace or encoding, which a lenient read forgives.
    pub fn is_cosmetic(self) -> bool {
        self.cosmetic_name().is_some()
    }

    pub(crate) fn cosmetic_name(self) -> Option<&'static str> {
        Some(match self {
            Self::Utf16 => "UTF-16 encoding",
            Self::Bom => "byte order mark (BOM)",
            Self::Crlf => "CRLF line ending",
            Self::CarriageReturn => "lone carriage return",
            Self::Tab => "tab",
            Self::NonBreakingSpace => "non-breaking space",
            Self::UnicodeSpace => "Unicode space",
            Self::LeadingSpace => "leading space",
            Self::TrailingSpace => "trailing space",
            Self::ExtraSpace => "extra space",
            Self::BlankLine => "blank line",
            Self::MissingFinalNewline => "missing final newline",
            _ => return None,
        })
    }
}
