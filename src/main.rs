//! The caseforge program. `docs/architecture.md` has the map.

#[cfg(target_os = "linux")]
mod allocator;
mod archive;
mod audit;
mod cache;
mod cli;
mod cluster;
mod data;
mod diagnostic;
mod download;
mod files;
mod formats;
mod gradebook;
mod judge;
mod problem;
mod report;
mod roles;
mod run;
mod search;
mod solvers;
mod statement;
mod text_file;
mod units;
mod workers;

fn main() -> std::process::ExitCode {
    run::supervise_if_asked().unwrap_or_else(cli::run)
}
