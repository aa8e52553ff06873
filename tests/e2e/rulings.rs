//! Tests which student and which submission an entry of `overrides.yaml` applies to.

use crate::sandbox::Sandbox;
use crate::scale_lab::{RIGHT, WASTEFUL};

#[test]
fn points_belong_to_the_work_that_they_were_given_for() {
    let sandbox = Sandbox::with_class(&["ann", "bob", "cy", "di"].map(|name| (name, WASTEFUL)));
    let overrides = "- {student: ann, points: 4, reason: Copied.}\n\
                     - {student: bob, criterion: Frugal, points: 1, reason: Close.}\n\
                     - {student: cy, adjust: -10%, reason: No name.}\n";
    sandbox.write("out/overrides.yaml", overrides);
    sandbox.grade("class").exits(0);
    assert_eq!(sandbox.scores(), "ann 4, bob 7, cy 5, di 6");

    // The TA who adds this entry has seen only the earlier work.
    let overrides = format!("{overrides}- {{student: di, points: 3, reason: Copied.}}\n");
    sandbox.write("out/overrides.yaml", &overrides);
    ["ann", "bob", "cy", "di"].iter().for_each(|name| sandbox.hand_in(name, RIGHT));
    let output = sandbox.grade("class").exits(0);
    let confirmation = format!("work: {}", sandbox.work_of("ann"));
    output.says(&format!("put `{confirmation}` in its entry; to drop it, delete the entry"));
    assert!(sandbox.rows("out/review.csv")[0].contains(&confirmation));
    sandbox.write("out/overrides.yaml", overrides.replace("Copied.", "It is copied."));
    sandbox.grade("class").exits(0);
    assert_eq!(sandbox.scores(), "ann ?, bob ?, cy 9, di ?");

    let settled = format!(
        "- {{student: ann, points: 4, {confirmation}, reason: Copied.}}\n\
         - {{student: di, points: 8, reason: Better.}}\n"
    );
    sandbox.write("out/overrides.yaml", settled);
    sandbox.grade("class").exits(0);
    assert_eq!(sandbox.scores(), "ann 4, bob 10, cy 10, di 8");
    sandbox.hand_in("ann", &format!("{RIGHT} // Mine."));
    sandbox.grade("class").exits(0);
    assert_eq!(sandbox.scores(), "ann ?, bob 10, cy 10, di 8");
}

#[test]
fn an_id_is_text() {
    let ids = ["007", "0x10", "1.10", "1e3", "no", "null"];
    let lookalikes = ["7", "16", "1.1", "1000.0", "false"];
    let sandbox =
        Sandbox::with_class(&Vec::from_iter(ids.iter().chain(&lookalikes).map(|&id| (id, RIGHT))));
    let entries = ids.map(|id| format!("- {{student: {id}, points: 1, reason: Copied.}}\n"));
    sandbox.write("out/overrides.yaml", entries.concat());
    sandbox.grade("class").exits(0);
    assert_eq!(
        sandbox.scores(),
        "007 1, 0x10 1, 1.1 10, 1.10 1, 1000.0 10, 16 10, 1e3 1, 7 10, false 10, no 1, null 1"
    );
}

#[test]
fn an_accent_is_the_same_however_it_is_typed() {
    let sandbox = Sandbox::with_class(&[("Zoë", RIGHT)]);
    sandbox.write("out/overrides.yaml", "- {student: zoe\u{308}, adjust: -1, reason: No name.}");
    sandbox.grade("class").exits(0);
    assert_eq!(sandbox.scores(), "Zoë 9");
}

