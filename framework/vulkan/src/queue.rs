//! A queue and its submits. Each signals a fence for the host, and a timeline for the other queue.

use std::collections::VecDeque;
use std::rc::Rc;

use ash::vk;
use vklab_device::{QueueInfo, Result};

use crate::error::Called;
use crate::logical::{Logical, Owned};

/// The end of one submit, as another queue waits for it.
pub(crate) struct TimelinePoint {
    pub timeline: vk::Semaphore,
    pub serial: u64,
}

/// A `VkQueue`. Its submits are numbered from 1, and that number is called their serial.
pub(crate) struct Queue {
    pub info: QueueInfo,
    pub pool: Rc<Owned<vk::CommandPool>>,
    /// Its value is the serial of the last finished submit.
    pub timeline: Owned<vk::Semaphore>,
    /// The serial of the last submit.
    pub submitted: u64,
    /// The fences of the last submits, which the host has not yet seen signalled.
    pending: VecDeque<Owned<vk::Fence>>,
    spare: Vec<Owned<vk::Fence>>,
    pub raw: vk::Queue,
    member: Option<u32>,
    device: Rc<Logical>,
}

impl Queue {
    pub fn new(device: &Rc<Logical>, info: QueueInfo, member: Option<u32>) -> Result<Self> {
        let pool = vk::CommandPoolCreateInfo::default().queue_family_index(info.family);
        let mut kind =
            vk::SemaphoreTypeCreateInfo::default().semaphore_type(vk::SemaphoreType::TIMELINE);
        let timeline = vk::SemaphoreCreateInfo::default().push_next(&mut kind);
        // SAFETY: the device was made with this queue, and with timeline semaphores.
        unsafe {
            Ok(Self {
                info,
                pool: Rc::new(device.own(
                    device.raw.create_command_pool(&pool, None).called("vkCreateCommandPool")?,
                )),
                timeline: device
                    .own(device.raw.create_semaphore(&timeline, None).called("vkCreateSemaphore")?),
                submitted: 0,
                pending: VecDeque::new(),
                spare: Vec::new(),
                raw: device.raw.get_device_queue(info.family, info.index),
                member,
                device: device.clone(),
            })
        }
    }

    /// The serial of the last submit that is known to have finished.
    pub fn finished(&self) -> u64 {
        self.submitted - self.pending.len() as u64
    }

    /// Submits a command buffer that is not in flight, to start after other submits. Gives its
    /// serial.
    pub fn submit(&mut self, commands: vk::CommandBuffer, after: &[TimelinePoint]) -> Result<u64> {
        let device = &self.device;
        let fence = match self.spare.pop() {
            Some(fence) => fence,
            // SAFETY: the device is alive.
            None => device.own(
                unsafe { device.raw.create_fence(&Default::default(), None) }
                    .called("vkCreateFence")?,
            ),
        };
        let waits = Vec::from_iter(after.iter().map(|point| point.timeline));
        let wait_values = Vec::from_iter(after.iter().map(|point| point.serial));
        let stages = vec![vk::PipelineStageFlags::ALL_COMMANDS; waits.len()];
        let commands = [commands];
        let signal = [self.timeline.handle];
        let signal_value = [self.submitted + 1];
        let mut values = vk::TimelineSemaphoreSubmitInfo::default()
            .wait_semaphore_values(&wait_values)
            .signal_semaphore_values(&signal_value);
        let mut info = vk::SubmitInfo::default()
            .command_buffers(&commands)
            .wait_semaphores(&waits)
            .wait_dst_stage_mask(&stages)
            .signal_semaphores(&signal)
            .push_next(&mut values);

        let member = [self.member.unwrap_or_default()];
        let mask = [1 << member[0]];
        let waiting_members = vec![member[0]; waits.len()];
        let mut group = vk::DeviceGroupSubmitInfo::default()
            .command_buffer_device_masks(&mask)
            .wait_semaphore_device_indices(&waiting_members)
            .signal_semaphore_device_indices(&member);
        if self.member.is_some() {
            info = info.push_next(&mut group);
        }
        // SAFETY: the fence is unsignalled, and all that the commands use lives until they finish.
        let submitted = unsafe { device.raw.queue_submit(self.raw, &[info], fence.handle) };
        if let Err(error) = submitted.called("vkQueueSubmit") {
            // A lost device may still hold the fence.
            self.spare.push(fence);
            return Err(error);
        }
        self.pending.push_back(fence);
        self.submitted += 1;
        Ok(self.submitted)
    }

    /// Waits for a submit and all before it.
    pub fn wait(&mut self, serial: u64) -> Result<()> {
        let count = serial.saturating_sub(self.finished()) as usize;
        if count == 0 {
            return Ok(());
        }
        let fences: Vec<_> = self.pending.iter().take(count).map(|fence| fence.handle).collect();
        // The wait has no time limit. The parent ends a hang, since only it can tell one from a stop.
        // SAFETY: the fences are alive, and are reset only once they have signalled.
        unsafe {
            self.device.raw.wait_for_fences(&fences, true, u64::MAX).called("vkWaitForFences")?;
            self.device.raw.reset_fences(&fences).called("vkResetFences")?;
        }
        self.spare.extend(self.pending.drain(..count));
        Ok(())
    }
}
