//! Compiles an adapted C++ program as its judge will. Here any dialect will do, and there only one.

use std::cell::RefCell;

use anyhow::{Result, bail, ensure};

use super::compare;
use crate::run::{Build, Context, ProblemAllowances, Source, SourceFile, Syntax};

/// For a package that has the compiler's command line.
pub(in crate::formats::export) const GNU_DIALECTS: [&str; 5] =
    ["gnu++17", "gnu++20", "gnu++2b", "gnu++14", "gnu++11"];
/// Those that DMOJ and Hydro have a language for.
pub(in crate::formats::export) const ISO_DIALECTS: [&str; 4] = ["c++17", "c++20", "c++14", "c++11"];

/// It builds wherever the adapter can.
const NEEDS_GLIBC: &str = "#include <stdlib.h>\nint main() { return &on_exit == nullptr; }\n";

pub(in crate::formats::export) struct Compiler<'a> {
    context: &'a Context,
    /// What could not be compiled for want of a compiler.
    pub(in crate::formats::export) warnings: RefCell<Vec<String>>,
}

impl<'a> Compiler<'a> {
    pub(in crate::formats::export) fn new(context: &'a Context) -> Self {
        Self { context, warnings: RefCell::default() }
    }

    /// The first of the judge's `dialects` in which the source compiles, if it is the setter's C++.
    pub(in crate::formats::export) fn dialect(
        &self,
        source: &SourceFile,
        dialects: &[&'static str],
    ) -> Result<&'static str> {
        let (name, usual) = (&source.name, dialects[0]);
        if source.syntax() != Syntax::Cpp || source.mentions(compare::SOURCE) {
            return Ok(usual);
        }
        let (builder, mut refusal) = (self.context.builder(&[])?, None);
        let languages = self.context.languages(&ProblemAllowances::default())?;
        for &dialect in dialects {
            let build = || {
                let Some(cpp) = languages.iter().find(|it| it.name == "cpp") else {
                    bail!("there is no language `cpp`")
                };
                let cpp = &cpp.in_dialect(dialect);
                let build = builder.build(&Source::new(cpp, &source.text))?;
                if refusal.is_none() && matches!(build, Build::Failed(_)) {
                    let probe = builder.build(&Source::new(cpp, NEEDS_GLIBC))?;
                    ensure!(matches!(probe, Build::Ready(_)), "its adapter needs glibc");
                }
                Ok(build)
            };
            match build() {
                Ok(Build::Ready(_)) => return Ok(dialect),
                Ok(Build::Failed(printed)) => refusal = refusal.or(Some(printed)),
                // An old compiler does not know the later dialects.
                Err(_) if refusal.is_some() => {}
                Err(error) => {
                    let why = format!("{error:#}");
                    let why = why.lines().next().unwrap_or_default();
                    let warning = format!("{name} was not compiled as the judge will: {why}");
                    self.warnings.borrow_mut().push(warning);
                    return Ok(usual);
                }
            }
        }
        bail!(
            "this judge builds {name} with -std={}, and with its adapter it does not compile so; \
             rewrite it for that standard, or export to another format\n{}",
            dialects.join(" or "),
            refusal.unwrap_or_default()
        )
    }
}
