//! Zip archives. No other module touches the `zip` crate.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, Write};
use std::path::Path;

use anyhow::{Result, ensure};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, System, ZipArchive, ZipWriter};

use super::package::Content;
use crate::diagnostic::{Diagnostic, counted};
use crate::files::io_error;
use crate::units::Size;

/// Leaves room for data that grows when it is deflated.
const LARGEST_PLAIN_ENTRY: u64 = 3 << 30;

const MAX_LINK_BYTES: u64 = 4096;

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

/// The most that a package may hold, unpacked.
#[derive(Clone, Copy)]
pub(crate) struct Quota {
    pub(crate) size: Size,
    pub(crate) files: usize,
}

pub(super) enum Member {
    File { index: usize, size: u64 },
    Link(String),
}

pub(crate) struct Reader<'a> {
    path: &'a Path,
    archive: ZipArchive<BufReader<File>>,
    pub(super) names: NameEncoding,
}

/// That of the names which are not UTF-8, if there are any. Windows writes a zip's names in the
/// user's code page, and does not say which that is.
#[derive(Clone, Copy)]
pub(super) struct NameEncoding(pub(super) Option<&'static Encoding>);

impl NameEncoding {
    pub(super) fn of<'a>(names: impl Iterator<Item = &'a [u8]>) -> Self {
        let names: Vec<_> = names.filter(|name| str::from_utf8(name).is_err()).collect();
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(&names.join(&b'\n'), true);
        Self((!names.is_empty()).then(|| detector.guess(None, Utf8Detection::Deny)))
    }

    pub(super) fn decode(self, name: &[u8]) -> String {
        let encoding = self.0.filter(|_| str::from_utf8(name).is_err());
        encoding.unwrap_or(encoding_rs::UTF_8).decode_without_bom_handling(name).0.into()
    }
}

impl Quota {
    pub(crate) fn allow(self, package: &Path, files: usize, bytes: u64) -> Result<()> {
        let past = |most: String, option: &str| {
            Diagnostic::new(package, format!("expected at most {most}, found more"))
                .help(format!("if you trust the package, raise {option}"))
        };
        ensure!(files <= self.files, past(counted(self.files, "file"), "--max-files"));
        ensure!(bytes <= self.size.0, past(format!("{} unpacked", self.size), "--max-size"));
        Ok(())
    }
}

impl<'a> Reader<'a> {
    pub(crate) fn open(path: &'a Path) -> Result<Self> {
        let file = File::open(path).map_err(|error| io_error("read", path, &error))?;
        let archive = ZipArchive::new(BufReader::new(file)).map_err(|error| {
            Diagnostic::new(path, format!("expected a folder or a zip: {error}"))
        })?;
        let names = NameEncoding::of(archive.file_names_raw());
        Ok(Self { path, archive, names })
    }

    /// The files and links, by names that stay inside. Headers can lie, so each file is inflated
    /// to be measured. Nothing is written.
    pub(super) fn members(&mut self, limits: Quota) -> Result<BTreeMap<String, Member>> {
        let (path, count) = (self.path, self.archive.len());
        limits.allow(path, count, 0)?;
        let refused = |message: String| Diagnostic::new(path, message);
        let twice = "expected each name once in the zip, found one twice";
        ensure!(!self.archive.has_duplicate_names(), refused(twice.into()));
        let (mut members, mut total) = (BTreeMap::new(), 0u64);
        for index in 0..count {
            let mut entry = (self.archive.by_index(index))
                .map_err(|error| refused(format!("cannot read entry {}: {error}", index + 1)))?;
            let written = match self.names.0 == Some(encoding_rs::WINDOWS_1252) {
                // Where text is in that, names are in the zip format's own code page 437.
                true => entry.name()?.into(),
                false => self.names.decode(entry.name_raw()),
            };
            let written = written.replace('\\', "/");
            let name = inside(&written).ok_or_else(|| {
                refused(format!(
                    "expected names within the zip, found {written:?}, which leaves it"
                ))
            })?;
            let damaged = |error| refused(format!("cannot read {name:?}: {error}"));
            let member = if written.ends_with('/') || name.is_empty() {
                continue;
            } else if entry.is_symlink() {
                let mut target = Vec::new();
                entry.take(MAX_LINK_BYTES).read_to_end(&mut target).map_err(damaged)?;
                Member::Link(self.names.decode(&target))
            } else {
                limits.allow(path, count, total.saturating_add(entry.size()))?;
                let mut bounded = entry.by_ref().take(limits.size.0 - total + 1);
                let size = io::copy(&mut bounded, &mut io::sink()).map_err(damaged)?;
                total += size;
                limits.allow(path, count, total)?;
                Member::File { index, size }
            };
            ensure!(members.insert(name, member).is_none(), refused(twice.into()));
        }
        Ok(members)
    }

    /// Writes a file that [`Reader::members`] has measured as `size` bytes.
    pub(super) fn unpack(&mut self, index: usize, size: u64, to: &Path) -> Result<()> {
        let mut entry = self.archive.by_index(index)?.take(size);
        let copied = File::create_new(to).and_then(|mut file| io::copy(&mut entry, &mut file));
        copied.map(drop).map_err(|error| io_error("unpack", self.path, &error))
    }
}

/// The name in its plain form, unless it is absolute or climbs.
fn inside(name: &str) -> Option<String> {
    let parts: Vec<_> = name.split('/').filter(|part| !["", "."].contains(part)).collect();
    let has_drive = matches!(name.as_bytes(), [b'A'..=b'Z' | b'a'..=b'z', b':', b'/', ..]);
    let leaves = name.starts_with('/') || has_drive || parts.contains(&"..") || name.contains('\0');
    (!leaves).then(|| parts.join("/"))
}
