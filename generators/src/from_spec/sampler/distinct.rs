//! Keeps the rows of a loop different from each other.

use caseforge_validators::Value;
use caseforge_validators::ir::FieldId;
use foldhash::HashSet;

use super::{Failure, Sampled, Sampler};
use crate::from_spec::model::Structure;

/// A row of fewer bytes needs no allocation of its own.
const SHORT: usize = 32;

/// The rows so far of some fields that must be distinct.
#[derive(Default)]
pub(super) struct Rows {
    columns: Vec<FieldId>,
    latest: Vec<u8>,
    short: HashSet<[u8; SHORT]>,
    long: HashSet<Vec<u8>>,
}

impl Rows {
    /// The latest row, padded, and then its length.
    fn packed(&self) -> Option<[u8; SHORT]> {
        let mut key = [0; SHORT];
        key[..SHORT - 1].get_mut(..self.latest.len())?.copy_from_slice(&self.latest);
        key[SHORT - 1] = self.latest.len() as u8;
        Some(key)
    }

    fn has_latest(&self) -> bool {
        match self.packed() {
            Some(key) => self.short.contains(&key),
            None => self.long.contains(&self.latest),
        }
    }

    fn keep_latest(&mut self) {
        match self.packed() {
            Some(key) => self.short.insert(key),
            None => self.long.insert(self.latest.clone()),
        };
    }
}

impl Sampler<'_> {
    /// One for each set of a loop's own fields that must be distinct.
    pub(super) fn distinct_rows(&self, region: usize) -> Vec<Rows> {
        let own = &self.model.regions[region];
        let singles = own
            .fields
            .iter()
            .filter(|field| self.model.fields[field.0].order.distinct)
            .map(|&field| vec![field]);
        let tuples = own.structures.iter().filter_map(|structure| match structure {
            Structure::Tuples(fields) => Some(fields.clone()),
            _ => None,
        });
        (singles.chain(tuples))
            .filter(|fields| fields.iter().all(|field| own.fields.contains(field)))
            .map(|columns| Rows { columns, ..Rows::default() })
            .collect()
    }

    /// Fails if the latest round repeats a row. `lengths` are those of `fields` before that round.
    pub(super) fn note_rows(
        &mut self,
        seen: &mut [Rows],
        fields: &[FieldId],
        lengths: &[usize],
    ) -> Sampled {
        for rows in &mut *seen {
            let Rows { columns, latest: row, .. } = rows;
            row.clear();
            for (&field, &length) in
                fields.iter().zip(lengths).filter(|(field, _)| columns.contains(field))
            {
                match self.column(field, self.region) {
                    Value::Ints(array) => {
                        row.extend(array.get(length).iter().flat_map(|value| value.to_le_bytes()))
                    }
                    Value::List(array) => match array.get(length) {
                        Some(Value::Text(text)) => {
                            row.extend_from_slice(text);
                            row.push(b'\n');
                        }
                        Some(Value::Real(real)) => row
                            .extend(real.floor_and_ceiling(18).unwrap_or_default().0.to_le_bytes()),
                        _ => {}
                    },
                    _ => {}
                }
            }
            if !rows.latest.is_empty() && rows.has_latest() {
                rows.columns.iter().for_each(|field| self.clashes[field.0] += 1);
                let names: Vec<_> = rows
                    .columns
                    .iter()
                    .map(|&field| self.spec.field(field).name.as_str())
                    .collect();
                return Err(Failure::other(format!("`distinct({})`", names.join(", "))));
            }
        }
        seen.iter_mut().for_each(Rows::keep_latest);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;

    #[test]
    fn packed_rows_agree_with_whole_ones() {
        let (mut random, mut rows, mut plain) =
            (Random::new(1), Rows::default(), HashSet::default());
        for _ in 0..5000 {
            let length = random.within(0..=SHORT + 3);
            rows.latest = (0..length).map(|_| random.one_in(30).into()).collect();
            assert_eq!(rows.has_latest(), !plain.insert(rows.latest.clone()));
            rows.keep_latest();
        }
    }
}
