//! Busy loops share the one core that caseforge may use. `.ci/run` runs these tests by themselves.

use std::process::{Child, Command};

use rustix::thread::{CpuSet, sched_getcpu, sched_setaffinity};

use super::{main_of, problem};
use crate::grade::{doubling, program, verdicts};
use crate::scratch::{Run, Scratch};

struct BusyLoop(Child);

impl Drop for BusyLoop {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

fn under_load(loops: usize, scratch: &Scratch, line: &str) -> Run {
    let run = || {
        // New processes inherit it from this thread.
        let mut core = CpuSet::new();
        core.set(sched_getcpu());
        sched_setaffinity(None, &core).unwrap();
        // Linux shares a core among sessions first, so each loop needs its own.
        let words = ["bash", "-c", "sleep 1; while ((SECONDS < 300)); do :; done"];
        let start = |_| BusyLoop(Command::new("setsid").args(words).spawn().unwrap());
        let _loops: Vec<_> = (0..loops).map(start).collect();
        std::thread::sleep(std::time::Duration::from_secs(1));
        scratch.run(line)
    };
    std::thread::scope(|scope| scope.spawn(run).join().unwrap())
}

#[test]
#[ignore = "needs gcc, and a core for half a minute"]
fn waiting_for_a_core_counts_for_nothing() {
    let scratch = doubling(1);
    // 70% of the limit takes 9 s here, and the wall limit is 5 s.
    scratch.write("s/busy.c", program("while (clock() < CLOCKS_PER_SEC / 10 * 7)"));
    scratch.write("s/naps.c", program("for (int i = 0; i < 100000; i++) usleep(2000)"));
    scratch.write("s/sleeps.c", program("sleep(200)"));
    scratch.run("grade t s --time-limit 1ms").exits(0);
    let run = under_load(12, &scratch, "grade t s --time-limit 1s --json -j 3").exits(0);
    assert_eq!(verdicts(&run), ["s/busy.c AC -", "s/naps.c TLE 1", "s/sleeps.c TLE 1"]);
}

#[test]
#[ignore = "needs gcc, and a core for half a minute"]
fn waiting_for_a_starved_interactor_counts_for_nothing() {
    let scratch = problem("time_limit = \"100ms\"\ninteractor = \"i.c\"");
    let ask = r#"int n; while (clock() < CLOCKS_PER_SEC / 2); puts("3"); fflush(stdout);
        return scanf("%d", &n) != 1 || n != 6"#;
    scratch.write("p/i.c", main_of(ask));
    scratch.write("s/wrong.c", main_of(r#"puts("5"); fflush(stdout); abort()"#));
    scratch.run("grade p s --time-limit 99ms").exits(0);
    let run = under_load(12, &scratch, "grade p s --json -j 2").exits(0);
    assert_eq!(verdicts(&run), ["s/right.c AC -", "s/wrong.c WA g-01"]);
}

#[test]
#[ignore = "needs gcc, and a core for two minutes"]
fn a_run_that_stays_starved_is_a_judge_error_and_is_not_remembered() {
    let scratch = doubling(1);
    scratch.write("s/busy.c", program("while (clock() < CLOCKS_PER_SEC / 3)"));
    scratch.run("grade t s --time-limit 1s").exits(0);
    let starved = "grade t s --time-limit 400ms --json";
    let run = under_load(150, &scratch, starved).exits(2).prints("the machine is overloaded");
    assert_eq!(verdicts(&run), ["s/busy.c JE 1"]);
    let run = scratch.run("grade t s --time-limit 400ms --json").exits(0);
    assert_eq!(verdicts(&run), ["s/busy.c AC -"]);
}
