//! Parses how values stand in a line: signs joined with `~`, `digits` and `separated`.

use super::SpecError;
use super::items::takes_line_end;
use super::lexer::Class;
use super::parser::{Parsed, Parser};
use crate::ir::{Count, End, FieldId, Item, Kind, Layout, Spelling, Type};

/// So many still fit 64 bits.
const MAX_DIGITS: i128 = 18;

impl Parser<'_> {
    /// One field, or fields and signs with `~` between, as in `h: 0..23 ~ ":" ~ m: 0..59`.
    pub(super) fn joined_fields(&mut self, layout: Layout) -> Parsed<Vec<FieldId>> {
        let start = self.peek().start;
        let (mut fields, mut before) = (Vec::new(), String::new());
        let mut parts = 0;
        while parts == 0 || self.eat("~") {
            self.skip_newlines();
            parts += 1;
            if self.peek().class == Class::String {
                let sign = self.sign()?;
                match fields.last() {
                    Some(&last) => self.spelling(last).after += &sign,
                    None => before += &sign,
                }
                continue;
            }
            let name = self.expect_class(Class::Word, "a field such as `n: 1..100`")?;
            self.expect(":")?;
            let field = self.field(name, layout)?;
            if parts > 1 {
                self.spelling(field).is_attached = !fields.is_empty();
                self.spelling(field).before = std::mem::take(&mut before);
            }
            fields.push(field);
        }
        let error = |message| Err(SpecError::new(self.span_from(start), message));
        if fields.is_empty() {
            return error("expected a field among what `~` joins, found only signs");
        } else if parts > 1 && fields.iter().any(|id| takes_line_end(&self.fields[id.0].kind)) {
            return error(
                "expected `~` between tokens, found a string that may be empty or have spaces",
            );
        } else if parts > 1 {
            // Even without a sign of its own, it must end where its kind does.
            self.spelling(fields[0]);
        }
        Ok(fields)
    }

    /// `digits 2` after an integer's range.
    pub(super) fn digits(&mut self, field: FieldId) -> Parsed<()> {
        let start = self.peek().start;
        if !self.eat("digits") {
            return Ok(());
        }
        let digits = self.typed(Type::INT)?.constant().filter(|it| (1..=MAX_DIGITS).contains(it));
        let error = |message| Err(SpecError::new(self.span_from(start), message));
        let (Some(digits), Kind::Int(range)) = (digits, &self.fields[field.0].kind) else {
            return error(format!("expected 1 to {MAX_DIGITS} digits, after an integer's range"));
        };
        let most = 10i128.pow(digits as u32) - 1;
        let ends = [range.low.constant(), range.high.constant()];
        if let Some(end) = ends.into_iter().flatten().find(|end| !(0..=most).contains(end)) {
            return error(format!("expected a range within 0..{most} for so many, found {end}"));
        }
        self.spelling(field).digits = Some(digits as usize);
        Ok(())
    }

    /// `separated ","` after an array.
    pub(super) fn separator(&mut self, item: Item) -> Parsed<Item> {
        let start = self.peek().start;
        if let Item::Arrays { count, fields } = &item
            && self.eat("separated")
        {
            let separator = self.sign()?;
            if matches!(count, Count::Until { end: End::Sentinel(_), .. }) {
                let message = "expected a count or `until eol` with `separated`, found a sentinel";
                return Err(SpecError::new(self.span_from(start), message));
            }
            self.spelling(fields[fields.len() - 1]);
            self.spelling(fields[0]).separator = Some(separator);
        }
        Ok(item)
    }

    fn sign(&mut self) -> Parsed<String> {
        let token = self.expect_class(Class::String, "a sign in double quotes")?;
        let sign = token.unquoted();
        if crate::printable(sign.as_bytes()) != sign {
            let message = format!("expected visible signs, found {}", token.describe());
            return Err(SpecError::new(token.span(), message));
        }
        Ok(sign)
    }

    fn spelling(&mut self, field: FieldId) -> &mut Spelling {
        self.fields[field.0].spelling.get_or_insert_default()
    }
}
