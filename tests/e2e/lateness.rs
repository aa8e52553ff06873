//! Tests penalties for late work, extensions and adjustments.

use crate::sandbox::Sandbox;
use crate::scale_lab::{RIGHT, WASTEFUL};

pub const POLICY: &str =
    "due: 2026-10-01 23:59\ntime_zone: America/New_York\npenalty: 10%\nper: day\ncap: 30%\n";

#[test]
fn each_started_day_costs_its_penalty_up_to_the_cap() {
    let sandbox = Sandbox::with_class(&[]);
    let students = [
        ["ann", "1", "2026-10-01 20:59:40.000000000 -07:00", RIGHT],
        ["bob", "2", "2026-10-02 04:00:00.000000000 Z", RIGHT],
        ["cy", "3", "2026-10-03 00:00:00.000000000 -04:00", WASTEFUL],
        ["di", "4", "2026-10-20 12:00:00.000000000 -04:00", RIGHT],
    ];
    sandbox.export("export", 100, &students);
    sandbox.write("out/lateness.yaml", POLICY);
    sandbox.grade("export").exits(0).says("3 are late");
    assert_eq!(sandbox.scores(), "ann 10, bob 9, cy 4, di 7");
    let table = sandbox.text("out/grades.csv");
    assert!(table.starts_with("student,id,score,max_score,status,Correct,Frugal,adjustments\n"));
    assert!(table.contains("cy,3,4,10,graded,6,0,-2\n"));
    let reason = "-1  1 day late: handed in 2026-10-02 00:00 EDT, due 2026-10-01 23:59 EDT";
    assert!(sandbox.text("out/feedback/bob-2.txt").contains(reason));

    let overrides = "- {student: ann, adjust: +1.5, reason: Found a bug.}\n\
                     - {student: bob, points: 0.5, reason: Copied.}\n\
                     - {student: cy, due: 2026-10-02 12:00, reason: Ill.}\n\
                     - {student: cy, adjust: -50% of score, reason: Shared.}\n\
                     - {student: di, due: none, reason: Joined late.}\n";
    sandbox.write("out/overrides.yaml", overrides);
    sandbox.grade("").exits(0);
    assert_eq!(sandbox.scores(), "ann 11.5, bob 0, cy 2, di 10");
    let feedback = sandbox.text("out/feedback/cy-3.txt");
    assert!(
        feedback.contains("an extension to 2026-10-02 12:00 EDT: Ill.")
            && feedback.contains("-3  Shared.")
    );

    std::fs::remove_file(sandbox.path("out/overrides.yaml")).unwrap();
    let hourly = POLICY.replace("10%\nper: day\ncap: 30%", "0.2\nper: hour\ngrace_minutes: 5");
    sandbox.write("out/lateness.yaml", hourly);
    sandbox.grade("").exits(0);
    assert_eq!(sandbox.scores(), "ann 10, bob 10, cy 1, di 0");
}

#[test]
fn lateness_that_the_download_does_not_tell_is_not_guessed() {
    let sandbox = Sandbox::with_class(&[("cy", RIGHT)]);
    sandbox.kernel("canvas/ann_1_900_scale.comp", RIGHT);
    sandbox.kernel("canvas/bob_LATE_2_901_scale.comp", RIGHT);
    sandbox.write("out/lateness.yaml", POLICY);
    sandbox.grade("canvas").exits(0);
    sandbox.grade("class").exits(0);
    assert_eq!(sandbox.scores(), "ann 10, bob ?, cy ?");
    assert!(sandbox.rows("out/review.csv").iter().all(|row| row.contains("`handed_in:`")));

    let flat = POLICY.replace("per: day", "per: submission\nwithout_time: on-time");
    sandbox.write("out/lateness.yaml", flat);
    sandbox.grade("").exits(0);
    assert_eq!(sandbox.scores(), "ann 10, bob 9, cy 10");

    sandbox.write("out/lateness.yaml", POLICY);
    let times = "- {student: bob, handed_in: 2026-10-03 09:00, reason: From Canvas.}\n\
                 - {student: cy, handed_in: 2026-10-01 09:00, reason: By mail.}\n";
    sandbox.write("out/overrides.yaml", times);
    sandbox.hand_in("cy", WASTEFUL);
    sandbox.grade("class").exits(0).says("the hand-in time 2026-10-01 09:00");
    assert_eq!(sandbox.scores(), "ann 10, bob 8, cy ?");
}

#[test]
fn a_mistake_names_its_line_and_changes_nothing() {
    let sandbox = Sandbox::with_class(&[("ann", RIGHT)]);
    sandbox.grade("class").exits(0);
    sandbox.hand_in("bob", WASTEFUL);
    let mistakes = [
        (
            "2026-10-01 23:59",
            "01/10/2026 23:59",
            "lateness.yaml:1: due: expected a year, month, day",
        ),
        ("2026-10-01 23:59", "2026-11-01 01:30", "lateness.yaml:1: due: the clocks change"),
        ("America/New_York", "EST", "lateness.yaml:2: time_zone: unknown time zone"),
        ("time_zone: America/New_York\n", "", "missing key `time_zone`"),
        ("10%", "-10%", "lateness.yaml:3: penalty: this is taken off"),
        ("day", "days", "lateness.yaml:4: per: unknown value `days`; did you mean `day`?"),
    ];
    for (from, to, complaint) in mistakes {
        sandbox.write("out/lateness.yaml", POLICY.replace(from, to));
        sandbox.refuses("class", complaint);
    }
    sandbox.write("out/lateness.yaml", POLICY);
    let mistakes = [
        ("due: 2026-10-32 12:00", "overrides.yaml:2: due: expected a year"),
        ("handed_in: 2026-10-02", "overrides.yaml:2: handed_in: expected a year"),
        ("due: 2025-10-04 12:00", "overrides.yaml:2: due: this is no extension"),
        ("adjust: -1\n---", "overrides.yaml:3: `---` begins a second document"),
        ("adjust: 5", "overrides.yaml:2: adjust: begin with +"),
        ("adjust: -200%", "overrides.yaml:2: adjust: expected at most"),
        ("criterion: Frugal", "overrides.yaml:1: student: an entry needs exactly one of"),
    ];
    for (line, complaint) in mistakes {
        sandbox.write("out/overrides.yaml", format!("- student: ann\n  {line}\n  reason: Ill.\n"));
        sandbox.refuses("class", complaint);
    }
    std::fs::rename(sandbox.path("out/lateness.yaml"), sandbox.path("out/Lateness.yml")).unwrap();
    sandbox.refuses("class", "rename this to `lateness.yaml`");
}
