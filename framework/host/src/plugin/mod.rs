//! A lab's plug-in: loading it, and serving it through the C ABI.

#[allow(unsafe_code)]
mod context;
#[allow(unsafe_code)]
mod extensions;
#[allow(unsafe_code)]
mod foreign;
#[allow(unsafe_code)]
mod load;
#[allow(unsafe_code)]
mod services;

pub(crate) use self::load::Plugin;
