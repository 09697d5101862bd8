//! Validating and generating a grid, an array and a tree.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::os::unix::fs::FileExt;

use anyhow::{Result, ensure};

use crate::kit::{Kit, own_program};
use crate::race::{Clock, Peer, Race, Table, count_lines};
use crate::support::{self, Job};

/// How validation.h accepts.
pub(crate) const ACCEPTED: i32 = 42;

/// The walls and the corners are those of the peer's grid.
pub(crate) const GRID: &str =
    "random n=1000 m=1000 h=1 w=1 density=0.3 start=top-left finish=bottom-right";

struct Kind {
    /// What the peers' programs call it.
    name: &'static str,
    title: &'static str,
    problem: &'static str,
    recipe: &'static str,
    first_line: &'static str,
    /// A small input that breaks one promise alone.
    broken: &'static str,
    /// The targets for validating and for generating.
    targets: [f64; 2],
}

const KINDS: [Kind; 3] = [
    Kind {
        name: "grid",
        title: "a 1000×1000 grid",
        problem: "rectangle-escape",
        recipe: GRID,
        first_line: "1000 1000",
        broken: "2 2\n0 0\n0 1\n2 2 1 1 1 1\n",
        targets: [40.0, 8.0],
    },
    Kind {
        name: "array",
        title: "10^6 integers",
        problem: "array",
        recipe: "spec n=max a=uniform",
        first_line: "1000000",
        broken: "2\n1 1000000001\n",
        targets: [10.0, 2.0],
    },
    Kind {
        name: "tree",
        title: "a tree of 10^6",
        problem: "tree",
        recipe: "spec n=max u=uniform",
        first_line: "1000000",
        broken: "4\n1 2\n2 3\n3 1\n",
        targets: [10.0, 2.0],
    },
];

impl Kind {
    fn generator(&self) -> Job {
        Job::caseforge(&format!("gen {} {} -j1", self.problem, self.recipe))
    }

    fn validator(&self, file: &str) -> Job {
        Job::caseforge(&format!("validate {} - -j1", self.problem)).reading(file)
    }

    fn bapc_validator(&self, kit: &Kit, file: &str) -> Result<Job> {
        let program = kit.build(&own_program("validate_with_bapc.cpp"))?;
        Ok(Job::new(program, self.name).reading(file).exiting(ACCEPTED))
    }

    fn peer_validators(&self, kit: &Kit, file: &str) -> Result<Vec<Peer>> {
        let testlib = Job::new(kit.build(&own_program("validate_with_testlib.cpp"))?, self.name);
        let mut peers = vec![
            Peer::new("validation.h", self.bapc_validator(kit, file)?).with_target(self.targets[0]),
            Peer::new("testlib", testlib.reading(file)),
        ];
        // The language has no way to say "tree".
        if self.name != "tree" {
            let mut pyctd = kit.tool("peers", "pyctd")?.reading(file);
            pyctd.command.arg(own_program(&format!("{}.ctd", self.name)));
            peers.push(Peer::new("`pyctd`", pyctd));
        }
        Ok(peers)
    }
}

pub(crate) fn validate(kit: &Kit, table: &mut Table) -> Result<()> {
    support::write_problems(1_000_000)?;
    for kind in &KINDS {
        kind.generator().save("valid.in")?;
        // The last number gains ten digits, so that only a reader of the whole file can refuse it.
        let length = fs::copy("valid.in", "invalid.in")?;
        File::options()
            .write(true)
            .open("invalid.in")?
            .write_all_at(b"0000000001\n", length - 1)?;
        fs::write("broken.in", kind.broken)?;
        for file in ["invalid.in", "broken.in"] {
            let peers = kind.peer_validators(kit, file)?.into_iter().map(|peer| peer.job);
            peers.chain([kind.validator(file)]).try_for_each(Job::refuses)?;
        }
        table.add(Race {
            work: format!("validate {}", kind.title),
            clock: Clock::Cpu,
            floor: count_lines("valid.in"),
            ours: kind.validator("valid.in"),
            peers: kind.peer_validators(kit, "valid.in")?,
        })?;
    }
    Ok(())
}

pub(crate) fn generate(kit: &Kit, table: &mut Table) -> Result<()> {
    support::write_problems(1_000_000)?;
    for kind in &KINDS {
        let mut theirs = Job::new(kit.build(&own_program("generate_with_testlib.cpp"))?, kind.name);
        for generator in [&mut theirs, &mut kind.generator()] {
            generator.save("made.in")?;
            let first = BufReader::new(File::open("made.in")?).lines().next().transpose()?;
            ensure!(first.as_deref() == Some(kind.first_line), "{} starts {first:?}", kind.title);
            kind.validator("made.in").run()?;
            kind.bapc_validator(kit, "made.in")?.run()?;
        }
        table.add(Race {
            work: format!("generate {}", kind.title),
            clock: Clock::Cpu,
            floor: count_lines("made.in"),
            ours: kind.generator(),
            peers: vec![Peer::new("testlib", theirs).with_target(kind.targets[1])],
        })?;
    }
    Ok(())
}
