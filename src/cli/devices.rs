//! `dicewalk devices`

use anyhow::Result;
use serde::Serialize;

use super::Status;
use super::console::Console;
use super::output::OutputArgs;
use crate::cpu::{Cpu, CpuPath};
use crate::document::Header;
use crate::gpu::{self, AdapterInfo};
use crate::report::{Cell, Report, Table};
use crate::text::plural;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    console: Console,
}

#[derive(Serialize)]
struct Devices {
    #[serde(flatten)]
    header: Header,
    adapters: Vec<AdapterInfo>,
    cpu: CpuInfo,
}

#[derive(Serialize)]
struct CpuInfo {
    path: String,
    paths: Vec<String>,
    threads: usize,
}

pub fn run(args: &Args) -> Result<Status> {
    let adapters: Vec<AdapterInfo> = gpu::adapters().into_iter().map(|adapter| adapter.info).collect();
    if adapters.is_empty() {
        args.console.note(gpu::no_adapter().to_string());
    }
    let (cpu, paths) = (Cpu::default(), CpuPath::available().iter().map(CpuPath::to_string).collect());
    let cpu = CpuInfo { path: cpu.path().to_string(), paths, threads: cpu.threads() };
    args.output.emit(&Devices { header: Header::new("devices"), adapters, cpu })?;
    Ok(Status::Done)
}

impl Report for Devices {
    fn text(&self) -> String {
        let adapters = if self.adapters.is_empty() { "No GPU adapter.\n".into() } else { self.csv().text() };
        let CpuInfo { path, paths, threads } = &self.cpu;
        format!("{adapters}\nCPU: {path} on {} (paths: {})\n", plural(*threads as u64, "thread"), paths.join(", "))
    }

    fn csv(&self) -> Table {
        let row = |adapter: &AdapterInfo| {
            let texts = [
                &adapter.name,
                &adapter.api,
                &adapter.driver,
                adapter.kind(),
                adapter.pci.as_deref().unwrap_or("none"),
            ];
            [Cell::number(adapter.index)].into_iter().chain(texts.map(Cell::text)).collect::<Vec<Cell>>()
        };
        Table::new("index,name,api,driver,type,pci", self.adapters.iter().map(row))
    }
}
