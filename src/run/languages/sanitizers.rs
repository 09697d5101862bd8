//! Builds with the address and undefined-behaviour sanitizers.

use std::sync::OnceLock;
use std::time::Duration;

use super::template::Template;
use super::{Language, Languages};

/// Instrumented code is slower, and has shadow memory, red zones and a quarantine.
const FACTOR: f64 = 4.0;
const EXTRA_TIME: Duration = Duration::from_secs(1);
const EXTRA_MEMORY: u64 = 256 << 20;

/// A solution need not free its memory, and may handle a failed allocation.
const ADDRESS_OPTIONS: &str = "detect_leaks=0:alloc_dealloc_mismatch=0:new_delete_type_mismatch=0:\
    allocator_may_return_null=1:quarantine_size_mb=64";

impl Languages {
    /// Turns the sanitizers on in each language that has them.
    pub(crate) fn sanitize(&mut self) {
        for language in self.0.iter_mut().filter(|language| language.has_sanitizers()) {
            let mut commands = (*language.commands).clone();
            commands.compile.extend(commands.sanitize.clone());
            // Their runtime cannot be linked statically, and a report needs the symbols.
            commands.optional_flags.clear();
            commands.precompiled_header = None;
            let options = Template::literal(ADDRESS_OPTIONS.into());
            commands.environment.entry("ASAN_OPTIONS".into()).or_insert(options);
            (language.commands, language.toolchain) = (commands.into(), OnceLock::new());
            language.install = Some(
                "install the compiler with its sanitizer libraries (Debian: apt install g++)"
                    .into(),
            );
            let allowances = &mut language.allowances;
            allowances.time_factor *= FACTOR;
            allowances.extra_time += EXTRA_TIME;
            allowances.memory_factor *= FACTOR;
            allowances.extra_memory += EXTRA_MEMORY;
        }
    }
}

impl Language {
    pub(crate) fn has_sanitizers(&self) -> bool {
        !self.commands.sanitize.is_empty()
    }
}

/// The line of a sanitizer's report that says what went wrong, and where.
pub(crate) fn sanitizer_summary(text: &str) -> Option<&str> {
    let undefined = text.lines().find(|line| line.contains(": runtime error: "));
    let mut summaries = text.lines().map(|line| line.trim_start_matches("SUMMARY: "));
    undefined.or_else(|| summaries.find(|it| it.contains("Sanitizer: ") && !it.contains("ERROR: ")))
}
