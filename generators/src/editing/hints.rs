//! What a spec's text says about the meaning of its fields.

use caseforge_validators::Spec;
use caseforge_validators::ir::{
    Comparison, Expr, FieldId, Function, Kind, Node, Predicate, Structure, requirements, structures,
};

/// A spec, and a hint for each of its fields.
pub(super) struct Hints<'a> {
    pub(super) spec: &'a Spec,
    pub(super) fields: Vec<Hint>,
}

#[derive(Clone, Default)]
pub(super) struct Hint {
    /// Its characters, the plainest first.
    pub(super) symbols: Vec<char>,
    /// The values whose count is required, so that a cut must move them and not drop them.
    pub(super) pinned: Vec<i64>,
    /// The size fields that it may index into.
    pub(super) counters: Vec<FieldId>,
    /// Whether it indexes its own list, as a permutation and a parent array do.
    pub(super) names_own_list: bool,
    /// Whether it takes room from a later field, as `h` does in `row: 1..n-h+1`.
    pub(super) is_extent: bool,
    /// Whether it is an end of edges that must connect a graph along their directions.
    pub(super) is_directed: bool,
}

/// A wide alphabet lists only some of its characters. Each other has its number plus this.
const UNLISTED: i64 = 1 << 16;

impl Hint {
    pub(super) fn position(&self, letter: char) -> i64 {
        let listed = self.symbols.iter().position(|&symbol| symbol == letter);
        listed.map_or(UNLISTED + letter as i64, |position| position as i64)
    }

    pub(super) fn symbol(&self, position: i64) -> Option<char> {
        let unlisted = u32::try_from(position.max(0) - UNLISTED).ok().and_then(char::from_u32);
        unlisted.or(self.symbols.get(position.max(0) as usize).or(self.symbols.last()).copied())
    }
}

impl<'a> Hints<'a> {
    pub(super) fn new(spec: &'a Spec) -> Self {
        let mut hints = Self { spec, fields: vec![Hint::default(); spec.fields().len()] };
        for (id, field) in spec.fields().iter().enumerate() {
            hints.fields[id].symbols = symbols(&field.kind);
            let Kind::Int(range) = &field.kind else { continue };
            let named: Vec<_> = range.high.fields().collect();
            let mut counters = named.clone();
            for other in &named {
                let other = &mut hints.fields[other.0];
                other.is_extent |= other.counters.iter().any(|counter| named.contains(counter));
                counters.extend(&other.counters);
            }
            counters.sort();
            counters.dedup();
            hints.fields[id].counters = counters;
            hints.fields[id].names_own_list = range.high.has_counter();
        }
        requirements(spec).into_iter().for_each(|rule| hints.condition(&rule.condition));
        structures(spec).into_iter().for_each(|structure| hints.structure(structure));
        hints
    }

    fn structure(&mut self, structure: Structure<'_>) {
        let (vertices, labels) = match structure {
            Structure::Graph { ends, graph, property } => {
                let is_directed = property.directed && property.rules.connected;
                ends.iter().for_each(|end| self.fields[end.0].is_directed |= is_directed);
                (&graph.vertices, ends.to_vec())
            }
            Structure::Path { ends, graph, terminals } => {
                let terminals = terminals.into_iter().filter_map(Expr::field);
                (&graph.vertices, terminals.chain(ends).collect())
            }
            Structure::Parents { field, vertices, .. } => (vertices, vec![field]),
            // Their bounds already say what they index.
            Structure::ImpliedGraph { .. } | Structure::ImpliedParents { .. } => return,
            Structure::Points { .. } => return,
        };
        for label in labels {
            let counters = &mut self.fields[label.0].counters;
            counters.extend(vertices.last_field().filter(|size| !counters.contains(size)));
        }
    }

    fn condition(&mut self, condition: &Expr) {
        for expr in condition.descendants() {
            if let Node::Compare(Comparison::Equal, sides) = &expr.node {
                sides.iter().for_each(|side| self.pin(side));
            } else if let Node::Compare(Comparison::AtLeast | Comparison::Greater, sides) =
                &expr.node
            {
                self.pin(&sides[0]);
            } else if let Some(Predicate::Permutation { array, .. }) = expr.predicate()
                && let Some(field) = array.field()
            {
                self.fields[field.0].names_own_list = true;
            }
        }
    }

    fn pin(&mut self, count: &Expr) {
        let Node::Call(Function::Count, arguments) = &count.node else { return };
        let Some(field) = arguments[0].field() else { return };
        let Hint { symbols, pinned, .. } = &mut self.fields[field.0];
        match &arguments[1].node {
            Node::Int(value) => pinned.extend(i64::try_from(*value)),
            Node::Text(text) => {
                let text = String::from_utf8_lossy(text);
                let counted = (0..).zip(&*symbols).filter(|(_, symbol)| text.contains(**symbol));
                pinned.extend(counted.map(|(at, _)| at));
            }
            _ => {}
        }
    }
}

fn symbols(kind: &Kind) -> Vec<char> {
    let mut symbols: Vec<_> = match kind {
        Kind::Int(_) | Kind::Word(_) => Vec::new(),
        Kind::Real { .. } | Kind::Big { .. } => return "0123456789-.".chars().collect(),
        Kind::Char(alphabet) => alphabet.symbols().into_iter().map(char::from).collect(),
        Kind::Text { pattern, number, .. } => {
            let letters = pattern.spell(&pattern.symbols());
            let digits = number.iter().flat_map(|_| "0123456789-".chars());
            letters.chars().chain(digits.filter(|&digit| !letters.contains(digit))).collect()
        }
    };
    let is_grid = matches!(kind, Kind::Char(_));
    symbols.sort_by_key(|&symbol| match symbol {
        '.' if is_grid => 0,
        'a'..='z' => 1,
        'A'..='Z' => 2,
        '0'..='9' => 3,
        _ => 4,
    });
    symbols
}
