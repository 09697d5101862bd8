//! Recognises pairs that belong to a package, whose checker and limits `grade` would ignore.

use std::path::Path;

use anyhow::{Result, bail};

use crate::diagnostic::Diagnostic;
use crate::files;

/// As from `data/secret/GROUP/` to its Kattis package.
const LEVELS_ABOVE: usize = 3;

const IMPORT: &str = "`caseforge import` makes a problem of the package, which `grade` takes";
const STATE: &str = "state its rules with --checker, --time-limit and --memory-limit";

/// The file that holds a package's rules, a word that it has, what it is, and what to do.
const MANIFESTS: [(&str, &str, &str, &str); 9] = [
    ("problem.yaml", "", "a Kattis package", IMPORT),
    ("domjudge-problem.ini", "", "a DOMjudge package", IMPORT),
    ("problem.xml", "<problem", "a Polygon package", IMPORT),
    ("init.yml", "test_cases", "a DMOJ problem", STATE),
    ("config.yaml", "subtasks", "a Hydro problem", STATE),
    ("config.yaml", "checker", "a Hydro problem", STATE),
    ("config.yaml", "time:", "a Hydro problem", STATE),
    ("task.yaml", "time_limit", "a CMS task", STATE),
    (
        "problem.toml",
        "",
        "a problem",
        "give the folder of that problem, or state its rules with --checker",
    ),
];

pub(super) fn refuse_package(folder: &Path) -> Result<()> {
    let real = folder.canonicalize()?;
    let above = real.ancestors().skip(1).take(LEVELS_ABOVE);
    let above = above.flat_map(|above| MANIFESTS.map(|(name, ..)| above.join(name)));
    for file in files::walk(folder).files.into_iter().chain(above) {
        for (_, word, what, help) in MANIFESTS.iter().filter(|(name, ..)| file.ends_with(name)) {
            if file.is_file()
                && memchr::memmem::find(&files::read(&file)?, word.as_bytes()).is_some()
            {
                let message = format!(
                    "these pairs belong to {what}, whose checker and limits are in this file"
                );
                bail!(Diagnostic::new(file, message).help(*help));
            }
        }
    }
    Ok(())
}
