//! Turns the settings of `problem.toml` into the problem's roles. No program is run or built.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use caseforge_validators::Spec;
use toml::Spanned;

use super::folder::Folder;
use super::manifest::{self, Manifest, ProgramSetting};
use super::{
    BUILT_IN, Problem, SPEC_NAME, answer_promise, default_reference, groups, no_spec, task_rules,
    waivers,
};
use crate::diagnostic::{Diagnostic, suggestion};
use crate::files::Digest;
use crate::roles::{
    ByGroup, Checker, Comparison, OutputValidator, OutsideValidator, Protocol, Reference, Task,
    Tool, Toolbox, Validator,
};
use crate::run::Context;
use crate::solvers;
use crate::text_file::TextFile;

const NATIVE_PREFIX: &str = "builtin:";

/// Room for a line for each of the most cases that a plan may have.
const MAX_MANIFEST_BYTES: usize = 4 << 20;
/// Thousands of fields. The time to parse a spec grows faster than its length.
const MAX_SPEC_BYTES: usize = 64 << 10;

pub(super) fn load(folder: Folder, context: &Arc<Context>) -> Result<Problem> {
    let source = folder.text(manifest::FILE_NAME, MAX_MANIFEST_BYTES)?;
    let manifest = super::contest::manifest_of(&folder, &source)?;
    let (allowances, time_limit) = (manifest.languages.clone(), manifest.tool_time_limit.0);
    let toolbox = Toolbox::new(context, allowances, folder.path(), time_limit);
    let loader =
        Loader { folder: &folder, source: &source, manifest: &manifest, toolbox: &toolbox };
    let mut validator = loader.validator()?;
    let default_reference = match manifest.reference {
        None => default_reference::find(&folder)?,
        Some(_) => None,
    };
    let mut task = loader.task()?;
    task_rules::add(&mut task, &manifest, (&folder, &source), context)?;
    let for_solutions = toolbox.with_grader(task.grader.as_ref());
    let reference = match &default_reference {
        Some(default) => Some(Reference::Outside(for_solutions.solution(&default.path)?)),
        None => Loader { toolbox: &for_solutions, ..loader }.reference(&validator)?,
    };
    answer_promise::add(&mut validator, &source, manifest.answer.as_ref(), &task)?;
    let families = manifest
        .generators
        .as_ref()
        .map(|name| loader.native(name, caseforge_generators::families));
    let families = families.transpose()?.unwrap_or_default();
    let groups = groups::load(&source, &manifest.groups, &validator, &task)?;
    let waivers = waivers::load(&source, &manifest.waivers)?;
    let declarations = super::declared::load(&source, &manifest.solutions, &groups)?;
    let generator_tools = Default::default();
    Ok(Problem {
        folder,
        source,
        manifest,
        toolbox,
        generator_tools,
        validator,
        reference,
        default_reference,
        task,
        families,
        groups,
        waivers,
        declarations,
    })
}

struct Loader<'a> {
    folder: &'a Folder,
    source: &'a TextFile,
    manifest: &'a Manifest,
    toolbox: &'a Arc<Toolbox>,
}

