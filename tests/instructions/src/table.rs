//! Many operations on the same rows of operands, as one shader with an invocation for each row.

use std::rc::Rc;

use vklab_device::Scalar;

use crate::assembly::{Module, flat, parts, scalar};
use crate::expected::Expected;
use crate::lavapipe;
use crate::trial::{Check, Trial};
use crate::values::{float, is_ordinary, noise, signed, width};

/// The rows that are also run as constants.
const CONSTANT_ROWS: usize = 12;

/// The operations that `OpSpecConstantOp` can do in a shader.
const SPECIALIZED: &str = "SConvert UConvert FConvert SNegate Not IAdd ISub IMul UDiv SDiv UMod \
    SRem SMod ShiftRightLogical ShiftRightArithmetic ShiftLeftLogical BitwiseOr BitwiseXor \
    BitwiseAnd VectorShuffle CompositeExtract CompositeInsert LogicalOr LogicalAnd LogicalNot \
    LogicalEqual LogicalNotEqual Select IEqual INotEqual ULessThan SLessThan UGreaterThan \
    SGreaterThan ULessThanEqual SLessThanEqual UGreaterThanEqual SGreaterThanEqual QuantizeToF16";

/// One operation of a table, with its expected results.
struct Case {
    name: Rc<str>,
    result: String,
    code: String,
    /// For each row, the result's scalars.
    expectations: Vec<Vec<Expected>>,
}

/// Rows of operands, and the operations to run on each row.
pub struct Table {
    name: String,
    operands: Vec<String>,
    /// The bits of every scalar of every operand.
    pub rows: Vec<Vec<u64>>,
    cases: Vec<Case>,
    pub module: Module,
    pub workgroup: usize,
    /// With a wave size, only the rows whose last operand is true are active.
    pub wave: Option<u32>,
}

/// Returns the scalar type in which a value is stored. A boolean is stored as a `u32`.
fn stored(ty: &str) -> Scalar {
    scalar(flat(ty).0).unwrap_or(Scalar::U32)
}

impl Table {
    pub fn new(name: &str, operands: &[&dyn ToString], rows: Vec<Vec<u64>>) -> Self {
        let operands: Vec<_> = operands.iter().map(|ty| ty.to_string()).collect();
        let name = format!("{name} of {}", operands.join(" "));
        let module = Module::default();
        Self { name, operands, rows, cases: Vec::new(), module, workgroup: 64, wave: None }
    }

    /// Adds code that makes `$r` from the operands `$A`, `$B` and so on. Its other `$` ids are its
    /// own.
    pub fn code<W: IntoIterator<Item = Expected>>(
        &mut self,
        name: &str,
        result: impl ToString,
        code: &str,
        expected: impl Fn(usize, &[u64]) -> W,
    ) {
        let result = result.to_string();
        let rows = self.rows.iter().enumerate();
        let expectations: Vec<_> =
            rows.map(|(index, row)| Vec::from_iter(expected(index, row))).collect();
        assert!(
            expectations.iter().all(|expectations| expectations.len() == flat(&result).1),
            "{name}"
        );
        let is_decided =
            expectations.iter().flatten().any(|expected| !matches!(expected, Expected::Any));
        assert!(is_decided, "{name} in {} checks nothing", self.name);
        let name = format!("{name} to {result}").into();
        self.cases.push(Case { name, result, code: code.into(), expectations });
    }

    /// Adds one instruction, such as `OpIAdd $A $B` or, from GLSL.std.450, `Sqrt $A`.
    pub fn op<W: IntoIterator<Item = Expected>>(
        &mut self,
        text: &str,
        result: impl ToString,
        expected: impl Fn(&[u64]) -> W,
    ) {
        let result = result.to_string();
        let code = match text.split_once(' ') {
            Some((op, rest)) if op.starts_with("Op") => format!("$r = {op} %{result} {rest}"),
            _ => format!("$r = OpExtInst %{result} %glsl {text}"),
        };
        self.code(text, result, &code, |_, row| expected(row));
    }

