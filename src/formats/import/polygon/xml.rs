//! Finds elements and values in `problem.xml`.

use anyhow::Result;
use roxmltree::Node;

use super::MANIFEST;
use crate::formats::import::importer::{Importer, points_in};

pub(super) type Element<'a> = Node<'a, 'a>;

/// The elements at a path such as `assets/checker`.
pub(super) fn all<'a>(from: Element<'a>, path: &str) -> Vec<Element<'a>> {
    path.split('/').fold(vec![from], |parents, name| {
        parents.iter().flat_map(Node::children).filter(|child| child.has_tag_name(name)).collect()
    })
}

pub(super) fn text<'a>(parent: Element<'a>, name: &str) -> Option<&'a str> {
    Some(all(parent, name).first()?.text()?.trim())
}

pub(super) fn source<'a>(asset: Element<'a>) -> Option<&'a str> {
    all(asset, "source").first()?.attribute("path").filter(|path| !path.is_empty())
}

pub(super) fn points(importer: &Importer<'_>, element: Element<'_>) -> Result<Option<f64>> {
    let Some(text) = element.attribute("points") else { return Ok(None) };
    let points = points_in(text);
    let message = || format!("expected points from 0 to 1e9, found {text:?}");
    Ok(Some(points.ok_or_else(|| importer.tree.error(MANIFEST, message()))?))
}

/// A pattern such as `tests/%02d`, for one test.
pub(super) fn numbered(pattern: &str, number: usize) -> String {
    let filled = pattern.split_once('%').and_then(|(before, rest)| {
        let (width, after) = rest.split_once('d')?;
        let width = usize::from(width.parse::<u8>().unwrap_or(0));
        Some(format!("{before}{number:0width$}{after}"))
    });
    filled.unwrap_or(pattern.into())
}

#[cfg(test)]
mod tests {
    /// An empty path would stand for the whole package.
    #[test]
    fn an_empty_path_names_no_source() {
        for (path, expected) in [("", None), ("check.cpp", Some("check.cpp"))] {
            let text = format!("<checker><source path='{path}'/></checker>");
            let document = roxmltree::Document::parse(&text).unwrap();
            assert_eq!(super::source(document.root_element()), expected);
        }
    }
}
