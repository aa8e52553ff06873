//! The values of `vklab kernel`'s options.

use std::path::{Path, PathBuf};

use vklab_device::{BindingId, Number, Scalar};
use vklab_files::unknown;
use vklab_lab::data::{ArraySource, Fill, has_extension};
use vklab_lab::{binding, number};

type Parsed<T> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

fn pair<'t>(text: &'t str, form: &str) -> Parsed<(&'t str, &'t str)> {
    text.split_once('=')
        .map(|(name, value)| (name.trim(), value))
        .ok_or_else(|| format!("expected {form}").into())
}

fn is_data_file(path: &Path) -> bool {
    has_extension(path, "npy") || has_extension(path, "bin")
}

fn constant(text: &str) -> Parsed<Number> {
    match text.trim() {
        "true" => Ok(Number::Int(1)),
        "false" => Ok(Number::Int(0)),
        _ => Ok(number::parse(text)?),
    }
}

/// Reads `X[,Y[,Z]]`.
pub fn groups(text: &str) -> Parsed<[u32; 3]> {
    let counts = text.split(',').map(number::whole).collect::<Result<Vec<u32>, _>>()?;
    if counts.len() > 3 || counts.contains(&0) {
        return Err("expected one to three counts of at least 1, such as 64,64".into());
    }
    Ok(std::array::from_fn(|axis| counts.get(axis).copied().unwrap_or(1)))
}

/// Reads the id of an invocation or a workgroup, as `X[,Y[,Z]]`.
pub fn id(text: &str) -> Parsed<[u32; 3]> {
    let ids =
        text.split(',').map(|id| number::whole(id.trim())).collect::<Result<Vec<u32>, _>>()?;
    if ids.len() > 3 {
        return Err("expected one to three numbers, such as 5,3".into());
    }
    Ok(std::array::from_fn(|axis| ids.get(axis).copied().unwrap_or(0)))
}

/// Reads `[SET.]BINDING=FILE` or `[SET.]BINDING=TYPE:COUNT[:FILL]`.
pub fn buffer(text: &str) -> Parsed<(BindingId, ArraySource)> {
    let (binding, source) = pair(text, "[SET.]BINDING=SOURCE, such as 0=f32:1024:random")?;
    let binding = binding::parse(binding)?;
    if is_data_file(Path::new(source)) {
        return Ok((binding, ArraySource::File(source.into())));
    }
    let (scalar, count, fill) = match source.split(':').collect::<Vec<_>>()[..] {
        [scalar, count] => (scalar, count, "zeros"),
        [scalar, count, fill] => (scalar, count, fill),
        _ => {
            return Err(
                "expected a .npy or .bin file, or TYPE:COUNT[:FILL] such as f32:1024:random".into(),
            );
        }
    };
    let types = Scalar::ALL.map(|scalar| (scalar.to_string(), scalar));
    let fills = [
        ("zeros", Fill::Zeros),
        ("iota", Fill::Iota),
        ("random", Fill::Random),
        ("uninit", Fill::Uninit),
    ];
    let scalar = named("type", scalar, &types)?;
    let fill = named("fill", fill, &fills)?;
    match number::whole(count)? {
        count @ 1..0x1_0000_0000_0000 => {
            Ok((binding, ArraySource::Generated { scalar, count, fill }))
        }
        _ => Err(format!("a buffer cannot have {count} elements").into()),
    }
}

fn named<T: Copy>(what: &str, name: &str, known: &[(impl AsRef<str>, T)]) -> Parsed<T> {
    let found = known.iter().find(|(known, _)| known.as_ref() == name.trim());
    found
        .map(|(_, value)| *value)
        .ok_or_else(|| unknown(what, name, known.iter().map(|(name, _)| name)).into())
}

/// Reads `MEMBER=V[,V...]`.
pub fn push(text: &str) -> Parsed<(String, Vec<Number>)> {
    let (member, values) = pair(text, "MEMBER=VALUE, such as n=1024")?;
    Ok((member.into(), values.split(',').map(constant).collect::<Parsed<_>>()?))
}

/// Reads `ID=V`.
pub fn spec(text: &str) -> Parsed<(u32, Number)> {
    let (id, value) = pair(text, "ID=VALUE, such as 0=256")?;
    Ok((number::whole(id)?, constant(value)?))
}

/// Reads `[SET.]BINDING=FILE`.
pub fn save(text: &str) -> Parsed<(BindingId, PathBuf)> {
    let (binding, path) = pair(text, "[SET.]BINDING=FILE, such as 2=c.npy")?;
    if !is_data_file(Path::new(path)) {
        return Err("the file's name must end in .npy or .bin".into());
    }
    Ok((binding::parse(binding)?, path.into()))
}
