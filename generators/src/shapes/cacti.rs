//! Forests and cacti. A cactus is a tree of runs of vertices, each a cycle or a single vertex.

use caseforge_validators::ir::Cycles;

use super::graphs::{Edge, Graph};
use super::{Shape, trees};
use crate::random::Random;

/// A tree of the shape, less random edges.
pub(super) fn forest(graph: Graph, shape: Shape, random: &mut Random) -> Option<Vec<Edge>> {
    // Any more vertices would stay isolated.
    let spanned = graph.vertices.min(2 * graph.edges as u64 + 1) as usize;
    let parents = trees::parents(shape, spanned, random).into_iter().zip(1..);
    let mut wanted = graph.edges;
    let is_kept = |&(_, child): &(u32, u32)| {
        let is_kept = random.within(1..=spanned - child as usize) <= wanted;
        wanted -= usize::from(is_kept);
        is_kept
    };
    (graph.edges < spanned).then(|| parents.filter(is_kept).map(Into::into).collect())
}

/// Each edge beyond a spanning tree closes one cycle. `Shape::Cycle` leaves no vertex outside them.
pub(super) fn cactus(graph: Graph, shape: Shape, random: &mut Random) -> Option<Vec<Edge>> {
    let (vertices, rules) = (graph.vertices as usize, graph.rules);
    let cycles = (graph.edges + 1).checked_sub(vertices)?;
    // Where cycles may share vertices, each goes through the one from which its run hangs.
    let shared = usize::from(rules.cycles == Cycles::EdgeDisjoint);
    let (least, stride) = (rules.girth() as usize - shared, 1 + usize::from(rules.bipartite));
    let spare = (vertices - shared).checked_sub(cycles * least)?;
    let growth = match (cycles, shape) {
        (0, _) => 0,
        (_, Shape::Cycle) => spare / stride,
        _ => random.within(0..=spare / stride),
    };
    let mut cuts: Vec<_> = (1..cycles).map(|_| random.within(0..=growth)).collect();
    cuts.extend([0, growth]);
    cuts.sort_unstable();
    let lengths = cuts.windows(2).take(cycles).map(|cut| least + stride * (cut[1] - cut[0]));
    let singles = std::iter::repeat_n((1, false), spare - stride * growth);
    let mut runs: Vec<_> = lengths.map(|length| (length, true)).chain(singles).collect();
    random.shuffle(&mut runs);
    runs.splice(..0, std::iter::repeat_n((1, false), shared));

    let shape = if shape == Shape::Cycle { Shape::Uniform } else { shape };
    let parents = trees::parents(shape, runs.len(), random);
    let (mut edges, mut starts) = (Vec::with_capacity(graph.edges), vec![0]);
    for (run, &(length, is_cycle)) in runs.iter().enumerate() {
        let (first, last) = (starts[run], starts[run] + length - 1);
        let parent = run.checked_sub(1).map(|at| parents[at] as usize);
        let hook = parent.map(|parent| random.within(starts[parent]..=starts[parent + 1] - 1));
        edges.extend(hook.map(|hook| [hook, first]));
        edges.extend((first..last).map(|vertex| [vertex, vertex + 1]));
        edges.extend(is_cycle.then(|| [last, hook.filter(|_| shared == 1).unwrap_or(first)]));
        starts.push(last + 1);
    }
    let edge = |edge: [usize; 2]| super::graphs::canonical(rules, edge.map(|end| end as u32));
    Some(edges.into_iter().map(edge).collect())
}
