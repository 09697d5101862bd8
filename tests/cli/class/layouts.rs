//! Whose a file is, for which problem, and which attempt.

use serde_json::json;

use super::{doubles, gradebook, negates, squares, two_problems, zip_of};
use crate::c;

const SUM: &str = "grade double s --scoring sum";
const BOTH: &str = "grade double s --problem negate --scoring sum";

/// The rows for files in `s/`. A name tells what its program does.
fn rows(line: &str, names: &[&str]) -> Vec<String> {
    let scratch = two_problems();
    for name in names {
        let (name, program) = match name.split_once('=') {
            Some((name, "half")) => (name, squares()),
            Some((name, _)) => (name, negates()),
            None => (*name, doubles()),
        };
        scratch.write(format!("s/{name}"), program);
    }
    gradebook(&scratch, line).split_off(1)
}

#[test]
fn a_student_has_a_file_or_a_folder() {
    let expected = ["ana,100,100", "ben,50,50"];
    for names in [
        &["ana.c", "ben.c=half"][..],
        &["ana/src/main.c", "ben/a.c=half", "README.txt"],
        &["week/one/ana/a.c", "week/one/ana/old.c=half", "week/one/ben.c=half", "notes.pdf"],
    ] {
        assert_eq!(rows(SUM, names), expected, "{names:?}");
    }
    for names in [&["ana/main.c"][..], &["ana/v1/a.c=half", "ana/V2/a.c"]] {
        assert_eq!(rows(SUM, names), ["ana,100,100"]);
    }
    let expected = ["ana,100,100,200", "ben,50,0,50"];
    for names in [
        ["ana_double.c", "ana-negate.c=minus", "Double_ben.c=half"],
        ["double/ana.c", "negate/ana/a.c=minus", "double/ben.c=half"],
        ["ana/double.c", "ana/Negate/main.c=minus", "ben/my double 2.c=half"],
    ] {
        assert_eq!(rows(BOTH, &names), expected, "{names:?}");
    }
}

#[test]
fn an_empty_folder_has_a_row() {
    let scratch = two_problems();
    scratch.write("s/ana/a.c", doubles());
    scratch.write("s/ben/a.c", doubles());
    std::fs::create_dir(scratch.path("s/cy")).unwrap();
    assert_eq!(gradebook(&scratch, SUM)[3..], ["cy,0,0,handed in nothing"]);
}

#[test]
fn the_files_of_a_flat_download_get_their_names_back_and_stay_their_owner_s() {
    let uses_header = format!("#include \"twice.h\"\n{}", c::printing("twice(n)"));
    for (ana, ben, names) in [
        ("ruizana_LATE_501_9001_", "okoroben_502_9003_", ["okoroben", "ruizana"]),
        ("Ana_1_assignsubmission_file_", "Abe_2_assignsubmission_file_", ["Abe", "Ana"]),
    ] {
        let scratch = two_problems();
        scratch.write(format!("s/{ana}main.c"), &uses_header);
        scratch.write(format!("s/{ana}twice.h"), "#define twice(n) 2 * (n)");
        scratch.write(
            format!("s/{ben}main.c"),
            uses_header.replace("twice.h", &format!("{ana}twice.h")),
        );
        let expected = [
            format!("{},0,0,{ben}main.c does not compile", names[0]),
            format!("{},100,100,", names[1]),
        ];
        assert_eq!(gradebook(&scratch, SUM)[1..], expected);
    }
}

#[test]
fn moodle_s_assignments_are_joined_by_name_and_nobody_can_pose_as_another() {
    let scratch = two_problems();
    let posing = "Ben_2_assignsubmission_file/Ana_1_assignsubmission_file_x.c";
    scratch.write(
        "CS1-Double-41.zip",
        zip_of(&[("Ana_1_assignsubmission_file/a.c", squares()), (posing, doubles())]),
    );
    scratch
        .write("CS1-Negate-42.zip", zip_of(&[("Ana_7_assignsubmission_file/double.c", negates())]));
    let book = gradebook(
        &scratch,
        "grade double CS1-Double-41.zip CS1-Negate-42.zip --problem negate --scoring sum",
    );
    assert_eq!(book[1..], ["Ana,50,100,150", "Ben,100,0,100"]);
}

#[test]
fn a_contest_archive_names_teams_problems_and_times() {
    let scratch = two_problems();
    let submission = |id, team, problem, time| json!({"id": id, "team_id": team, "problem_id": problem, "contest_time": time});
    let submissions = json!([
        submission("9", "t1", "p1", "10:00:00"),
        submission("10", "t1", "p1", "2:00:00"),
        submission("11", "t2", "p2", "0:05:00"),
        submission("12", "t2", "p3", "0:06:00"),
        submission("13", "t2", "p1", "0:07:00"),
    ]);
    let teams = json!([{"id": "t1", "name": "Owls"}, {"id": "t2", "name": "Pikes"}, {"id": "t3", "name": "Quiet"}, {"id": "j", "name": "Jury", "hidden": true}]);
    let program = |text: String| zip_of(&[("a.c", text)]);
    let files = [
        ("wf/submissions.json", submissions.to_string().into()),
        ("wf/teams.json", teams.to_string().into()),
        (
            "wf/problems.yaml",
            b"- {id: p1, label: A, name: Double}\n- {id: p2, label: B, name: Negate}\n".into(),
        ),
        ("wf/problems/p1/p1.zip", program(doubles())),
        ("wf/submissions/9/files.zip", program(squares())),
        ("wf/submissions/10/files.zip", program(doubles())),
        ("wf/submissions/11/files.zip", program(negates())),
        ("wf/submissions/12/files.zip", program(doubles())),
    ];
    scratch.write("wf.zip", zip_of(&files));
    let line = "grade double wf.zip --problem negate --scoring sum";
    let expected = [
        "Owls,100,0,100,",
        "Pikes,0,100,100,not graded: 13: the archive lacks its files",
        "Quiet,0,0,0,handed in nothing",
    ];
    assert_eq!(gradebook(&scratch, line)[1..], expected);
    assert_eq!(gradebook(&scratch, &format!("{line} --attempt last"))[1], "Owls,50,0,50,");
    std::fs::rename(scratch.path("double"), scratch.path("other")).unwrap();
    scratch.run("grade other wf.zip").exits(2).complains("p1 or Double or A");
}

