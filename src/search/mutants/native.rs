//! Builds the mutants of C and C++: most as guarded expressions in one program, a few alone.

use std::cmp::Reverse;
use std::collections::HashSet;

use anyhow::Result;

use super::edit::{Edit, Switch};
use super::{CompileFn, SELECTOR};
use crate::run::Syntax;
use crate::run::prelude::{has_common_header, prepend};

/// How often the shared program is tried, each time without the guards that were refused.
const ATTEMPTS: usize = 4;

pub(super) fn build<P: Clone>(
    text: &str,
    syntax: Syntax,
    edits: Vec<Edit>,
    most: usize,
    compile: CompileFn<P>,
) -> Result<Vec<(Edit, P)>> {
    // Each costs as much as the shared program, and headers are most of that.
    let mut own_builds = match syntax {
        Syntax::C => 8,
        _ if has_common_header(text) => 1,
        _ => 3,
    };
    let mut guarded: Vec<Edit> = Vec::new();
    let (mut alone, mut mutants) = (Vec::new(), Vec::new());
    for edit in edits {
        if guarded.len() + alone.len() == most {
            break;
        }
        if edit.switch != Switch::OwnBuild {
            if !guarded.iter().any(|other| cross(other, &edit) || cross(&edit, other)) {
                guarded.push(edit);
            }
        } else if own_builds > 0 {
            own_builds -= 1;
            alone.push(edit);
        }
    }
    for _ in 0..ATTEMPTS {
        if guarded.is_empty() {
            break;
        }
        match compile(&with_guards(text, &guarded))? {
            Ok(program) => mutants.extend(guarded.drain(..).map(|edit| (edit, program.clone()))),
            Err(message) => drop_refused(text, &mut guarded, &message),
        }
    }
    // These come last, as they give the least for their time.
    for edit in alone {
        mutants.extend(compile(&edit.applied_to(text))?.ok().map(|program| (edit, program)));
    }
    mutants.sort_by_key(|(edit, _)| edit.number);
    Ok(mutants)
}

/// Guards can nest, but not overlap.
fn cross(Edit { span: first, .. }: &Edit, Edit { span: second, .. }: &Edit) -> bool {
    first.start < second.start && second.start < first.end && first.end < second.end
}

/// Drops the guards on the lines that the compiler names, or else the later half.
fn drop_refused(text: &str, guarded: &mut Vec<Edit>, message: &str) {
    let named = |line: &str| line.strip_prefix("main.")?.split(':').nth(1)?.parse().ok();
    let lines: HashSet<usize> = message.lines().filter_map(named).collect();
    let line_at = |byte| text[..byte].matches('\n').count() + 1;
    let before = guarded.len();
    guarded.retain(|edit| {
        !(line_at(edit.span.start)..=line_at(edit.span.end)).any(|line| lines.contains(&line))
    });
    if guarded.len() == before {
        guarded.truncate(before / 2);
    }
}

/// Puts `(selected ? changed : original)` at each edit. Lines keep their numbers.
pub(super) fn with_guards(text: &str, edits: &[Edit]) -> String {
    let mut edits: Vec<_> = edits.iter().collect();
    // Of two guards on one expression, the one that casts it goes outside.
    edits.sort_by_key(|it| (it.span.start, Reverse(it.span.end), it.switch == Switch::Guard("")));
    let mut insertions = Vec::new();
    for Edit { number, span, replacement, switch, .. } in edits {
        let Switch::Guard(cast) = switch else { continue };
        let changed = on_one_line(replacement);
        let opening = format!("(CASEFORGE_IS({number}) ? {cast}({changed}) : {cast}(");
        insertions.push((span.start, 1, opening));
        insertions.push((span.end, 0, "))".into()));
    }
    insertions.sort_by_key(|&(at, order, _)| (at, order));

    let (mut program, mut copied) = (String::new(), 0);
    for (at, _, insertion) in insertions {
        program.extend([&text[copied..at], &insertion]);
        copied = at;
    }
    let code = format!("#define CASEFORGE_SELECTOR \"{SELECTOR}\"\n{}", include_str!("prelude.h"));
    prepend(&code, &(program + &text[copied..]))
}

fn on_one_line(code: &str) -> String {
    if !code.contains('\n') {
        return code.into();
    }
    let tokens = crate::run::tokens::split(code, Syntax::C).into_iter();
    tokens.map(|token| &code[token.span]).collect::<Vec<_>>().join(" ")
}