    /// Returns the trials in which the operands come from a buffer.
    pub fn at_run_time(&self) -> Vec<Trial> {
        let (unconfirmed, confirmed): (Vec<_>, Vec<_>) =
            self.cases.iter().partition(|case| lavapipe::departs(&self.name, &case.name));
        let halves = [(unconfirmed, true), (confirmed, false)].into_iter();
        let trial = |(cases, model_only): (Vec<_>, _)| Trial { model_only, ..self.loaded(&cases) };
        halves.filter(|(cases, _)| !cases.is_empty()).map(trial).collect()
    }

    /// Returns those trials, and one whose operands are constants, which the model folds before the
    /// kernel runs.
    pub fn trials(&self) -> Vec<Trial> {
        self.at_run_time().into_iter().chain([self.specialized()]).collect()
    }

    fn loaded(&self, cases: &[&Case]) -> Trial {
        let columns = self.rows[0].len();
        let groups = self.rows.len().div_ceil(self.workgroup);
        let slots: usize = cases.iter().map(|case| flat(&case.result).1).sum();
        let mut module = self.module.clone();
        module.code += &format!(
            "%from = OpIMul %u32 %id %u32_{columns}\n%to = OpIMul %u32 %id %u32_{slots}\n"
        );
        let mut column = 0..;
        for (ty, letter) in self.operands.iter().zip('A'..) {
            module.code +=
                &build(&format!("%x{letter}"), ty, "OpCompositeConstruct", &mut |id, ty| {
                    load(id, ty, column.next().unwrap())
                });
        }
        if self.wave.is_some() {
            let active = ('A'..).nth(self.operands.len() - 1).unwrap();
            module.code += &format!(
                "OpSelectionMerge %end None\nOpBranchConditional %x{active} %then %end\n%then = OpLabel\n"
            );
        }
        let mut slot = 0;
        for (index, case) in cases.iter().enumerate() {
            module.code += &rename(&case.code, "%x", &format!("%c{index}"));
            store(&mut module.code, &format!("%c{index}r"), &case.result, &mut slot);
        }
        if self.wave.is_some() {
            module.code += "OpBranch %end\n%end = OpLabel\n";
        }
        let mut trial = Trial::new(&self.name, module.assemble(self.workgroup));
        let padded = self.rows.iter().cycle().take(groups * self.workgroup);
        trial.input = padded.flatten().flat_map(|bits| bits.to_le_bytes()).collect();
        (0..self.rows.len()).for_each(|row| self.check(&mut trial, cases, row));
        let output_bytes = 8 * slots * groups * self.workgroup;
        Trial { groups: Some([groups as u32, 1, 1]), wave: self.wave, output_bytes, ..trial }
    }

    /// Returns the trial whose operands are specialization constants. Every other row overrides its
    /// constants, and the rest keep their defaults.
    fn specialized(&self) -> Trial {
        let mut module = self.module.clone();
        let mut slot = 0;
        let mut id = 0;
        let mut trial = Trial::new(format!("{}, as constants", self.name), Vec::new());
        module.code += "%to = OpCopyObject %u32 %u32_0\n";
        for turn in 0..CONSTANT_ROWS {
            let row = (noise(turn) >> 8) as usize % self.rows.len();
            let mut values = self.rows[row].iter();
            let mut constant = |name: &str, ty: &str| {
                let bits = *values.next().unwrap();
                let is_given = turn % 2 == 0;
                id += 1;
                module.decorations += &format!("OpDecorate {name} SpecId {id}\n");
                if is_given {
                    trial.specs.push((id, stored(ty).value(bits)));
                }
                spec_constant(name, ty, if is_given { u64::from(bits == 0) } else { bits })
            };
            for (ty, letter) in self.operands.iter().zip('A'..) {
                let name = format!("%x{turn}{letter}");
                module.globals += &build(&name, ty, "OpSpecConstantComposite", &mut constant);
            }
            for (index, case) in self.cases.iter().enumerate() {
                let own = format!("%c{turn}n{index}");
                let code = rename(&case.code, &format!("%x{turn}"), &own);
                match code.splitn(5, ' ').collect::<Vec<_>>()[..] {
                    [result, _, op, ty, rest]
                        if !case.code.contains('\n')
                            && SPECIALIZED.split(' ').any(|known| known == &op[2..]) =>
                    {
                        let op = &op[2..];
                        module.globals += &format!("{result} = OpSpecConstantOp {ty} {op} {rest}");
                    }
                    _ => module.code += &code,
                }
                store(&mut module.code, &format!("{own}r"), &case.result, &mut slot);
            }
            self.check(&mut trial, &Vec::from_iter(&self.cases), row);
        }
        Trial { spirv: module.assemble(1), output_bytes: 8 * slot, model_only: true, ..trial }
    }

