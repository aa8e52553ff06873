//! Plain folders, Canvas and Moodle.

use std::collections::BTreeSet;

use vklab_roster::{Class, TakenFile, read_class};

use crate::downloads::*;

fn keys(class: &Class) -> Vec<&str> {
    class.students.iter().map(|student| student.key.as_str()).collect()
}

#[test]
fn each_folder_is_a_student_even_an_empty_one() {
    let class = class(&[
        ("student-b/lab/src/tiled.comp", "b"),
        ("student-a/tiled.comp", "a"),
        ("student-c/", ""),
        ("tiled.comp", "the starter"),
        ("notes_2030_01_draft.txt", ""),
        ("__MACOSX/student-a/._tiled.comp", ""),
        (".DS_Store", ""),
    ]);
    assert_eq!(class.system.name(), "folders");
    assert_eq!(summary(&class), ["student-a||a", "student-b||b", "student-c||(none)"]);
    assert_eq!(keys(&class), ["student-a", "student-b", "student-c"]);
    assert_eq!(class.students[2].handed_in.missing, ["tiled.comp"]);
    let taken =
        [TakenFile { name: "tiled.comp".into(), origin: "student-b/lab/src/tiled.comp".into() }];
    assert_eq!(class.students[1].handed_in.taken, taken);
    let ignored = |name| format!("ignored `{name}`: it belongs to no student");
    assert_eq!(class.notes, ["notes_2030_01_draft.txt", "tiled.comp"].map(ignored));
}

#[test]
fn a_zip_for_each_student_is_a_class() {
    let work = |text| zip(&[("tiled.comp", text)]);
    let class = class(&[("student-a.zip", work("a")), ("student-b.ZIP", work("b"))]);
    assert_eq!(summary(&class), ["student-a||a", "student-b||b"]);
}

#[test]
fn a_class_of_one_is_not_taken_for_an_outer_folder() {
    for path in ["student-a/tiled.comp", "student-a/lab/tiled.comp"] {
        let class = class(&[(path, "a"), ("student-a/plots/1.png", "")]);
        assert_eq!(summary(&class), ["student-a||a"]);
        assert_eq!(class.notes.concat().contains("as one student"), path.contains("lab"));
    }
}

#[test]
fn canvas_names_give_the_student_and_the_late_mark() {
    let class = class(&[
        ("alphastudent_11_900_tiled.comp", "a"),
        ("alphastudent_11_901_params.yaml", "tile: 8"),
        ("alphastudent_15_907_tiled.comp", "a namesake"),
        ("beta_stüdent_LATE_12_902_Tiled-1.comp", "b"),
        ("deltastudent_14_text.html", ""),
        ("gammastudent_13_903_LATE_11_999_tiled.comp", "c"),
        ("rubric.pdf", ""),
    ]);
    assert_eq!(class.system.name(), "Canvas");
    let expected = [
        "alphastudent|11|a",
        "alphastudent|15|a namesake",
        "beta_stüdent|12|b|late",
        "deltastudent|14|(none)",
        "gammastudent|13|c",
    ];
    assert_eq!(summary(&class), expected);
    assert_eq!(keys(&class)[..3], ["alphastudent-11", "alphastudent-15", "beta-stüdent-12"]);
    assert_eq!(text(&class.students[0].handed_in, "params.yaml"), "tile: 8");
    assert_eq!([0, 3].map(|at| class.students[at].attempt), [Some(901), None]);
    assert_eq!(class.notes, ["ignored `rubric.pdf`: it belongs to no student"]);
}

#[test]
fn the_newest_canvas_upload_wins() {
    let newest = [
        "tiled.comp",
        "tiled-2.comp",
        "tiled-0b9c7a52-1f3e-4d6a-9c1b-2e5f8a7d4c30.comp",
        "tiled.comp-1.txt",
    ];
    for name in newest {
        let newest = format!("student_11_1000_{name}");
        let class = class(&[("student_11_999_tiled-1.comp", "old"), (&newest, "new")]);
        assert_eq!(summary(&class), ["student|11|new"]);
        assert_noted(&class.students[0].handed_in.notes, "not `student_11_999_tiled-1.comp`");
    }
    let class = class(&[
        ("student_11_1_tiled.comp", b"old".to_vec()),
        ("student_11_2_lab-1.zip", zip(&[("lab/tiled.comp", "new")])),
    ]);
    assert_eq!(summary(&class), ["student|11|new"]);
    assert_eq!(
        class.students[0].handed_in.taken[0].origin,
        "student_11_2_lab-1.zip/lab/tiled.comp"
    );
}

#[test]
fn a_header_that_canvas_renamed_is_found_under_its_own_name() {
    let class = class(&[
        ("student_11_1_tile.glsl", "old"),
        ("student_11_2_tile-1.glsl", "new"),
        ("student_11_3_tiled-1.comp", "#include \"tile.glsl\""),
    ]);
    assert_eq!(text(&class.students[0].handed_in, "tile.glsl"), "new");
}

#[test]
fn anonymous_ids_cannot_pass_for_users() {
    let files = [("anon_aB3dE_7_tiled.comp", "a"), ("LATE_anon_12345_8_tiled.comp", "b")];
    let expected = ["anon_12345|anon_12345|b|late", "anon_aB3dE|anon_aB3dE|a"];
    assert_eq!(summary(&class(&files)), expected);
    let files = [("Participant_7_assignsubmission_file/tiled.comp", "a")];
    assert_eq!(summary(&class(&files)), ["Participant|7|a"]);
}

