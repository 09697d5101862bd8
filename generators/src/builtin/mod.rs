//! The generator families of the built-in problems.

mod prison_break;
mod rectangle_escape;

use crate::Family;

/// The families of a built-in set: `rectangle-escape` or `prison-break`.
pub fn families(set: &str) -> Option<&'static [Family]> {
    match set {
        "rectangle-escape" => Some(rectangle_escape::FAMILIES),
        "prison-break" => Some(prison_break::FAMILIES),
        _ => None,
    }
}
