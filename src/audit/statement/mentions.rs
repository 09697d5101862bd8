//! The numbers that a text mentions, however they are spelt. Signs are ignored, as `|a| ≤ 10^9`
//! states both ends.

use std::collections::HashSet;

use regex_lite::{Captures, Regex};

const WORDS: &str = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen \
                     fifteen sixteen seventeen eighteen nineteen twenty";
const SCALES: [(&str, i64); 4] = [("hundred", 2), ("thousand", 3), ("million", 6), ("billion", 9)];

/// `digits` times ten to the `exponent`, with no zero at either end of the digits.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Number {
    digits: String,
    exponent: i64,
}

impl Number {
    fn new(decimal: &str, exponent: i64) -> Self {
        let (whole, places) = decimal.split_once('.').unwrap_or((decimal, ""));
        let all = format!("{whole}{places}");
        let zeros = all.len() - all.trim_end_matches('0').len();
        let exponent = exponent + zeros as i64 - places.len() as i64;
        Self { digits: all.trim_matches('0').into(), exponent }
    }

    fn integer(&self) -> Option<i128> {
        self.digits
            .parse::<i128>()
            .ok()?
            .checked_mul(10i128.checked_pow(self.exponent.try_into().ok()?)?)
    }

    fn plus(&self, step: i128) -> Option<Self> {
        match self.integer() {
            Some(value) => Some(Self::new(&value.checked_add(step)?.to_string(), 0)),
            None if self.digits == "1" && step == -1 && (1..=1 << 20).contains(&self.exponent) => {
                Some(Self::nines(self.exponent))
            }
            None => None,
        }
    }

    /// `10^count - 1`, for a count that no integer type holds. It is kept short.
    fn nines(count: i64) -> Self {
        Self { digits: "nines".into(), exponent: count }
    }
}

/// An upper bound that a text gives a name, as in `n, m ≤ 10^5` or "the sum of n is at most 500".
pub(super) struct Claim {
    /// In small letters.
    pub(super) name: String,
    pub(super) most: i128,
    /// Whether it is spelt as constraints are: with a lower bound, or for a sum.
    pub(super) is_constraint: bool,
}

pub(super) struct Mentions {
    numbers: HashSet<Number>,
    pub(super) claims: Vec<Claim>,
}

