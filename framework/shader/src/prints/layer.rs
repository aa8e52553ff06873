//! Printing through the Khronos validation layer.
//!
//! Versions of the layer know different formats, word their messages differently, and hand a wrong
//! format to C's `printf`. So each print is replaced by one that every version knows: a mark, the
//! print's number, and the invocation and the arguments as 32-bit words. vklab formats those itself.

use std::collections::HashMap;

use rspirv::binary::Assemble;
use rspirv::dr::{Builder, Instruction, Operand};
use rspirv::spirv::{BuiltIn, Decoration, Op, StorageClass, Word};
use vklab_device::{KernelDesc, Scalar};
use vklab_ir::SourceLine;
use vklab_ir::spirv::{Module, ParseError, word};
use vklab_printf::{Argument, Format};

use super::{FORMAT, Site, sites};

const MARK: &str = "<vklab-print ";
const END: &str = ">";

/// Why a kernel cannot print through the layer.
#[derive(Debug, thiserror::Error)]
pub enum LayerError {
    #[error("the module cannot be parsed: {0}")]
    Unreadable(#[from] ParseError),
    #[error("the module is not valid with its prints rewritten: {0}")]
    Invalid(#[from] vklab_spirv_val::InvalidModule),
}

/// Reads the layer's messages for one kernel.
pub struct LayerPrints(Vec<RewrittenPrint>);

struct RewrittenPrint {
    line: SourceLine,
    /// These are the types of all components of all arguments.
    scalars: Vec<Scalar>,
    format: Format,
}

/// What one invocation has printed once.
pub struct LayerPrint<'a> {
    pub invocation: [u32; 3],
    pub line: &'a SourceLine,
    pub format: &'a Format,
    pub bits: Vec<u64>,
}

impl LayerPrints {
    /// Rewrites the prints of a kernel, and gives their reader.
    pub fn prepare(desc: &mut KernelDesc) -> Result<Self, LayerError> {
        let module = Module::parse(&desc.spirv)?;
        let sites = sites(&module, &desc.name);
        let mut rewriter = Rewriter::new(&module);
        let numbered = sites.iter().enumerate();
        let mut replacements = HashMap::<_, _>::from_iter(
            numbered.map(|(number, it)| (it.instruction.result_id, rewriter.rewrite(number, it))),
        );
        let mut raw = rewriter.builder.module();
        for block in raw.functions.iter_mut().flat_map(|function| &mut function.blocks) {
            let replace = |it: Instruction| replacements.remove(&it.result_id).unwrap_or(vec![it]);
            block.instructions = block.instructions.drain(..).flat_map(replace).collect();
        }
        let spirv = raw.assemble();
        vklab_spirv_val::validate(&spirv)?;
        desc.spirv = spirv;

        let prints = sites.into_iter().map(|Site { line, arguments, format, .. }| {
            let scalars = arguments.iter().flat_map(|it| vec![it.scalar; it.components]);
            RewrittenPrint { line, scalars: scalars.collect(), format }
        });
        Ok(Self(prints.collect()))
    }

    /// Gives `None` for a message that is no print of this kernel.
    pub fn read(&self, message: &str) -> Option<LayerPrint<'_>> {
        let (words, _) = message.split_once(MARK)?.1.split_once(END)?;
        let mut words = words.split(' ').map(|word| u32::from_str_radix(word, 16).ok());
        let mut next = || words.next().flatten();
        let RewrittenPrint { line, scalars, format } = self.0.get(next()? as usize)?;
        let invocation = [next()?, next()?, next()?];
        let bits = scalars.iter().map(|&scalar| {
            let low = u64::from(next()?);
            Some(match scalar {
                Scalar::F16 => scalar.bits(Scalar::F32.value(low)),
                wide if wide.size() == 8 => u64::from(next()?) << 32 | low,
                _ => low,
            })
        });
        Some(LayerPrint { invocation, line, format, bits: bits.collect::<Option<_>>()? })
    }
}

/// Writes the instructions that take the place of each print.
struct Rewriter<'m> {
    module: &'m Module,
    builder: Builder,
    uint: Word,
    /// These are `gl_GlobalInvocationID`, its type, and the type of its components.
    invocation: [Word; 3],
    emitted: Vec<Instruction>,
}

