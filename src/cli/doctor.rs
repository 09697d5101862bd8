use anyhow::Result;
use clap::Args;

use super::options::{Junit, LanguageTable};
use super::{Exit, Global};
use crate::cache::Cache;
use crate::report::doctor::{Checkup, LanguageCheck};
use crate::report::{console, json};
use crate::run::{Builder, Settings, isolation_layers};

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
        let settings = self.table.settings();
        let languages = settings.languages()?;
        let cache = Cache::open()?;
        // Only the table's own trivial programs are run, so they can do without isolation.
        let (runner, refusal) = match settings.runner(&[]) {
            Ok(runner) => (runner, None),
            Err(refusal) => (Settings { isolate: false, ..settings }.runner(&[])?, Some(refusal)),
        };
        let builder = Builder::new(runner, cache.clone(), false);
        let mut languages: Vec<_> = languages.iter().collect();
        languages.sort_by_key(|language| &language.name);
        let checks = global.workers().map("trying", &languages, |language| {
            LanguageCheck::new(language, builder.prove(language))
        })?;
        let checkup = Checkup::new(checks, isolation_layers(), refusal, &cache);
        self.junit.write(|path| checkup.write_junit(path))?;
        if global.json {
            json::outcome(checkup.is_well(), &checkup)?
        } else {
            console::print(|out| checkup.write(out))?
        }
        Ok(if checkup.is_well() { Exit::Well } else { Exit::Finding })
    }
}
