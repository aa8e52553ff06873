//! Blackboard's download and gradebook.

use jiff::civil::date;

use vklab_files::decode;

use crate::downloads::*;
use crate::matching::place;
use crate::sheets::{cells, fill, mark};

/// Makes a receipt that begins with `head`, and a shader.
fn attempt(who: &str, day: u8, head: &str, comment: &str) -> [(String, String); 2] {
    let prefix = format!("Lab_7_2026_tiling_{who}_attempt_2026-10-{day:02}-09-05-44");
    let receipt = format!(
        "{head}\r\nAssignment: Lab_7_2026 (tiling)\r\nDate Submitted: Thursday 9:05:44 AM\r\n\r\n\
         Submission Field:\r\nThere is no student submission text data for this assignment.\r\n\r\n\
         Comments:\r\n{comment}\r\n\r\nFiles:\r\n\tOriginal filename: tiled.comp\r\n"
    );
    [(format!("{prefix}.txt"), receipt), (format!("{prefix}_tiled.comp"), day.to_string())]
}

const NONE: &str = "There are no student comments for this assignment.";

#[test]
fn the_receipt_names_the_student_and_the_newest_attempt_counts() {
    let files = [
        attempt("s_alpha", 9, "Name: Stüdent (Al) Alpha (s_alpha)", NONE),
        attempt("s_alpha", 10, "Name: Stüdent (Al) Alpha (s_alpha)", NONE),
        attempt("s_007", 3, "Naam: Student Beta (s_007)", "Name: Stüdent Alpha (s_alpha)"),
    ];
    let class = class(&files.concat());
    assert_eq!(class.system.name(), "Blackboard");
    assert_eq!(summary(&class), ["Student Beta|s_007|3", "Stüdent (Al) Alpha|s_alpha|10"]);
    assert_eq!(class.notes, [""; 0]);
    let [beta, alpha] = &class.students[..] else { unreachable!() };
    assert_noted(&beta.handed_in.notes, "has text that the student typed");
    let note = "the newest attempt is of 2026-10-10-09-05-44; earlier: 2026-10-09-09-05-44";
    assert_eq!(alpha.handed_in.notes, [note]);
    assert_eq!(alpha.submitted.unwrap().time, date(2026, 10, 10).at(9, 5, 44, 0));
    assert!(alpha.handed_in.attachments.is_empty());
}

#[test]
fn without_receipts_the_shared_title_tells_the_logins() {
    let shaders = ["a_kim", "b_kim"].map(|who| attempt(who, 1, "", "")[1].clone());
    assert_eq!(summary(&class(&shaders)), ["a_kim|a_kim|1", "b_kim|b_kim|1"]);
    let only_a_receipt = &attempt("a_kim", 1, "Name: A Kim (a_kim)", NONE)[..1];
    assert_eq!(summary(&class(only_a_receipt)), ["A Kim|a_kim|(none)"]);
}

#[test]
fn a_groups_receipt_gives_each_member_that_it_names_a_row() {
    let members = ["A|a|1", "B|b|1"];
    let cases: [(&str, &[&str]); 5] = [
        ("Name: A (a)\nName: B (b)", &members),
        ("Name: Team 1\nGroup Members: A (a), B (b)", &members),
        ("Group: Team 1\nSubmitted by: B (b)\nMembers:\n\tA (a)\n\tB (b)", &members),
        ("Name: Team 1", &["Team 1|Team 1|1"]),
        ("Name: A (a)", &["Team 1 - A|Team 1|1"]),
    ];
    for (head, expected) in cases {
        assert_eq!(summary(&class(&attempt("Team 1", 1, head, NONE))), expected, "{head}");
    }
    let sheet = "Last Name,Username,Group [Total Pts: 0 Text] |1,prefix-scan [Total Pts: 100] |2\n\
                 A,a,Team 1,\nB,b,Team 2,\nC,c,Team 1,\n";
    for name in ["Team 1", "Team 1 - A"] {
        assert_eq!(place(sheet, &[(name, "Team 1")]).0, "1_1");
    }
}

#[test]
fn the_gradebook_is_matched_by_username_and_scaled() {
    let sheet = |total: &str, first: &str, second: &str| {
        format!(
            "\u{feff}\"Last Name\"\t\"First Name\"\t\"Username\"\t\"Student ID\"\t\
             \"Prefix Scan Total [Total Pts: up to 1,499 Score] |1\"\t\"Lab 7: Prefix Scan [Total Pts: {total}] |2\"\n\
             \"Twin\"\t\"Student\"\t\"s.twin\"\t\"\"\t\"3.50\"\t\"{first}\"\n\
             \"Twin\"\t\"Student\"\t\"stwin\"\t\"\"\t\"\"\t\"{second}\"\n"
        )
    };
    let marks = [mark("Student Twin", "stwin", 100.0), mark("Student Twin", "s.twin", 87.5)];
    let saved: [fn(String) -> Vec<u8>; 2] = [
        |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| text.replace('\t', ",").into(),
    ];
    for save in saved {
        for (total, first, second) in [("10", "8.75", "10"), ("1,000 SCORE", "875", "1000")] {
            let filled = fill(save(sheet(total, "Needs Grading", "")), None, &marks).unwrap();
            let expected = save(sheet(total, first, second));
            assert_eq!(cells(decode(&filled.bytes)), cells(decode(&expected)));
            assert_eq!(filled.notes.len(), 1, "{:?}", filled.notes);
        }
    }
    for total in ["10 Letter", "10 Percentage", "1 Complete/Incomplete", "0 Score"] {
        assert!(fill(sheet(total, "", ""), None, &marks).unwrap_err().contains("--out-of"));
    }
}
