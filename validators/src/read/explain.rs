//! Builds the fault once reading has failed.

use std::ops::Range;

use super::scanner::Expected;
use super::tokens::{self, Misspelling};
use super::{Reader, Wanted, Watch, blanks};
use crate::eval::Place;
use crate::ir::{Bounds, FieldId, Kind, Pattern, Requirement, Undefined};
use crate::text::{BOM, characters, quoted, utf16_order};
use crate::{Cause, Fault, Location};

/// What is wrong with a value: the cause, its bytes from the scanner's place, and a description.
type Wrong = (Cause, Range<usize>, String);

impl Reader<'_> {
    #[cold]
    pub(super) fn unexpected(&self, wanted_next: Expected) -> Box<Fault> {
        let (bytes, offset) = (self.scanner.bytes(), self.scanner.offset());
        let (place, name) = match self.wanted {
            Wanted::Nothing => (None, None),
            Wanted::Field(place) => (Some(place), Some(self.name(place))),
            Wanted::Literal(word) => (None, Some(quoted(word.as_bytes()))),
        };
        let expected = match (wanted_next, &name) {
            (Expected::FileEnd, _) => "the end of the file".into(),
            (_, None) => "an empty line".into(),
            (Expected::Space, Some(name)) => format!("one space before {name}"),
            (Expected::Value, Some(name)) => name.clone(),
            (Expected::LineEnd, Some(name)) => format!("LF right after {name}"),
        };
        if let Some((cause, span)) = whitespace_fault(bytes, offset, wanted_next) {
            return self.cosmetic(cause, span, place, &expected);
        }

        let next = blanks::skip_spaces(bytes, offset);
        let ends_value = matches!(wanted_next, Expected::LineEnd | Expected::FileEnd);
        let (cause, span, found) = match place {
            _ if next == bytes.len() => (Cause::MissingData, 0..0, "the end of the file".into()),
            _ if blanks::at_line_end(bytes, next) => {
                (Cause::MissingData, 0..0, "the end of the line".into())
            }
            Some(place) if !ends_value => self.wrong_value(place.field),
            _ => {
                let token = blanks::token(&bytes[next..]);
                let cause = if ends_value { Cause::ExtraData } else { Cause::Malformed };
                (cause, next - offset..next - offset + token.len(), quoted(token))
            }
        };
        let expected = match (name, place) {
            (Some(name), _) if ends_value => format!("expected the end of the line after {name}"),
            (Some(name), Some(place)) => {
                format!("{name}: expected {}", self.expectation(place.field))
            }
            (Some(literal), None) => format!("expected {literal}"),
            (None, _) => format!("expected {expected}"),
        };
        self.fault(
            offset + span.start..offset + span.end,
            cause,
            place,
            format!("{expected}, found {found}"),
        )
    }

    fn cosmetic(
        &self,
        cause: Cause,
        span: Range<usize>,
        place: Option<Place>,
        expected: &str,
    ) -> Box<Fault> {
        let as_written = quoted(&self.scanner.bytes()[span.clone()]);
        let (expected, found) = match cause {
            Cause::Utf16 => ("plain ASCII or UTF-8", "two bytes for each character"),
            Cause::Bom => ("plain ASCII or UTF-8", &*as_written),
            Cause::BlankLine => (expected, "a line with nothing on it"),
            Cause::MissingFinalNewline => (expected, "the end of the file"),
            _ => (expected, &*as_written),
        };
        let what = cause.cosmetic_name().unwrap_or_default();
        self.fault(span, cause, place, format!("{what}: expected {expected}, found {found}"))
    }

    fn wrong_value(&self, field: FieldId) -> Wrong {
        let (rest, kind) = (self.scanner.rest(), &self.spec.field(field).kind);
        let is_padded =
            self.spec.field(field).spelling.as_ref().is_some_and(|it| it.digits.is_some());
        let token = match (kind, self.scanner.refused()) {
            (Kind::Char(_), _) => &rest[..blanks::char_length(rest)],
            (Kind::Text { number: Some(_), .. }, token) if tokens::parts(token).is_ok() => token,
            (Kind::Text { pattern, .. }, _) if pattern.has_space() => {
                return wrong_text(pattern, blanks::rest_of_line(rest));
            }
            (Kind::Text { pattern, .. }, token) => return wrong_text(pattern, token),
            (_, token) => token,
        };
        let (cause, remark) = match (kind, tokens::parts(token)) {
            (Kind::Char(_) | Kind::Word(_), _)
            | (Kind::Real { .. }, Ok(_))
            | (_, Ok((_, _, []))) => (Cause::OutOfRange, ""),
            (_, Err(Misspelling::LeadingZero)) if is_padded => (Cause::OutOfRange, ""),
            (_, Err(Misspelling::PlusSign)) => (Cause::Malformed, ", which has a plus sign"),
            (_, Err(Misspelling::LeadingZero)) => (Cause::Malformed, ", which has a leading zero"),
            (_, Err(Misspelling::NegativeZero)) => (Cause::Malformed, ", which is a negative zero"),
            _ => (Cause::Malformed, ""),
        };
        (cause, 0..token.len(), format!("{}{remark}", quoted(token)))
    }

    fn expectation(&self, field: FieldId) -> String {
        match &self.spec.field(field).kind {
            Kind::Int(bounds) => {
                let digits = self.spec.field(field).spelling.as_ref().and_then(|it| it.digits);
                let digits = digits.map(|digits| format!(" with {digits} digits"));
                format!("an integer in {}{}", self.range(bounds), digits.unwrap_or_default())
            }
            Kind::Word(choices) => format!("one of {}", choices.join(", ")),
            Kind::Char(alphabet) => format!("one of {}", self.spec.text(&alphabet.span)),
            Kind::Real { range, decimals } => {
                format!("a real in {} with {} decimals", self.range(range), self.range(decimals))
            }
            Kind::Big { span, .. } => format!("an integer in {}", self.spec.text(span)),
            Kind::Text { pattern, length, number } => {
                let number =
                    number.as_ref().map(|it| format!("an integer in {} or ", self.range(it)));
                let length =
                    length.as_ref().map(|length| format!(", of length {}", self.range(length)));
                format!(
                    "{}{}{}",
                    number.unwrap_or_default(),
                    pattern.wording(self.spec),
                    length.unwrap_or_default()
                )
            }
        }
    }

    /// As the spec writes it, and then as it comes out.
    fn range(&self, bounds: &Bounds) -> String {
        let written = self.spec.text(&bounds.span());
        let values = match (self.scope.real(&bounds.low), self.scope.real(&bounds.high)) {
            (Ok(value), _) if bounds.low.span == bounds.high.span => value.to_string(),
            (Ok(low), Ok(high)) => format!("{low}..{high}"),
            _ => return written,
        };
        if values == written { written } else { format!("{written} = {values}") }
    }

    /// A loop that runs until its end has gone on too long, or has ended too soon.
    #[cold]
    pub(super) fn miscounted(&self, field: FieldId, done: usize, more: bool) -> Box<Fault> {
        let (bytes, offset) = (self.scanner.bytes(), self.scanner.offset());
        let at = blanks::skip_spaces(bytes, offset);
        let (cause, found) = match more {
            true if at == bytes.len() => {
                (Cause::MissingData, format!("the end of the file after {done}, with no sentinel"))
            }
            true => (Cause::ExtraData, format!("no end after {done}")),
            false => (Cause::MissingData, format!("the end after {done}")),
        };
        let place = Place::whole(field);
        let range = self.range(self.spec.field(field).kind.bounds()[0]);
        let message = format!("{}: expected a count in {range}, found {found}", self.name(place));
        self.fault(at..at + blanks::token(&bytes[at..]).len(), cause, Some(place), message)
    }

    #[cold]
    pub(super) fn unmet(&self, requirement: &Requirement) -> Box<Fault> {
        let (condition, witness) = self.scope.explain(&requirement.condition);
        let element = witness.place.filter(|place| place.indices[0].is_some());
        let at = element.map(|place| format!(" at {}", self.name(place))).unwrap_or_default();
        let message = requirement.message.as_deref().unwrap_or("a requirement is not met");
        let message = format!(
            "{message}: expected {}, found {}{at}",
            self.spec.text(&condition.span),
            witness.found
        );
        self.blame(witness.place, Cause::Requirement, message)
    }

    #[cold]
    pub(super) fn undefined(&self, undefined: &Undefined) -> Box<Fault> {
        let expression = self.spec.text(&undefined.span);
        let message = format!("for this input, the spec's `{expression}` {}", undefined.reason);
        let (cause, message) = match undefined.is_limit {
            true => (Cause::Undecided, format!("{}{message}", Fault::NOT_DECIDED)),
            false => (Cause::Undefined, message),
        };
        self.blame(undefined.field.map(Place::whole), cause, message)
    }

    /// A fault in a value that was read earlier. No offsets are kept, so the input is read again,
    /// token by token and watching for that value, until it fails here once more.
    fn blame(&self, place: Option<Place>, cause: Cause, message: String) -> Box<Fault> {
        if let (Some(place), None) = (place, &self.watch) {
            let watch = Some(Watch { place, seen: None });
            if let Err(fault) =
                (Reader { level: None, watch, ..Reader::new(self.spec, self.scanner.rewound()) })
                    .input()
            {
                return fault;
            }
        }
        let here = self.scanner.offset();
        self.fault(
            self.watch.as_ref().and_then(|watch| watch.seen.clone()).unwrap_or(here..here),
            cause,
            place,
            message,
        )
    }

    fn name(&self, place: Place) -> String {
        let indices = place.indices.iter().flatten().map(|index| format!("[{}]", index + 1));
        self.spec.field(place.field).name.clone() + &indices.collect::<String>()
    }

    fn fault(
        &self,
        span: Range<usize>,
        cause: Cause,
        place: Option<Place>,
        mut message: String,
    ) -> Box<Fault> {
        let round = |(round, total): &(usize, Option<usize>)| match total {
            Some(total) => format!("{} of {total}", round + 1),
            None => (round + 1).to_string(),
        };
        if !self.rounds.is_empty() {
            message += &format!(
                " (in repeat {})",
                self.rounds.iter().map(round).collect::<Vec<_>>().join(", ")
            );
        }
        let location = Location::of(self.scanner.bytes(), span);
        Box::new(Fault { cause, location, field: place.map(|place| self.name(place)), message })
    }
}

