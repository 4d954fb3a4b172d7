//! A compiled shader with its buffers: send a dispatch, and read its results later.

use std::ops::Range;
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use wgpu::BufferUsages as Usage;

use super::Gpu;
use crate::error::Result;

/// Dispatches take milliseconds, so a device that is silent for this long has hung.
const PATIENCE: Duration = Duration::from_secs(60);

/// Two timestamps, which lead each read-back. They are 0 if nothing was timed.
const CLOCK_BYTES: u64 = 16;

/// WGSL, and the values of its `override` constants.
pub struct Shader {
    pub source: String,
    pub constants: Vec<(&'static str, f64)>,
    pub entry_points: &'static [&'static str],
}

/// A buffer of 32-bit words. Its place in the list is its binding number.
#[derive(Clone, Copy)]
pub enum Binding<'a> {
    Uniform(&'a [u32]),
    ReadOnly(&'a [u32]),
    /// Written by the host between dispatches, and only read by the shader.
    Input(u64),
    /// Kept on the device from one dispatch to the next.
    State(u64),
    /// Like `State`, and read back after each dispatch. A kernel has one.
    Results(u64),
}

impl Binding<'_> {
    fn create(self, gpu: &Gpu) -> wgpu::Buffer {
        let (words, contents, usage) = match self {
            Self::Uniform(contents) => (contents.len() as u64, contents, Usage::UNIFORM),
            Self::ReadOnly(contents) => (contents.len() as u64, contents, Usage::STORAGE),
            Self::Input(words) | Self::State(words) => (words, &[][..], Usage::STORAGE),
            Self::Results(words) => (words, &[][..], Usage::STORAGE | Usage::COPY_SRC),
        };
        let buffer = create_buffer(gpu, 4 * words.max(1), usage | Usage::COPY_DST);
        gpu.queue.write_buffer(&buffer, 0, bytemuck::cast_slice(contents));
        buffer
    }

    fn layout(self, binding: u32) -> wgpu::BindGroupLayoutEntry {
        let ty = match self {
            Self::Uniform(_) => wgpu::BufferBindingType::Uniform,
            Self::ReadOnly(_) | Self::Input(_) => wgpu::BufferBindingType::Storage { read_only: true },
            Self::State(_) | Self::Results(_) => wgpu::BufferBindingType::Storage { read_only: false },
        };
        let ty = wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        wgpu::BindGroupLayoutEntry { binding, visibility: wgpu::ShaderStages::COMPUTE, ty, count: None }
    }
}

fn create_buffer(gpu: &Gpu, size: u64, usage: Usage) -> wgpu::Buffer {
    gpu.device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
}

pub struct Kernel {
    pub gpu: Arc<Gpu>,
    pipelines: Vec<wgpu::ComputePipeline>,
    buffers: Vec<wgpu::Buffer>,
    bind_group: wgpu::BindGroup,
    results: usize,
    clock: Option<(wgpu::QuerySet, wgpu::Buffer)>,
    spare_read_backs: Vec<wgpu::Buffer>,
    last_finish: Instant,
}

/// A dispatch that has been sent and not yet read.
pub struct Pending {
    submission: wgpu::SubmissionIndex,
    read_back: wgpu::Buffer,
    bytes: u64,
    mapped: mpsc::Receiver<Result<(), wgpu::BufferAsyncError>>,
    sent: Instant,
}

