//! A folder of problems, and several problems, as the argument of one command.

use std::fs;

use serde_json::{Value, json};

use crate::c;
use crate::scratch::{Run, Scratch};

const HEAD: &str = "format = 1\nname = 'Spring <1>'\n";

/// Holds the contest `c`, whose problems `add` and `twice` take `FACTOR` from its header.
fn contest(settings: &str) -> Scratch {
    let scratch = Scratch::with_shared_cache();
    scratch.write("c/contest.toml", format!("{HEAD}{settings}\n"));
    scratch.write("c/shared.h", "#define FACTOR 2\n");
    for (name, answer) in [("add", "n + FACTOR"), ("twice", "n * FACTOR")] {
        let plan = "[[group]]\nname = 'all'\ncases = ['spec n=3', 'spec n=9']";
        scratch.write(
            format!("c/{name}/problem.toml"),
            format!("format = 1\nname = '{name}: \"x\"'\n{plan}\n"),
        );
        scratch.write(format!("c/{name}/input.spec"), "line n: 3..9\n");
        let source = format!("#include \"shared.h\"\n{}", c::printing(answer));
        scratch.write(format!("c/{name}/solutions/accepted/right.c"), source);
    }
    scratch
}

/// `label path result` for each problem.
fn rows(run: &Run) -> Vec<String> {
    let row =
        |it: &Value| ["label", "path", "result"].map(|key| it[key].as_str().unwrap()).join(" ");
    run.json()["problems"].as_array().unwrap().iter().map(row).collect()
}

fn yaml(scratch: &Scratch, name: &str) -> Value {
    serde_saphyr::from_str(&scratch.read(name)).unwrap()
}

#[test]
fn each_command_goes_on_past_a_broken_problem_and_exits_with_the_worst() {
    let scratch =
        contest("problems = ['twice', 'broken', { folder = 'add', label = 'Z' }, 'gone']");
    scratch.write("c/broken/problem.toml", "format = 1\nname = \n");
    scratch.write("c/draft/problem.toml", "");
    for command in ["gen", "validate", "check", "audit --only bounds"] {
        let run = scratch.run(&format!("{command} c --json --junit all.xml")).exits(2);
        let run = run.complains("c/draft is left out");
        let expected =
            ["A c/twice passed", "B c/broken not_done", "Z c/add passed", "D c/gone not_done"];
        assert_eq!(rows(&run), expected, "{command}");
        let [broken, gone] = [1, 3].map(|at| run.json()["problems"][at]["error"].clone());
        assert_eq!(
            (&broken["path"], &broken["line"]),
            (&json!("c/broken/problem.toml"), &json!(2))
        );
        assert_eq!((&gone["path"], &gone["line"]), (&json!("c/contest.toml"), &json!(3)));
        let report = scratch.read("all.xml");
        assert_eq!(
            [report.matches("<testsuite ").count(), report.matches("<error ").count()],
            [4, 2]
        );
    }
    scratch.write("c/add/data/all-01.out", "0\n");
    scratch
        .run("check c")
        .exits(2)
        .prints("Spring <1>, 4 problems: 1 passed, 1 failed, 2 not done");
    let together = scratch.run("check c/twice c/add c/twice/ --json").exits(1);
    assert_eq!(rows(&together), ["A c/twice passed", "B c/add failed"]);
    let alone = scratch.run("check c/add --json").exits(1);
    assert_eq!(together.json()["problems"][1]["files"], alone.json()["files"]);
    scratch.run("audit c --only bounds --html all.html").exits(2);
    let page = scratch.read("all.html");
    assert!(page.contains("Spring \\u003c1>") && page.contains("c/broken/problem.toml:2"));
}

#[test]
fn a_path_or_a_recipe_after_one_problem_is_still_that() {
    let scratch = contest("");
    scratch.write("16973/1.in", "3\n");
    assert_eq!(
        scratch.run("validate c/add 16973 --json").exits(0).statuses(),
        ["16973/1.in valid"]
    );
    scratch.run("gen c -o sets --seed 1").exits(0);
    assert_eq!(scratch.read("sets/twice/all-02.out"), "18\n");
    scratch.run("gen c/add").exits(0);
    for path in ["c", "c/add"] {
        assert_eq!(scratch.run(&format!("validate c/add {path} --json")).statuses().len(), 2);
    }
    scratch.write("spec/problem.toml", "");
    scratch.run("gen c/add spec --json").exits(0).prints("\"output\"");
    scratch.run("check c 16973/1.in").exits(2).complains("a PATH goes with one problem");
    scratch.run("gen c random").exits(2).complains("a RECIPE goes with one problem");
    scratch.run("gen c --print-plan").exits(2).complains("for one problem");
}

