//! Copies of a correct program, each with one small mistake.
//!
//! Most mutants of a source share one build, and a variable in the environment selects among them.

mod code;
mod declarations;
mod edit;
mod expressions;
mod fixed;
mod native;
mod numbers;
mod python;
#[cfg(test)]
mod tests;
mod types;
mod widths;

use anyhow::Result;

use crate::run::{Build, Builder, Deadline, Language, Program, Source, SourceFile, Syntax};
use code::Code;
use edit::Edit;

/// Holds the number of the mutant to run. Without it, a program behaves as the original.
const SELECTOR: &str = "CASEFORGE_MUTANT";

pub(super) struct Mutant {
    pub(super) program: Program,
    pub(super) line: usize,
    /// Such as "`<` to `<=` in `i < n`".
    pub(super) change: String,
}

/// Up to `most` mutants of a C, C++ or Python source, in an order of which any prefix is varied.
/// Those that do not compile, or not before the `deadline`, are left out. An error is the fault of
/// the toolchain or the machine.
pub(super) fn build(
    builder: &Builder,
    source: &Source<&Language>,
    most: usize,
    deadline: &Deadline,
) -> Result<Vec<Mutant>> {
    let syntax = source.language.syntax();
    let text = String::from_utf8_lossy(&source.main.text);
    let mut source = source.clone();
    if syntax == Syntax::Python {
        source.companions.push(SourceFile { name: python::ORIGINAL.into(), ..source.main.clone() });
    }
    let compile = |text: &str| {
        let mut source = source.clone();
        source.main.text = text.into();
        match builder.build(&source) {
            Ok(Build::Ready(program)) => Ok(Ok(program)),
            Ok(Build::Failed(message)) => Ok(Err(message)),
            Err(_) if deadline.is_over() => Ok(Err(String::new())),
            Err(error) => Err(error),
        }
    };
    let mutants =
        mutate(&text, syntax, most, &compile)?.into_iter().map(|(edit, program)| Mutant {
            program: program.with_variable(SELECTOR, edit.number.to_string()),
            line: edit.line,
            change: edit.change,
        });
    Ok(mutants.collect())
}

/// Turns a text into a program, or into the compiler's complaint.
type CompileFn<'a, P> = &'a dyn Fn(&str) -> Result<Result<P, String>>;

fn mutate<P: Clone>(
    text: &str,
    syntax: Syntax,
    most: usize,
    compile: CompileFn<P>,
) -> Result<Vec<(Edit, P)>> {
    let mut code = Code::new(text, syntax);
    fixed::freeze(&mut code);
    let mut edits = Vec::new();
    if syntax != Syntax::Python {
        edits.extend(declarations::edits(&mut code));
        edits.extend(widths::edits(&code));
    }
    edits.extend(expressions::edits(&code));
    let mut edits = edit::in_varied_order(edits);
    if most == 0 || edits.is_empty() {
        return Ok(Vec::new());
    }
    if syntax != Syntax::Python {
        return native::build(text, syntax, edits, most, compile);
    }
    edits.truncate(most);
    let Ok(program) = compile(&python::wrapper(&edits))? else { return Ok(Vec::new()) };
    Ok(edits.into_iter().map(|edit| (edit, program.clone())).collect())
}
