//! The list of a class, as a spreadsheet saves it, and who on it each owner of a submission is.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use anyhow::{Result, ensure};
use unicode_normalization::UnicodeNormalization;

use crate::archive::NameEncoding;
use crate::diagnostic::Diagnostic;
use crate::download::{Student, key};
use crate::files;

const MAX_BYTES: usize = 32 << 20;

/// A title and the like may stand above the headings, which are among so many rows.
const TOP_ROWS: usize = 10;

/// The headings of each kind of column, as keys.
const NAMES: &str = "student name fullname studentname displayname team teamname 이름 성명";
const FIRST_NAMES: &str = "firstname givenname forename";
const LAST_NAMES: &str = "lastname surname familyname";
const IDS: &str = "id studentid idnumber studentnumber userid identifier sisuserid sisloginid username login email emailaddress 학번";

#[derive(Default)]
pub(crate) struct Roster {
    pub(super) students: Vec<Student>,
    /// The keys by which a download may know them, and the places of those who have each.
    by_spelling: HashMap<String, BTreeSet<usize>>,
    by_name: HashMap<String, BTreeSet<usize>>,
    by_id: HashMap<String, BTreeSet<usize>>,
}

/// A shorter id may be that of a roster's own numbering.
const LEAST_ID_LENGTH: usize = 4;

/// Where an owner is on the roster, if anywhere, and what the teacher should know of that.
pub(super) struct Place {
    pub(super) row: Option<usize>,
    pub(super) note: Option<String>,
}

/// What an owner and some rows have in common, from the surest down.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Fit {
    NameAndId,
    Spelling,
    Name,
    IdAlone,
}

