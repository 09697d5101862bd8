//! Disjoint sets over a few of up to 10^18 positions, as a map from each non-leader to its parent.

use std::collections::HashMap;

/// The leader of `into` leads the union.
pub(super) fn merge(parents: &mut HashMap<i64, i64>, member: i64, into: i64) {
    let (member, into) = (leader(parents, member), leader(parents, into));
    if member != into {
        parents.insert(member, into);
    }
}

fn leader(parents: &mut HashMap<i64, i64>, mut member: i64) -> i64 {
    while let Some(&parent) = parents.get(&member) {
        let next = parents.get(&parent).copied().unwrap_or(parent);
        parents.insert(member, next);
        member = next;
    }
    member
}

pub(super) fn leaders(mut parents: HashMap<i64, i64>) -> HashMap<i64, i64> {
    let members: Vec<_> = parents.keys().copied().collect();
    members.into_iter().map(|member| (member, leader(&mut parents, member))).collect()
}
