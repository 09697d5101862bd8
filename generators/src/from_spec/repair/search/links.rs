//! For each variable a linked list of its constraints, the latest first.

use crate::from_spec::intervals::Variable;

pub(super) const NO_LINK: u32 = u32::MAX;

pub(super) struct Links {
    heads: Vec<u32>,
    /// A constraint, and the next link.
    all: Vec<(u32, u32)>,
}

impl Links {
    /// Adds each variable's constraints in turn, and lays its list out in one piece for the cache.
    pub(super) fn new(variables: usize, mut mentions: Vec<(u32, u32)>) -> Self {
        let (mut heads, mut ends) = (vec![NO_LINK; variables], vec![0; variables]);
        mentions.retain(|&(variable, id)| {
            let is_new = std::mem::replace(&mut heads[variable as usize], id) != id;
            ends[variable as usize] += u32::from(is_new);
            is_new
        });
        (1..variables).for_each(|variable| ends[variable] += ends[variable - 1]);
        heads.fill(NO_LINK);
        let mut all = vec![(0, 0); mentions.len()];
        for (variable, id) in mentions {
            let (head, end) = (&mut heads[variable as usize], &mut ends[variable as usize]);
            *end -= 1;
            all[*end as usize] = (id, std::mem::replace(head, *end));
        }
        Self { heads, all }
    }

    pub(super) fn add(&mut self, variable: Variable, id: usize) {
        if self.of(variable).next() != Some(id) {
            let next = std::mem::replace(&mut self.heads[variable], self.all.len() as u32);
            self.all.push((id as u32, next));
        }
    }

    pub(super) fn first(&self, variable: Variable) -> u32 {
        self.heads[variable]
    }

    /// A link's constraint, and the next link.
    pub(super) fn at(&self, link: u32) -> Option<(usize, u32)> {
        self.all.get(link as usize).map(|&(id, next)| (id as usize, next))
    }

    /// A link and `more` after it, if they seem to be of one list.
    pub(super) fn run_from(&self, link: u32, more: usize) -> Option<&[(u32, u32)]> {
        let run = self.all.get(link as usize..=link as usize + more)?;
        run[..3].iter().all(|it| it.1 != NO_LINK).then_some(run)
    }

    pub(super) fn of(&self, variable: Variable) -> impl Iterator<Item = usize> {
        std::iter::successors(self.at(self.first(variable)), |link| self.at(link.1)).map(|it| it.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;

    #[test]
    fn lists_in_one_piece_agree_with_growing_ones() {
        let random = &mut Random::new(1);
        for count in 0..200 {
            let mentions = Vec::from_iter((0..count).map(|at| (random.below(9) as u32, at / 4)));
            let (mut grown, whole) = (Links::new(9, Vec::new()), Links::new(9, mentions.clone()));
            mentions.iter().for_each(|&(variable, id)| grown.add(variable as usize, id as usize));
            for variable in 0..9 {
                let own = mentions.iter().rev().filter(|it| it.0 as usize == variable);
                let mut plain = Vec::from_iter(own.map(|it| it.1 as usize));
                plain.dedup();
                assert_eq!(Vec::from_iter(whole.of(variable)), plain);
                assert_eq!(Vec::from_iter(grown.of(variable)), plain);
            }
        }
    }
}
