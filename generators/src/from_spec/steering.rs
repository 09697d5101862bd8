//! Reads the words of a `spec` recipe.

use caseforge_validators::ir::{FieldId, Kind};
use caseforge_validators::{Decimal, Spec, compare_big, nearest, printable};

use super::catalogue;
use super::intervals::{End, Range};
use super::model::Model;
use super::rescale::Rescale;
use crate::RequestError;
use crate::parameter::scaled;
use crate::random::Density;
use crate::shapes::relations::{PLACES, Place, Relation};
use crate::shapes::{Shape, numbers};

/// What a recipe says of one field. Each aspect may be given once.
#[derive(Clone, Debug, Default)]
pub(super) struct Steer {
    /// Of its variable: a value, a length or a number of digits. With the word that gave it.
    pub(super) range: Option<(Range, String)>,
    pub(super) end: Option<End>,
    pub(super) shape: Option<Shape>,
    /// The shape that an option belongs to.
    implied: Option<Shape>,
    pub(super) reals: Option<[Option<Decimal>; 2]>,
    pub(super) bigs: Option<[Vec<u8>; 2]>,
    pub(super) decimals: Option<Range>,
    /// A period, or how many values are few.
    pub(super) parameter: Option<usize>,
    pub(super) density: Option<Range>,
    pub(super) letters: Option<Vec<u8>>,
    pub(super) text: Option<Vec<u8>>,
    pub(super) shuffle: Option<bool>,
    /// Whether a shuffle leaves the first and the last vertex their names.
    pub(super) keeps_ends: bool,
    /// How it is made from another field.
    pub(super) relation: Option<(Relation, FieldId)>,
    /// Where one value is changed afterwards.
    pub(super) change: Option<Place>,
    /// The value of most elements.
    pub(super) mostly: Option<i64>,
    /// The shape of a string's length.
    pub(super) scale: Option<Shape>,
    pub(super) rescale: Option<Rescale>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Steering {
    pub(super) fields: Vec<Steer>,
    /// `.size`: what counts that are not steered keep below, if they can.
    pub(super) size: Option<i128>,
    /// `.repair=yes`: a draw that breaks a requirement is repaired, without first drawing anew.
    pub(super) repair: Option<bool>,
    /// `.cap`: the greatest that a size may be, unless it has a range.
    pub(super) cap: Option<i128>,
    /// `.seed`: each field has a random source of its own.
    pub(super) seed: Option<()>,
    /// `.exhaust=yes`: the rounds are all the smallest instances.
    pub(super) exhaust: Option<bool>,
    /// `.answer`: the fields without words get random ones.
    pub(super) answer: Option<()>,
}

type Parsed<T = ()> = Result<T, String>;

impl Steering {
    pub(super) fn parse(
        spec: &Spec,
        model: &Model,
        words: &[String],
    ) -> Result<Self, RequestError> {
        let fields = vec![Steer::default(); spec.fields().len()];
        let mut steering = Self { fields, ..Self::default() };
        for word in words {
            let fault = |reason| RequestError(format!("{}: {reason}", printable(word.as_bytes())));
            steering.word(spec, model, word).map_err(fault)?;
        }
        Ok(steering)
    }

    /// The shape that a field names for its graph or its points.
    pub(super) fn joint_shape(&self, model: &Model, id: FieldId) -> Option<Shape> {
        self.fields[id.0].shape.filter(|shape| catalogue::joint_shapes(model, id).contains(shape))
    }

