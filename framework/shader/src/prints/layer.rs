//! Printing through the Khronos validation layer.
//!
//! Versions of the layer know different formats, word their messages differently, and hand a wrong
//! format to C's `printf`. So each print is replaced by one that every version knows: a mark, the
//! print's number, and the invocation and the arguments as 32-bit words. vklab formats those itself.
//! The print also passes a [`Gate`], since the layers of Vulkan 1.3 crash when their buffer is full.

use std::collections::HashMap;

use rspirv::binary::Assemble;
use rspirv::dr::{self, Builder, Instruction, Operand};
use rspirv::spirv::{BuiltIn, Decoration, Op, StorageClass, Word};
use vklab_device::{KernelDesc, Scalar};
use vklab_ir::SourceLine;
use vklab_ir::spirv::{Module, ParseError, word};
use vklab_printf::{Argument, Format};

use super::gate::{Gate, add_to_interface};
use super::{FORMAT, Site, sites};

const MARK: &str = "<vklab-print ";
const END: &str = ">";
/// Beside the arguments, a print takes at most so many words of the layer's buffer: its own header,
/// and the invocation.
const RECORD_WORDS: u32 = 16;

/// Why a kernel cannot print through the layer.
#[derive(Debug, thiserror::Error)]
pub enum LayerError {
    #[error("the module cannot be parsed: {0}")]
    Unreadable(#[from] ParseError),
    #[error("the prints cannot be rewritten: {0}")]
    Unwritable(#[from] dr::Error),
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
    /// With its counter at this value, a kernel only counts its prints.
    pub const CLOSED: u32 = 1 << 16;

    /// Rewrites the prints of a kernel to fit a buffer of the layer's, and gives their reader. The
    /// kernel gets one more binding, after all others, for a `u32` that counts its prints.
    pub fn prepare(desc: &mut KernelDesc, buffer_bytes: u32) -> Result<Self, LayerError> {
        let module = Module::parse(&desc.spirv)?;
        let sites = sites(&module, &desc.name);
        let words = |it: &Argument| it.components * it.scalar.size().div_ceil(4);
        let most = sites.iter().map(|site| site.arguments.iter().map(words).sum::<usize>()).max();
        let record_bytes = 4 * (RECORD_WORDS + most.unwrap_or_default() as u32);
        let room = (buffer_bytes / record_bytes).min(Self::CLOSED);
        let mut rewriter = Rewriter::new(&module, desc, room);
        let mut replacements = HashMap::new();
        for (number, site) in sites.iter().enumerate() {
            replacements.insert(site.instruction.result_id, rewriter.rewrite(number, site)?);
        }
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
    gate: Gate,
    emitted: Vec<Instruction>,
}

impl<'m> Rewriter<'m> {
    fn new(module: &'m Module, desc: &mut KernelDesc, room: u32) -> Self {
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
        add_to_interface(&mut builder, module, invocation[0]);
        let gate = Gate::new(&mut builder, module, desc, room);
        Self { module, builder, uint, invocation, gate, emitted: Vec::new() }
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

    fn rewrite(&mut self, number: usize, site: &Site) -> Result<Vec<Instruction>, dr::Error> {
        let [variable, vector, component] = self.invocation;
        let invocation = self.emit(Op::Load, vector, &[variable]);
        let scalar = self.module.scalar(component).unwrap_or(Scalar::U32);
        let axes = self.components(invocation, component, 3).into_iter();
        let mut words = Vec::from_iter(axes.flat_map(|axis| self.words(axis, component, scalar)));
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
        print.operands.push(Operand::IdRef(format));
        let void = print.result_type.expect("an extended instruction has a type");
        let function = self.gate.function(&mut self.builder, print, words.len())?;
        self.emit(Op::FunctionCall, void, &[&[function], &words[..]].concat());
        Ok(std::mem::take(&mut self.emitted))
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