#[test]
fn a_problem_has_the_contests_header_however_it_is_named() {
    let scratch = contest("");
    scratch.remove("c/contest.toml");
    scratch.run("gen c").exits(0);
    let inside = |line| Run::of(scratch.command(line).current_dir(scratch.path("c/twice")), "");
    inside("check .").exits(0);
    scratch.write("c/shared.h", "#define FACTOR 3\n");
    inside("check .").exits(1);
    inside("gen ..").exits(0);
    assert_eq!(scratch.read("c/twice/data/all-02.out"), "27\n");
    scratch.run("export c/twice --to domjudge -o alone").exits(0);
    assert!(scratch.read("alone/submissions/accepted/right.c").contains("#define FACTOR 3"));
    scratch.write("c/twice/shared.h", "#define FACTOR 4\n");
    scratch.run("gen c").exits(0);
    let answers = ["add", "twice"].map(|it| scratch.read(&format!("c/{it}/data/all-02.out")));
    assert_eq!(answers, ["12\n", "36\n"]);
}

#[test]
fn defaults_fill_in_what_a_problem_leaves_out() {
    let scratch = contest(
        "[defaults]\ntime_limit = '3s'\nmemory_limit = '64MiB'\n\
         languages.c = { time_factor = 2, memory_factor = 2 }\n\
         about = { license = 'cc0', rights_owner = 'Club' }",
    );
    let own = "time_limit = '1s'\nlanguages.c.extra_time = '4s'\nabout.rights_owner = 'Ana'\n";
    scratch.write("c/add/problem.toml", own.to_owned() + &scratch.read("c/add/problem.toml"));
    for (name, time, owner) in [("add", 5000, "Ana"), ("twice", 6000, "Club")] {
        let run =
            scratch.run(&format!("grade c/{name} c/{name}/solutions/accepted/right.c --json"));
        let graded = &run.exits(0).json()["submissions"][0];
        assert_eq!([&graded["time_limit_ms"], &graded["memory_limit_kib"]], [time, 128 << 10]);
        scratch.run(&format!("export c/{name} --to domjudge -o {name}")).exits(0);
        let about = yaml(&scratch, &format!("{name}/problem.yaml"));
        assert_eq!([&about["license"], &about["rights_owner"]], ["cc0", owner]);
    }
}

#[test]
fn a_fault_of_the_settings_is_shown_in_its_place() {
    for (settings, message) in [
        ("problem = []", "did you mean `problems`?"),
        ("defaults.time_limt = 1", "did you mean `time_limit`?"),
        ("defaults.time_limit = 'soon'", "soon"),
        ("start = 2027-03-06T10:00:00", "its offset"),
        ("duration = '5'", "\"5h\""),
        ("duration = '1:60'", "\"5h\""),
        ("freeze = '2h'\nduration = '1h'", "no longer than `duration`"),
        ("short_name = 'a b'", "ASCII letters"),
        ("problems = ['add', 'add/']", "each problem once"),
        ("problems = ['../c/add']", "a folder beside this file"),
        ("problems = [{ folder = 'add', label = 'b' }, 'twice']", "has the label B already"),
        ("problems = [{ folder = 'add', rgb = 'red' }]", "#ff8000"),
    ] {
        contest(settings).run("check c").exits(2).complains("c/contest.toml:3:").complains(message);
    }
    contest("x = 1").run("list c/add").exits(2).complains("c/contest.toml:3:1");
    let misnamed = contest("");
    fs::rename(misnamed.path("c/contest.toml"), misnamed.path("c/contest.toml.txt")).unwrap();
    misnamed.run("list c/add").exits(2).complains("exactly the name contest.toml");
    contest("problems = []").run("check c").exits(2).complains("found none");
    contest("defaults.about.uuid = 'x'").run("list c/add").exits(2).complains("no `uuid`");
}

#[test]
fn grade_takes_the_order_and_the_labels() {
    let scratch = contest("problems = ['twice', 'add']");
    scratch.write("class/ana/A.c", c::printing("n * 2"));
    scratch.write("class/ana/B.c", c::printing("n"));
    scratch.run("grade c class --gradebook marks.csv").exits(0);
    let marks = scratch.read("marks.csv");
    let rows = Vec::from_iter(marks.lines());
    assert!(
        rows[0].contains("student,twice,add,total") && rows[1].starts_with("ana,100,0,100"),
        "{marks}"
    );
}

