//! The compiled programs, against the plain reader.

use super::random::{Case, Grammar, Random};
use super::{Reader, Scanner, spec};
use crate::ir::{Block, Count, FieldId, Item, Kind, MAX_STEPS, Pattern, Scope, Step};
use crate::read::Read;
use crate::read::flat::{Goal, accept};
use crate::testing::levels;
use crate::{Cause, Decimal, Grid, Record, Spec, Value};

/// What the plain reader says without vector code, and whether the programs accept the input.
pub(super) fn compared(spec: &Spec, input: &[u8]) -> (Read<Record>, bool) {
    let plain = Reader { level: None, ..Reader::new(spec, Scanner::strict(input)) }.input();
    let mut is_accepted = true;
    for level in levels() {
        let [record, verdict] =
            [Goal::Record, Goal::Verdict].map(|it| accept(spec, input, it, level));
        assert!(record.is_none() || record.as_ref() == plain.as_ref().ok(), "{record:?} {plain:?}");
        assert!(verdict.is_none() || plain.is_ok(), "{plain:?}");
        is_accepted &= record.is_some() && verdict.is_some();
    }
    (plain, is_accepted)
}

/// The fields and states that every spec starts with, so that most statements compile.
const PREAMBLE: &str = "line n: 0..4, m: 20..40, z[3]: 0..3
state c: int
state bag: multiset = z
state seen: set
state pile: deque
state at: map = z
state names: multiset
state pairs: set = (z, z)\n";

