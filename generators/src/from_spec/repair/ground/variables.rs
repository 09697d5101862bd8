//! Finds the variable of a cell.

use foldhash::HashMap;

use super::super::cells::Cell;
use crate::from_spec::intervals::Variable;

/// Of one field. Its cells mostly come one after another, and those need no hashing.
#[derive(Clone, Default)]
pub(super) struct CellMap {
    /// The row and the column at which `run` begins.
    start: (u32, u32),
    run: Vec<Variable>,
    others: HashMap<(u32, u32), Variable>,
}

impl CellMap {
    fn offset(&self, cell: Cell) -> Option<usize> {
        let offset = cell.column.checked_sub(self.start.1)?;
        (cell.row == self.start.0).then_some(offset as usize)
    }

    pub(super) fn get(&self, cell: Cell) -> Option<Variable> {
        let in_run = self.offset(cell).and_then(|at| self.run.get(at));
        in_run.or_else(|| self.others.get(&(cell.row, cell.column))).copied()
    }

    pub(super) fn insert(&mut self, cell: Cell, variable: Variable) {
        if self.run.is_empty() {
            self.start = (cell.row, cell.column);
        }
        match self.offset(cell) {
            Some(at) if at < self.run.len() => self.run[at] = variable,
            Some(at) if at == self.run.len() => self.run.push(variable),
            _ => _ = self.others.insert((cell.row, cell.column), variable),
        }
    }
}

#[cfg(test)]
mod tests {
    use caseforge_validators::ir::FieldId;

    use super::*;
    use crate::random::Random;

    #[test]
    fn it_agrees_with_a_hash_map() {
        let random = &mut Random::new(1);
        let mut any = || {
            let [row, column] = [2, 8].map(|bound| random.below(bound) as u32);
            Cell { field: FieldId(0), row, column }
        };
        for _ in 0..300 {
            let (mut map, mut plain) = (CellMap::default(), HashMap::default());
            for variable in 0..40 {
                let (cell, asked) = (any(), any());
                map.insert(cell, variable);
                plain.insert(cell, variable);
                assert_eq!(map.get(asked), plain.get(&asked).copied());
            }
        }
    }
}
