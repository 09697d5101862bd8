//! Corrupts the text of a valid input in one place.

use std::ops::Range;

use caseforge_validators::Spec;
use caseforge_validators::ir::{Field, Kind};

use super::{Flaw, InvalidInput, beyond};

/// How many lines at each end of an input, and tokens at the start of each, are searched for fields.
const SEARCHED: usize = 40;

fn spliced(text: &[u8], span: Range<usize>, new: impl AsRef<[u8]>) -> Vec<u8> {
    [&text[..span.start], new.as_ref(), &text[span.end..]].concat()
}

/// Faults of whitespace, and missing and extra data. They need no spec, and some formats allow some.
pub fn damaged(valid: &[u8]) -> Vec<InvalidInput> {
    let Some(body) = valid.strip_suffix(b"\n") else { return Vec::new() };
    let after = |byte: u8| body.iter().rposition(|&it| it == byte).map(|at| at + 1);
    let (end, last_line) = (body.len(), after(b'\n').unwrap_or(0));
    let first_end = body.iter().position(|&byte| byte == b'\n').unwrap_or(end);
    let insert = |at: usize, new: &str| Some(spliced(valid, at..at, new));
    let space = |new: &str| after(b' ').map(|at| spliced(valid, at - 1..at, new));
    let last_token = after(b' ').filter(|&at| at > last_line);
    let crlf = valid.split(|&byte| byte == b'\n').collect::<Vec<_>>().join(&b"\r\n"[..]);
    let amounts = [
        ("an empty file", Some(Vec::new())),
        ("the last line missing", Some(valid[..last_line].into())),
        ("the last token missing", last_token.map(|at| spliced(valid, at - 1..end, ""))),
        ("an extra token on the first line", insert(first_end, " 1")),
        ("an extra token on the last line", insert(end, " 1")),
        ("the last line twice", Some([valid, &valid[last_line..]].concat())),
    ];
    let blanks = [
        ("no final newline", Some(body.into())),
        ("an empty line at the end", insert(end, "\n")),
        ("an empty line after the first", insert(first_end, "\n")),
        ("a leading space", insert(0, " ")),
        ("a trailing space on the first line", insert(first_end, " ")),
        ("a trailing space on the last line", insert(end, " ")),
        ("two spaces for one", space("  ")),
        ("a tab for a space", space("\t")),
        ("a line break for a space", space("\n")),
        ("CRLF line ends", Some(crlf)),
        ("a byte order mark", insert(0, "\u{feff}")),
    ];
    let all = (amounts.map(|edit| (Flaw::Amount, edit)).into_iter())
        .chain(blanks.map(|edit| (Flaw::Whitespace, edit)));
    all.filter_map(|(flaw, (about, bytes))| {
        Some(InvalidInput { flaw, about: about.into(), bytes: bytes? })
    })
    .collect()
}

/// Wrong tokens in place of each field's first one.
pub(super) fn of_tokens(spec: &Spec, bases: &[Vec<u8>]) -> Vec<InvalidInput> {
    let mut pending: Vec<_> = spec.fields().iter().collect();
    let mut found = Vec::new();
    for base in bases {
        for span in tokens(base).into_iter().flat_map(|token| parts(spec, base, token)) {
            if pending.is_empty() {
                return found;
            }
            // The reader tells whose token this is, when it refuses it.
            let owner = blamed(spec, &spliced(base, span.start..span.start + 1, "\u{7f}"));
            let token = String::from_utf8_lossy(&base[span.clone()]);
            for field in pending.extract_if(.., |field| owner.as_ref() == Some(&field.name)) {
                for (flaw, about, new) in replacements(field, &token) {
                    let bytes = spliced(base, span.clone(), new);
                    if blamed(spec, &bytes) == owner {
                        found.push(InvalidInput { flaw, about, bytes });
                    }
                }
            }
        }
    }
    found
}

/// A token or, where signs join fields as in `09:30`, its runs of letters and digits.
fn parts(spec: &Spec, text: &[u8], token: Range<usize>) -> Vec<Range<usize>> {
    if spec.fields().iter().all(|field| field.spelling.is_none()) {
        return vec![token];
    }
    let is_sign = |byte: &u8| byte.is_ascii_punctuation();
    let mut next = token.start;
    let runs = text[token].split(is_sign).map(|run| {
        next += run.len() + 1;
        next - run.len() - 1..next - 1
    });
    runs.filter(|run| !run.is_empty()).take(SEARCHED).collect()
}

/// The name of the field for which the spec refuses an input.
fn blamed(spec: &Spec, bytes: &[u8]) -> Option<String> {
    Some(spec.read(bytes).err()?.field?.split('[').next()?.into())
}

