//! Choosing what does the work, for either game.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::cpu::Cpu;
use crate::error::{Result, refuse};
use crate::gpu::{self, AdapterInfo, Gpu};

/// What computes an answer. Every backend but `Exact` gives the same bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
#[non_exhaustive]
pub enum Backend {
    /// A hardware GPU when the job repays its start-up, else the CPU
    #[default]
    Auto,
    /// Compute shaders, on a software adapter if there is nothing else
    Gpu,
    /// Vector instructions on every core
    Cpu,
    /// The rules, written plainly
    Reference,
    /// The Markov chain, solved (Monopoly only)
    Exact,
}

/// How much of a run is replayed on the reference.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Check {
    /// None of it
    Off,
    /// A little of it, for a few percent of the time
    #[default]
    Sample,
    /// All of it
    Full,
}

/// Where a job runs and how it is checked. None of this changes the answer.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// What computes the answer.
    pub backend: Backend,
    /// A GPU's index, part of its name, or its PCI bus address. Implies [`Backend::Gpu`].
    pub adapter: Option<String>,
    /// CPU threads; every core by default.
    pub threads: Option<usize>,
    /// How much is replayed on the reference.
    pub check: Check,
}

impl Options {
    /// The backend, once a named adapter has had its say.
    pub(crate) fn implied_backend(&self) -> Result<Backend> {
        match (self.backend, &self.adapter) {
            (backend, None) => Ok(backend),
            (Backend::Auto | Backend::Gpu, Some(_)) => Ok(Backend::Gpu),
            (other, Some(_)) => {
                refuse!("--adapter picks a GPU, which contradicts --backend {}", crate::text::name_of(&other))
            }
        }
    }
}

#[derive(Clone)]
pub enum Processor {
    Reference,
    Cpu,
    Gpu(Arc<Gpu>),
}

/// A processor that is ready for work, and the check that its work must pass.
#[derive(Clone)]
pub struct Engine {
    pub processor: Processor,
    /// Runs the checks too, whatever the processor.
    pub cpu: Cpu,
    pub check: Check,
    /// Corrupt one checked value, to show the check failing.
    pub inject_fault: bool,
    /// `auto` chose the GPU, so the CPU takes over if it fails.
    pub may_fall_back: bool,
}

impl Engine {
    pub fn new(processor: Processor, cpu: &Cpu, check: Check) -> Self {
        Self { processor, cpu: cpu.clone(), check, inject_fault: false, may_fall_back: false }
    }

    /// `repays_gpu` tells `auto` whether the job is long enough to be worth starting one.
    pub fn choose(
        options: &Options,
        repays_gpu: impl FnOnce(&Cpu) -> bool,
        note: &mut dyn FnMut(String),
    ) -> Result<Self> {
        let cpu = Cpu::new(options.threads)?;
        let on = |processor: Processor| Self::new(processor, &cpu, options.check);
        match options.implied_backend()? {
            Backend::Exact => refuse!("--backend exact solves Monopoly's Markov chain, and nothing else"),
            Backend::Reference => Ok(on(Processor::Reference)),
            Backend::Gpu => {
                let adapter = gpu::find_adapters(options.adapter.as_slice())?.swap_remove(0);
                if adapter.info.software {
                    note(format!("{} is a software adapter: its speed is not a GPU's", adapter.info.name));
                }
                Ok(on(Processor::Gpu(Gpu::open(&adapter)?)))
            }
            Backend::Auto if repays_gpu(&cpu) && gpu::may_have_hardware() => {
                let hardware = gpu::adapters().into_iter().find(|adapter| !adapter.info.software);
                match hardware.map(|adapter| Gpu::open(&adapter)) {
                    Some(Ok(gpu)) => return Ok(Self { may_fall_back: true, ..on(Processor::Gpu(gpu)) }),
                    Some(Err(failure)) => note(format!("{failure}; running on the CPU instead")),
                    None => {}
                }
                Ok(on(Processor::Cpu))
            }
            Backend::Auto | Backend::Cpu => Ok(on(Processor::Cpu)),
        }
    }

    pub fn gpu(&self) -> Option<&Arc<Gpu>> {
        match &self.processor {
            Processor::Gpu(gpu) => Some(gpu),
            _ => None,
        }
    }

    pub fn info(&self) -> EngineInfo {
        let threads = Some(self.cpu.threads());
        match &self.processor {
            Processor::Reference => EngineInfo { threads, ..EngineInfo::named("reference") },
            Processor::Cpu => {
                EngineInfo { threads, cpu_path: Some(self.cpu.path().to_string()), ..EngineInfo::named("cpu") }
            }
            Processor::Gpu(gpu) => EngineInfo { adapter: Some(gpu.info.clone()), ..EngineInfo::named("gpu") },
        }
    }
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.info().fmt(f)
    }
}

/// What ran, as results record it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct EngineInfo {
    pub backend: String,
    pub adapter: Option<AdapterInfo>,
    pub cpu_path: Option<String>,
    pub threads: Option<usize>,
}

impl EngineInfo {
    pub fn named(backend: &str) -> Self {
        Self { backend: backend.into(), ..Self::default() }
    }
}

impl fmt::Display for EngineInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let threads = self.threads.map(|threads| crate::text::plural(threads as u64, "thread"));
        let details: Vec<String> = self.cpu_path.iter().cloned().chain(threads).collect();
        match &self.adapter {
            Some(adapter) => write!(f, "{} {adapter}", self.backend),
            None if details.is_empty() => f.write_str(&self.backend),
            None => write!(f, "{} ({})", self.backend, details.join(", ")),
        }
    }
}

/// The check that a result went through. One that failed leaves no result to record it in.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Checked {
    pub mode: Check,
    pub passed: Option<bool>,
}

impl From<Check> for Checked {
    fn from(mode: Check) -> Self {
        Self { mode, passed: (mode != Check::Off).then_some(true) }
    }
}
