//! Tells a runtime's report of an uncaught error from text that the program merely printed.

use super::Program;
use crate::run::Ending;
use crate::run::languages::Syntax;

impl Program {
    /// Whether its runtime gave up on it. Most then exit with 1, which is also a checker's "no",
    /// or with 0 if the error was in a second thread.
    pub(crate) fn has_crashed(&self, ending: Ending, stderr: &str) -> bool {
        if !self.commands.uncaught.is_empty() {
            let has_sign = self.commands.uncaught.iter().any(|sign| stderr.contains(sign));
            return has_sign && ending != Ending::Exited(0);
        }
        let in_thread = stderr.split_once("Exception in thread ").map(|(_, report)| report);
        if ending != Ending::Exited(1) && (ending != Ending::Exited(0) || in_thread.is_none()) {
            return false;
        }
        match self.commands.syntax {
            // No other program knows the folder that a real traceback names.
            Syntax::Python => stderr.contains(&format!("\n  File \"{}/", self.folder.display())),
            Syntax::Java => in_thread.is_some_and(|report| report.contains("\n\tat ")),
            Syntax::Plain | Syntax::C | Syntax::Cpp => false,
        }
    }

    /// Whether its runtime stopped it, or one of its threads, for lack of memory.
    pub(crate) fn ran_out_of_memory(&self, ending: Ending, stderr: &str) -> bool {
        let signs = &self.commands.out_of_memory;
        let has_sign = |text: &str| signs.iter().any(|sign| text.contains(sign));
        let mut lines = stderr.lines().filter(|line| !line.starts_with(char::is_whitespace));
        match self.commands.syntax {
            Syntax::Python => {
                let error = lines.next_back().and_then(|line| line.split(':').next());
                self.has_crashed(ending, stderr) && error.is_some_and(has_sign)
            }
            // Without memory, the JVM may print no stack frames.
            Syntax::Java if ending == Ending::Exited(0) => {
                lines.any(|line| line.starts_with("Exception") && has_sign(line))
            }
            Syntax::Java => lines.any(|line| {
                has_sign(line)
                    && ["Exception", "Caused by: ", "Too small"]
                        .iter()
                        .any(|it| line.starts_with(it))
            }),
            _ if self.commands.aborts => {
                ending == Ending::Signalled(libc::SIGABRT) && lines.any(has_sign)
            }
            _ => ending != Ending::Exited(0) && lines.any(has_sign),
        }
    }
}
