//! A zipped class, from its first grading to a regrade and its report. It needs gcc, Chromium and Linux.
//!
//! Prints the table of `docs/performance.md`, and fails if a target is missed.

mod support;

use std::fs::{self, File};
use std::io::Write;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use serde_json::Value;

use support::{Job, Targets, doubling};

const STUDENTS: u32 = 1000;
const PROBLEMS: [&str; 5] = ["ant", "bee", "cat", "dog", "eel"];
const CASES: u32 = 20;

fn main() -> Result<()> {
    let _scratch = support::enter_scratch()?;
    write_class()?;
    let first = grade(STUDENTS * PROBLEMS.len() as u32 * CASES)?;
    let again = grade(0)?;
    let opening = [("", "Student 1000<"), ("#problem=4", "1,000 of 1,000 submissions")].map(open);

    let mut targets = Targets::default();
    println!("| Work | Measured | Target | |\n|---|--:|---|---|");
    let megabytes = first.own_bytes.max(again.own_bytes) as f64 / 1e6;
    println!(
        "| own memory | {megabytes:.0} MB | under 200 MB | {} |",
        targets.verdict(megabytes < 200.0)
    );
    let (first, again) = (first.wall.as_secs_f64(), again.wall.as_secs_f64());
    let (ratio, verdict) = (first / again, targets.verdict(first >= 50.0 * again));
    println!(
        "| regraded unchanged | {again:.1} s against {first:.0} s, {ratio:.0}× | at least 50× | {verdict} |"
    );
    let size = fs::metadata("report.html")?.len() as f64 / 1e6;
    for (view, time) in ["gradebook", "matrix"].into_iter().zip(opening) {
        let time = time?.as_secs_f64();
        println!(
            "| the {view} of the {size:.0} MB report opens | {time:.1} s | under 3 s | {} |",
            targets.verdict(time < 3.0)
        );
    }
    targets.finish()
}

/// As Moodle gives it. Every program is different, and every third student's fail half the cases.
fn write_class() -> Result<()> {
    let mut zip = zip::ZipWriter::new(File::create("class.zip")?);
    for (number, problem) in (0..).zip(PROBLEMS) {
        support::write(
            format!("problems/{problem}/problem.toml"),
            &format!("format = 1\nname = '{problem}'\n"),
        )?;
        doubling::write_cases(&format!("problems/{problem}/data"), CASES, "out")?;
        for student in 1..=STUDENTS {
            let name = format!("Student {student}_{student}_assignsubmission_file/{problem}.c");
            zip.start_file(name, zip::write::SimpleFileOptions::DEFAULT)?;
            let product = if student % 3 == 0 { "2 * n + n % 2" } else { "2 * n" };
            let source = doubling::source(number * STUDENTS + student).replace("2 * n", product);
            // A real one has about 2 kB.
            write!(
                zip,
                "{source}{}",
                "// A line of comment, as long as one of code.\n".repeat(40)
            )?;
        }
    }
    Ok(zip.finish().map(drop)?)
}

/// From the start of the browser until the page has drawn the `expected` text.
fn open((view, expected): (&str, &str)) -> Result<Duration> {
    let url = format!("file://{}{view}", std::path::absolute("report.html")?.display());
    let browser = |action: &str| {
        let options = "--headless --no-sandbox --disable-gpu --user-data-dir=browser";
        let mut job = Job::new("chromium", &format!("{options} {action}"));
        job.command.arg(&url);
        job
    };
    // Printing the document takes far longer than opening it, so a picture is what is timed.
    browser("--dump-dom").save("page.html")?;
    ensure!(fs::read_to_string("page.html")?.contains(expected), "the page lacks {expected:?}");
    Ok(support::medians([&mut browser("--screenshot=page.png")])?[0].wall)
}

struct Grading {
    wall: Duration,
    /// The peak of caseforge and its supervisors together, without compilers and submissions.
    own_bytes: u64,
}

/// Grades, and makes sure of every total after exactly `executed` runs.
fn grade(executed: u32) -> Result<Grading> {
    let start = Instant::now();
    let reports = "--results results --gradebook grades.csv --html report.html --json";
    let mut command =
        Job::caseforge(&format!("grade problems class.zip --scoring sum {reports}")).command;
    let mut child = command.stdout(File::create("report.json")?).spawn()?;
    let id = child.id();
    let waiter = std::thread::spawn(move || child.wait().map(|status| (status, start.elapsed())));
    let mut own_bytes = 0;
    while !waiter.is_finished() {
        own_bytes = own_bytes.max(own_peak(id));
        std::thread::sleep(Duration::from_millis(50));
    }
    let (status, wall) = waiter.join().expect("waiting does not panic")?;
    ensure!(status.success(), "{command:?} failed");

    let report: Value = serde_json::from_slice(&fs::read("report.json")?)?;
    let each = |list: &Value| list.as_array().cloned().unwrap_or_default().into_iter();
    let runs: u64 =
        each(&report["problems"]).filter_map(|it| it["runs"]["executed"].as_u64()).sum();
    ensure!(runs == u64::from(executed), "expected {executed} runs, found {runs}");
    let totals = each(&report["gradebook"]["students"]).map(|row| row["total"].as_f64());
    ensure!(
        totals.eq((1..=STUDENTS).map(|it| Some(if it % 3 == 0 { 250.0 } else { 500.0 }))),
        "a total is wrong"
    );
    Ok(Grading { wall, own_bytes })
}

/// `wait4` would count the compilers in, so this asks /proc about a process and its children.
fn own_peak(id: u32) -> u64 {
    let peak_kib = |process: fs::DirEntry| {
        let status = fs::read_to_string(process.path().join("status")).ok()?;
        let value = |key| {
            status.split_whitespace().skip_while(|word| *word != key).nth(1)?.parse::<u64>().ok()
        };
        [value("Pid:"), value("PPid:")].contains(&Some(id.into())).then(|| value("VmHWM:"))?
    };
    let processes = fs::read_dir("/proc").into_iter().flatten().flatten();
    1024 * processes.filter_map(peak_kib).sum::<u64>()
}
