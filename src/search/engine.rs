//! The one search behind `stress`, `stress --slow` and `harden`.
//!
//! It draws a batch of inputs, fresh or mutated from the corpus. The reference answers each, the
//! objectives score it, and the suspects run on it. What is best at an objective joins the corpus.
//! Batches have a fixed size and are merged in order, so threads change nothing that is found.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::Budget;
use super::backlog::Backlog;
use super::candidate::Candidate;
use super::context::SearchContext;
use super::corpus::{Corpus, Entry};
use super::draws::{Draw, Draws};
use super::objectives::Score;
use super::observer::Observer;
use super::schedule::Schedule;
use super::suspect::{Suspect, Tally};
use super::trials::{Catch, Trial};
use crate::judge::results::{Run, Verdict};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Goal {
    /// A small input on which the suspect fails. A timeout beyond `hang_bytes` is mere slowness.
    Failure { hang_bytes: u64 },
    /// The input on which it runs longest.
    Slowest,
    /// Inputs that catch the suspects, and those that are best at the objectives.
    Cases,
}

pub(super) struct Search<'a> {
    pub(super) search: &'a SearchContext<'a>,
    pub(super) goal: Goal,
    pub(super) draws: &'a Draws<'a>,
    pub(super) observer: Observer<'a>,
    pub(super) corpus: Corpus,
    pub(super) schedule: Schedule,
    pub(super) backlog: Backlog,
    pub(super) suspects: &'a [Suspect],
    /// One for each suspect.
    pub(super) tallies: Vec<Tally>,
    /// The time that small and large inputs have taken, the suspects' aside.
    pub(super) own_time: [Duration; 2],
    pub(super) finds: Vec<Catch>,
    pub(super) slowest: Option<(Arc<Candidate>, Run)>,
    /// The last input on which a timeout was taken for mere slowness: its length and origin.
    pub(super) too_long: Option<(u64, String)>,
    /// The longest run that the budget has cut short and that may be a hang, and its input's origin.
    pub(super) longest_cut: Option<(Duration, String)>,
    pub(super) tried: u64,
    /// Whether the search ended for want of time.
    pub(super) ran_out: bool,
}

/// What came of one input.
struct Outcome {
    entry: Entry,
    own_time: Duration,
    trials: Vec<Trial>,
}

impl<'a> Search<'a> {
    pub(super) fn new(draws: &'a Draws<'a>, suspects: &'a [Suspect], goal: Goal) -> Self {
        Self {
            search: draws.search,
            goal,
            draws,
            observer: Observer::new(draws.search, draws.has_rounds),
            corpus: Corpus::default(),
            schedule: Schedule::new(goal, draws.search.options.seed),
            backlog: Backlog::default(),
            suspects,
            tallies: vec![Tally::default(); suspects.len()],
            own_time: Default::default(),
            finds: Vec::new(),
            slowest: None,
            too_long: None,
            longest_cut: None,
            tried: 0,
            ran_out: false,
        }
    }

    /// Searches until it `is_done`, there are no new inputs, or time is up.
    pub(super) fn run(&mut self, budget: Budget, is_done: impl Fn(&Self) -> bool) -> Result<()> {
        let clock = self.search.context.workers.clock("searching", budget.length);
        let workers = self.search.context.workers.quietly();
        let wants_more = |search: &Self| !is_done(search) && !search.schedule.is_exhausted();
        while wants_more(self) || self.backlog.is_due() {
            self.ran_out = budget.is_over() || self.is_reference_down();
            if self.ran_out {
                break;
            }
            if self.backlog.is_due() {
                self.catch_up(budget)?;
                if !wants_more(self) {
                    continue;
                }
            }
            let longest = self.longest().unwrap_or(u64::MAX);
            let batch = self.schedule.next_batch(longest, self.search.suits_servers());
            let was_contradicted = self.search.served.is_contradicted();
            let drawn = workers.map("", &batch, |&slot| self.draws.draw(slot, &self.corpus))?;
            let is_wanted = |it: &Draw| it.bytes.len() as u64 <= longest && self.draws.is_new(it);
            let fresh: Vec<_> = drawn.into_iter().flatten().filter(is_wanted).enumerate().collect();
            self.schedule.charge(fresh.iter().map(|(_, draw)| draw));

            let failed: Vec<_> = self.tallies.iter().map(|_| usize::MAX.into()).collect();
            let outcomes =
                workers.map("", &fresh, |(at, draw)| self.attempt(*at, draw, &failed))?;
            let has_caught = self.finds.len();
            for outcome in outcomes {
                if let Some(outcome) = outcome? {
                    self.merge(outcome, budget)?;
                }
                if self.goal != Goal::Cases && self.finds.len() > has_caught {
                    break;
                }
            }
            if self.search.served.is_contradicted() && !was_contradicted {
                // What has passed was judged by answers that may be wrong.
                self.draws.forget();
                self.schedule.renew();
                self.tallies.iter_mut().for_each(|tally| tally.passed = 0);
                self.tried = self.finds.len() as u64;
            }
            clock.tick(self.state());
        }
        Ok(())
    }