/// Most conditions in it hold for most inputs.
const GRAMMAR: Grammar = &[
    (
        "step",
        "line <fields>;line <fields>, <uses>;lines <count> { <fields> };lines <count> { <fields>, <uses> };\
        lines <count> { <fields>, <uses>, <uses> };lines <count> { <fields>, <uses> }\nrequire <after>;\
        lines <count> { x: <range>, y: <range> };lines <count> { x: <range>, y: <range> }\nrequire <after>;\
        repeat <count> {\nline <fields>\n<uses>\n};repeat <count> {\nline <fields>\n}\nrequire <totals>;\
        repeat <few> {\n<step>\n}\nrequire <totals>;repeat <few> {\n<step>\n<step>\n};\
        repeat <few> { if <bool> { line <fields> } }\nrequire <totals>;if <bool> {\n<step>\n} else { line };\
        grid g[<size>][<size>]: <cell>;grid g[<size>][<size>]: <cell>\nrequire count(g, 1) != 2;\
        <uses>;state q: queue = 1..n\nrequire len(q) == n && sum(q) != 3",
    ),
    (
        "fields",
        "x: <range>;x: <range>, y: <range>;x: 0..9, y: x..9, s: <text>;x: <range>, a[<length>]: <range>;\
        x: 0..3, a[x]: <range>, y: <range>;x: <range>, (a: <range>, b: <kind>)[<length>];\
        w: <word>, if w == \"b\" { x: <range> } else { y: <range>, \"to 1\", k: <kind> };\
        w: <word>, x: <range>, s: <text>;x: <range>, r: <real>, p: <real>;r: <real>, p: real r..99 decimals 0..2;\
        x: 0..23 digits 2 ~ \":\" ~ y: <range>, k: <kind>;\"(\" ~ k: <kind> ~ \",\" ~ x: <range> ~ \")\";\
        x: <range>, a[<length>]: <range> separated \", \";a[<length>]: 0..9 digits 1 separated \"\";\
        x: <range>, a[<length>]: <kind>;s: <text>;x: 0..2, s: string \"ab\" length x, y: 0..1",
    ),
    (
        "uses",
        "require <bool> || <bool> || <bool>;do <action>;do <action>;do <action>, require <bool> || <bool>;\
        if <bool> { do <action> } else { do <action> };if <bool> { require <bool> || <bool> };\
        do <action>, do c = <int>, require c % 7 != 3",
    ),
    (
        "action",
        "c = c + 1;c = <int>;insert(bag, <int>);remove(bag, <int>);insert(seen, <int>);remove(seen, <int>);\
        push_back(pile, <int>);push_front(pile, <int>);pop_front(pile);pop_back(pile);at[<int>] = <int>;\
        remove(at, <int>);clear(bag);insert(names, s);remove(names, s);insert(names, \"a\");\
        insert(pairs, <int>, <int>);remove(pairs, x, x);insert(names, s[1..1])",
    ),
    ("count", "2;n;m;m;<size>;t: 0..40 until \"end 0\";t: n..30 until eof"),
    ("few", "2;n;u: 1..3 until \"stop\""),
    ("length", "3;n;m;<size>;j: 0..30 until eol;j: 1..4 until \"end\""),
    ("size", "2;n;m;1;0;len(bag) % 3"),
    ("cell", "0..9;0..1;<range>;char \"a-c#\""),
    (
        "range",
        "0..3;0..3;0..3;-3..3;1..1e9;-1e18..1e18;-2^63..2^63-1;0..n;n..m;0..<int> * <int> % 5 + 4;\
        0..index;0..max(z);1..len(bag) + 1",
    ),
    (
        "word",
        "\"a\" | \"b\";\"b\" | \"ab\" | \"abcdefghijklmno\";char \"a-z\";\"é\" | \"b\" | \"abcdefghijklmnop\"",
    ),
    (
        "text",
        "string \"ab\" length 1..2;string \"a-z0-9_\" length 1..40;string \"a \" length 0..3;\
        string \"ab\" length 0..n;regex \"a*b?\";regex \"[ab] ?[ab]\" length 2..3;string \"aé\" length 1..3",
    ),
    (
        "real",
        "real -2..2 decimals 0..2;real -0.5..0.25 decimals 1..18;real -9e18..9e18 decimals 0..18;\
        real 0..m decimals n;real 0..1/3.0 decimals 3",
    ),
    ("kind", "<range>;<word>;<real>;string \"ab\" length 1..3;bigint -10^30..10^30;0..3 | \"a\""),
    (
        "int",
        "n;x;x;x;y;1;2;c;index;(<int> <operator> <int>);(x % 3);abs(x);min(<int>, <int>);max(x, 1);gcd(x, 6);\
        popcount(abs(x));len(s);len(a);sum(a);max(a);min(a);z[1 + n % 3];len(bag);different(bag);sum(bag);count(bag, <int>);\
        len(seen);len(pile);sum(pile);at[<int>];sum(at);len(at);len(names);count(names, s);len(pairs);\
        sum(i in 1..2: i * <int>)",
    ),
    ("operator", "+;+;-;-;*;/;%;&;xor;>>"),
    (
        "bool",
        "n != 1;<int> <order> <int>;<int> <order> <int>;<int> != <int>;!(<bool>);(<bool> && <bool>);(<bool> || <bool>);\
        contains(bag, <int>);contains(seen, x);contains(pile, x);contains(at, x);contains(names, s);\
        contains(pairs, x, y);(len(bag) == 0 || min(bag) <order> max(bag) - 1);\
        (len(pile) == 0 || front(pile) <order> back(pile));s <order> \"ab\";r <order> p;r <order> 0.5;\
        r <order> x;r + p <order> 1;w != \"b\";distinct(a);prime(x);a <order> 1;x <order> a;x * x < 1e30;\
        all(i in 1..2: <int> != i)",
    ),
    ("order", "!=;==;<;<=;>;>="),
    (
        "after",
        "len(x) != 3;sum(x) != 5;min(x) != 1;max(y) != 2;!(x < 3) || 1 <= y;x != 3;count(y, 0) != 1;distinct(x, y) || n > 1;x[1] != 0;sum(a) != 2;distinct(s)",
    ),
    (
        "totals",
        "total(x) % 3 != 0;total(x) % 3 != 0;total(x + n) % 3 != 1;total(x * y) % 4 != 1;total(a) % 3 != 1;\
        total(len(s)) % 3 != 0;total(x * t) % 3 != 1;total(len(x)) != 4;all(i in 1..2: total(x * i) % 5 != 2)",
    ),
];

