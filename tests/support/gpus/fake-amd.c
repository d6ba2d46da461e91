/* The amdgpu and KFD drivers. */
#include "fake-gpu.h"

static int amdgpu_info(const Gpu *gpu, const struct drm_amdgpu_info *info, void *out)
{
    const uint64_t memory = gpu->memory_mib ? video_memory(gpu) : 2ULL << 30;
    const int major = gpu->amd.ip_major;
    switch (info->query) {
    case AMDGPU_INFO_ACCEL_WORKING:
    case AMDGPU_INFO_HW_IP_COUNT:
        *(uint32_t *)out = 1;
        return 0;
    case AMDGPU_INFO_HW_IP_INFO:
        if (info->query_hw_ip.type <= AMDGPU_HW_IP_COMPUTE)
            *(struct drm_amdgpu_info_hw_ip *)out = (struct drm_amdgpu_info_hw_ip){
                major, 0, 0, 32, 32, 1, major < 9 ? 0 : major << 16 | gpu->amd.ip_minor << 8 | gpu->amd.ip_revision};
        return 0;
    case AMDGPU_INFO_FW_VERSION:
        *(struct drm_amdgpu_info_firmware *)out = (struct drm_amdgpu_info_firmware){2150, 52};
        return 0;
    case AMDGPU_INFO_READ_MMR_REG:
        for (uint32_t i = 0; i < info->read_mmr_reg.count && i < 128; i++) {
            const uint32_t name = info->read_mmr_reg.dword_offset + i;
            /* GB_ADDR_CONFIG, and GB_TILE_MODE8, which must be the linear mode. */
            ((uint32_t *)out)[i] = name == 0x263e ? gpu->amd.address_config : name == 0x264c ? 4 : 0;
        }
        return 0;
    case AMDGPU_INFO_DEV_INFO:
        *(struct drm_amdgpu_info_device *)out =
            (struct drm_amdgpu_info_device){.device_id = gpu->device,
                                            .external_rev = gpu->amd.external_revision,
                                            .pci_rev = gpu->revision,
                                            .family = gpu->amd.family,
                                            .num_shader_engines = 2,
                                            .num_shader_arrays_per_engine = major < 10 ? 1 : 2,
                                            .gpu_counter_freq = 100000,
                                            .max_engine_clock = 2400000,
                                            .max_memory_clock = 1000000,
                                            .cu_active_number = major < 10 ? 16 : 32,
                                            .cu_bitmap = {{0xff, major < 10 ? 0 : 0xff}, {0xff, major < 10 ? 0 : 0xff}},
                                            .enabled_rb_pipes_mask = 0xff,
                                            .num_rb_pipes = 8,
                                            .num_hw_gfx_contexts = 8,
                                            .ids_flags = gpu->memory_mib ? 0 : AMDGPU_IDS_FLAGS_FUSION,
                                            .virtual_address_offset = 1 << 21,
                                            .virtual_address_max = 1ULL << (major < 9 ? 36 : 47),
                                            .virtual_address_alignment = 4096,
                                            .pte_fragment_size = 1 << 21,
                                            .gart_page_size = 4096,
                                            .vram_type = AMDGPU_VRAM_TYPE_GDDR6,
                                            .vram_bit_width = 128,
                                            .wave_front_size = major < 10 ? 64 : 32,
                                            .num_shader_visible_vgprs = 256,
                                            .num_cu_per_sh = 8,
                                            .num_tcc_blocks = 8,
                                            .gs_vgt_table_depth = 32,
                                            .gs_prim_buffer_depth = 1792,
                                            .max_gs_waves_per_vgt = 32,
                                            .high_va_offset = major < 9 ? 0 : 0xffff800000000000,
                                            .high_va_max = major < 9 ? 0 : 0xffffffffffe00000};
        return 0;
    case AMDGPU_INFO_MEMORY: {
        const struct drm_amdgpu_heap_info heap = {memory, memory, 0, memory / 4 * 3};
        *(struct drm_amdgpu_memory_info *)out = (struct drm_amdgpu_memory_info){heap, heap, heap};
        return 0;
    }
    case AMDGPU_INFO_VRAM_GTT:
        *(struct drm_amdgpu_info_vram_gtt *)out = (struct drm_amdgpu_info_vram_gtt){memory, memory, memory};
        return 0;
    case AMDGPU_INFO_TIMESTAMP:
        *(uint64_t *)out = now() / 10;
    }
    return 0;
}

