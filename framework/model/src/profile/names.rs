//! The names that drivers give a card.

use super::Profile;

/// Mesa renames a chip once it is on sale. Each row has one chip's names, the newest first.
const RENAMED: [&[&str]; 8] = [
    &["navi31", "gfx1100"],
    &["navi32", "gfx1101"],
    &["navi33", "gfx1102"],
    &["phoenix", "gfx1103_r1"],
    &["phoenix2", "gfx1103_r2"],
    &["strix1", "gfx1150"],
    &["strix_halo", "gfx1151"],
    &["krackan1", "gfx1152"],
];

/// Returns every name that RADV has had for a family, the newest first and in lower case.
pub fn radv_names(family: &str) -> Vec<String> {
    let family = family.to_lowercase();
    match RENAMED.iter().find(|names| names.contains(&family.as_str())) {
        Some(names) => names.iter().map(|&name| name.into()).collect(),
        None => vec![family],
    }
}

fn words(name: &str) -> Vec<String> {
    let parts = name.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    parts.filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

impl Profile {
    /// Returns whether a driver's name for a device is one of this card's. Whole words are compared,
    /// since an RX 7600M is no RX 7600.
    pub(super) fn is_called(&self, name: &str) -> bool {
        let name = words(name);
        let has = |part: Vec<String>| {
            !part.is_empty() && name.windows(part.len()).any(|window| window == part)
        };
        self.names.iter().any(|part| has(words(part))) || self.is_called_by_chip(&name)
    }

    /// Where RADV does not know the product, its name is like "AMD Radeon Graphics (RADV NAVI33)".
    /// The chip then decides, but not against a model number.
    fn is_called_by_chip(&self, name: &[String]) -> bool {
        let Some(place) = name.iter().position(|word| word == "radv") else { return false };
        let has_model_number =
            name[..place].iter().any(|word| word.contains(|letter: char| letter.is_ascii_digit()));
        let mut chips = self.radv_family.iter().flat_map(|family| radv_names(family));
        !has_model_number && chips.any(|chip| name.get(place + 1) == Some(&chip))
    }
}
