//! The flags that say where work runs, and the command that repeats a mismatch there.

use std::time::Instant;

use clap::ValueEnum;

use super::console::Console;
use crate::cpu::{Cpu, CpuPath};
use crate::engine::{Backend, Check, Engine, Options, Processor};
use crate::error::{Culprit, Error, Result, refuse};
use crate::gpu::{self, Gpu};
use crate::text::name_of;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Fault {
    /// Corrupt one value that the check covers
    Value,
    /// Destroy the GPU device in mid-run
    Device,
}

#[derive(clap::Args)]
pub struct FaultArg {
    /// Break something on purpose, to watch the failure being caught: --inject-fault, or --inject-fault=device
    #[arg(long, value_name = "KIND", num_args = 0..=1, require_equals = true, default_missing_value = "value", ignore_case = true)]
    pub inject_fault: Option<Fault>,
}

impl FaultArg {
    pub fn apply(&self, engine: &mut Engine) -> Result<()> {
        match (self.inject_fault, engine.gpu()) {
            (Some(Fault::Value), _) => engine.inject_fault = true,
            (Some(Fault::Device), Some(gpu)) => gpu.destroy_after(1),
            (Some(Fault::Device), None) => refuse!("--inject-fault=device needs a GPU to destroy; add --backend gpu"),
            (None, _) => {}
        }
        Ok(())
    }

    /// Of several engines, only the GPUs have a device to destroy.
    pub fn apply_to_all(&self, started: &mut [Started]) -> Result<()> {
        let mut engines: Vec<&mut Engine> = started.iter_mut().filter_map(|(engine, _)| engine.as_mut().ok()).collect();
        if self.inject_fault == Some(Fault::Device) && engines.iter().any(|engine| engine.gpu().is_some()) {
            engines.retain(|engine| engine.gpu().is_some());
        }
        engines.into_iter().try_for_each(|engine| self.apply(engine))
    }
}

/// For commands that run on one engine.
#[derive(clap::Args)]
#[command(next_help_heading = "Engine")]
pub struct EngineArgs {
    /// What computes the answer
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    backend: Backend,
    /// The GPU: an index, part of a name or a PCI bus address from `dicewalk devices`
    #[arg(long)]
    adapter: Option<String>,
    /// Hold the cpu engine to one instruction set
    #[arg(long, value_name = "PATH", ignore_case = true)]
    cpu_path: Option<CpuPath>,
    /// CPU threads, up to 64 or the number of cores [default: every core]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
    /// How much of the work the reference replays
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    check: Check,
    #[command(flatten)]
    pub fault: FaultArg,
}

impl EngineArgs {
    pub fn options(&self) -> Result<Options> {
        if self.fault.inject_fault == Some(Fault::Value) && self.check == Check::Off {
            refuse!("--inject-fault shows the check failing, so it cannot go with --check off");
        }
        let options =
            Options { backend: self.backend, adapter: self.adapter.clone(), threads: self.threads, check: self.check };
        match (options.implied_backend()?, self.cpu_path) {
            (backend, None) => Ok(Options { backend, ..options }),
            (Backend::Auto | Backend::Cpu, Some(_)) => Ok(Options { backend: Backend::Cpu, ..options }),
            (other, Some(_)) => {
                refuse!("--cpu-path is for the cpu engine, which contradicts running on {}", name_of(&other))
            }
        }
    }