    fn word(&mut self, spec: &Spec, model: &Model, word: &str) -> Parsed {
        let mut names: Vec<_> = spec.fields().iter().map(|field| field.name.as_str()).collect();
        names.dedup();
        let (key, text) = word
            .split_once('=')
            .ok_or_else(|| format!("expected FIELD=VALUE; the fields are {}", names.join(", ")))?;
        match key {
            ".size" => return once(&mut self.size, count(text)? as i128, "the size"),
            ".cap" => return once(&mut self.cap, count(text)? as i128, "the cap"),
            ".repair" => return once(&mut self.repair, yes_or_no(text)?, "repair"),
            ".exhaust" => return once(&mut self.exhaust, yes_or_no(text)?, "exhaust"),
            ".seed" | ".answer" if text.is_empty() => {
                return Err("expected a value after the =".into());
            }
            ".seed" => return once(&mut self.seed, (), "the seed"),
            ".answer" => return once(&mut self.answer, (), "the answer"),
            _ if key.starts_with('.') => {
                let known = [".size", ".cap", ".repair", ".exhaust", ".seed", ".answer"];
                return Err(format!(
                    "no such option{}; there are {}",
                    hint(key, &known),
                    known.join(", ")
                ));
            }
            _ => {}
        }
        let (name, option) =
            key.split_once('.').map_or((key, None), |(name, option)| (name, Some(option)));
        // Fields in different branches may share a name. The word steers those that it suits.
        let named = catalogue::ids(spec).filter(|&id| spec.field(id).name == name);
        let outcomes: Vec<_> = named
            .map(|id| match option {
                Some(option) => self.fields[id.0].option(spec, model, id, option, text, word),
                None => self.fields[id.0].value(spec, model, id, text, word),
            })
            .collect();
        let unknown = || {
            Err(format!(
                "no field is named so{}; the fields are {}",
                hint(name, &names),
                names.join(", ")
            ))
        };
        outcomes.into_iter().reduce(|first, next| next.or(first)).unwrap_or_else(unknown)
    }
}

impl Steer {
    fn value(&mut self, spec: &Spec, model: &Model, id: FieldId, text: &str, word: &str) -> Parsed {
        let (kind, shapes) = (&spec.field(id).kind, catalogue::shapes(spec, model, id));
        if let Kind::Word(words) = kind
            && let Some(place) = words.iter().position(|word| word == text)
        {
            return once(&mut self.range, (Range::point(place as i128), word.into()), "a word");
        }
        if let Some(&shape) = shapes.iter().find(|shape| shape.name() == text) {
            return once(&mut self.shape, shape, "a shape");
        }
        if let Some(end) = end(text) {
            return once(&mut self.end, end, "min or max");
        }
        if let Some((name, source)) = text.split_once(':') {
            return once(
                &mut self.relation,
                relation(spec, model, id, name, source)?,
                "a relation",
            );
        }
        let form = text.contains("..") || !text.starts_with(char::is_alphabetic);
        let expected = match kind {
            Kind::Int(_) if form => {
                return once(&mut self.range, (range(text, 0)?, word.into()), "a range");
            }
            Kind::Text { .. } if form => return self.option(spec, model, id, "length", text, word),
            Kind::Real { .. } if form => return once(&mut self.reals, reals(text)?, "a range"),
            Kind::Big { low, high, .. } if form => {
                return once(&mut self.bigs, bigs(text, low, high)?, "a range");
            }
            Kind::Word(words) => format!("one of {}, ", words.join(", ")),
            Kind::Text { .. } => "a length, a range of lengths, ".into(),
            Kind::Char(_) => String::new(),
            _ => "a number, a range a..b, ".into(),
        };
        let shapes = Vec::from_iter(shapes.into_iter().map(Shape::name));
        let mut known = [&shapes[..], &["min", "max"]].concat();
        if let Kind::Word(words) = kind {
            known.extend(words.iter().map(String::as_str));
        }
        let shapes = if shapes.is_empty() {
            String::new()
        } else {
            format!(", or a shape: {}", shapes.join(", "))
        };
        Err(format!("expected {expected}min or max{shapes}{}", hint(text, &known)))
    }

