//! Gradebooks as spreadsheets save them, and which column is filled in.

use vklab_files::Decoded;
use vklab_roster::{FillOptions, FilledGradebook, StudentScore, fill_gradebook};

use crate::downloads::{assert_noted, folder};

/// `|` is the separator, `~` the decimal mark, and `<a>` and `<b>` are the cells to fill in.
const CANVAS: &str = "\
Student|ID|SIS User ID|SIS Login ID|Section|Quiz (70)|Lab 7: Prefix Scan (71)|Prefix Scan Final Score
|||||Manual Posting|Manual Posting|
    Points Possible|||||10~00|100~00|(read only)
\"Alpha, Stüdent\"|11|0101|alpha|\"Two \"\"A\"\"\nlines\"| 7~50 |<a>|=1+1
\"Beta, Student\"|12|0102|beta|B|\"\"|<b>|
\"Student, Test\"|19||0123456789012345678901234567890123456789|B|||
";

const MOODLE: &str = "\
Identifier,\"Full name\",\"Email address\",Status,Grade,\"Maximum Grade\",\"Last modified (grade)\"
\"Participant 11\",\"Stüdent Alpha\",alpha@example.org,Submitted,<a>,100.00,-
\"Participant 12\",\"Student Beta\",beta@example.org,Submitted,<b>,100.00,-
";

pub fn mark(name: &str, id: &str, score: f64) -> StudentScore {
    StudentScore { name: name.into(), id: id.into(), is_typed: false, score: Some(score) }
}

pub fn fill(
    bytes: impl AsRef<[u8]>,
    column: Option<&str>,
    marks: &[StudentScore],
) -> Result<FilledGradebook, String> {
    fill_out_of(bytes, column, None, marks)
}

pub fn fill_out_of(
    bytes: impl AsRef<[u8]>,
    column: Option<&str>,
    out_of: Option<f64>,
    marks: &[StudentScore],
) -> Result<FilledGradebook, String> {
    let root = folder(&[("sheet.csv", bytes)]);
    let options = FillOptions { column, assignment: "prefix-scan", max_score: 100.0, out_of };
    let filled = fill_gradebook(&root.path().join("sheet.csv"), &options, marks);
    filled.map_err(|error| error.to_string())
}

fn marks() -> [StudentScore; 2] {
    [mark("Stüdent Alpha", "11", 87.5), mark("Student Beta", "12", 100.0)]
}

fn canvas() -> String {
    CANVAS.replace('|', ",").replace('~', ".")
}

fn with(sheet: &str, a: &str, b: &str) -> String {
    sheet.replace("<a>", a).replace("<b>", b)
}

/// Reads a sheet, to compare it with one that has other quotes or empty lines.
pub fn cells(sheet: impl AsRef<[u8]>) -> Vec<csv::ByteRecord> {
    let sheet = sheet.as_ref();
    let separator = b";\t".iter().copied().find(|byte| sheet.contains(byte)).unwrap_or(b',');
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false).flexible(true);
    builder.from_reader(sheet).into_byte_records().map(Result::unwrap).collect()
}

#[track_caller]
fn assert_filled(sheet: &str, a: &str) -> FilledGradebook {
    let filled = fill_out_of(with(sheet, "", ""), None, Some(100.0), &marks()).unwrap();
    assert_eq!(cells(&filled.bytes), cells(with(sheet, a, "100")));
    filled
}

