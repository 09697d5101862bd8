//! The tree of folders under `data/`, and how its points are shared among flat groups.

use anyhow::{Result, ensure};

use super::flat::{Flat, joined};
use super::settings::{self, Aggregate, Inherited, Scheme};
use crate::formats::import::importer::Importer;
use crate::formats::import::notes::Change;
use crate::formats::package::{Case, TestGroup};
use crate::problem::groups::Scoring;

const MAX_DEPTH: usize = 16;
/// The most cases that become a group each. Each depends on all before it.
const LONGEST_CHAIN: usize = 1000;

/// When a legacy folder's own verdict is not AC.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Rejection {
    OnAnyFailure,
    Never,
    Otherwise,
}

#[derive(Clone)]
pub(super) struct DataFolder {
    /// Below `data/`.
    path: String,
    settings: Inherited,
    has_settings: bool,
    aggregate: Aggregate,
    max_score: Option<f64>,
    cases: Vec<Case>,
    folders: Vec<DataFolder>,
}

impl DataFolder {
    pub(super) fn read(importer: &mut Importer<'_>, path: &str, above: &Inherited) -> Result<Self> {
        let (tree, whole) = (importer.tree, format!("data/{path}"));
        ensure!(
            path.matches('/').count() < MAX_DEPTH,
            tree.error(&whole, format!("expected groups at most {MAX_DEPTH} deep"))
        );
        let (settings, own) = settings::read(importer, &whole, above)?;
        let usual =
            if settings.is_legacy || path == "secret" { Aggregate::Sum } else { Aggregate::Min };
        let aggregate = own.aggregation.as_deref().and_then(Aggregate::named);
        let (mut cases, mut folders) = (Vec::new(), Vec::new());
        for child in tree.children(&whole) {
            if !tree.has(child) {
                let is_for_case = child
                    .strip_suffix(".files")
                    .is_some_and(|stem| tree.has(&format!("{stem}.in")));
                ensure!(!is_for_case, importer.unsupported(child, "files that a solution opens"));
                folders.push(Self::read(importer, &child["data/".len()..], &settings)?);
            } else if let Some(stem) = child.strip_suffix(".in") {
                settings::read_for_case(importer, stem, &settings.flags)?;
                cases.push(importer.case(&stem[whole.len() + 1..], child, &format!("{stem}.ans")));
            }
        }
        cases.sort_by(|left, right| left.name.cmp(&right.name));
        folders.retain(|folder| !folder.is_empty());
        Ok(Self {
            path: path.into(),
            aggregate: aggregate.or(settings.aggregate()).unwrap_or(usual),
            settings,
            has_settings: own.exists,
            max_score: own.max_score,
            cases,
            folders,
        })
    }

    pub(super) fn is_empty(&self) -> bool {
        self.results() == 0
    }

    /// How many scores its own is made of.
    fn results(&self) -> usize {
        self.cases.len() + self.folders.len()
    }

    pub(super) fn rejection(&self) -> Rejection {
        let of_cases = self.cases.first().map(|_| Rejection::OnAnyFailure);
        let mut parts = of_cases.into_iter().chain(self.folders.iter().map(Self::rejection));
        let first = parts.next().unwrap_or(Rejection::Never);
        let needs_only_one = self.settings.has_flag("accept_if_any_accepted") && self.results() > 1;
        match first {
            _ if self.settings.has_flag("always_accept") => Rejection::Never,
            _ if parts.any(|other| other != first) => Rejection::Otherwise,
            Rejection::OnAnyFailure if needs_only_one => Rejection::Otherwise,
            _ => first,
        }
    }

    /// Adds its groups to `flats`. `share` is its points in the new format, if it names none.
    pub(super) fn flatten(
        mut self,
        importer: &mut Importer<'_>,
        rules: Scheme,
        share: f64,
        flats: &mut Vec<Flat>,
    ) -> Result<()> {
        if rules.has_points && !self.settings.is_legacy {
            self.absorb_plain_folders();
        }
        let is_chain = rules.has_points && self.is_chain(importer, rules)?;
        if is_chain {
            self.give_each_case_a_folder();
        }
        let points = self.max_score.unwrap_or(share);
        let named: f64 = self.folders.iter().filter_map(|folder| folder.max_score).sum();
        let unnamed = self.folders.iter().filter(|folder| folder.max_score.is_none()).count();
        let each = match self.aggregate {
            Aggregate::Sum => {
                (points - named).max(0.0) / (unnamed + self.cases.len()).max(1) as f64
            }
            _ => points,
        };
        let (results, has_folders) = (self.results(), !self.folders.is_empty());
        let (start, mut gate) = (flats.len(), None);
        flats.extend(self.own_cases(rules, each, results));
        let parts = flats.len() - start + self.folders.len();
        for folder in self.folders {
            let (first, path, rejection) = (flats.len(), folder.path.clone(), folder.rejection());
            folder.flatten(importer, rules, each, flats)?;
            flats[first..].iter_mut().for_each(|flat| flat.group.depends_on.extend(gate.clone()));
            if is_chain && rejection == Rejection::OnAnyFailure {
                gate = Some(path);
            }
        }
        let (whole, own) = (format!("data/{}", self.path), &mut flats[start..]);
        let is_worthless = own.iter().all(|flat| flat.group.points.unwrap_or(0.0) == 0.0);
        match self.aggregate {
            _ if is_worthless && !has_folders || !rules.has_points || results == 1 => {}
            Aggregate::Max => ensure!(
                is_worthless,
                importer.unsupported(&whole, "a score that is the greatest of several")
            ),
            _ if !has_folders => {}
            Aggregate::Sum => {}
            Aggregate::Mean => {
                let points = own.iter_mut().filter_map(|flat| flat.group.points.as_mut());
                points.for_each(|points| *points /= results as f64);
            }
            Aggregate::Min => {
                ensure!(
                    is_worthless || own.len() == parts,
                    importer.unsupported(&whole, "a score that is the least of sums")
                );
                let parts = flats.split_off(start);
                flats.extend(joined(importer, rules, parts, flats, &self.path)?);
            }
        }
        Ok(())
    }

