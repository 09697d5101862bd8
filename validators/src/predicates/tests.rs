//! Each predicate against its definition, on inputs small enough to meet every special case.

use proptest::prelude::*;

use super::graphs::Graph;
use super::graphs::properties::{GRAPH_PROPERTIES, GraphProperty};
use super::{geometry, segments, sequences, sweep};
use crate::ir::{PointProperty, Separation};
use crate::testing::seeded;

type Point = (i64, i64);

fn named(name: &str) -> &'static GraphProperty {
    GRAPH_PROPERTIES.iter().find(|property| property.name == name).unwrap()
}

fn turn(a: Point, b: Point, c: Point) -> i64 {
    ((b.0 - a.0) * (c.1 - a.1) - (b.1 - a.1) * (c.0 - a.0)).signum()
}

fn lies_on(point: Point, (a, b): (Point, Point)) -> bool {
    turn(a, b, point) == 0 && a.min(b) <= point && point <= a.max(b)
}

fn is_simple(points: &[Point]) -> bool {
    let n = points.len();
    let side = |i: usize| (points[i], points[(i + 1) % n]);
    let crosses =
        |(a, b), (c, d)| turn(a, b, c) * turn(a, b, d) < 0 && turn(c, d, a) * turn(c, d, b) < 0;
    let clear = |i: usize, j: usize| {
        !crosses(side(i), side(j)) && (j == i || j == (i + 1) % n || !lies_on(points[j], side(i)))
    };
    n >= 3 && (0..n).all(|i| (0..n).all(|j| clear(i, j)))
}

/// `paths[a][b]` has bit 0 for a walk of even length, and bit 1 for one of odd length. None is empty.
fn walks(vertices: usize, edges: impl Iterator<Item = (usize, usize)> + Clone) -> Vec<Vec<u8>> {
    let mut paths = vec![vec![0u8; vertices]; vertices];
    edges.clone().for_each(|(from, to)| paths[from][to] |= 2);
    for _ in 0..2 * vertices {
        for row in &mut paths {
            edges.clone().for_each(|(from, to)| row[to] |= (row[from] & 1) << 1 | row[from] >> 1);
        }
    }
    paths
}

/// Each simple cycle, as the set of its edges: those in which every vertex has two ends or none,
/// and which have no smaller such set in them.
fn cycles(vertices: usize, edges: &[(usize, usize)]) -> Vec<u32> {
    let is_regular = |set: &u32| {
        let chosen = || edges.iter().enumerate().filter(|(at, _)| set >> at & 1 == 1);
        let ends =
            |vertex| chosen().flat_map(|(_, it)| [it.0, it.1]).filter(|&it| it == vertex).count();
        (0..vertices).all(|vertex| matches!(ends(vertex), 0 | 2))
    };
    let sets: Vec<_> = (1..1 << edges.len()).filter(is_regular).collect();
    let is_least = |&set: &u32| sets.iter().all(|&other| other == set || other & set != other);
    sets.iter().copied().filter(is_least).collect()
}

