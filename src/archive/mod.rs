//! Reads zips that may come from anyone.

mod links;

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;

use anyhow::{Result, ensure};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use zip::ZipArchive;

use crate::diagnostic::{Diagnostic, counted};
use crate::files::io_error;
use crate::units::Size;
pub(crate) use links::{Links, starting_with};

const MAX_LINK_BYTES: u64 = 4096;

/// The most that a package or a download may hold, unpacked.
#[derive(Clone, Copy)]
pub(crate) struct Quota {
    pub(crate) size: Size,
    pub(crate) files: usize,
}

pub(crate) enum Member {
    File { index: usize, size: u64 },
    Link(String),
}

pub(crate) struct Reader<'a> {
    path: &'a Path,
    archive: ZipArchive<BufReader<File>>,
    pub(crate) names: NameEncoding,
    /// Those with entries of their own, once the members are known.
    folders: Vec<String>,
}

/// That of the names which are not UTF-8, if there are any. Windows writes a zip's names in the
/// user's code page, and does not say which that is.
#[derive(Clone, Copy)]
pub(crate) struct NameEncoding(pub(crate) Option<&'static Encoding>);

impl NameEncoding {
    pub(crate) fn of<'a>(names: impl Iterator<Item = &'a [u8]>) -> Self {
        let names: Vec<_> = names.filter(|name| str::from_utf8(name).is_err()).collect();
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(&names.join(&b'\n'), true);
        Self((!names.is_empty()).then(|| detector.guess(None, Utf8Detection::Deny)))
    }

    pub(crate) fn decode(self, name: &[u8]) -> String {
        let encoding = self.0.filter(|_| str::from_utf8(name).is_err());
        encoding.unwrap_or(encoding_rs::UTF_8).decode_without_bom_handling(name).0.into()
    }
}

impl Quota {
    pub(crate) fn allow(self, package: &Path, files: usize, bytes: u64) -> Result<()> {
        let past = |most: String, option: &str| {
            Diagnostic::new(package, format!("expected at most {most}, found more"))
                .help(format!("if you trust it, raise {option}"))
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
        Ok(Self { path, archive, names, folders: Vec::new() })
    }

    /// The files and links, by names that stay inside. Headers can lie, so each file is inflated
    /// to be measured. Nothing is written.
    pub(crate) fn members(&mut self, limits: Quota) -> Result<BTreeMap<String, Member>> {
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
                self.folders.push(name);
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
    pub(crate) fn unpack(&mut self, index: usize, size: u64, to: &Path) -> Result<()> {
        let mut entry = self.archive.by_index(index)?.take(size);
        let copied = File::create_new(to).and_then(|mut file| io::copy(&mut entry, &mut file));
        copied.map(drop).map_err(|error| io_error("unpack", self.path, &error))
    }
}

/// Unpacks a whole zip into a new `folder`, with its links as copies. Gives the number of its files
/// and their size.
pub(crate) fn unpack_all(zip: &Path, folder: &Path, limits: Quota) -> Result<(usize, u64)> {
    let mut reader = Reader::open(zip)?;
    let members = reader.members(limits)?;
    let reached = Links::follow(zip, &members, limits, &mut Vec::new())?;
    let make = |folder: &Path| {
        std::fs::create_dir_all(folder).map_err(|error| io_error("unpack", zip, &error))
    };
    make(folder)?;
    let (count, mut total) = (reached.len() + reader.folders.len(), 0);
    reader.folders.iter().try_for_each(|name| make(&folder.join(name)))?;
    for (name, member) in reached {
        if let Member::File { index, size } = members[member] {
            let path = folder.join(name);
            path.parent().map_or(Ok(()), make)?;
            reader.unpack(index, size, &path)?;
            total += size;
        }
    }
    Ok((count, total))
}

/// The name in its plain form, unless it is absolute or climbs.
fn inside(name: &str) -> Option<String> {
    let parts: Vec<_> = name.split('/').filter(|part| !["", "."].contains(part)).collect();
    let has_drive = matches!(name.as_bytes(), [b'A'..=b'Z' | b'a'..=b'z', b':', b'/', ..]);
    let leaves = name.starts_with('/') || has_drive || parts.contains(&"..") || name.contains('\0');
    (!leaves).then(|| parts.join("/"))
}
