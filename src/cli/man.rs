use std::io;

use anyhow::Result;
use clap::{Args, Command, CommandFactory};
use clap_mangen::Man;
use clap_mangen::roff::{Roff, bold, roman};

use super::{Cli, Exit, Global};

const ENVIRONMENT: [(&str, &str); 5] = [
    ("CASEFORGE_CACHE_DIR", "The cache folder, in place of the platform's"),
    ("CASEFORGE_CACHE_LIMIT", "The size to which the cache may grow, in place of 4GiB"),
    ("CASEFORGE_LANGUAGES", "Your own table of languages"),
    ("GITHUB_ACTIONS", "If `true`, findings are printed as annotations too"),
    ("NO_COLOR", "Turns colour off, unless --color says otherwise"),
];

#[derive(Args)]
#[command(after_help = "Examples:
  caseforge man | man -l -
  caseforge man > ~/.local/share/man/man1/caseforge.1")]
pub(super) struct Arguments {}

impl Arguments {
    pub(super) fn run(self, global: &Global) -> Result<Exit> {
        global.emit(&page()?)
    }
}

/// One page for all commands. clap_mangen would write a page for each.
fn page() -> Result<String> {
    let mut root = Cli::command().disable_help_subcommand(true);
    root.build();
    let man = Man::new(root.clone());
    let mut page = rendered(|out| {
        man.render_title(out)?;
        man.render_name_section(out)?;
        man.render_synopsis_section(out)?;
        man.render_options_section(out)
    })?;
    page += &Roff::new().control("SH", ["USAGE"]).to_roff();
    page += &after_help(&root);
    page += &Roff::new().control("SH", ["COMMANDS"]).to_roff();
    for command in root.get_subcommands() {
        page += &section(command)?;
    }
    let mut environment = Roff::new();
    environment.control("SH", ["ENVIRONMENT"]);
    for (name, meaning) in ENVIRONMENT {
        environment.control("TP", []).text([bold(name)]).text([roman(meaning)]);
    }
    Ok(page + &environment.to_roff())
}

fn section(command: &Command) -> Result<String> {
    let usage = command.clone().render_usage().to_string();
    let about = command.get_about().map(ToString::to_string).unwrap_or_default();
    let mut heading = Roff::new();
    heading.control("SS", [usage.trim_start_matches("Usage: ")]).text([roman(about)]);

    let own = command.clone().mut_args(|argument| {
        let is_common = argument.is_global_set() || argument.get_id() == "help";
        argument.hide(is_common).help_heading(None)
    });
    let options = rendered(|out| Man::new(own).render_options_section(out))?;
    // Their heading would end the section of commands.
    let options = options.replace(".SH OPTIONS\n", "");
    Ok(heading.to_roff() + &options + &after_help(command))
}

/// The examples keep their lines.
fn after_help(command: &Command) -> String {
    let text = command.get_after_help().map(ToString::to_string).unwrap_or_default();
    let mut roff = Roff::new();
    for paragraph in text.split("\n\n") {
        let mode = if paragraph.starts_with("Examples:") { "nf" } else { "fi" };
        roff.control("PP", []).control(mode, []).text([roman(paragraph)]).control("fi", []);
    }
    roff.to_roff()
}

fn rendered(render: impl FnOnce(&mut Vec<u8>) -> io::Result<()>) -> Result<String> {
    let mut bytes = Vec::new();
    render(&mut bytes)?;
    Ok(String::from_utf8(bytes)?)
}
