//! Spells a number, given in plain decimal digits, as a statement would.

/// As LaTeX: `1000`, `50\,000`, `2 \cdot 10^{5}`, `10^{9} + 7`, `2^{31} - 1`.
pub(super) fn in_formula(number: &str) -> String {
    let (sign, size) = number.split_at(number.starts_with('-').into());
    let near = sign.is_empty().then(|| near_power(size)).flatten();
    format!("{sign}{}", power(size, 5).or(near).unwrap_or_else(|| grouped(size, "\\,")))
}

/// As Markdown: `200,000`, and a formula where there would be too many zeros to count.
pub(super) fn in_text(number: &str) -> String {
    let (sign, size) = number.split_at(number.starts_with('-').into());
    match power(size, 7).is_some() || near_power(size).is_some() || !sign.is_empty() {
        true => format!("${}$", in_formula(number)),
        false => grouped(size, ","),
    }
}

/// For the place between two parts of a formula, where it must stay one operand.
pub(super) fn operand(before: &str, number: &str, after: &str) -> String {
    let (before, after, spelt) = (before.trim_end(), after.trim_start(), in_formula(number));
    let has_operator = spelt.contains(' ') || spelt.starts_with('-');
    let is_bound = after.starts_with(['^', '!']) && (has_operator || spelt.contains('^'))
        || ["/", "\\div", "mod", "\\%"].iter().any(|end| before.ends_with(end)) && has_operator;
    // Side by side, two numbers would read as one.
    let times = if before.ends_with(|it: char| it.is_ascii_digit()) { "\\cdot " } else { "" };
    // A sum would fall apart beside a minus or a product, so its digits are written out.
    let is_alone = ["$", "=", "<", "{", "(", ",", "\\le", "\\leq", "\\bmod", "\\pmod"]
        .iter()
        .any(|end| before.ends_with(end))
        && ["$", "=", "<", "}", ")", ",", ".", "\\le"].iter().any(|start| after.starts_with(start));
    match (spelt.contains(" + ") || spelt.contains(" - ")) && !is_alone {
        true => format!("{times}{{{}}}", grouped(number, "\\,")),
        false if is_bound => format!("{times}{{({spelt})}}"),
        false => format!("{times}{{{spelt}}}"),
    }
}

/// A digit times a power of ten whose exponent is at least `least` in size.
fn power(size: &str, least: usize) -> Option<String> {
    let (digit, sign, exponent) = match size.strip_prefix("0.") {
        Some(places) => (places.trim_start_matches('0'), "-", places.len()),
        None => (size.trim_end_matches('0'), "", size.len().checked_sub(1)?),
    };
    let factor = if digit == "1" { String::new() } else { format!("{digit} \\cdot ") };
    (digit.len() == 1 && exponent >= least).then(|| format!("{factor}10^{{{sign}{exponent}}}"))
}

fn near_power(size: &str) -> Option<String> {
    if size.len() > 8 && size.bytes().all(|digit| digit == b'9') {
        return Some(format!("10^{{{}}} - 1", size.len()));
    }
    let value = size.parse::<u128>().ok().filter(|value| (1 << 29..u128::MAX).contains(value))?;
    let (tens, rest) = (value.ilog10(), value - 10u128.pow(value.ilog10()));
    match () {
        () if value.is_power_of_two() => Some(format!("2^{{{}}}", value.ilog2())),
        () if (value + 1).is_power_of_two() => Some(format!("2^{{{}}} - 1", value.ilog2() + 1)),
        () => (1..10).contains(&rest).then(|| format!("10^{{{tens}}} + {rest}")),
    }
}

/// With `separator` between the thousands, from five digits on.
fn grouped(size: &str, separator: &str) -> String {
    let whole = size.find('.').unwrap_or(size.len());
    let digit = |(at, digit): (usize, char)| {
        let starts_group = whole > 4 && (1..whole).contains(&at) && (whole - at).is_multiple_of(3);
        format!("{}{digit}", if starts_group { separator } else { "" })
    };
    size.char_indices().map(digit).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_spelt_as_readers_expect() {
        for (number, text, formula) in [
            ("0", "0", "0"),
            ("1000", "1000", "1000"),
            ("200000", "200,000", r"2 \cdot 10^{5}"),
            ("998244353", "998,244,353", r"998\,244\,353"),
            ("-1000000000", "$-10^{9}$", "-10^{9}"),
            ("1000000007", "$10^{9} + 7$", "10^{9} + 7"),
            ("2147483647", "$2^{31} - 1$", "2^{31} - 1"),
            ("-2147483647", r"$-2\,147\,483\,647$", r"-2\,147\,483\,647"),
            ("0.000001", "0.000001", "10^{-6}"),
            ("12345.5", "12,345.5", r"12\,345.5"),
        ] {
            assert_eq!((&*in_text(number), &*in_formula(number)), (text, formula));
        }
    }

    #[test]
    fn a_number_keeps_its_value_beside_operators() {
        assert_eq!(operand("$", "200000", "^2$"), r"{(2 \cdot 10^{5})}");
        assert_eq!(operand("$2", "100000", "$"), r"\cdot {10^{5}}");
        assert_eq!(operand(r"$x \bmod ", "200000", "$"), r"{(2 \cdot 10^{5})}");
        assert_eq!(operand("$-", "1000000007", "$"), r"{1\,000\,000\,007}");
        assert_eq!(operand(r"$x \le ", "2147483647", "$"), "{2^{31} - 1}");
    }
}
