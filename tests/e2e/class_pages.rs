//! Tests the pages that staff read in a browser: the class's page, each student's, and the groups
//! of students who have the same code.

use serde_json::json;

use crate::browser::Browser;
use crate::sandbox::Sandbox;
use crate::scale_lab::{HUGE, LAB, RIGHT, SHORT, WASTEFUL, shader};

const STARTER: &str = "y[0] = 0;";
const NAMES: &str = "all('#students tbody tr').map(row => row.cells[0].textContent).join()";

fn grade(sandbox: &Sandbox) -> crate::sandbox::Output {
    sandbox.run_line(&format!("grade {LAB} class --out out")).exits(0)
}

fn with_other_names(shader: &str) -> String {
    let renamed = shader.replace("x[", "input_[").replace("x.length", "input_.length");
    renamed
        .replace("uint i ", "// The index.\nuint\tat")
        .replace("[i]", "[at]")
        .replace("(i <", "(at<")
}

fn listed(sandbox: &Sandbox) -> Vec<String> {
    let first_three = |row: &String| Vec::from_iter(row.split(',').take(3)).join(",");
    sandbox.rows("out/similar.csv").iter().map(first_three).collect()
}

#[test]
fn the_same_code_is_listed_and_costs_nothing_and_starters_are_not() {
    let sandbox = Sandbox::new().devices(0).with_scale_lab();
    let students =
        [("ann", RIGHT), ("cy", WASTEFUL), ("di", WASTEFUL), ("ed", WASTEFUL), ("flo", SHORT)];
    for (student, body) in students.into_iter().chain([("gus", STARTER)]) {
        sandbox.hand_in(student, body);
    }
    sandbox.write("class/bo/scale.comp", with_other_names(&shader(RIGHT)));
    sandbox.write("class/hal/scale.comp", with_other_names(&shader(STARTER)));
    sandbox.write("class/ida/scale.comp", "");
    sandbox.write("class/jo/scale.comp", "");
    grade(&sandbox).says("5 hand-ins are the same as another");
    assert_eq!(listed(&sandbox), ["1,2,ann", "1,2,bo", "2,3,cy", "2,3,di", "2,3,ed"]);
    assert!(sandbox.rows("out/grades.csv")[..2].iter().all(|row| row.contains(",10,10,graded")));
    assert!(!sandbox.text("out/feedback/bo.txt").contains("ann"));

    let mut browser = Browser::start();
    browser.open(&sandbox.path("out/class.html"), 1280);
    let groups = browser.evaluate("all('.group').map(it => it.innerText.split(/\\s+/).join(' '))");
    let expected = [
        "Group 1: 2 of 6 hand-ins They have the same code. ann bo",
        "Group 2: 3 of 6 hand-ins They have identical text. cy di ed",
    ];
    assert_eq!(groups, json!(expected));
    let starters =
        "all('#students tbody tr').filter(row => row.innerText.includes('unchanged starter'))";
    let starters = browser.evaluate(&format!("{starters}.map(row => row.cells[0].textContent)"));
    assert_eq!(starters, json!(["gus", "hal"]));
}

#[test]
fn a_teams_hand_in_counts_once() {
    let sandbox = Sandbox::new().devices(0).with_scale_lab();
    let hand_in = |number: u32, names: &[&str]| {
        sandbox.write(&format!("class/submission_{number}/scale.comp"), shader(RIGHT));
        let people = names.iter().map(|name| format!("  - :name: {name}\n    :sid: {name}\n"));
        format!("submission_{number}:\n  :submitters:\n{}", String::from_iter(people))
    };
    let team = hand_in(1, &["ann", "bo"]);
    sandbox.write("class/submission_metadata.yml", &team);
    assert!(!grade(&sandbox).stdout.contains("similar.csv"));
    assert_eq!(listed(&sandbox), [""; 0]);

    sandbox.write("class/submission_metadata.yml", team + &hand_in(2, &["cy"]));
    grade(&sandbox).says("2 hand-ins are the same as another");
    assert_eq!(listed(&sandbox), ["1,2,ann", "1,2,bo", "1,2,cy"]);
}

#[test]
fn the_class_sorts_by_mouse_and_by_keyboard_under_its_policy() {
    let sandbox = Sandbox::new().devices(0).with_scale_lab();
    for (student, body) in [("s1", HUGE), ("s10", RIGHT), ("S2", WASTEFUL), ("s9", SHORT)] {
        sandbox.hand_in(student, body);
    }
    // Sorted as text, the scores would come in the order 10, 2.5, 9.
    let overrides =
        "[{student: S2, points: 9, reason: A.}, {student: s9, points: 2.5, reason: B.}]";
    sandbox.write("out/overrides.yaml", overrides);
    grade(&sandbox);
    let mut browser = Browser::start();
    browser.obey_policies();
    assert_eq!(browser.open(&sandbox.path("out/class.html"), 1280), [""; 0]);

    browser.click("all('#students th')[0]");
    assert_eq!(browser.evaluate(NAMES), "s1,S2,s9,s10");
    browser.press('\t');
    browser.press('\r');
    assert_eq!(browser.evaluate(NAMES), "s9,S2,s10,s1");
    browser.press(' ');
    assert_eq!(browser.evaluate(NAMES), "s10,S2,s9,s1");
    let sorted = "all('[aria-sort]').map(it => it.textContent + ' ' + it.ariaSort)";
    assert_eq!(browser.evaluate(sorted), json!(["score descending"]));

    browser.click("all('#students th').find(it => it.textContent == 'wrong outputs')");
    assert!(browser.evaluate(NAMES).as_str().unwrap().starts_with("s9,"));
    assert_eq!(browser.evaluate("all('#review tbody a').map(it => it.textContent)"), json!(["s1"]));

    let inject = "document.body.append(Object.assign(document.createElement('script'), {text: 'window.ran = true'}))";
    assert_eq!(browser.evaluate(&format!("({inject}, 'ran' in window)")), false);
}

