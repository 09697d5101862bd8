//! Follows a package's links in memory, and refuses those that lead out of it.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, ensure};

use super::{Member, Quota};
use crate::diagnostic::Diagnostic;

const MAX_LINK_DEPTH: usize = 16;

/// Gives each file every name by which it can be reached. Each of them counts against the limits.
pub(crate) struct Links<'a, 'b> {
    source: &'b Path,
    members: &'a BTreeMap<String, Member>,
    limits: Quota,
    unreadable: &'b mut Vec<String>,
    visits: usize,
    bytes: u64,
    reached: Vec<(String, &'a String)>,
}

impl<'a, 'b> Links<'a, 'b> {
    pub(crate) fn follow(
        source: &'b Path,
        members: &'a BTreeMap<String, Member>,
        limits: Quota,
        unreadable: &'b mut Vec<String>,
    ) -> Result<Vec<(String, &'a String)>> {
        let reached = Vec::new();
        let mut links = Self { source, members, limits, unreadable, visits: 0, bytes: 0, reached };
        members.keys().try_for_each(|member| links.visit(member.clone(), member, 0))?;
        Ok(links.reached)
    }

    fn visit(&mut self, name: String, member: &'a String, depth: usize) -> Result<()> {
        self.visits += 1;
        if let Member::File { size, .. } = self.members[member] {
            self.bytes = self.bytes.saturating_add(size);
            self.reached.push((name, member));
            return self.limits.allow(self.source, self.visits, self.bytes);
        }
        self.limits.allow(self.source, self.visits, self.bytes)?;
        let target = self.resolve(member, depth)?;
        if let Some((file, _)) = self.members.get_key_value(&target) {
            return self.visit(name, file, depth + 1);
        }
        let prefix = format!("{target}/");
        let inside: Vec<_> = starting_with(self.members, &prefix).map(|(file, _)| file).collect();
        if inside.is_empty() || member.starts_with(&prefix) {
            self.unreadable.push(name);
            return Ok(());
        }
        inside.into_iter().try_for_each(|file| {
            self.visit(format!("{name}/{}", &file[prefix.len()..]), file, depth + 1)
        })
    }

    /// The name to which a link leads, with no link left in it.
    fn resolve(&self, link: &str, mut depth: usize) -> Result<String> {
        let refused = |found: &str| {
            let message = format!("expected a link within the package, found one that {found}");
            Diagnostic::new(self.source.join(link), message).help("put a copy in the link's place")
        };
        let (mut done, mut rest): (Vec<&str>, Vec<_>) = (Vec::new(), link.rsplit('/').collect());
        while let Some(part) = rest.pop() {
            match part {
                "" | "." => continue,
                ".." => drop(done.pop().ok_or_else(|| refused("leads out of it"))?),
                _ => done.push(part),
            }
            if let Some(Member::Link(target)) = self.members.get(&done.join("/")) {
                ensure!(!target.starts_with('/'), refused("leads out of it"));
                depth += 1;
                ensure!(depth <= MAX_LINK_DEPTH, refused("leads in a circle"));
                done.pop();
                rest.extend(target.rsplit('/'));
            }
        }
        Ok(done.join("/"))
    }
}

pub(crate) fn starting_with<'a, T>(
    map: &'a BTreeMap<String, T>,
    prefix: &str,
) -> impl Iterator<Item = (&'a String, &'a T)> {
    map.range(prefix.to_owned()..).take_while(move |(name, _)| name.starts_with(prefix))
}