proptest! {
    #![proptest_config(seeded(4000))]

    #[test]
    fn cacti_forests_and_roots_agree_with_the_definitions(
        (n, edges, root) in (1..7usize).prop_flat_map(|n| (Just(n), prop::collection::vec((0..n, 1..n.max(2)), n - 1..n + 3), 0..n)),
        has_loop in prop::bool::weighted(0.05),
    ) {
        let mut edges: Vec<_> = edges.iter().map(|&(from, step)| (from, (from + step) % n)).collect();
        edges.extend(has_loop.then_some((root, root)));
        let (from, to): (Vec<_>, Vec<_>) = edges.iter().map(|&(from, to)| (from as i64 + 1, to as i64 + 1)).unzip();
        let graph = Graph { vertices: n as i128, from: &from, to: &to, first: 1 };
        let holds = |name| graph.check(named(name)).is_none();
        let cycles = cycles(n, &edges);
        let on = |test: &dyn Fn(usize) -> bool| cycles.iter().filter(|&set| (0..edges.len()).any(|at| set >> at & 1 == 1 && test(at))).count();
        let is_plain = holds("connected") && edges.iter().all(|(from, to)| from != to);

        prop_assert_eq!(holds("forest"), cycles.is_empty());
        prop_assert_eq!(holds("cactus"), is_plain && (0..edges.len()).all(|edge| on(&|at| at == edge) < 2));
        prop_assert_eq!(holds("vertex_cactus"), is_plain && (0..n).all(|v| on(&|at| edges[at].0 == v || edges[at].1 == v) < 2));
        let paths = walks(n, edges.iter().copied());
        prop_assert_eq!(graph.unreached_from(root as i128 + 1).is_none(), (0..n).all(|v| v == root || paths[root][v] != 0));
    }

    #[test]
    fn intervals_agree_with_the_definitions(all in prop::collection::vec((0..9i64, -1..4i64), 0..5)) {
        let (starts, ends): (Vec<_>, Vec<_>) = all.iter().map(|&(start, length)| (start, start + length)).unzip();
        for may_touch in [false, true] {
            let is_before = |i: usize, j: usize| ends[i] < starts[j] + i64::from(may_touch);
            let plain = (0..all.len()).all(|i| starts[i] <= ends[i] && (0..i).all(|j| is_before(i, j) || is_before(j, i)));
            prop_assert_eq!(sequences::overlap(&starts, &ends, may_touch).is_none(), plain);
        }
    }
}

proptest! {
    #![proptest_config(seeded(1500))]

    /// A set grows by each segment that fits, so that it gets crowded.
    #[test]
    fn segments_agree_with_a_test_of_all_pairs(
        candidates in prop::collection::vec(((-2..3i64, -2..3i64), (-2..3i64, -2..3i64)), 0..25),
        separation in prop::sample::select(&[Separation::Disjoint, Separation::NonCrossing, Separation::NonTouching][..]),
        scale in prop::sample::select(&[1, i64::MAX / 2][..]),
    ) {
        let are_apart = |(a, b): (Point, Point), (c, d): (Point, Point)| {
            let crosses = turn(a, b, c) * turn(a, b, d) < 0 && turn(c, d, a) * turn(c, d, b) < 0;
            let touching = [(a, (c, d)), (b, (c, d)), (c, (a, b)), (d, (a, b))].iter().filter(|it| lies_on(it.0, it.1)).count();
            let shared = [a == c, a == d, b == c, b == d].iter().filter(|&&it| it).count();
            match separation {
                Separation::Disjoint => !crosses && touching == 0,
                Separation::NonCrossing => !crosses && shared < 2 && touching == 2 * shared,
                Separation::NonTouching => touching == 0,
            }
        };
        let mut all = Vec::new();
        for new in candidates {
            let fits = new.0 != new.1 && all.iter().all(|&old| are_apart(old, new));
            all.push(new);
            let columns = [0, 1, 2, 3].map(|at| Vec::from_iter(all.iter().map(|&(a, b)| [a.0, a.1, b.0, b.1][at] * scale)));
            let flaw = segments::check(separation, columns.each_ref().map(|it| &it[..]), |_| Ok::<_, ()>(()));
            prop_assert_eq!(flaw.unwrap().is_none(), fits);
            all.truncate(all.len() - usize::from(!fits));
        }
    }
}

