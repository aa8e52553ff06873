//! Reading a parameter as a Rust type.

use std::ptr;

use crate::error::Result;
use crate::host::{Host, c_text, call, fail, host_text};

/// A type that [`Case::param`](crate::Case::param) can give: an integer, `bool`, `f32`, `f64` or
/// `&str`.
pub trait Param<'c>: Sized {
    #[doc(hidden)]
    fn get(host: Host<'c>, name: &str) -> Result<Self>;
}

fn integer(host: Host, name: &str) -> Result<i64> {
    let mut value = 0;
    // SAFETY: the name and the result outlive the call.
    unsafe { call!(host, param_int, c_text(name).as_ptr(), &mut value) }?;
    Ok(value)
}

macro_rules! integers {
    ($($rust:ty),*) => {$(
        impl Param<'_> for $rust {
            fn get(host: Host, name: &str) -> Result<Self> {
                let value = integer(host, name)?;
                let rust = stringify!($rust);
                value.try_into().map_err(|_| {
                    fail(host, &format!("the plug-in reads `{name}` as {rust}, but it is {value}"))
                })
            }
        }
    )*};
}
integers!(u32, i32, u64, i64, usize);

impl Param<'_> for bool {
    fn get(host: Host, name: &str) -> Result<Self> {
        Ok(integer(host, name)? != 0)
    }
}

impl Param<'_> for f64 {
    fn get(host: Host, name: &str) -> Result<Self> {
        let mut value = 0.0;
        // SAFETY: the name and the result outlive the call.
        unsafe { call!(host, param_float, c_text(name).as_ptr(), &mut value) }?;
        Ok(value)
    }
}

impl Param<'_> for f32 {
    fn get(host: Host, name: &str) -> Result<Self> {
        Ok(f64::get(host, name)? as f32)
    }
}

impl<'c> Param<'c> for &'c str {
    fn get(host: Host<'c>, name: &str) -> Result<Self> {
        let mut value = ptr::null();
        // SAFETY: the name and the result outlive the call, which on success gives host text.
        unsafe {
            call!(host, param_text, c_text(name).as_ptr(), &mut value)?;
            Ok(host_text(value))
        }
    }
}
