//! Draws the words of a recipe for one field, by its role.

use caseforge_validators::ir::{FieldId, Kind};

use super::{Explorer, Role, TINY};
use crate::from_spec::catalogue::{is_constrained, is_dependent, joint_shapes, shapes, sources};
use crate::from_spec::intervals::Range;
use crate::from_spec::model::Structure;
use crate::random::Random;
use crate::shapes::Shape;
use crate::shapes::relations::PLACES;
use crate::shapes::strings::is_bracket;

/// Words, and how much each is worth: how often it exposes a mistake that plain data does not.
type Table = &'static [(&'static str, u32)];

#[rustfmt::skip]
const VALUES: Table = &[
    ("sorted", 9), ("reversed", 9), ("constant", 8), ("large", 7), ("few", 6), ("permutation", 6),
    ("extremes", 5), ("anti-hash", 5), ("progression", 5), ("periodic", 4), ("blocks", 4),
    ("compact", 4), ("mountain", 3), ("valley", 3), ("zigzag", 3), ("nearly-sorted", 3),
    ("skewed", 3), ("pairs", 3), ("pool", 3), ("small", 3), ("primes", 3), ("smooth", 3),
    ("powers", 3), ("min", 3), ("max", 4), ("walk", 2), ("opposites", 2), ("multiples", 2),
    ("semiprimes", 2), ("carries", 2), ("squares", 2), ("zero", 2), ("long-head", 2),
    ("long-middle", 3), ("long-tail", 2), ("products", 3), ("potential", 12),
];
#[rustfmt::skip]
const LABELS: Table = &[
    ("sorted", 6), ("reversed", 6), ("permutation", 6), ("progression", 5), ("extremes", 5),
    ("min", 5), ("max", 5), ("constant", 4), ("few", 4), ("large", 4), ("one-cycle", 4),
    ("small", 3), ("pool", 2), ("pairs", 2), ("skewed", 2), ("nearly-sorted", 2), ("periodic", 2),
    ("zigzag", 2), ("mountain", 2), ("blocks", 2), ("long-head", 1), ("long-middle", 1), ("long-tail", 1),
];
#[rustfmt::skip]
const SCALARS: Table = &[
    ("max", 9), ("min", 7), ("small", 7), ("middle", 6), ("large", 5), ("zero", 2), ("primes", 2),
    ("powers", 2), ("smooth", 2), ("semiprimes", 1), ("squares", 1), ("carries", 1), ("products", 3),
];
#[rustfmt::skip]
const RANGES: Table = &[
    ("long", 9), ("whole", 7), ("short", 8), ("nested", 6), ("disjoint", 6), ("touching", 6),
    ("staggered", 5), ("prefixes", 3), ("suffixes", 3),
];
#[rustfmt::skip]
const GRAPHS: Table = &[
    ("path", 16), ("star", 9), ("caterpillar", 6), ("deep", 6), ("cycle", 7), ("complete", 6),
    ("broom", 5), ("binary", 5), ("relaxation", 5), ("anti-spfa", 5), ("bipartite", 5), ("dag", 5),
    ("band", 5), ("connected", 5), ("lattice", 4), ("components", 4), ("shallow", 3), ("sparse", 3),
    ("functional", 3), ("eulerian", 2), ("parallel", 2),
];
#[rustfmt::skip]
const TEXTS: Table = &[
    ("constant", 12), ("periodic", 8), ("few", 6), ("palindrome", 5), ("sorted", 5), ("nested", 8),
    ("brackets", 8), ("flat", 6), ("thue-morse", 5), ("fibonacci", 4), ("blocks", 5), ("skewed", 4),
    ("reversed", 4), ("pairs", 3), ("permutation", 2), ("mountain", 1), ("long-head", 3),
    ("long-middle", 4), ("long-tail", 3),
];
#[rustfmt::skip]
const GRIDS: Table = &[
    ("density", 12), ("snake", 8), ("maze", 6), ("spiral", 5), ("min", 6), ("max", 4), ("rooms", 3),
    ("ring", 2), ("uniform", 3),
];
/// The others have too few strings of each length for a list of distinct ones.
const VARIED_TEXTS: Table = &[("few", 6), ("palindrome", 5)];
const IN_ORDER: Table = &[("progression", 4), ("sorted", 2), ("min", 1), ("max", 1)];
const POINTS: Table = &[("convex", 7), ("collinear", 7), ("two-lines", 5), ("general", 2)];
const OPERATIONS: Table = &[("sorted", 3), ("reversed", 3), ("blocks", 3), ("periodic", 2)];
#[rustfmt::skip]
const OF_ARRAYS: Table = &[
    ("copy", 5), ("shuffled", 6), ("element", 7), ("near", 4), ("reversed", 3), ("sorted", 3),
    ("part", 4), ("subsequence", 3), ("rotated", 3), ("pair-sum", 2), ("part-sum", 2), ("multiple", 1),
    ("complement", 1),
];
#[rustfmt::skip]
const OF_SCALARS: Table = &[
    ("element", 6), ("pair-sum", 6), ("part-sum", 6), ("total", 4), ("half", 4), ("near", 3),
    ("difference", 3), ("multiple", 2),
];
#[rustfmt::skip]
const OF_TEXTS: Table = &[
    ("part", 8), ("copy", 5), ("subsequence", 6), ("shuffled", 5), ("rotated", 4), ("reversed", 4), ("sorted", 1),
    ("complement", 1),
];

