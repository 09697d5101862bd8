//! The object file of the fork server. Every static C or C++ program gets it, so that a search
//! needs no build of its own, and confirms a find on the very same binary.

use anyhow::{Result, ensure};

use super::compile::LIMITS;
use super::{Builder, Language, Program, Source};
use crate::cache::Memo;
use crate::files::{self, Digest};
use crate::run::{Ending, Syntax};

/// It stays in the folder of a program that has it.
pub(super) const OBJECT: &str = "caseforge-server.o";

pub(super) const SOURCE: &str = include_str!("server.c");

/// `None` if the language's programs cannot be served, which only makes searches slower.
pub(super) fn object(builder: &Builder, language: &Language) -> Option<Vec<u8>> {
    // A dynamic loader opens files, which a server may not.
    let is_static = language.commands.optional_flags.iter().any(|flag| flag == "-static");
    let is_native = matches!(language.syntax(), Syntax::C | Syntax::Cpp);
    let can_be_tried = language.commands.hello.is_some();
    (is_static && is_native && can_be_tried && builder.runner.is_isolated()).then_some(())?;
    let identity = language.toolchain().ok()?.identity;
    let key = Digest::of_parts([SOURCE.as_bytes(), identity.as_ref()]);
    let memo = Memo::<Vec<u8>>::open("servers-1", key, builder.fresh);
    let made = || make(builder, language).ok().inspect(|object| memo.remember(key, object));
    memo.get(key).cloned().or_else(made)
}

fn make(builder: &Builder, language: &Language) -> Result<Vec<u8>> {
    let scratch = builder.runner.scratch()?;
    let program = Program::new(&Source::new(language, SOURCE), scratch.path().into())?;
    files::write(&scratch.path().join(program.source_name()), SOURCE.as_bytes())?;
    let job = program.object_job(program.source_name(), OBJECT, LIMITS);
    let (ending, printed) = builder.run_and_listen(&job)?;
    ensure!(ending == Ending::Exited(0), printed);
    files::read(&scratch.path().join(OBJECT))
}
