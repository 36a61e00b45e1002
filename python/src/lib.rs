//! `chaincheck._native`: the library's interface for the Python code beside it, and the
//! bookkeeping of `explore`. `_native.pyi` describes each item.

mod chain;
mod checked;
mod number;
mod tape;
mod work;

use pyo3::prelude::*;
use std::ffi::OsString;

#[pyfunction]
fn main(py: Python, arguments: Vec<OsString>) -> u8 {
    py.detach(|| chaincheck::cli::main_with(arguments) as u8)
}

#[pymodule]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_function(wrap_pyfunction!(main, module)?)?;
    module.add_function(wrap_pyfunction!(checked::check, module)?)?;
    module.add_class::<chain::Chain>()?;
    module.add_class::<checked::Checked>()?;
    module.add_class::<tape::Tape>()
}
