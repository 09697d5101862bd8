//! Writes the elements of `problem.xml`.

use std::fmt::{Display, Write};

pub(super) struct Element {
    name: &'static str,
    attributes: String,
    text: String,
    children: Vec<Element>,
}

impl Element {
    pub(super) fn new(name: &'static str) -> Self {
        Self { name, attributes: String::new(), text: String::new(), children: Vec::new() }
    }

    pub(super) fn of_text(name: &'static str, text: impl Display) -> Self {
        Self { text: escaped(&text.to_string()), ..Self::new(name) }
    }

    /// An element that holds `children`, unless there are none.
    pub(super) fn list(
        name: &'static str,
        children: impl IntoIterator<Item = Self>,
    ) -> Option<Self> {
        Some(Self::new(name).with(children)).filter(|list| !list.children.is_empty())
    }

    pub(super) fn set(mut self, key: &str, value: impl Display) -> Self {
        let _ = write!(self.attributes, " {key}=\"{}\"", escaped(&value.to_string()));
        self
    }

    pub(super) fn set_some(self, key: &str, value: Option<impl Display>) -> Self {
        value.into_iter().fold(self, |element, value| element.set(key, value))
    }

    pub(super) fn with(mut self, children: impl IntoIterator<Item = Self>) -> Self {
        self.children.extend(children);
        self
    }

    pub(super) fn written(&self, depth: usize) -> String {
        let (Self { name, attributes, text, children }, indent) = (self, "    ".repeat(depth));
        let inside: String = children.iter().map(|child| child.written(depth + 1)).collect();
        match (&*inside, &**text) {
            ("", "") => format!("{indent}<{name}{attributes}/>\n"),
            ("", _) => format!("{indent}<{name}{attributes}>{text}</{name}>\n"),
            _ => format!("{indent}<{name}{attributes}>\n{inside}{indent}</{name}>\n"),
        }
    }
}

fn escaped(text: &str) -> String {
    let spelled = text.chars().map(|symbol| match symbol {
        '&' => "&amp;".into(),
        '<' => "&lt;".into(),
        '>' => "&gt;".into(),
        '"' => "&quot;".into(),
        '\t' | '\n' | '\r' => format!("&#{};", u32::from(symbol)),
        // XML has no way to write these.
        '\0'..' ' | '\u{fffe}' | '\u{ffff}' => char::REPLACEMENT_CHARACTER.into(),
        _ => String::from(symbol),
    });
    spelled.collect()
}