proptest! {
    #![proptest_config(seeded(20_000))]

    #[test]
    fn geometry_agrees_with_the_definitions(points in prop::collection::vec((-2..3i64, -2..3i64), 0..8), huge: bool) {
        let scale = if huge { i64::MAX / 2 } else { 1 };
        let (x, y): (Vec<_>, Vec<_>) = points.iter().map(|point| (point.0 * scale, point.1 * scale)).unzip();
        let holds = |property| geometry::check(property, &x, &y).is_none();
        let n = points.len();
        let at = |i: usize| points[i % n];

        let general = (0..n).all(|i| (0..i).all(|j| at(i) != at(j) && (0..j).all(|k| turn(at(i), at(j), at(k)) != 0)));
        prop_assert_eq!(holds(PointProperty::GeneralPosition), general);
        prop_assert_eq!(holds(PointProperty::SimplePolygon), is_simple(&points));
        let turns: i64 = (0..n).map(|i| turn(at(i), at(i + 1), at(i + 2))).sum();
        prop_assert_eq!(holds(PointProperty::ConvexPolygon), is_simple(&points) && turns.abs() == n as i64);
        let area: i64 = (0..n).map(|i| at(i).0 * at(i + 1).1 - at(i).1 * at(i + 1).0).sum();
        prop_assert_eq!(holds(PointProperty::Counterclockwise), area > 0);
    }

    #[test]
    fn graphs_agree_with_the_definitions(
        (n, edges) in (1..7usize).prop_flat_map(|n| (Just(n), prop::collection::vec((0..n, 0..n), 0..7))),
        first in 0..2i64,
    ) {
        let (from, to): (Vec<_>, Vec<_>) = edges.iter().map(|&(from, to)| (from as i64 + first, to as i64 + first)).unzip();
        let holds = |property| Graph { vertices: n as i128, from: &from, to: &to, first: first.into() }.check(property).is_none();
        let directed = walks(n, edges.iter().copied());
        let undirected = walks(n, edges.iter().flat_map(|&(from, to)| [(from, to), (to, from)]));
        let connected = undirected[0][1..].iter().all(|&walk| walk != 0);

        prop_assert_eq!(holds(named("connected")), connected);
        prop_assert_eq!(holds(named("tree")), connected && edges.len() == n - 1);
        prop_assert_eq!(holds(named("dag")), (0..n).all(|v| directed[v][v] == 0));
        prop_assert_eq!(holds(named("bipartite")), (0..n).all(|v| undirected[v][v] & 2 == 0));
        let is_new = |i: usize, edge| !edges[..i].contains(&edge);
        let simple = edges.iter().enumerate().all(|(i, &(a, b))| a != b && is_new(i, (a, b)));
        prop_assert_eq!(holds(named("simple_digraph")), simple);
        prop_assert_eq!(holds(named("simple_graph")), simple && edges.iter().enumerate().all(|(i, &(a, b))| is_new(i, (b, a))));
    }

    #[test]
    fn strong_connectivity_agrees_with_the_definition_and_names_a_pair(
        (n, edges) in (1..7usize).prop_flat_map(|n| (Just(n), prop::collection::vec((0..n, 0..n), 0..3 * n))),
        first in -1..2i64,
    ) {
        let (from, to): (Vec<_>, Vec<_>) = edges.iter().map(|&(from, to)| (from as i64 + first, to as i64 + first)).unzip();
        let flaw = Graph { vertices: n as i128, from: &from, to: &to, first: first.into() }.check(named("strongly_connected"));
        let paths = walks(n, edges.iter().copied());
        let pairs = (0..n).flat_map(|a| (0..n).map(move |b| (a, b))).filter(|&(a, b)| a != b && paths[a][b] == 0);
        let missing: Vec<_> = pairs.map(|(a, b)| format!("no path from {} to {}", a as i64 + first, b as i64 + first)).collect();
        prop_assert!(flaw.map_or(missing.is_empty(), |flaw| missing.contains(&flaw.found)));
    }

    #[test]
    fn sequences_agree_with_the_definitions(array in prop::collection::vec(0..6i64, 0..6)) {
        let n = array.len();
        let repeated = (0..n).find_map(|later| Some((array[..later].iter().position(|&x| x == array[later])?, later)));
        prop_assert_eq!(sequences::repeated_integer(&array), repeated);
        prop_assert_eq!(sequences::permutation(&array, 1).is_none(), (1..=n as i64).all(|x| array.contains(&x)));

        let mut text: String = array.iter().map(|&x| b"()[](x"[x as usize] as char).collect();
        let balanced = sequences::balanced(text.as_bytes()).is_none();
        (0..n).for_each(|_| text = text.replace('x', "").replace("()", "").replace("[]", ""));
        prop_assert_eq!(balanced, text.is_empty());

        // As parents, each vertex must lead to the one root.
        let parent = |vertex: i64| array.get((vertex as usize).wrapping_sub(1)).copied();
        let climbs_out = |vertex| std::iter::successors(Some(vertex), |&vertex| parent(vertex)).nth(n + 1).is_none();
        let roots = array.iter().filter(|&&above| parent(above).is_none()).count();
        prop_assert_eq!(Graph::parent_tree(n as i128, &array, 1).is_none(), roots == 1 && (1..=n as i64).all(climbs_out));
    }
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn the_sweep_agrees_with_union_find(
        (labels, parents) in (1..300i64).prop_flat_map(|n| (
            Just(Vec::from_iter(0..n)).prop_shuffle(),
            prop::collection::vec(any::<prop::sample::Index>(), n as usize - 1),
        )),
        reach in prop::sample::select(&[1, 3, 300][..]),
        changes in prop::collection::vec((any::<prop::sample::Index>(), -1..300i64, any::<bool>()), 0..3),
        first in prop::sample::select(&[0, 1, -7, i64::MIN, i64::MAX - 300][..]),
        copies in prop::sample::select(&[1, 1, 9][..]),
    ) {
        // A tree, from a path to a bush, in which some edges are then moved or added.
        let edge = |(at, parent): (usize, &prop::sample::Index)| (labels[at + 1], labels[at - parent.index(reach.min(at + 1))]);
        let mut edges: Vec<_> = parents.iter().enumerate().map(edge).collect();
        for (at, end, added) in changes {
            let at = at.index(labels.len());
            match edges.get_mut(at) {
                Some(edge) if !added => edge.1 = end,
                _ => edges.push((end, labels[at])),
            }
        }
        // So many edges fill several chunks of a pile.
        let edges: Vec<_> = edges.iter().flat_map(|&edge| vec![edge; copies]).collect();
        let (from, to): (Vec<_>, Vec<_>) = edges.iter().map(|&(from, to)| (from.wrapping_add(first), to.wrapping_add(first))).unzip();
        let graph = Graph { vertices: labels.len() as i128, from: &from, to: &to, first: first.into() };
        prop_assert_eq!(graph.is_tree(), graph.first_flaw(named("tree")).is_none());
        let connected = graph.first_flaw(named("connected")).is_none();
        for bits in 0..9 {
            prop_assert_eq!(sweep::is_connected_in_blocks(bits, labels.len() as u32, first, &from, &to), connected);
        }
    }
}

