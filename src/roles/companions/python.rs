//! The modules and packages that a Python program imports.

use std::path::Path;

use super::{Gatherer, base_of};
use crate::files;
use crate::run::Syntax;

/// In a folder of many people's files, one that has such a name must not break all the others.
const STANDARD: &str = "abc array bisect cmath collections contextlib copy dataclasses datetime \
    decimal enum fileinput fractions functools gc graphlib heapq io itertools json keyword math \
    numbers numpy operator os pathlib pprint queue random re reprlib resource statistics string \
    struct sys threading time types typing warnings";

impl Gatherer<'_> {
    pub(super) fn note_imports(&mut self, path: &Path, name: &str, text: &[u8]) {
        if Syntax::of_path(path) != Syntax::Python && path != self.entry {
            return;
        }
        let text = caseforge_validators::decode(text);
        let text = String::from_utf8_lossy(&text);
        for module in text.split(['\n', ';']).flat_map(imported) {
            if self.is_submission() && STANDARD.split(' ').any(|known| known == module) {
                continue;
            }
            let found = self.search_path(base_of(path, name)).into_iter().find_map(|folder| {
                let package = folder.join(module);
                let file = self.admitted(folder.join(format!("{module}.py")));
                let mut members = match file {
                    Some(file) if !package.join("__init__.py").is_file() => vec![file],
                    _ if package.is_dir() => files::walk(&package).files,
                    _ => Vec::new(),
                };
                members.retain(|file| file.extension().is_some_and(|it| it == "py"));
                let members: Vec<_> =
                    members.into_iter().flat_map(|it| self.admitted(it)).collect();
                (!members.is_empty()).then(|| (folder.to_owned(), members))
            });
            if let Some((folder, members)) = found {
                members.into_iter().for_each(|member| self.note_below(&folder, member));
            }
        }
    }
}

/// The first part of each absolute name. A package is taken whole, with all that relative ones mean.
fn imported(line: &str) -> impl Iterator<Item = &str> {
    let list = match line.trim_start().split_once(' ') {
        Some(("import", modules)) => modules,
        Some(("from", rest)) => rest.split(" import").next().unwrap_or_default(),
        _ => "",
    };
    let names =
        list.split(',').filter_map(|name| name.split_whitespace().next()?.split('.').next());
    names.filter(|name| !name.is_empty() && name.chars().all(crate::run::tokens::is_in_word))
}
