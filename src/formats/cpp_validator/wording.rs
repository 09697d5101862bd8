//! Formats statements in the syntax of a spec, for the comments above their code.

use caseforge_validators::Spec;
use caseforge_validators::ir::{Bounds, Count, End, FieldId, Item, Kind, Notation, Step};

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
        Item::Arrays { count: length, fields } => arrays(spec, &count(spec, length), fields),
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
    let separator = |item: &Item| if let Item::Field(id) = item { joint(spec, *id) } else { ", " };
    listed(line.iter().map(|it| (separator(it), item(it))))
}

/// Each text but the first comes after its separator.
fn listed(parts: impl Iterator<Item = (&'static str, String)>) -> String {
    let part = |(at, (separator, text)): (usize, (&str, String))| match at {
        0 => text,
        _ => format!("{separator}{text}"),
    };
    parts.enumerate().map(part).collect()
}

fn joint(spec: &Spec, id: FieldId) -> &'static str {
    if spec.field(id).spelling.as_ref().is_some_and(|it| it.is_attached) { " ~ " } else { ", " }
}

fn arrays(spec: &Spec, count: &str, fields: &[FieldId]) -> String {
    let first = spec.field(fields[0]);
    let spelling = first.spelling.clone().unwrap_or_default();
    let arrays = match fields {
        &[id] if spelling.before.is_empty() && spelling.after.is_empty() => {
            format!("{}[{count}]: {}", first.name, kind(spec, id))
        }
        _ => {
            let fields = listed(fields.iter().map(|&id| (joint(spec, id), field(spec, id))));
            format!("({fields})[{count}]")
        }
    };
    arrays + &spelling.separator.map_or(String::new(), |sign| format!(" separated {sign:?}"))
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
    let spelling = spec.field(id).spelling.clone().unwrap_or_default();
    let sign = |sign: &str| (!sign.is_empty()).then(|| format!("{sign:?}"));
    let own = format!("{}: {}", spec.field(id).name, kind(spec, id));
    let parts = [sign(&spelling.before), Some(own), sign(&spelling.after)];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" ~ ")
}

fn kind(spec: &Spec, id: FieldId) -> String {
    let range = |bounds: &Bounds| spec.text(&bounds.span());
    match &spec.field(id).kind {
        Kind::Int(bounds) => {
            let digits = spec.field(id).spelling.as_ref().and_then(|spelling| spelling.digits);
            range(bounds) + &digits.map_or(String::new(), |digits| format!(" digits {digits}"))
        }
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
        Kind::Text { pattern, length, number } => {
            let number = number.as_ref().map_or(String::new(), |it| format!("{} | ", range(it)));
            let keyword = match pattern.notation() {
                Notation::Alphabet => "string ",
                Notation::Regex => "regex ",
                Notation::Words => "",
            };
            let length = length.as_ref().map(|length| format!(" length {}", range(length)));
            format!("{number}{keyword}{}{}", spec.text(pattern.span()), length.unwrap_or_default())
        }
        Kind::Char(alphabet) => format!("char {}", spec.text(&alphabet.span)),
    }
}
