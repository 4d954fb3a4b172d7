//! Listing adapters, and finding the one that the user means.

use std::fmt;

use serde::{Deserialize, Serialize};
use wgpu::DeviceType;

use super::device::catch_panic;
use crate::error::{Error, Result, refuse};
use crate::text::join;

pub const NO_ADAPTER: &str = "no GPU adapter was found. Install your card's Vulkan driver, or a software one \
    (Debian and Ubuntu: apt install mesa-vulkan-drivers libvulkan1)";

pub struct Adapter {
    pub info: AdapterInfo,
    pub(super) handle: wgpu::Adapter,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AdapterInfo {
    pub index: usize,
    pub name: String,
    pub api: String,
    pub driver: String,
    pub software: bool,
    pub pci: Option<String>,
}

impl AdapterInfo {
    pub fn kind(&self) -> &'static str {
        if self.software { "software" } else { "hardware" }
    }
}

impl fmt::Display for AdapterInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{} {} [{}, {}, driver {}", self.index, self.name, self.kind(), self.api, self.driver)?;
        self.pci.iter().try_for_each(|address| write!(f, ", PCI {address}"))?;
        f.write_str("]")
    }
}

/// False only on a Linux machine with no GPU's device file. There, listing adapters would take 100 ms and 65 MiB just
/// to load software drivers.
pub fn may_have_hardware() -> bool {
    // Most cards; NVIDIA's own driver; WSL; and the vendors' drivers of Arm boards.
    const DEVICE_FILES: [&str; 9] = ["dri", "nvidia", "dxg", "nvgpu", "nvhost", "mali", "kgsl", "pvr", "galcore"];
    let is_gpu = |name: &str| DEVICE_FILES.iter().any(|file| name.starts_with(file));
    let lists_gpu = |files: std::fs::ReadDir| files.flatten().any(|file| is_gpu(&file.file_name().to_string_lossy()));
    !cfg!(target_os = "linux") || std::fs::read_dir("/dev").map_or(true, lists_gpu)
}

/// Every adapter that can run compute shaders, the most promising first.
pub fn adapters() -> Vec<Adapter> {
    // A broken driver must not stop `auto` from running on the CPU.
    catch_panic(|| Ok(list_adapters())).unwrap_or_default()
}

fn list_adapters() -> Vec<Adapter> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let mut handles = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
    handles.retain(|handle| handle.get_downlevel_capabilities().flags.contains(wgpu::DownlevelFlags::COMPUTE_SHADERS));
    handles.sort_by_cached_key(|handle| {
        let info = handle.get_info();
        let (software, gl) = (info.device_type == DeviceType::Cpu, info.backend == wgpu::Backend::Gl);
        (software, gl, info.device_type != DeviceType::DiscreteGpu, info.backend as u8, info.device_pci_bus_id)
    });
    let describe = |(index, handle): (usize, wgpu::Adapter)| {
        let info = handle.get_info();
        let info = AdapterInfo {
            index,
            name: info.name,
            api: info.backend.to_string(),
            driver: format!("{} {}", info.driver, info.driver_info).trim().to_owned(),
            software: info.device_type == DeviceType::Cpu,
            pci: Some(info.device_pci_bus_id).filter(|address| !address.is_empty()),
        };
        Adapter { info, handle }
    };
    handles.into_iter().enumerate().map(describe).collect()
}

/// The adapter that `query` names, or the most promising one.
pub fn find_adapter(query: Option<&str>) -> Result<Adapter> {
    let mut adapters = adapters();
    if adapters.is_empty() {
        return Err(Error::Device(NO_ADAPTER.into()));
    }
    let infos: Vec<&AdapterInfo> = adapters.iter().map(|adapter| &adapter.info).collect();
    let index = query.map_or(Ok(0), |query| index_of(query, &infos))?;
    Ok(adapters.swap_remove(index))
}

fn index_of(query: &str, adapters: &[&AdapterInfo]) -> Result<usize> {
    let wanted = query.trim().to_lowercase();
    // One or two digits are an index; a longer number, such as 4090, is part of a name.
    let index = wanted.parse::<usize>().ok().filter(|_| wanted.len() <= 2);
    let matches = |adapter: &&&AdapterInfo| match (index, pci_numbers(&wanted)) {
        (Some(index), _) => adapter.index == index,
        (_, Some(address)) => adapter.pci.as_deref().and_then(pci_numbers) == Some(address),
        _ => !wanted.is_empty() && adapter.name.to_lowercase().contains(&wanted),
    };
    let found: Vec<&&AdapterInfo> = adapters.iter().filter(matches).collect();
    match found[..] {
        [] => refuse!("no adapter matches `{query}`. There are:\n  {}", join(adapters, "\n  ")),
        // One card is often listed once for each API; two matches in one API are two cards.
        [first, ref others @ ..] if others.iter().all(|other| other.api != first.api) => Ok(first.index),
        _ => refuse!("`{query}` matches several adapters; give an index or a PCI address:\n  {}", join(found, "\n  ")),
    }
}

/// Domain, bus, device and function. Tools differ in how they pad the domain, and `lspci` leaves it out.
fn pci_numbers(address: &str) -> Option<[u32; 4]> {
    let numbers: Option<Vec<u32>> = address.split([':', '.']).map(|part| u32::from_str_radix(part, 16).ok()).collect();
    match numbers?[..] {
        [bus, device, function] if address.contains(':') => Some([0, bus, device, function]),
        [domain, bus, device, function] => Some([domain, bus, device, function]),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn identical_cards_are_told_apart_by_index_or_address() {
        let card = |index, name: &str, api: &str, pci: &str| AdapterInfo {
            index,
            name: name.into(),
            api: api.into(),
            driver: String::new(),
            software: false,
            pci: Some(pci.into()),
        };
        let cards = [
            card(0, "RTX 4090", "vulkan", "0000:01:00.0"),
            card(1, "RTX 4090", "vulkan", "0000:c1:00.0"),
            card(2, "Arc A770", "vulkan", "0000:03:00.0"),
            card(3, "Arc A770", "gl", ""),
        ];
        let find = |query| index_of(query, &cards.each_ref()).map_err(|error| error.to_string());
        for (query, index) in [("1", 1), ("C1:00.0", 1), ("00000000:C1:00.0", 1), ("arc", 2), ("770", 2), ("3", 3)] {
            assert_eq!(find(query), Ok(index), "{query}");
        }
        assert!(find("4090").unwrap_err().contains("several"));
        assert!(["4", ""].iter().all(|query| find(query).unwrap_err().contains("no adapter matches")));
    }
}