#[test]
fn a_pattern_states_the_layout_and_what_it_leaves_open_is_named() {
    let names = ["kim_min_double.9.c", "kim_min_double.10.c=half", "lee_negate.1.c=minus"];
    let line = format!("{BOTH} --attempt last --pattern {{student}}_{{problem}}.{{attempt}}.*");
    assert_eq!(rows(&line, &names), ["kim_min,50,0,50", "lee,0,100,100"]);

    let scratch = two_problems();
    for name in ["ana_1.c", "kim_min_1.c", "stray.c"] {
        scratch.write(format!("s/{name}"), doubles());
    }
    let run = scratch.run(&format!("{SUM} --pattern {{student}}_*")).exits(0);
    run.complains("s/kim_min_1.c: by --pattern, it is kim's as well as kim_min's")
        .complains("s/stray.c: its name does not fit");
    scratch
        .run(&format!("{SUM} --pattern {{student}}.cpp"))
        .exits(2)
        .complains("the first is s/ana_1.c");
    scratch.run(&format!("{SUM} --pattern {{name}}.c")).exits(2).complains("found {name}");
}

#[test]
fn attempts_in_no_known_order_are_named() {
    let found = rows(
        &format!("{SUM} --attempt last"),
        &["ana/new.c=half", "ana/old.c", "ben/a.c", "ben/a (2).c=half"],
    );
    assert!(
        found[0].starts_with("ana,100,100,") && found[0].contains("(new.c; old.c)"),
        "{found:?}"
    );
    assert_eq!(found[1], "ben,50,50,");
}

#[test]
fn no_class_is_taken_for_one_student() {
    let expected = ["ana,100,100", "ben,50,50", "cy,100,100", "di,100,100"];
    for names in [
        ["one/ana/a.c", "one/ben/a.c=half", "two/cy/a.c", "two/di/a.c"],
        ["class/ana/a.c", "class/ben/a.c=half", "class/cy/a.c", "di.c"],
    ] {
        assert_eq!(rows(SUM, &names), expected, "{names:?}");
    }
    let moodle =
        ["m/Ana_1_assignsubmission_file/a.c", "m/Ben_2_assignsubmission_file/a.c=half", "own.c"];
    assert_eq!(rows(SUM, &moodle), ["Ana,100,100", "Ben,50,50"]);
    assert_eq!(rows(SUM, &["cs1_2024_7_ana.c", "cs1_2024_8_ben.c=half"]).len(), 2);
    let namesakes = ["a/Jo_1_assignsubmission_file/a.c", "b/Jo_2_assignsubmission_file/a.c=half"];
    assert_eq!(rows(SUM, &namesakes), ["Jo (1),100,100", "Jo (2),50,50"]);
    assert_eq!(
        rows(SUM, &["de_la_cruz_104_5004_1_2_a.c", "li_105_5005_a.c=half"]),
        ["de_la_cruz,100,100", "li,50,50"]
    );
}

#[test]
fn each_student_has_a_row_and_only_their_own_files() {
    let scratch = two_problems();
    scratch.write("s/ana/twice.h", "#define twice(n) 2 * (n)");
    scratch.write("s/ana/a.c", format!("#include \"twice.h\"\n{}", c::printing("twice(n)")));
    scratch.write("s/ben/a.c", format!("#include \"../ana/twice.h\"\n{}", c::printing("twice(n)")));
    scratch.write("s/cy.rar", "Rar!");
    let expected = [
        "ana,100,100,",
        "ben,0,0,a.c does not compile",
        "cy,0,0,not graded: cy.rar: no language has the extension .rar",
    ];
    assert_eq!(gradebook(&scratch, &format!("{SUM} --results r"))[1..], expected);
    std::fs::remove_dir_all(scratch.path("s/ana")).unwrap();
    assert_eq!(
        gradebook(&scratch, &format!("{SUM} --baseline r"))[3],
        "ana,0,0,100,only in the baseline"
    );
}

#[test]
fn folders_of_pairs_that_the_submissions_are_named_for_are_not_one_problem() {
    let scratch = two_problems();
    std::fs::create_dir(scratch.path("all")).unwrap();
    for name in ["double", "negate"] {
        std::fs::rename(scratch.path(name), scratch.path(format!("all/{name}"))).unwrap();
    }
    scratch.write("s/ana/double.c", doubles());
    scratch
        .run("grade all s --gradebook b.csv")
        .exits(2)
        .complains("`all/double --problem all/negate`");
    assert_eq!(gradebook(&scratch, "grade all s --tests all --scoring sum")[1], "ana,50,50");
}