impl Kernel {
    pub fn new(gpu: &Arc<Gpu>, shader: &Shader, bindings: &[Binding<'_>]) -> Result<Self> {
        gpu.guard(|| {
            let device = &gpu.device;
            let buffers: Vec<wgpu::Buffer> = bindings.iter().map(|binding| binding.create(gpu)).collect();
            let layouts: Vec<_> = bindings.iter().zip(0..).map(|(binding, number)| binding.layout(number)).collect();
            let layout =
                device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &layouts });
            let entries: Vec<_> = (buffers.iter().zip(0..))
                .map(|(buffer, binding)| wgpu::BindGroupEntry { binding, resource: buffer.as_entire_binding() })
                .collect();
            let bind_group = device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: None,
                layout: &layout,
                entries: &entries,
            });
            let clock = device.features().contains(wgpu::Features::TIMESTAMP_QUERY).then(|| {
                let queries = wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count: 2 };
                let resolved = create_buffer(gpu, CLOCK_BYTES, Usage::QUERY_RESOLVE | Usage::COPY_SRC);
                (device.create_query_set(&queries), resolved)
            });
            let results = bindings.iter().position(|binding| matches!(binding, Binding::Results(_)));
            Ok(Self {
                gpu: gpu.clone(),
                pipelines: compile(device, shader, &layout),
                buffers,
                bind_group,
                results: results.ok_or("the kernel has no results")?,
                clock,
                spare_read_backs: Vec::new(),
                last_finish: Instant::now(),
            })
        })
    }

    /// Overwrites the start of a buffer, after the dispatches already sent and before the next.
    pub fn write<T: bytemuck::Pod>(&self, binding: usize, contents: &[T]) -> Result<()> {
        self.gpu.guard(|| {
            self.gpu.queue.write_buffer(&self.buffers[binding], 0, bytemuck::cast_slice(contents));
            Ok(())
        })
    }

    /// The first `words` of the results, once the dispatches already sent have run.
    pub fn read(&mut self, words: usize) -> Result<Vec<u32>> {
        let pending = self.send(0..0, 0, words)?;
        Ok(self.receive(pending)?.0)
    }

    /// Queues the entry points with these places in the shader's list, and a read-back of the first `words` of the
    /// results. Does not wait.
    pub fn send(&mut self, entry_points: Range<usize>, workgroups: u32, words: usize) -> Result<Pending> {
        let spare = self.spare_read_backs.pop();
        let (done, mapped) = mpsc::channel();
        let (results, bytes) = (&self.buffers[self.results], CLOCK_BYTES + 4 * words as u64);
        let (commands, read_back) = self.gpu.guard(|| {
            let read_back = spare.unwrap_or_else(|| {
                create_buffer(&self.gpu, CLOCK_BYTES + results.size(), Usage::MAP_READ | Usage::COPY_DST)
            });
            let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
            encoder.clear_buffer(&read_back, 0, Some(CLOCK_BYTES));
            if !entry_points.is_empty() {
                self.encode_pass(&mut encoder, entry_points, workgroups);
                if let Some((queries, resolved)) = &self.clock {
                    encoder.resolve_query_set(queries, 0..2, resolved, 0);
                    encoder.copy_buffer_to_buffer(resolved, 0, &read_back, 0, CLOCK_BYTES);
                }
            }
            encoder.copy_buffer_to_buffer(results, 0, &read_back, CLOCK_BYTES, bytes - CLOCK_BYTES);
            // Nobody listens once a run has been stopped.
            encoder.map_buffer_on_submit(&read_back, wgpu::MapMode::Read, ..bytes, move |result| _ = done.send(result));
            Ok((encoder.finish(), read_back))
        })?;
        let sent = Instant::now();
        let submit = || self.gpu.queue.submit([commands]).ok_or("the device was lost, and takes no more work".into());
        let submission = self.gpu.guard(submit)?;
        self.gpu.count_dispatch();
        Ok(Pending { submission, read_back, bytes, mapped, sent })
    }

    fn encode_pass(&self, encoder: &mut wgpu::CommandEncoder, entry_points: Range<usize>, workgroups: u32) {
        let timestamp_writes = self.clock.as_ref().map(|(query_set, _)| wgpu::ComputePassTimestampWrites {
            query_set,
            beginning_of_pass_write_index: Some(0),
            end_of_pass_write_index: Some(1),
        });
        let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: None, timestamp_writes });
        pass.set_bind_group(0, &self.bind_group, &[]);
        for pipeline in &self.pipelines[entry_points] {
            pass.set_pipeline(pipeline);
            pass.dispatch_workgroups(workgroups, 1, 1);
        }
    }

    /// Waits for a dispatch, and returns its results and the seconds that it took.
    pub fn receive(&mut self, pending: Pending) -> Result<(Vec<u32>, f64)> {
        let Pending { submission, read_back, bytes, mapped, sent } = pending;
        let asked = Instant::now();
        self.gpu.guard(|| {
            let wait = wgpu::PollType::Wait { submission_index: Some(submission), timeout: Some(PATIENCE) };
            self.gpu.device.poll(wait).map_err(|cause| cause.to_string())?;
            let outcome = mapped.recv_timeout(PATIENCE).map_err(|_| "it never sent its results")?;
            outcome.map_err(|_| "the device was lost before its results could be read".into())
        })?;
        let (clock, words) = self.gpu.guard(|| {
            let view = read_back.get_mapped_range(..bytes).map_err(|cause| cause.to_string())?;
            let (clock, words) = view.split_at(CLOCK_BYTES as usize);
            let read = (bytemuck::pod_read_unaligned::<[u64; 2]>(clock), bytemuck::pod_collect_to_vec(words));
            drop(view);
            read_back.unmap();
            Ok(read)
        })?;
        self.spare_read_backs.push(read_back);

        let waited = sent.max(self.last_finish).elapsed().as_secs_f64();
        self.last_finish = Instant::now();
        // The device's clock leaves out the host's own delays, but some drivers' are wrong. So it is believed only if it
        // fits in the time since sending, and a dispatch is never taken to be shorter than the wait for it.
        let ticks = clock[1].checked_sub(clock[0]).filter(|&ticks| ticks > 0);
        let timed = ticks.map(|ticks| ticks as f64 * f64::from(self.gpu.queue.get_timestamp_period()) * 1e-9);
        let Some(timed) = timed.filter(|&seconds| seconds <= sent.elapsed().as_secs_f64()) else {
            return Ok((words, waited));
        };
        *self.gpu.meter().device_seconds.get_or_insert(0.0) += timed;
        Ok((words, timed.max(asked.elapsed().as_secs_f64())))
    }
}

fn compile(device: &wgpu::Device, shader: &Shader, bindings: &wgpu::BindGroupLayout) -> Vec<wgpu::ComputePipeline> {
    let source = wgpu::ShaderSource::Wgsl(shader.source.as_str().into());
    let module = device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
    let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        bind_group_layouts: &[Some(bindings)],
        ..Default::default()
    });
    let pipeline = |name: &'static str| {
        device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(name),
            layout: Some(&layout),
            module: &module,
            entry_point: Some(name),
            // Kernels clear their own workgroup memory: wgpu's way takes GL half a minute to compile.
            compilation_options: wgpu::PipelineCompilationOptions {
                constants: &shader.constants,
                zero_initialize_workgroup_memory: false,
            },
            cache: None,
        })
    };
    shader.entry_points.iter().map(|&name| pipeline(name)).collect()
}
