//! The C++ type of each field, and the call that reads it.

use caseforge_validators::ir::{Alphabet, Automaton, Expr, Field, FieldId, Kind, Layout, Pattern};

use super::Writer;
use super::names::literal;

impl Writer<'_> {
    /// The type of all that a field holds once its statement is over.
    pub(super) fn type_of(&self, id: FieldId) -> String {
        let field = self.spec.field(id);
        let depth = usize::from(field.in_lines) + usize::from(field.layout == Layout::Array);
        let (inner, depth) = match field.kind {
            Kind::Char(_) => ("Grid<char>", 0),
            _ if field.layout == Layout::Grid => ("Grid<long long>", 0),
            Kind::Int(_) if depth > 0 => ("Ints", depth - 1),
            Kind::Int(_) => ("Int", 0),
            Kind::Word(_) => ("Word", depth),
            Kind::Real { .. } => ("Real", depth),
            Kind::Big { .. } => ("Big", depth),
            Kind::Text { .. } => ("Text", depth),
        };
        format!("{}{inner}{}", "Array<".repeat(depth), ">".repeat(depth))
    }

    /// Writes the statements that read a field and store it.
    pub(super) fn field(&mut self, id: FieldId) {
        let field = self.spec.field(id);
        let Some(spelling) = &field.spelling else {
            let value = self.read(id);
            return self.store(id, &value);
        };
        let name = literal(&field.name);
        match (&spelling.separator, self.counters.last()) {
            (Some(sign), Some(index)) => {
                self.put(&format!(
                    "{index} > 1 ? read_sign({}) : read_space({name});",
                    literal(sign)
                ));
            }
            _ if spelling.is_attached => {}
            _ => self.put(&format!("read_space({name});")),
        }
        self.sign(&spelling.before);
        let value = if let Some(digits) = spelling.digits {
            format!("read_digits({name}, {}, {digits})", self.bounds(field.kind.bounds()[0]))
        } else {
            let length = self.extent(field);
            self.put(&format!("cut_value({name}, {length});"));
            self.read(id)
        };
        self.store(id, &value);
        self.sign(&spelling.after);
    }

    fn sign(&mut self, sign: &str) {
        if !sign.is_empty() {
            self.put(&format!("read_sign({});", literal(sign)));
        }
    }

    /// How much of the input a value between signs takes.
    fn extent(&mut self, field: &Field) -> String {
        match &field.kind {
            Kind::Int(_) | Kind::Big { .. } | Kind::Char(_) => "integer_length()".into(),
            Kind::Real { .. } => "real_length()".into(),
            Kind::Word(words) => format!("word_length({})", choices(words)),
            Kind::Text { pattern, length, number } => {
                let pattern = self.pattern(&field.name, pattern);
                let most = length.as_ref().map(|it| format!(", {}", self.expression(&it.high)));
                let text = format!("text_length({pattern}{})", most.unwrap_or_default());
                if number.is_some() { format!("std::max(integer_length(), {text})") } else { text }
            }
        }
    }

    fn read(&mut self, id: FieldId) -> String {
        let field = self.spec.field(id);
        let (reader, rules) = match &field.kind {
            Kind::Int(bounds) => ("read_int", self.bounds(bounds)),
            Kind::Word(words) => ("read_word", choices(words)),
            Kind::Real { range, decimals } => {
                let (low, high) = (self.real(&range.low), self.real(&range.high));
                ("read_real", format!("{low}, {high}, {}", self.bounds(decimals)))
            }
            Kind::Big { low, high, span } => {
                let [low, high] = [("low", low), ("high", high)].map(|(end, digits)| {
                    self.constant(format!("{}_{end}", field.name), "Big", big(digits))
                });
                ("read_big", format!("{low}, {high}, {}", literal(self.spec.text(span))))
            }
            Kind::Text { pattern, length, number } => {
                let length = length.as_ref().map(|length| format!(", {}", self.bounds(length)));
                let rules = self.pattern(&field.name, pattern) + &length.unwrap_or_default();
                match number {
                    Some(range) => ("read_int_or_text", format!("{}, {rules}", self.bounds(range))),
                    None => ("read_text", rules),
                }
            }
            Kind::Char(_) => unreachable!("only a grid has such cells"),
        };
        format!("{reader}({}, {rules})", literal(&field.name))
    }

    pub(super) fn read_grid(&mut self, id: FieldId, rows: &Expr, columns: &Expr) -> String {
        let field = self.spec.field(id);
        let (reader, rules) = match &field.kind {
            Kind::Char(alphabet) => ("read_char_grid", self.alphabet(&field.name, alphabet)),
            kind => ("read_int_grid", self.bounds(kind.bounds()[0])),
        };
        let (rows, columns) = (self.expression(rows), self.expression(columns));
        format!("{reader}({}, {rows}, {columns}, {rules})", literal(&field.name))
    }

    /// The name of a constant, which is made once at the top of `main`.
    pub(super) fn constant(&mut self, wish: String, ty: &'static str, arguments: String) -> String {
        let entry = self.constants.entry((wish, ty, arguments));
        entry.or_insert_with_key(|(wish, ..)| self.names.claim(wish)).clone()
    }

    fn pattern(&mut self, field: &str, pattern: &Pattern) -> String {
        match pattern {
            Pattern::Alphabet(alphabet) => self.alphabet(field, alphabet),
            Pattern::Regex(automaton) => self.regex(field, automaton, &pattern.wording(self.spec)),
        }
    }

    fn alphabet(&mut self, field: &str, alphabet: &Alphabet) -> String {
        self.constant(format!("{field}_alphabet"), "Alphabet", literal(alphabet.symbols()))
    }

    fn regex(&mut self, field: &str, automaton: &Automaton, wording: &str) -> String {
        let states = automaton.next.len();
        let accepting = (0..states).filter(|&state| automaton.accepts[state]);
        let accepting = accepting.map(|state| state.to_string()).collect::<Vec<_>>().join(", ");
        let mut edges = String::new();
        for (state, row) in automaton.next.iter().enumerate() {
            let (mut first, mut line) = (0, String::new());
            for run in row.chunk_by(PartialEq::eq) {
                if run[0] != 0 {
                    let [from, to] = [first, first + run.len() - 1].map(|it| byte(it as u8));
                    line += &format!(" {{{state}, {from}, {to}, {}}},", run[0]);
                }
                first += run.len();
            }
            if !line.is_empty() {
                edges += &format!("       {line}\n");
            }
        }
        let wording = literal(wording);
        let arguments = format!("{wording}, {states}, {{{accepting}}}, {{\n{edges}    }}");
        self.constant(format!("{field}_regex"), "Regex", arguments)
    }
}

fn choices(words: &[String]) -> String {
    format!("{{{}}}", words.iter().map(literal).collect::<Vec<_>>().join(", "))
}

/// Rust and C++ spell a printable ASCII character alike.
fn byte(byte: u8) -> String {
    if byte.is_ascii() { format!("{:?}", char::from(byte)) } else { format!("{byte:#X}") }
}

/// The digits of a bound, with a long run at their end left for the program to spell out.
fn big(digits: &[u8]) -> String {
    match digits.chunk_by(PartialEq::eq).next_back() {
        Some(run) if run.len() > 20 => {
            let head = literal(&digits[..digits.len() - run.len()]);
            format!("{head} + std::string({}, '{}')", run.len(), char::from(run[0]))
        }
        _ => literal(digits) + "sv",
    }
}
