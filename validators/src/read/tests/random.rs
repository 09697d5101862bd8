//! Random specs and inputs: nothing panics, and whatever is read writes back the same bytes.

use proptest::prelude::Rng;
use proptest::test_runner::{TestRng, TestRunner};

use super::written;
use crate::testing::seeded;
use crate::{Cause, Spec};

/// The ways to write each `<symbol>`, separated by `;`. The first leads to no deeper nesting. Names
/// are drawn with no regard for scope, and a `<wild>` has any type, so that the parser has to judge.
const GRAMMAR: Grammar = &[
    (
        "step",
        "line <item>;line <item>, <item>;line;lines <count> { <item>, <item> };lines <count> { <item> };\
        grid <grid>[<int>][<int>]: <cell>;repeat <count> {\n<step>\n<step>\n};repeat <count> { <step> };\
        if <bool> { <step> } else { <step> };require <bool>;require <bool>;require <bool>;require <bool>;\
        state <state>: <container>;state <state>: <container> = <contents>;do <action>;\
        require <bool>;require <bool>;require <bool>;require <bool>;require <bool>",
    ),
    (
        "item",
        "<one>: <range>;<many>: <range>;<many>[<length>]: <range>;<many>[<length>]: <range>;<name>: <kind>;\
        <name>[<length>]: <kind>;<text>: string \"01\" length <size>;(<many>: <range>, <name>: <kind>)[<length>];\
        \"1\";if <bool> { <item> } else { <item> };require <bool>;do <action>;\
        <name>: <kind> ~ \"-\" ~ <name>: <kind>;<one>: 0..3 digits 2;<name>[<length>]: <kind> separated \".\"",
    ),
    ("state", "t;t;u"),
    ("container", "set;multiset;stack;queue;deque;map;int"),
    ("contents", "<array>;0..3;<int>"),
    (
        "action",
        "clear(<state>);<change>(<state>, <wild>);pop(<state>);<state> = <int>;<state>[<wild>] = <int>",
    ),
    ("change", "insert;remove;push;push_front"),
    ("count", "2;<int>;<one>: <range> until eof;<one>: 0..3 until \"0\""),
    ("length", "3;3;<int>;<one>: <range> until eol;<one>: 0..3 until \"0\""),
    (
        "kind",
        "<range>;real <range> decimals <size>;bigint -10^40..10^40;string \"01 \" length <size>;\
        string \"01\" length <size>;regex \"[01]*\";regex \"-?1.?\";\"0\" | \"1\";char \"012\";<range> | \"01\";string \"01é\" length <size>",
    ),
    ("cell", "0..1;<range>;char \"01\""),
    ("range", "0..3;0..3;-1..1e18;0..<int>;<int>..<int>"),
    ("size", "0..2;<int>;<range>"),
    ("one", "n;m;k"),
    ("many", "a;b;c"),
    ("text", "s"),
    ("grid", "g"),
    ("name", "x;y;<one>;<many>;<text>"),
    (
        "int",
        "1;0;2;3;<one>;<one>;<one>;index;i;2^126;-<int>;(<int> <operator> <int>);<many>[<int>];<grid>[<int>][<int>];\
        <measure>(<wild>);count(<wild>, <wild>);gcd(<int>, <int>);sum(i in <range>: <int>);total(<wild>);<wild>;\
        <measure>(<state>);<state>;<state>[<wild>]",
    ),
    ("operator", "+;-;*;/;%;^;&;xor;>>"),
    ("measure", "sum;min;max;len;abs;different;popcount;number;top"),
    ("array", "<many>;<many>;<many>[<range>];<wild>"),
    ("area", "<grid>;<grid>[<range>][<size>]"),
    ("mark", "1;0;\"1\";\"0\""),
    (
        "wild",
        "<name>;<name>;<name>;<array>;<area>;<int>;<mark>;0.5;<name>[<size>];<wild> <operator> <wild>",
    ),
    (
        "bool",
        "<one> <order> 1;<many> <order> 1;len(<state>) <order> 1;\
        <wild> <order> <wild>;<int> <order> <int> <order> <int>;!(<bool>);<bool> && <bool>;\
        <bool> || <bool>;all(i in <range>: <bool>);any(j in <range>: <bool>);<property>(<wild>);distinct(<wild>, <wild>);\
        <graph>(<int>, <array>, <array>, from: <int>);tree(<int>, <array>);<shape>(<array>, <array>);\
        reaches(<int>, <array>, <array>, <int>, <int>);reaches_border(<area>, <mark>, blocked: <mark>);\
        connected(<area>, blocked: <mark>);reaches(<area>, <mark>, <mark>, blocked: <mark>);\
        reaches(<area>, <int>, <int>, <int>, <int>, blocked: <mark>);contains(<state>, <wild>);contains(<wild>, <wild>);\
        reaches_all(<int>, <array>, <array>, <int>);non_touching(<array>, <array>, <array>, <array>)",
    ),
    ("order", "==;!=;<=;>"),
    ("property", "distinct;sorted;decreasing;permutation;balanced;prime;symmetric;is_number"),
    ("graph", "tree;connected;simple_graph;simple_digraph;dag;bipartite;forest;cactus"),
    ("shape", "general_position;simple_polygon;convex_polygon;counterclockwise;disjoint"),
];

const VALUES: &str = "0;1;1;2;3;-1;01;0.5;1.0;110;1000000000000000000;";
pub(super) const DAMAGE: &str = " ;\n;\r\n;\t;0;-;\0;é;\u{A0};\u{FEFF};";
const SPEC_DAMAGE: &str = "(;);[;];{;};\n;,;:;..;\";\\;#;-;^;é;1e;bigint ;until ;else ;const K = ;";

