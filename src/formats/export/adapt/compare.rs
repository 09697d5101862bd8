//! A built-in checker as a C++ program, for judges whose own comparison means something else.

use std::collections::BTreeMap;

use crate::formats::package::PackagedChecker;
use crate::roles::{Comparison, ForGroup, Protocol};
use crate::run::Source;

pub(in crate::formats::export) const SOURCE: &str = include_str!("compare.cpp");

pub(super) fn program(
    usual: Comparison,
    by_group: &BTreeMap<String, Comparison>,
) -> PackagedChecker {
    // The name that a checker prints as spells out every one of its settings.
    let words = |checker: &Comparison| checker.to_string().split(' ').map(Into::into).collect();
    let own = |checker| ForGroup { arguments: Some(words(checker)), ..ForGroup::default() };
    PackagedChecker {
        arguments: words(&usual),
        groups: by_group.iter().map(|(group, checker)| (group.clone(), own(checker))).collect(),
        ..PackagedChecker::new(Source::alone("compare.cpp", SOURCE), Protocol::Testlib)
    }
}
