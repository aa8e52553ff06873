//! A shader's prints. They change nothing that is counted, judged or timed, because all that runs
//! with a module from which they are gone. A second run, of the module as written, prints.

mod assignments;
mod code;
mod control;
mod declarations;
mod gate;
mod kept;
mod layer;
mod loops;
mod slice;
mod strip;
mod variables;

use std::collections::HashMap;

use rspirv::binary::Assemble;
use rspirv::dr::Instruction;
use rspirv::spirv::{Op, Word};
use vklab_device::{Finding, FindingKind};
use vklab_ir::SourceLine;
use vklab_ir::spirv::{Module, PRINTF, word};
use vklab_printf::{Argument, Format};

pub use self::layer::{LayerError, LayerPrint, LayerPrints};
use crate::instructions;

/// The index of a print's format among its operands. The arguments follow it.
const FORMAT: usize = 2;

/// A module that imports the instruction set of prints.
pub(crate) struct Printing(Module);

/// One call of `debugPrintfEXT` in a module.
struct Site<'m> {
    instruction: &'m Instruction,
    line: SourceLine,
    /// Each argument has its id and the id of its type. A string has no type.
    operands: Vec<(Word, Option<Word>)>,
    arguments: Vec<Argument>,
    format: Format,
}

fn is_print(module: &Module, instruction: &Instruction) -> bool {
    let set = word(instruction, 0).filter(|_| instruction.class.opcode == Op::ExtInst);
    let mut imports = module.raw.ext_inst_imports.iter();
    set.is_some() && imports.any(|it| it.result_id == set && it.operands == [PRINTF.into()])
}

fn argument(module: &Module, ty: Word) -> Option<Argument> {
    let (component, count) = match module.definition(ty)? {
        vector if vector.class.opcode == Op::TypeVector => (word(vector, 0)?, word(vector, 1)?),
        _ => (ty, 1),
    };
    Some(Argument { scalar: module.scalar(component)?, components: count as usize })
}

/// Gives the prints that the entry point can reach. `file` names the shader.
fn sites<'m>(module: &'m Module, file: &str) -> Vec<Site<'m>> {
    let typed = module.raw.all_inst_iter().filter_map(|it| Some((it.result_id?, it.result_type?)));
    let types = HashMap::<_, _>::from_iter(typed);
    let string = |instruction, index| module.string(word(instruction, index)?);
    let mut last_line = None;
    let mut sites = Vec::new();
    for instruction in module.code() {
        if instruction.class.opcode == Op::Line {
            last_line = Some(instruction);
        } else if is_print(module, instruction) {
            let ids = instruction.operands.iter().skip(FORMAT + 1).filter_map(|it| it.id_ref_any());
            let operands = Vec::from_iter(ids.map(|id| (id, types.get(&id).copied())));
            let arguments = Vec::from_iter(operands.iter().map(|(_, ty)| {
                ty.and_then(|ty| argument(module, ty)).unwrap_or(Argument::UNPRINTABLE)
            }));
            let line = SourceLine {
                file: last_line.and_then(|line| string(line, 0)).unwrap_or(file).into(),
                number: last_line.and_then(|line| word(line, 1)).map(|number| number as usize),
            };
            let format = Format::new(string(instruction, FORMAT).unwrap_or_default(), &arguments);
            sites.push(Site { instruction, line, operands, arguments, format });
        }
    }
    sites
}

impl Printing {
    /// Gives `None` for any other valid module. Reflection reports one that cannot be parsed.
    pub fn of(spirv: &[Word]) -> Option<Self> {
        let is_import = |it: &&[Word]| {
            instructions::is(it, Op::ExtInstImport) && instructions::string(&it[2..]) == PRINTF
        };
        instructions::split(spirv).into_iter().find(is_import)?;
        Module::parse(spirv).ok().map(Self)
    }

    /// Says whether the entry point can reach a print.
    pub fn has_prints(&self) -> bool {
        self.0.code().any(|instruction| is_print(&self.0, instruction))
    }

    /// Warns of each format that disagrees with its arguments. `file` names the shader.
    pub fn warnings(&self, file: &str) -> Vec<Finding> {
        let of_site = |Site { line, format, .. }| {
            format.problems.into_iter().map(move |problem| Finding {
                file: Some(line.file.clone()),
                line: line.number,
                ..Finding::warning(FindingKind::Print, problem)
            })
        };
        sites(&self.0, file).into_iter().flat_map(of_site).collect()
    }

    /// Gives the module without its prints, and without all that exists only for them.
    pub fn stripped(&self) -> Vec<Word> {
        let stripped = strip::strip(&self.0).assemble();
        let Err(error) = vklab_spirv_val::validate(&stripped) else { return stripped };
        tracing::warn!("the code that serves a shader's prints stays, and counts: {error}");
        strip::strip_only_prints(&self.0).assemble()
    }
}
