//! Holding the evidence against the rubric.

use vklab_runner::lab::{CLEAN, CORRECT, Clause, Criterion, Evaluator, Level, Test};
use vklab_runner::trial::Stand;

use crate::evidence::{Evidence, Run};
use crate::key::{self, Key, Kind};
use crate::losses::{self, Teller};
use crate::verdict::{Judged, Loss, Scored, Standing, Status, Verdict};

const WRONG_OUTPUT: &str = "only a right output earns points for efficiency";

/// Who is asking.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Occasion {
    /// `measured` and `manual` criteria are left for later.
    Unattended,
    Grading,
}

struct Scorer<'a> {
    teller: Teller<'a>,
    evidence: &'a Evidence,
    evaluator: Evaluator,
    occasion: Occasion,
}

fn note(text: impl Into<String>) -> Loss {
    Loss { case: None, is_hidden: false, text: text.into() }
}

fn is_flag(name: &str) -> bool {
    name == CORRECT || name == CLEAN
}

pub(crate) fn score(stand: &Stand, key: &Key, evidence: &Evidence, occasion: Occasion) -> Verdict {
    let teller = Teller { stand, key, runs: &evidence.runs };
    let scorer = Scorer { teller, evidence, evaluator: Evaluator::default(), occasion };
    let open = evidence.runs.iter().find(|run| run.is_open()).map(|run| {
        format!(
            "the model cannot run the case {}: {}",
            scorer.teller.label(run),
            run.case.reason.as_deref().unwrap_or_default()
        )
    });
    let judged = |run: &Run| Judged {
        name: key.cases[run.place].name.clone(),
        wave_size: run.wave,
        case: run.case.clone(),
    };
    let is_left_out = |name: &String| key.cases.iter().all(|case| case.name != *name);
    let mut verdict = Verdict {
        score: 0.0,
        max_score: 0.0,
        status: Status::Graded,
        reason: evidence.refusal.clone().or(evidence.breakdown.clone()).or(open),
        criteria: stand
            .grading
            .rubric
            .iter()
            .map(|criterion| scorer.criterion(criterion))
            .collect(),
        cases: evidence.runs.iter().map(judged).collect(),
        hidden_cases: stand.grading.withheld
            + stand.grading.cases.iter().filter(|case| is_left_out(&case.name)).count(),
        files: Vec::new(),
        notes: scorer.warnings(),
        vulkan: evidence.cross_check.clone(),
        overridden: None,
        wrong_cases: scorer.wrong_cases(),
        open_questions: Vec::new(),
        adjustments: Vec::new(),
    };
    verdict.add_up();
    verdict
}

