//! Running compute shaders through wgpu. Knows no game.

mod adapter;
mod device;
mod kernel;
mod pace;

pub use adapter::{Adapter, AdapterInfo, NO_ADAPTER, adapters, find_adapter};
pub use device::{Gpu, catching_panics};
pub use kernel::{Binding, Kernel, Pending, Shader};
pub use pace::Pace;
