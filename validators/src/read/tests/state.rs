//! State across lines, and `contains`.

use std::collections::BTreeMap;

use proptest::prelude::*;

use super::language::check;
use super::spec;
use crate::ir::{Key, Scope, StateId, Step};
use crate::testing::seeded;

#[test]
fn only_what_is_present_is_deleted() {
    let source = |container| {
        format!(
            r#"line a[2]: 1..9
            state bag: {container} = a
            lines q: 0..9 until eof {{
              op: "add" | "del", x: 1..9
              if op == "add" {{ do insert(bag, x) }} else {{ require contains(bag, x), do remove(bag, x) }}
            }}"#
        )
    };
    let twice = "5 5\ndel 5\ndel 5\n";
    let message =
        "line 3, column 5: a requirement is not met: expected contains(bag, x), found x = 5";
    check(&source("multiset"), &[twice], &[("5 6\ndel 5\ndel 5\n", message)]);
    check(&source("set"), &["5 5\nadd 7\ndel 7\n"], &[(twice, message)]);
}

#[test]
fn a_state_gives_bounds_counts_and_branches_and_starts_anew() {
    let source = "repeat 2 {
          state level: int = 1
          lines 2 { a[level]: 0..level, if level > 1 { \"!\" }, do level = level + sum(a) }
        }";
    check(source, &["1\n2 0 !\n0\n1\n"], &[("1\n2 0 !\n2\n", "in 0..level = 0..1, found `2`")]);
}

#[test]
fn keys_are_tuples_strings_or_words() {
    let source = r#"lines 2 { u: 1..9, s: string "ab" length 1..2 }
        state seen: set = u, s
        state names: queue = s
        state last: stack
        line x: 1..9, t: string "ab" length 1..2, w: "l" | "r", do push(last, w), do pop(names)
        require contains(seen, x, t) && contains((u, s), (x, t)) && contains(s, t) && contains(u, x)
        require front(names) == t && top(last) == "l" && min(names) == t"#;
    check(
        source,
        &["1 a\n2 b\n2 b l\n"],
        &[
            ("1 a\n2 b\n1 b l\n", "found x = 1, t = `b`"),
            ("1 a\n2 b\n1 a l\n", "front(names) = `b`"),
            ("1 a\n2 b\n2 b r\n", "top(last) = `r`"),
        ],
    );
}

#[test]
fn a_state_has_limits() {
    let source = |rest| format!("line n: 0..1e18\nstate s: stack = 1..n\n{rest}");
    check(&source("require top(s) == n"), &["9\n"], &[("0\n", "is taken of an empty state")]);
    check(&source(""), &[], &[("1000000000000000000\n", "steps allowed")]);
    check(&source("do push(s, 2^62 * n)"), &["1\n"], &[("2\n", "the 64 bits of a state")]);
    check(&source("state t: set = 2^126..2^126 + n"), &[], &[("2\n", "the 64 bits of a state")]);
}

#[test]
fn a_condition_from_outside_holds_after_each_change() {
    let source = "state level: int\nlines 3 { x: -9..9, do level = level + x }";
    let narrow = spec(source).with_requirement("level <= 5", "outside").unwrap();
    assert!(narrow.read(b"5\n-3\n3\n").is_ok());
    assert_eq!(narrow.read(b"5\n1\n-9\n").unwrap_err().location.line, 2);
}

#[test]
fn a_condition_from_outside_does_not_say_what_a_state_holds() {
    let source = "state s: stack\nlines 2 { w: \"l\" | \"r\", do push(s, w) }";
    let narrow = spec(source).with_requirement("count(s, \"l\") < 2", "outside").unwrap();
    assert!(narrow.read(b"l\nr\n").is_ok() && narrow.read(b"l\nl\n").is_err());
}

/// Each container with its actions, as a function of a plain list of members.
const MODELS: [(&str, &[(&str, Change)]); 5] = [
    ("set", &[("insert(s, @)", |all, x| all.extend((!all.contains(&x)).then_some(x))), REMOVE]),
    ("multiset", &[("insert(s, @)", Vec::push), REMOVE]),
    ("stack", &[("push(s, @)", Vec::push), ("pop(s)", POP_BACK)]),
    ("queue", &[("push(s, @)", Vec::push), ("pop(s)", POP_FRONT)]),
    (
        "deque",
        &[
            ("push_back(s, @)", Vec::push),
            ("push_front(s, @)", |all, x| all.insert(0, x)),
            ("pop_back(s)", POP_BACK),
            ("pop_front(s)", POP_FRONT),
        ],
    ),
];
type Change = fn(&mut Vec<i128>, i128);
const POP_BACK: Change = |all, _| _ = all.pop();
const POP_FRONT: Change = |all, _| _ = all.drain(..all.len().min(1));
const REMOVE: (&str, Change) =
    ("remove(s, @)", |all, x| _ = all.iter().position(|&it| it == x).map(|at| all.remove(at)));

/// A condition that holds only if the state has these members.
fn described(container: &str, all: &[i128]) -> String {
    let count = |x| all.iter().filter(|&&it| it == x).count();
    let mut facts: Vec<_> = (-2..3).map(|x| format!("count(s, {x}) == {}", count(x))).collect();
    facts.push(format!("len(s) == {} && sum(s) == {}", all.len(), all.iter().sum::<i128>()));
    facts.push(format!("different(s) == {}", (-2..3).filter(|&x| count(x) > 0).count()));
    if let (Some(min), Some(max)) = (all.iter().min(), all.iter().max()) {
        facts.push(format!("min(s) == {min} && max(s) == {max}"));
        let (front, back) = (all[0], all[all.len() - 1]);
        match container {
            "stack" => facts.push(format!("top(s) == {back}")),
            "queue" | "deque" => facts.push(format!("front(s) == {front} && back(s) == {back}")),
            _ => {}
        }
    }
    facts.join(" && ")
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn containers_agree_with_a_list_also_when_rolled_back(
        model in 0..MODELS.len(),
        moves in prop::collection::vec((0..13usize, -2..3i128), 0..20),
    ) {
        let (container, actions) = MODELS[model];
        let (mut source, mut all) = (format!("line\nstate s: {container}\n"), Vec::new());
        for (choice, x) in moves {
            let clear: (_, Change) = ("clear(s)", |all, _| all.clear());
            let (action, change) = if choice == 12 { clear } else { actions[choice % actions.len()] };
            source += &format!("require {}\ndo {}\n", described(container, &all), action.replace('@', &x.to_string()));
            change(&mut all, x);
        }
        let spec = spec(&source);
        let (mut scope, mut marks) = (Scope::new(&spec), Vec::new());
        scope.enter(spec.root());
        for step in &spec.root().steps {
            if let Step::Do(action) = step {
                scope.apply(action).unwrap();
            } else if let Step::Require(rule) = step {
                prop_assert!(scope.holds(&rule.condition).unwrap(), "{source}");
                marks.push((scope.mark(), &rule.condition));
            }
        }
        for (mark, condition) in marks.into_iter().rev() {
            scope.roll_back(mark);
            prop_assert!(scope.holds(condition).unwrap(), "{source}");
        }
    }

    #[test]
    fn a_map_agrees_with_a_plain_one(moves in prop::collection::vec((1..5i128, prop::option::of(-2..3i128)), 0..12)) {
        let mut source = String::from("line a[2]: 0..9\nstate m: map = a\n");
        let mut plain = BTreeMap::from([(1, 7), (2, 0)]);
        for (key, more) in moves {
            source += &more.map_or(format!("do remove(m, {key})\n"), |more| format!("do m[{key}] = m[{key}] + {more}\n"));
            match more {
                Some(more) => *plain.entry(key).or_default() += more,
                None => _ = plain.remove(&key),
            }
        }
        source += &format!("require len(m) == {} && sum(m) == {}", plain.len(), plain.values().sum::<i128>());
        let spec = spec(&source);
        let record = spec.read(b"7 0\n").unwrap();
        let mut scope = Scope::new(&spec);
        scope.enter_record(&record);
        let start = scope.mark();
        for step in &spec.root().steps {
            let Step::Do(action) = step else { continue };
            scope.apply(action).unwrap();
        }
        for key in 1..5 {
            prop_assert_eq!(scope.count_of(StateId(0), &Key::Int(key)), plain.get(&key).copied());
        }
        scope.roll_back(start);
        prop_assert_eq!(scope.members(StateId(0)).0, 0);
    }
}
