//! Brightspace's download and gradebook.

use jiff::civil::date;
use vklab_roster::{Student, Submitted};

use crate::downloads::*;
use crate::matching::place;
use crate::sheets::{fill, mark};

/// Reads one student, from each attempt's date, file and contents.
fn student(files: &[(&str, &str, &str)]) -> Student {
    let [folders, flat] = ["/", " - "].map(|joint| {
        let name = |date, file| format!("11-500 - Stüdent Alpha-Beta - {date}{joint}{file}");
        let mut files =
            Vec::from_iter(files.iter().map(|(date, file, text)| (name(date, file), *text)));
        files.push(("index.html".into(), ""));
        let mut class = class(&files);
        assert_eq!((class.system.name(), class.students.len()), ("Brightspace", 1));
        assert_eq!(class.notes, [""; 0]);
        class.students.remove(0)
    });
    assert_eq!(folders.handed_in.files, flat.handed_in.files);
    assert_eq!((folders.name.as_str(), folders.id.as_str()), ("Stüdent Alpha-Beta", "11"));
    folders
}

#[test]
fn the_newest_attempt_counts() {
    let dates = [
        "Sep 30, 2026 1159 PM",
        "Oct 1, 2026 1205 AM",
        "Oct 1, 2026 905 AM",
        "Oct 1, 2026 1005 AM",
        "Oct 1, 2026 1205 PM",
        "Oct 1, 2026 105\u{202f}PM",
        "2 October, 2026 9_05 a.m.",
        "10 Oct 2026 2105",
        "Dec 1, 2026 905 AM",
        "Apr 1, 2027 905 AM",
    ];
    for pair in dates.windows(2) {
        let both = student(&[(pair[0], "tiled.comp", "old"), (pair[1], "tiled.comp", "new")]);
        assert_eq!(text(&both.handed_in, "tiled.comp"), "new", "{pair:?}");
        assert_noted(&both.handed_in.notes, &format!("earlier: {}", pair[0]));
        let first = student(&[(pair[0], "tiled.comp", "old")]);
        assert!(first.attempt < both.attempt && first.key == both.key);
    }
    let time = date(2026, 10, 1).at(0, 5, 0, 0);
    let submitted = student(&[(dates[1], "tiled.comp", "")]).submitted;
    assert_eq!(submitted, Some(Submitted { time, offset: None }));
}

#[test]
fn an_earlier_attempt_gives_only_what_the_work_lacks() {
    let [old, new] = ["Oct 1, 2026 905 AM", "Oct 2, 2026 905 AM"];
    let first =
        [(old, "tiled.comp", "old"), (old, "params.yaml", "old"), (old, "report.pdf", "old")];
    let after = |file, text| student(&[&first[..], &[(new, file, text)]].concat()).handed_in;

    let renamed = after("mine.comp", "new");
    assert_eq!(["tiled.comp", "params.yaml"].map(|name| text(&renamed, name)), ["new", "(none)"]);
    assert_noted(&renamed.notes, "params.yaml`: a newer attempt is complete");
    assert_eq!(Vec::from_iter(renamed.attachments.paths()), ["params.yaml", "report.pdf"]);

    let report = after("report.pdf", "new");
    assert_eq!(["tiled.comp", "params.yaml"].map(|name| text(&report, name)), ["old", "old"]);
    assert_noted(&report.notes, "the newest attempt has no tiled.comp");
    assert_eq!(report.unreadable, [""; 0]);

    assert_noted(&after("lab.7z", "").unreadable, "lab.7z` may hold the work");
    let header = student(&[(old, "a.h", "old"), (new, "tiled.comp", "#include \"a.h\"")]);
    assert_eq!(text(&header.handed_in, "a.h"), "old");
}

#[test]
fn a_date_that_cannot_be_read_leaves_the_order_to_a_person() {
    let attempts = [("1 août 2026 905", "tiled.comp", ""), ("2 août 2026 905", "tiled.comp", "")];
    assert_eq!(student(&attempts[..1]).handed_in.unreadable, [""; 0]);
    assert_noted(&student(&attempts).handed_in.unreadable, "the newest attempt is unknown");
}

#[test]
fn a_group_keeps_its_key_whoever_hands_in() {
    let files = [
        ("7-500 - Team 1 - Student Alpha - Oct 1, 2026 905 AM/tiled.comp", "old"),
        ("7-500 - Team 1 - Student Beta - Oct 2, 2026 905 AM/tiled.comp", "new"),
    ];
    assert_eq!(summary(&class(&files)), ["Team 1 - Student Beta|7|new"]);
    assert_eq!(class(&files).students[0].key, class(&files[..1]).students[0].key);
}

const SHEET: &str = "\
OrgDefinedId,Username,Last Name,First Name,Pairs,Projects,Prefix Scan Points Grade <Numeric MaxPoints:100>
#007,#alpha,Alpha,Student,Team 1,Team 1,
#7,#s_beta,Beta,Student,Team 1,Team 2,
#8,#twin1,Twin,Student,Team 2,Team 1,
#9,#twin2,Twin,Student,Team 3,Team 3,
";

#[test]
fn a_row_is_found_by_name_or_by_the_login_before_it() {
    let who = [("twin2 Student Twin", "7"), ("s_beta_Beta_Student", "8"), ("Student Alpha", "9")];
    assert_eq!(place(SHEET, &who).0, "32_1");
    assert_eq!(place(SHEET, &[("Student Twin", "11"), ("007 - Student Alpha", "12")]).0, "2___");
    assert_eq!(place(SHEET, &[("alpha Student Beta", "11")]).0, "____");
    let nameless = "Username,prefix-scan Points Grade\n#alpha,\n#student,\n";
    assert_eq!(place(nameless, &[("alpha Student Alpha", "11"), ("Student Beta", "12")]).0, "1_");
}

#[test]
fn a_group_reaches_the_members_that_the_sheet_identifies() {
    let cases = [
        ("Team 1 - Student Beta", "11__"),
        ("Team 3", "___1"),
        ("Team 9 - Student Beta", "_1__"),
        // Two categories have a group of this name.
        ("Team 1 - Student Alpha", "____"),
        ("Team 3 - Student Alpha", "____"),
    ];
    for (name, expected) in cases {
        assert_eq!(place(SHEET, &[(name, "7")]).0, expected, "{name}");
    }
}

#[test]
fn the_header_gives_the_maximum_and_the_last_column_stays() {
    let sheet = |kind: &str, grade: &str| {
        format!(
            "OrgDefinedId,Last Name,First Name,Lab 7 Prefix Scan Points Grade <{kind}>,\
             Prefix Scan Subtotal Numerator,End-of-Line Indicator\r\n#007,Alpha,Student,{grade},,#\r\n"
        )
    };
    let marks = [mark("Student Alpha", "11", 50.0)];
    let numeric = "Numeric MaxPoints:12.5 Weight:10 Category:Labs";
    let filled = fill(sheet(numeric, ""), None, &marks).unwrap();
    assert_eq!(filled.bytes, sheet(numeric, "6.25").as_bytes());
    for kind in ["PassFail MaxPoints:10", "Numeric MaxPoints:0"] {
        assert!(fill(sheet(kind, ""), None, &marks).unwrap_err().contains("--out-of"));
    }
}
