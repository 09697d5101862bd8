//! The keys of `problem.yaml` that identify a problem, and say who made it.

use anyhow::{Result, bail};
use serde_json::Value;

use super::{Dialect, Packer};
use crate::files::{self, Digest};
use crate::formats::package::Package;
use crate::problem::Problem;
use crate::problem::about::About;

/// The problem's `[about]`, with a uuid in any case.
pub(in crate::formats) fn about(problem: &Problem, package: &Package) -> Result<About> {
    let mut about = problem.about().clone();
    if about.uuid.is_none() {
        about.uuid = Some(derived_uuid(problem, package)?);
    }
    Ok(about)
}

/// From what tells two problems of one title apart, and stays as their cases come and go.
fn derived_uuid(problem: &Problem, package: &Package) -> Result<String> {
    let mut parts = vec![package.title.as_bytes().to_owned()];
    if problem.has_file("input.spec".as_ref()) {
        parts.push(problem.file("input.spec".as_ref())?.1.into());
    }
    let paths = match (package.samples.first(), problem.reference_path()) {
        (None, Some(reference)) => vec![reference],
        _ => package.cases().take(1).flat_map(|case| [&*case.input, &*case.answer]).collect(),
    };
    parts.extend(paths.into_iter().map(files::read).collect::<Result<Vec<_>>>()?);
    // A checkout on Windows is the same problem.
    let plain = |part: &Vec<u8>| {
        caseforge_validators::decode(part).split(|&it| it == b'\r').collect::<Vec<_>>().concat()
    };
    let digits = Digest::of_parts(parts.iter().map(plain)).to_string();
    let [a, b, c, d, e] = [0..8, 8..12, 12..15, 15..18, 18..30].map(|span| &digits[span]);
    Ok(format!("{a}-{b}-8{c}-8{d}-{e}"))
}

impl Packer<'_> {
    /// As lines of YAML, of which JSON is a part.
    pub(super) fn about_keys(&self) -> Result<String> {
        let about = self.about;
        let keys = match self.dialect {
            Dialect::Modern => serde_json::to_value(about)?,
            _ => about.legacy_keys(),
        };
        let keys = keys.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null());
        let line = |(key, value): (&String, &Value)| match value.as_str() {
            // As tools write it, where YAML cannot take it for a number.
            Some(uuid) if key == "uuid" && is_uuid(uuid) => format!("{key}: {uuid}\n"),
            _ => format!("{key}: {value}\n"),
        };
        Ok(keys.map(line).collect())
    }

    /// The judge puts a constant's value in the place of `{{NAME}}` in a program, as caseforge does not.
    pub(super) fn ensure_no_constant_in_programs(&self) -> Result<()> {
        let folders = ["include/", "input_validators/", "output_validator/", "submissions/"];
        let files = self.layout.files.iter();
        for (path, entry) in files.filter(|(path, _)| folders.iter().any(|it| path.starts_with(it)))
        {
            let text = String::from_utf8_lossy(&entry.content.read()?).into_owned();
            let is_used = |name: &&String| {
                [format!("{{{{{name}}}}}"), format!("{{{{{name}.value}}}}")]
                    .iter()
                    .any(|it| text.contains(it))
            };
            if let Some(name) = self.about.constants.keys().find(is_used) {
                bail!(
                    "the judge would replace `{{{{{name}}}}}` in {path} by the value of that constant; \
                     put a space between the braces, or take `{name}` from [about.constants]"
                );
            }
        }
        Ok(())
    }
}

fn is_uuid(text: &str) -> bool {
    text.split('-').map(str::len).eq([8, 4, 4, 4, 12])
        && text.bytes().all(|byte| byte == b'-' || byte.is_ascii_hexdigit())
}