    /// Under `on_reject: break`, what follows a rejection earns nothing. Tells whether
    /// dependencies must say so.
    fn is_chain(&self, importer: &mut Importer<'_>, rules: Scheme) -> Result<bool> {
        let (settings, path) = (&self.settings, &self.path);
        let rejections: Vec<_> = self.folders.iter().map(Self::rejection).collect();
        let may_stop =
            !self.cases.is_empty() || rejections.iter().any(|&it| it != Rejection::Never);
        let adds_up = matches!(self.aggregate, Aggregate::Sum | Aggregate::Mean);
        if !(settings.is_legacy
            && settings.stops
            && may_stop
            && adds_up
            && self.results() > 1
            && self.has_worth(rules))
        {
            return Ok(false);
        }
        // A dependency also holds a partly right case against later ones, which `break` does not.
        let is_exact = self.aggregate == Aggregate::Sum
            && !rules.checker_scores
            && !rejections.contains(&Rejection::Otherwise)
            && self.cases.len() <= LONGEST_CHAIN;
        let stop = "a score that depends in this way on where judging stops (`on_reject: break`)";
        ensure!(
            is_exact || !settings.forgives,
            importer.unsupported(&format!("data/{path}"), stop)
        );
        let change = match is_exact {
            true => format!(
                "each part of {path} is a group that depends on those before it, for `on_reject: break`"
            ),
            false => format!(
                "a solution that {path} rejects gets the points of its other parts, where the judge gives it no score"
            ),
        };
        importer.note(Change::Changed, change);
        Ok(is_exact)
    }

    /// Whether any case of a legacy folder earns points.
    fn has_worth(&self, rules: Scheme) -> bool {
        !self.cases.is_empty()
            && self.settings.top_score(rules).unwrap_or(self.settings.accept_score()) > 0.0
            || self.folders.iter().any(|folder| folder.has_worth(rules))
    }

    fn give_each_case_a_folder(&mut self) {
        let (cases, mut folders) =
            (std::mem::take(&mut self.cases), std::mem::take(&mut self.folders));
        let mut settings = self.settings.clone();
        settings.grader.clear();
        folders.extend(cases.into_iter().map(|case| Self {
            path: format!("{}/{}", self.path, case.name),
            settings: settings.clone(),
            aggregate: Aggregate::Min,
            cases: vec![case],
            ..self.clone()
        }));
        folders.sort_by(|left, right| left.path.cmp(&right.path));
        self.folders = folders;
    }

    /// In the new format, a folder without settings is no group.
    fn absorb_plain_folders(&mut self) {
        if self.folders.iter().any(|folder| folder.has_settings) {
            return;
        }
        for mut folder in std::mem::take(&mut self.folders) {
            folder.absorb_plain_folders();
            let prefix = &folder.path[self.path.len() + 1..];
            let renamed = |case: Case| Case { name: format!("{prefix}/{}", case.name), ..case };
            self.cases.extend(folder.cases.into_iter().map(renamed));
            self.folders.extend(folder.folders);
        }
    }

    /// The group of the cases that lie directly in it, among its `results` cases and folders.
    fn own_cases(&mut self, rules: Scheme, each: f64, results: usize) -> Option<Flat> {
        let cases = Some(std::mem::take(&mut self.cases)).filter(|cases| !cases.is_empty())?;
        let (settings, path, count) = (&self.settings, self.path.clone(), cases.len() as f64);
        let mut group =
            TestGroup { depends_on: settings.needs.clone(), ..TestGroup::plain("", cases) };
        let mut flags = settings.flags.clone();
        if rules.has_points {
            let each = match (settings.is_legacy, settings.top_score(rules)) {
                (false, _) => each,
                (true, Some(top)) if self.aggregate == Aggregate::Sum => top / results as f64,
                (true, top) => top.unwrap_or(settings.accept_score()),
            };
            let adds_up = self.aggregate == Aggregate::Sum
                || self.aggregate == Aggregate::Mean && results as f64 > count;
            group.points = Some(if adds_up { each * count } else { each });
            group.scoring =
                if self.aggregate == Aggregate::Min { Scoring::Min } else { Scoring::Sum };
            flags.case_points = Some(each);
        }
        Some(Flat { path, group, flags })
    }
}