const DAMAGE: &str = " ;\n;\r\n;\t;0;1;9;-;.;a;b;\0;é;\u{A0};00000000;9223372036854775808;";

/// Draws values that are mostly within their bounds, and ignores every `require`.
struct Sampler<'a> {
    scope: Scope<'a>,
    random: &'a mut Random,
}

impl<'a> Sampler<'a> {
    fn block(&mut self, block: &'a Block) -> Option<Record> {
        self.scope.enter(block);
        self.steps(&block.steps)?;
        Some(self.scope.leave().into_owned())
    }

    fn steps(&mut self, steps: &'a [Step]) -> Option<()> {
        steps.iter().try_for_each(|step| match step {
            Step::Line(items) => self.items(items),
            Step::Lines { count, items } => {
                self.scope.begin_lines(items);
                self.rounds(count, |sampler| sampler.items(items))
            }
            Step::Grid { field, rows, columns } => {
                let (rows, columns) =
                    (self.scope.count(rows).ok()?, self.scope.count(columns).ok()?);
                let cell =
                    |_| if let Value::Int(cell) = self.value(*field)? { Some(cell) } else { None };
                let cells = (0..rows * columns).map(cell).collect::<Option<Vec<_>>>()?;
                let grid = match self.scope.spec().field(*field).kind {
                    Kind::Char(_) => {
                        Grid::from_cells(rows, columns, cells.iter().map(|&it| it as u8).collect())
                            .into()
                    }
                    _ => Grid::from_cells(rows, columns, cells).into(),
                };
                self.scope.put(*field, grid);
                Some(())
            }
            Step::Repeat { slot, count, body } => {
                let mut rounds = Vec::new();
                self.rounds(count, |sampler| sampler.block(body).map(|round| rounds.push(round)))?;
                self.scope.put_rounds(*slot, rounds);
                Some(())
            }
            Step::If(branch) => self.steps(self.scope.taken(branch).ok()?),
            Step::Require(_) => Some(()),
            Step::Do(action) => self.scope.apply(action).ok(),
        })
    }

    fn items(&mut self, items: &'a [Item]) -> Option<()> {
        items.iter().try_for_each(|item| match item {
            Item::Field(field) => self.value(*field).map(|value| self.scope.put(*field, value)),
            Item::Arrays { count, fields } => {
                let spec = self.scope.spec();
                fields.iter().for_each(|&it| self.scope.put(it, spec.field(it).kind.empty_array()));
                self.rounds(count, |sampler| {
                    fields.iter().try_for_each(|&field| {
                        sampler.value(field).map(|value| sampler.scope.put_element(field, value))
                    })
                })
            }
            Item::If(branch) => self.items(self.scope.taken(branch).ok()?),
            Item::Do(action) => self.scope.apply(action).ok(),
            Item::Literal(_) | Item::Require(_) => Some(()),
        })
    }

    fn rounds(
        &mut self,
        count: &Count,
        mut round: impl FnMut(&mut Self) -> Option<()>,
    ) -> Option<()> {
        let rounds = match count {
            Count::Exactly(count) => self.scope.int(count).ok()?,
            Count::Until { field, .. } => self
                .between(self.scope.bounds(self.scope.spec().field(*field).kind.bounds()[0]).ok()?),
        };
        self.scope.enter_loop();
        for done in 0..rounds {
            self.scope.set_round(done as usize);
            round(self)?;
        }
        self.scope.leave_loop();
        if let Count::Until { field, .. } = count {
            self.scope.put(*field, Value::Int(rounds as i64));
        }
        Some(())
    }

