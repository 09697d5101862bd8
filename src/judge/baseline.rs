//! Finds whose verdict has changed since earlier results.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;
use std::path::{Component, Path};

use super::results::{BaselineDiff, CaseSums, Results, Submission, VerdictChange};

/// Submissions are matched by path. Where the folder has moved since, they are matched by the
/// path below it, and failing that by file name and content.
pub(crate) fn compare(before: &Results, after: &Results) -> BaselineDiff {
    let mut matching = Matching {
        before: &before.submissions,
        after: &after.submissions,
        partner: vec![None; after.submissions.len()],
        taken: vec![false; before.submissions.len()],
    };
    matching.pair_by(
        |submission| parts(submission).collect::<Vec<_>>(),
        |submission| parts(submission).collect(),
    );
    let (old_depth, new_depth) = (shared_depth(matching.before), shared_depth(matching.after));
    let below = |submission, depth| parts(submission).skip(depth).collect::<Vec<_>>();
    // Alike names alone prove no move: every `main.py` would be the same submission.
    let earlier: HashSet<_> =
        matching.before.iter().map(|old| (below(old, old_depth), old.sha256)).collect();
    let has_moved =
        matching.after.iter().any(|new| earlier.contains(&(below(new, new_depth), new.sha256)));
    if has_moved && !matching.taken.contains(&true) {
        matching.pair_by(|old| below(old, old_depth), |new| below(new, new_depth));
    }
    let identity = |submission| (parts(submission).next_back(), submission.sha256);
    matching.pair_by(identity, identity);

    let content = |case: &CaseSums| (case.input_sha256, case.answer_sha256);
    let [old_data, new_data]: [HashSet<_>; 2] =
        [before, after].map(|it| it.cases.iter().map(content).collect());
    let (data_differs, rules_differ) =
        (old_data != new_data, !before.terms.has_rules_of(&after.terms));
    let causes = |old: &Submission, new: &Submission| {
        let limits = |it: &Submission| (it.language.clone(), it.time_limit_ms, it.memory_limit_kib);
        let rules_differ = rules_differ || limits(old) != limits(new);
        let causes =
            [("source", old.sha256 != new.sha256), ("data", data_differs), ("rules", rules_differ)];
        causes.into_iter().filter(|(_, differs)| *differs).map(|(cause, _)| cause).collect()
    };
    let mut comparison = BaselineDiff::default();
    for (new, partner) in after.submissions.iter().zip(matching.partner) {
        match partner {
            None => comparison.added.push(new.path.clone()),
            Some(old) if (old.verdict, old.score) == (new.verdict, new.score) => {}
            Some(old) => comparison.changes.push(VerdictChange {
                path: new.path.clone(),
                before: old.verdict,
                after: new.verdict,
                score_before: old.score,
                score_after: new.score,
                case: new.case.clone().or_else(|| old.case.clone()),
                causes: causes(old, new),
            }),
        }
    }
    // What a shard lacks may be in another.
    let gone = before.submissions.iter().zip(matching.taken);
    let gone = gone.filter(|(_, taken)| !taken && after.shard.is_none());
    comparison.removed = gone.map(|(old, _)| old.path.clone()).collect();
    comparison
}

struct Matching<'a> {
    before: &'a [Submission],
    after: &'a [Submission],
    /// For each of `after`, the one of `before` that it is.
    partner: Vec<Option<&'a Submission>>,
    /// For each of `before`, whether it has a partner.
    taken: Vec<bool>,
}

impl<'a> Matching<'a> {
    /// Pairs those that are still alone and have equal keys, in their order.
    fn pair_by<K: Eq + Hash>(
        &mut self,
        old_key: impl Fn(&'a Submission) -> K,
        new_key: impl Fn(&'a Submission) -> K,
    ) {
        let mut alone: HashMap<K, Vec<usize>> = HashMap::new();
        for (index, old) in
            self.before.iter().enumerate().rev().filter(|(index, _)| !self.taken[*index])
        {
            alone.entry(old_key(old)).or_default().push(index);
        }
        for (new, partner) in
            self.after.iter().zip(&mut self.partner).filter(|(_, partner)| partner.is_none())
        {
            if let Some(index) = alone.get_mut(&new_key(new)).and_then(Vec::pop) {
                (*partner, self.taken[index]) = (Some(&self.before[index]), true);
            }
        }
    }
}

fn parts(submission: &Submission) -> impl DoubleEndedIterator<Item = Component<'_>> {
    Path::new(&submission.path).components().filter(|part| *part != Component::CurDir)
}

/// How many folders deep the paths all agree.
fn shared_depth(submissions: &[Submission]) -> usize {
    let Some(first) = submissions.first() else { return 0 };
    let shared =
        |other| parts(first).zip(parts(other)).take_while(|(left, right)| left == right).count();
    submissions.iter().map(shared).fold(parts(first).count().saturating_sub(1), usize::min)
}
