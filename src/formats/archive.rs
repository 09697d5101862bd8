//! Writes a package as a zip.

use std::collections::BTreeSet;
use std::io::{Seek, Write};

use anyhow::Result;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, System, ZipWriter};

use super::package::Content;

/// Leaves room for data that grows when it is deflated.
const LARGEST_PLAIN_ENTRY: u64 = 3 << 30;

pub(crate) struct OutputFile {
    pub(crate) content: Content,
    pub(crate) executable: bool,
}

/// The same entries give the same bytes: no date, owner or umask goes in.
pub(crate) fn write<'a>(
    out: impl Write + Seek,
    entries: impl IntoIterator<Item = (&'a String, &'a OutputFile)>,
) -> Result<()> {
    let mut archive = ZipWriter::new(out);
    let mut folders = BTreeSet::new();
    for (name, entry) in entries {
        let options = SimpleFileOptions::DEFAULT
            .compression_method(CompressionMethod::Deflated)
            .last_modified_time(DateTime::DEFAULT)
            .system(System::Unix);
        // DOMjudge finds a solution that is a folder only by that folder's entry.
        for (end, _) in name.match_indices('/').filter(|&(end, _)| folders.insert(&name[..end])) {
            archive.add_directory(&name[..=end], options.unix_permissions(0o755))?;
        }
        let options = options
            .unix_permissions(if entry.executable { 0o755 } else { 0o644 })
            .large_file(entry.content.length()? > LARGEST_PLAIN_ENTRY);
        archive.start_file(name, options)?;
        entry.content.write_to(&mut archive)?;
    }
    Ok(archive.finish()?.flush()?)
}