fn tokens(text: &[u8]) -> Vec<Range<usize>> {
    let pieces = |span: Range<usize>, separator: u8| {
        let mut next = span.start;
        text[span].split(move |&byte| byte == separator).map(move |piece| {
            next += piece.len() + 1;
            next - piece.len() - 1..next - 1
        })
    };
    let mut lines: Vec<_> = pieces(0..text.len(), b'\n').collect();
    if lines.len() > 2 * SEARCHED {
        lines.drain(SEARCHED..lines.len() - SEARCHED);
    }
    let tokens = lines.into_iter().flat_map(|line| pieces(line, b' ').take(SEARCHED));
    tokens.filter(|token| !token.is_empty()).collect()
}

fn replacements(field: &Field, token: &str) -> Vec<(Flaw, String, String)> {
    let name = &field.name;
    let (sign, digits) = token.split_at(usize::from(token.starts_with('-')));
    let whole = digits.split('.').next().unwrap_or_default();
    let misspelt = |how: &str, new: String| (Flaw::Spelling, format!("{name} {how}"), new);
    let outside = |end: usize, new: String| (Flaw::Range, beyond(name, end), new);
    let (first, rest) = token.split_at(token.ceil_char_boundary(1));
    let foreign = |allowed: Vec<u8>| {
        // A neighbour of the alphabet finds a range that is one too wide.
        let near = [1, -1]
            .into_iter()
            .flat_map(|step| allowed.iter().map(move |it| it.saturating_add_signed(step)));
        let letter = (near.chain(b'!'..=b'~'))
            .find(|letter| letter.is_ascii_graphic() && !allowed.contains(letter));
        let new = format!("{}{rest}", letter.map_or('é', char::from));
        (Flaw::Range, format!("{name} with a character outside its alphabet"), new)
    };
    let mut all = match &field.kind {
        Kind::Word(_) => {
            let about = format!("{name} with an unknown word");
            return vec![(Flaw::Range, about, format!("{token}x"))];
        }
        Kind::Text { pattern, .. } => return vec![foreign(pattern.symbols())],
        Kind::Char(alphabet) => {
            let row = |how: &str, new| (Flaw::Amount, format!("{name} with a {how} row"), new);
            let [short, long] = [rest.into(), format!("{first}{token}")];
            return vec![foreign(alphabet.symbols()), row("short", short), row("long", long)];
        }
        Kind::Int(range) => {
            let ends = [(0, range.low.constant(), -1), (1, range.high.constant(), 1)];
            let next = |(end, bound, step): (_, Option<i128>, _)| {
                Some(outside(end, bound?.checked_add(step)?.to_string()))
            };
            let wrapped = token.parse::<i128>().unwrap_or(0) + (1 << 64);
            let wrapped = (Flaw::Range, format!("{name} with 2^64 added"), wrapped.to_string());
            let point = misspelt("with a decimal point", format!("{token}.0"));
            let is_padded = field.spelling.as_ref().is_some_and(|it| it.digits.is_some());
            let short = is_padded.then(|| misspelt("with a digit too few", rest.into()));
            ends.into_iter().filter_map(next).chain([wrapped, point]).chain(short).collect()
        }
        Kind::Big { low, high, .. } => {
            vec![outside(0, stepped(low, false)), outside(1, stepped(high, true))]
        }
        Kind::Real { .. } => vec![
            misspelt("with a bare point", format!("{sign}{whole}.")),
            misspelt("as nan", "nan".into()),
        ],
    };
    all.extend([
        misspelt("with a leading zero", format!("{sign}0{digits}")),
        misspelt("with a plus sign", format!("+{digits}")),
        misspelt(
            "as minus zero",
            format!("-0{}", digits[whole.len()..].replace(|it| it != '.', "0")),
        ),
        misspelt("with an exponent", format!("{token}e0")),
        misspelt("as a word", "x".into()),
    ]);
    all
}

/// A big integer plus or minus one.
fn stepped(number: &[u8], up: bool) -> String {
    let text = String::from_utf8_lossy(number);
    if let Ok(small) = text.parse::<i64>() {
        return (i128::from(small) + if up { 1 } else { -1 }).to_string();
    }
    let (sign, digits) = text.split_at(usize::from(text.starts_with('-')));
    let grows = up == sign.is_empty();
    let (carried, filler) = if grows { ('9', "0") } else { ('0', "9") };
    let padded = format!("0{digits}");
    let kept = padded.trim_end_matches(carried);
    let (head, last) = kept.split_at(kept.len() - 1);
    let last = char::from(if grows { last.as_bytes()[0] + 1 } else { last.as_bytes()[0] - 1 });
    let all = format!("{head}{last}{}", filler.repeat(padded.len() - kept.len()));
    format!("{sign}{}", all.trim_start_matches('0'))
}
