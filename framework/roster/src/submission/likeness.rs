//! Recognizing a file's name after a browser, an editor or a course system has changed it.

use std::cmp::Reverse;

use vklab_archive::extension;

/// How far a name is from the wanted one. The least is the best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    Exact,
    /// The name has other letter case, a `.txt` added, or `.yml` for `.yaml`.
    Respelled,
    /// The name has a copy's number. The highest was made last.
    Copy(Reverse<u32>),
}

/// Canvas stops counting and uses a UUID, so that copy is later than any with a number.
const UUID: u32 = u32::MAX;

/// A name may have so many changes, which is more than accidents add up to. Without a bound, long
/// names would make every search slow.
const CHANGES: usize = 6;

/// Gives `None` if `name` was not made from `wanted`.
pub fn of(name: &str, wanted: &str) -> Option<Likeness> {
    if name == wanted {
        return Some(Likeness::Exact);
    }
    let name = name.trim().to_lowercase();
    let wanted = wanted.to_lowercase();
    let (stem, ending) = wanted.split_at(wanted.rfind('.').unwrap_or(wanted.len()));
    let endings: &[&str] =
        if matches!(ending, ".yaml" | ".yml") { &[".yaml", ".yml"] } else { &[ending] };
    let mut rest = name.strip_prefix(stem)?;
    let mut has_ending = ending.is_empty();
    let mut copy = None;
    // The changes pile up in any order, as in `tiled (1).comp-2.txt`.
    for _ in 0..CHANGES {
        if rest.is_empty() {
            break;
        }
        let mut endings = endings.iter().filter(|ending| !ending.is_empty());
        if let Some(after) = endings.find_map(|ending| rest.strip_prefix(ending)) {
            has_ending = true;
            rest = after;
        } else if let Some(after) = rest.strip_prefix(".txt").filter(|_| has_ending) {
            rest = after;
        } else {
            let (number, after) = copy_mark(rest)?;
            copy = copy.max(Some(number));
            rest = after;
        }
    }
    (has_ending && rest.is_empty())
        .then(|| copy.map_or(Likeness::Respelled, |number| Likeness::Copy(Reverse(number))))
}

/// Reads `-2`, `-<uuid>`, ` (2)`, ` 2`, ` copy` or ` - Copy` from the start of a text. It
/// gives the copy's number and the rest of the text.
fn copy_mark(text: &str) -> Option<(u32, &str)> {
    let mark = text.trim_start_matches([' ', '-', '+']);
    if let Some(inner) = mark.strip_prefix('(') {
        let (number, after) = inner.split_once(')')?;
        return Some((number.parse().ok()?, after));
    }
    if mark.len() == text.len() {
        return None;
    }
    if let Some((uuid, after)) = mark.split_at_checked(36)
        && uuid.split('-').map(str::len).eq([8, 4, 4, 4, 12])
        && uuid.chars().all(|c| c == '-' || c.is_ascii_hexdigit())
    {
        return Some((UUID, after));
    }
    if let Some(after) = mark.strip_prefix("copy") {
        return Some((1, after));
    }
    let after = mark.trim_start_matches(|c: char| c.is_ascii_digit());
    Some((mark[..mark.len() - after.len()].parse().ok()?, after))
}

/// Gives the extension, seen through an added `.txt` and a copy's number.
pub fn kind(name: &str) -> String {
    let name = name.to_lowercase();
    let kind = extension(name.strip_suffix(".txt").unwrap_or(&name));
    kind.chars().take_while(|c| !matches!(c, '-' | ' ' | '(')).collect()
}

pub fn is_shader(name: &str) -> bool {
    matches!(kind(name).as_str(), "comp" | "glsl")
}