    /// Applies the flags that the library's options do not have.
    pub fn adjust(&self, mut engine: Engine) -> Result<Engine> {
        if let Some(path) = self.cpu_path {
            engine.cpu = engine.cpu.on_path(path)?;
        }
        self.fault.apply(&mut engine)?;
        Ok(engine)
    }
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Family {
    Reference,
    Cpu,
    Gpu,
}

/// For commands that run on every engine, or on those named.
#[derive(clap::Args)]
#[command(next_help_heading = "Engines")]
pub struct EngineSetArgs {
    /// Only these engines; repeat it or part them with commas
    #[arg(long, value_delimiter = ',', ignore_case = true)]
    backend: Vec<Family>,
    /// Only this GPU: an index, part of a name or a PCI bus address; repeat it for more
    #[arg(long)]
    adapter: Vec<String>,
    /// Only these instruction sets of the cpu engine
    #[arg(long, value_name = "PATH", value_delimiter = ',', ignore_case = true)]
    cpu_path: Vec<CpuPath>,
    /// CPU threads, up to 64 or the number of cores [default: every core]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
}

/// An engine, or why it would not start, and the seconds that took.
pub type Started = (Result<Engine>, f64);

impl EngineSetArgs {
    pub fn names_any(&self) -> bool {
        !(self.backend.is_empty() && self.adapter.is_empty() && self.cpu_path.is_empty())
    }

    pub fn cpu(&self) -> Result<Cpu> {
        Cpu::new(self.threads)
    }

    /// Starts the named engines, or else the `usual` ones. `usual_paths` are the cpu engine's unless some are named.
    pub fn start(&self, usual: &[Family], usual_paths: &[CpuPath], console: Console) -> Result<Vec<Started>> {
        let implied =
            [(Family::Gpu, "--adapter", self.adapter.len()), (Family::Cpu, "--cpu-path", self.cpu_path.len())];
        let mut families = if self.names_any() { self.backend.clone() } else { usual.to_vec() };
        for (family, flag, _) in implied.into_iter().filter(|&(.., given)| given > 0) {
            if !self.backend.is_empty() && !self.backend.contains(&family) {
                refuse!("{flag} is for the {} engine, which --backend leaves out", name_of(&family));
            }
            families.push(family);
        }

        let cpu = self.cpu()?;
        let mut engines = Vec::new();
        if families.contains(&Family::Reference) {
            engines.push((Ok(Engine::new(Processor::Reference, &cpu, Check::Sample)), 0.0));
        }
        if families.contains(&Family::Cpu) {
            for &path in if self.cpu_path.is_empty() { usual_paths } else { &self.cpu_path } {
                engines.push((Ok(Engine::new(Processor::Cpu, &cpu.on_path(path)?, Check::Sample)), 0.0));
            }
        }
        if families.contains(&Family::Gpu) {
            let start = Instant::now();
            let adapters = if self.adapter.is_empty() { gpu::adapters() } else { gpu::find_adapters(&self.adapter)? };
            let listing = start.elapsed();
            match (adapters.is_empty(), self.names_any()) {
                (true, true) => return Err(gpu::no_adapter()),
                (true, false) => console.note(gpu::no_adapter().to_string()),
                (false, _) => {}
            }
            for adapter in adapters {
                let start = Instant::now();
                let engine = Gpu::open(&adapter).map(|gpu| Engine::new(Processor::Gpu(gpu), &cpu, Check::Sample));
                engines.push((engine, (listing + start.elapsed()).as_secs_f64()));
            }
        }
        Ok(engines)
    }
}

/// Gives a mismatch the command that repeats it on `engine`. `arguments` names the work: one walker's, or all of it.
pub fn with_repeat(mut error: Error, engine: &Engine, arguments: impl FnOnce(Option<u32>) -> Vec<String>) -> Error {
    if let Error::Mismatch(mismatch) = &mut error {
        let mut words = vec!["dicewalk".to_owned()];
        words.extend(match &mismatch.culprit {
            Culprit::WholeRun => arguments(None),
            Culprit::Walker(walker) => arguments(Some(*walker)),
            Culprit::Puzzle(puzzle) => [&["yut".into()], &puzzle[..]].concat(),
        });
        words.extend(match &engine.processor {
            Processor::Reference => ["--backend".into(), "reference".into()],
            Processor::Cpu => ["--cpu-path".into(), engine.cpu.path().to_string()],
            Processor::Gpu(gpu) => ["--adapter".into(), gpu.info.index.to_string()],
        });
        words.extend(engine.inject_fault.then(|| "--inject-fault".into()));
        mismatch.repeat = shlex::try_join(words.iter().map(String::as_str)).ok();
    }
    error
}
