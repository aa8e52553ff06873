//! A shader's prints. They change nothing that is counted, judged or timed, because all that runs
//! with a module from which they are gone. A second run, of the module as written, prints.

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

use std::collections::{BTreeSet, HashMap};

use rspirv::binary::Assemble;
use rspirv::dr::Instruction;
use rspirv::spirv::{Op, Word};
use serde::{Deserialize, Serialize};
use vklab_device::{Finding, FindingKind};
use vklab_ir::SourceLine;
use vklab_ir::spirv::{Module, PRINTF, word};
use vklab_printf::{Argument, Format};

pub use self::layer::{LayerError, LayerPrint, LayerPrints};
use crate::{Result, Shader, instructions};

/// The index of a print's format among its operands. The arguments follow it.
const FORMAT: usize = 2;

/// What a shader with prints was before they were taken out.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct AsWritten {
    spirv: Vec<Word>,
    features: BTreeSet<String>,
}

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

impl Shader {
    /// Takes the prints out of a valid shader, and warns of formats that are wrong.
    pub(crate) fn with_prints_apart(mut self) -> Result<Self> {
        let is_import = |it: &[Word]| {
            instructions::is(it, Op::ExtInstImport) && instructions::string(&it[2..]) == PRINTF
        };
        if !instructions::split(&self.spirv).into_iter().any(is_import) {
            return Ok(self);
        }
        // Reflection reports a module that cannot be parsed.
        let Ok(module) = Module::parse(&self.spirv) else { return Ok(self) };
        let sites = sites(&module, &self.name);
        for Site { line: SourceLine { file, number }, format, .. } in &sites {
            let warnings = format.problems.iter().map(|problem| Finding {
                file: Some(file.clone()),
                line: *number,
                source: number.and_then(|number| self.source_line(file, number)),
                ..Finding::warning(FindingKind::Print, problem)
            });
            let warnings = Vec::from_iter(warnings);
            self.warnings.extend(warnings);
        }

        let checked =
            |raw: rspirv::dr::Module| Self::new(&self.name, raw.assemble(), vec![], vec![]);
        let stripped = checked(strip::strip(&module)).or_else(|findings| {
            tracing::warn!("the code that serves the prints of {} stays: {findings:?}", self.name);
            checked(strip::strip_only_prints(&module))
        })?;
        let written = AsWritten { spirv: self.spirv, features: self.features };
        Ok(Self {
            spirv: stripped.spirv,
            features: stripped.features,
            as_written: (!sites.is_empty()).then_some(written),
            ..self
        })
    }

    pub fn has_prints(&self) -> bool {
        self.as_written.is_some()
    }

    /// Gives the shader with its prints, if it has any.
    pub fn with_prints(&self) -> Option<Self> {
        let AsWritten { spirv, features } = self.as_written.clone()?;
        Some(Self { spirv, features, as_written: None, ..self.clone() })
    }
}
