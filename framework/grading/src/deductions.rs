//! Why points were lost, in a student's terms: the case, the line, and the count against its target.

use vklab_device::{Counter, Finding, FindingKind};
use vklab_lab::{CLEAN, CORRECT, Clause, Comparison, Evaluator, Expression, GOLDEN, Ramp};
use vklab_report::{finding, source_line};
use vklab_results::{Case, ParamValue, Params};
use vklab_runner::trial::GradingContext;

use crate::key::{AnswerKey, CaseKind};
use crate::ramp::Reading;
use crate::run::Run;
use crate::verdict::Deduction;

const MOST_FINDINGS: usize = 4;

pub fn errors(case: &Case) -> impl Iterator<Item = &Finding> {
    case.findings.iter().filter(|finding| finding.is_error())
}

/// Gives a finding that explains whatever else is wrong with a case.
pub(crate) fn root_cause(case: &Case) -> Option<&Finding> {
    // An operand outside its domain may itself come from a faulty access.
    let has_faulty_access = errors(case).any(Finding::is_faulty_access);
    errors(case).find(|finding| match finding.kind {
        FindingKind::Order => true,
        FindingKind::Undefined => !has_faulty_access,
        _ => finding.is_of_undefined_value(),
    })
}

/// Says whether a lenient run of the model does without this hazard.
pub(crate) fn is_mendable(finding: &Finding) -> bool {
    use FindingKind::{DivergentBarrier, MissingBarrier, Race, Uninitialized};
    matches!(finding.kind, Race | Uninitialized | DivergentBarrier | MissingBarrier)
}

/// A map that is wrong all over tells nothing.
fn is_telling(map: &[String]) -> bool {
    map.concat().contains('.')
}

fn wrong_outputs(case: &Case) -> Vec<String> {
    let described = case.checks.iter().filter_map(|check| {
        let key = "where it is wrong (# all of a block, + some, . none):";
        let map = check.map.iter().map(|row| format!("\n  {row}"));
        let map = if is_telling(&check.map) {
            format!("\n{key}{}", String::from_iter(map))
        } else {
            String::new()
        };
        Some(check.message.clone()? + &map)
    });
    described.collect()
}

/// All that is wrong with a case.
pub(crate) fn failure(case: &Case) -> String {
    let parts = case
        .reason
        .clone()
        .into_iter()
        .chain(errors(case).take(MOST_FINDINGS).map(finding))
        .chain(wrong_outputs(case));
    Vec::from_iter(parts).join("\n")
}

/// With groups of three digits, since counts are long.
fn figure(value: &ParamValue) -> String {
    let &ParamValue::Float(number) = value else { return value.to_string() };
    if number.abs() < 100.0 || !number.is_finite() {
        return ((number * 1000.0).round() / 1000.0).to_string();
    }
    let digits = format!("{:.0}", number.abs().floor());
    let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    format!("{}{}", if number < 0.0 { "-" } else { "" }, Vec::from_iter(groups).join(","))
}

pub(crate) struct FeedbackBuilder<'a> {
    pub context: &'a GradingContext<'a>,
    pub key: &'a AnswerKey,
    /// All of the submission's.
    pub runs: &'a [Run],
}

