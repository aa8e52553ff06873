//! The message for an unknown name, with a suggestion.

/// Says that there is no `what` called `name`, with the nearest of the `known` ones, or else all.
pub fn unknown<S: AsRef<str>>(
    what: &str,
    name: &str,
    known: impl IntoIterator<Item = S>,
) -> String {
    let known: Vec<String> = known.into_iter().map(|name| name.as_ref().to_owned()).collect();
    let advice = match nearest(name, &known) {
        Some(nearest) => format!("did you mean `{nearest}`?"),
        None if known.is_empty() => "there are none".into(),
        None => format!("expected one of: {}", known.join(", ")),
    };
    format!("unknown {what} `{name}`; {advice}")
}

/// Gives the known name of which `name` is most likely a misspelling.
pub fn nearest<'a, S: AsRef<str>>(name: &str, known: &'a [S]) -> Option<&'a S> {
    let name: String = name.to_lowercase().chars().take(100).collect();
    let score = |candidate: &S| {
        let candidate = candidate.as_ref().to_lowercase();
        let is_part = name.len() >= 3 && candidate.contains(&name);
        strsim::normalized_damerau_levenshtein(&name, &candidate).max(f64::from(is_part) * 0.5)
    };
    let scored = known.iter().rev().map(|candidate| (score(candidate), candidate));
    scored.filter(|(score, _)| *score >= 0.5).max_by(|a, b| a.0.total_cmp(&b.0)).map(|best| best.1)
}

#[cfg(test)]
mod tests {
    use super::unknown;

    #[test]
    fn suggests_the_nearest_name_or_lists_all() {
        let known = ["n", "tile", "kernel"];
        assert_eq!(unknown("key", "tlie", known), "unknown key `tlie`; did you mean `tile`?");
        assert_eq!(unknown("key", "N", known), "unknown key `N`; did you mean `n`?");
        assert_eq!(
            unknown("key", "zzz", known),
            "unknown key `zzz`; expected one of: n, tile, kernel"
        );
    }
}
