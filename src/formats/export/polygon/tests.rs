//! The test set: limits, tests, and groups with their points and dependencies.

use super::xml::Element;
use crate::formats::export::layout::Bundle;
use crate::formats::package::{Package, TestGroup, USUAL_GROUP};
use crate::problem::groups::{SAMPLE_GROUP, Scoring};

pub(super) fn testset(package: &Package, layout: &mut Bundle) -> Element {
    let samples = TestGroup::plain(SAMPLE_GROUP, package.samples.clone());
    let is_scored = package.has_points();
    let is_grouped = is_scored || package.groups.iter().any(|group| group.name != USUAL_GROUP);
    let (mut tests, mut groups) = (Vec::new(), Vec::new());
    for group in [&samples].into_iter().chain(&package.groups).filter(|it| !it.cases.is_empty()) {
        let points = is_scored.then(|| group.points.unwrap_or(0.0));
        let is_summed = is_scored && group.scoring == Scoring::Sum;
        // A group is worth the sum of its tests, whatever its policy.
        let parts = if is_summed { group.cases.len() } else { 1 };
        let each = points.map(|points| points / parts as f64);
        for (place, case) in group.cases.iter().enumerate() {
            let input = format!("tests/{:02}", tests.len() + 1);
            layout.add_case(input.clone(), input + ".a", case);
            let test = Element::new("test")
                .set("description", &case.name)
                .set_some("group", is_grouped.then_some(&group.name))
                .set("method", "manual")
                .set_some("points", each.map(|each| if place < parts { each } else { 0.0 }))
                .set_some("sample", (group.name == SAMPLE_GROUP).then_some(true));
            tests.push(test);
        }
        let needs = group.depends_on.iter().map(|it| Element::new("dependency").set("group", it));
        let described = Element::new("group")
            .set("feedback-policy", if is_summed { "complete" } else { "icpc" })
            .set("name", &group.name)
            .set_some("points", points.filter(|_| !is_summed))
            .set("points-policy", if is_summed { "each-test" } else { "complete-group" })
            .with(Element::list("dependencies", needs));
        groups.extend(is_grouped.then_some(described));
    }
    Element::new("testset")
        .set("name", "tests")
        .with([
            Element::of_text("time-limit", package.time_limit.0.as_millis()),
            Element::of_text("memory-limit", package.memory_limit.0),
            Element::of_text("test-count", tests.len()),
            Element::of_text("input-path-pattern", "tests/%02d"),
            Element::of_text("answer-path-pattern", "tests/%02d.a"),
        ])
        .with(Element::list("tests", tests))
        .with(Element::list("groups", groups))
}

/// The validator's own tests: the inputs that every group must refuse.
pub(super) fn invalid_inputs(package: &Package, layout: &mut Bundle) -> Option<Element> {
    const FOLDER: &str = "files/tests/validator-tests";
    let is_of_group = |name: &str| {
        let group = crate::problem::groups::group_of(name.as_ref());
        package.groups.iter().any(|it| Some(&*it.name) == group)
    };
    let files =
        package.invalid.iter().filter(|it| it.name.ends_with(".in") && !is_of_group(&it.name));
    let mut tests = Vec::new();
    for (file, number) in files.zip(1..) {
        layout.add(format!("{FOLDER}/{number:02}"), file.content.clone());
        tests.push(Element::new("test").set("verdict", "invalid"));
    }
    Some(Element::new("testset").with([
        Element::of_text("test-count", tests.len()),
        Element::of_text("input-path-pattern", format!("{FOLDER}/%02d")),
        Element::list("tests", tests)?,
    ]))
}