    fn check(&self, trial: &mut Trial, cases: &[&Case], row: usize) {
        let scalars = self.operands.iter().flat_map(|ty| vec![stored(ty); flat(ty).1]);
        let values = scalars.zip(self.rows[row].iter().copied());
        let shown: Vec<_> = values.clone().map(|(ty, bits)| ty.value(bits).to_string()).collect();
        let given: Rc<str> = format!("row {row} ({})", shown.join(", ")).into();
        let mut floats = values.filter(|(scalar, _)| scalar.is_float());
        let is_ordinary = floats.all(|(scalar, bits)| is_ordinary(scalar, float(scalar, bits)));
        for case in cases {
            let scalar = stored(&case.result);
            for &expected in &case.expectations[row] {
                let what = case.name.clone();
                let given = given.clone();
                let offset = 8 * trial.checks.len();
                trial.checks.push(Check { what, given, offset, scalar, expected, is_ordinary });
            }
        }
    }
}

fn rename(code: &str, operands: &str, own: &str) -> String {
    let code = ('A'..='E').fold(code.to_owned(), |code, letter| {
        code.replace(&format!("${letter}"), &format!("{operands}{letter}"))
    });
    code.replace('$', own) + "\n"
}

/// Returns code that builds a value from its scalars.
fn build(id: &str, ty: &str, op: &str, leaf: &mut dyn FnMut(&str, &str) -> String) -> String {
    let Some((count, part)) = parts(ty) else { return leaf(id, ty) };
    let ids: Vec<_> = (0..count).map(|index| format!("{id}p{index}")).collect();
    let code: String = ids.iter().map(|id| build(id, part, op, leaf)).collect();
    format!("{code}{id} = {op} %{ty} {}\n", ids.join(" "))
}

fn spec_constant(id: &str, ty: &str, bits: u64) -> String {
    let Some(scalar) = scalar(ty) else {
        return format!(
            "{id} = OpSpecConstant{} %bool\n",
            if bits == 0 { "False" } else { "True" }
        );
    };
    let bits = if scalar.letter() == 'i' { signed(scalar, bits) as u64 } else { bits };
    let high = if scalar.size() == 8 { format!("!{}", bits >> 32) } else { String::new() };
    format!("{id} = OpSpecConstant %{ty} !{} {high}\n", bits as u32)
}

fn load(id: &str, ty: &str, column: usize) -> String {
    let convert = match scalar(ty).map(width) {
        None => format!("{id} = OpINotEqual %bool {id}w %u64_0"),
        Some(64) => format!("{id} = OpBitcast %{ty} {id}w"),
        Some(width) => format!("{id}n = OpUConvert %u{width} {id}w\n{id} = OpBitcast %{ty} {id}n"),
    };
    format!(
        "{id}i = OpIAdd %u32 %from %u32_{column}
        {id}q = OpAccessChain %StorageBuffer_u64 %inputs %u32_0 {id}i
        {id}w = OpLoad %u64 {id}q
        {convert}\n"
    )
}

fn store(code: &mut String, id: &str, ty: &str, slot: &mut usize) {
    if let Some((count, part)) = parts(ty) {
        for index in 0..count {
            *code += &format!("{id}p{index} = OpCompositeExtract %{part} {id} {index}\n");
            store(code, &format!("{id}p{index}"), part, slot);
        }
        return;
    }
    let convert = match scalar(ty).map(width) {
        None => format!("{id}w = OpSelect %u64 {id} %u64_1 %u64_0"),
        Some(64) => format!("{id}w = OpBitcast %u64 {id}"),
        Some(width) => format!("{id}n = OpBitcast %u{width} {id}\n{id}w = OpUConvert %u64 {id}n"),
    };
    *code += &format!(
        "{convert}
        {id}i = OpIAdd %u32 %to %u32_{slot}
        {id}q = OpAccessChain %StorageBuffer_u64 %outputs %u32_0 {id}i
        OpStore {id}q {id}w\n"
    );
    *slot += 1;
}