impl Loader<'_> {
    fn validator(&self) -> Result<Validator> {
        let outside = |setting: &Spanned<ProgramSetting>| {
            let ProgramSetting { protocol, ref arguments, .. } = *setting.get_ref();
            self.refuse_cms(setting)?;
            let (tool, groups) = (self.program(setting)?, self.by_group(setting)?);
            Ok(OutsideValidator {
                tool,
                protocol,
                arguments: arguments.clone(),
                groups,
                is_promise: false,
            })
        };
        let settings = self.manifest.validator.iter().chain(&self.manifest.validators);
        let programs: Arc<[_]> = settings.map(outside).collect::<Result<_>>()?;
        let read = || self.folder.text(SPEC_NAME, MAX_SPEC_BYTES);
        let text = self.folder.has_name(SPEC_NAME).then(read).transpose()?;
        let spec = text.as_ref().map(|file| {
            let located = |error: caseforge_validators::SpecError| Diagnostic {
                help: error.help,
                ..file.error(error.span, error.message)
            };
            Spec::parse(&file.text).map(Arc::new).map_err(located).map_err(anyhow::Error::from)
        });
        let spec_key = Digest::of_parts(text.iter().map(|file| &file.text));
        let (spec, promise) = (spec.transpose()?, self.manifest.promise.as_ref());
        if let Some(promise) = promise.filter(|_| spec.is_none()) {
            let message = "`promise` checks what input.spec leaves out, and there is no such file";
            let help = "write one, or check the whole input with a `validator`";
            bail!(self.source.error(promise.span(), message).help(help));
        }
        let promise = promise.map(outside).transpose()?;
        let promise = promise.map(|it| Arc::new(OutsideValidator { is_promise: true, ..it }));
        // A native solver takes the values, so that an input is parsed once.
        let reference = self.manifest.reference.as_ref();
        let keeps_values = reference.is_some_and(|name| name.get_ref().starts_with(NATIVE_PREFIX));
        let (answer, group) = (Vec::new(), None);
        Ok(Validator { spec, spec_key, promise, programs, answer, group, keeps_values })
    }

    fn reference(&self, validator: &Validator) -> Result<Option<Reference>> {
        let Some(setting) = &self.manifest.reference else { return Ok(None) };
        let name = setting.get_ref();
        Ok(Some(if name.starts_with(NATIVE_PREFIX) {
            let spec = validator.spec.clone().ok_or_else(|| no_spec(self.folder))?;
            Reference::Native {
                name: name.clone(),
                solver: self.native(setting, solvers::named)?,
                spec,
            }
        } else {
            let at_setting =
                |error: anyhow::Error| self.source.error(setting.span(), error.to_string());
            Reference::Outside(self.toolbox.solution(name).map_err(at_setting)?)
        }))
    }

    fn task(&self) -> Result<Task> {
        let check =
            match &self.manifest.checker {
                None => Comparison::default().into(),
                Some(setting) => match setting.get_ref().program.parse::<Comparison>() {
                    Ok(checker) => {
                        self.ensure_only_named(setting)?;
                        let mut by_group = BTreeMap::new();
                        for (group, own) in self.groups_of(setting)? {
                            let own = own.program.as_ref().map_or(Ok(checker), |name| name.parse());
                            let own = own.map_err(|unknown| {
                                self.source.error(setting.span(), unknown.to_string())
                            })?;
                            by_group.extend((own != checker).then(|| (group.clone(), own)));
                        }
                        Checker::BuiltIn { usual: checker, by_group }
                    }
                    Err(unknown) if !self.folder.has(&setting.get_ref().program) => {
                        let error = self.source.error(setting.span(), unknown.to_string());
                        bail!(error.help(
                            "it may also be the path of a program, but there is no such file"
                        ));
                    }
                    Err(_) => Checker::Program(self.output_validator(setting)?),
                },
            };
        self.manifest.interactor.iter().try_for_each(|setting| self.refuse_cms(setting))?;
        let interactor =
            self.manifest.interactor.as_ref().map(|setting| self.output_validator(setting));
        Ok(Task::new(check, interactor.transpose()?))
    }

    /// A built-in checker has all of its settings in its name.
    fn ensure_only_named(&self, setting: &Spanned<ProgramSetting>) -> Result<()> {
        let ProgramSetting { protocol, arguments, max_points, groups, .. } = setting.get_ref();
        let has_more = protocol.is_some()
            || max_points.is_some()
            || !arguments.is_empty()
            || groups.values().any(|own| own.arguments.is_some() || own.max_points.is_some());
        let message = "a built-in checker takes no `arguments`, `protocol` or `max_points`";
        let help = "put its settings in its name, as in groups.small.program = \"floats 1e-4\"";
        ensure!(!has_more, self.source.error(setting.span(), message).help(help));
        Ok(())
    }

    fn refuse_cms(&self, setting: &Spanned<ProgramSetting>) -> Result<()> {
        let message =
            "expected the protocol `testlib` or `kattis`, found `cms`, which is for checkers";
        ensure!(
            setting.get_ref().protocol != Some(Protocol::Cms),
            self.source.error(setting.span(), message)
        );
        Ok(())
    }

    fn output_validator(&self, setting: &Spanned<ProgramSetting>) -> Result<OutputValidator> {
        let ProgramSetting { protocol, arguments, max_points, .. } = setting.get_ref();
        let max_points = max_points.unwrap_or(1.0);
        if !(max_points > 0.0 && max_points.is_finite()) {
            bail!(self.source.error(
                setting.span(),
                format!("expected `max_points` above 0, found {max_points}")
            ));
        }
        let protocol = protocol.unwrap_or(Protocol::Testlib);
        Ok(OutputValidator {
            program: self.program(setting)?,
            protocol,
            arguments: arguments.clone(),
            max_points,
            groups: self.by_group(setting)?,
        })
    }

    fn by_group(&self, setting: &Spanned<ProgramSetting>) -> Result<ByGroup> {
        let groups = self.groups_of(setting)?;
        let only = "only a built-in checker can have another `program` for a group; give it other `arguments`";
        ensure!(
            groups.values().all(|own| own.program.is_none()),
            self.source.error(setting.span(), only)
        );
        Ok(groups.clone())
    }

    fn groups_of<'s>(&self, setting: &'s Spanned<ProgramSetting>) -> Result<&'s ByGroup> {
        let names = self.manifest.groups.iter().map(|group| group.name.get_ref().as_str());
        let names: Vec<_> = names.chain([groups::SAMPLE_GROUP]).collect();
        for (name, own) in &setting.get_ref().groups {
            let error = |message| self.source.error(setting.span(), message);
            ensure!(
                names.contains(&name.as_str()),
                error(format!("expected a group's name in `groups`, found {name:?}"))
                    .help(suggestion(name, &names))
            );
            ensure!(
                own.max_points.is_none_or(|points| (0.0..=1e9).contains(&points)),
                error(format!("expected `max_points` from 0 to 1e9 for the group `{name}`"))
            );
        }
        Ok(&setting.get_ref().groups)
    }

    fn program(&self, setting: &Spanned<ProgramSetting>) -> Result<Arc<Tool>> {
        self.tool(&setting.get_ref().program, setting)
    }

    fn tool<T>(&self, path: &str, setting: &Spanned<T>) -> Result<Arc<Tool>> {
        self.toolbox
            .tool(path)
            .map_err(|error| self.source.error(setting.span(), error.to_string()).into())
    }

    /// Resolves a `"builtin:NAME"` setting.
    fn native<T>(&self, setting: &Spanned<String>, find: impl Fn(&str) -> Option<T>) -> Result<T> {
        let text = setting.get_ref();
        text.strip_prefix(NATIVE_PREFIX).and_then(find).ok_or_else(|| {
            let choices: Vec<_> =
                BUILT_IN.iter().map(|known| format!("{NATIVE_PREFIX}{}", known.name)).collect();
            let choices: Vec<_> = choices.iter().map(String::as_str).collect();
            let message =
                format!("expected \"builtin:NAME\" with a built-in problem's name, found {text:?}");
            self.source.error(setting.span(), message).help(suggestion(text, &choices)).into()
        })
    }
}
