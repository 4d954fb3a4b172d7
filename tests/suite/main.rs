//! Every integration test, in one binary so that wgpu is linked once. Those that need an adapter fail without one.

mod boards;
mod command_line;
mod conformance;
mod devices;
mod docs;
mod judge;
mod long_runs;
mod odds;
mod properties;
mod released;
mod shaders;
mod stored;
mod support;
mod translate;
mod yut;
mod yut_input;
