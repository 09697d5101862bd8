//! Times caseforge, its peers and a floor on one piece of work, and prints a row per peer.

use std::time::Duration;

use anyhow::Result;

use crate::support::{self, Job, Targets, Usage};

#[derive(Clone, Copy)]
pub(crate) enum Clock {
    /// For one thread that waits for nothing.
    Cpu,
    Wall,
}

pub(crate) struct Race {
    pub(crate) work: String,
    pub(crate) clock: Clock,
    /// The least that the work could cost, and its name.
    pub(crate) floor: (&'static str, Job),
    pub(crate) ours: Job,
    pub(crate) peers: Vec<Peer>,
}

pub(crate) struct Peer {
    pub(crate) name: &'static str,
    pub(crate) job: Job,
    /// The least ratio of its time to ours.
    pub(crate) target: Option<f64>,
}

impl Peer {
    pub(crate) fn new(name: &'static str, job: Job) -> Self {
        Self { name, job, target: None }
    }

    pub(crate) fn with_target(self, target: f64) -> Self {
        Self { target: Some(target), ..self }
    }
}

pub(crate) fn count_lines(file: &str) -> (&'static str, Job) {
    ("`wc -l`", Job::new("wc", "-l").reading(file))
}

pub(crate) struct Table(Targets);

impl Table {
    pub(crate) fn start() -> Self {
        println!("| Work | Floor, ms | caseforge ms | MB | Peer | ms | MB | Ratio | Target |");
        println!("|---|--:|--:|--:|---|--:|--:|--:|---|");
        Self(Targets::default())
    }

    pub(crate) fn add(&mut self, mut race: Race) -> Result<()> {
        let theirs = race.peers.iter_mut().map(|peer| &mut peer.job);
        let usages =
            support::medians([&mut race.floor.1, &mut race.ours].into_iter().chain(theirs))?;
        let time = |usage: &Usage| match race.clock {
            Clock::Cpu => usage.cpu,
            Clock::Wall => usage.wall,
        };
        let shown = |usage| support::milliseconds(time(usage));
        let cells = |usage| format!("{} | {:.0}", shown(usage), usage.megabytes);
        let (floor, ours) = (&usages[0], &usages[1]);
        let mut start =
            format!("{} | {} {} | {}", race.work, race.floor.0, shown(floor), cells(ours));
        for (peer, theirs) in race.peers.iter().zip(&usages[2..]) {
            let ratio = time(theirs).div_duration_f64(time(ours));
            let target = peer.target.map_or_else(String::new, |target| {
                format!("{target}×, {} ", self.0.verdict(ratio >= target))
            });
            let places = if ratio < 3.0 { 2 } else { usize::from(ratio < 100.0) };
            println!(
                "| {start} | {} | {} | {ratio:.places$}× | {target}|",
                peer.name,
                cells(theirs)
            );
            start = " | | |".into();
        }
        Ok(())
    }

    /// A row for wall times that are not those of whole jobs.
    pub(crate) fn add_times(
        &mut self,
        work: &str,
        ours: Duration,
        (peer, theirs): (&str, Duration),
        target: f64,
    ) {
        let ratio = theirs.div_duration_f64(ours);
        let verdict = self.0.verdict(ratio >= target);
        let [ours, theirs] = [ours, theirs].map(support::milliseconds);
        println!(
            "| {work} | | {ours} | | {peer} | {theirs} | | {ratio:.2}× | {target}×, {verdict} |"
        );
    }

    pub(crate) fn finish(self) -> Result<()> {
        self.0.finish()
    }
}
