//! Compiling for a card that is not there, with Mesa's AMD driver. wgpu cannot open its null device, but Vulkan can.

use anyhow::{Context, Result};
use ash::vk;

pub struct Compiled {
    pub statistics: Vec<(String, u64)>,
    pub assembly: String,
}

/// `RADV_FORCE_FAMILY` must have named the card when this process started. Nothing is freed, as it soon ends.
pub fn compile(spirv: &[u32], entry_point: &str, bindings: &[(u32, vk::DescriptorType)]) -> Result<Compiled> {
    let entry_point = std::ffi::CString::new(entry_point)?;
    let bindings: Vec<vk::DescriptorSetLayoutBinding<'_>> = (bindings.iter())
        .map(|&(binding, kind)| {
            let layout = vk::DescriptorSetLayoutBinding::default().binding(binding).descriptor_type(kind);
            layout.descriptor_count(1).stage_flags(vk::ShaderStageFlags::COMPUTE)
        })
        .collect();

    // SAFETY: every handle comes from the call before it, every pointer outlives its call, and naga has validated the
    // SPIR-V. The loader is never unloaded.
    unsafe {
        let loader = Box::leak(Box::new(ash::Entry::load()?));
        let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
        let instance =
            loader.create_instance(&vk::InstanceCreateInfo::default().application_info(&application), None)?;
        let card = *instance.enumerate_physical_devices()?.first().context("the driver has no such card")?;

        let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
        let extensions =
            [ash::khr::pipeline_executable_properties::NAME.as_ptr(), ash::ext::robustness2::NAME.as_ptr()];
        let features = vk::PhysicalDeviceFeatures::default().robust_buffer_access(true);
        let mut robustness = vk::PhysicalDeviceRobustness2FeaturesEXT::default().robust_buffer_access2(true);
        let mut inspection =
            vk::PhysicalDevicePipelineExecutablePropertiesFeaturesKHR::default().pipeline_executable_info(true);
        let request = vk::DeviceCreateInfo::default().queue_create_infos(&queues).enabled_extension_names(&extensions);
        let request = request.enabled_features(&features).push_next(&mut robustness).push_next(&mut inspection);
        let device = instance.create_device(card, &request, None)?;

        let sets = [device
            .create_descriptor_set_layout(&vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings), None)?];
        let layout =
            device.create_pipeline_layout(&vk::PipelineLayoutCreateInfo::default().set_layouts(&sets), None)?;
        let module = device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(spirv), None)?;
        let stage = vk::PipelineShaderStageCreateInfo::default()
            .stage(vk::ShaderStageFlags::COMPUTE)
            .module(module)
            .name(&entry_point);
        let capture = vk::PipelineCreateFlags::CAPTURE_STATISTICS_KHR
            | vk::PipelineCreateFlags::CAPTURE_INTERNAL_REPRESENTATIONS_KHR;
        let request = vk::ComputePipelineCreateInfo::default().flags(capture).stage(stage).layout(layout);
        let pipeline = device
            .create_compute_pipelines(vk::PipelineCache::null(), &[request], None)
            .map_err(|(_, error)| error)?[0];

        let inspector = ash::khr::pipeline_executable_properties::Device::new(&instance, &device);
        let executable = vk::PipelineExecutableInfoKHR::default().pipeline(pipeline);
        let statistics = (inspector.get_pipeline_executable_statistics(&executable)?.iter())
            .map(|statistic| Ok((statistic.name_as_c_str()?.to_string_lossy().into(), statistic.value.u64)))
            .collect::<Result<_>>()?;

        // The first call gives the sizes of the listings, and the second fills in the one that has room.
        let mut listings = inspector.get_pipeline_executable_internal_representations(&executable)?;
        let mut count = listings.len() as u32;
        let listing =
            listings.iter_mut().find(|listing| listing.name_as_c_str() == Ok(c"Assembly")).context("no assembly")?;
        let mut text = vec![0u8; listing.data_size];
        listing.p_data = text.as_mut_ptr().cast();
        let fill = inspector.fp().get_pipeline_executable_internal_representations_khr;
        fill(device.handle(), &executable, &mut count, listings.as_mut_ptr()).result()?;
        Ok(Compiled { statistics, assembly: String::from_utf8(text)?.replace('\0', "") })
    }
}
