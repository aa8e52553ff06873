//! Subgroup operations.

use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{GroupOperation, Op};
use vklab_device::Scalar;

use super::{Translated, Translator, malformed};
use crate::arithmetic::{CombineOp, Operation};
use crate::{InstructionKind, LaneSpan, Shuffle, Subgroup, SubgroupKind as Kind, Value};

impl Translator<'_> {
    pub(super) fn subgroup(&mut self, instruction: &Instruction) -> Translated<Vec<Value>> {
        self.code.note_subgroup_use();
        // After the scope comes the value, unless a group operation stands between.
        let span = match instruction.operands.get(1) {
            Some(Operand::GroupOperation(GroupOperation::Reduce)) => Some(LaneSpan::Wave),
            Some(Operand::GroupOperation(GroupOperation::InclusiveScan)) => {
                Some(LaneSpan::Inclusive)
            }
            Some(Operand::GroupOperation(GroupOperation::ExclusiveScan)) => {
                Some(LaneSpan::Exclusive)
            }
            Some(Operand::GroupOperation(GroupOperation::ClusteredReduce)) => Some(
                LaneSpan::Cluster(self.known(instruction, 3)?.clamp(1, u32::MAX.into()) as u32),
            ),
            Some(Operand::GroupOperation(_)) => return malformed(),
            _ => None,
        };
        let op = instruction.class.opcode;
        let mut sources = if op == Op::GroupNonUniformElect {
            Vec::new()
        } else {
            self.data(instruction, 1 + usize::from(span.is_some()))?.to_vec()
        };
        let span = span.unwrap_or(LaneSpan::Wave);
        let shuffle = |how| Ok(Kind::Shuffle(how, self.value(instruction, 2)?));
        let kind = match (op, reduction(op)) {
            (_, Some((combine, letter))) => {
                for source in &mut sources {
                    *source = if letter == 'b' {
                        self.zero_or_one(*source)
                    } else {
                        source.read_as(letter)
                    };
                }
                Kind::Reduce(combine, span)
            }
            (Op::GroupNonUniformElect, _) => Kind::Elect,
            (Op::GroupNonUniformAllEqual, _) => Kind::AllEqual,
            (Op::GroupNonUniformBallot, _) => Kind::Ballot,
            (Op::GroupNonUniformInverseBallot, _) => Kind::BallotBit(None),
            (Op::GroupNonUniformBallotBitExtract, _) => {
                Kind::BallotBit(Some(self.value(instruction, 2)?))
            }
            (Op::GroupNonUniformBallotBitCount, _) => Kind::BallotCount(span),
            (Op::GroupNonUniformBallotFindLSB, _) => Kind::BallotFirst,
            (Op::GroupNonUniformBallotFindMSB, _) => Kind::BallotLast,
            (Op::GroupNonUniformBroadcastFirst, _) => Kind::BroadcastFirst,
            (Op::GroupNonUniformBroadcast | Op::GroupNonUniformShuffle, _) => {
                shuffle(Shuffle::Lane)?
            }
            (Op::GroupNonUniformShuffleXor, _) => shuffle(Shuffle::Xor)?,
            (Op::GroupNonUniformShuffleUp, _) => shuffle(Shuffle::Up)?,
            (Op::GroupNonUniformShuffleDown, _) => shuffle(Shuffle::Down)?,
            (Op::GroupNonUniformRotateKHR, _) => {
                let cluster = (instruction.operands.len() > 3).then(|| self.known(instruction, 3));
                let cluster =
                    cluster.transpose()?.map(|size| size.clamp(1, u32::MAX.into()) as u32);
                shuffle(Shuffle::Rotate { cluster })?
            }
            (Op::GroupNonUniformQuadBroadcast, _) => shuffle(Shuffle::InQuad)?,
            (Op::GroupNonUniformQuadSwap, _) => {
                let direction = self.known(instruction, 2)?;
                Kind::Shuffle(Shuffle::Xor, self.code.constant(Scalar::U32, direction % 3 + 1))
            }
            _ => return Err(super::unsupported(instruction)),
        };
        let is_float_sum = matches!(op, Op::GroupNonUniformFAdd | Op::GroupNonUniformFMul);
        let scalars = self.result_scalars(instruction)?;
        let results = self.code.values(&scalars);
        let instructions = if matches!(kind, Kind::Ballot) { 1 } else { results.len() };
        (0..instructions).for_each(|_| self.code.count(is_float_sum.into()));
        let subgroup = Subgroup { kind, sources, results: results.clone() };
        self.code.emit(InstructionKind::Subgroup(Box::new(subgroup)));
        Ok(results)
    }

    /// Returns a boolean as exactly 0 or 1. One that was never set may hold other bits.
    fn zero_or_one(&mut self, boolean: Value) -> Value {
        self.code.part_of(Operation::Core(Op::LogicalOr), &[boolean, boolean], Scalar::U32)
    }
}

/// Returns the operation of a reduction, and the letter that its values are read with. The letter
/// `b` stands for booleans.
fn reduction(op: Op) -> Option<(CombineOp, char)> {
    Some(match op {
        Op::GroupNonUniformIAdd => (CombineOp::Add, 'u'),
        Op::GroupNonUniformFAdd => (CombineOp::Add, 'f'),
        Op::GroupNonUniformIMul => (CombineOp::Multiply, 'u'),
        Op::GroupNonUniformFMul => (CombineOp::Multiply, 'f'),
        Op::GroupNonUniformSMin => (CombineOp::Min, 'i'),
        Op::GroupNonUniformUMin => (CombineOp::Min, 'u'),
        Op::GroupNonUniformFMin => (CombineOp::Min, 'f'),
        Op::GroupNonUniformSMax => (CombineOp::Max, 'i'),
        Op::GroupNonUniformUMax => (CombineOp::Max, 'u'),
        Op::GroupNonUniformFMax => (CombineOp::Max, 'f'),
        Op::GroupNonUniformBitwiseAnd => (CombineOp::And, 'u'),
        Op::GroupNonUniformBitwiseOr => (CombineOp::Or, 'u'),
        Op::GroupNonUniformBitwiseXor => (CombineOp::Xor, 'u'),
        // The product's identity is a proper 1.
        Op::GroupNonUniformLogicalAnd | Op::GroupNonUniformAll => (CombineOp::Multiply, 'b'),
        Op::GroupNonUniformLogicalOr | Op::GroupNonUniformAny => (CombineOp::Any, 'b'),
        Op::GroupNonUniformLogicalXor => (CombineOp::Xor, 'b'),
        _ => return None,
    })
}
