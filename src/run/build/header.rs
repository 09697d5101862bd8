//! A precompiled header, for the one that most C++ submissions start with.
//!
//! GCC takes `NAME.gch` from an include folder in place of `NAME` only where that changes
//! nothing, so a program is the same with it and without it.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Result, ensure};

use super::compile::LIMITS;
use super::store::{Folder, Record};
use super::{Builder, Language, Program, Source};
use crate::files::{self, Digest};
use crate::run::Ending;

/// Making it costs a few compilations, so it waits until this many sources have gone without.
const WORTHWHILE: usize = 3;

#[derive(Default)]
pub(super) struct Header {
    wanted: AtomicUsize,
    found: OnceLock<Option<Folder>>,
    made: OnceLock<Option<Folder>>,
}

impl Header {
    /// The folder to put on the include path, if the source can gain by it.
    pub(super) fn folder(&self, builder: &Builder, source: &Source<&Language>) -> Option<PathBuf> {
        let name = source.language.commands.precompiled_header.as_ref()?;
        source.files().find(|file| file.mentions(name))?;
        let identity = source.language.toolchain().ok()?.identity;
        let key = Digest::of_parts([b"header", identity.as_ref()]);
        let found = self.found.get_or_init(|| match builder.load(key)? {
            Record::Built(content) => Some(content),
            Record::Failed(_) => None,
        });
        let content = found.as_ref().or_else(|| {
            if self.wanted.fetch_add(1, Ordering::Relaxed) < WORTHWHILE {
                return None;
            }
            // Where it cannot be made, compiling is only slower.
            self.made.get_or_init(|| make(builder, source, name, key).ok()).as_ref()
        });
        content.map(|folder| folder.path.clone())
    }
}

fn make(builder: &Builder, source: &Source<&Language>, name: &str, key: Digest) -> Result<Folder> {
    let is_plain = |part| matches!(part, std::path::Component::Normal(_));
    ensure!(Path::new(name).components().all(is_plain), "the header's name leaves its folder");
    let scratch = builder.runner.scratch()?;
    let folder = scratch.path();
    let stub = Path::new("stub.h");
    files::write(&folder.join(stub), format!("#include <{name}>\n").as_bytes())?;
    // For where GCC turns the precompiled one down, or the header is included again.
    files::write(&folder.join(name), format!("#include_next <{name}>\n").as_bytes())?;

    // The header fits only compilations with the same flags.
    let job = Program::new(source, folder.into())?.object_job(stub, &format!("{name}.gch"), LIMITS);
    let (ending, printed) = builder.run_and_listen(&job)?;
    ensure!(ending == Ending::Exited(0), printed);
    let content = builder.store.install(folder)?;
    builder.store.save(key, &Record::Built(content.clone()))?;
    Ok(content)
}
