//! Runs the installed LaTeX, isolated and within limits like any other program.

use std::os::fd::AsFd;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, anyhow, bail};
use caseforge_validators::printable;

use super::Latex;
use super::output::MARK;
use crate::files;
use crate::run::{Capture, Context, Ending, Job, Limits, Profile, Streams, input_file};

const LIMITS: Limits = Limits {
    cpu: Duration::from_secs(60),
    wall: Duration::from_secs(120),
    memory: 3 << 30,
    output: 256 << 20,
};
/// Where distributions keep TeX's formats, settings and fonts, besides `/usr`.
const TEX_FOLDERS: [&str; 6] = [
    "/etc/texmf",
    "/etc/texlive",
    "/etc/fonts",
    "/var/lib/texmf",
    "/var/lib/tex-common",
    "/Library/TeX",
];
const PACKAGES: &str = "on Debian or Ubuntu, `apt install texlive-latex-recommended lmodern`";
const UNICODE_PACKAGES: &str = "on Debian or Ubuntu, `apt install texlive-latex-recommended texlive-luatex lmodern fonts-dejavu-core`";

pub(crate) fn pdf(latex: &Latex, context: &Context) -> Result<Vec<u8>> {
    // pdfLaTeX is many times faster, but knows only Latin letters.
    let (name, packages) =
        if latex.is_latin() { ("pdflatex", PACKAGES) } else { ("lualatex", UNICODE_PACKAGES) };
    let Ok(program) = which::which(name) else {
        bail!("a PDF needs LaTeX, and `{name}` is not on PATH; install TeX Live: {packages}");
    };
    let builder = context.builder(&[])?;
    let scratch = builder.runner().scratch()?;
    let folder = scratch.path();
    for (name, bytes) in &latex.pictures {
        files::write(&folder.join(name), bytes)?;
    }
    files::write(&folder.join("statement.tex"), latex.text.as_bytes())?;
    let (job, stdin, log) = (job(&program, folder), input_file(b"")?, Capture::new()?);
    let streams = Streams { stdin: stdin.as_fd(), stdout: log.as_fd(), stderr: log.as_fd() };
    // Only a second run knows how wide the columns of a long table are.
    for _ in 0..2 {
        let ending = builder.runner().run(&job, streams)?.ending;
        let said = String::from_utf8_lossy(&log.tail(1 << 16)?).into_owned();
        match ending {
            Ending::Exited(0) if said.contains("Rerun LaTeX") => {}
            Ending::Exited(0) => break,
            Ending::Exited(_) => return Err(cause(&said, name, packages)),
            Ending::CpuLimit | Ending::WallLimit => {
                bail!("{name} did not finish in time; look for a formula that expands without end")
            }
            other => bail!("{name} failed: {other:?}"),
        }
    }
    let mut pdf = files::read(&folder.join("statement.pdf"))?;
    // Here a comment moves nothing that the file's index points to.
    let at = memchr::memmem::rfind(&pdf, b"startxref").unwrap_or(pdf.len());
    pdf.splice(at..at, format!("% {MARK}\n").into_bytes());
    Ok(pdf)
}

fn job(program: &Path, folder: &Path) -> Job {
    let options =
        ["-no-shell-escape", "-halt-on-error", "-interaction=nonstopmode", "statement.tex"];
    let mut readable = Vec::from(TEX_FOLDERS.map(PathBuf::from));
    // TeX Live's own installer puts programs in ROOT/bin/PLATFORM.
    let real = program.canonicalize().unwrap_or(program.into());
    let root = real.ancestors().take(4).find(|root| root.join("texmf-dist").is_dir());
    readable.extend(root.map(PathBuf::from));
    let settings = [
        ("openin_any", "p"),
        ("openout_any", "p"),
        ("max_print_line", "1000"),
        ("MKTEXFMT", "0"),
        ("MKTEXPK", "0"),
        ("MKTEXTFM", "0"),
        // The same text gives the same bytes.
        ("SOURCE_DATE_EPOCH", "0"),
        ("PATH", "/usr/bin:/bin"),
    ];
    let mut environment = Vec::from(settings.map(|(name, value)| (name.into(), value.into())));
    environment.extend(["HOME", "TMPDIR", "TEXMFVAR"].map(|name| (name.into(), folder.into())));
    Job {
        command: [program.into()].into_iter().chain(options.map(Into::into)).collect(),
        environment,
        scratch: folder.into(),
        readable,
        profile: Profile::Compile,
        limits: LIMITS,
    }
}

/// LaTeX's first error, the text at which it stopped, and what to do.
fn cause(log: &str, name: &str, packages: &str) -> anyhow::Error {
    let mut lines = log.lines().skip_while(|line| !line.starts_with("! "));
    let error = lines.next().or(log.lines().rfind(|line| !line.trim().is_empty()));
    let error = error.unwrap_or_default().trim_start_matches("! ").trim_end_matches('.');
    let near = lines.find_map(|line| line.strip_prefix("l.")?.split_once(' '));
    let near = near.map(|it| format!(" at `{}`", it.1.trim())).unwrap_or_default();
    let detail = if error.contains("Missing character") {
        "; install a font that has it: fonts-dejavu-core for most alphabets, fonts-noto-cjk for \
         Chinese, Japanese and Korean. In a formula, put such letters in \\text{…}"
            .into()
    } else if ["not found", "not loadable", "can't find", "cannot be found"]
        .iter()
        .any(|it| error.contains(it))
        || log.contains("module 'luaotfload")
    {
        format!("; if that is a part of TeX Live, install it: {packages}")
    } else {
        format!("{near}; correct the statement, or write it as .tex to see all that LaTeX gets")
    };
    anyhow!("{name} failed: {}", printable(format!("{error}{detail}").as_bytes()))
}
