//! Lists the files of a download, and unpacks its zips.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::{Download, Found, Request, Student, clics, is_zip, parts};
use crate::archive::unpack_all;
use crate::diagnostic::Diagnostic;
use crate::files::staging::Staging;
use crate::files::{self, io_error, natural_order};

/// A zip may hold itself.
const MAX_DEPTH: usize = 8;

#[derive(Default)]
pub(super) struct Lister<'a> {
    pub(super) files: Vec<Found>,
    /// The names of the folders, which may be empty.
    pub(super) folders: Vec<PathBuf>,
    /// The path and the name of each contest archive.
    pub(super) contests: Vec<(PathBuf, PathBuf)>,
    pub(super) students: BTreeSet<Student>,
    /// Without one, a zip is a file as any other.
    request: Option<&'a Request<'a>>,
    places: Vec<PathBuf>,
    unpacked: Option<Staging>,
    folders_made: usize,
    /// The files and bytes of all zips.
    used: (usize, u64),
}

impl<'a> Lister<'a> {
    /// What the machine cannot read is an error: it may be somebody's submission.
    pub(super) fn list(paths: &[PathBuf], request: Option<&'a Request<'a>>) -> Result<Self> {
        let mut lister = Self { request, places: paths.into(), ..Self::default() };
        let mut seen = HashSet::new();
        let mut is_new =
            |path: &Path| seen.insert(std::path::absolute(path).unwrap_or(path.into()));
        // So few arguments are whole downloads, and not one student's work each.
        let are_whole = request.is_some_and(|it| paths.len() <= it.problems.count());
        for path in paths {
            let own = Found::new(path.clone(), path.clone(), parts(path).len());
            match path.metadata().map_err(|error| io_error("read", path, &error))?.is_dir() {
                true => lister.folder(&own, 0, true)?,
                false => lister.file(own, 0, are_whole)?,
            }
        }
        lister.files.retain(|file| is_new(&file.name));
        lister.files.sort_by(|left, right| natural_order(&left.name, &right.name));
        Ok(lister)
    }

    pub(super) fn finish(mut self) -> Download {
        self.places.extend(self.unpacked.iter().map(|it| it.path().into()));
        let Self { files, students, places, unpacked, .. } = self;
        Download { files, students, layout: None, places, _unpacked: unpacked }
    }

    /// A place for a folder, which goes with the download.
    pub(super) fn new_folder(&mut self) -> Result<PathBuf> {
        let room = self.request.expect("only a request unpacks").room;
        if self.unpacked.is_none() {
            self.unpacked = Some(Staging::new(room).map_err(|it| io_error("write to", room, &it))?);
        }
        self.folders_made += 1;
        Ok(self
            .unpacked
            .as_ref()
            .expect("it was just made")
            .path()
            .join(self.folders_made.to_string()))
    }

    /// Only a `whole` download can be a contest archive, or a student could pose as others.
    fn folder(&mut self, own: &Found, depth: usize, is_whole: bool) -> Result<()> {
        let mut listing = files::walk(&own.path);
        if let Some(unreadable) = listing.unreadable.drain(..).next() {
            return Err(unreadable.into());
        }
        let named = |path: &Path| own.name.join(path.strip_prefix(&own.path).unwrap_or(path));
        let contest = self.request.filter(|_| is_whole).and_then(|request| {
            let is_work = |file: &Path| {
                is_zip(&file.to_string_lossy()) || request.languages.identify(file, b"").is_ok()
            };
            clics::root(&listing.files, is_work)
        });
        if let Some(root) = contest {
            // The rest has the jury's own solutions.
            listing.files.retain(|file| file.starts_with(root.join(clics::SUBMISSIONS)));
            self.contests.push((root.clone(), named(&root)));
        }
        self.folders.extend(listing.folders.iter().map(|folder| named(folder)));
        // A folder that only wraps one zip is as whole as that.
        let is_wrapper = is_whole && listing.files.len() == 1 && self.contests.is_empty();
        for path in listing.files.into_iter().chain(listing.irregular) {
            let name = named(&path);
            self.file(Found::new(path, name, own.given), depth, is_wrapper)?;
        }
        Ok(())
    }

    /// A zip that is refused is its owner's loss, unless it is the `whole` download.
    fn file(&mut self, mut own: Found, depth: usize, is_whole: bool) -> Result<()> {
        let is_archive = is_zip(&own.name.to_string_lossy()) && own.path.is_file();
        let Some(Request { quota, .. }) = self.request.filter(|_| is_archive) else {
            self.files.push(own);
            return Ok(());
        };
        let folder = self.new_folder()?;
        let unpack = || {
            let too_deep = format!("expected at most {MAX_DEPTH} zips in one another, found more");
            ensure!(depth < MAX_DEPTH, Diagnostic::new(&own.path, too_deep));
            unpack_all(&own.path, &folder, *quota)
        };
        let count = self.files.len();
        match unpack() {
            Ok((files, bytes)) => {
                self.used = (self.used.0 + files, self.used.1 + bytes);
                quota.allow(&own.name, self.used.0, self.used.1)?;
                self.folder(&Found::new(folder, own.name.clone(), own.given), depth + 1, is_whole)?;
                own.flaw = (self.files.len() == count).then(|| "the zip holds no file".into());
            }
            Err(error) if files::is_out_of_room(&error) => return Err(error),
            Err(error) => {
                let _ = files::remove_whole(&folder);
                let refusal =
                    Diagnostic { path: own.name.clone(), ..Diagnostic::of_error(&own.name, error) };
                ensure!(!is_whole, refusal);
                own.flaw = Some(format!("it cannot be unpacked: {}", refusal.message));
            }
        }
        self.files.extend(own.flaw.is_some().then_some(own));
        Ok(())
    }
}