    /// The length that the search keeps within, after a timeout on a longer input.
    pub(super) fn longest(&self) -> Option<u64> {
        let Goal::Failure { hang_bytes } = self.goal else { return None };
        self.too_long.as_ref().map(|(length, _)| (length / 2).max(hang_bytes))
    }

    /// `harden` goes on after a crash of the reference, but a timeout may come on every input.
    fn is_reference_down(&self) -> bool {
        let verdict = self.search.reference_verdict();
        verdict.is_some_and(|verdict| self.goal != Goal::Cases || verdict == Verdict::Tle)
    }

    /// `None` if the input is not valid, is no longer needed, or has no answer.
    fn attempt(&self, at: usize, draw: &Draw, failed: &[AtomicUsize]) -> Result<Option<Outcome>> {
        if self.is_reference_down() || self.goal != Goal::Cases && failed[0].load(Relaxed) <= at {
            return Ok(None);
        }
        let start = Instant::now();
        let candidate = match self.goal {
            Goal::Slowest => self.search.redrawn(draw)?,
            _ => self.search.sifted(draw)?,
        };
        let Some(candidate) = candidate.map(Arc::new) else { return Ok(None) };
        let scores = self.observer.scores(&candidate.test, candidate.counts.as_deref())?;
        let own_time = start.elapsed();
        // Only mutants ask, and only of a large input.
        let is_gain = candidate.is_large() && self.corpus.gain(&scores) > 0.0;
        let trials =
            self.trials_in_batch(at, &candidate, self.next_up(&candidate, is_gain), failed)?;
        Ok(Some(Outcome { entry: Entry { scores, candidate }, own_time, trials }))
    }

    fn merge(&mut self, outcome: Outcome, budget: Budget) -> Result<()> {
        let Outcome { mut entry, own_time, trials } = outcome;
        let (candidate, finds) = (entry.candidate.clone(), self.finds.len());
        self.own_time[usize::from(candidate.is_large())] += own_time;
        let run = trials.iter().find_map(|trial| trial.run.as_ref());
        if let Some(run) = run.filter(|_| self.goal == Goal::Slowest) {
            entry.scores.push(Score::of_time(run.time_ms));
            let rank = |run: &Run| (has_passed_a_limit(run), run.time_ms);
            if self.slowest.as_ref().is_none_or(|(_, slowest)| rank(slowest) < rank(run)) {
                self.slowest = Some((candidate.clone(), run.clone()));
            }
        }
        self.tried += u64::from(self.record(&candidate, trials, budget)?);
        let is_gain = self.corpus.add(entry);
        self.backlog.note(&candidate, is_gain);
        self.schedule.note_input(is_gain || self.finds.len() > finds);
        Ok(())
    }

    fn state(&self) -> String {
        let rest = match (&self.slowest, self.goal) {
            (Some((_, run)), _) => format!(", slowest {} ms", run.time_ms),
            (_, Goal::Cases) => format!(", {} suspects left", self.at_large().count()),
            _ => String::new(),
        };
        format!("{} inputs{rest}", self.tried)
    }
}

pub(super) fn has_passed_a_limit(run: &Run) -> bool {
    matches!(run.verdict, Verdict::Tle | Verdict::Mle)
}
