//! The C++ type of each field, and the call that reads it.

use caseforge_validators::ir::{Alphabet, Automaton, Expr, FieldId, Kind, Layout, Pattern};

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

    pub(super) fn read(&mut self, id: FieldId) -> String {
        let field = self.spec.field(id);
        let (reader, rules) = match &field.kind {
            Kind::Int(bounds) => ("read_int", self.bounds(bounds)),
            Kind::Word(words) => {
                let words: Vec<_> = words.iter().map(literal).collect();
                ("read_word", format!("{{{}}}", words.join(", ")))
            }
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
            Kind::Text { pattern, length, .. } => {
                let pattern = match pattern {
                    Pattern::Alphabet(alphabet) => self.alphabet(&field.name, alphabet),
                    Pattern::Regex(automaton) => self.regex(&field.name, automaton),
                };
                let length = length.as_ref().map(|length| format!(", {}", self.bounds(length)));
                ("read_text", pattern + &length.unwrap_or_default())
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

    fn alphabet(&mut self, field: &str, alphabet: &Alphabet) -> String {
        self.constant(format!("{field}_alphabet"), "Alphabet", literal(alphabet.symbols()))
    }

    fn regex(&mut self, field: &str, automaton: &Automaton) -> String {
        let states = automaton.next.len();
        let accepting = (0..states).filter(|&state| automaton.accepts[state]);
        let accepting = accepting.map(|state| state.to_string()).collect::<Vec<_>>().join(", ");
        let mut edges = String::new();
        for (state, row) in automaton.next.iter().enumerate() {
            let (mut first, mut line) = (0, String::new());
            for run in row.chunk_by(PartialEq::eq) {
                if run[0] != 0 {
                    // Rust and C++ spell a printable ASCII character alike.
                    let [from, to] = [first, first + run.len() - 1].map(|byte| byte as u8 as char);
                    line += &format!(" {{{state}, {from:?}, {to:?}, {}}},", run[0]);
                }
                first += run.len();
            }
            if !line.is_empty() {
                edges += &format!("       {line}\n");
            }
        }
        let source = literal(self.spec.text(&automaton.span));
        let arguments = format!("{source}, {states}, {{{accepting}}}, {{\n{edges}    }}");
        self.constant(format!("{field}_regex"), "Regex", arguments)
    }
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
