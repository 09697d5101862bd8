//! The keys of `problem.toml` that say how a solution is built and run.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, ensure};

use super::folder::Folder;
use super::manifest::{GraderSetting, Manifest};
use crate::diagnostic::suggestion;
use crate::roles::{NamedFiles, Task};
use crate::run::{Context, Grader, SourceFile};
use crate::text_file::TextFile;

pub(crate) const MOST_PASSES: u32 = 100;

pub(super) fn add(
    task: &mut Task,
    manifest: &Manifest,
    (folder, source): (&Folder, &TextFile),
    context: &Context,
) -> Result<()> {
    if let Some(setting) = &manifest.grader {
        let languages = context.languages(&manifest.languages)?;
        let names = languages.iter().map(|it| it.name.as_str()).chain([Grader::DEFAULT]);
        task.grader = Some(Arc::new(grader(setting, folder, source, &Vec::from_iter(names))?));
    }
    // Each key is checked as it joins, so that an error points at one that it is about.
    let checked = |task: &Task, span| -> Result<()> {
        task.ensure_sound().map_err(|error| source.error(span, error.to_string()).into())
    };
    if let Some(passes) = &manifest.passes {
        task.passes = *passes.get_ref();
        let range = format!("expected 1 to {MOST_PASSES} passes, found {}", task.passes);
        ensure!((1..=MOST_PASSES).contains(&task.passes), source.error(passes.span(), range));
        checked(task, passes.span())?;
    }
    if let Some(name) = &manifest.input_file {
        task.files = NamedFiles { input: Some(name.get_ref().clone()), output: None };
        checked(task, name.span())?;
    }
    if let Some(name) = &manifest.output_file {
        task.files.output = Some(name.get_ref().clone());
        checked(task, name.span())?;
    }
    if let Some(setting) = &manifest.output_only {
        task.is_output_only = *setting.get_ref();
        checked(task, setting.span())?;
    }
    Ok(())
}

fn grader(
    setting: &GraderSetting,
    folder: &Folder,
    source: &TextFile,
    languages: &[&str],
) -> Result<Grader> {
    let mut grader = Grader { module: Grader::USUAL_MODULE.into(), files: BTreeMap::new() };
    if let Some(module) = &setting.module {
        grader.module = module.get_ref().clone();
        let is_name = grader.module.chars().all(|it| it.is_ascii_alphanumeric() || it == '_');
        let message =
            format!("expected a name of letters, digits and `_`, found {:?}", grader.module);
        ensure!(is_name && !grader.module.is_empty(), source.error(module.span(), message));
    }
    let none = "expected the files of some language, such as files.cpp = [\"grader.cpp\"]";
    ensure!(!setting.files.get_ref().is_empty(), source.error(setting.files.span(), none));
    for (language, paths) in setting.files.get_ref() {
        let error = |message: String| source.error(paths.span(), message);
        ensure!(
            languages.contains(&language.as_str()),
            error(format!("expected a language's name, found {language:?}"))
                .help(suggestion(language, languages))
        );
        let mut files: Vec<SourceFile> = Vec::new();
        for path in paths.get_ref() {
            ensure!(folder.has(path), error(format!("expected a file at {path:?}, found none")));
            let name = Path::new(path).file_name().unwrap_or_default().to_string_lossy();
            ensure!(
                files.iter().all(|file| file.name != name),
                error(format!("two of these files are named {name:?}; rename one"))
            );
            files.push(SourceFile { name: name.into(), text: folder.read(path.as_ref())?.into() });
        }
        grader.files.insert(language.clone(), files);
    }
    Ok(grader)
}
