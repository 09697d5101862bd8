//! The `[about]` table of `problem.toml`: who made a problem, and on what terms.
//!
//! No verdict depends on it. It serializes to the keys of a Kattis 2025-09 `problem.yaml`, and
//! leaves out what is not set.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize, Serializer};
use serde_json::{Value, json};

use super::manifest::string_or_table;

#[derive(Clone, Default, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields, default)]
pub(crate) struct About {
    /// By which a judge knows the problem again, whatever its name.
    #[serde(skip_serializing_if = "is_unset")]
    pub(crate) uuid: Option<String>,
    #[serde(skip_serializing_if = "is_unset")]
    pub(crate) version: Option<String>,
    #[serde(skip_serializing_if = "is_unset")]
    pub(crate) credits: Credits,
    #[serde(skip_serializing_if = "is_unset")]
    pub(crate) source: Vec<Provenance>,
    #[serde(skip_serializing_if = "is_unset")]
    pub(crate) license: Option<License>,
    #[serde(skip_serializing_if = "is_unset")]
    pub(crate) rights_owner: Option<String>,
    #[serde(skip_serializing_if = "is_unset")]
    pub(crate) embargo_until: Option<String>,
    #[serde(skip_serializing_if = "is_unset")]
    pub(crate) keywords: Vec<String>,
    /// Only a record: `import` has put their values into programs, flags and statements.
    #[serde(skip_serializing_if = "is_unset")]
    pub(crate) constants: BTreeMap<String, Constant>,
}

#[derive(Clone, Default, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields, default)]
pub(crate) struct Credits {
    #[serde(skip_serializing_if = "is_unset")]
    pub(crate) authors: Vec<Person>,
    #[serde(skip_serializing_if = "is_unset")]
    pub(crate) contributors: Vec<Person>,
    #[serde(skip_serializing_if = "is_unset")]
    pub(crate) testers: Vec<Person>,
    /// By language code.
    #[serde(skip_serializing_if = "is_unset")]
    pub(crate) translators: BTreeMap<String, Vec<Person>>,
    #[serde(skip_serializing_if = "is_unset")]
    pub(crate) packagers: Vec<Person>,
    #[serde(skip_serializing_if = "is_unset")]
    pub(crate) acknowledgements: Vec<Person>,
}

#[derive(Clone, Default, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields, remote = "Self")]
pub(crate) struct Person {
    /// It may end in `<EMAIL>`.
    pub(crate) name: String,
    #[serde(skip_serializing_if = "is_unset")]
    pub(crate) email: Option<String>,
    #[serde(skip_serializing_if = "is_unset")]
    pub(crate) orcid: Option<String>,
    /// A user name there.
    #[serde(skip_serializing_if = "is_unset")]
    pub(crate) kattis: Option<String>,
}

/// The contest or course that a problem comes from.
#[derive(Clone, Default, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields, remote = "Self")]
pub(crate) struct Provenance {
    pub(crate) name: String,
    #[serde(skip_serializing_if = "is_unset")]
    pub(crate) url: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum License {
    Unknown,
    #[serde(rename = "public domain")]
    PublicDomain,
    Cc0,
    #[serde(rename = "cc by")]
    CcBy,
    #[serde(rename = "cc by-sa")]
    CcBySa,
    Educational,
    Permission,
}

#[derive(Clone, PartialEq, Deserialize, Serialize)]
#[serde(untagged, expecting = "expected a number, a string, or a table of them with a `value`")]
pub(crate) enum Constant {
    Plain(Scalar),
    Variants {
        value: Scalar,
        /// Other spellings of it, such as `tex`.
        #[serde(flatten)]
        others: BTreeMap<String, Scalar>,
    },
}

#[derive(Clone, PartialEq, Deserialize, Serialize)]
#[serde(untagged)]
pub(crate) enum Scalar {
    Integer(i64),
    Float(f64),
    Text(String),
}

impl About {
    /// What the `problem.yaml` of a legacy package can say of it.
    pub(crate) fn legacy_keys(&self) -> Value {
        let list =
            |words: Vec<String>, between| Some(words.join(between)).filter(|text| !text.is_empty());
        json!({
            "uuid": self.uuid,
            "author": list(self.credits.authors.iter().map(ToString::to_string).collect(), ", "),
            "source": list(self.source.iter().map(|it| it.name.clone()).collect(), ", "),
            "source_url": self.source.iter().find_map(|it| it.url.as_ref()),
            "license": self.license,
            "rights_owner": self.rights_owner,
            "keywords": list(self.keywords.clone(), " "),
        })
    }
}

fn is_unset<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Reads and writes a table that has only a `name` as that string.
macro_rules! name_or_table {
    ($named:ident, $expected:literal) => {
        string_or_table!($named, name, $expected);

        impl Serialize for $named {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                match *self == (Self { name: self.name.clone(), ..Self::default() }) {
                    true => serializer.serialize_str(&self.name),
                    false => Self::serialize(self, serializer),
                }
            }
        }
    };
}

name_or_table!(Person, "a name in quotes, or { name = \"name\", email = \"address\" }");
name_or_table!(Provenance, "a name in quotes, or { name = \"name\", url = \"address\" }");

/// As in the `author` of a legacy package.
impl fmt::Display for Person {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.name)?;
        self.email.iter().try_for_each(|email| write!(formatter, " <{email}>"))
    }
}
