//! Where an element of a buffer came from.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

/// A case's `sources` leave out an output of more elements.
pub const MAX_LISTED_ELEMENTS: usize = 1 << 18;

/// The last write of one element, and the input elements whose data flowed into it. Indexes and
/// conditions do not count as flow.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Explanation {
    /// This is an output's name for a lab, and a binding for `kernel`. So are the keys of the maps.
    pub output: String,
    /// This counts the output's scalars.
    pub index: u64,
    /// The element holds this value. It is text, because JSON has no NaN.
    pub value: String,
    pub written_by: WrittenBy,
    /// The shader's file. It and the next five fields are known only if a shader wrote the element.
    pub file: Option<String>,
    pub line: Option<usize>,
    /// This is the text of the line.
    pub source: Option<String>,
    /// This is the writer's `gl_GlobalInvocationID`.
    pub invocation: Option<[u32; 3]>,
    pub workgroup: Option<[u32; 3]>,
    /// The case's dispatches are counted from 0.
    pub dispatch: Option<usize>,
    /// The case has run so many dispatches up to the check of this output.
    pub dispatches: usize,
    pub inputs: Inputs,
    /// These are the dimensions of the output and of its inputs. The last one changes fastest.
    pub shapes: IndexMap<String, Vec<u64>>,
    /// For `kernel`, this has the shader's own name for each binding that is one array of scalars.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub names: IndexMap<String, String>,
}

/// For each input that has flowed into an element, this has the indexes of its scalars.
pub type Inputs = IndexMap<String, IndexSet>;

/// What wrote an element last. A copy passes on the shader or the fill that wrote its source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum WrittenBy {
    Shader,
    Host,
    /// A copy brought what the host had written elsewhere.
    Copy,
    Fill,
    Nothing,
}

/// Distinct indexes in ascending order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "Vec<u64>")]
pub struct IndexSet(Vec<u64>);

impl IndexSet {
    pub fn indexes(&self) -> &[u64] {
        &self.0
    }
}

impl From<Vec<u64>> for IndexSet {
    fn from(mut indexes: Vec<u64>) -> Self {
        indexes.sort_unstable();
        indexes.dedup();
        Self(indexes)
    }
}

impl FromIterator<u64> for IndexSet {
    fn from_iter<I: IntoIterator<Item = u64>>(indexes: I) -> Self {
        Vec::from_iter(indexes).into()
    }
}