#[test]
fn a_contest_for_domjudge_is_written_whole_or_not_at_all() {
    let scratch = contest(
        "short_name = 'spring'\nstart = 2027-03-06T10:00+09:00\nduration = '72:30'\nfreeze = '1h'\n\
         penalty_minutes = 20\ndefaults.time_limit = '1.5s'\n\
         problems = [{ folder = 'twice', label = '1', color = 'red', rgb = '#ff0000' }, 'add']",
    );
    scratch.run("export c --to domjudge -o out").exits(0).prints("wrote 2 problems to out");
    let expected = json!({
        "id": "spring", "name": "Spring <1>", "formal_name": "Spring <1>",
        "start_time": "2027-03-06T10:00:00+09:00", "duration": "72:30:00",
        "scoreboard_freeze_duration": "1:00:00", "penalty_time": 20,
    });
    assert_eq!(yaml(&scratch, "out/contest.yaml"), expected);
    let expected = json!([
        {"id": "twice", "label": "1", "name": "twice: \"x\"", "ordinal": 0, "color": "red", "rgb": "#ff0000", "time_limit": 1.5},
        {"id": "add", "label": "B", "name": "add: \"x\"", "ordinal": 1, "time_limit": 1.5},
    ]);
    assert_eq!(yaml(&scratch, "out/problems.yaml"), expected);
    scratch.run("export c/add --to domjudge -o add").exits(0);
    assert_eq!(scratch.tree("out/add"), scratch.tree("add"));

    let (written, spec) = (scratch.tree("out"), scratch.read("c/add/input.spec"));
    scratch.run("export c --to domjudge -o out").exits(2).complains("--force");
    scratch.write("c/shared.h", "#define FACTOR 3\n");
    scratch.write("c/add/input.spec", "line");
    scratch.run("export c --to domjudge -o out --force").exits(2).prints("nothing was written");
    assert_eq!(scratch.tree("out"), written);
    scratch.write("c/add/input.spec", spec);
    scratch.write("out/banner.png", "mine");
    scratch.run("export c --to domjudge -o out --force").exits(2).complains("banner.png");
    scratch.remove("out/banner.png");
    scratch.run("export c --to domjudge -o out --force").exits(0);
    assert_ne!(scratch.tree("out"), written);
    scratch.run("export c --to flat -o c --force").exits(2).complains("holds the problem");
    scratch.run("export c --to flat -o c/add/samples").exits(2).prints("the problem's own files");
}

#[test]
fn other_formats_get_a_package_for_each_problem() {
    let scratch = contest("");
    fs::rename(scratch.path("c/twice"), scratch.path("c/두 배")).unwrap();
    scratch.run("export c --to flat -o all.zip").exits(0);
    let archive = zip::ZipArchive::new(fs::File::open(scratch.path("all.zip")).unwrap()).unwrap();
    assert!(["add/1.in", "B/2.out"].iter().all(|name| archive.index_for_name(name).is_some()));
    scratch.run("export c/add 16973 --to validator-kattis -o sources").exits(0);
    assert_eq!(scratch.names("sources"), ["add/validator.cpp", "rectangle-escape/validator.cpp"]);
    scratch.run("export c --to domjudge -o out").exits(0).complains("DOMjudge needs a start");
    scratch.run("new other/Add --from c/add").exits(0);
    scratch.run("export c other --to flat -o both").exits(2).complains("would both be written");
}

#[test]
fn the_manuals_settings_are_sound() {
    let page = crate::manual::pages().into_iter().find(|it| it.name == "docs/contests.md").unwrap();
    let scratch = Scratch::new();
    scratch.write("c/contest.toml", page.blocks().find(|it| it.0 == "toml").unwrap().1);
    for name in ["sum", "prison"] {
        scratch.write(format!("c/{name}/problem.toml"), HEAD);
        scratch.write(format!("c/{name}/input.spec"), "line n: 1..9\n");
        scratch.write(format!("c/{name}/data/1.in"), "1\n");
    }
    let run = scratch.run("validate c/contest.toml --json").exits(0);
    assert_eq!(rows(&run), ["A c/sum passed", "P c/prison passed"]);
    assert_eq!(scratch.run("list c/sum --json").json()["time_limit_ms"], 1000);
}

#[test]
fn a_new_problem_leaves_the_shared_limits_to_its_contest() {
    let scratch = contest("[defaults]\ntime_limit = '1500ms'");
    scratch.run("new c/fresh").exits(0);
    assert_eq!(scratch.run("list c/fresh --json").exits(0).json()["time_limit_ms"], 1500);
}

#[test]
fn no_problem_is_passed_over_or_mixed_with_another() {
    let scratch = contest("");
    scratch.run("export c --to domjudge -o out").exits(0);
    scratch.run("import out -o back").exits(2).complains("found several: add, twice");
    scratch.run("check c/add c/contest.toml c/twice").exits(2).complains("name only the problems");
    scratch.remove("c/twice/problem.toml");
    assert_eq!(
        rows(&scratch.run("check c --json").exits(2)),
        ["A c/add passed", "B c/twice not_done"]
    );
}
