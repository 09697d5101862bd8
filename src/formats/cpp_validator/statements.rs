//! Writes the statements, and the items of their lines.
//!
//! A group's spec is the common one with more requirements in it, so all are walked side by side.

use caseforge_validators::ir::{Branch, Count, End, FieldId, Item, Layout, Requirement, Step};

use super::names::{comment, literal};
use super::{Writer, wording};

/// For each group, its own form of some steps or items.
type Narrowed<'a, T> = Vec<&'a [T]>;

/// What steps and items have in common.
pub(super) trait Part: Sized {
    fn requirement(&self) -> Option<&Requirement>;
    fn branch(&self) -> Option<&Branch<Self>>;
    fn write<'a>(&'a self, writer: &mut Writer<'a>, twins: &[&'a Self]);
}

impl Part for Step {
    fn requirement(&self) -> Option<&Requirement> {
        if let Self::Require(requirement) = self { Some(requirement) } else { None }
    }

    fn branch(&self) -> Option<&Branch<Self>> {
        if let Self::If(branch) = self { Some(branch) } else { None }
    }

    fn write<'a>(&'a self, writer: &mut Writer<'a>, twins: &[&'a Self]) {
        writer.step(self, twins);
    }
}

impl Part for Item {
    fn requirement(&self) -> Option<&Requirement> {
        if let Self::Require(requirement) = self { Some(requirement) } else { None }
    }

    fn branch(&self) -> Option<&Branch<Self>> {
        if let Self::If(branch) = self { Some(branch) } else { None }
    }

    fn write<'a>(&'a self, writer: &mut Writer<'a>, twins: &[&'a Self]) {
        writer.item(self, twins);
    }
}

impl<'a> Writer<'a> {
    pub(super) fn parts<T: Part>(&mut self, parts: &'a [T], mut narrowed: Narrowed<'a, T>) {
        for part in parts {
            self.group_rules(part.requirement(), &mut narrowed);
            let twins: Vec<_> =
                narrowed.iter_mut().filter_map(|rest| rest.split_off_first()).collect();
            part.write(self, &twins);
        }
        self.group_rules(None, &mut narrowed);
    }

    /// Takes the requirements that only a group has, up to the `common` one if that comes next.
    fn group_rules<T: Part>(&mut self, common: Option<&Requirement>, narrowed: &mut [&'a [T]]) {
        let common = common.map(|common| &common.condition.span);
        for (&(name, spec), rest) in self.groups.iter().zip(narrowed) {
            let own = rest.iter().map_while(Part::requirement);
            let own: Vec<_> = own.take_while(|rule| Some(&rule.condition.span) != common).collect();
            if own.is_empty() {
                continue;
            }
            *rest = &rest[own.len()..];
            self.needs.has_group_rules = true;
            let outer = std::mem::replace(&mut self.spec, spec);
            self.open(&format!("if (group == {})", literal(name)));
            own.into_iter().for_each(|rule| self.require(rule));
            self.close("}");
            self.spec = outer;
        }
    }

    fn step(&mut self, step: &'a Step, twins: &[&'a Step]) {
        if !self.code.is_empty() && !self.code.ends_with("{\n") {
            self.code.push('\n');
        }
        self.put(&comment(&wording::step(self.spec, step)));
        let lines = twins.iter().filter_map(|twin| match twin {
            Step::Line(items) | Step::Lines { items, .. } => Some(&items[..]),
            _ => None,
        });
        match step {
            Step::Line(items) => {
                self.parts(items, lines.collect());
                self.put("end_line();");
            }
            Step::Lines { count, items } => {
                let fields = Item::fields(items);
                fields.iter().for_each(|&field| self.declare(field));
                self.repeatedly(count, Some(self.spec.line_may_be_empty(items)), |writer| {
                    writer.parts(items, lines.collect());
                    writer.put("end_line();");
                });
                fields.iter().for_each(|&field| self.keep(field));
            }
            Step::Grid { field, rows, columns } => {
                let grid = self.read_grid(*field, rows, columns);
                self.store(*field, &grid);
            }
            Step::Repeat { slot, count, body } => {
                let bodies = twins.iter().filter_map(|twin| match twin {
                    Step::Repeat { body, .. } => Some(&body.steps[..]),
                    _ => None,
                });
                let may_be_empty = self.spec.round_may_be_empty(body);
                self.repeatedly(count, Some(may_be_empty), |writer| {
                    writer.path.push(*slot);
                    if let Some((list, rounds)) = writer.rounds_at(&writer.path) {
                        writer.put(&format!("auto& {} = {list}.emplace_back();", rounds.one));
                    }
                    writer.parts(&body.steps, bodies.collect());
                    writer.path.pop();
                });
            }
            Step::If(branch) => self.branch(branch, twins),
            Step::Require(requirement) => self.require(requirement),
            Step::Do(action) => self.action(action),
        }
    }

