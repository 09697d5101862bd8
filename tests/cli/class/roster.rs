//! The roster, as spreadsheets save it.

use super::{doubles, gradebook, two_problems};

const LINE: &str = "grade double s --roster roster.csv";

#[test]
fn every_way_to_save_a_roster_gives_the_same_gradebook() {
    let scratch = two_problems();
    for folder in ["ruizmaría", "2024002", "visitor"] {
        scratch.write(format!("s/{folder}/a.c"), doubles());
    }
    let plain =
        "ID,First name,Last name\n2024001,María,Ruiz\n2024002,Ben,Okoro\n2024003,Zoë,Müller\n";
    let utf16 = |text: String| {
        ['\u{FEFF}']
            .into_iter()
            .chain(text.chars())
            .flat_map(|it| (it as u16).to_le_bytes())
            .collect()
    };
    let saved: [Vec<u8>; 7] = [
        plain.into(),
        format!("Algorithms, spring\nTeam;B\n\n{}", plain.replace(',', ";")).into(),
        format!("\u{FEFF}{},,\r\n\r\n", plain.replace('\n', "\r\n")).into(),
        encoding_rs::WINDOWS_1252.encode(&plain.replace(',', ";")).0.into(),
        utf16(plain.replace(',', "\t")),
        format!("sep=;\n{}", plain.replace(',', " ; ")).into(),
        "\"Name\",\"Student ID\"\r\"María Ruiz\",2024001\rBen Okoro,2024002\rZoe\u{308} Müller,2024003".into(),
    ];
    let expected = [
        "student,double,total,id,note",
        "María Ruiz,100,100,2024001,",
        "Ben Okoro,100,100,2024002,",
        "Zoë Müller,0,0,2024003,handed in nothing",
        "visitor,100,100,,not on the roster",
    ];
    for bytes in saved {
        scratch.write("roster.csv", &bytes);
        assert_eq!(gradebook(&scratch, LINE), expected, "{}", String::from_utf8_lossy(&bytes));
    }
    scratch.write("roster.csv", "a,b\nc,d\n");
    scratch.run(LINE).exits(2).complains("expected a heading for the names");
}

#[test]
fn namesakes_are_told_apart_by_their_ids_or_not_at_all() {
    let scratch = two_problems();
    scratch.write("s/Jo Park_1_assignsubmission_file/a.c", doubles());
    scratch.write("s/Jo Park_2_assignsubmission_file/a.c", "int main() {}");
    scratch.write(
        "roster.csv",
        "Identifier,Full name\nParticipant 2,Jo Park\nParticipant 1,Jo Park\n",
    );
    let expected = [
        "Jo Park (Participant 2),0,0,Participant 2",
        "Jo Park (Participant 1),100,100,Participant 1",
    ];
    assert_eq!(gradebook(&scratch, LINE)[1..], expected);
    scratch.write("roster.csv", "Jo Park\n");
    let book = gradebook(&scratch, LINE);
    assert!(book[2].starts_with("Jo Park (1),100,100,the roster cannot tell"), "{book:?}");
}

#[test]
fn a_gradebook_replaces_neither_a_roster_nor_one_that_was_edited() {
    let scratch = two_problems();
    scratch.write("s/ana.c", doubles());
    scratch.write("roster.csv", "\u{FEFF}student,id\nana,1\n");
    scratch.run(&format!("{LINE} --gradebook roster.csv")).exits(2).complains("no earlier report");
    gradebook(&scratch, LINE);
    scratch.write("book.csv", scratch.read("book.csv").replace("100", "99"));
    scratch.run(&format!("{LINE} --gradebook book.csv")).exits(2).complains("was edited");
}

#[test]
fn a_likeness_gives_nobody_another_s_row() {
    let scratch = two_problems();
    scratch.write("s/Kim Min/a.c", doubles());
    scratch.write("s/Min Kim/a.c", "int main() {}");
    scratch.write("roster.csv", "Min Kim\nKim Min\n");
    assert_eq!(gradebook(&scratch, LINE)[1..], ["Min Kim,0,0", "Kim Min,100,100"]);
    scratch.write("roster.csv", "Min Kim\n");
    let book = gradebook(&scratch, LINE);
    assert!(
        book[1] == "Min Kim,0,0," && book[2].starts_with("Kim Min,100,100,the roster"),
        "{book:?}"
    );

    scratch.write("canvas/bob_2_5002_a.c", doubles());
    scratch.write("roster.csv", "id,name\n2,Cy\n");
    let book = gradebook(&scratch, "grade double canvas --roster roster.csv");
    assert_eq!(book[1..], ["Cy,0,0,2,handed in nothing", "bob,100,100,,not on the roster"]);
}
