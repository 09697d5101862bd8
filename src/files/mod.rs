//! Reading, finding and safely replacing files.

mod digest;
mod order;
pub(crate) mod pairs;
pub(crate) mod publish;
mod read;
pub(crate) mod staging;
pub(crate) mod text;
pub(crate) mod versioned;
mod walk;
mod write;

use std::io;
use std::path::Path;

use crate::diagnostic::Diagnostic;
pub(crate) use digest::Digest;
pub(crate) use order::natural_order;
pub(crate) use read::{is_stdin, read, read_at_most, read_if_present};
pub(crate) use walk::{is_clutter, walk};
pub(crate) use write::{
    create_folder, keep_access, remove_whole, sync_all, sync_folder, write, write_noting,
    write_with,
};

pub(crate) fn io_error(verb: &str, path: &Path, error: &io::Error) -> anyhow::Error {
    let detail = Diagnostic::new(path, format!("cannot {verb} it: {error}"));
    Diagnostic { io_kind: Some(error.kind()), ..detail }.into()
}

pub(crate) fn is_out_of_room(error: &anyhow::Error) -> bool {
    use io::ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};

    let described = error.downcast_ref::<Diagnostic>().and_then(|detail| detail.io_kind);
    let kind = described.or_else(|| error.downcast_ref().map(io::Error::kind));
    matches!(kind, Some(FileTooLarge | QuotaExceeded | StorageFull))
}