/// What all fields of one recipe share, so that their values meet.
#[derive(Clone, Copy)]
pub(super) struct Theme {
    /// A part of each range. It is open on the side of the range's end that it keeps to.
    values: Option<Range>,
    letters: Option<usize>,
    is_tiny: bool,
    /// Whether all is in its natural order, as in a case that is made by hand. Shuffled, the labels
    /// of one field would no longer match those of another.
    is_in_order: bool,
}

impl Theme {
    pub(super) fn new(cap: Option<u32>, random: &mut Random) -> Self {
        let is_tiny = cap.is_some_and(|cap| cap <= TINY);
        let reach =
            random.pick(&[1, 2, 2, 3, 3, 4, 5, 8, 10, 20, 100, 1000][usize::from(!is_tiny)..]);
        let values = match random.below(if is_tiny { 12 } else { 32 }) {
            0..=6 => Some(Range::new(-reach, reach)),
            7..=8 => Some(Range::new(0, reach)),
            9 => Some(Range::new(-reach, -1)),
            10 => Some(Range::new(1, reach.min(3))),
            _ => None,
        };
        let letters = random.pick(&[1, 2, 2, 2, 3, 3, 4, 0, 0, 0][..if is_tiny { 8 } else { 10 }]);
        let letters = Some(letters).filter(|&letters| letters > 0);
        Self { values, letters, is_tiny, is_in_order: random.one_in(12) }
    }
}

/// How much it is worth to have a word, such as `=sorted`, in some case.
pub(crate) fn worth(role: Role, word: &str) -> u32 {
    let Some((option, value)) = word.split_once('=') else { return 0 };
    let find = |tables: &[Table], name: &str| {
        tables.iter().flat_map(|it| *it).find(|it| it.0 == name).map_or(2, |it| it.1)
    };
    match (option, value.split_once(':'), role) {
        (".change", ..) => 4,
        (".mostly", ..) => 7,
        (".scale" | ".shift", ..) => 0,
        (".shuffle" | ".density" | ".length", ..) => 4,
        ("", Some((relation, _)), _) => {
            find(&[if role == Role::Scalar { OF_SCALARS } else { OF_TEXTS }, OF_ARRAYS], relation)
        }
        ("", _, Role::Size | Role::Edges(_)) if value == "max" => 0,
        ("", _, Role::Size) => 3,
        ("", _, Role::Rounds) => 1,
        ("", ..) => find(tables(role), value),
        _ => 2,
    }
}

fn tables(role: Role) -> &'static [Table] {
    match role {
        Role::Scalar | Role::Size | Role::Rounds | Role::Edges(_) => &[SCALARS],
        Role::Start | Role::Goal => &[],
        Role::Values | Role::Other => &[VALUES],
        Role::Labels | Role::Follower => &[LABELS],
        Role::Operation => &[OPERATIONS],
        Role::Graph { .. } => &[GRAPHS, LABELS],
        Role::Range => &[RANGES],
        Role::Points => &[POINTS, VALUES],
        Role::Text => &[TEXTS],
        Role::Grid => &[GRIDS, VALUES],
    }
}

fn weighted(
    table: impl Iterator<Item = (&'static str, u32)> + Clone,
    random: &mut Random,
) -> Option<&'static str> {
    let total: u32 = table.clone().map(|it| it.1).sum();
    let mut left = random.below(total.max(1).into()) as u32;
    table
        .into_iter()
        .find(|it| left.checked_sub(it.1).map(|rest| left = rest).is_none())
        .map(|it| it.0)
}

