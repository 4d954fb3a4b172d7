//! Running compute shaders through wgpu. Knows no game.

mod adapter;
mod device;
mod kernel;

pub use adapter::{Adapter, AdapterInfo, NO_ADAPTER, adapters, find_adapter, may_have_hardware};
pub use device::{Gpu, catching_panics};
pub use kernel::{Binding, Kernel, Pending, Shader};

/// A desktop resets a GPU that is busy for about two seconds, and stutters well before that.
pub const DISPATCH_SECONDS: f64 = 0.05;
