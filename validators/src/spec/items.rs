//! Parses what stands on a line.

use super::SpecError;
use super::lexer::{Class, Token};
use super::parser::{Context, Parsed, Parser};
use super::statements::OpenCount;
use crate::ir::{Count, End, FieldId, Item, Kind, Layout};

impl<'a> Parser<'a> {
    /// The items of a `line`: none, or some with commas between.
    pub(super) fn line_items(&mut self) -> Parsed<Vec<Item>> {
        let mut items = Vec::new();
        if self.peek().class == Class::Newline || self.at_block_end() {
            return Ok(items);
        }
        loop {
            self.push_item(&mut items)?;
            if !self.eat_comma() {
                return Ok(items);
            }
        }
    }

    /// The items up to a `}`, with commas or newlines between.
    pub(super) fn braced_items(&mut self) -> Parsed<Vec<Item>> {
        let (mut items, start) = (Vec::new(), self.progress());
        while !self.at_block_end() {
            self.operators = 0;
            self.push_item(&mut items)?;
            if !self.eat_comma() && !self.at_block_end() {
                self.expect_class(Class::Newline, "`,` or `}`")?;
                self.skip_newlines();
            }
        }
        items.extend(self.due_extras(start, true).into_iter().map(Item::Require));
        Ok(items)
    }

    fn push_item(&mut self, items: &mut Vec<Item>) -> Parsed<()> {
        self.count_part()?;
        let start = self.peek().start;
        let new = match self.item()? {
            Some(item) => vec![item],
            None => self.joined_fields(Layout::Single)?.into_iter().map(Item::Field).collect(),
        };
        if new[0].reads() && items.iter().any(|earlier| self.ends_line(earlier)) {
            let message = "expected nothing more on this line, found another item";
            let help = "`until eol`, and a string that may be empty or have spaces, come last";
            return Err(SpecError::new(self.span_from(start), message).help(help));
        }
        items.extend(new);
        Ok(())
    }

    /// Any item but a single field.
    fn item(&mut self) -> Parsed<Option<Item>> {
        let (token, next) = (self.peek(), self.peek_at(1).text);
        let mut keyword = |word| next != ":" && self.eat(word);
        Ok(Some(match token.class {
            Class::String if next != "~" => Item::Literal(self.literal()?),
            _ if keyword("require") => Item::Require(self.requirement()?),
            _ if keyword("if") => Item::If(self.branch(Self::braced_items, Item::If)?),
            _ if self.at_keyword("do") && self.eat("do") => Item::Do(self.action()?),
            _ if self.at_keyword("state") && self.eat("state") => {
                Item::Do(self.declaration(false)?)
            }
            _ if token.text == "(" => self.interleaved()?,
            Class::Word if next == "[" => self.array()?,
            _ => return Ok(None),
        }))
    }

    fn array(&mut self) -> Parsed<Item> {
        let name = self.advance();
        let count = self.array_count()?;
        self.expect(":")
            .map_err(|error| error.help("for rows and columns, use `grid` or `lines`"))?;
        let item = self.arrays(count, |parser| Ok(vec![parser.field(name, Layout::Array)?]))?;
        self.separator(item)
    }

    /// `(x: …, y: …)[n]`. The count is parsed first, as it is read first.
    fn interleaved(&mut self) -> Parsed<Item> {
        let open = self.next;
        let mut depth = 0usize;
        loop {
            match self.peek().text {
                "(" => depth += 1,
                ")" => depth -= 1,
                "" => return Err(self.unexpected("`)`")),
                _ => {}
            }
            self.advance();
            if depth == 0 {
                break;
            }
        }
        let count = self.array_count()?;
        let end = std::mem::replace(&mut self.next, open + 1);
        let item = self.arrays(count, |parser| {
            let mut fields = Vec::new();
            while fields.is_empty() || parser.eat_comma() {
                fields.extend(parser.joined_fields(Layout::Array)?);
            }
            parser.expect(")").map(|()| fields)
        })?;
        self.next = end;
        self.separator(item)
    }

    fn array_count(&mut self) -> Parsed<OpenCount<'a>> {
        self.expect("[")?;
        let count = self.count(End::Line)?;
        self.expect("]").map(|()| count)
    }

    fn arrays(
        &mut self,
        count: OpenCount<'a>,
        fields: impl FnOnce(&mut Self) -> Parsed<Vec<FieldId>>,
    ) -> Parsed<Item> {
        let context = Context { array_from: Some(self.fields.len()), ..self.context.in_loop() };
        let fields = self.within(context, fields)?;
        Ok(Item::Arrays { count: self.close(count)?, fields })
    }

    /// What follows the colon of a field or of an array.
    pub(super) fn field(&mut self, name: Token<'a>, layout: Layout) -> Parsed<FieldId> {
        let start = self.peek().start;
        let kind = self.in_bounds(Self::kind)?;
        if layout == Layout::Array && takes_line_end(&kind) {
            let message = "expected one token for each element, found a string that may be empty or have spaces";
            return Err(SpecError::new(self.span_from(start), message)
                .help("`lines` gives each its own line"));
        }
        let field = self.declare_field(name, kind, layout)?;
        self.digits(field).map(|()| field)
    }

    fn ends_line(&self, item: &Item) -> bool {
        match item {
            Item::Field(field) => takes_line_end(&self.fields[field.0].kind),
            Item::Arrays { count, .. } => matches!(count, Count::Until { end: End::Line, .. }),
            Item::If(branch) => {
                branch.then.iter().chain(&branch.otherwise).any(|item| self.ends_line(item))
            }
            Item::Literal(_) | Item::Require(_) | Item::Do(_) => false,
        }
    }

    /// Fixed text: one or more tokens, with one space between.
    pub(super) fn literal(&mut self) -> Parsed<String> {
        let token = self.expect_class(Class::String, "a word in double quotes")?;
        let text = token.unquoted();
        let is_token = |word: &str| !word.is_empty() && crate::printable(word.as_bytes()) == word;
        if !text.split(' ').all(is_token) {
            let message = format!(
                "expected visible words with one space between, found {}",
                token.describe()
            );
            return Err(SpecError::new(token.span(), message));
        }
        Ok(text)
    }
}

pub(super) fn takes_line_end(kind: &Kind) -> bool {
    kind.may_be_empty() || matches!(kind, Kind::Text { pattern, .. } if pattern.has_space())
}
