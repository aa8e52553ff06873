//! Finding a declaration in a shader's text, since SPIR-V gives it no line.

use vklab_device::BindingId;
use vklab_ir::Language;

use crate::source::SourceFile;

/// What to look for in the text.
#[derive(Clone, Debug)]
pub(crate) enum Place {
    /// The first line whose code has this pattern, ignoring spaces.
    Pattern(String),
    /// The line that has this pattern, unless several have it.
    Sole(&'static str),
    Binding(BindingId),
}

impl From<&str> for Place {
    fn from(pattern: &str) -> Self {
        Self::Pattern(pattern.into())
    }
}

impl From<&String> for Place {
    fn from(pattern: &String) -> Self {
        Self::Pattern(pattern.clone())
    }
}

impl From<BindingId> for Place {
    fn from(binding: BindingId) -> Self {
        Self::Binding(binding)
    }
}

impl Place {
    /// Gives the file, and the number of the line in it.
    pub fn find<'s>(
        &self,
        sources: &'s [SourceFile],
        language: Language,
    ) -> Option<(&'s SourceFile, usize)> {
        let lines = || {
            sources.iter().flat_map(|source| {
                let line = move |(code, number): (String, usize)| {
                    (String::from_iter(code.split_whitespace()), (source, number))
                };
                source.code().into_iter().zip(1..).map(line)
            })
        };
        let found = match self {
            Self::Pattern(pattern) => {
                let mut patterns = [pattern.clone()].into_iter().chain(respell(pattern, language));
                patterns.find_map(|pattern| lines().find(|(code, _)| has_pattern(code, &pattern)))
            }
            Self::Sole(pattern) => {
                let mut lines = lines().filter(|(code, _)| has_pattern(code, pattern));
                lines.next().filter(|_| lines.next().is_none())
            }
            Self::Binding(binding) => {
                let has_number = |code: &str| number_in(code) == Some(binding.number);
                let mut lines = Vec::from_iter(lines().filter(|(code, _)| has_number(code)));
                // The set may stand on another line, or be a macro. That matters only if several
                // lines have the number.
                if lines.len() > 1 {
                    lines.retain(|(code, _)| set_in(code).unwrap_or(0) == binding.set);
                }
                lines.into_iter().next()
            }
        };
        found.map(|(_, place)| place)
    }
}

/// Gives the text that another language has where GLSL has `pattern`, if that differs.
fn respell(pattern: &str, language: Language) -> Option<String> {
    Some(match (language, pattern) {
        (Language::Glsl, _) => return None,
        (Language::Wgsl, "local_size") => "@workgroup_size".into(),
        (Language::Wgsl, "shared") => "<workgroup>".into(),
        (Language::Wgsl, "push_constant") => "<immediate>".into(),
        (_, "local_size") => "numthreads".into(),
        _ => pattern.replace('=', "("),
    })
}

/// A pattern that ends in a number does not match the start of a longer one.
fn has_pattern(code: &str, pattern: &str) -> bool {
    let ends = |(at, _)| !code[at + pattern.len()..].starts_with(|c: char| c.is_ascii_digit());
    code.match_indices(pattern).any(ends)
}

/// Reads a binding's number as GLSL, WGSL or HLSL has it, from code with no spaces.
fn number_in(code: &str) -> Option<u32> {
    number_after(code, &["binding=", "binding(", "register(t", "register(u", "register(b"])
}

fn set_in(code: &str) -> Option<u32> {
    let after_binding = format!("::binding({},", number_in(code)?);
    number_after(code, &["(set=", ",set=", "@group(", ",space", &after_binding])
}

fn number_after(code: &str, starts: &[&str]) -> Option<u32> {
    starts.iter().find_map(|start| code.split_once(start)?.1.split([',', ')']).next()?.parse().ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_language_names_its_set_and_binding() {
        let declarations = [
            "layout(binding=12,set=3)buffer",
            "layout(set=3,offset=0,binding=12)buffer",
            "@group(3)@binding(12)var<storage>",
            "[[vk::binding(12,3)]]RWStructuredBuffer<uint>x:register(u0);",
            "RWStructuredBuffer<uint>x:register(u12,space3);",
        ];
        for code in declarations {
            assert_eq!((set_in(code), number_in(code)), (Some(3), Some(12)), "{code}");
        }
        assert_eq!(set_in("layout(binding=1,offset=4)"), None);
    }
}