#[test]
fn a_student_with_no_submission_gets_a_score_only_when_the_entry_says_so() {
    let sandbox = Sandbox::with_class(&[]);
    sandbox.kernel("download/ann_1_900_scale.comp", RIGHT);
    sandbox.grade("download").exits(0);
    sandbox.write("out/overrides.yaml", "- {student: Jo Doe, points: 8, reason: Oral.}");
    sandbox.refuses("download", "add `no_submission: true`");

    let entry = "- {student: Jo Doe, id: 2, no_submission: true, points: 8, reason: Oral.}";
    sandbox.write("out/overrides.yaml", entry);
    let sheet = "Student,ID,Section,Scale (2)\nPoints Possible,,,10\n\"Doe, Jo\",2,x,";
    sandbox.write("export.csv", sheet);
    sandbox.grade("download --gradebook export.csv").exits(0);
    assert_eq!(sandbox.text("out/gradebook.csv"), format!("{sheet}8\n"));
    assert!(sandbox.text("out/feedback/jo-doe-2.txt").contains("Oral."));
    sandbox.run_line("replay out 2").exits(0);

    sandbox.kernel("download/doejo_2_901_scale.comp", RIGHT);
    sandbox.grade("download").exits(0).says("was given for earlier work");
    assert_eq!(sandbox.scores(), "ann 10, doejo ?");
}

const BRIGHTSPACE: &str = "OrgDefinedId,Username,Last Name,First Name,Teams,\
    Scale Points Grade <Numeric MaxPoints:10>,End-of-Line Indicator
#001,#ann,Ash,Ann,,<ann>,#
#002,#bo,Wu,Bo,Red,<bo>,#
#003,#cy,Xu,Cy,Red,<cy>,#
#009,#jo,Doe,Jo,,<jo>,#
";

fn brightspace(cells: [&str; 4]) -> String {
    let each = ["<ann>", "<bo>", "<cy>", "<jo>"].into_iter().zip(cells);
    each.fold(BRIGHTSPACE.into(), |sheet, (place, cell)| sheet.replace(place, cell))
}

#[test]
fn a_typed_id_can_be_of_another_kind_than_the_downloads() {
    let sandbox = Sandbox::with_class(&[]);
    sandbox.kernel("first/11-7 - Ann Ash - Oct 1, 2026 905 AM/scale.comp", RIGHT);
    sandbox.kernel("first/12-7 - Red - Bo Wu - Oct 1, 2026 905 AM/scale.comp", WASTEFUL);
    sandbox.write("export.csv", brightspace([""; 4]));
    let entries = "- {student: Jo Doe, id: 009, no_submission: true, points: 4, reason: Oral.}\n\
                   - {student: Cy Xu, no_submission: true, points: 2, reason: Left the team.}\n";
    sandbox.write("out/overrides.yaml", entries);
    sandbox.grade("first --gradebook export.csv").exits(0);
    assert_eq!(sandbox.text("out/gradebook.csv"), brightspace(["10", "6", "2", "4"]));
    sandbox.refuses("--remove 009", "delete the entry in overrides.yaml");

    sandbox.kernel("second/19-7 - Jo Doe - Oct 5, 2026 905 AM/scale.comp", RIGHT);
    sandbox.grade("second --gradebook export.csv").exits(0).says("`Jo Doe` is someone else");
    assert_eq!(sandbox.scores(), "Ann Ash 10, Cy Xu 2, Jo Doe ?, Red - Bo Wu 6");
    assert_eq!(sandbox.text("out/gradebook.csv"), brightspace(["10", "6", "2", ""]));
}

#[test]
fn an_entry_with_no_id_meets_later_work_and_brings_a_removed_student_back() {
    let sandbox = Sandbox::with_class(&[]);
    sandbox.kernel("first/ann_1_900_scale.comp", RIGHT);
    sandbox.kernel("first/bob_3_902_scale.comp", RIGHT);
    sandbox.grade("first --remove bob").exits(0);
    let entries = "- {student: Jo Doe, no_submission: true, points: 4, reason: Oral.}\n\
                   - {student: bob, id: 3, no_submission: true, points: 5, reason: Oral.}\n";
    sandbox.write("out/overrides.yaml", entries);
    sandbox.grade("").exits(0);
    assert_eq!(sandbox.scores(), "ann 10, bob 5, Jo Doe 4");
    sandbox.kernel("second/doejo_2_901_scale.comp", RIGHT);
    sandbox.grade("second").exits(0);
    assert_eq!(sandbox.scores(), "ann 10, bob 5, doejo ?");
}
