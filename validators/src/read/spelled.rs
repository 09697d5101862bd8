//! Reads values that signs join, as in `09:30` and `(1,2)`.

use super::scanner::{Expected, Scanner};
use super::{Read, Reader, Wanted};
use crate::Value;
use crate::eval::{Evaluated, Place, Scope};
use crate::ir::{Kind, Spelling};

impl<'a> Reader<'a> {
    pub(super) fn spelled(
        &mut self,
        place: Place,
        spelling: &'a Spelling,
        is_later: bool,
    ) -> Read<Value> {
        self.wanted = Wanted::Field(place);
        match &spelling.separator {
            Some(separator) if is_later => self.sign(separator)?,
            _ if spelling.is_attached => {}
            _ => self.scan(Scanner::before_token)?,
        }
        self.sign(&spelling.before)?;
        let (kind, rest) = (&self.spec.field(place.field).kind, self.scanner.rest());
        let value = if let (Some(digits), Kind::Int(bounds)) = (spelling.digits, kind) {
            let (low, high) = self.evaluate(|scope| scope.bounds(bounds))?;
            self.scanner.cut(Some(self::digits(&rest[..digits.min(rest.len())])));
            let padded = |token: &[u8]| {
                let value: i64 = str::from_utf8(token).ok()?.parse().ok()?;
                (token.len() == digits && (low..=high).contains(&value.into())).then_some(value)
            };
            self.scan_value(place, |scanner| scanner.token(padded)).map(Value::Int)?
        } else {
            let length = self.evaluate(|scope| extent(scope, kind, rest))?;
            self.scanner.cut(Some(length));
            if length == 0 {
                return Err(self.unexpected(Expected::Value));
            }
            self.value(place)?
        };
        self.scanner.cut(None);
        self.sign(&spelling.after).map(|()| value)
    }

    fn sign(&mut self, sign: &'a str) -> Read<()> {
        if sign.is_empty() {
            return Ok(());
        }
        self.wanted = Wanted::Literal(sign);
        self.scan(|scanner| scanner.sign(sign.as_bytes()))
    }
}

fn digits(text: &[u8]) -> usize {
    text.iter().take_while(|byte| byte.is_ascii_digit()).count()
}

/// How much of `rest` a value of this kind takes.
fn extent(scope: &Scope<'_>, kind: &Kind, rest: &[u8]) -> Evaluated<usize> {
    let sign = usize::from(rest.starts_with(b"-"));
    let integer = sign + digits(&rest[sign..]);
    Ok(match kind {
        Kind::Real { .. } => match &rest[integer..] {
            [b'.', fraction @ ..] if digits(fraction) > 0 => integer + 1 + digits(fraction),
            _ => integer,
        },
        Kind::Word(words) => {
            let found = words.iter().filter(|word| rest.starts_with(word.as_bytes()));
            found.map(String::len).max().unwrap_or(0)
        }
        Kind::Text { pattern, length, number } => {
            let most = length.as_ref().map_or(Ok(i128::MAX), |length| scope.int(&length.high))?;
            let word = pattern.longest_match(rest, most.clamp(0, rest.len() as i128) as usize);
            if number.is_some() && integer > sign { word.max(integer) } else { word }
        }
        Kind::Int(_) | Kind::Big { .. } | Kind::Char(_) => integer,
    })
}