int amdgpu(int fd, const Gpu *gpu, unsigned request, void *argument)
{
    switch (COMMAND(request)) {
    case DRM_AMDGPU_INFO: {
        const struct drm_amdgpu_info *info = argument;
        uint64_t answer[256] = {0};
        amdgpu_info(gpu, info, answer);
        memcpy(POINTER(info->return_pointer), answer,
               info->return_size < sizeof answer ? info->return_size : sizeof answer);
        return 0;
    }
    case DRM_AMDGPU_GEM_CREATE: {
        union drm_amdgpu_gem_create *create = argument;
        create->out.handle = new_buffer(fd, create->in.bo_size, NULL);
        return 0;
    }
    case DRM_AMDGPU_GEM_USERPTR: {
        struct drm_amdgpu_gem_userptr *user = argument;
        user->handle = new_buffer(fd, user->size, POINTER(user->addr));
        return 0;
    }
    case DRM_AMDGPU_GEM_MMAP: {
        union drm_amdgpu_gem_mmap *map = argument;
        map->out.addr_ptr = buffers[map->in.handle].offset;
        return 0;
    }
    case DRM_AMDGPU_CTX: {
        union drm_amdgpu_ctx *context = argument;
        *context =
            (union drm_amdgpu_ctx){.out.alloc.ctx_id = context->in.op == AMDGPU_CTX_OP_ALLOC_CTX ? ++last_id : 0};
        return 0;
    }
    case DRM_AMDGPU_CS:
        ((union drm_amdgpu_cs *)argument)->out.handle = ++last_id;
        return 0;
    case DRM_AMDGPU_WAIT_CS:
    case DRM_AMDGPU_GEM_WAIT_IDLE:
        memset(argument, 0, 8);
    }
    return 0;
}

/* ---- KFD: a thread marks each packet of a queue as done ---- */

typedef struct {
    uint8_t *ring;
    uint64_t slots, *read_index;
    volatile int ended;
} Queue;
static Queue queues[256];
static uint32_t queue_count, event_count;

static void *serve_queue(void *argument)
{
    for (Queue *queue = argument;;) {
        pthread_mutex_lock(&lock);
        const int ended = queue->ended;
        uint8_t *packet = ended ? NULL : queue->ring + *queue->read_index % queue->slots * 64;
        const int has_work = packet && __atomic_load_n(packet, __ATOMIC_ACQUIRE) != 1;
        if (has_work) {
            int64_t *signal = *(int64_t **)(packet + 56);
            *packet = 1;
            ++*queue->read_index;
            if (signal)
                __atomic_fetch_sub(signal + 1, 1, __ATOMIC_SEQ_CST);
        }
        pthread_mutex_unlock(&lock);
        if (ended)
            return NULL;
        if (!has_work)
            usleep(500);
    }
}