/// Unlike a key, it keeps the accents.
fn spelling(name: &str) -> String {
    name.nfc().filter(|it| it.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The columns that together are the name, and those of which each is an id.
struct Columns {
    name: Vec<usize>,
    ids: Vec<usize>,
}

impl Columns {
    /// `None` unless the row is one of headings.
    fn of_headings(row: &[String]) -> Option<Self> {
        let find = |headings: &str| {
            let wanted = Vec::from_iter(headings.split(' ').map(key));
            Vec::from_iter(
                wanted.iter().filter_map(|it| row.iter().position(|cell| key(cell) == *it)),
            )
        };
        let (first, ids) = (|headings| find(headings).first().copied(), find(IDS));
        let name = match (first(FIRST_NAMES), first(LAST_NAMES), first(NAMES)) {
            (Some(first), Some(last), _)
            | (Some(first), None, Some(last))
            | (None, Some(last), Some(first)) => vec![first, last],
            (first, last, whole) => vec![whole.or(last).or(first).or(ids.first().copied())?],
        };
        Some(Self { name, ids })
    }
}

impl Roster {
    pub(crate) fn load(path: &Path) -> Result<Self> {
        let refusal = |message: String| {
            Diagnostic::new(path, message)
                .help("save it as CSV, with a column `student` or `name`, and perhaps one `id`")
        };
        let bytes = files::read_at_most(path, MAX_BYTES)?;
        let bytes = caseforge_validators::decode(&bytes);
        ensure!(
            !bytes.contains(&0),
            refusal("expected a CSV file, found a workbook or the like".into())
        );
        let text: String = NameEncoding::of([&*bytes].into_iter()).decode(&bytes).nfc().collect();
        let lines = text.split(['\r', '\n']).filter(|line| !line.trim().is_empty()).take(TOP_ROWS);
        let outside_quotes =
            Vec::from_iter(lines.map(|line| String::from_iter(line.split('"').step_by(2))));
        // Only a comma occurs in names.
        let delimiter = b"\t;".iter().copied().find(|&it| {
            2 * outside_quotes.iter().filter(|line| line.contains(char::from(it))).count()
                >= outside_quotes.len()
        });
        let mut reader = csv::ReaderBuilder::new();
        reader
            .has_headers(false)
            .flexible(true)
            .trim(csv::Trim::All)
            .delimiter(delimiter.unwrap_or(b','));
        let rows = reader
            .from_reader(text.as_bytes())
            .into_deserialize()
            .collect::<Result<Vec<Vec<String>>, _>>();
        let mut rows = rows.map_err(|error| refusal(format!("expected a table: {error}")))?;
        // Excel may state its separator first, and Canvas has the points in its second row.
        let is_extra = |cell: &String| cell.starts_with("sep=") || cell == "Points Possible";
        rows.retain(|row| row.iter().any(|cell| !cell.is_empty()) && !is_extra(&row[0]));
        let headings = rows
            .iter()
            .take(TOP_ROWS)
            .enumerate()
            .filter(|(at, row)| *at == 0 || row.len() > 1)
            .filter_map(|(at, row)| Some((at, Columns::of_headings(row)?)));
        let columns = match headings.min_by_key(|(_, it)| Reverse(it.name.len() + it.ids.len())) {
            Some((at, columns)) => {
                rows.drain(..=at);
                columns
            }
            None => {
                let wide = rows.iter().find(|row| row[1..].iter().any(|cell| !cell.is_empty()));
                let found = rows.first().map(|first| first.join(", ")).unwrap_or_default();
                ensure!(
                    wide.is_none(),
                    refusal(format!("expected a heading for the names, found {found:?}"))
                );
                Columns { name: vec![0], ids: Vec::new() }
            }
        };
        let mut roster = Self::default();
        rows.iter().for_each(|row| roster.add(row, &columns));
        ensure!(!roster.students.is_empty(), refusal("expected some students, found none".into()));
        Ok(roster)
    }

    fn add(&mut self, row: &[String], columns: &Columns) {
        let cells = |columns: &[usize]| {
            Vec::from_iter(
                columns.iter().filter_map(|&at| row.get(at)).filter(|it| !it.is_empty()).cloned(),
            )
        };
        let (name, ids, place) = (
            cells(&columns.name).join(" ").replace('\u{A0}', " "),
            cells(&columns.ids),
            self.students.len(),
        );
        let Some(name) = Some(name).filter(|it| !it.is_empty()).or(ids.first().cloned()) else {
            return;
        };
        self.by_spelling.entry(spelling(&name)).or_default().insert(place);
        // Either name may come first, and Canvas leaves out the letters beyond ASCII.
        for form in [name.clone(), name.replace(|symbol: char| !symbol.is_ascii(), "")] {
            let mut words = Vec::from_iter(form.split([' ', ',']).map(key));
            for _ in 0..words.len() {
                words.rotate_left(1);
                self.by_name.entry(words.concat()).or_default().insert(place);
            }
        }
        for id in &ids {
            // Moodle's is `Participant 123`, and a login is often the start of an address.
            for spelling in
                [id, id.trim_start_matches("Participant"), id.split('@').next().unwrap_or(id)]
            {
                self.by_id.entry(key(spelling)).or_default().insert(place);
            }
        }
        self.students.push(Student { name, id: ids.into_iter().next() });
    }

    /// The rows that fit an owner best.
    fn fitting(&self, owner: &Student) -> Option<(Fit, BTreeSet<usize>)> {
        let find = |map: &HashMap<_, BTreeSet<usize>>, key: String| {
            map.get(&key).filter(|_| !key.is_empty()).cloned().unwrap_or_default()
        };
        let (id, name) = (owner.id.as_deref().unwrap_or_default(), &owner.name);
        let (named, with_id) = (find(&self.by_name, key(name)), find(&self.by_id, key(id)));
        // A folder may be named for an id, or have one in its name, as `2024017_ana` has.
        let words = name.split(|symbol: char| !symbol.is_alphanumeric());
        let ids = words.filter(|word| word.len() >= LEAST_ID_LENGTH);
        let is_blind = ["participant", "anon"].contains(&&*key(name));
        [
            (Fit::NameAndId, &named & &with_id),
            (
                Fit::Spelling,
                &find(&self.by_spelling, spelling(name)) | &find(&self.by_id, key(name)),
            ),
            (Fit::Name, named),
            (Fit::Name, ids.flat_map(|word| find(&self.by_id, key(word))).collect()),
            (
                Fit::IdAlone,
                if is_blind || id.len() >= LEAST_ID_LENGTH { with_id } else { BTreeSet::new() },
            ),
        ]
        .into_iter()
        .find(|(_, rows)| !rows.is_empty())
    }

    /// Two owners share a row only if both spell it exactly, and no ids tell them apart.
    pub(super) fn places(&self, owners: &[&Student]) -> Vec<Place> {
        let all = Vec::from_iter(owners.iter().map(|owner| self.fitting(owner)));
        let mut claims = HashMap::<_, Vec<_>>::new();
        for (&owner, (fit, rows)) in
            owners.iter().zip(&all).filter_map(|(it, found)| Some((it, found.as_ref()?)))
        {
            rows.iter().for_each(|&row| claims.entry(row).or_default().push((owner, *fit)));
        }
        let place = |(&owner, found): (&&Student, &Option<(Fit, BTreeSet<usize>)>)| {
            let nowhere = |note: &str| Place { row: None, note: Some(note.into()) };
            let Some((fit, rows)) = found else { return nowhere("not on the roster") };
            let gives_way = |&(other, its_fit): &(&Student, Fit)| {
                other == owner || its_fit > *fit || *fit <= Fit::Spelling && other.id == owner.id
            };
            match Vec::from_iter(rows)[..] {
                [&row] if claims[&row].iter().all(gives_way) => {
                    let note = (*fit == Fit::IdAlone)
                        .then(|| format!("matched by id alone, as {}", owner.name));
                    Place { row: Some(row), note }
                }
                _ => nowhere(
                    "the roster cannot tell this student from a namesake; add their ids to it",
                ),
            }
        };
        owners.iter().zip(&all).map(place).collect()
    }
}
