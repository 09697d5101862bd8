//! The limits and the subtask table, in Markdown.

use super::{constraints, markup};
use crate::problem::Problem;
use crate::problem::groups::{Group, Scoring};

pub(super) fn time_limit(problem: &Problem) -> String {
    let millis = problem.time_limit().0.as_millis();
    format!("{} second{}", millis as f64 / 1000.0, if millis == 1000 { "" } else { "s" })
}

pub(super) fn memory_limit(problem: &Problem) -> String {
    let size = problem.memory_limit().to_string();
    let (count, unit) = size.split_at(size.find(char::is_alphabetic).unwrap_or(size.len()));
    format!("{count} {unit}")
}

pub(super) fn limits(problem: &Problem) -> String {
    if problem.task.is_output_only {
        return "This is an output-only problem.".into();
    }
    let mut lines = vec![
        format!("**Time limit:** {}", time_limit(problem)),
        format!("**Memory limit:** {}", memory_limit(problem)),
    ];
    for (role, name) in
        [("Input", &problem.task.files.input), ("Output", &problem.task.files.output)]
    {
        lines.extend(name.iter().map(|name| format!("**{role} file:** {}", markup::code(name))));
    }
    lines.join("\\\n")
}

pub(super) fn subtasks(problem: &Problem) -> String {
    let groups = Vec::from_iter(problem.groups.iter().filter(|group| group.is_subtask()));
    let needs = |group: &Group| {
        let needed = (1..).zip(&groups).filter(|(_, other)| group.depends_on.contains(&other.name));
        Vec::from_iter(needed.map(|(number, _)| number.to_string())).join(", ")
    };
    let has_needs = groups.iter().any(|group| !needs(group).is_empty());
    let mut table = String::from(match (groups.is_empty(), has_needs) {
        (true, _) => "There are no subtasks.\n",
        (_, true) => "| Subtask | Points | Constraints | Requires |\n|:-:|--:|---|---|\n",
        (_, false) => "| Subtask | Points | Constraints |\n|:-:|--:|---|\n",
    });
    for (number, group) in (1..).zip(&groups) {
        let spec = problem.validator(Some(&group.name)).spec.as_ref();
        let own = spec.map(|spec| constraints::of_subtask(spec)).filter(|own| !own.is_empty());
        let own = own.unwrap_or("No additional constraints".into()).replace('|', "\\|");
        let share = if group.scoring == Scoring::Sum { "up to " } else { "" };
        let points = group.points.map(|points| format!("{share}{points}")).unwrap_or_default();
        let needs = if has_needs { format!(" {} |", needs(group)) } else { String::new() };
        table += &format!("| {number} | {points} | {own} |{needs}\n");
    }
    table
}