impl<'m> Rewriter<'m> {
    fn new(module: &'m Module) -> Self {
        let mut builder = Builder::new_from_module(module.raw.clone());
        let uint = builder.type_int(32, 0);
        let declared = module.built_in(BuiltIn::GlobalInvocationId).and_then(|id| {
            let vector = module.pointee(module.definition(id)?)?;
            Some([id, vector, word(module.definition(vector)?, 0)?])
        });
        let invocation = declared.unwrap_or_else(|| {
            let vector = builder.type_vector(uint, 3);
            let pointer = builder.type_pointer(None, StorageClass::Input, vector);
            let id = builder.variable(pointer, None, StorageClass::Input, None);
            builder.decorate(id, Decoration::BuiltIn, [BuiltIn::GlobalInvocationId.into()]);
            [id, vector, uint]
        });
        let variable = Operand::IdRef(invocation[0]);
        for entry in &mut builder.module_mut().entry_points {
            let runs = word(entry, 1).is_some_and(|function| module.is_used(function));
            if runs && !entry.operands.contains(&variable) {
                entry.operands.push(variable.clone());
            }
        }
        Self { module, builder, uint, invocation, emitted: Vec::new() }
    }

    fn emit(&mut self, op: Op, ty: Word, operands: &[Word]) -> Word {
        let id = self.builder.id();
        let operands = operands.iter().copied().map(Operand::IdRef).collect();
        self.emitted.push(Instruction::new(op, Some(ty), Some(id), operands));
        id
    }

    fn components(&mut self, vector: Word, ty: Word, count: usize) -> Vec<Word> {
        let extract = |index| {
            let id = self.builder.id();
            let operands = vec![Operand::IdRef(vector), Operand::LiteralBit32(index)];
            self.emitted.push(Instruction::new(Op::CompositeExtract, Some(ty), Some(id), operands));
            id
        };
        (0..count as u32).map(extract).collect()
    }

    fn rewrite(&mut self, number: usize, site: &Site) -> Vec<Instruction> {
        let [variable, vector, component] = self.invocation;
        let invocation = self.emit(Op::Load, vector, &[variable]);
        let mut words = self.components(invocation, component, 3);
        for (&(id, ty), &Argument { scalar, components }) in
            site.operands.iter().zip(&site.arguments)
        {
            let Some(ty) = ty.filter(|_| components > 0) else { continue };
            let of_vector = self.module.definition(ty).filter(|_| components > 1);
            let ty = of_vector.and_then(|vector| word(vector, 0)).unwrap_or(ty);
            let values =
                if components > 1 { self.components(id, ty, components) } else { vec![id] };
            for value in values {
                words.extend(self.words(value, ty, scalar));
            }
        }
        let format = format!("{MARK}{number:x}{}{END}", " %x".repeat(words.len()));
        let format = self.builder.string(format);
        let mut print = site.instruction.clone();
        print.operands.truncate(FORMAT);
        print.operands.extend([format].into_iter().chain(words).map(Operand::IdRef));
        self.emitted.push(print);
        std::mem::take(&mut self.emitted)
    }

    /// Gives the one or two words of a scalar. A 16-bit float becomes a 32-bit one.
    fn words(&mut self, value: Word, ty: Word, scalar: Scalar) -> Vec<Word> {
        let uint = self.uint;
        let is_bool = self.module.definition(ty).is_some_and(|it| it.class.opcode == Op::TypeBool);
        vec![match scalar {
            _ if is_bool => {
                let [one, zero] = [1, 0].map(|it| self.builder.constant_bit32(uint, it));
                self.emit(Op::Select, uint, &[value, one, zero])
            }
            Scalar::U32 => value,
            Scalar::I32 | Scalar::F32 => self.emit(Op::Bitcast, uint, &[value]),
            Scalar::F16 => {
                let float = self.builder.type_float(32, None);
                let wide = self.emit(Op::FConvert, float, &[value]);
                self.emit(Op::Bitcast, uint, &[wide])
            }
            wide if wide.size() == 8 => {
                let pair = self.builder.type_vector(uint, 2);
                let halves = self.emit(Op::Bitcast, pair, &[value]);
                return self.components(halves, uint, 2);
            }
            _ => self.emit(Op::UConvert, uint, &[value]),
        }]
    }
}