    fn item(&mut self, item: &'a Item, twins: &[&'a Item]) {
        match item {
            Item::Literal(text) => self.put(&format!("read_literal({});", literal(text))),
            Item::Field(field) => self.field(*field),
            Item::Arrays { count, fields } => self.arrays(count, fields),
            Item::If(branch) => self.branch(branch, twins),
            Item::Require(requirement) => self.require(requirement),
            Item::Do(action) => self.action(action),
        }
    }

    fn arrays(&mut self, count: &Count, fields: &[FieldId]) {
        let in_lines = self.spec.field(fields[0]).in_lines;
        for &field in fields {
            if !in_lines {
                self.declare(field);
            } else if self.needs.mentioned.contains(&field) {
                self.put(&format!("{}.add({{}});", self.variables[field.0]));
            }
        }
        self.repeatedly(count, None, |writer| fields.iter().for_each(|&it| writer.field(it)));
        fields.iter().filter(|_| !in_lines).for_each(|&field| self.keep(field));
    }

    fn branch<T: Part>(&mut self, branch: &'a Branch<T>, twins: &[&'a T]) {
        let twins = || twins.iter().filter_map(|twin| twin.branch());
        let condition = self.expression(&branch.condition);
        self.open(&format!("if ({condition})"));
        self.parts(&branch.then, twins().map(|twin| &twin.then[..]).collect());
        if !branch.otherwise.is_empty() || twins().any(|twin| !twin.otherwise.is_empty()) {
            self.depth -= 1;
            self.open("} else");
            self.parts(&branch.otherwise, twins().map(|twin| &twin.otherwise[..]).collect());
        }
        self.close("}");
    }

    fn require(&mut self, Requirement { condition, message }: &Requirement) {
        let texts = [self.spec.text(&condition.span)].into_iter().chain(message.clone());
        let texts = texts.map(literal).collect::<Vec<_>>().join(", ");
        let condition = self.expression(condition);
        if texts.len() + condition.len() < 80 {
            self.put(&format!("Rule({texts}).require({condition});"));
        } else {
            self.put(&format!("Rule({texts})"));
            self.put(&format!("    .require({condition});"));
        }
    }

    /// Writes a loop. `empty_lines` tells whether one is a round; a loop over tokens has `None`.
    fn repeatedly(
        &mut self,
        count: &Count,
        empty_lines: Option<bool>,
        body: impl FnOnce(&mut Self),
    ) {
        let name = match count {
            Count::Exactly(count) => {
                let (count, name) = (self.expression(count), self.names.claim("loop"));
                self.open(&format!("for (Loop {name}({count}); {name}.goes_on();)"));
                name
            }
            Count::Until { field, end } => {
                let mut end = match (end, empty_lines) {
                    (End::File, _) => "Until{Until::END_OF_FILE}".into(),
                    (End::Line, _) => "Until{Until::END_OF_LINE}".into(),
                    (End::Sentinel(text), Some(_)) => {
                        format!("Until{{Until::LINE, {}}}", literal(text))
                    }
                    (End::Sentinel(text), None) => {
                        format!("Until{{Until::TOKENS, {}}}", literal(text))
                    }
                };
                if empty_lines == Some(true) {
                    end += ".with_empty_lines()";
                }
                let name = self.names.claim(&format!("{}_loop", self.variables[field.0]));
                let field = self.spec.field(*field);
                let range = self.bounds(field.kind.bounds()[0]);
                self.put(&format!("OpenLoop {name}({}, {range}, {end});", literal(&field.name)));
                self.open(&format!("while ({name}.goes_on())"));
                name
            }
        };
        self.counters.push(format!("{name}.index"));
        body(self);
        self.counters.pop();
        self.close("}");
        match count {
            Count::Until { field, .. } if self.needs.mentioned.contains(field) => {
                self.store(*field, &format!("{name}.index.value"));
            }
            Count::Until { .. } => {}
            Count::Exactly(_) => self.names.release(&name),
        }
    }

    /// Declares an array that is still to be filled.
    fn declare(&mut self, field: FieldId) {
        if self.needs.mentioned.contains(&field) {
            self.put(&format!("{} {};", self.type_of(field), self.variables[field.0]));
        }
    }

    pub(super) fn store(&mut self, id: FieldId, value: &str) {
        let (field, name) = (self.spec.field(id), &self.variables[id.0]);
        match (field.in_lines, field.layout == Layout::Array) {
            _ if !self.needs.mentioned.contains(&id) => self.put(&format!("{value};")),
            (true, true) => self.put(&format!("{name}.back().add({value});")),
            (true, false) | (false, true) => self.put(&format!("{name}.add({value});")),
            (false, false) => {
                self.put(&format!("const {} {name} = {value};", self.type_of(id)));
                self.keep(id);
            }
        }
    }

    /// Saves a complete value for a later `total`.
    fn keep(&mut self, field: FieldId) {
        if let Some(rounds) =
            self.rounds.get(&self.path).filter(|_| self.needs.kept.contains(&field))
        {
            self.put(&format!("{}.{1} = {1};", rounds.one, self.variables[field.0]));
        }
    }
}
