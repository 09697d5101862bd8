//! Translates `input.spec`, with the conditions of the groups, into one C++17 validator.

mod calls;
mod expressions;
mod fields;
mod memos;
mod names;
mod runtime;
mod state;
mod statements;
mod wording;

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use caseforge_validators::Spec;
use caseforge_validators::ir::FieldId;

use crate::problem::Problem;
use crate::roles::Protocol;
use names::{Names, comment};

/// The source of a validator that needs only the standard library. Outside validators of the
/// problem are no part of it.
pub(super) fn cpp_validator(problem: &Problem, protocol: Protocol) -> Result<String> {
    let spec = problem.spec()?;
    let groups = problem.groups.iter().filter_map(|group| {
        Some((&*group.name, &**problem.validator(Some(&group.name)).spec.as_ref()?))
    });
    let groups: Vec<_> = groups.collect();
    // The first pass only finds out which values are needed after they are read.
    let needs = Writer::new(spec, &groups, Needs::default()).main().1;
    let (main, _) = Writer::new(spec, &groups, needs).main();
    let (includes, runtime) = runtime::needed_by(&main);
    let (valid, invalid, refusal) = match protocol {
        Protocol::Kattis => (42, 43, ""),
        Protocol::Testlib | Protocol::Cms => (0, 3, "FAIL "),
    };
    let title = comment(&format!("The input validator of \"{}\".", problem.title()));
    Ok(format!(
        "{title}
// caseforge wrote it from input.spec. The rules are in main, at the end.
//
// Build: g++ -std=c++17 -O2 -o validator THIS_FILE (GCC or Clang, for 64 bits)
// Run:   ./validator [--group NAME] < INPUT
// It exits with {valid} if the input is valid, and else with {invalid}.

{includes}
const int VALID = {valid}, INVALID = {invalid};
const char* const REFUSAL = \"{refusal}\";

{runtime}

{main}"
    ))
}

/// What the expressions ask of the statements before them.
#[derive(Default)]
struct Needs {
    /// The fields that need a variable.
    mentioned: BTreeSet<FieldId>,
    /// Those whose value in each round a `total` needs.
    kept: BTreeSet<FieldId>,
    has_group_rules: bool,
}

/// The C++ names for the rounds of a `repeat` that a `total` sums over.
struct Rounds {
    structure: String,
    all: String,
    one: String,
}

struct Writer<'a> {
    /// The spec that the expressions at hand come from: the common one, or a group's.
    spec: &'a Spec,
    groups: &'a [(&'a str, &'a Spec)],
    needs: Needs,
    names: Names,
    /// The C++ name of each field.
    variables: Vec<String>,
    /// The C++ name of each state.
    states: Vec<String>,
    /// By the path of the `repeat`.
    rounds: BTreeMap<Vec<usize>, Rounds>,
    /// The name of each constant, by its name in the spec, its type and its value.
    constants: BTreeMap<(String, &'static str, String), String>,
    /// The slots of the open `repeat`s.
    path: Vec<usize>,
    /// The counter of each open loop and fold.
    counters: Vec<String>,
    in_total: bool,
    /// How many calls have a memory so far.
    memories: usize,
    code: String,
    depth: usize,
}

impl<'a> Writer<'a> {
    fn new(spec: &'a Spec, groups: &'a [(&'a str, &'a Spec)], needs: Needs) -> Self {
        let mut names = Names::new();
        let variables = spec.fields().iter().map(|field| names.claim(&field.name)).collect();
        let states = spec.states().iter().map(|state| names.claim(&state.name)).collect();
        let paths = needs.kept.iter().map(|&field| &spec.field(field).path);
        let paths: BTreeSet<_> =
            paths.flat_map(|path| (1..=path.len()).map(|depth| path[..depth].to_vec())).collect();
        let name_rounds = |(path, number)| {
            let [structure, all, one] =
                ["Round", "rounds", "round"].map(|stem| names.claim(&format!("{stem}{number}")));
            names.macro_like.remove(&structure);
            (path, Rounds { structure, all, one })
        };
        Self {
            rounds: paths.into_iter().zip(1..).map(name_rounds).collect(),
            spec,
            groups,
            needs,
            names,
            variables,
            states,
            constants: BTreeMap::new(),
            path: Vec::new(),
            counters: Vec::new(),
            in_total: false,
            memories: 0,
            code: String::new(),
            depth: 1,
        }
    }

    fn main(mut self) -> (String, Needs) {
        let narrowed = self.groups.iter().map(|(_, spec)| &spec.root().steps[..]).collect();
        self.parts(&self.spec.root().steps, narrowed);
        let body = std::mem::take(&mut self.code);

        let has_groups = self.needs.has_group_rules;
        if has_groups {
            self.put("const Text group = chosen_group(argc, argv);");
        }
        for ((_, ty, value), name) in std::mem::take(&mut self.constants) {
            self.put(&format!("const {ty} {name}({value});"));
        }
        self.declare_states();
        self.declare_rounds(&[]);
        let (head, parameters) = (self.code, if has_groups { "int argc, char** argv" } else { "" });
        let macros: String =
            self.names.macro_like.iter().map(|name| format!("#undef {name}\n")).collect();
        let main = format!(
            "{macros}int main({parameters}) {{\n{head}    begin_input();\n\n{body}\n    \
             return end_input();\n}}\n"
        );
        (main, self.needs)
    }

    /// Declares the lists of rounds of the `repeat`s in the block at `path`.
    fn declare_rounds(&mut self, path: &[usize]) {
        let is_child = |inner: &&Vec<usize>| inner[..inner.len() - 1] == *path;
        for inner in self.rounds.keys().filter(is_child).cloned().collect::<Vec<_>>() {
            self.open(&format!("struct {}", self.rounds[&inner].structure));
            let kept = self.needs.kept.iter().filter(|&&id| self.spec.field(id).path == inner);
            for id in kept.copied().collect::<Vec<_>>() {
                self.put(&format!("std::optional<{}> {};", self.type_of(id), self.variables[id.0]));
            }
            self.declare_rounds(&inner);
            self.close("};");
            let Rounds { structure, all, .. } = &self.rounds[&inner];
            self.put(&format!("std::vector<{structure}> {all};"));
        }
    }

    /// The list of the rounds of the `repeat` at `path`, and the names for one of them.
    fn rounds_at(&self, path: &[usize]) -> Option<(String, &Rounds)> {
        let rounds = self.rounds.get(path)?;
        let outer = self.rounds.get(&path[..path.len() - 1]);
        let owner = outer.map_or(String::new(), |outer| format!("{}.", outer.one));
        Some((owner + &rounds.all, rounds))
    }

    fn put(&mut self, line: &str) {
        self.code += &format!("{}{line}\n", "    ".repeat(self.depth));
    }

    fn open(&mut self, head: &str) {
        self.put(&format!("{head} {{"));
        self.depth += 1;
    }

    fn close(&mut self, tail: &str) {
        self.depth -= 1;
        self.put(tail);
    }
}
