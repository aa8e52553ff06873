//! The option that `package` and `autograder` share.

use clap::Args;
use vklab_course::target::Target;

/// What the machines that will run an archive have.
#[derive(Args)]
pub struct TargetOptions {
    /// A library or a version that those machines have and Ubuntu 22.04 lacks, such as libgomp.so.1 or GLIBC_2.38
    #[arg(long, value_name = "NAME")]
    target_has: Vec<String>,
}

impl From<TargetOptions> for Target {
    fn from(options: TargetOptions) -> Self {
        Self { also_has: options.target_has }
    }
}
