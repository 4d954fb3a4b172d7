//! A benchmark's record, and two of them side by side.

use serde::{Deserialize, Serialize};

use crate::cpu::Cpu;
use crate::document::{Document, Header};
use crate::engine::EngineInfo;
use crate::error::{Result, refuse};
use crate::random::STREAM;

#[derive(Serialize, Deserialize)]
pub struct BenchRecord {
    #[serde(flatten)]
    header: Header,
    pub machine: Machine,
    pub versions: Versions,
    pub results: Vec<Measurement>,
    /// Why some engine or workload has no result.
    pub failures: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Machine {
    pub cpu: Option<String>,
    pub threads: usize,
    pub os: String,
    pub arch: String,
}

#[derive(Serialize, Deserialize)]
pub struct Versions {
    pub dicewalk: String,
    pub wgpu: String,
    pub stream: u32,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Measurement {
    pub workload: String,
    #[serde(flatten)]
    pub engine: EngineInfo,
    pub unit: String,
    pub median: f64,
    pub min: f64,
    pub max: f64,
    pub repeats: u32,
    pub ratio_to_reference: Option<f64>,
    pub ratio_to_cpu: Option<f64>,
    /// Opening the device.
    pub startup_seconds: f64,
    /// Compiling the board and the shader, or building yut's table.
    pub compile_seconds: f64,
    /// Of one repeat, on average.
    pub wall_seconds: f64,
    pub device_seconds: Option<f64>,
}

impl BenchRecord {
    pub const KIND: &str = "bench";
    /// The major version in `Cargo.toml`; wgpu has no way to ask.
    const WGPU: &str = "31";

    pub fn new(cpu: &Cpu, mut results: Vec<Measurement>, failures: Vec<String>) -> Self {
        for index in 0..results.len() {
            let Measurement { workload, median, .. } = &results[index];
            let ratios = ["reference", "cpu"].map(|backend| {
                let base = results.iter().find(|base| base.workload == *workload && base.engine.backend == backend);
                base.map(|base| median / base.median)
            });
            [results[index].ratio_to_reference, results[index].ratio_to_cpu] = ratios;
        }
        let (os, arch) = (std::env::consts::OS.into(), std::env::consts::ARCH.into());
        Self {
            header: Header::new(Self::KIND),
            machine: Machine { cpu: cpu_model(), threads: cpu.threads(), os, arch },
            versions: Versions { dicewalk: env!("CARGO_PKG_VERSION").into(), wgpu: Self::WGPU.into(), stream: STREAM },
            results,
            failures,
        }
    }

    pub fn read(document: &Document) -> Result<Self> {
        let record: Self = document.parse(Self::KIND)?;
        if record.results.iter().any(|result| result.median <= 0.0) {
            return Err(document.damaged("a median is not above zero"));
        }
        Ok(record)
    }

    /// This record's result for the same workload on the same device, or else on its only device of that kind: a
    /// driver update can change an adapter's name.
    fn counterpart(&self, other: &Measurement) -> Option<&Measurement> {
        let kind = |result: &Measurement| {
            let adapter = result.engine.adapter.as_ref().map(|adapter| (adapter.api.clone(), adapter.software));
            (result.workload.clone(), result.engine.backend.clone(), adapter)
        };
        let device = |result: &Measurement| {
            (result.engine.cpu_path.clone(), result.engine.adapter.clone().map(|adapter| (adapter.name, adapter.pci)))
        };
        let mut alike: Vec<&Measurement> = self.results.iter().filter(|result| kind(result) == kind(other)).collect();
        if alike.len() > 1 {
            alike.retain(|result| device(result) == device(other));
            alike.sort_by_key(|result| result.engine != other.engine);
        }
        alike.first().copied()
    }
}

fn cpu_model() -> Option<String> {
    let info = std::fs::read_to_string("/proc/cpuinfo").ok()?;
    Some(info.lines().find(|line| line.starts_with("model name"))?.split_once(':')?.1.trim().into())
}

#[derive(Serialize)]
pub struct BenchComparison {
    #[serde(flatten)]
    header: Header,
    pub fail_below: Option<f64>,
    pub passed: bool,
    pub results: Vec<RateChange>,
    /// The new record's.
    pub failures: Vec<String>,
}

#[derive(Serialize)]
pub struct RateChange {
    pub workload: String,
    #[serde(flatten)]
    pub engine: EngineInfo,
    /// The old result's engine, if it was not the same.
    pub old_engine: Option<EngineInfo>,
    pub unit: String,
    pub old: Option<f64>,
    pub new: Option<f64>,
    pub ratio: Option<f64>,
    pub too_slow: bool,
}

impl BenchComparison {
    pub fn new(old: &BenchRecord, new: &BenchRecord, fail_below: Option<f64>) -> Result<Self> {
        let change = |result: &Measurement, old: Option<&Measurement>, new: Option<f64>| {
            let old_engine = old.map(|old| old.engine.clone()).filter(|engine| *engine != result.engine);
            let old = old.map(|old| old.median);
            let ratio = old.zip(new).map(|(old, new)| new / old);
            let too_slow = ratio.zip(fail_below).is_some_and(|(ratio, floor)| ratio < floor);
            let Measurement { workload, engine, unit, .. } = result.clone();
            RateChange { workload, engine, old_engine, unit, old, new, ratio, too_slow }
        };
        let current = new.results.iter().map(|result| change(result, old.counterpart(result), Some(result.median)));
        let gone = old.results.iter().filter(|result| new.counterpart(result).is_none());
        let results: Vec<RateChange> = current.chain(gone.map(|result| change(result, Some(result), None))).collect();
        let failures = new.failures.clone();
        if failures.is_empty() && results.iter().all(|result| result.ratio.is_none()) {
            refuse!("the two records have no workload and engine in common");
        }
        let passed = failures.is_empty() && results.iter().all(|result| !result.too_slow);
        Ok(Self { header: Header::new("bench-compare"), fail_below, passed, results, failures })
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_recorded_wgpu_version_is_the_one_in_use() {
        let requirement = format!("wgpu = {{ version = \"{}.", super::BenchRecord::WGPU);
        assert!(include_str!("../../Cargo.toml").contains(&requirement));
    }
}
