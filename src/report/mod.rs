//! The forms in which results are shown: one file per form.

pub(crate) mod audit;
pub(crate) mod catalog;
pub(crate) mod console;
pub(crate) mod contest;
pub(crate) mod doctor;
pub(crate) mod github;
pub(crate) mod grade;
pub(crate) mod json;
pub(crate) mod junit;
mod page;
pub(crate) mod picture;
pub(crate) mod search;
pub(crate) mod terminal;
pub(crate) mod transcripts;
