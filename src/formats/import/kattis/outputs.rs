//! The outputs that the output validator must accept or refuse.

use anyhow::Result;

use super::settings::Flags;
use super::yaml::Yaml;
use crate::formats::import::importer::Importer;
use crate::formats::import::names::free_name;
use crate::formats::import::notes::Change;
use crate::problem::outputs::{INVALID, VALID};

/// `groups` has the flags of each group, by its name.
pub(super) fn read(importer: &mut Importer<'_>, groups: &[(String, Flags)]) -> Result<()> {
    if !importer.package.task.has_output() {
        return Ok(());
    }
    let (tree, mut taken, mut foreign) = (importer.tree, Vec::new(), Vec::new());
    // Drafts of the format have the plural.
    for (folder, ending) in [(VALID, ""), (VALID, "s"), (INVALID, ""), (INVALID, "s")] {
        let root = format!("data/{folder}{ending}");
        for stem in tree.below(&root).into_iter().filter_map(|file| file.strip_suffix(".out")) {
            if !tree.has(&format!("{stem}.in")) {
                continue;
            }
            let own = flags_of(importer, stem)?;
            let has_them = |(_, flags): &&(String, Flags)| plain(importer, &flags.output) == own;
            let place = match groups.iter().find(has_them) {
                _ if groups.iter().all(|it| has_them(&it)) => folder.into(),
                Some((group, _)) => format!("{folder}/{group}"),
                None if importer.is_export => folder.into(),
                None => {
                    foreign.push(stem);
                    continue;
                }
            };
            let wanted = format!("{place}/{}", stem[root.len() + 1..].replace('/', "-"));
            let name = free_name(&wanted, "", |name| taken.contains(&name.to_lowercase()));
            for extension in ["in", "ans", "out"] {
                importer.copy(&format!("{stem}.{extension}"), format!("{name}.{extension}"));
            }
            taken.push(name.to_lowercase());
        }
    }
    let what = "outputs to check with flags that no group has";
    importer.note_all(Change::LeftOut, what, &foreign);
    Ok(())
}

/// Those of the case itself, or else of the nearest folder that has any.
fn flags_of(importer: &Importer<'_>, stem: &str) -> Result<Vec<String>> {
    let folders = stem.rmatch_indices('/').map(|(end, _)| &stem[..end]);
    let above =
        folders.flat_map(|it| [format!("{it}/test_group.yaml"), format!("{it}/testdata.yaml")]);
    for name in [format!("{stem}.yaml")].into_iter().chain(above) {
        let yaml = Yaml::open(importer, &[&name])?;
        if let Some(own) =
            yaml.words("output_validator_args").or(yaml.words("output_validator_flags"))
        {
            return Ok(plain(importer, &own));
        }
    }
    Ok(Vec::new())
}

/// Without the word by which `export` keeps its adapter from giving a score.
fn plain(importer: &Importer<'_>, flags: &[String]) -> Vec<String> {
    flags.iter().filter(|word| !importer.is_export || *word != "pass-fail").cloned().collect()
}
