//! Which row a mark goes to.

use crate::downloads::assert_noted;
use crate::sheets::{fill, fill_out_of, mark};

/// The SIS id of each of the first two is the other's Canvas id.
const CANVAS: &str = "\
Student,ID,SIS User ID,SIS Login ID,prefix-scan (7)
\"Alpha, Stüdent\",11,12,login-a,
\"Beta, Student\",12,11,login-b,
\"Twin, Student\",13,303,login-c,
\"Twin, Student\",14,304,login-d,
";

const MOODLE: &str = "\
Identifier,Full name,Status,Group,Maximum Grade,Grade
Participant 1,Student Alpha,Submitted,Team X,100,
Participant 2,Student Beta,Submitted,Team Y,100,
Participant 3,Student Gamma,Submitted,Team X,100,
";

/// Gives the marks the scores 1, 2 and so on. Returns the last column, with `_` for a blank.
pub fn place(sheet: &str, who: &[(&str, &str)]) -> (String, Vec<String>) {
    let marks: Vec<_> =
        who.iter().zip(1..).map(|((name, id), n)| mark(name, id, n.into())).collect();
    let filled = fill_out_of(sheet, None, Some(100.0), &marks).unwrap();
    let text = String::from_utf8(filled.bytes).unwrap();
    let cells = text.lines().skip(1).map(|line| line.rsplit(',').next().unwrap());
    (cells.map(|cell| if cell.is_empty() { "_" } else { cell }).collect(), filled.notes)
}

#[test]
fn canvas_ids_tell_namesakes_apart() {
    let (column, notes) =
        place(CANVAS, &[("twinstudent", "14"), ("twinstudent", "13"), ("alphastüdent", "11")]);
    assert_eq!(column, "3_21");
    assert_eq!(notes, ["no mark for Beta, Student (line 3); the row is unchanged"]);
}

#[test]
fn gradescope_ids_are_sis_ids_even_without_their_zeros() {
    let (column, notes) = place(CANVAS, &[("Student Twin", "00304"), ("Nickname", "11")]);
    assert_eq!(column, "_2_1");
    assert_noted(&notes, "matched Nickname (id 11) to Beta, Student by the id alone");
}

#[test]
fn a_folder_may_be_named_after_the_student_or_the_login() {
    for name in ["Stüdent Alpha", "alpha_student", "STU\u{308}DENT-ALPHA", "login-a"] {
        assert_eq!(place(CANVAS, &[(name, "")]).0, "1___", "{name}");
    }
    assert_eq!(place(MOODLE, &[("Beta, Student", "")]).0, "_1_");
}

#[test]
fn doubt_leaves_the_row_alone_and_says_why() {
    let cases: [(&[_], _, _); 7] = [
        (&[("Student Twin", "")], "____", "more than one row has this name"),
        (&[("Alpha", "")], "____", "Alpha was not entered: no row has this id or name"),
        (&[("Nickname", "11")], "____", "Nickname (id 11) was not entered"),
        (&[("Student Beta", ""), ("beta-student", "")], "____", "another mark fits the same row"),
        (&[("Student Beta", ""), ("betastudent", "12")], "_2__", "another mark fits the same row"),
        (&[("twinstudent", "13"), ("betastudent", "99")], "__1_", "has another id"),
        (&[("twinstudent", "13"), ("betastudent", "14")], "__1_", "and the name is not"),
    ];
    for (who, expected, note) in cases {
        let (column, notes) = place(CANVAS, who);
        assert_eq!(column, expected, "{who:?}");
        assert_noted(&notes, note);
    }
}

#[test]
fn ids_of_another_system_give_way_to_names() {
    assert_eq!(place(MOODLE, &[("Student Alpha", "2"), ("Student Beta", "3")]).0, "12_");
    // Its id is a row's only by chance, and nothing else says that it is this student's.
    assert_eq!(place(MOODLE, &[("Student Alpha", "77"), ("Student Gone", "2")]).0, "1__");
}

#[test]
fn anonymous_moodle_marks_go_by_id() {
    let (column, notes) = place(MOODLE, &[("Participant", "3"), ("Participant", "1")]);
    assert_eq!((column.as_str(), notes.len()), ("2_1", 1));
}

#[test]
fn a_moodle_group_gets_its_members_rows_and_not_that_of_its_id() {
    assert_eq!(place(MOODLE, &[("Team X", "2")]).0, "1_1");
    assert_eq!(place(MOODLE, &[("Submitted", "")]).0, "___");
    let german = "ID,Name,Status,Gruppe,Bewertung,Bestwertung\n\
                  Teilnehmer/in1,Student Alpha,Abgegeben,Team X,,100\n\
                  Teilnehmer/in2,Student Beta,Abgegeben,Team Y,,100\n";
    let filled = fill(german, None, &[mark("Team X", "2", 5.0)]).unwrap();
    assert_eq!(filled.bytes, german.replace("X,,", "X,5,").as_bytes());
}

#[test]
fn an_id_is_text() {
    let sheet =
        "Student,ID,SIS User ID,prefix-scan (7)\nA,1,1.1,\nB,2,1.10,\nC,3,7,\nD,4,007,\nE,5,11,\n";
    assert_eq!(place(sheet, &[("w", "1.10"), ("x", "1.1"), ("y", "007"), ("z", "7")]).0, "2143_");
    assert_eq!(place(sheet, &[("1.10", ""), ("1.1", ""), ("007", ""), ("1-1", "")]).0, "21_3_");
    assert_eq!(place(sheet, &[("A", "1.1"), ("x", "07"), ("y", "11.0")]).0, "1____");
    // The spreadsheet has made numbers of these ids, and the names confirm them.
    let saved = sheet.replace("1.10", "1.1").replace("007", "7");
    assert_eq!(place(&saved, &[("B", "1.10"), ("A", "1.1"), ("D", "007")]).0, "21_3_");
}

#[test]
fn a_group_column_serves_any_download_but_like_names_stay_apart() {
    let sheet = "Student,ID,Group,prefix-scan (7)\nA,1,Team 1.1,\nB,2,Team 11,\nC,3,Team 1.1,\nD,4,Red Team,\nE,5,Red Team,\n";
    assert_eq!(place(sheet, &[("Team 1.1", ""), ("redteam", "4")]).0, "1_122");
    let (column, notes) = place(sheet, &[("team11", "1")]);
    assert_eq!(column, "_____");
    assert_noted(&notes, "more than one group has this name");
}
