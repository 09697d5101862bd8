//! Formats statements in the syntax of a spec, for the comments above their code.

use caseforge_validators::Spec;
use caseforge_validators::ir::{Bounds, Count, End, FieldId, Item, Kind, Pattern, Step};

pub(super) fn step(spec: &Spec, step: &Step) -> String {
    match step {
        Step::Line(line) => format!("line {}", items(spec, line)),
        Step::Lines { count: lines, items: line } => {
            format!("lines {} {{ {} }}", count(spec, lines), items(spec, line))
        }
        Step::Grid { field, rows, columns } => {
            let (rows, columns) = (spec.text(&rows.span), spec.text(&columns.span));
            format!("grid {}[{rows}][{columns}]: {}", spec.field(*field).name, kind(spec, *field))
        }
        Step::Repeat { count: rounds, .. } => format!("repeat {}", count(spec, rounds)),
        Step::If(branch) => format!("if {}", spec.text(&branch.condition.span)),
        Step::Require(rule) => format!("require {}", spec.text(&rule.condition.span)),
        Step::Do(action) => spec.text(&action.span),
    }
}

fn items(spec: &Spec, line: &[Item]) -> String {
    let item = |item: &Item| match item {
        Item::Literal(text) => format!("{text:?}"),
        Item::Field(id) => field(spec, *id),
        Item::Arrays { count: length, fields } => match fields[..] {
            [id] => format!("{}[{}]: {}", spec.field(id).name, count(spec, length), kind(spec, id)),
            _ => {
                let fields: Vec<_> = fields.iter().map(|&id| field(spec, id)).collect();
                format!("({})[{}]", fields.join(", "), count(spec, length))
            }
        },
        Item::If(branch) => {
            let condition = spec.text(&branch.condition.span);
            let then = format!("if {condition} {{ {} }}", items(spec, &branch.then));
            match &branch.otherwise[..] {
                [] => then,
                otherwise => format!("{then} else {{ {} }}", items(spec, otherwise)),
            }
        }
        Item::Require(rule) => format!("require {}", spec.text(&rule.condition.span)),
        Item::Do(action) => spec.text(&action.span),
    };
    line.iter().map(item).collect::<Vec<_>>().join(", ")
}

fn count(spec: &Spec, count: &Count) -> String {
    match count {
        Count::Exactly(count) => spec.text(&count.span),
        Count::Until { field: id, end } => {
            let end = match end {
                End::File => "eof".into(),
                End::Line => "eol".into(),
                End::Sentinel(text) => format!("{text:?}"),
            };
            format!("{} until {end}", field(spec, *id))
        }
    }
}

fn field(spec: &Spec, id: FieldId) -> String {
    format!("{}: {}", spec.field(id).name, kind(spec, id))
}

fn kind(spec: &Spec, id: FieldId) -> String {
    let range = |bounds: &Bounds| spec.text(&bounds.span());
    match &spec.field(id).kind {
        Kind::Int(bounds) => range(bounds),
        Kind::Word(words) if words.iter().all(|word| word.len() == 1 && word != "-") => {
            format!("char {:?}", words.concat())
        }
        Kind::Word(words) => {
            words.iter().map(|word| format!("{word:?}")).collect::<Vec<_>>().join(" | ")
        }
        Kind::Real { range: values, decimals } => {
            format!("real {} decimals {}", range(values), range(decimals))
        }
        Kind::Big { span, .. } => format!("bigint {}", spec.text(span)),
        Kind::Text { pattern, length, .. } => {
            let keyword = if matches!(pattern, Pattern::Regex(_)) { "regex" } else { "string" };
            let length = length.as_ref().map(|length| format!(" length {}", range(length)));
            format!("{keyword} {}{}", spec.text(pattern.span()), length.unwrap_or_default())
        }
        Kind::Char(alphabet) => format!("char {}", spec.text(&alphabet.span)),
    }
}
