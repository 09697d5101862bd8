use anyhow::Result;
use clap::Args;

use super::options::{Junit, LanguageTable};
use super::{Exit, Global};
use crate::report::doctor::{Checkup, LanguageCheck};
use crate::run::ProblemAllowances;

#[derive(Args)]
#[command(after_help = "Examples:
  caseforge doctor
  caseforge doctor --languages-file mine.toml

Exit status 1 means that isolation is not to be had, or that an installed language does not work.")]
pub(super) struct Arguments {
    #[command(flatten)]
    table: LanguageTable,
    #[command(flatten)]
    junit: Junit,
}

impl Arguments {
    pub(super) fn run(self, global: &Global) -> Result<Exit> {
        let mut context = self.table.context(global);
        let languages = context.languages(&ProblemAllowances::default())?;
        let cache = context.cache()?;
        // Only the table's own trivial programs are run, so they can do without isolation.
        let (builder, refusal) = match context.builder(&[]) {
            Ok(builder) => (builder, None),
            Err(refusal) => {
                context.isolate = false;
                (context.builder(&[])?, Some(refusal))
            }
        };
        let mut languages: Vec<_> = languages.iter().collect();
        languages.sort_by_key(|language| &language.name);
        let checks = context.workers.map("trying", &languages, |language| {
            LanguageCheck::new(language, builder.prove(language))
        })?;
        let checkup = Checkup::new(checks, refusal, cache);
        self.junit.write(|path| checkup.write_junit(path))?;
        global.report(checkup.is_well(), &checkup, |out| checkup.write(out))
    }
}