pub(super) type Grammar = &'static [(&'static str, &'static str)];

pub(super) struct Random(TestRng, Grammar);

impl Random {
    pub(super) fn new(grammar: Grammar) -> Self {
        Self(TestRunner::new(seeded(1)).new_rng(), grammar)
    }

    pub(super) fn below(&mut self, limit: usize) -> usize {
        self.0.next_u32() as usize % limit
    }

    fn pick(&mut self, ways: &'static str) -> &'static str {
        let ways: Vec<_> = ways.split(';').collect();
        ways[self.below(ways.len())]
    }

    pub(super) fn expand(&mut self, symbol: &str, depth: usize) -> Option<String> {
        let ways = self.1.iter().find(|rule| rule.0 == symbol)?.1;
        let way = if depth > 4 { ways.split(';').next()? } else { self.pick(ways) };
        let mut pieces = way.split('<');
        let mut text = pieces.next()?.to_string();
        for piece in pieces {
            let expanded = piece
                .split_once('>')
                .and_then(|(symbol, rest)| Some(self.expand(symbol, depth + 1)? + rest));
            text += &expanded.unwrap_or_else(|| format!("<{piece}"));
        }
        Some(text)
    }

    pub(super) fn damaged(&mut self, text: &str, ways: &'static str) -> String {
        let mut symbols: Vec<_> = text.chars().collect();
        let start = self.below(symbols.len() + 1);
        let end = if self.below(8) == 0 {
            symbols.len()
        } else {
            symbols.len().min(start + self.below(3))
        };
        symbols.splice(start..end, self.pick(ways).chars());
        symbols.into_iter().collect()
    }

    /// Grows by the statements that the parser takes, some of them damaged.
    fn spec(&mut self) -> Option<(String, Spec)> {
        let (mut source, mut spec) = (String::new(), None);
        for _ in 0..1 + self.below(40) {
            let mut longer = format!("{source}{}\n", self.expand("step", 0)?);
            if self.below(5) == 0 {
                longer = self.damaged(&longer, SPEC_DAMAGE);
            }
            match Spec::parse(&longer) {
                Ok(parsed) => (source, spec) = (longer, Some(parsed)),
                Err(error) => assert!(longer.get(error.span).is_some(), "{longer}"),
            }
        }
        let mut condition = self.expand("bool", 1)?;
        if self.below(5) == 0 {
            condition = self.damaged(&condition, SPEC_DAMAGE);
        }
        match spec.as_ref()?.with_requirement(&condition, "outside") {
            Ok(narrow) => return Some((format!("{source}with {condition}"), narrow)),
            Err(error) => assert!(condition.get(error.span).is_some(), "{source}with {condition}"),
        }
        Some((source, spec?))
    }

    /// Keeps what lies before a fault, and guesses anew from there.
    fn fixed(&mut self, input: &str, line: usize, cause: Cause) -> String {
        let mut lines: Vec<String> = input.lines().take(line).map(String::from).collect();
        let last = if lines.len() < line { String::new() } else { lines.pop().unwrap_or_default() };
        let mut tokens: Vec<_> = last.split_whitespace().collect();
        match (cause, self.below(12)) {
            (_, 0) => lines.truncate(self.below(lines.len() + 1)),
            (Cause::MissingData, _) => tokens.push(self.pick(VALUES)),
            (Cause::ExtraData, _) => drop(tokens.pop()),
            _ => {
                tokens.truncate(self.below(tokens.len().max(1)));
                tokens.push(self.pick(VALUES));
            }
        }
        if !tokens.is_empty() || self.below(2) == 0 {
            lines.push(tokens.join(" "));
        }
        lines.iter().flat_map(|line| [line, "\n"]).collect()
    }
}

/// Shows the case if a panic passes by.
pub(super) struct Case<'a>(pub(super) &'a str, pub(super) &'a str);

impl Drop for Case<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("spec:\n{}\ninput: {:?}", self.0, self.1);
        }
    }
}

#[test]
fn nothing_panics_and_what_is_read_is_written_back() {
    const SPECS: usize = 1500;
    let mut random = Random::new(GRAMMAR);
    let (mut satisfied, mut refuted) = (0, 0);
    for _ in 0..SPECS {
        let Some((source, spec)) = random.spec() else { continue };
        let (mut input, mut causes) = (String::new(), Vec::new());
        for _ in 0..120 {
            let case = Case(&source, &input);
            if let Ok((record, Some(_))) = spec.read_lenient(input.as_bytes()) {
                let clean = written(&spec, &record);
                assert_eq!(spec.read(&clean), Ok(record));
            }
            let read = super::flat::compared(&spec, input.as_bytes()).0;
            let next = match &read {
                Ok(record) => {
                    assert_eq!(written(&spec, record), input.as_bytes());
                    random.damaged(&input, DAMAGE)
                }
                Err(fault) => random.fixed(&input, fault.location.line, fault.cause),
            };
            causes.push(read.err().map(|fault| fault.cause));
            drop(case);
            input = next;
            // A limit on work is slow to reach again and again.
            if causes
                .iter()
                .filter(|&&cause| matches!(cause, Some(Cause::Undefined | Cause::Undecided)))
                .count()
                > 2
            {
                break;
            }
        }
        satisfied += usize::from(causes.contains(&None));
        refuted += usize::from(causes.contains(&Some(Cause::Requirement)));
    }
    // The search must get far enough to mean something.
    assert!(satisfied > SPECS / 10 && refuted > SPECS / 20, "{satisfied} and {refuted}");
}
