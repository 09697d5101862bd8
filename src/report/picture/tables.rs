//! Short tables of the fields that have no other figure.

use caseforge_validators::ir::{FieldId, Kind, Scope};
use caseforge_validators::{Spec, Value, printable};

use super::Table;

const MAX_ROWS: usize = 8;
const MAX_CHARACTERS: usize = 48;

pub(super) fn of_fields(spec: &Spec, scope: &Scope<'_>, fields: &[FieldId]) -> Table {
    let row = |&id: &FieldId| {
        let field = spec.field(id);
        vec![field.name.clone(), preview(&field.kind, scope.slot(id))]
    };
    Table {
        heading: vec!["field".into(), "value".into()],
        rows: fields.iter().map(row).collect(),
        rows_left_out: 0,
    }
}

pub(super) fn of_columns(spec: &Spec, scope: &Scope<'_>, columns: &[FieldId]) -> Table {
    let length = columns.iter().filter_map(|&id| scope.slot(id).length()).min().unwrap_or(0);
    let row =
        |at| columns.iter().map(|&id| element(&spec.field(id).kind, scope.slot(id), at)).collect();
    Table {
        heading: columns.iter().map(|&id| spec.field(id).name.clone()).collect(),
        rows: (0..length.min(MAX_ROWS)).map(row).collect(),
        rows_left_out: length.saturating_sub(MAX_ROWS),
    }
}

fn element(kind: &Kind, array: &Value, at: usize) -> String {
    match array {
        Value::Ints(array) => preview(kind, &Value::Int(array[at])),
        Value::List(array) => preview(kind, &array[at]),
        _ => String::new(),
    }
}

fn preview(kind: &Kind, value: &Value) -> String {
    match (kind, value) {
        (Kind::Word(choices), Value::Int(place)) => printable(choices[*place as usize].as_bytes()),
        (_, Value::Int(value)) => value.to_string(),
        (_, Value::Real(value)) => value.to_string(),
        (_, Value::Text(text)) if text.len() > MAX_CHARACTERS => {
            format!("{}… ({} characters)", printable(&text[..MAX_CHARACTERS]), text.len())
        }
        (_, Value::Text(text)) => printable(text),
        (_, Value::Ints(_) | Value::List(_)) => {
            let length = value.length().unwrap_or(0);
            let mut text = String::new();
            for at in 0..length {
                if text.len() > MAX_CHARACTERS {
                    return format!("[{text}, … {length} in all]");
                }
                text += if at > 0 { ", " } else { "" };
                text += &element(kind, value, at);
            }
            format!("[{text}]")
        }
        _ => "empty".into(),
    }
}
