use crate::scratch::{Run, Scratch};

#[test]
fn the_name_follows_the_folder() {
    let scratch = Scratch::with(&[("here/.git/HEAD", "")]);
    let report = scratch.run(r#"new a/b/"x\y" --json"#).exits(0).json();
    assert_eq!(report["created"].as_array().unwrap().len(), scratch.names("a").len());
    scratch.run(r#"list a/b/"x\y" --json"#).exits(0).prints(r#""\"x\\y\"""#);
    Run::of(scratch.command("new .").current_dir(scratch.path("here")), "").exits(0);
    assert!(scratch.read("here/problem.toml").contains("\nname = \"here\"\n"));
    scratch.run("validate here here/samples").exits(0);
    scratch.run("validate here here/invalid").exits(1);
}

#[test]
fn nothing_is_overwritten_or_left_behind() {
    let scratch = Scratch::with(&[("taken/notes.txt", "mine"), ("file", "mine")]);
    let before = scratch.tree("");
    scratch.run("new taken").exits(2).complains("found `notes.txt`");
    std::fs::create_dir_all(scratch.path("begun/solutions")).unwrap();
    scratch.run("new begun").exits(2).complains("found `solutions`");
    scratch.run("new file").exits(2);
    scratch.run("new file/below").exits(2);
    scratch.run("new p --from prison-brake").exits(2).complains("did you mean `prison-break`?");
    assert_eq!(scratch.tree(""), before);
    assert!(!scratch.path("p").exists());
}

#[test]
fn a_copy_has_everything_but_the_dataset() {
    let scratch = Scratch::new();
    scratch.run("new first --from 9376").exits(0);
    scratch.write("first/generators/data/words.txt", "kept");
    let typed = scratch.tree("first");
    assert!(typed.contains_key("solutions/accepted/three_searches.py"));
    scratch.run("gen first ring h=5 w=5 -o first/data").exits(0);
    scratch.run("new second --from first").exits(0);
    assert_eq!(scratch.tree("second"), typed);
}

#[test]
#[ignore = "needs python3"]
fn the_next_commands_work_as_printed() {
    let scratch = Scratch::new();
    let printed = Run::of(scratch.command("new").arg("it's $new"), "").exits(0).stdout;
    let run = Run::of(&mut scratch.shell(printed.split_once("Next:").unwrap().1), "").exits(0);
    assert_eq!(run.prints("1 AC, 1 WA").stderr, "");
}
