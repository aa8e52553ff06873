//! A rubric's condition, taken apart so that feedback can show a count against its target.

use vklab_results::{ParamValue, Params};

use super::Expression;

/// `golden.NAME` is the variable with this prefix.
pub const GOLDEN: &str = "golden__";
/// The variable that says whether every output is right.
pub const CORRECT: &str = "correct";
/// The variable that says whether there is no hazard.
pub const CLEAN: &str = "clean";

const COMPARISONS: [&str; 6] = ["<=", ">=", "==", "!=", "<", ">"];

/// All its clauses must hold.
#[derive(Default)]
pub struct Requirement {
    pub clauses: Vec<Clause>,
}

pub struct Clause {
    pub whole: Expression,
    /// If it is a comparison.
    pub sides: Option<(Expression, &'static str, Expression)>,
    /// If it is joined by `||`, one of these must hold.
    pub alternatives: Vec<Requirement>,
}

/// Where an operator stands outside all brackets and quotes.
fn places(text: &str, operator: &str) -> Vec<usize> {
    let (mut depth, mut quote, mut found) = (0, None, Vec::new());
    for (at, character) in text.char_indices() {
        match character {
            _ if quote.is_some() => quote = quote.filter(|&open| open != character),
            '\'' | '"' => quote = Some(character),
            '(' | '[' => depth += 1,
            ')' | ']' => depth -= 1,
            _ if depth == 0 && text[at..].starts_with(operator) => found.push(at),
            _ => {}
        }
    }
    found
}

/// CEL does not mix integers and floats, and `1.1 * golden.waves` must work beside `2 * golden.waves`.
/// So every number is a float.
pub(crate) fn of_floats(text: &str) -> Result<Expression, String> {
    let plain = super::expression::without_units(text);
    let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '.';
    let (mut code, mut rest, mut quote) = (String::new(), &*plain, None);
    while let Some(first) = rest.chars().next() {
        let word = rest.find(|c| !is_word(c)).unwrap_or(rest.len());
        let token;
        (token, rest) =
            rest.split_at(if word == 0 || quote.is_some() { first.len_utf8() } else { word });
        let is_exponent =
            code.ends_with("e-") && code[..code.len() - 2].ends_with(|c: char| c.is_ascii_digit());
        match token.strip_prefix("golden.") {
            Some(name) => code.extend([GOLDEN, name]),
            None if quote.is_none()
                && !is_exponent
                && token.bytes().all(|byte| byte.is_ascii_digit()) =>
            {
                code.extend([token, ".0"])
            }
            None => code += token,
        }
        quote = match first {
            '\'' | '"' if quote.is_none() => Some(first),
            _ => quote.filter(|&open| open != first),
        };
    }
    Expression::rewritten(text.trim(), &code, super::expression::MAX_IN_A_RUBRIC)
}

/// The variables for an expression in which every number is a float.
pub fn as_floats(variables: &Params) -> Params {
    let float = |value: &ParamValue| value.as_f64().map_or(value.clone(), ParamValue::Float);
    variables.iter().map(|(name, value)| (name.clone(), float(value))).collect()
}

/// Gives the pieces between the places of an operator of two characters.
fn split<'t>(text: &'t str, operator: &str) -> Vec<&'t str> {
    let ends = places(text, operator);
    let starts = [0].into_iter().chain(ends.iter().map(|end| end + 2));
    starts.zip(ends.iter().chain([&text.len()])).map(|(start, &end)| &text[start..end]).collect()
}

fn is_plain(text: &str) -> bool {
    places(text, "||").is_empty() && places(text, "?").is_empty()
}

impl Clause {
    fn compile(text: &str) -> Result<Self, String> {
        let operator = COMPARISONS
            .into_iter()
            .find_map(|operator| Some((operator, *places(text, operator).first()?)));
        let sides = operator.filter(|_| is_plain(text)).and_then(|(operator, at)| {
            let right = of_floats(&text[at + operator.len()..]).ok()?;
            Some((of_floats(&text[..at]).ok()?, operator, right))
        });
        // The brackets of `(a) || (b)` are no pair, and what lies between them does not compile.
        let within = text.trim().strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
        let bare = within.filter(|within| of_floats(within).is_ok()).unwrap_or(text);
        let pieces = split(bare, "||");
        let alternatives = match pieces.len() > 1 && places(bare, "?").is_empty() {
            true => pieces.into_iter().map(Requirement::compile).collect::<Result<_, _>>()?,
            false => Vec::new(),
        };
        Ok(Self { whole: of_floats(text)?, sides, alternatives })
    }
}

impl Requirement {
    pub fn compile(text: &str) -> Result<Self, String> {
        of_floats(text)?;
        let pieces = if is_plain(text) { split(text, "&&") } else { vec![text] };
        Ok(Self { clauses: pieces.into_iter().map(Clause::compile).collect::<Result<_, _>>()? })
    }

    pub fn variables(&self) -> impl Iterator<Item = &String> {
        self.clauses.iter().flat_map(|clause| clause.whole.variables())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Evaluator;

    #[test]
    fn clauses_split_only_where_each_must_hold() {
        let variables = Params::from([
            ("a1".into(), ParamValue::Float(3.0)),
            (format!("{GOLDEN}a1"), ParamValue::Float(2.0)),
            ("kind".into(), ParamValue::Text("1 && 2".into())),
        ]);
        let expectations: [(&str, &[bool]); 5] = [
            ("a1 <= 1.1 * golden.a1 && a1 < 2 * golden.a1", &[false, true]),
            ("a1 > 5 && a1 > 4 || a1 / 2 == 1.5", &[true]),
            ("(a1 > 5 || a1 > 2) && kind == '1 && 2'", &[true, true]),
            ("a1 > 1e-3 && a1 < 1e3 && a1 >= max(golden.a1, 4)", &[true, true, false]),
            ("a1 > 2 ? a1 > 2 && a1 < 3 : true", &[false]),
        ];
        for (text, expected) in expectations {
            let clauses = Requirement::compile(text).unwrap().clauses;
            let holds =
                |clause: &Clause| Evaluator::default().holds(&clause.whole, &variables).unwrap();
            assert_eq!(Vec::from_iter(clauses.iter().map(holds)), expected, "{text}");
        }
    }

    #[test]
    fn alternatives_are_found_with_or_without_brackets() {
        let expectations: [(&str, &[usize]); 5] = [
            ("a > 1 && b > 1 || c > 1", &[2, 1]),
            ("(a > 1 || c > 1)", &[1, 1]),
            ("(a > 1) || (c > 1)", &[1, 1]),
            ("!(a > 1 || c > 1)", &[]),
            ("a > 1 || c > 1 ? a > 2 : c > 2", &[]),
        ];
        for (text, expected) in expectations {
            let clauses = Requirement::compile(text).unwrap().clauses;
            let sizes = clauses[0].alternatives.iter().map(|it| it.clauses.len());
            assert_eq!(Vec::from_iter(sizes), expected, "{text}");
        }
    }
}
