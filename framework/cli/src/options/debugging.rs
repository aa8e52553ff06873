//! The options of `run` and `kernel` that look inside a kernel.

use clap::Args;
use vklab_debugger::{FlowRequest, Request};
use vklab_lab::{binding, number};
use vklab_runner::kernel::arguments as parse;

/// The options that say what the model is to show of a case.
#[derive(Args)]
#[command(next_help_heading = "Looking inside a kernel, on the model")]
pub struct DebuggingOptions {
    /// Say who wrote an element, and from which inputs; BUFFER is a binding for `kernel` and an output for a lab, and INDEX counts scalars or is ROW,COLUMN
    #[arg(long, value_name = "BUFFER:INDEX", value_parser = element)]
    explain: Option<FlowRequest>,
    /// List the steps of the invocation with this gl_GlobalInvocationID, with what each wrote and read
    #[arg(long, value_name = "X[,Y[,Z]]", value_parser = parse::id, allow_hyphen_values = true)]
    trace: Option<[u32; 3]>,
}

fn element(text: &str) -> Result<FlowRequest, Box<dyn std::error::Error + Send + Sync>> {
    let (buffer, index) =
        text.rsplit_once(':').ok_or("expected BUFFER:INDEX, such as c:110 or c:3,5")?;
    let index = index.split(',').map(number::whole).collect::<Result<_, _>>()?;
    // A binding has two spellings in set 0.
    let buffer = binding::parse(buffer).map_or(buffer.trim().into(), |binding| binding.to_string());
    Ok(FlowRequest::Element { buffer, index })
}

impl DebuggingOptions {
    pub fn request(&self) -> Request {
        Request { flow: self.explain.clone(), trace: self.trace, ..Request::default() }
    }
}