    fn option(
        &mut self,
        spec: &Spec,
        model: &Model,
        id: FieldId,
        option: &str,
        text: &str,
        word: &str,
    ) -> Parsed {
        let (field, options) = (spec.field(id), catalogue::options(spec, model, id));
        if !options.contains(&option) {
            let listed = if options.is_empty() { "none".into() } else { options.join(", ") };
            return Err(format!(
                "{} has no such option{}; it has {listed}",
                field.name,
                hint(option, &options)
            ));
        }
        match (option, &field.kind) {
            ("length", _) if end(text).is_some() => self.value(spec, model, id, text, word),
            ("length", _) if text.starts_with(char::is_alphabetic) && !text.contains("..") => {
                let scales = Vec::from_iter(numbers::SCALES.iter().map(|&it| (it.name(), it)));
                once(&mut self.scale, named(text, &scales)?, "a length")
            }
            ("change", _) => once(&mut self.change, named(text, PLACES)?, "a change"),
            ("scale" | "shift", _) => {
                let shifts = [("min", Rescale::Shift(End::Min)), ("max", Rescale::Shift(End::Max))];
                let scales = [("max", Rescale::Scale), ("binary", Rescale::Binary)];
                let known = if option == "scale" { &scales } else { &shifts };
                once(&mut self.rescale, named(text, known)?, "a scale or a shift")
            }
            ("mostly", kind) => {
                let value = match kind {
                    Kind::Word(words) => {
                        named(text, &Vec::from_iter(words.iter().map(String::as_str).zip(0..)))?
                    }
                    _ => scaled(text, 0)
                        .and_then(|it| it.try_into().ok())
                        .ok_or("expected an integer")?,
                };
                self.implied = Some(Shape::Skewed);
                once(&mut self.mostly, value, "the usual value")
            }
            ("shuffle", _) if text == "inner" => {
                self.keeps_ends = true;
                once(&mut self.shuffle, true, "shuffle")
            }
            ("length" | "digits", _) => {
                once(&mut self.range, (range(text, 0)?, word.into()), "a length")
            }
            ("decimals", _) => once(&mut self.decimals, range(text, 0)?, "a number of decimals"),
            ("period" | "values", _) => {
                self.implied = Some(if option == "period" { Shape::Periodic } else { Shape::Few });
                once(&mut self.parameter, count(text)?, "a period or a number of values")
            }
            ("density", _) => {
                let (all, given) = (Range::new(0, Density::ALL.0.into()), range(text, 6)?);
                let is_open = |end: i128| end.abs() == Range::ANY.high;
                if [given.low, given.high].iter().any(|&end| !is_open(end) && !all.contains(end)) {
                    return Err("expected a density from 0 to 1, such as 0.3 or 30%".into());
                }
                once(&mut self.density, given.meet(all), "a density")
            }
            ("shuffle", _) => once(&mut self.shuffle, yes_or_no(text)?, "shuffle"),
            ("text", Kind::Text { pattern, .. }) => {
                if pattern.mismatch(text.as_bytes()).is_some() {
                    return Err(format!(
                        "expected a string that matches {}",
                        spec.text(pattern.span())
                    ));
                }
                let length = Range::point(text.chars().count() as i128);
                once(&mut self.range, (length, word.into()), "a length")?;
                once(&mut self.text, text.into(), "a text")
            }
            (_, kind) => {
                let (codes, allowed) = match kind {
                    Kind::Text { pattern, .. } => {
                        (pattern.symbols(), pattern.spell(&pattern.symbols()))
                    }
                    Kind::Char(alphabet) => {
                        (alphabet.symbols(), String::from_utf8_lossy(&alphabet.symbols()).into())
                    }
                    _ => Default::default(),
                };
                if text.is_empty() || !text.chars().all(|letter| allowed.contains(letter)) {
                    let allowed = printable(allowed.as_bytes());
                    return Err(format!("expected some of the letters {allowed}"));
                }
                let chosen =
                    codes.into_iter().zip(allowed.chars()).filter(|it| text.contains(it.1));
                once(&mut self.letters, chosen.map(|(code, _)| code).collect(), "letters")
            }
        }
    }