#[test]
fn moodle_downloads_may_have_folders_or_not() {
    for joint in ["/", "_/", "_"] {
        let class = class(&[
            (format!("Student Å_21_assignsubmission_file{joint}tiled.comp"), "a"),
            (format!("Student Å_21_assignsubmission_onlinetext{joint}onlinetext.html"), ""),
            (format!("Student Å_22_assignsubmission_file{joint}my_try_2.comp"), "a namesake"),
            (format!("Default group_assignsubmission_file{joint}tiled.comp"), "group"),
        ]);
        assert_eq!(class.system.name(), "Moodle");
        let expected = ["Default group||group", "Student Å|21|a", "Student Å|22|a namesake"];
        assert_eq!(summary(&class), expected);
    }
}

#[test]
fn a_name_that_begins_with_a_dot_is_not_hidden() {
    let files = [(". Mononym_5_assignsubmission_file/tiled.comp", "a")];
    assert_eq!(summary(&class(&files)), [". Mononym|5|a"]);
}

#[test]
fn any_download_may_be_in_an_outer_folder_or_zip() {
    let metadata = "submission_1:\n  :submitters:\n  - :name: a\n";
    let downloads = [
        ("folders", [("a/tiled.comp", "a"), ("b/tiled.comp", "b")]),
        ("Canvas", [("a_1_2_tiled.comp", "a"), ("b_3_4_tiled.comp", "b")]),
        ("Moodle", [("a_1_assignsubmission_file/tiled.comp", "a"), ("list.txt", "")]),
        ("Gradescope", [("submission_1/tiled.comp", "a"), ("submission_metadata.yml", metadata)]),
    ];
    for (system, files) in downloads {
        let expected = (system, summary(&class(&files)));
        let mut wrapped = files.map(|(name, text)| (format!("week 7/{name}"), text)).to_vec();
        wrapped.extend([("__MACOSX/week 7/._a".into(), ""), ("todo.txt".into(), "")]);
        let in_folder = class(&wrapped);
        assert_eq!((in_folder.system.name(), summary(&in_folder)), expected);
        assert_noted(&in_folder.notes, "ignored `todo.txt`");
        let in_zip = class(&[("submissions.zip", zip(&files))]);
        assert_eq!((in_zip.system.name(), summary(&in_zip)), expected);
    }
}

#[test]
fn a_student_cannot_pose_as_the_class() {
    let class = class(&[
        ("student-a/tiled.comp", "a"),
        ("student-b/victim_1_2_tiled.comp", "b"),
        ("student-b/submission_metadata.yml", "]"),
    ]);
    assert_eq!(summary(&class), ["student-a||a", "student-b||b"]);
}

#[test]
fn keys_are_distinct_safe_and_unmoved_by_newcomers() {
    let long = "学".repeat(80);
    let names = ["Student A", "Student+A", "=SUM(1)", "<script>", "-rf", "!!", "??", &long];
    let files = names.map(|name| (format!("{name}/tiled.comp"), ""));
    let whole = class(&files);
    assert_eq!(keys(&whole).into_iter().collect::<BTreeSet<_>>().len(), names.len());
    for student in &whole.students {
        let key = &student.key;
        assert!(key.len() < 100 && key.starts_with(char::is_alphanumeric), "{key}");
        assert!(key.chars().all(|c| c.is_alphanumeric() || c == '-'), "{key}");
        assert_eq!(keys(&class(&[(format!("{}/tiled.comp", student.name), "")])), [key]);
    }
    let cases = class(&[("a/tiled.comp", ""), ("A/tiled.comp", ""), ("a-2/tiled.comp", "")]);
    assert_eq!(keys(&cases), ["A", "a-2", "a-3"]);
}

#[test]
fn what_is_no_class_is_an_error_that_says_what_was_expected() {
    let cases: [(&[&str], &str, &str); 7] = [
        (&["tiled.comp"], "", "one student's work, since it holds `tiled.comp`"),
        (&["Tiled.comp.txt", "old/tiled.comp", "plots/"], "", "one student's work"),
        (&["src/tiled.comp", "build/"], "", "one student's work"),
        (&["lab/tiled.comp", "params.yaml"], "", "one student's work"),
        (&["notes.txt"], "", "found no student"),
        (&[], "", "found no student"),
        (&["class.zip"], "class.zip", "it is damaged, or is not a zip"),
    ];
    for (names, given, expected) in cases {
        let root = folder(&names.iter().map(|name| (name, "text")).collect::<Vec<_>>());
        let message = read_class(&root.path().join(given), &wanted()).unwrap_err().message;
        assert!(message.contains(expected), "{message}");
        assert!(message.contains("a folder for each student"), "{message}");
    }
}

#[test]
fn the_download_of_another_lab_is_pointed_out() {
    assert_noted(&class(&[("student_1_2_essay.pdf", "")]).notes, "is this the right download?");
}

#[test]
fn a_files_name_cannot_change_the_course_system() {
    for name in ["x_assignsubmission_file_tiled.comp", "x_attempt_2030-01-01-00-00-00_tiled.comp"] {
        let class = class(&[("a_1_2_tiled.comp", "a"), (&format!("b_3_4_{name}"), "b")]);
        assert_eq!(summary(&class), ["a|1|a", "b|3|b"]);
    }
}
