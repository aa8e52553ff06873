//! Gradescope's export and its metadata.

use vklab_roster::{Class, Submitted, read_class};

use crate::downloads::*;

fn entry(number: u32, submitters: &[(&str, &str)]) -> String {
    let submitter = |(name, sid): &(&str, &str)| format!("  - :name: {name}\n    :sid: {sid}\n");
    let submitters: String = submitters.iter().map(submitter).collect();
    format!(
        "submission_{number}:\n  :submitters:\n{submitters}  :created_at: 2030-01-01 10:00:00 Z\n"
    )
}

/// With the folders `submission_9` and `submission_10`, whose shaders are those numbers.
fn export(metadata: &str) -> Class {
    let class = class(&[
        ("submission_9/tiled.comp", "9"),
        ("submission_10/tiled.comp", "10"),
        ("submission_metadata.yml", metadata),
    ]);
    assert_eq!(class.system.name(), "Gradescope");
    class
}

#[test]
fn each_member_of_a_group_gets_a_row() {
    let group = entry(9, &[("Student A", "'007'"), ("Student B", "8")]);
    let class = export(&format!("---\n{group}{}", entry(10, &[("Student C", "")])));
    assert_eq!(summary(&class), ["Student A|007|9", "Student B|8|9", "Student C||10"]);
    assert_eq!(class.students[1].handed_in.notes, ["handed in by a group: Student A, Student B"]);
    assert_eq!(class.notes, [""; 0]);
}

#[test]
fn a_resubmission_keeps_the_key_and_the_newest_wins() {
    let student = [("Student A", "1")];
    let both = export(&(entry(9, &student) + &entry(10, &student)));
    assert_eq!(summary(&both), ["Student A|1|10"]);
    assert_noted(&both.notes, "took `submission_10`, and not `submission_9`");
    assert_eq!(export(&entry(9, &student)).students[0].key, both.students[0].key);
}

#[test]
fn namesakes_with_no_id_stay_two_students() {
    let nameless = [("Student A", "")];
    let class = export(&(entry(9, &nameless) + &entry(10, &nameless)));
    assert_eq!(class.students.len(), 2);
    assert_ne!(class.students[0].key, class.students[1].key);
}

#[test]
fn the_autograders_output_is_skipped() {
    // It is over every limit of the YAML loader, and has a forged entry in it.
    let output = format!(
        "  :results:\n    output: !binary |-\n      {}\n    log: 'x\n\n      submission_10:\n\n        \
         :submitters:\n\n'\n  :history:\n  - :submitters:\n    - :name: Former Partner\n",
        "[".repeat(2_000_000)
    );
    let metadata = entry(9, &[("Student A", "1")]) + &output + &entry(10, &[("Student B", "2")]);
    assert_eq!(summary(&export(&metadata)), ["Student A|1|9", "Student B|2|10"]);
}

#[test]
fn an_entry_without_a_submitter_or_a_folder_costs_no_other() {
    let metadata = entry(11, &[("Student A", "1")]) + &entry(9, &[("", "")]);
    let class = export(&metadata);
    assert_eq!(summary(&class), ["Student A|1|(none)", "submission_10||10", "submission_9||9"]);
    assert_noted(&class.students[0].handed_in.unreadable, "`submission_11` is not in the export");
    assert_noted(&class.notes, "does not list it");
    assert_noted(&class.notes, "submission_metadata.yml gives it no `:submitters:`");
}

#[test]
fn metadata_may_be_saved_again_in_another_style() {
    let plain = entry(9, &[("Student A", "1")]);
    let styles = [
        format!("\u{feff}{}", plain.replace('\n', "\r\n")),
        "submission_9:\n    submitters:\n        -   name: Student A\n            sid: 1\n".into(),
        r#"{"submission_9": {":submitters": [{":name": "Student A", ":sid": "1"}]}}"#.into(),
    ];
    for style in styles {
        assert_eq!(summary(&export(&style))[0], "Student A|1|9");
    }
}

#[test]
fn metadata_that_cannot_be_trusted_is_an_error() {
    let good = entry(1, &[("Student A", "1")]);
    let cases = [
        (entry(1, &[]), "it names no submitter"),
        (good.repeat(2), "`submission_1` is listed twice"),
        (good + &entry(2, &[("Student: B: C", "2")]), "at line 8"),
    ];
    for (metadata, expected) in cases {
        let root = folder(&[("submission_1/", ""), ("submission_metadata.yml", &metadata)]);
        let message = read_class(root.path(), &wanted()).unwrap_err().message;
        assert!(message.starts_with("submission_metadata.yml: "), "{message}");
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn the_time_the_number_and_the_id_are_as_written() {
    let times = [
        ("2030-01-01 10:00:00.000000000 -08:00", Some(-8)),
        ("&1 2030-01-01 10:00:00 Z", Some(0)),
        ("'2030-01-01T10:00:00+01:00'", Some(1)),
        ("2030-01-01 10:00:00", None),
    ];
    let with =
        |time| entry(9, &[("A", "1.10"), ("B", "007")]).replace("2030-01-01 10:00:00 Z", time);
    for (time, hours) in times {
        let class = export(&with(time));
        assert_eq!(summary(&class)[..2], ["A|1.10|9", "B|007|9"]);
        let time = jiff::civil::date(2030, 1, 1).at(10, 0, 0, 0);
        let submitted = Submitted { time, offset: hours.map(jiff::tz::offset) };
        assert_eq!(class.students[1].submitted, Some(submitted));
        assert_eq!(class.students[1].attempt, Some(9));
    }
    let student = export(&with("2030-02-30 10:00:00 Z")).students.remove(0);
    assert_eq!(student.submitted, None);
    assert_noted(&student.handed_in.notes, "in submission_metadata.yml is not a time");
}
