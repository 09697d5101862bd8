use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;

use super::options::output_path;
use super::{Exit, Global};
use crate::diagnostic::{counted, shown};
use crate::problem::scaffold;

#[derive(Args)]
#[command(after_help = "Examples:
  caseforge new my-problem
  caseforge new my-prison --from prison-break")]
pub(super) struct Arguments {
    /// A new or empty folder
    #[arg(value_name = "DIR", value_parser = output_path())]
    folder: PathBuf,
    /// Copy this problem folder or built-in problem, without its data/
    #[arg(long, value_name = "PROBLEM")]
    from: Option<PathBuf>,
}

impl Arguments {
    pub(super) fn run(self, global: &Global) -> Result<Exit> {
        let files = scaffold::create(&self.folder, self.from.as_deref())?;
        let problem = shell_word(&self.folder);
        let mut next = vec![format!("caseforge gen {problem}")];
        if files.iter().any(|file| file.starts_with("solutions")) {
            let solutions = shell_word(&self.folder.join("solutions"));
            next.push(format!("caseforge grade {problem} {solutions}"));
        }
        next.push(format!("caseforge audit {problem}"));
        let paths: Vec<_> = files.iter().map(|file| self.folder.join(file)).collect();
        let created: Vec<_> = paths.iter().map(|path| path.to_string_lossy()).collect();
        let path = self.folder.to_string_lossy();
        global.confirm(
            serde_json::json!({ "path": path, "created": created, "next": next }),
            |out| {
                writeln!(out, "{}: {} written", shown(&self.folder), counted(paths.len(), "file"))?;
                writeln!(out, "\nNext:\n  {}", next.join("\n  "))
            },
        )
    }
}

/// A path as one word that a shell leaves alone, and that is not taken for an option.
fn shell_word(path: &Path) -> String {
    let text = shown(path);
    let text = if text.starts_with('-') { format!("./{text}") } else { text };
    if text.chars().all(|symbol| symbol.is_alphanumeric() || "-_./".contains(symbol)) {
        return text;
    }
    format!("'{}'", text.replace('\'', r"'\''"))
}