proptest! {
    #![proptest_config(seeded(10))]

    #[test]
    fn the_sweep_loses_no_edge_between_chunks(labels in Just(Vec::from_iter(0..20_000)).prop_shuffle()) {
        let (from, mut to) = (&labels[1..], labels[..19_999].to_vec());
        prop_assert!(sweep::is_connected(20_000, 0, from, &to));
        // The path is cut, and its second part becomes a ring.
        to[10_000] = labels[19_999];
        prop_assert!(!sweep::is_connected(20_000, 0, from, &to));
    }
}

#[test]
fn the_vertices_of_a_tree_do_not_wrap_around() {
    let graph = Graph { vertices: 2, from: &[i64::MAX], to: &[i64::MIN], first: i64::MAX.into() };
    assert!(graph.check(named("tree")).is_some());
}

#[test]
fn strong_connectivity_takes_long_cycles_and_huge_vertex_counts() {
    let from = Vec::from_iter(0..1_000_000);
    let to = Vec::from_iter((1..1_000_000).chain([0]));
    let flaw = |vertices| {
        Graph { vertices, from: &from, to: &to, first: 0 }.check(named("strongly_connected"))
    };
    assert!(flaw(1_000_000).is_none());
    assert_eq!(flaw(1 << 100).unwrap().found, "no path from 1000000 to 0");
}

#[test]
fn the_filter_loses_no_repeated_key() {
    for length in [255, 256, 257, 5000, 40_000] {
        let mut array: Vec<_> = (0..length as i64).map(|at| at * 7919 - 1000).collect();
        assert_eq!(sequences::repeated_integer(&array), None);
        for (earlier, later) in [(0, length - 1), (length / 3, length / 2), (1, 2)] {
            array[later] = array[earlier];
            assert_eq!(sequences::repeated_integer(&array), Some((earlier, later)));
        }
    }
}
