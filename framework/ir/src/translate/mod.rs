//! From SPIR-V to a [`Program`], once for each kernel.
//!
//! The module has passed the validator, and reflection has accepted it. Anything that the IR cannot
//! express is refused here, by name and line.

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

use self::builder::Builder;
use self::pointer::Pointer;
use crate::spirv::{self, Constants, MAX_SCALARS, Module, Shape, Specialization, Types};
use crate::{Program, SourceLine, Value};

/// Why a valid module has no program.
#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error("the model does not run {0}")]
    Unsupported(String),
    #[error("too large for the model: {0}")]
    TooLarge(String),
}

/// A refusal, with the line that was being translated.
#[derive(Debug, thiserror::Error)]
#[error("{line}: {refusal}")]
pub struct TranslationError {
    pub refusal: Refusal,
    pub line: SourceLine,
}

type Translated<T> = Result<T, Refusal>;

fn malformed<T>() -> Translated<T> {
    Err(Refusal::Unsupported("this use of an instruction".into()))
}

/// An operand that is an id or a 32-bit literal.
fn word(instruction: &Instruction, index: usize) -> Translated<Word> {
    spirv::word(instruction, index).map_or_else(malformed, Ok)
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

struct Translator<'m> {
    module: &'m Module,
    types: &'m Types,
    constants: &'m Constants,
    desc: &'m KernelDesc,
    code: Builder,
    /// A function is not re-entered, so each inlining simply replaces its ids.
    items: HashMap<Word, Item>,
    type_of: HashMap<Word, Word>,
    numbers: HashMap<Vec<u32>, u32>,
    /// The last number that an item has got.
    fresh: u32,
    memory: memory::State,
    /// How many calls are being inlined.
    depth: usize,
}

/// Makes the program of a kernel's entry point, with its specialization constants.
pub fn translate(desc: &KernelDesc) -> Result<Program, TranslationError> {
    let unreadable = |why: String| TranslationError {
        refusal: Refusal::Unsupported(format!("this module ({why})")),
        line: SourceLine { file: desc.name.clone(), number: None },
    };
    let module = Module::parse(&desc.spirv).map_err(unreadable)?;
    let specs = Vec::from_iter(desc.specs.iter().map(|spec| (spec.id, spec.value)));
    let Specialization { constants, types } =
        Specialization::of(&module, &specs).map_err(|error| unreadable(error.to_string()))?;
    let all = module.raw.types_global_values.iter().chain(module.code());
    let mut translator = Translator {
        module: &module,
        types: &types,
        constants: &constants,
        desc,
        code: Builder::new(&desc.name, desc.workgroup),
        items: HashMap::new(),
        type_of: all.filter_map(|step| Some((step.result_id?, step.result_type?))).collect(),
        numbers: HashMap::new(),
        fresh: 0,
        memory: memory::State::new(&module),
        depth: 0,
    };
    match translator.globals().and_then(|()| translator.entry_point()) {
        Ok(()) => Ok(translator.code.finish()),
        Err(refusal) => Err(TranslationError { refusal, line: translator.code.source_line() }),
    }
}

impl Translator<'_> {
    fn item(&self, id: Word) -> Translated<&Item> {
        self.items.get(&id).map_or_else(malformed, Ok)
    }

    fn define(&mut self, id: Word, form: Form) {
        self.fresh += 1;
        self.items.insert(id, Item { form, number: self.fresh });
    }

    /// An operand's scalars.
    fn data(&self, instruction: &Instruction, index: usize) -> Translated<Rc<[Value]>> {
        self.data_of(word(instruction, index)?)
    }

    fn data_of(&self, id: Word) -> Translated<Rc<[Value]>> {
        match &self.item(id)?.form {
            Form::Data(values) => Ok(values.clone()),
            Form::Pointer(_) => {
                Err(Refusal::Unsupported("pointers as values (variable pointers)".into()))
            }
        }
    }

    /// An operand that is one scalar.
    fn value(&self, instruction: &Instruction, index: usize) -> Translated<Value> {
        self.data(instruction, index)?.first().copied().map_or_else(malformed, Ok)
    }

    /// An operand whose value is known before the kernel runs.
    fn known(&self, instruction: &Instruction, index: usize) -> Translated<u64> {
        self.code.program.constant(self.value(instruction, index)?).map_or_else(malformed, Ok)
    }

    fn operand_type(&self, instruction: &Instruction, index: usize) -> Translated<Word> {
        self.type_of.get(&word(instruction, index)?).copied().map_or_else(malformed, Ok)
    }

    fn operand_shape(&self, instruction: &Instruction, index: usize) -> Translated<&Shape> {
        Ok(&self.types.get(self.operand_type(instruction, index)?).shape)
    }

    /// Gives the types of a value's scalars.
    fn scalars(&self, ty: Word) -> Translated<Vec<Scalar>> {
        self.types.scalar_types(ty).ok_or_else(|| {
            let count = self.types.get(ty).scalars;
            Refusal::TooLarge(format!(
                "a variable or value of {count} scalars; the limit is {MAX_SCALARS}"
            ))
        })
    }

    fn result_scalars(&self, instruction: &Instruction) -> Translated<Vec<Scalar>> {
        self.scalars(instruction.result_type.unwrap_or_default())
    }

    /// The type of the result's first scalar.
    fn result_scalar(&self, instruction: &Instruction) -> Translated<Scalar> {
        self.result_scalars(instruction)?.first().copied().map_or_else(malformed, Ok)
    }
}