#[test]
fn a_students_page_has_all_that_was_handed_in_and_runs_none_of_it() {
    let sandbox = Sandbox::new().devices(0).with_scale_lab();
    let script = "</code><script>document.title = 'ran'</script>";
    let code = shader(&format!("#include \"my/body.glsl\"\n// {script}"));
    sandbox.write("class/ann/scale.comp", code.replace('\n', "\r\n"));
    sandbox.write("class/ann/my/body.glsl", RIGHT);
    sandbox.write("class/ann/report #1?.pdf", "%PDF-1.4");
    sandbox.write(
        "class/ann/plot.svg",
        format!("<svg xmlns='http://www.w3.org/2000/svg'>{script}</svg>"),
    );
    sandbox.write("class/bo/notes.txt", "I ran out of time.");
    grade(&sandbox);

    let mut browser = Browser::start();
    browser.open(&sandbox.path("out/class.html"), 1280);
    assert_eq!(
        browser.evaluate("all('#students tbody a')[0].getAttribute('href')"),
        "manual/ann.html"
    );
    assert_eq!(browser.open(&sandbox.path("out/manual/ann.html"), 375), [""; 0]);
    assert_eq!(
        browser.evaluate("[document.title, document.documentElement.scrollWidth]"),
        json!(["ann", 375])
    );
    let files =
        browser.evaluate("all('.code').map(file => all('li', file).map(it => it.textContent))");
    assert_eq!(files, json!([Vec::from_iter(code.lines()), [RIGHT]]));
    assert_eq!(browser.evaluate("all('.tiles li')[0].textContent"), "10automatic score, of 10");
    let links = browser.evaluate("all('a').map(it => decodeURIComponent(it.pathname))");
    let links = Vec::from_iter(links.as_array().unwrap().iter().map(|it| it.as_str().unwrap()));
    assert!(links.iter().all(|path| std::path::Path::new(path).is_file()), "{links:?}");
    assert_eq!(browser.evaluate("all('#attachments a').length"), 2);

    browser.open(&sandbox.path("out/manual/bo.html"), 1280);
    assert_eq!(
        browser.evaluate("all('#code .notice')[0].textContent"),
        "No scale.comp could be taken from what was handed in."
    );
    assert_eq!(browser.evaluate("all('.code').length"), 0);
}

#[test]
fn the_class_shows_lateness_adjustments_and_open_questions() {
    let sandbox = Sandbox::new().devices(0).with_scale_lab();
    sandbox.hand_in("ann", RIGHT);
    sandbox.hand_in("bo", WASTEFUL);
    let policy = "{due: 2026-10-01 23:59, time_zone: UTC, penalty: 10%, per: day}";
    sandbox.write("out/lateness.yaml", policy);
    let overrides = "- {student: ann, handed_in: 2026-10-03 09:00, reason: By email.}
- {student: ann, adjust: +0.5, reason: Found a slip.}
- {student: cy, no_submission: true, points: 8, reason: Oral exam.}";
    sandbox.write("out/overrides.yaml", overrides);
    grade(&sandbox);

    let mut browser = Browser::start();
    browser.open(&sandbox.path("out/class.html"), 1280);
    let mut column = |section: &str, cell: i32| {
        let rows = format!("all('#{section} tbody tr')");
        browser.evaluate(&format!("{rows}.map(row => all('td', row).at({cell}).innerText.trim())"))
    };
    assert_eq!(column("students", 1), json!(["8.5", "review", "8"]));
    assert_eq!(column("students", -3), json!(["-1.5", "", ""]));
    assert_eq!(
        column("students", -1),
        json!(["late", "open question", "no submission set by a TA"])
    );
    assert_eq!(column("adjustments", 1), json!(["-2", "+0.5"]));
    assert_eq!(column("review", 0), json!(["bo"]));
    for first in ["-2", "+0.5"] {
        browser.click("all('#adjustments th')[1]");
        assert_eq!(browser.evaluate("all('#adjustments td')[1].textContent"), first);
    }
    browser.open(&sandbox.path("out/manual/cy.html"), 1280);
    assert_eq!(browser.evaluate("all('.tiles b').map(it => it.textContent)"), json!(["0", "8"]));
}
