//! Runs the binary as its users do. One module per command or theme.

mod audit;
mod audit_answers;
mod audit_coverage;
mod audit_jury;
mod audit_waivers;
mod built_in;
mod c;
mod cache;
mod check;
mod checked;
mod class;
mod compare;
mod contests;
mod cpp_validator;
mod doctor;
mod examples;
mod export;
#[cfg(target_os = "linux")]
mod faults;
mod generate;
mod grade;
mod grade_reports;
mod harden;
mod import;
#[cfg(target_os = "linux")]
mod isolation;
mod languages;
mod manual;
mod more_languages;
mod new;
mod output;
mod plans;
mod problem_folder;
mod promises;
mod reference;
mod regrade;
mod released;
mod roles;
mod sanitizers;
mod scoring;
mod scratch;
mod served;
mod several_files;
mod shards;
mod show;
mod slurm;
mod solutions;
mod solve;
mod statement;
mod stress;
mod tasks;
mod tool_files;
mod validate;
#[cfg(target_os = "linux")]
mod verdicts;
