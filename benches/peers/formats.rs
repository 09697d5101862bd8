//! Validating and generating the everyday formats of `formats/`, each of about 500,000 lines.
//!
//! A format's folder has its spec, a recipe, a small invalid input, and the peers' two programs. A
//! model wrote those in `held-out/` without sight of the code, and they are only ever reported.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use crate::inputs::ACCEPTED;
use crate::kit::{Kit, in_project};
use crate::race::{Clock, Peer, Race, Table, count_lines};
use crate::support::{self, Job};

struct Format {
    folder: PathBuf,
    name: String,
    title: String,
}

/// Also writes a problem for each.
fn formats() -> Result<Vec<Format>> {
    let mut all = Vec::new();
    for (half, note) in [("tuned", ""), ("held-out", " (held out)")] {
        for folder in support::entries(&in_project("benches/peers/formats").join(half))? {
            let name = folder.file_name().context("no name")?.to_string_lossy().into_owned();
            support::write_problem(&name, &fs::read_to_string(folder.join("input.spec"))?)?;
            all.push(Format { title: name.replace('-', " ") + note, folder, name });
        }
    }
    Ok(all)
}

impl Format {
    /// For validating, and for generating.
    fn targets(&self) -> Option<[f64; 2]> {
        match &*self.name {
            "weighted-graph" => Some([8.0, 1.5]),
            "typed-queries" | "tiny-rounds" | "short-words" | "two-reals" => Some([6.0, 1.5]),
            _ => None,
        }
    }

    fn peer(&self, kit: &Kit, program: &str) -> Result<Job> {
        let source = std::path::absolute(format!("{program}-{}.cpp", self.name))?;
        fs::copy(self.folder.join(format!("{program}.cpp")), &source)?;
        Ok(Job::new(kit.build(&source)?, ""))
    }

    /// Ours, and the peer's.
    fn generators(&self, kit: &Kit) -> Result<[Job; 2]> {
        let recipe = fs::read_to_string(self.folder.join("recipe.txt"))?;
        let ours = Job::caseforge(&format!("gen {} {recipe} -j1", self.name));
        Ok([ours, self.peer(kit, "generate")?])
    }

    fn validators(&self, kit: &Kit, file: &str) -> Result<[Job; 2]> {
        let ours = Job::caseforge(&format!("validate {} - -j1", self.name));
        Ok([ours, self.peer(kit, "validate")?.exiting(ACCEPTED)].map(|job| job.reading(file)))
    }
}

pub(crate) fn validate(kit: &Kit, table: &mut Table) -> Result<()> {
    for format in formats()? {
        let [_, mut generator] = format.generators(kit)?;
        generator.save("valid.in")?;
        fs::copy(format.folder.join("broken.in"), "broken.in")?;
        format.validators(kit, "broken.in")?.into_iter().try_for_each(Job::refuses)?;
        let [ours, theirs] = format.validators(kit, "valid.in")?;
        let target = format.targets().map(|targets| targets[0]);
        table.add(Race {
            work: format!("validate {}", format.title),
            clock: Clock::Cpu,
            floor: count_lines("valid.in"),
            ours,
            peers: vec![Peer { name: "validation.h", job: theirs, target }],
        })?;
    }
    Ok(())
}

pub(crate) fn generate(kit: &Kit, table: &mut Table) -> Result<()> {
    for format in formats()? {
        let (mut generators, mut sizes) = (format.generators(kit)?, Vec::new());
        for generator in &mut generators {
            generator.save("made.in")?;
            sizes.push(fs::metadata("made.in")?.len() as f64);
            format.validators(kit, "made.in")?.iter_mut().try_for_each(|it| it.run().map(drop))?;
        }
        let ratio = sizes[0] / sizes[1];
        ensure!((0.75..1.33).contains(&ratio), "{}: the sizes are {sizes:?}", format.title);
        let ([ours, theirs], target) = (generators, format.targets().map(|targets| targets[1]));
        table.add(Race {
            work: format!("generate {}", format.title),
            clock: Clock::Cpu,
            floor: count_lines("made.in"),
            ours,
            peers: vec![Peer { name: "testlib", job: theirs, target }],
        })?;
    }
    Ok(())
}
