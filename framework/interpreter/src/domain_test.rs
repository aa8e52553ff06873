//! Testing an operation's precondition in all lanes at once, for an observer that cares.

use vklab_ir::Precondition;
use vklab_ir::arithmetic::{Bits, UseFunction};

use crate::registers::{Reg, Registers};
use crate::{Executable, Mask, Wave};

type RowTest = Box<dyn Fn(&Registers, [Reg; 3]) -> Mask>;

pub struct DomainTest {
    test: RowTest,
    operands: [Reg; 3],
}

struct ToRowTest;

impl UseFunction for ToRowTest {
    type Output = RowTest;

    fn with<A: Bits, B: Bits, C: Bits, R: Bits>(
        self,
        function: impl Fn(A, B, C) -> R + Copy + 'static,
    ) -> RowTest {
        Box::new(move |registers, operands| registers.test(operands, function))
    }
}

impl DomainTest {
    pub fn new(executable: &Executable, Precondition { domain, operands }: &Precondition) -> Self {
        let types = Vec::from_iter(operands.iter().map(|operand| operand.scalar));
        Self {
            test: domain.excludes(&types, ToRowTest),
            operands: executable.registers_of(operands),
        }
    }

    /// Gives the active lanes whose operands lie outside the domain.
    #[inline]
    pub fn violations(&self, wave: &Wave) -> Mask {
        (self.test)(&wave.registers, self.operands) & wave.active()
    }
}
