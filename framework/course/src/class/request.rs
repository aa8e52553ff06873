//! The options of a grading.

use std::path::PathBuf;

/// What `vklab grade` was asked to do.
pub struct Request {
    /// This is the download. With none, the folder's students are graded from their stored files.
    pub submissions: Option<PathBuf>,
    /// This is the folder of grades.
    pub out: PathBuf,
    /// These students leave the class.
    pub remove: Vec<String>,
    /// For these students, the download counts even if the folder has newer work.
    pub take_older: Vec<String>,
    pub jobs: usize,
    /// This seed is used in place of a random one.
    pub seed: Option<u64>,
    pub cross_check: bool,
    pub devices: Vec<String>,
    pub gradebook: Option<PathBuf>,
    /// The scores go into this column of the gradebook.
    pub column: Option<String>,
    /// This is the maximum of the gradebook's column.
    pub out_of: Option<f64>,
    /// The work goes to a cluster, with these options for `sbatch`.
    pub slurm: Option<Vec<String>>,
}
