//! Chooses the node that repeats the doubtful runs.

use std::collections::BTreeMap;

use crate::judge::results::{Submission, Verdict};

/// The node that left the smallest share of its submissions doubtful or unjudged, and of equals the
/// one with the shortest runs. Shards are alike, so that is the fastest sound one.
pub(super) fn choose(submissions: &[Submission]) -> Option<&str> {
    let mut hosts = BTreeMap::<_, [f64; 3]>::new();
    for submission in submissions {
        let [count, bad, time] = hosts.entry(submission.host.as_str()).or_default();
        *count += 1.0;
        *bad += f64::from(submission.is_doubtful() || submission.verdict == Verdict::Je);
        *time += f64::from(submission.time_ms);
    }
    let scores =
        hosts.into_iter().map(|(host, [count, bad, time])| (bad / count, time / count, host));
    let best = scores.min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
    best.map(|(_, _, host)| host)
}