    /// The shape that was named, or that an option implies.
    pub(super) fn shape(&self) -> Option<Shape> {
        self.shape.or(self.implied)
    }
}

fn named<T: Copy>(text: &str, all: &[(&str, T)]) -> Parsed<T> {
    let names = Vec::from_iter(all.iter().map(|it| it.0));
    let found = all.iter().find(|it| it.0 == text).map(|it| it.1);
    found.ok_or_else(|| format!("expected one of {}{}", names.join(", "), hint(text, &names)))
}

fn relation(
    spec: &Spec,
    model: &Model,
    id: FieldId,
    name: &str,
    source: &str,
) -> Parsed<(Relation, FieldId)> {
    let sources = catalogue::sources(spec, model, id).into_iter().rev();
    let sources: Vec<_> = sources.map(|other| (spec.field(other).name.as_str(), other)).collect();
    if sources.is_empty() {
        return Err("no field is there from which this one could be made".into());
    }
    let source = named(source, &sources).map_err(|why| format!("after the colon, {why}"))?;
    Ok((named(name, catalogue::relations(spec, id))?, source))
}

fn once<T>(aspect: &mut Option<T>, value: T, what: &str) -> Parsed {
    match aspect.replace(value) {
        None => Ok(()),
        Some(_) => Err(format!("{what} is given twice; keep one, or sweep both with braces")),
    }
}

fn hint(word: &str, known: &[&str]) -> String {
    let same = known.iter().copied().find(|name| name.eq_ignore_ascii_case(word));
    same.or_else(|| nearest(word, known.iter().copied()))
        .map(|name| format!(" (did you mean {name}?)"))
        .unwrap_or_default()
}

fn end(text: &str) -> Option<End> {
    match text {
        "min" => Some(End::Min),
        "max" => Some(End::Max),
        _ => None,
    }
}

fn yes_or_no(text: &str) -> Parsed<bool> {
    if matches!(text, "yes" | "no") { Ok(text == "yes") } else { Err("expected yes or no".into()) }
}

fn count(text: &str) -> Parsed<usize> {
    let count =
        scaled(text, 0).filter(|&count| count >= 1).ok_or("expected an integer from 1 up")?;
    Ok(count.min(u32::MAX.into()) as usize)
}

/// The two ends of `a..b` or of one value, where `min` and `max` leave theirs open.
fn ends<T>(
    text: &str,
    parse: impl Fn(&str) -> Option<T>,
    is_backward: impl Fn(&T, &T) -> bool,
) -> Parsed<[Option<T>; 2]> {
    let (low, high) = text.split_once("..").unwrap_or((text, text));
    let end = |text: &str, open: &str| match text == open {
        true => Ok(None),
        false => parse(text)
            .map(Some)
            .ok_or("expected a number of this field's kind, or a range such as 1..10 or 10..max"),
    };
    match [end(low, "min")?, end(high, "max")?] {
        [Some(first), Some(last)] if is_backward(&first, &last) => {
            Err(format!("the range runs backwards; write {high}..{low}"))
        }
        ends => Ok(ends),
    }
}

/// In units of `10^-shift`.
fn range(text: &str, shift: i64) -> Parsed<Range> {
    let number = |text: &str| match text.strip_suffix('%') {
        Some(percent) if shift > 0 => scaled(percent, shift - 2),
        _ => scaled(text, shift),
    };
    let limited =
        |text: &str| number(text).map(|value| value.clamp(Range::ANY.low + 1, Range::ANY.high - 1));
    let [low, high] = ends(text, limited, |low, high| low > high)?;
    Ok(Range::new(low.unwrap_or(i128::MIN), high.unwrap_or(i128::MAX)))
}

fn reals(text: &str) -> Parsed<[Option<Decimal>; 2]> {
    let real =
        |text: &str| (0..=18).find_map(|places| Decimal::new(scaled(text, places.into())?, places));
    ends(text, real, |low, high| low.compare(*high).is_gt())
}

fn bigs(text: &str, low: &[u8], high: &[u8]) -> Parsed<[Vec<u8>; 2]> {
    let number = |text: &str| {
        let (sign, text) = text.strip_prefix('-').map_or(("", text), |rest| ("-", rest));
        let (digits, zeros) = text.split_once('e').unwrap_or((text, "0"));
        let zeros = zeros.parse().ok().filter(|&zeros| zeros <= low.len().max(high.len()))?;
        let digits = digits.replace('_', "");
        (!digits.is_empty() && digits.bytes().all(|digit| digit.is_ascii_digit())).then(|| {
            match digits.trim_start_matches('0') {
                "" => b"0".to_vec(),
                digits => format!("{sign}{digits}{}", "0".repeat(zeros)).into_bytes(),
            }
        })
    };
    let [first, last] = ends(text, number, |low, high| compare_big(low, high).is_gt())?;
    let first = first.filter(|first| compare_big(first, low).is_gt()).unwrap_or(low.into());
    let last = last.filter(|last| compare_big(last, high).is_lt()).unwrap_or(high.into());
    if compare_big(&first, &last).is_gt() {
        Err("out of range; choose a value that the spec allows".into())
    } else {
        Ok([first, last])
    }
}