impl Mentions {
    pub(super) fn of(text: &str) -> Self {
        let text = normalised(text);
        let pattern = regex(
            r"(?x) (?<less> < \s* )? (?<name> [a-z_] )?
            (?: (?: (?<factor> \d+ (?:\.\d+)? ) \s* [*x] \s* )?
                (?<base> \d+ ) \s* \^ \s* \(? (?<power> -?\d{1,7} ) \)?
                (?: \s* (?<step> [+-] \s* \d{1,6} ) \b )?
              | (?<mantissa> \d+ (?:\.\d+)? ) e (?<scale> [+-]?\d{1,7} ) (?: \s* (?<step2> [+-] \s* \d ) \b )?
              | (?<grouped> \d{1,3} (?: [,._'\x20] \d{3} \b | _ \d{3} )+ ) (?<places> \.\d+ )?
              | (?<plain> \d+ (?:\.\d+)? ) (?<words> (?: \s (?: hundred|thousand|million|billion ) ){1,3} )? )",
        );
        let (mut all, mut claims, reader) = (HashSet::new(), Vec::new(), ClaimReader::new());
        for found in pattern.captures_iter(&text).filter(|it| it.name("name").is_none()) {
            let Some(whole) = found.get(0) else { continue };
            let (before, after) = (&text[..whole.start()], text[whole.end()..].trim_start());
            // In `n ≤ 10^5 - 20 points` the dash is no minus.
            let has_points = ["point", "pt", "mark", "%"].iter().any(|it| after.starts_with(it));
            let (numbers, is_strict) = (readings(&found, has_points), found.name("less").is_some());
            if let Some(value) = numbers.first().and_then(Number::integer) {
                claims.extend(reader.claims((before, after), value, is_strict));
            }
            for number in numbers {
                // `x < 2^31` states the bound next to it.
                all.extend(found.name("less").and_then(|_| number.plus(-1)));
                all.extend(after.starts_with('<').then(|| number.plus(1)).flatten());
                all.insert(number);
            }
        }
        Self { numbers: all, claims }
    }

    pub(super) fn has(&self, decimal: &str) -> bool {
        let size = decimal.trim_start_matches('-');
        self.numbers.contains(&Number::new(size, 0))
            || size.bytes().all(|it| it == b'9')
                && self.numbers.contains(&Number::nines(size.len() as i64))
    }
}

/// Patterns for what stands around a number that is a [`Claim`].
struct ClaimReader {
    names: Regex,
    sum: Regex,
    ending: Regex,
}

impl ClaimReader {
    fn new() -> Self {
        let name = r"\|? ?[a-z]\w*(?: ?\[\w+\])* ?\|?";
        Self {
            names: regex(&format!(r"(?:([≤<])|^|[;:(.]|[a-z]{{2}} ) ?((?:{name} ?, ?)*{name}) ?$")),
            sum: regex(
                r"sum of (?:all )?(?:the )?(\w+) [a-z ]*(?:at most|exceeds?|(?:more|greater) than|≤) ?$",
            ),
            ending: regex(r"^(?:$|[;,)]|\.(?:\D|$)|[a-z]{2})"),
        }
    }

    fn claims(&self, (before, after): (&str, &str), value: i128, is_strict: bool) -> Vec<Claim> {
        let before =
            before[before.ceil_char_boundary(before.len().saturating_sub(100))..].trim_end();
        let is_bound =
            ["≤", "most", "exceed", "exceeds", "than"].iter().any(|it| before.ends_with(it));
        if !(is_strict || is_bound) || !self.ending.is_match(after) {
            return Vec::new();
        }
        let claim = |name: &str, is_constraint| {
            let name =
                name.trim_matches([' ', '|']).split([' ', '[', '_']).next().unwrap_or_default();
            Claim { name: name.into(), most: value - i128::from(is_strict), is_constraint }
        };
        let left = if is_strict { Some(before) } else { before.strip_suffix('≤') };
        match (self.sum.captures(before), left.and_then(|it| self.names.captures(it))) {
            (Some(sum), _) => vec![claim(&sum[1], true)],
            (_, Some(found)) => {
                found[2].split(',').map(|it| claim(it, found.get(1).is_some())).collect()
            }
            _ => Vec::new(),
        }
    }
}

/// Without the zeros that end a fraction.
pub(super) fn trimmed(decimal: &str) -> &str {
    if decimal.contains('.') {
        decimal.trim_end_matches('0').trim_end_matches('.')
    } else {
        decimal
    }
}

fn readings(found: &Captures<'_>, has_no_step: bool) -> Vec<Number> {
    let part = |name| found.name(name).map(|it| it.as_str());
    let integer = |name| part(name)?.replace(char::is_whitespace, "").parse::<i64>().ok();
    if let Some(grouped) = part("grouped") {
        let groups = Vec::from_iter(grouped.split(|it: char| !it.is_ascii_digit()));
        let mut all = vec![Number::new(&(groups.concat() + part("places").unwrap_or("")), 0)];
        // `[100,200]` is a list as well, and `0.001` a fraction.
        if groups.iter().skip(1).all(|group| !group.starts_with('0')) {
            all.extend(groups.iter().map(|group| Number::new(group, 0)));
        }
        // So is `[1,100 000]`.
        if grouped.contains(',') && grouped.contains([' ', '_', '\'']) {
            let digits = |part: &str| part.replace(|it: char| !it.is_ascii_digit(), "");
            all.extend(grouped.split(',').map(|part| Number::new(&digits(part), 0)));
        }
        if groups.len() == 2 && grouped.contains('.') {
            all.push(Number::new(grouped, 0));
        }
        return all;
    }
    let factor = part("factor").unwrap_or("1");
    let number = match (part("plain"), part("mantissa"), part("base")) {
        (Some(plain), ..) => {
            let scales =
                SCALES.iter().filter(|it| part("words").is_some_and(|words| words.contains(it.0)));
            Some(Number::new(plain, scales.map(|it| it.1).sum()))
        }
        (_, Some(mantissa), _) => integer("scale").map(|scale| Number::new(mantissa, scale)),
        (.., Some("10")) => integer("power").map(|power| Number::new(factor, power)),
        _ => integer("base").zip(integer("power")).and_then(|(base, power)| {
            let value = i128::from(base).checked_pow(power.try_into().ok()?)?;
            Some(Number::new(&value.checked_mul(factor.parse().ok()?)?.to_string(), 0))
        }),
    };
    match integer("step").or(integer("step2")).filter(|_| !has_no_step) {
        Some(step) => number.and_then(|it| it.plus(step.into())).into_iter().collect(),
        None => number.into_iter().collect(),
    }
}

/// In small letters and digits, with `*` for a product, `^` for a power, and `≤` or `<`.
fn normalised(text: &str) -> String {
    const RAISED: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻";
    let (mut plain, mut is_raised) = (String::new(), false);
    for symbol in text.to_lowercase().chars() {
        let raised = RAISED.chars().zip("0123456789-".chars()).find(|it| it.0 == symbol);
        if raised.is_some() && !is_raised {
            plain.push('^');
        }
        is_raised = raised.is_some();
        plain.push(match symbol {
            '·' | '×' | '⋅' | '∙' | '∗' => '*',
            '−' | '–' => '-',
            '~' => ' ',
            _ if symbol.is_whitespace() => ' ',
            _ => raised.map_or(symbol, |it| it.1),
        });
    }
    let rules = [
        (r"\\(cdot|times|ast)", "*"),
        (r"(\d)x(\d)", "$1 * $2"),
        (r"\\(thinspace|nobreakspace) ?", " "),
        (r"(?:<=|⩽|\\le(?:qslant|q)?)([^a-z])", " ≤ $1"),
        (r"\\lt\b|(less|fewer|smaller) than|\bbelow", "<"),
        (r"<=|\\[a-z]+|\\\\", " ; "),
        (r"\{,\}", ","),
        (r"\\[,;:! ]", " "),
        (r"(\d)\*\*(\d)", "$1^$2"),
        (r"\b(a) (hundred|thousand|million|billion)", "1 $2"),
        (r"\^\s*\{\s*\{?(-?\d+)\}?\s*\}", "^$1 "),
        (r"_\{", "_"),
        (r"[{}$]| +", " "),
        (r" +", " "),
    ];
    let digits = |word: &Captures<'_>| match (1..).zip(WORDS.split(' ')).find(|it| it.1 == &word[0])
    {
        Some((value, _)) => format!("{value}"),
        None => word[0].into(),
    };
    let plain = regex(r"[a-z]+").replace_all(&plain, digits).into_owned();
    rules.iter().fold(plain, |text, (from, to)| regex(from).replace_all(&text, *to).into_owned())
}

pub(super) fn of_latex(latex: &str) -> String {
    regex(r"(?m)(^|[^\\])%.*").replace_all(latex, "$1").into_owned()
}

pub(super) fn of_html(html: &str) -> String {
    let rules = [
        (r#"(?is)<!--.*?-->|<style.*?</style>|<table class="sample">.*?</table>"#, " "),
        (r"(?i)<msup>\s*<mn>(\d+)</mn>|<sup\b[^>]*>", "$1^"),
        (r"(?i)</(p|td|th|li|div|h\d)>", " ; "),
        (r"</?[a-zA-Z][^<>]*>", " "),
    ];
    let text = rules
        .iter()
        .fold(html.to_owned(), |text, (from, to)| regex(from).replace_all(&text, *to).into_owned());
    // Markdown has the same entities as HTML.
    let entity = |found: &Captures<'_>| {
        let text = pulldown_cmark::Parser::new(&found[0]).find_map(|event| match event {
            pulldown_cmark::Event::Text(text) => Some(text.to_string()),
            _ => None,
        });
        text.unwrap_or(" ".into())
    };
    regex(r"&#?\w+;").replace_all(&text, entity).into_owned()
}

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is sound")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_usual_spelling_counts_and_its_parts_do_not() {
        let spellings = r"200000|200,000|200\,000|200 000|200{,}000|200_000|200.000|2\cdot 10^5|2\cdot10^{5}|2·10^5|2×10⁵|2 \times 10^5|2*10**5|2x10^5|2e5|2E+5|0.2 million|{2 \cdot 10^{5}}";
        for spelling in spellings.split('|') {
            let mentions = Mentions::of(&format!(r"$1 \le n \le{spelling}$."));
            assert!(mentions.has("200000"), "{spelling}");
            assert!(!mentions.has("100000") && !mentions.has("2000000"), "{spelling}");
        }
        for (text, bound) in [
            ("10^{9}", "-1000000000"),
            ("2^{31}-1", "2147483647"),
            ("x < 2^{31}", "2147483647"),
            ("1,000,000,000", "1000000000"),
            ("1e9+7", "1000000007"),
            ("10^{-6}", "0.000001"),
            ("0.001", "0.0010"),
            ("[100,200]", "200"),
            ("exactly two", "2"),
            ("one hundred thousand", "100000"),
            ("two million", "2000000"),
            (r"[1,100\,000]", "100000"),
            (r"200\thinspace000", "200000"),
            ("300x500", "500"),
            ("n ≤ 10^5 – 20 points", "100000"),
            ("x < 10^{100}", &"9".repeat(100)),
            (&of_html("n &le; 2&middot;10<sup>5</sup>"), "200000"),
            (&of_html("<mn>2</mn><mo>·</mo><msup><mn>10</mn><mn>5</mn></msup>"), "200000"),
        ] {
            assert!(Mentions::of(text).has(bound), "{text}");
        }
        for (text, bound) in [
            ("modulo 10^9+7", "1000000000"),
            ("x <= 2^31", "2147483647"),
            ("a_{100}", "100"),
            (&of_latex("% 500"), "500"),
        ] {
            assert!(!Mentions::of(text).has(bound), "{text}");
        }
    }
}