/// Collects what follows one field's name in each of its words.
struct Chooser<'c> {
    explorer: &'c Explorer,
    id: FieldId,
    theme: Theme,
    random: &'c mut Random,
    words: Vec<String>,
}

impl Explorer {
    /// Whether some of these words name the shape of the graph that a field begins.
    pub(super) fn is_shaped(&self, lead: FieldId, words: &[String]) -> bool {
        let word = |shape: Shape| format!("{}={}", self.spec.field(lead).name, shape.name());
        joint_shapes(&self.model, lead).into_iter().any(|shape| words.contains(&word(shape)))
    }

    /// `earlier` are the recipe's words so far.
    pub(super) fn words(
        &self,
        id: FieldId,
        theme: Theme,
        earlier: &[String],
        random: &mut Random,
    ) -> Vec<String> {
        let mut chooser = Chooser { explorer: self, id, theme, random, words: Vec::new() };
        chooser.choose(earlier);
        let name = &self.spec.field(id).name;
        chooser.words.into_iter().map(|rest| format!("{name}{rest}")).collect()
    }
}

impl Chooser<'_> {
    fn percent(&mut self, chance: u64) -> bool {
        self.random.below(100) < chance
    }

    fn add(&mut self, word: impl Into<String>) -> bool {
        self.words.push(word.into());
        true
    }

    fn one_of(&mut self, words: &[&str]) -> bool {
        let word = self.random.pick(words);
        !word.is_empty() && self.add(word)
    }

    fn shape(&mut self, table: Table, chance: u64) -> bool {
        let known = shapes(&self.explorer.spec, &self.explorer.model, self.id);
        let takes = |it: &(&str, u32)| {
            matches!(it.0, "min" | "max") || known.iter().any(|shape| shape.name() == it.0)
        };
        let shape = self
            .percent(chance)
            .then(|| weighted(table.iter().copied().filter(takes), self.random))
            .flatten();
        shape.is_some_and(|shape| self.add(format!("={shape}")))
    }

    fn relation(&mut self, table: Table, chance: u64) -> bool {
        let Explorer { spec, model, roles, .. } = self.explorer;
        let is_label =
            |id: FieldId| !model.fields[id.0].bounds.is_empty() && roles[id.0] != Role::Text;
        let mut all = sources(spec, model, self.id);
        all.retain(|&other| {
            roles[other.0] != Role::Operation && is_label(other) == is_label(self.id)
        });
        // Shapes such as `pool` do for a number what its own earlier values would, so those are seldom worth a turn.
        if roles[self.id.0] != Role::Text && all.contains(&self.id) && !self.random.one_in(8) {
            all.retain(|&other| other != self.id);
        }
        // A whole array says more than a single number.
        if all.iter().any(|other| roles[other.0] != Role::Scalar) && !self.random.one_in(6) {
            all.retain(|other| roles[other.0] != Role::Scalar);
        }
        !all.is_empty() && self.percent(chance) && {
            let (source, relation) =
                (self.random.pick(&all), weighted(table.iter().copied(), self.random));
            self.add(format!("={}:{}", relation.unwrap_or("copy"), spec.field(source).name))
        }
    }

    fn change(&mut self, chance: u64) {
        if self.percent(chance) {
            let place = self.random.pick(PLACES).0;
            self.add(format!(".change={place}"));
        }
    }

    /// The theme's part of the field's range, made `times` as wide.
    fn narrow(&mut self, times: i128) {
        let Explorer { spec, model, .. } = self.explorer;
        let (own, whole) = (&model.fields[self.id.0], model.ranges[self.id.0]);
        // Too few values for a distinct array would make it short.
        let is_distinct =
            own.order.distinct || own.within.distinct || model.structure_of(self.id).is_some();
        // A small plane has room enough, and many points on a line.
        let is_plane = matches!(model.structure_of(self.id), Some(Structure::Tuples(_)));
        let is_widened = is_distinct && !is_plane;
        let Some(part) = self.theme.values.filter(|_| self.theme.is_tiny || !is_distinct) else {
            return;
        };
        let times = Range::point(if is_widened { 4 * times + 8 } else { times });
        let part = match part
            .times(times)
            .plus(Range::point(0.clamp(whole.low, whole.high)))
            .meet(whole)
        {
            part if part.is_empty() => {
                whole.near(crate::from_spec::intervals::End::Min, part.width())
            }
            part => part,
        };
        // What a size bounds may be a length or a count as well as a label.
        let is_label = self.explorer.roles[self.id.0] == Role::Labels && !is_distinct;
        if part != whole
            && (part.width() > 1 || !is_constrained(spec, self.id))
            && (own.bounds.is_empty() || is_label && self.percent(60))
            && !is_dependent(spec, model, self.id)
            && self.percent(88)
        {
            self.add(format!("={part}"));
        }
    }

    fn values(&mut self, table: Table) {
        if self.theme.is_in_order && self.shape(IN_ORDER, 100) {
            return;
        }
        self.narrow(1);
        let chance = if self.theme.is_tiny { 35 } else { 72 };
        if self.relation(OF_ARRAYS, 35) || self.shape(table, chance) {
            self.change(12);
        }
    }

    fn choose(&mut self, earlier: &[String]) {
        let Explorer { spec, model, roles, .. } = self.explorer;
        let (field, is_tiny) = (spec.field(self.id), self.theme.is_tiny);
        let before = &roles[..self.id.0];
        let is_first = |role| !before.contains(&role);
        match roles[self.id.0] {
            Role::Rounds => {
                _ = self.one_of(
                    &["=min", "=min", "=min", "=min", "=min", "=min", "=2..4", "=20..60"]
                        [..if is_tiny { 1 } else { 8 }],
                )
            }
            Role::Size | Role::Edges(_) if is_tiny => _ = self.one_of(&["=max", "=max", ""]),
            Role::Size if is_first(Role::Size) => {
                _ = self.percent(12)
                    && self.one_of(&[
                        "=large",
                        "=large",
                        if roles[self.id.0 + 1..]
                            .iter()
                            .any(|it| matches!(it, Role::Size | Role::Edges(_)))
                        {
                            "=small"
                        } else {
                            ""
                        },
                    ])
                    || self.add("=max")
            }
            Role::Size => {
                _ = self.percent(22)
                    && self.one_of(&["=large", "=small", "=small", "=middle", "=min"])
                    || self.add("=max")
            }
            // The shape of a graph chooses its own number of edges.
            Role::Edges(_) => _ = self.one_of(&["=max", "=max", "", "", ""]),
            // A shape has its ends at the first vertex and the last.
            Role::Start | Role::Goal if is_tiny => {}
            Role::Start => {
                _ = self.one_of(&["=min", "=min", "=min", "=min", "=middle", "=max", ""])
            }
            Role::Goal => _ = self.one_of(&["=max", "=max", "=max", "=max", "=middle", "=min", ""]),
            Role::Scalar => {
                let times = self.random.pick(&[1, 1, 1, 2, 4, 20]);
                self.narrow(times);
                if self.relation(OF_SCALARS, 35) {
                    self.change(15);
                } else {
                    self.shape(SCALARS, if is_tiny { 30 } else { 85 });
                }
            }
            // These shapes choose the weights too.
            Role::Values
                if earlier
                    .iter()
                    .any(|it| it.ends_with("=anti-spfa") || it.ends_with("=relaxation"))
                    && !model.regions[model.fields[self.id.0].region].structures.is_empty() => {}
            Role::Values
                if model
                    .plane_of(self.id)
                    .is_some_and(|it| self.explorer.is_shaped(it[0], earlier)) =>
            {
                self.narrow(2)
            }
            Role::Values => self.values(VALUES),
            Role::Labels
                if model
                    .structure_of(self.id)
                    .is_some_and(|graph| self.explorer.is_shaped(graph.fields()[0], earlier)) => {}
            Role::Labels => self.values(LABELS),
            Role::Operation if self.percent(35) => {
                let range = model.ranges[self.id.0];
                let value = self.random.between_wide(range.low, range.high);
                match &field.kind {
                    Kind::Word(words) => self.add(format!(".mostly={}", words[value as usize])),
                    _ => self.add(format!(".mostly={value}")),
                };
            }
            Role::Operation => _ = self.shape(OPERATIONS, 35),
            Role::Graph { is_required } => {
                // After a graph, such a pair is most likely a question about two of its vertices.
                let is_query = !is_required
                    && roles[..self.id.0].iter().any(|it| matches!(it, Role::Graph { .. }));
                if self.shape(
                    GRAPHS,
                    if is_query {
                        10
                    } else if self.theme.is_in_order {
                        100
                    } else if is_tiny {
                        50
                    } else {
                        85
                    },
                ) {
                    let orders =
                        [".shuffle=no", ".shuffle=no", ".shuffle=inner", ".shuffle=inner", ""];
                    self.one_of(&orders[..if self.theme.is_in_order { 1 } else { 5 }]);
                    self.change(if is_required { 3 } else { 12 });
                } else if !is_required {
                    self.shape(LABELS, 65);
                }
            }
            Role::Range => {
                self.narrow(2);
                if self.shape(RANGES, if is_tiny { 30 } else { 80 }) {
                    self.one_of(
                        &[".shuffle=no", "", ""][..if self.theme.is_in_order { 1 } else { 3 }],
                    );
                }
            }
            Role::Points if self.shape(POINTS, 45) => {
                self.narrow(2);
                self.change(25);
            }
            Role::Points if model.structure_of(self.id).is_some() => self.narrow(1),
            Role::Points => self.values(VALUES),
            // The end of a narrowed range is narrowed with it.
            Role::Follower => {
                let lead = model
                    .range_of(self.id)
                    .or(model.plane_of(self.id))
                    .map(|pair| &spec.field(pair[0]).name);
                let range = earlier.iter().find_map(|word| {
                    word.strip_prefix(lead?)?.strip_prefix('=').filter(|it| it.contains(".."))
                });
                range.map(|range| self.add(format!("={range}")));
            }
            Role::Text => self.text(is_first(Role::Text)),
            Role::Grid => self.grid(),
            Role::Other => _ = self.shape(VALUES, 40),
        }
    }

    fn text(&mut self, is_first: bool) {
        let Explorer { spec, model, .. } = self.explorer;
        let (field, own) = (spec.field(self.id), &model.fields[self.id.0]);
        let Kind::Text { pattern, length, .. } = &field.kind else { return };
        let is_free =
            own.measures.is_empty() && !own.balanced && !own.within.distinct && !own.order.distinct;
        let is_related = self.relation(OF_TEXTS, 55);
        if length.as_ref().is_none_or(|it| it.low.span != it.high.span) {
            let lengths: &[&str] = match (is_related, is_first && !field.in_lines) {
                _ if self.theme.is_tiny => &["=max", "", ""],
                (true, _) => &["", "", "=max", ".length=middle", ".length=small"],
                (_, true) => &["=max", "=max", "=max", "=max", "=max", ".length=large"],
                _ => &["=max", "=max", "=max", ".length=middle", ".length=small", ""],
            };
            self.one_of(lengths);
        }
        if let Some(count) = self.theme.letters.filter(|_| is_free) {
            // Signs, such as a wildcard, mean something of their own.
            let (plain, signs): (Vec<u8>, Vec<u8>) =
                pattern.symbols().into_iter().partition(|it| !it.is_ascii_punctuation());
            let keeps_signs =
                plain.len() < 2 || signs.iter().copied().any(is_bracket) || self.percent(60);
            let from_end = if self.percent(20) { plain.len().saturating_sub(count) } else { 0 };
            let letters = plain
                .into_iter()
                .skip(from_end)
                .take(count)
                .chain(signs.into_iter().take(4).filter(|_| keeps_signs));
            let letters = Vec::from_iter(letters);
            if letters.len() < pattern.symbols().len() {
                self.add(format!(".letters={}", pattern.spell(&letters)));
            }
        }
        let table = if own.order.distinct && !self.theme.is_tiny { VARIED_TEXTS } else { TEXTS };
        if is_related || self.shape(table, if self.theme.is_tiny { 35 } else { 75 }) {
            self.change(30);
        }
    }

    fn grid(&mut self) {
        let Explorer { spec, model, .. } = self.explorer;
        let (field, own) = (spec.field(self.id), &model.fields[self.id.0]);
        let is_map = model.ranges[self.id.0].width() == 2
            || !own.walls.is_empty()
            || matches!(field.kind, Kind::Char(_));
        if !is_map || own.within.distinct {
            return self.values(VALUES);
        }
        self.shape(GRIDS, 80);
        if self.words.last().is_none_or(|shape| shape == "=density") {
            let percent = self.random.pick(&[0, 1, 5, 10, 20, 30, 40, 50, 70, 90, 99]);
            self.add(format!(".density={percent}%"));
        }
        self.change(12);
    }
}
