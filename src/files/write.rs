use std::fs::{self, File, Metadata, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
use std::path::Path;

use anyhow::{Context, Result};
use walkdir::WalkDir;

use super::{io_error, staging};
use crate::diagnostic::shown;

/// With more files than this, flushing their whole file system once is quicker.
#[cfg(target_os = "linux")]
const MOST_SYNCED_SINGLY: usize = 200;

/// Writes a file whole or not at all, making its folders as needed.
///
/// A file that is replaced keeps its permissions, and a link to it stays a link.
pub(crate) fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    write_with(path, |file| file.write_all(bytes))
}

/// [`write`] for content that is produced piece by piece.
pub(crate) fn write_with(
    path: &Path,
    content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    write_noting(path, content, |_, _| {})
}

/// [`write_with`], where `note` sees the finished file, and its future path, before the rename.
pub(crate) fn write_noting(
    path: &Path,
    content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    note: impl FnOnce(&Path, &Path),
) -> Result<()> {
    try_write(path, content, note).map_err(|error| io_error("write", path, &error))
}

fn try_write(
    path: &Path,
    content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    note: impl FnOnce(&Path, &Path),
) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        // A device or a pipe, such as /dev/stdout, must not be renamed over.
        return content(&mut File::options().write(true).open(path)?);
    }
    let target = if old.is_some() { path.canonicalize()? } else { std::path::absolute(path)? };
    let folder = target.parent().unwrap_or(&target);
    fs::create_dir_all(folder)?;
    let mut temporary = staging::file(folder, if old.is_some() { 0o600 } else { 0o666 })?;
    let mut buffered = io::BufWriter::new(temporary.as_file_mut());
    content(&mut buffered)?;
    buffered.flush()?;
    drop(buffered);
    note(temporary.path(), &folder.canonicalize()?.join(target.file_name().unwrap_or_default()));
    if let Some(old) = &old {
        keep_access(old, temporary.path())?;
        // Without this, a power cut could lose the old content and the new.
        temporary.as_file().sync_all()?;
    }
    temporary.persist(&target)?;
    if old.is_some() {
        sync_folder(folder);
    }
    Ok(())
}

/// Gives `new` the owner, group and mode of what it replaces. A program stays one.
pub(crate) fn keep_access(old: &Metadata, new: &Path) -> io::Result<()> {
    let own = new.metadata()?;
    let mut mode = old.mode() & 0o7777;
    if own.is_file() && own.mode() & 0o100 != 0 && mode & 0o100 == 0 {
        mode |= (mode & 0o444) >> 2;
    }
    if own.uid() != old.uid() {
        // Only root may.
        let _ = chown(new, Some(old.uid()), None);
    }
    if own.gid() != old.gid() && chown(new, None, Some(old.gid())).is_err() {
        // Another group gets no more than everybody had.
        mode &= !0o070 | (mode & 0o007) << 3;
    }
    // Some file systems have one mode for all, and refuse to set any.
    if own.mode() & 0o7777 == mode {
        return Ok(());
    }
    fs::set_permissions(new, Permissions::from_mode(mode))
}

/// Brings files and folders of one file system to the disk, before they take the place of others.
pub(crate) fn sync_all(paths: impl ExactSizeIterator<Item = impl AsRef<Path>>) -> io::Result<()> {
    #[cfg(target_os = "linux")]
    let is_many = paths.len() > MOST_SYNCED_SINGLY;
    for path in paths {
        let path = path.as_ref();
        #[cfg(target_os = "linux")]
        if is_many {
            return Ok(rustix::fs::syncfs(File::open(path)?)?);
        }
        match path.is_dir() {
            true => sync_folder(path),
            // On macOS, `File::sync_all` would empty the drive's cache for each.
            false => rustix::fs::fsync(File::open(path)?)?,
        }
    }
    Ok(())
}

/// Makes the renames in a folder last. Not every file system can.
pub(crate) fn sync_folder(folder: &Path) {
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
}

pub(crate) fn create_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).with_context(|| format!("cannot make the folder {}", shown(path)))
}

/// Removes a file, or a folder with all that is in it.
pub(crate) fn remove_whole(path: &Path) -> io::Result<()> {
    if !path.symlink_metadata()?.is_dir() {
        return fs::remove_file(path);
    }
    fs::remove_dir_all(path).or_else(|_| {
        // Nothing can be removed from a read-only folder.
        let folders = WalkDir::new(path).into_iter().flatten().filter(|it| it.file_type().is_dir());
        folders.for_each(|it| drop(fs::set_permissions(it.path(), Permissions::from_mode(0o700))));
        fs::remove_dir_all(path)
    })
}
