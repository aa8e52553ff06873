//! The formats of `debugPrintfEXT`: those of C's `printf` for numbers, and `%v4f` and its kin for
//! vectors. The model and Vulkan both print through this crate, so they give the same text.
//!
//! A format never fails. Where it disagrees with an argument, the argument's own type decides, and
//! [`Format::problems`] says what is wrong.

#![forbid(unsafe_code)]

use std::ops::Range;
use std::sync::LazyLock;

use fish_printf::{Arg, printf_c_locale};
use regex_lite::{Captures, Regex};
use vklab_device::Scalar;

/// A printed line is cut after so many bytes.
pub const MAX_LINE_BYTES: usize = 1000;

/// This matches `%%`, a conversion, or a `%` that begins neither.
static CONVERSION: LazyLock<Regex> = LazyLock::new(|| {
    let conversion = r"(?<flags>[-+#0]*)(?<width>\d*)(\.(?<precision>\d*))?(v(?<components>\d))?[lh]{0,2}(?<letter>[a-zA-Z])";
    Regex::new(&format!("%(%|{conversion})?")).expect("the pattern is valid")
});

/// The type of one argument of a print. A `bool` counts as a `u32`.
#[derive(Clone, Copy, Debug)]
pub struct Argument {
    pub scalar: Scalar,
    /// A scalar has one component. What is neither a scalar nor a vector has none.
    pub components: usize,
}

impl Argument {
    /// This stands for a matrix, an array, a struct or a string.
    pub const UNPRINTABLE: Self = Self { scalar: Scalar::U32, components: 0 };
}

/// A format that has been matched with the types of its arguments.
pub struct Format {
    pieces: Vec<Piece>,
    /// Each of these says how the format and the arguments disagree.
    pub problems: Vec<String>,
}

enum Piece {
    Text(String),
    Values(Values),
}

/// The components of one argument, and how to write each.
struct Values {
    /// This is a conversion of C's that suits `scalar`, such as `%8.2f`.
    conversion: String,
    scalar: Scalar,
    /// These are the places of the components among those of all arguments.
    places: Range<usize>,
}

impl Format {
    pub fn new(text: &str, arguments: &[Argument]) -> Self {
        let mut format = Self { pieces: Vec::new(), problems: Vec::new() };
        // Each print is a line of its own.
        let text = text.strip_suffix('\n').unwrap_or(text);
        let mut unused = arguments.iter();
        let mut next_place = 0;
        let mut done = 0;
        for found in CONVERSION.captures_iter(text) {
            let whole = found.get(0).expect("a match has a whole");
            format.add_text(&text[done..whole.start()]);
            done = whole.end();
            let written = whole.as_str();
            let Some(letter) = found.name("letter").and_then(|it| it.as_str().chars().next())
            else {
                if written == "%" {
                    format
                        .add_problem("a `%` begins no conversion; write `%%` for the sign".into());
                }
                format.add_text("%");
                continue;
            };
            let Some(&argument) = unused.next() else {
                format.add_problem(format!("`{written}` has no argument"));
                format.add_text(written);
                continue;
            };
            // The validation layer takes `%ul` for a 64-bit integer in hexadecimal.
            let is_long_hex =
                letter == 'u' && argument.scalar.size() == 8 && text[done..].starts_with('l');
            done += usize::from(is_long_hex);
            format.add_values(&found, if is_long_hex { 'x' } else { letter }, argument, next_place);
            next_place += argument.components;
        }
        format.add_text(&text[done..]);
        if unused.len() > 0 {
            let given = arguments.len();
            let used = given - unused.len();
            format.add_problem(format!("the format uses {used} of its {given} arguments"));
        }
        format
    }

    fn add_text(&mut self, text: &str) {
        self.pieces.push(Piece::Text(text.into()));
    }

    fn add_problem(&mut self, problem: String) {
        if !self.problems.contains(&problem) {
            self.problems.push(problem);
        }
    }

    fn add_values(&mut self, found: &Captures, letter: char, argument: Argument, place: usize) {
        let Argument { scalar, components } = argument;
        let written = &found[0];
        if components == 0 {
            self.add_problem(format!(
                "`{written}` is given neither a number nor a vector; print its elements one by one"
            ));
            return self.add_text("?");
        }
        let suits = if scalar.is_float() { "aAeEfFgG" } else { "diouxX" }.contains(letter);
        let letter = match scalar.letter() {
            _ if suits => letter,
            'f' => 'f',
            'i' => 'd',
            _ => 'u',
        };
        let wanted = found.name("components").map_or("1", |it| it.as_str());
        if !suits || wanted != components.to_string() {
            let (given, right) = match components {
                1 => (scalar.to_string(), format!("%{letter}")),
                _ => (
                    format!("a vector of {components} {scalar}"),
                    format!("%v{components}{letter}"),
                ),
            };
            self.add_problem(format!("`{written}` is given {given}, which takes `{right}`"));
        }

        // Anything wider than this would be cut off.
        let bounded = |digits: &str| {
            let number = format!("0{digits}").parse().unwrap_or(usize::MAX);
            number.min(MAX_LINE_BYTES + 1)
        };
        let width = found.name("width").filter(|it| !it.is_empty());
        let width = String::from_iter(width.map(|it| bounded(it.as_str()).to_string()));
        let precision = found.name("precision").filter(|_| suits);
        let precision = String::from_iter(precision.map(|it| format!(".{}", bounded(it.as_str()))));
        let conversion = format!("%{}{width}{precision}{letter}", &found["flags"]);
        self.pieces.push(Piece::Values(Values {
            conversion,
            scalar,
            places: place..place + components,
        }));
    }

