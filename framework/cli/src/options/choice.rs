//! An option whose value is one of a few names.

use clap::builder::{PossibleValuesParser, TypedValueParser};

/// Makes a parser that accepts these names, and gives the value that is paired with the chosen one.
pub fn one_of<T: Copy + Send + Sync + 'static, const N: usize>(
    choices: [(&'static str, T); N],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.map(|(name, _)| name)).map(move |chosen| {
        let choice = choices.iter().find(|(name, _)| *name == chosen);
        let (_, value) = choice.expect("clap accepts only these names");
        *value
    })
}