#[test]
fn only_the_grades_change_however_the_sheet_was_saved() {
    let encodings: [fn(&str) -> Vec<u8>; 5] = [
        |text| text.into(),
        |text| format!("\u{feff}{text}").into(),
        |text| text.chars().map(|c| u8::try_from(c).unwrap()).collect(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    let dialects = [(",", "."), (";", ","), (";", "."), ("\t", ","), ("\t", ".")];
    for (encode, (separator, point)) in encodings.iter().flat_map(|e| dialects.map(|d| (e, d))) {
        for end in ["\n", "\r\n", "\r"] {
            let sheet = CANVAS.replace('|', separator).replace('~', point).replace('\n', end);
            let filled = fill(encode(&with(&sheet, "", "")), None, &marks()).unwrap();
            let text = Decoded::new(&filled.bytes).text;
            assert_eq!(cells(&*text), cells(with(&sheet, &format!("87{point}5"), "100")));
            assert_eq!(filled.bytes, encode(&text));
            assert_eq!(text.contains("\r\n"), end == "\r\n");
            assert_eq!((filled.column.as_str(), filled.notes), ("Lab 7: Prefix Scan (71)", vec![]));
        }
    }
}

#[test]
fn a_name_in_windows_1252_is_matched_and_written_back() {
    let sheet = b"Student;ID;prefix-scan\r\nJos\xe9 \x8aimek;;\r\n";
    let filled = fill_out_of(sheet, None, Some(100.0), &[mark("José Šimek", "", 7.5)]).unwrap();
    assert_eq!(filled.bytes, b"Student;ID;prefix-scan\r\nJos\xe9 \x8aimek;;7,5\r\n");
}

#[test]
fn titles_rows_of_empty_cells_and_short_rows_are_kept() {
    assert_filled(&format!("sep=,\nWeek 7,,\n\n{}\n,,\n", canvas()), "87.5");
    assert_filled(&format!("Grades for week 7\n\n{}", MOODLE.trim_end()), "87.5");
    let short = "Student,ID,Section,prefix-scan\nAlpha,11";
    let short = fill_out_of(short, None, Some(100.0), &marks()).unwrap();
    assert_eq!(short.bytes, b"Student,ID,Section,prefix-scan\nAlpha,11,,87.5\n");
}

#[test]
fn a_decimal_comma_is_quoted_or_inferred_where_needed() {
    assert_filled(&MOODLE.replace("100.00", "\"100,00\""), "\"87,5\"");
    assert_filled(&MOODLE.replace(',', ";").replace("100.00", "100"), "87,5");
}

#[test]
fn a_moodle_worksheet_is_read_in_any_language() {
    assert_eq!(assert_filled(MOODLE, "87.5").notes, [""; 0]);
    let german = "ID;Vollständiger Name;Matrikelnummer;Status;Bewertung;Bestwertung;Zuletzt geändert\n\
                  Teilnehmer/in11;Stüdent Alpha;501;Abgegeben;<a>;100,00;-\n\
                  Teilnehmer/in12;Student Beta;502;Abgegeben;<b>;100,00;-\n";
    assert_eq!(assert_filled(german, "87,5").column, "Bewertung");
    let all_full = fill(with(german, "100,00", "100,00"), None, &marks()).unwrap();
    assert_eq!(all_full.bytes, with(german, "87,5", "100,00").as_bytes());
    let japanese = "ID,ステータス,評点,最大評点,最終更新日時\n参加者11,済,<a>,100.00,-\n参加者12,済,<b>,100.00,-\n";
    assert_eq!(assert_filled(japanese, "87.5").column, "評点");
}

#[test]
fn other_exports_are_filled_in_too() {
    let moodle = "First name,Last name,ID number,Email address,Assignment: Prefix scan (Real)\n\
                  Stüdent,Alpha,501,alpha@example.org,<a>\nStudent,Beta,502,beta@example.org,<b>\n";
    assert_filled(moodle, "87.5");
    assert_filled("LastName,FirstName,ID,prefix-scan (7)\nAlpha,A,11,<a>\nBeta,B,12,<b>\n", "87.5");
}

#[test]
fn a_column_is_named_or_matched_but_never_guessed() {
    let sheet = with(&canvas(), "", "");
    for name in ["Quiz (70)", "quiz"] {
        let filled = fill(&sheet, Some(name), &marks()).unwrap();
        assert_eq!(filled.column, "Quiz (70)");
        assert_noted(&filled.notes, "scaled to the column's maximum of 10");
    }
    let listed = "name one of these with --column: `Quiz (70)`, `Lab 7: Prefix Scan (71)`";
    for name in ["Exam", "ID", "Prefix Scan Final Score"] {
        let message = fill(&sheet, Some(name), &marks()).unwrap_err();
        assert!(message.ends_with(&format!("no column is called `{name}`; {listed}")), "{message}");
    }
    let none = fill(sheet.replace("Prefix Scan (", "Sort ("), None, &marks()).unwrap_err();
    assert!(none.contains("no column matches the lab `prefix-scan`; name one of these"), "{none}");
    let two = fill(sheet.replace("Quiz", "Prefix scan quiz"), None, &marks()).unwrap_err();
    assert!(two.contains("more than one column matches"), "{two}");
}

#[test]
fn what_was_there_is_noted_when_it_is_replaced_and_stays_during_review() {
    let unresolved = StudentScore { score: None, ..marks()[1].clone() };
    let marks = [mark("Stüdent Alpha", "11", 200.0 / 3.0), unresolved];
    let filled = fill(with(&canvas(), "\"50.00\"", "60"), None, &marks).unwrap();
    assert_eq!(cells(&filled.bytes), cells(with(&canvas(), "66.67", "60")));
    let expected = [
        "replaced 50.00 with 66.67 for Alpha, Stüdent",
        "kept 60 for Beta, Student, who needs review",
    ];
    assert_eq!(filled.notes, expected);

    let kept = with(&canvas(), "66.670", "EX");
    let filled = fill(&kept, None, &marks).unwrap();
    assert_eq!(cells(&filled.bytes), cells(&kept));
    assert_eq!(filled.notes, ["Beta, Student is excused (EX); the row is unchanged"]);
}

#[test]
fn what_is_no_gradebook_is_an_error() {
    let cases = [
        ("", "expected a Canvas gradebook export"),
        ("student,score\na,1\n", "expected a Canvas gradebook export"),
        (
            "I\0D\0",
            "sheet.csv:1: a NUL character (U+0000); if this is a text file, save it as UTF-8",
        ),
        ("Student,ID,prefix-scan\r\n\r\nA,11,\r\n\"B,12,", "sheet.csv:4: a quote is never closed"),
        ("PK\x03\x04", "save the sheet as CSV"),
        ("Student,ID,prefix-scan\nA,11,\n\"B,12,\n", "sheet.csv:3: a quote is never closed"),
        ("Student,ID,prefix-scan\nAlpha, A,11,\n", "sheet.csv:2: this row has more cells"),
    ];
    for (sheet, expected) in cases {
        let message = fill(sheet, None, &marks()).unwrap_err();
        assert!(message.contains(expected), "{message}");
    }
    let mixed = fill(b"\xef\xbb\xbfStudent,ID,prefix-scan\nJos\xe9,11,\n", None, &marks());
    assert!(mixed.unwrap_err().ends_with("save the sheet again as CSV"));
    assert!(fill(MOODLE, None, &[mark("", "11", f64::NAN)]).unwrap_err().ends_with("is NaN"));
}

#[test]
fn scores_are_scaled_to_the_columns_maximum() {
    let cases = [
        (canvas().replace("100.00", "10.00"), "8.75", "10"),
        (canvas().replace("100.00", "\"1,000.00\""), "875", "1000"),
        (CANVAS.replace("100~00", "2~50").replace('|', ";").replace('~', ","), "2,19", "2,5"),
        (MOODLE.replace("100.00", "20.00"), "17.5", "20"),
    ];
    for (sheet, a, b) in cases {
        let filled = fill(with(&sheet, "", ""), None, &marks()).unwrap();
        assert_eq!(cells(&filled.bytes), cells(with(&sheet, a, b)));
    }
    let bonus = fill(with(MOODLE, "", ""), None, &[mark("Student Beta", "12", 105.0)]).unwrap();
    assert_noted(&bonus.notes, "105 for Student Beta (Participant 12) is above the maximum");
}

#[test]
fn a_maximum_is_asked_for_and_never_guessed() {
    let sheets = [
        "Student,ID,prefix-scan (7)\nAlpha,11,<a>\nBeta,12,<b>\n".into(),
        canvas().replace("100.00", ""),
        canvas().replace("100.00", "0.00"),
        MOODLE.replace("Maximum Grade", "Scale").replace("100.00", "\"Fail\nPass\""),
    ];
    for sheet in sheets {
        let message = fill(with(&sheet, "", ""), None, &marks()).unwrap_err();
        assert!(message.ends_with("with --out-of POINTS"), "{message}");
        let filled = fill_out_of(with(&sheet, "", ""), None, Some(8.0), &marks()).unwrap();
        assert_eq!(cells(&filled.bytes), cells(with(&sheet, "7", "8")));
    }
    for (out_of, expected) in [(10.0, "is out of 100"), (0.0, "above 0"), (f64::NAN, "above 0")] {
        let message = fill_out_of(canvas(), None, Some(out_of), &marks()).unwrap_err();
        assert!(message.contains(expected), "{message}");
    }
}
