//! The sources that are compiled along with a program: named modules, and files that define what
//! it lacks.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use super::{Gatherer, Reach, absolute, base_of};
use crate::files;
use crate::run::{Outline, Source, Syntax};

/// In a folder of many people's files, a class of such a name must not break all the others.
const STANDARD: &str = "ArrayDeque ArrayList Arrays BufferedReader BufferedWriter Character \
    Collections Comparator Console Deque Double Exception HashMap HashSet IOException \
    InputStreamReader Integer LinkedList List Long Map Math Object PrintWriter PriorityQueue \
    Scanner Set String StringBuilder StringTokenizer System TreeMap TreeSet";

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

impl Gatherer<'_> {
    /// Rust's and JavaScript's, which are found by their paths.
    pub(super) fn note_modules(&mut self, path: &Path, name: &str, text: &[u8]) {
        let (kind, own_folder) = (extension(self.entry), path.with_file_name(""));
        let (folder, endings) = match &*kind {
            "rs" if path == self.entry || path.ends_with("mod.rs") => {
                (own_folder, &[".rs", "/mod.rs"][..])
            }
            "rs" => (path.with_extension(""), &[".rs", "/mod.rs"][..]),
            "js" => (own_folder, &["", ".js", "/index.js"][..]),
            _ => return,
        };
        for module in Outline::of(path, text).modules {
            let paths = endings.iter().map(|ending| folder.join(format!("{module}{ending}")));
            let found = paths.filter(|it| extension(it) == kind).find_map(|it| self.admitted(it));
            found
                .into_iter()
                .for_each(|found| self.note_below(&base_of(path, name).join("."), found));
        }
    }

    /// Takes each file that is no program, and alone defines a name that `source` lacks.
    pub(super) fn link(&mut self, source: &Source) {
        let is_java = source.main.syntax() == Syntax::Java;
        if !source.main.is_c_family()
            && !["java", "go", "kt", "cs"].contains(&&*extension(self.entry))
        {
            return;
        }
        let outlines = || source.files().map(|file| Outline::of(file.name.as_ref(), &file.text));
        let own_folder = absolute(self.entry).with_file_name("");
        let mut folders = BTreeSet::from([own_folder.clone()]);
        folders.extend(self.files.iter().map(|(path, _)| absolute(path).with_file_name("")));
        if is_java {
            let outlines: Vec<_> = outlines().collect();
            let top = own_folder.ancestors().nth(outlines[0].package_depth).unwrap_or(&own_folder);
            folders.extend(outlines.iter().flat_map(|it| &it.modules).map(|it| top.join(it)));
        }
        let mut libraries: Vec<_> =
            folders.iter().flat_map(|folder| self.libraries(folder)).collect();
        if libraries.is_empty() {
            return;
        }
        let (mut needs, mut defines) = (BTreeSet::new(), HashSet::new());
        for outline in outlines() {
            needs.extend(outline.needs);
            defines.extend(outline.defines);
            // One that defines the same is another solution, as those for a grader have no `main`.
            libraries.retain(|(_, library)| library.globals.is_disjoint(&outline.globals));
        }
        needs.retain(|name| !defines.contains(name));
        needs.retain(|name| !self.is_submission() || STANDARD.split(' ').all(|it| it != name));
        for name in needs {
            // As for javac, a class that only another person's file declares is not there.
            let is_found = |path: &Path| {
                !is_java || !self.is_submission() || path.file_stem() == Some(name.as_ref())
            };
            let mut givers = libraries
                .iter()
                .filter(|(path, outline)| outline.defines.contains(&name) && is_found(path));
            if let (Some((path, _)), None) = (givers.next(), givers.next()) {
                self.take_unit(path.clone(), is_java);
            }
        }
        // `list.c` goes with `list.h`, whatever macros hide its names.
        let headers: Vec<_> =
            self.files.iter().map(|(it, _)| absolute(it).with_extension("")).collect();
        for (path, outline) in libraries {
            if headers.contains(&path.with_extension(""))
                && source.main.is_c_family()
                && outline.defines.iter().all(|name| !defines.contains(name))
            {
                self.take_unit(path, false);
            }
        }
    }

    fn take_unit(&mut self, path: PathBuf, is_java: bool) {
        if !is_java {
            self.note_flat(path);
        } else if self.known(&path).is_none() {
            // Java ties a class to the name of its file, but not to its folder.
            let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            let is_taken = self.files.iter().any(|(_, taken)| *taken == name);
            let name = if is_taken { format!("{}/{name}", self.files.len()) } else { name };
            self.files.push((path, name));
        }
    }

    /// The files of a folder that are in the entry's language, no programs and not yet taken.
    fn libraries(&self, folder: &Path) -> Vec<(PathBuf, Outline)> {
        let mut paths: Vec<_> = match self.reach {
            Reach::Parts(parts) => {
                parts.iter().filter(|path| path.parent() == Some(folder)).cloned().collect()
            }
            Reach::Problem(_) => std::fs::read_dir(folder)
                .into_iter()
                .flatten()
                .flatten()
                .map(|it| it.path())
                .collect(),
        };
        paths.sort();
        let entry = absolute(self.entry);
        let fits = |path: &PathBuf| match Syntax::of_path(&entry) {
            Syntax::Cpp => matches!(Syntax::of_path(path), Syntax::C | Syntax::Cpp),
            Syntax::C => Syntax::of_path(path) == Syntax::C,
            _ => extension(path) == extension(&entry),
        };
        let is_hidden =
            |path: &Path| path.file_name().is_some_and(|it| it.as_encoded_bytes()[0] == b'.');
        let paths = paths.into_iter().filter(fits).filter(|path| {
            *path != entry && !is_hidden(path) && path.is_file() && self.known(path).is_none()
        });
        let outlined = paths.filter_map(|path| {
            let text = files::read(&path).ok()?;
            let outline = Outline::of(&path, &text);
            // One with a misspelt `main` is somebody's attempt at a program.
            let is_attempt = self.is_submission()
                && String::from_utf8_lossy(&text).to_lowercase().contains(" main(");
            (!outline.is_program && !is_attempt).then_some((path, outline))
        });
        outlined.collect()
    }
}