impl FeedbackBuilder<'_> {
    pub fn label(&self, run: &Run) -> String {
        let case = &self.key.cases[run.place];
        let show = |(name, value): (&String, &ParamValue)| {
            format!("{name}={}", self.context.lab.params[name].show(value).replace(' ', ""))
        };
        let details = [
            Some(Vec::from_iter(case.settings.iter().map(show)).join(" "))
                .filter(|params| !params.is_empty()),
            (case.kind == CaseKind::Hidden).then(|| "hidden".into()),
            (case.kind == CaseKind::Reseeded).then(|| "with other data".into()),
            (run.wave != self.context.counted_wave()).then(|| format!("in waves of {}", run.wave)),
        ];
        let details = Vec::from_iter(details.into_iter().flatten()).join(", ");
        format!("`{}` ({details})", case.name).replace(" ()", "")
    }

    pub fn loss(&self, run: &Run, text: String) -> Deduction {
        Deduction {
            case: Some(self.label(run)),
            is_hidden: self.key.cases[run.place].kind != CaseKind::Public,
            text,
        }
    }

    /// One in full, and the others by name.
    pub fn wrong(&self, failing: &[&Run]) -> Vec<Deduction> {
        let has_map = |run: &&&Run| {
            self.key.cases[run.place].kind == CaseKind::Public
                && run.case.checks.iter().any(|check| is_telling(&check.map))
        };
        // A hazard has its own message, so a case that it does not explain tells more.
        let unexplained = Vec::from_iter(failing.iter().copied().filter(|run| {
            self.key.cases[run.place].kind == CaseKind::Public && !run.is_right_if_mended()
        }));
        let shown = unexplained.iter().find(has_map).or(unexplained.first());
        let Some(&first) = shown.or(failing.first()) else { return Vec::new() };
        if first.case.checks.is_empty() && root_cause(&first.case).is_none() {
            return [self.hazards(&[first]), self.also_wrong(first, failing)].concat();
        }
        // The wrong numbers are then only a symptom, and would mislead.
        let mended = errors(&first.case).find(|it| is_mendable(it) && first.is_right_if_mended());
        if let Some(cause) = mended.or(root_cause(&first.case)) {
            let mut losses = vec![self.loss(first, finding(cause))];
            losses.extend(self.also_wrong(first, failing));
            return losses;
        }
        let mut text = wrong_outputs(&first.case).join("\n");
        match self.at_its_assumed_size(first) {
            Some(right) => {
                text += &format!(
                    "\nit is right in waves of {}: assume no size, and use gl_SubgroupSize",
                    right.wave
                )
            }
            None if !first.is_clean() => {
                text += "\nthis case has a hazard too, which may be the cause"
            }
            None => {}
        }
        [self.loss(first, text)].into_iter().chain(self.also_wrong(first, failing)).collect()
    }

    /// For a wrong run of a kernel that looks at its wave, gives the run of that case which is right.
    pub fn at_its_assumed_size(&self, wrong: &Run) -> Option<&Run> {
        let right = self.runs.iter().find(|run| run.place == wrong.place && run.is_correct());
        right.filter(|_| wrong.case.subgroup_use.is_some())
    }

    /// Names the failing cases other than `first`.
    fn also_wrong(&self, first: &Run, failing: &[&Run]) -> Vec<Deduction> {
        let mut losses = Vec::new();
        for is_hidden in [false, true] {
            let cases = failing
                .iter()
                .map(|run| &self.key.cases[run.place])
                .filter(|case| (case.kind != CaseKind::Public) == is_hidden);
            let is_public_too = |name: &String| {
                failing
                    .iter()
                    .map(|run| &self.key.cases[run.place])
                    .any(|it| it.kind == CaseKind::Public && it.name == *name)
            };
            let others = cases.filter(|case| {
                case.name != self.key.cases[first.place].name
                    && !(is_hidden && is_public_too(&case.name))
            });
            let mut names = Vec::from_iter(others.map(|case| format!("`{}`", case.name)));
            names.dedup();
            if !names.is_empty() {
                let text = format!(
                    "also wrong{}: {}",
                    if is_hidden { ", and hidden" } else { "" },
                    names.join(", ")
                );
                losses.push(Deduction { case: None, is_hidden, text });
            }
        }
        losses
    }

    /// Each finding once, in the first case that has it.
    pub fn hazards(&self, failing: &[&Run]) -> Vec<Deduction> {
        let (mut seen, mut losses) = (Vec::new(), Vec::new());
        for (run, found) in
            failing.iter().flat_map(|run| errors(&run.case).map(move |found| (run, found)))
        {
            let place = (
                found.kind,
                &found.file,
                found.line.min(found.other_line),
                found.line.max(found.other_line),
            );
            if !seen.contains(&place) && losses.len() < MOST_FINDINGS {
                seen.push(place);
                let loss = self.loss(run, finding(found));
                // No case is to blame for it.
                let is_general = found.kind == FindingKind::CompileError
                    && self.runs.iter().all(|run| run.case.checks.is_empty());
                losses.push(if is_general { Deduction { case: None, ..loss } } else { loss });
            }
        }
        losses
    }

    pub fn count(
        &self,
        run: &Run,
        clause: &Clause,
        variables: &Params,
        evaluator: &Evaluator,
    ) -> Deduction {
        if !clause.alternatives.is_empty() {
            let fails = |part: &&Clause| evaluator.holds(&part.whole, variables) != Ok(true);
            let parts = clause.alternatives.iter().filter_map(|it| it.clauses.iter().find(fails));
            let told = parts.map(|part| self.count(run, part, variables, evaluator).text);
            return self.loss(run, Vec::from_iter(told).join("\nor else: "));
        }
        if let Some(text) = flag_text(clause) {
            return self.loss(run, text.into());
        }
        let Some(Comparison { left, operator, right }) = &clause.comparison else {
            let own = clause.whole.variables().iter().filter(|name| {
                !name.starts_with(GOLDEN) && !self.context.lab.params.contains_key(*name)
            });
            let values =
                own.filter_map(|name| Some(format!("{name} is {}", figure(variables.get(name)?))));
            let values = Vec::from_iter(values).join(", ");
            let text = format!("`{}` does not hold\n{values}", clause.whole.text);
            return self.loss(run, text.trim_end().into());
        };
        let value = |side| {
            evaluator.value(side, variables).map_or("unknown".into(), |value| figure(&value))
        };
        let words = [
            ("<=", "at most "),
            (">=", "at least "),
            ("<", "below "),
            (">", "above "),
            ("!=", "other than "),
            ("==", ""),
        ];
        let bound = words.into_iter().find(|(sign, _)| sign == operator).unwrap_or_default().1;
        let text = format!(
            "{} is {}, and must be {bound}{}{}",
            left.text,
            value(left),
            value(right),
            formula(right)
        );
        let lines = operator.starts_with('<').then(|| self.costliest_lines(run.judged(), left));
        self.loss(run, text + &lines.unwrap_or_default())
    }

    pub fn ramp(&self, run: &Run, ramp: &Ramp, reading: Reading) -> Deduction {
        let [count, target, floor] =
            [reading.count, reading.target, reading.floor].map(|it| figure(&ParamValue::Float(it)));
        let (bound, lines) = match reading.is_less_better() {
            true => ("at most", self.costliest_lines(run.judged(), &ramp.count)),
            false => ("at least", String::new()),
        };
        let text = format!(
            "{} is {count}; full points need {bound} {target}{}, and fall to none at {floor}{lines}",
            ramp.count.text,
            formula(&ramp.target)
        );
        self.loss(run, text)
    }

    /// Quotes the student's line that has the most of each counter in an expression.
    fn costliest_lines(&self, case: &Case, expression: &Expression) -> String {
        let own_files = self.context.lab.student_files();
        let mut text = String::new();
        for counter in expression.variables().iter().filter_map(|name| Counter::named(name)) {
            let counter = counter.on_a_line().name();
            let lines = case.lines.iter().filter(|line| own_files.contains(&line.file));
            let counted = lines.filter_map(|line| Some((line, *line.counters.get(counter)?)));
            // What the CPU copies belongs to no line.
            let total = case.metrics.get(counter).map_or(0.0, |metric| metric.value);
            let elsewhere = total - counted.clone().map(|(_, count)| count).sum::<f64>();
            let most = counted.rev().max_by(|a, b| a.1.total_cmp(&b.1));
            if let Some((line, count)) = most.filter(|(_, count)| *count >= elsewhere) {
                let count = figure(&ParamValue::Float(count));
                text += &format!("\n{}:{} has the most {counter}, {count}", line.file, line.line);
                if let Some(source) = &line.source {
                    text += &format!("\n{}", source_line(line.line, source));
                }
            }
        }
        text
    }
}

fn flag_text(clause: &Clause) -> Option<&'static str> {
    match clause.whole.text.as_str() {
        CORRECT => Some("the output must be right"),
        CLEAN => Some("there must be no hazard"),
        _ => None,
    }
}

/// Shows where a bound comes from, unless it is a plain number.
fn formula(bound: &Expression) -> String {
    if bound.variables().is_empty() { String::new() } else { format!(" ({})", bound.text) }
}