    /// The ends, numbers of any length, and now and then one just outside.
    fn between(&mut self, (low, high): (i128, i128)) -> i128 {
        let wide = (0..4).fold(0, |bits, _| bits << 31 | self.random.below(1 << 31) as i128);
        match self.random.below(1000) {
            0 => low - 1,
            1 => high + 1,
            2..40 => low,
            40..80 => high,
            80..400 => low + wide % (high - low + 1).max(1),
            _ if high - low < 100 => low + wide % (high - low + 1).max(1),
            draw => {
                ((wide >> (60 + draw % 64)) * (draw as i128 / 64 % 2 * 2 - 1)).max(low).min(high)
            }
        }
    }

    fn value(&mut self, field: FieldId) -> Option<Value> {
        Some(match &self.scope.spec().field(field).kind {
            Kind::Int(bounds) => Value::Int(self.between(self.scope.bounds(bounds).ok()?) as i64),
            Kind::Word(words) => Value::Int(self.random.below(words.len().min(3)) as i64),
            Kind::Char(alphabet) => Value::Int(alphabet.symbols()[self.random.below(4)].into()),
            Kind::Big { .. } => Value::Text(self.between((-1 << 99, 1 << 99)).to_string().into()),
            Kind::Real { range, decimals } => {
                let places = self.between(self.scope.bounds(decimals).ok()?).clamp(0, 19) as u32;
                let units = |end| self.scope.real(end).ok()?.floor_and_ceiling(places);
                let ends = (units(&range.low)?.1, units(&range.high)?.0);
                ends.1.checked_sub(ends.0)?;
                Value::Real(Decimal::new(self.between(ends), places)?)
            }
            Kind::Text { pattern, length, .. } => {
                let lengths =
                    length.as_ref().map_or(Some((0, 3)), |it| self.scope.bounds(it).ok())?;
                let (symbols, mut text) = (pattern.symbols(), String::new());
                for _ in 0..if matches!(pattern, Pattern::Regex(_)) { 30 } else { 1 } {
                    let letters = 0..self.between(lengths);
                    let codes: Vec<_> =
                        letters.map(|_| symbols[self.random.below(symbols.len())]).collect();
                    text = pattern.spell(&codes);
                    if pattern.mismatch(text.as_bytes()).is_none() {
                        break;
                    }
                }
                Value::Text(text.into())
            }
        })
    }
}

#[test]
fn the_programs_agree_with_the_plain_reader() {
    let mut random = Random::new(GRAMMAR);
    let (mut accepted, mut refuted, mut given_up) = (0, 0, Vec::new());
    for _ in 0..1500 {
        let mut source = PREAMBLE.to_string();
        for _ in 0..1 + random.below(12) {
            let longer = format!("{source}{}\n", random.expand("step", 0).unwrap());
            source = if Spec::parse(&longer).is_ok() { longer } else { source };
        }
        // The states are seldom read unless they are read here.
        source += "line e: 0..0, f[(c % 2 + len(bag) + len(seen) + sum(pile) % 3 + sum(at) % 3 + len(names) + len(pairs) + 8) % 5]: 0..0";
        let spec = spec(&source);
        for _ in 0..6 {
            let mut sampler = Sampler { scope: Scope::new(&spec), random: &mut random };
            let mut bytes = Vec::new();
            if sampler.block(spec.root()).is_none_or(|it| spec.write(&it, &mut bytes).is_err()) {
                continue;
            }
            let input = String::from_utf8(bytes).unwrap();
            for copy in 0..4 {
                let input = if copy == 0 { input.clone() } else { random.damaged(&input, DAMAGE) };
                let _case = Case(&source, &input);
                let (plain, is_accepted) = compared(&spec, input.as_bytes());
                // The plain reader would hide a program that gives up. Only an overflow is a reason.
                let is_small =
                    input.split(|it: char| !it.is_ascii_digit()).all(|run| run.len() < 7);
                if plain.is_ok() && is_small && !is_accepted {
                    given_up.push(format!("{}\n{input}", &source[PREAMBLE.len()..]));
                }
                accepted += usize::from(is_accepted);
                refuted += usize::from(plain.is_err_and(|fault| fault.cause == Cause::Requirement));
            }
        }
    }
    given_up.sort_by_key(String::len);
    assert!(given_up.is_empty(), "{}", given_up.join("\n"));
    assert!(accepted > 5000 && refuted > 2000, "{accepted} and {refuted}");
}