fn wrong_text(pattern: &Pattern, text: &[u8]) -> Wrong {
    match pattern.mismatch(text) {
        Some(at) if at < text.len() => {
            let span = at..at + blanks::char_length(&text[at..]);
            (
                Cause::Malformed,
                span.clone(),
                format!("{} as character {}", quoted(&text[span]), characters(&text[..at]) + 1),
            )
        }
        Some(_) => {
            (Cause::Malformed, 0..text.len(), format!("{}, which ends too soon", quoted(text)))
        }
        None => (Cause::OutOfRange, 0..text.len(), format!("one of length {}", characters(text))),
    }
}

/// The fault of whitespace or encoding that stopped the scanner at `offset`, if that is what did.
fn whitespace_fault(
    bytes: &[u8],
    offset: usize,
    wanted_next: Expected,
) -> Option<(Cause, Range<usize>)> {
    if utf16_order(bytes).is_some() {
        return Some((Cause::Utf16, 0..2));
    }
    if bytes.starts_with(BOM) {
        return Some((Cause::Bom, 0..BOM.len()));
    }
    if offset == bytes.len() {
        let unfinished = wanted_next == Expected::LineEnd && !bytes.ends_with(b"\n");
        return unfinished.then_some((Cause::MissingFinalNewline, offset..offset));
    }
    let (length, named) = blanks::blank(&bytes[offset..])?;
    let previous = offset.checked_sub(1).map(|before| bytes[before]);
    let starts_line = matches!(previous, None | Some(b'\n'));
    let spaces_end = blanks::skip_spaces(bytes, offset);
    let ends_line = blanks::at_line_end(bytes, spaces_end);
    let cause = match (wanted_next, starts_line, ends_line) {
        (Expected::LineEnd, _, true) => named.unwrap_or(Cause::TrailingSpace),
        (_, true, true) => return Some((Cause::BlankLine, offset..spaces_end)),
        // The line has too few values or too many, which is no whitespace fault.
        (_, false, true) | (Expected::LineEnd | Expected::FileEnd, _, false) => return None,
        (_, true, false) => named.unwrap_or(Cause::LeadingSpace),
        (Expected::Space, ..) => named?,
        (Expected::Value, ..) if previous == Some(b' ') => named.unwrap_or(Cause::ExtraSpace),
        // A blank inside a row of characters stands where a cell should.
        (Expected::Value, ..) => return None,
    };
    Some((cause, offset..if named.is_some() { offset + length } else { spaces_end }))
}
