//! A contest archive of CLICS or DOMjudge: `submissions.json` names the owner of `submissions/ID/`.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde_json::Value;

use super::listing::Lister;
use super::{Found, Layout, ProblemNames, Student, Target, parts};
use crate::diagnostic::Diagnostic;
use crate::files;
use crate::text_file::TextFile;

pub(super) const SUBMISSIONS: &str = "submissions";

/// The folder of the archive, if it has all of these files that may be somebody's work.
pub(super) fn root(files: &[PathBuf], is_work: impl Fn(&Path) -> bool) -> Option<PathBuf> {
    let lists = files.iter().filter(|file| file.ends_with("submissions.json"));
    let root = lists.filter_map(|list| list.parent()).min_by_key(|it| it.as_os_str().len())?;
    let is_whole = root.join(SUBMISSIONS).is_dir()
        && files.iter().all(|file| file.starts_with(root) || !is_work(file));
    is_whole.then(|| root.into())
}

/// The objects of an endpoint, or none if the archive lacks it.
fn endpoint((root, name): &(PathBuf, PathBuf), stem: &str) -> Result<Vec<Value>> {
    for extension in ["json", "yaml"] {
        let file = Path::new(stem).with_extension(extension);
        let Some(bytes) = files::read_if_present(&root.join(&file))? else { continue };
        let TextFile { path, text } = TextFile::decode(name.join(file), &bytes)?;
        let read = match extension {
            "json" => serde_json::from_str(&text).map_err(|error| error.to_string()),
            _ => serde_saphyr::from_str(&text).map_err(|error| error.to_string()),
        };
        let refusal = |why| Diagnostic::new(path, format!("expected a list of {stem}: {why}"));
        return Ok(read.map_err(|why| refusal(why).help("download the archive again"))?);
    }
    Ok(Vec::new())
}

/// The first of some keys that an object has. Older archives have numbers for ids.
fn text(object: &Value, keys: &[&str]) -> Option<String> {
    keys.iter().find_map(|&key| match &object[key] {
        Value::String(text) if !text.is_empty() => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    })
}

pub(super) fn apply(lister: &mut Lister<'_>, problems: &ProblemNames) -> Result<Layout> {
    for contest in std::mem::take(&mut lister.contests) {
        let (mut teams, submissions) = (HashMap::new(), endpoint(&contest, SUBMISSIONS)?);
        for team in endpoint(&contest, "teams")? {
            let Some(id) = text(&team, &["id"]) else { continue };
            let name = text(&team, &["display_name", "name"]).unwrap_or(id.clone());
            let student = Student { name, id: Some(id.clone()) };
            lister.students.extend((team["hidden"] != true).then(|| student.clone()));
            teams.insert(id, student);
        }
        let targets = targets(&contest, &submissions, problems)?;
        let folder = contest.1.join(SUBMISSIONS);
        let (depth, mut files_of) = (parts(&folder).len(), HashMap::<_, Vec<_>>::new());
        for (number, file) in
            lister.files.iter_mut().enumerate().filter(|it| it.1.name.starts_with(&folder))
        {
            file.target = Target::Unclear("submissions.json does not list it".into());
            files_of.entry(super::stem(&file.parts(), depth).to_owned()).or_default().push(number);
        }
        for submission in &submissions {
            let Some(id) = text(submission, &["id"]) else { continue };
            let student = text(submission, &["team_id", "account_id"]).map(|id| {
                teams.get(&id).cloned().unwrap_or(Student { name: id.clone(), id: Some(id) })
            });
            let target = match (&student, text(submission, &["problem_id"])) {
                (Some(_), Some(problem)) => targets[&problem].clone(),
                _ => {
                    Target::Elsewhere("submissions.json names no team or no problem for it".into())
                }
            };
            let attempt = text(submission, &["contest_time", "time"])
                .map_or(id.clone(), |time| format!("{} {id}", time.trim_end_matches('Z')));
            let own = files_of.remove(&id).unwrap_or_else(|| {
                let flaw = Some("the archive lacks its files".into());
                lister
                    .files
                    .push(Found { flaw, ..Found::new(PathBuf::new(), folder.join(&id), 0) });
                vec![lister.files.len() - 1]
            });
            for number in own {
                let file = &mut lister.files[number];
                (file.student, file.attempt) = (student.clone(), Some(attempt.clone()));
                file.target = target.clone();
            }
        }
    }
    Ok(Layout::Clics)
}

/// By the id of each problem that has submissions.
fn targets(
    contest: &(PathBuf, PathBuf),
    submissions: &[Value],
    problems: &ProblemNames,
) -> Result<HashMap<String, Target>> {
    let described = endpoint(contest, "problems")?;
    let ids = BTreeSet::from_iter(submissions.iter().filter_map(|it| text(it, &["problem_id"])));
    let names_of = |id: &String| {
        let own = described.iter().find(|it| text(it, &["id"]).as_ref() == Some(id));
        let others = ["short_name", "name", "label"].map(|key| text(own?, &[key]));
        Vec::from_iter([id.clone()].into_iter().chain(others.into_iter().flatten()))
    };
    let is_only = ids.len() == 1 && problems.count() == 1;
    let target = |id: &String| match names_of(id).iter().find_map(|name| problems.named(name)) {
        None if !is_only => Target::Elsewhere(format!("it is for the problem {id}")),
        found => Target::Problem(found.unwrap_or(0)),
    };
    let targets: HashMap<_, _> = ids.iter().map(|id| (id.clone(), target(id))).collect();
    let message = format!(
        "expected submissions for {}, found only some for {}",
        problems.listed(),
        Vec::from_iter(ids.iter().map(|id| names_of(id).join(" or "))).join(", ")
    );
    ensure!(
        ids.is_empty() || targets.values().any(|it| matches!(it, Target::Problem(_))),
        Diagnostic::new(contest.1.join("submissions.json"), message)
            .help("give each problem's folder one of those names")
    );
    Ok(targets)
}
