//! Dot products and matrices, as scalar operations in a fixed order.

use crate::spirv::TypeKind;
use rspirv::dr::Instruction;
use rspirv::spirv::Op;
use vklab_device::Scalar;

use super::{Translated, Translator, malformed};
use crate::Value;
use crate::arithmetic::{Domain, Operation};

fn row(matrix: &[Value], rows: usize, index: usize) -> Vec<Value> {
    matrix.iter().skip(index).step_by(rows).copied().collect()
}

/// Returns a square matrix without one column and one row.
fn minor(matrix: &[Value], column: usize, row: usize) -> Vec<Value> {
    let edge = matrix.len().isqrt();
    (0..matrix.len())
        .filter(|index| index / edge != column && index % edge != row)
        .map(|index| matrix[index])
        .collect()
}

impl Translator<'_> {
    /// Translates the instruction, or returns `None` if it is not of this family.
    pub(super) fn linear(&mut self, instruction: &Instruction) -> Translated<Option<Vec<Value>>> {
        let rows = || match *self.operand_kind(instruction, 0)? {
            TypeKind::Matrix { rows, .. } | TypeKind::Vector(_, rows) => Ok(rows as usize),
            _ => malformed(),
        };
        Ok(Some(match instruction.class.opcode {
            Op::Transpose => {
                let matrix = self.data(instruction, 0)?;
                let rows = rows()?;
                (0..rows).flat_map(|index| row(&matrix, rows, index)).collect()
            }
            // A vector on the left is a matrix of one row; in an outer product, of one column.
            Op::Dot | Op::VectorTimesMatrix => {
                self.product(&self.data(instruction, 0)?, 1, &self.data(instruction, 1)?)
            }
            Op::MatrixTimesVector | Op::MatrixTimesMatrix | Op::OuterProduct => {
                let rows = rows()?;
                self.product(&self.data(instruction, 0)?, rows, &self.data(instruction, 1)?)
            }
            Op::SDot | Op::SDotAccSat => vec![self.integer_dot(instruction, ['i', 'i'])?],
            Op::UDot | Op::UDotAccSat => vec![self.integer_dot(instruction, ['u', 'u'])?],
            Op::SUDot | Op::SUDotAccSat => vec![self.integer_dot(instruction, ['i', 'u'])?],
            _ => return Ok(None),
        }))
    }

    fn product(&mut self, left: &[Value], rows: usize, right: &[Value]) -> Vec<Value> {
        let cells = right
            .chunks(left.len() / rows)
            .flat_map(|column| (0..rows).map(move |index| (index, column)));
        cells.map(|(index, column)| self.dot(&row(left, rows, index), column)).collect()
    }

    pub(super) fn dot(&mut self, a: &[Value], b: &[Value]) -> Value {
        let mut sum = self.float(Op::FMul, &[a[0], b[0]]);
        for (&a, &b) in a.iter().zip(b).skip(1) {
            let product = self.float(Op::FMul, &[a, b]);
            sum = self.float(Op::FAdd, &[sum, product]);
        }
        sum
    }

    /// Emits a determinant, expanded by the cofactors of the first column.
    pub(super) fn determinant(&mut self, matrix: &[Value]) -> Value {
        if let [only] = matrix {
            return *only;
        }
        let mut sum = None;
        for row in 0..matrix.len().isqrt() {
            let minor = self.determinant(&minor(matrix, 0, row));
            let term = self.float(Op::FMul, &[matrix[row], minor]);
            sum = Some(match sum {
                Some(sum) => {
                    self.float(if row % 2 == 0 { Op::FAdd } else { Op::FSub }, &[sum, term])
                }
                None => term,
            });
        }
        sum.expect("a matrix has a row")
    }

    pub(super) fn inverse(&mut self, matrix: &[Value]) -> Vec<Value> {
        let edge = matrix.len().isqrt();
        let determinant = self.determinant(matrix);
        let signed = [determinant, self.float(Op::FNegate, &[determinant])];
        let cell = |index: usize| {
            let column = index / edge;
            let row = index % edge;
            let minor = self.determinant(&minor(matrix, row, column));
            let quotient = self.float(Op::FDiv, &[minor, signed[(column + row) % 2]]);
            self.code.only_within(quotient, Domain::Invertible, &[determinant])
        };
        (0..matrix.len()).map(cell).collect()
    }

    /// Emits an integer dot product. It counts as one instruction, as on the cards that have it. A
    /// scalar operand packs four bytes.
    fn integer_dot(&mut self, instruction: &Instruction, letters: [char; 2]) -> Translated<Value> {
        let result = self.result_scalar(instruction)?;
        let mut factors = Vec::new();
        for (index, letter) in letters.into_iter().enumerate() {
            let values = self.data(instruction, index)?;
            let values = if values.len() == 1 {
                self.bitcast(&values, Scalar::U8)?
            } else {
                values.to_vec()
            };
            factors.push(Vec::from_iter(
                values.iter().map(|value| self.cast(value.read_as(letter), result)),
            ));
        }
        let saturates = instruction.class.opname.ends_with("AccSat");
        let mut sum = self.code.constant(result, 0);
        // A product that saturates may overflow only in its last addition.
        let mut term = |op, a: Value, b: Value| {
            let value = self.code.part_of(Operation::Core(op), &[a, b], result);
            let operands = [a, b].map(|operand| operand.read_as(letters[0]));
            if saturates {
                self.code.only_within(value, Domain::NoOverflow(op), &operands)
            } else {
                value
            }
        };
        for (&a, &b) in factors[0].iter().zip(&factors[1]) {
            let product = term(Op::IMul, a, b);
            sum = term(Op::IAdd, sum, product);
        }
        if saturates {
            let terms = [sum.read_as(letters[0]), self.value(instruction, 2)?];
            return Ok(self.code.counted(Operation::SaturatingAdd, &terms, result));
        }
        self.code.count(0);
        Ok(sum)
    }
}
