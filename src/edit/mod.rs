//! Every change to a class, together with the caches and flags that it affects.

pub mod adoption;
pub mod builtin;
pub mod foundation;
pub mod hidden;
pub mod hierarchy;
pub mod methods;
pub mod pair;
pub mod traits;
