use anyhow::Result;
use clap::{Args, CommandFactory};
use clap_complete::Shell;

use super::{Cli, Exit, Global};

#[derive(Args)]
#[command(after_help = "Examples:
  caseforge completions bash > ~/.local/share/bash-completion/completions/caseforge
  caseforge completions zsh > ~/.zfunc/_caseforge
  caseforge completions fish > ~/.config/fish/completions/caseforge.fish")]
pub(super) struct Arguments {
    /// The shell that is to read the script
    shell: Shell,
}

impl Arguments {
    pub(super) fn run(self, global: &Global) -> Result<Exit> {
        // clap_complete panics if it cannot write, as to a closed pipe.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "caseforge", &mut script);
        let mut script = String::from_utf8(script)?;
        if self.shell == Shell::Zsh {
            // With two colons, zsh offers no option once a list of paths may begin.
            script = script.replace("\n'*::", "\n'*:");
        }
        global.emit(&script)
    }
}
