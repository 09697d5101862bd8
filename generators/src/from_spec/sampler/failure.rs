//! Why a draw has failed, and the message for when all have.

use caseforge_validators::Spec;
use caseforge_validators::ir::{FieldId, Span, Undefined};

use crate::RequestError;
use crate::from_spec::intervals::Rule;
use crate::from_spec::prepared::describe_rule;

/// Why an attempt has failed.
pub(super) struct Failure {
    pub(super) what: Unmet,
    /// The field to backtrack to.
    pub(super) field: Option<FieldId>,
}

pub(super) enum Unmet {
    Rule(Option<Span>),
    Requirement(Span, Option<String>),
    Sentinel,
    Other(String),
}

pub(super) type Sampled<T = ()> = Result<T, Box<Failure>>;

impl Unmet {
    pub(super) fn gave_up(self, spec: &Spec) -> RequestError {
        let what = match self {
            Self::Rule(source) => describe_rule(spec, source.as_ref()),
            Self::Requirement(span, None) => describe_rule(spec, Some(&span)),
            Self::Requirement(span, Some(message)) => {
                format!(
                    "{} ({})",
                    describe_rule(spec, Some(&span)),
                    caseforge_validators::printable(message.as_bytes())
                )
            }
            Self::Sentinel => "keeping a loop's values from matching its sentinel".into(),
            Self::Other(what) => what,
        };
        RequestError(format!(
            "gave up on {what} after many tries; steer its fields to values that meet it, or write a generator"
        ))
    }
}

impl Failure {
    pub(super) fn new(what: Unmet) -> Box<Self> {
        Box::new(Self { what, field: None })
    }

    pub(super) fn other(what: String) -> Box<Self> {
        Self::new(Unmet::Other(what))
    }

    pub(super) fn rule(rule: &Rule) -> Box<Self> {
        Self::new(Unmet::Rule(rule.source.clone()))
    }

    pub(super) fn span(span: Span) -> Box<Self> {
        Self::new(Unmet::Rule(Some(span)))
    }
}

impl From<Box<Undefined>> for Box<Failure> {
    fn from(undefined: Box<Undefined>) -> Self {
        let what = Unmet::Requirement(undefined.span, Some(format!("it {}", undefined.reason)));
        Box::new(Failure { what, field: undefined.field })
    }
}