fn is_accepted(source: &str, input: &str) -> bool {
    compared(&spec(source), input.as_bytes()).1
}

#[test]
fn numbers_of_every_length_are_read_to_the_last_byte() {
    let sizes =
        (0..19).flat_map(|power| [10i64.pow(power) - 1, 10i64.pow(power)]).chain([i64::MAX]);
    for value in sizes.flat_map(|size| [size, -size]) {
        assert!(is_accepted("line x: -2^63..2^63-1", &format!("{value}\n")), "{value}");
        assert!(is_accepted(&format!("line x: {value}..{value}"), &format!("{value}\n")));
        for places in 0..=18 {
            let real = Decimal::new(value.into(), places).unwrap();
            let source = format!("line x: real {real}..{real} decimals {places}");
            assert!(is_accepted(&source, &format!("{real}\n")), "{real}");
            for near in [-1, 1].map(|step| Decimal::new(real.units() + step, places).unwrap()) {
                assert!(!is_accepted(&source, &format!("{near}\n")), "{near}");
            }
        }
    }
    for token in
        ["", "-", "-0", "-0.0", "00", "01.5", "1.", ".5", "+1", "1e3", "18446744073709551617"]
    {
        assert!(!is_accepted("line x: -9..9", &format!("{token}\n")), "{token}");
        assert!(!is_accepted("line x: real -9..9 decimals 0..2", &format!("{token}\n")), "{token}");
    }
}

#[test]
fn what_the_machine_cannot_hold_is_left_to_the_plain_reader() {
    let fields: Vec<_> = (0..300).map(|at| format!("x{at}: 0..9")).collect();
    let many = (format!("line {}", fields.join(", ")), ["1"; 300].join(" ") + "\n");
    let wide = ("line x: 1..1e18\nrequire x * x > 0".into(), "1000000000000000000\n".into());
    for (source, input) in [many, wide] {
        assert!(!is_accepted(&source, &input));
        assert_eq!(spec(&source).validate(input.as_bytes()), Ok(()));
    }
}

#[test]
fn the_machine_charges_the_steps_of_totals_and_states() {
    // The fold is charged in full, and stops at its first round.
    let source = "line left: 0..999, z[2]: 0..9
        require any(i in 1..MAX - left: i == 1)
        repeat 2 { repeat 3 { line x: 0..9 } }
        repeat 2 { line a[40]: 0..9
 require sum(a) == 40 && a < 2 }
        require total(x) == 6
        state one: set = z
        state other: set = 1..2";
    let spec = spec(&source.replace("MAX", &MAX_STEPS.to_string()));
    let outcome = |left: u32| {
        let (plain, is_accepted) = compared(
            &spec,
            format!("{left} 0 0\n{}", "1\n".repeat(6) + &(["1"; 40].join(" ") + "\n").repeat(2))
                .as_bytes(),
        );
        (plain.err().map(|fault| fault.cause), is_accepted)
    };
    assert_eq!([outcome(98), outcome(97)], [(None, true), (Some(Cause::Undecided), false)]);
}

#[test]
fn a_verdict_stores_only_what_is_read_again() {
    let source = "line a[30]: 0..9, b[30]: 0..9\nrepeat 2 { line n: 0..9 }\nrequire sorted(b) && sum(a) == 30 && a <= 1 && total(n) < 9";
    let input = format!("{}\n1\n2\n", ["1"; 60].join(" "));
    let record = accept(&spec(source), input.as_bytes(), Goal::Verdict, levels()[0]);
    assert_eq!(
        record,
        Some(vec![Value::Absent, Value::Ints(vec![1; 30]), Value::Repeat(Vec::new())])
    );
}
