//! A problem: its folder, its `problem.toml`, its plan and its dataset on disk.

pub(crate) mod about;
mod answer_promise;
pub(crate) mod contest;
pub(crate) mod dataset;
pub(crate) mod declared;
mod default_plan;
mod default_reference;
mod folder;
pub(crate) mod groups;
mod load;
mod manifest;
mod on_disk;
pub(crate) mod outputs;
pub(crate) mod plan;
mod planner;
mod recipes;
pub(crate) mod scaffold;
pub(crate) mod stored_recipe;
pub(crate) mod task_rules;
pub(crate) mod waivers;

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use caseforge_generators::Family;
use caseforge_validators::Spec;

use crate::diagnostic::Diagnostic;
use crate::files::Digest;
use crate::roles::{Reference, Task, Toolbox, Validator};
use crate::run::{Context, Languages, ProblemAllowances};
use crate::solvers;
use crate::text_file::TextFile;
use crate::units::{Size, Time};
use crate::workers::Workers;
pub(crate) use folder::{BUILT_IN, folder_around};
use folder::{BuiltIn, Folder};
use groups::Group;
use manifest::Manifest;
pub(crate) use on_disk::OnDisk;

const SPEC_NAME: &str = "input.spec";

pub(crate) struct Problem {
    folder: Folder,
    /// The text of `problem.toml`, for errors to point into.
    source: TextFile,
    manifest: Manifest,
    toolbox: Arc<Toolbox>,
    generator_tools: recipes::Tools,
    /// The rules that hold for every input.
    validator: Validator,
    reference: Option<Reference>,
    pub(crate) default_reference: Option<default_reference::DefaultReference>,
    pub(crate) task: Task,
    pub(crate) families: &'static [Family],
    pub(crate) groups: Vec<Group>,
    pub(crate) waivers: Vec<waivers::Waiver>,
    pub(crate) declarations: Vec<declared::Declaration>,
}

impl Problem {
    /// Loads what a PROBLEM argument names: a problem folder, or else a built-in problem.
    pub(crate) fn open(name: &Path, context: &Arc<Context>) -> Result<Self> {
        load::load(Folder::find(name)?, context)
    }

    /// Whether [`Problem::open`] would find a problem there, sound or not.
    pub(crate) fn is_named_by(name: &Path) -> bool {
        Folder::find(name).is_ok()
    }

    pub(crate) fn built_in(built_in: &'static BuiltIn, context: &Arc<Context>) -> Result<Self> {
        load::load(Folder::Embedded(built_in), context)
    }

    /// The built-in name, or the folder as the user gave it.
    pub(crate) fn id(&self) -> &Path {
        self.folder.path()
    }

    pub(crate) fn route_finder(&self) -> Option<solvers::route::RouteFinder> {
        solvers::route_of(self.manifest.reference.as_ref()?.get_ref().strip_prefix("builtin:")?)
    }

    pub(crate) fn context(&self) -> &Arc<Context> {
        &self.toolbox.context
    }

    pub(crate) fn workers(&self) -> &Workers {
        &self.context().workers
    }

    pub(crate) fn allowances(&self) -> &ProblemAllowances {
        &self.manifest.languages
    }

    /// With the allowances of `problem.toml`.
    pub(crate) fn languages(&self) -> Result<Languages> {
        self.context().languages(self.allowances())
    }

    pub(crate) fn title(&self) -> &str {
        &self.manifest.name
    }

    pub(crate) fn about(&self) -> &about::About {
        &self.manifest.about
    }

    pub(crate) fn time_limit(&self) -> Time {
        self.manifest.time_limit
    }

    pub(crate) fn memory_limit(&self) -> Size {
        self.manifest.memory_limit
    }

    /// The problem's folder, unless it is built in.
    pub(crate) fn folder_on_disk(&self) -> Option<&Path> {
        matches!(self.folder, Folder::Disk(_)).then(|| self.id())
    }

    /// Where the problem's own dataset lives.
    pub(crate) fn data_folder(&self) -> PathBuf {
        match &self.folder {
            Folder::Disk(path) => path.join("data"),
            Folder::Embedded(built_in) => Path::new("data").join(built_in.name),
        }
    }

    /// Whether that folder is the problem's own dataset.
    pub(crate) fn owns(&self, folder: &Path) -> bool {
        let own = self.data_folder().canonicalize();
        own.is_ok_and(|own| folder.canonicalize().is_ok_and(|folder| folder == own))
    }

    /// A key for where the problem lies, however its path is typed.
    pub(crate) fn place(&self) -> Digest {
        match &self.folder {
            Folder::Disk(path) => Digest::of_place(path),
            Folder::Embedded(built_in) => Digest::of(built_in.name.as_bytes()),
        }
    }

    pub(crate) fn has_file(&self, inside: &Path) -> bool {
        self.folder.has(inside)
    }

    /// The files below a subfolder, relative to the problem and in natural order.
    pub(crate) fn files_in(&self, subfolder: &str) -> Result<Vec<PathBuf>> {
        self.folder.list(subfolder)
    }

    /// A file of the problem, and its path as messages show it.
    pub(crate) fn file(&self, inside: &Path) -> Result<(PathBuf, Cow<'static, [u8]>)> {
        Ok((self.folder.path().join(inside), self.folder.read(inside)?))
    }

    pub(crate) fn spec(&self) -> Result<&Arc<Spec>> {
        self.validator.spec.as_ref().ok_or_else(|| no_spec(&self.folder).into())
    }

    /// The rules for the cases of a group; without one, those for every input.
    pub(crate) fn validator(&self, group: Option<&str>) -> &Validator {
        let group = self.groups.iter().find(|known| Some(&*known.name) == group);
        group.map_or(&self.validator, |group| &group.validator)
    }

    /// The reference's source, unless it is native.
    pub(crate) fn reference_path(&self) -> Option<&Path> {
        match self.reference.as_ref()? {
            Reference::Outside(tool) => Some(&tool.path),
            Reference::Native { .. } => None,
        }
    }

    pub(crate) fn reference(&self) -> Result<&Reference> {
        self.reference.as_ref().ok_or_else(|| {
            Diagnostic::new(&self.source.path, "this needs a reference solution, and there is none")
                .help("put one in solutions/accepted/, or name one with `reference`")
                .into()
        })
    }
}

fn no_spec(folder: &Folder) -> Diagnostic {
    Diagnostic::new(
        folder.path().join(SPEC_NAME),
        "this needs a spec of the input, and there is no such file",
    )
}