    /// Gives the line for the bits of all components of all arguments, each zero-extended.
    pub fn text(&self, bits: &[u64]) -> String {
        let mut line = String::new();
        for piece in &self.pieces {
            match piece {
                Piece::Text(text) => line.extend(text.chars().take(MAX_LINE_BYTES + 1)),
                Piece::Values(values) => values.write(&mut line, bits),
            }
            if line.len() > MAX_LINE_BYTES {
                let end = (0..=MAX_LINE_BYTES).rfind(|&end| line.is_char_boundary(end));
                line.truncate(end.unwrap_or_default());
                return line + "... (cut)";
            }
        }
        line
    }
}

impl Values {
    fn write(&self, line: &mut String, bits: &[u64]) {
        for (index, &bits) in bits[self.places.clone()].iter().enumerate() {
            if index > 0 {
                *line += ", ";
            }
            printf_c_locale(line, self.conversion.as_str(), &mut [self.value(bits)])
                .expect("the conversion was made to suit the value");
        }
    }

    /// As in C, an integer's conversion says whether its top bit is a sign.
    fn value(&self, bits: u64) -> Arg<'static> {
        let is_signed = self.conversion.ends_with(['d', 'i']);
        match self.scalar {
            float if float.is_float() => Arg::Float(float.value(bits).as_f64()),
            _ if !is_signed => Arg::UInt(bits),
            Scalar::I8 => Arg::SInt((bits as i8).into(), 64),
            Scalar::I16 => Arg::SInt((bits as i16).into(), 64),
            Scalar::I32 | Scalar::U32 => Arg::SInt((bits as i32).into(), 64),
            _ => Arg::SInt(bits as i64, 64),
        }
    }
}

#[cfg(test)]
mod tests {
    use Scalar::*;

    use super::*;

    fn printed(text: &str, arguments: &[(Scalar, &[u64])]) -> (String, Vec<String>) {
        let types = arguments.iter().map(|&(scalar, it)| Argument { scalar, components: it.len() });
        let format = Format::new(text, &Vec::from_iter(types));
        let bits = Vec::from_iter(arguments.iter().flat_map(|(_, bits)| bits.iter().copied()));
        (format.text(&bits), format.problems)
    }

    #[test]
    fn each_conversion_gives_the_text_of_c() {
        let float = &[1234.5f32.to_bits().into()][..];
        let expectations: [(&str, Scalar, &[u64], &str); 22] = [
            ("%d", I32, &[0xffff_fffe], "-2"),
            ("%i", U32, &[0xffff_fffe], "-2"),
            ("%u", I32, &[0xffff_fffe], "4294967294"),
            ("%d", I8, &[0xfe], "-2"),
            ("%d", U16, &[0xfffe], "65534"),
            ("%#06x", U32, &[255], "0x00ff"),
            ("%X", U32, &[255], "FF"),
            ("%-4o|", U32, &[8], "10  |"),
            ("%ld", I64, &[u64::MAX], "-1"),
            ("%lu", U64, &[u64::MAX], "18446744073709551615"),
            ("%lx", U64, &[1 << 40], "10000000000"),
            ("%ul", U64, &[1 << 40], "10000000000"),
            ("%ulanes", U32, &[64], "64lanes"),
            ("%f", F32, float, "1234.500000"),
            ("%+9.1F", F32, float, "  +1234.5"),
            ("%.2E", F32, float, "1.23E+03"),
            ("%g", F32, float, "1234.5"),
            ("%a", F32, float, "0x1.34ap+10"),
            ("%.17g", F64, &[0.1f64.to_bits()], "0.10000000000000001"),
            ("%1.2v2f", F16, &[0x3c00, 0xfc00], "1.00, -inf"),
            ("%v3u%%\n", U32, &[1, 2, 3], "1, 2, 3%"),
            ("%v2lu", U64, &[1 << 32, 0], "4294967296, 0"),
        ];
        for (text, scalar, bits, expected) in expectations {
            assert_eq!(printed(text, &[(scalar, bits)]), (expected.into(), vec![]), "{text}");
        }
    }

    #[test]
    fn a_wrong_format_still_prints_the_values_and_says_why_it_is_wrong() {
        let expectations: [(&str, Scalar, &[u64], &str, &str); 8] = [
            ("%d", F16, &[0x3e00], "1.500000", "`%d` is given f16, which takes `%f`"),
            ("%.2f", I32, &[7], "7", "`%.2f` is given i32, which takes `%d`"),
            ("%s", U32, &[7], "7", "`%s` is given u32, which takes `%u`"),
            ("%u", U32, &[1, 2], "1, 2", "a vector of 2 u32, which takes `%v2u`"),
            ("%d %n", I32, &[1], "1 %n", "`%n` has no argument"),
            ("none", I32, &[1], "none", "uses 0 of its 1 arguments"),
            ("%d% done", I32, &[9], "9% done", "write `%%`"),
            ("%f", F32, &[], "?", "neither a number nor a vector"),
        ];
        for (text, scalar, bits, expected, problem) in expectations {
            let (line, problems) = printed(text, &[(scalar, bits)]);
            assert_eq!(line, expected);
            assert!(matches!(&problems[..], [only] if only.contains(problem)), "{problems:?}");
        }
    }

    #[test]
    fn a_long_line_is_cut() {
        for text in ["%99999999999999999999999f", "%.2000000000f", &"é".repeat(5000)] {
            let (line, _) = printed(text, &[(F32, &[0])]);
            assert_eq!(line.strip_suffix("... (cut)").map(str::len), Some(MAX_LINE_BYTES));
        }
    }
}
