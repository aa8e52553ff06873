//! Tests `marks.csv`, as vklab writes it and as spreadsheets save it.

use crate::sandbox::Sandbox;
use crate::scale_lab::{RIGHT, WASTEFUL};

const HEADER: &str = "student,id,page,work,Why (0 to 5),Why: comment";

fn graded() -> Sandbox {
    let sandbox = Sandbox::with_class(&[("ann", RIGHT), ("bob", RIGHT)]).with_question();
    sandbox.grade("class").exits(0).says("settle them in marks.csv");
    sandbox
}

/// Writes the marks of ann and bob. Each entry is the text of a row's last two cells.
fn mark(sandbox: &Sandbox, entries: [&str; 2]) {
    let rows = ["ann", "bob"]
        .iter()
        .zip(entries)
        .map(|(key, entry)| format!("{key},,manual/{key}.html,{},{entry}\n", sandbox.work_of(key)));
    sandbox.write("out/marks.csv", format!("{HEADER}\n{}", String::from_iter(rows)));
}

#[test]
fn a_sheet_is_read_as_a_spreadsheet_saves_it_and_keeps_its_entries() {
    let sandbox = Sandbox::with_class(&[]).with_question();
    let time = "2026-10-01 12:00:00.000000000 Z";
    sandbox.export("first", 100, &[["Zoë", "007", time, RIGHT], ["李", "", time, RIGHT]]);
    sandbox.grade("first").exits(0);
    let [zoe, li] = ["zoë-007", "李"].map(|key| sandbox.work_of(key));
    assert_eq!(
        sandbox.text("out/marks.csv"),
        format!(
            "\u{feff}{HEADER}\nZoë,007,manual/zoë-007.html,{zoe},,\n李,,manual/李.html,{li},,\n"
        )
    );

    // Windows-1252 has a byte for `ë` and none for `李`. One row has only its id to go by.
    let saved = format!(
        "Lab 2;;;;;;\r\nTA;Student;ID;page;work;Why (0 to 5);Why: comment\r\n\
         me;?;;manual/?.html;{li};5;\r\nyou;Zoe;7;;;3,5;\"Café; then\nmore\"\r\n;;;;;;\r\n"
    );
    sandbox.write("out/marks.csv", Vec::from_iter(saved.chars().map(|c| c as u8)));
    sandbox.export("second", 200, &[["Amy", "8", time, RIGHT]]);
    sandbox.grade("second").exits(0);
    assert_eq!(sandbox.scores(), "Amy ?, Zoë 13.5, 李 15");
    assert!(sandbox.text("out/feedback/zoë-007.txt").contains("Café; then"));
    let rewritten = format!(
        "\u{feff}Lab 2;;;;;;\nTA;Student;ID;page;work;Why (0 to 5);Why: comment\n\
         me;?;;manual/?.html;{li};5;\nyou;Zoe;7;;{zoe};3,5;\"Café; then\nmore\"\n\
         ;Amy;8;manual/amy-8.html;{};;\n",
        sandbox.work_of("amy-8")
    );
    assert_eq!(sandbox.text("out/marks.csv"), rewritten);
}

#[test]
fn a_mark_belongs_to_its_work_and_outlasts_its_row() {
    let sandbox = graded();
    mark(&sandbox, ["4,Good.", "2,Thin."]);
    sandbox.write("class/ann/report.pdf", "new");
    sandbox
        .grade("class")
        .exits(0)
        .says(&format!("put {} in the row's `work` cell", sandbox.work_of("ann")));
    assert_eq!(sandbox.scores(), "ann ?, bob 12");

    let sheet = sandbox.text("out/marks.csv");
    std::fs::remove_file(sandbox.path("out/marks.csv")).unwrap();
    sandbox.grade("class").exits(0);
    assert_eq!(sandbox.text("out/marks.csv"), sheet);
    assert_eq!(sandbox.scores(), "ann ?, bob 12");

    mark(&sandbox, ["4,Good.", ",Thin."]);
    sandbox.grade("class").exits(0);
    assert_eq!(sandbox.scores(), "ann 14, bob ?");
}

#[test]
fn a_mistake_or_a_clash_names_its_line_and_changes_nothing() {
    let sandbox = graded();
    sandbox
        .write("out/overrides.yaml", "- {student: ann, criterion: Why, points: 4, reason: Good.}");
    sandbox.hand_in("cy", WASTEFUL);
    let mistakes = [
        (
            ["3,", ","],
            "marks.csv:2: `Why` of ann: this has 3, and overrides.yaml has 4; delete one",
        ),
        (["4,", "6,"], "marks.csv:3: `Why` of bob: expected 0 to 5, found `6`"),
        (["4,", "04-May,"], "marks.csv:3: `Why` of bob: expected 0 to 5"),
        (["4,", "3,5"], "marks.csv:3: `Why` of bob: `3,5` is two cells"),
        (["4,", "3,5,Good."], "marks.csv:3: this row has more cells than the header"),
        (["4,", "3,\nbob,,,,2,"], "marks.csv:4: line 3 has marks for bob too"),
        (["4,", "3,\nbib,,,,2,"], "marks.csv:4: this row has marks, and `bib` is not"),
        (["4,", ",\nann,,manual/bob.html,,2,"], "marks.csv:4: this row names ann, but"),
    ];
    for (entries, complaint) in mistakes {
        mark(&sandbox, entries);
        sandbox.refuses("class", complaint);
    }
    sandbox.write("out/marks.csv", "student,quiz\nann,3\n");
    sandbox.refuses("class", "marks.csv:1: this is not vklab's sheet");
    mark(&sandbox, ["4,", "3,"]);
    sandbox.grade("class").exits(0);
    assert_eq!(sandbox.scores(), "ann 14, bob 13, cy ?");
}

#[test]
fn marks_are_not_read_out_of_another_maximum() {
    let sandbox = graded();
    mark(&sandbox, ["4,", "3,"]);
    sandbox.edit_lab("experiment.yaml", "points: 5, manual", "points: 20, manual");
    sandbox.refuses("class", "marks.csv:1: these marks are out of 5, and the rubric now has 20");
    let sheet = sandbox.text("out/marks.csv").replace("to 5", "to 20").replace(",4,", ",16,");
    sandbox.write("out/marks.csv", sheet);
    sandbox.grade("class").exits(0);
    assert_eq!(sandbox.scores(), "ann 26, bob 13");
}
