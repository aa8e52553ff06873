//! From SPIR-V to a [`Program`], once for each kernel.
//!
//! The module has passed the validator, and reflection has accepted it. Anything that the model
//! does not run is refused here, by name and line.

mod arithmetic;
mod builder;
mod composite;
mod flow;
mod function;
mod globals;
mod glsl;
mod instruction;
mod linear;
mod memory;
mod pointer;
mod subgroup;

use std::collections::HashMap;
use std::rc::Rc;

use rspirv::dr::Instruction;
use rspirv::spirv::Word;
use vklab_device::{KernelDesc, Scalar};
use vklab_shader::reflect::{self, Module, Shape, Types};

use self::builder::Builder;
use self::pointer::Pointer;
use crate::program::{Program, Value};

/// Scalars in one value or one invocation's variable.
const MAX_SCALARS: u64 = 1 << 16;

pub(crate) enum Refusal {
    /// Completes "the model does not run ...".
    Unsupported(String),
    /// Completes "too large for the model: ...".
    TooLarge(String),
}

type Lowered<T> = Result<T, Refusal>;

fn malformed<T>() -> Lowered<T> {
    Err(Refusal::Unsupported("this use of an instruction".into()))
}

/// An operand that is an id or a 32-bit literal.
fn word(instruction: &Instruction, index: usize) -> Lowered<Word> {
    reflect::word(instruction, index).map_or_else(malformed, Ok)
}

/// What an id stands for.
#[derive(Clone)]
struct Item {
    form: Form,
    /// Items with one number hold the same value, within a block.
    number: u32,
}

#[derive(Clone)]
enum Form {
    /// The scalars of a value, in order; a matrix column by column.
    Data(Rc<[Value]>),
    Pointer(Pointer),
}

impl From<Vec<Value>> for Form {
    fn from(values: Vec<Value>) -> Self {
        Self::Data(values.into())
    }
}

struct Lowering<'m> {
    module: &'m Module,
    types: &'m Types,
    desc: &'m KernelDesc,
    code: Builder,
    /// A function is not re-entered, so each inlining simply replaces its ids.
    items: HashMap<Word, Item>,
    type_of: HashMap<Word, Word>,
    numbers: HashMap<Vec<u32>, u32>,
    /// The next number that nothing has.
    fresh: u32,
    memory: memory::State,
    /// Calls that are being inlined.
    depth: usize,
}

/// The refusal comes with the file and line that were being lowered.
pub(crate) fn lower(desc: &KernelDesc) -> Result<Program, (Refusal, String, Option<usize>)> {
    let unreadable =
        |why| (Refusal::Unsupported(format!("this module ({why})")), desc.name.clone(), None);
    let (module, types) = reflect::parse(desc).map_err(unreadable)?;
    let all = module.raw.types_global_values.iter().chain(module.code());
    let mut lowering = Lowering {
        module: &module,
        types: &types,
        desc,
        code: Builder::new(&desc.name, desc.workgroup),
        items: HashMap::new(),
        type_of: all.filter_map(|step| Some((step.result_id?, step.result_type?))).collect(),
        numbers: HashMap::new(),
        fresh: 0,
        memory: memory::State::new(&module),
        depth: 0,
    };
    match lowering.globals().and_then(|()| lowering.entry_point()) {
        Ok(()) => Ok(lowering.code.finish()),
        Err(refusal) => {
            let (file, line) = lowering.code.place();
            Err((refusal, file, line))
        }
    }
}

impl Lowering<'_> {
    fn item(&self, id: Word) -> Lowered<&Item> {
        self.items.get(&id).map_or_else(malformed, Ok)
    }

    fn define(&mut self, id: Word, form: Form) {
        self.fresh += 1;
        self.items.insert(id, Item { form, number: self.fresh });
    }

    /// An operand's scalars.
    fn data(&self, instruction: &Instruction, index: usize) -> Lowered<Rc<[Value]>> {
        self.data_of(word(instruction, index)?)
    }

    fn data_of(&self, id: Word) -> Lowered<Rc<[Value]>> {
        match &self.item(id)?.form {
            Form::Data(values) => Ok(values.clone()),
            Form::Pointer(_) => {
                Err(Refusal::Unsupported("pointers as values (variable pointers)".into()))
            }
        }
    }

    /// An operand that is one scalar.
    fn value(&self, instruction: &Instruction, index: usize) -> Lowered<Value> {
        self.data(instruction, index)?.first().copied().map_or_else(malformed, Ok)
    }

    /// An operand whose value is known before the kernel runs.
    fn known(&self, instruction: &Instruction, index: usize) -> Lowered<u64> {
        self.code.known(self.value(instruction, index)?).map_or_else(malformed, Ok)
    }

    fn operand_shape(&self, instruction: &Instruction, index: usize) -> Lowered<&Shape> {
        let ty = self.type_of.get(&word(instruction, index)?);
        ty.map_or_else(malformed, |&ty| Ok(&self.types.get(ty).shape))
    }

    /// The types of a value's scalars.
    fn scalars(&self, ty: Word) -> Lowered<Vec<Scalar>> {
        let layout = self.types.get(ty);
        if layout.scalars > MAX_SCALARS {
            let count = layout.scalars;
            return Err(Refusal::TooLarge(format!(
                "a variable or value of {count} scalars; the limit is {MAX_SCALARS}"
            )));
        }
        Ok(match layout.shape {
            _ if layout.scalars == 0 => Vec::new(),
            Shape::Scalar(scalar) | Shape::Vector(scalar, _) | Shape::Matrix { scalar, .. } => {
                vec![scalar; layout.scalars as usize]
            }
            Shape::Array { element, length, .. } => self.scalars(element)?.repeat(length as usize),
            Shape::Struct(ref members) => members
                .iter()
                .map(|member| self.scalars(member.ty))
                .collect::<Lowered<Vec<_>>>()?
                .concat(),
            Shape::Opaque => Vec::new(),
        })
    }

    fn result_scalars(&self, instruction: &Instruction) -> Lowered<Vec<Scalar>> {
        self.scalars(instruction.result_type.unwrap_or_default())
    }

    /// The type of the result's first scalar.
    fn result_scalar(&self, instruction: &Instruction) -> Lowered<Scalar> {
        self.result_scalars(instruction)?.first().copied().map_or_else(malformed, Ok)
    }
}