int kfd(unsigned request, void *argument)
{
    switch (_IOC_NR(request)) {
    case _IOC_NR(AMDKFD_IOC_GET_VERSION):
        *(struct kfd_ioctl_get_version_args *)argument = (struct kfd_ioctl_get_version_args){1, 14};
        return 0;
    case _IOC_NR(AMDKFD_IOC_GET_PROCESS_APERTURES_NEW): {
        struct kfd_ioctl_get_process_apertures_new_args *get = argument;
        struct kfd_process_device_apertures *out = POINTER(get->kfd_process_device_apertures_ptr);
        uint32_t count = 0;
        for (int minor = 128; minor < 136; minor++) {
            if (strcmp(find_gpu(minor)->driver, "amdgpu") == 0 && count++ < get->num_of_nodes)
                *out++ = (struct kfd_process_device_apertures){
                    1ULL << 48, (1ULL << 48) + UINT32_MAX, 2ULL << 48, (2ULL << 48) + UINT32_MAX,
                    1 << 24,    (1ULL << 47) - 1,          872 + minor};
        }
        get->num_of_nodes = count;
        return 0;
    }
    case _IOC_NR(AMDKFD_IOC_GET_CLOCK_COUNTERS): {
        struct kfd_ioctl_get_clock_counters_args *get = argument;
        *get = (struct kfd_ioctl_get_clock_counters_args){now() / 10, now(), now(), 1000000000, get->gpu_id};
        return 0;
    }
    case _IOC_NR(AMDKFD_IOC_ALLOC_MEMORY_OF_GPU): {
        struct kfd_ioctl_alloc_memory_of_gpu_args *create = argument;
        create->handle = ++last_id;
        create->mmap_offset = take_range(create->size);
        return 0;
    }
    case _IOC_NR(AMDKFD_IOC_MAP_MEMORY_TO_GPU):
    case _IOC_NR(AMDKFD_IOC_UNMAP_MEMORY_FROM_GPU): {
        struct kfd_ioctl_map_memory_to_gpu_args *map = argument;
        map->n_success = map->n_devices;
        return 0;
    }
    case _IOC_NR(AMDKFD_IOC_AVAILABLE_MEMORY):
        ((struct kfd_ioctl_get_available_memory_args *)argument)->available = 2ULL << 30;
        return 0;
    case _IOC_NR(AMDKFD_IOC_CREATE_EVENT): {
        struct kfd_ioctl_create_event_args *create = argument;
        create->event_id = create->event_trigger_data = create->event_slot_index = ++event_count % 4096;
        create->event_page_offset = 4096;
        return 0;
    }
    case _IOC_NR(AMDKFD_IOC_WAIT_EVENTS):
        pthread_mutex_unlock(&lock);
        usleep(1000);
        pthread_mutex_lock(&lock);
        ((struct kfd_ioctl_wait_events_args *)argument)->wait_result = KFD_IOC_WAIT_RESULT_COMPLETE;
        return 0;
    case _IOC_NR(AMDKFD_IOC_SET_XNACK_MODE):
        ((struct kfd_ioctl_set_xnack_mode_args *)argument)->xnack_enabled = 0;
        return 0;
    case _IOC_NR(AMDKFD_IOC_CREATE_QUEUE): {
        struct kfd_ioctl_create_queue_args *create = argument;
        if (create->queue_type != KFD_IOC_QUEUE_TYPE_COMPUTE_AQL || queue_count == 255)
            return -EINVAL;
        create->queue_id = ++queue_count;
        create->doorbell_offset = (1 << 20) + 8 * queue_count;
        queues[queue_count] =
            (Queue){POINTER(create->ring_base_address), create->ring_size / 64, POINTER(create->read_pointer_address)};
        return start_thread(serve_queue, &queues[queue_count]);
    }
    case _IOC_NR(AMDKFD_IOC_DESTROY_QUEUE):
        queues[((struct kfd_ioctl_destroy_queue_args *)argument)->queue_id & 255].ended = 1;
        return 0;
    case _IOC_NR(AMDKFD_IOC_GET_TILE_CONFIG): {
        struct kfd_ioctl_get_tile_config_args *get = argument;
        get->num_tile_configs = get->num_tile_configs < 32 ? get->num_tile_configs : 32;
        get->num_macro_tile_configs = get->num_macro_tile_configs < 16 ? get->num_macro_tile_configs : 16;
        for (uint32_t i = 0; i < get->num_tile_configs; i++)
            ((uint32_t *)POINTER(get->tile_config_ptr))[i] = i == 8 ? 4 : 0;
        memset(POINTER(get->macro_tile_config_ptr), 0, 4 * get->num_macro_tile_configs);
        get->gb_addr_config = find_gpu(128 + (get->gpu_id - 1000) % 8)->amd.address_config;
        get->num_banks = 2, get->num_ranks = 0;
        return 0;
    }
    case _IOC_NR(AMDKFD_IOC_SVM):
        return -EINVAL;
    }
    return 0;
}