impl Scorer<'_> {
    fn criterion(&self, criterion: &Criterion) -> Scored {
        let Criterion { name, points, test, .. } = criterion;
        let (evidence, is_grading) = (self.evidence, self.occasion == Occasion::Grading);
        let applies = |name: &String| criterion.applies_to(name);
        let mut scored = Scored {
            name: name.clone(),
            score: None,
            max_score: *points,
            status: Standing::NeedsReview,
            outside_promise: !matches!(test, Test::Levels { .. }),
            losses: Vec::new(),
            hint: None,
            overridden: None,
        };
        let mut has_its_cure = false;
        match test {
            Test::Manual(question) => {
                scored.status =
                    if is_grading { Standing::NeedsReview } else { Standing::NotJudged };
                scored.losses.push(note(format!(
                    "a TA judges this from answers.md and result.json: {question}"
                )));
            }
            Test::Measured(factor) if !is_grading => {
                scored.status = Standing::NotJudged;
                scored.losses.push(note(format!(
                    "grading times this on a GPU, and allows {factor} times the solution's time"
                )));
            }
            _ if !self.teller.key.cases.iter().any(|case| applies(&case.name)) => {
                scored.status = Standing::NotJudged;
                scored.losses.push(note("only hidden cases judge this"));
            }
            _ if evidence.refusal.is_some() => scored.set(0.0),
            _ if evidence.breakdown.is_some() || evidence.runs.iter().any(Run::is_open) => {}
            Test::Measured(factor) => self.measured(&mut scored, *factor, applies),
            Test::Levels { levels, per_case } => {
                let runs = Vec::from_iter(
                    evidence
                        .runs
                        .iter()
                        .filter(|run| applies(&self.teller.key.cases[run.place].name)),
                );
                self.levels(&mut scored, levels, *per_case, &runs);
                has_its_cure = self.findings_tell_the_cure(&levels[0], &runs);
            }
        }
        // A hint on efficiency would mislead where the output is wrong, or where nothing ran.
        let has_lost = scored.status != Standing::Earned
            && scored.score.is_some()
            && scored.losses.iter().any(|loss| loss.text != WRONG_OUTPUT)
            && evidence.runs.iter().any(|run| !run.case.checks.is_empty());
        Scored { hint: criterion.hint.clone().filter(|_| has_lost && !has_its_cure), ..scored }
    }

    /// Says whether a level fails only on runs whose findings name the cure. The lab's hint would
    /// then be about something else.
    fn findings_tell_the_cure(&self, level: &Level, runs: &[&Run]) -> bool {
        level.require.clauses.iter().all(|clause| {
            let is_of_flags = clause.whole.variables().iter().all(|name| is_flag(name));
            let is_told = |run: &&Run| is_of_flags && losses::root_cause(&run.case).is_some();
            self.failing(clause, runs).iter().all(is_told)
        })
    }

    /// Whether any output is wrong. If so, the criterion is lost.
    fn loses_to_wrong_output(&self, scored: &mut Scored) -> bool {
        let Some(wrong) = self.evidence.runs.iter().find(|run| !run.is_correct()) else {
            return false;
        };
        scored.set(0.0);
        scored.losses.push(Loss { case: None, ..self.teller.loss(wrong, WRONG_OUTPUT.into()) });
        true
    }

    fn measured(&self, scored: &mut Scored, factor: f64, applies: impl Fn(&String) -> bool) {
        match &self.evidence.ratios {
            _ if self.loses_to_wrong_output(scored) => {}
            None => {
                scored.set(0.0);
                scored.losses.push(note("only a kernel with no hazard is timed"));
            }
            Some(Err(why)) => scored.losses.push(note(format!("it could not be timed: {why}"))),
            Some(Ok(ratios)) => {
                for (name, ratio) in
                    ratios.iter().filter(|(name, ratio)| applies(name) && **ratio > factor)
                {
                    let text = format!(
                        "it takes {ratio:.2} times the solution's time, and may take {factor}"
                    );
                    scored.losses.push(Loss {
                        case: Some(format!("`{name}`")),
                        is_hidden: true,
                        text,
                    });
                }
                scored.set(if scored.losses.is_empty() { scored.max_score } else { 0.0 });
            }
        }
    }

    fn levels(&self, scored: &mut Scored, levels: &[Level], per_case: bool, runs: &[&Run]) {
        let is_of_counts =
            |name: &String| !is_flag(name) && !self.teller.stand.lab.params.contains_key(name);
        if levels.iter().any(|level| level.require.variables().any(is_of_counts))
            && self.loses_to_wrong_output(scored)
        {
            return;
        }
        let earned = |runs: &[&Run]| {
            let holds = |level: &&Level| {
                level.require.clauses.iter().all(|clause| self.failing(clause, runs).is_empty())
            };
            levels.iter().find(holds).map_or(0.0, |level| level.points)
        };
        let name = |run: &&Run| &self.teller.key.cases[run.place].name;
        let names = indexmap::IndexSet::<_>::from_iter(runs.iter().map(name));
        let each = names.iter().map(|&wanted| {
            earned(&Vec::from_iter(runs.iter().copied().filter(|run| name(run) == wanted)))
        });
        scored.set(if per_case {
            crate::verdict::rounded(each.sum::<f64>() / names.len() as f64)
        } else {
            earned(runs)
        });

        for clause in &levels[0].require.clauses {
            let failing = self.failing(clause, runs);
            match (clause.whole.text.as_str(), failing.first()) {
                (CORRECT, _) => scored.losses.extend(self.teller.wrong(&failing)),
                (CLEAN, _) => scored.losses.extend(self.teller.hazards(&failing)),
                (_, Some(run)) => scored.losses.push(self.teller.count(
                    run,
                    clause,
                    &self.variables(run, &[run]),
                    &self.evaluator,
                )),
                (_, None) => {}
            }
        }
    }

    /// The two flags hold if they do for all of `flagged`.
    fn variables(&self, run: &Run, flagged: &[&Run]) -> vklab_results::Params {
        let [correct, clean] =
            [Run::is_correct, Run::is_clean].map(|holds| flagged.iter().copied().all(holds));
        key::variables(&self.teller.key.cases[run.place].golden, &run.case, correct, clean)
    }

    /// Counts are judged at the profile's own wave size, and the two flags at both.
    fn failing<'r>(&self, clause: &Clause, runs: &[&'r Run]) -> Vec<&'r Run> {
        let is_of_flags = clause.whole.variables().iter().all(|name| is_flag(name));
        let fails = |run: &&Run| {
            let twins = Vec::from_iter(runs.iter().copied().filter(|twin| twin.place == run.place));
            let variables = match is_of_flags {
                true => self.variables(run, &[run]),
                false if run.wave != self.teller.stand.waves()[0] => return false,
                false => self.variables(run, &twins),
            };
            // It could be evaluated for the solution, so a failure comes from the submission's counts.
            !self.evaluator.holds(&clause.whole, &variables).unwrap_or(false)
        };
        runs.iter().copied().filter(fails).collect()
    }

    fn wrong_cases(&self) -> Vec<String> {
        let wrong = self.evidence.runs.iter().filter(|run| !run.is_open() && !run.is_correct());
        let names = wrong.map(|run| self.teller.key.cases[run.place].name.clone());
        indexmap::IndexSet::<_>::from_iter(names).into_iter().collect()
    }

    /// They cost nothing, but a student should know of them.
    fn warnings(&self) -> Vec<String> {
        let public = self
            .evidence
            .runs
            .iter()
            .filter(|run| self.teller.key.cases[run.place].kind == Kind::Public);
        let warnings =
            public.flat_map(|run| &run.case.findings).filter(|finding| !finding.is_error());
        let mut distinct = indexmap::IndexMap::new();
        warnings.for_each(|finding| {
            _ = distinct
                .entry((finding.kind.name(), &finding.file, finding.line))
                .or_insert(finding)
        });
        let text =
            |finding| format!("a warning, which costs no points: {}", losses::finding(finding));
        distinct.into_values().take(4).map(text).collect()
    }
}
