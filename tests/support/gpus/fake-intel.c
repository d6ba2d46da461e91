/* The i915 and xe drivers. Of a batch, only the jumps and the writes that say "done" are carried out. */
#include "fake-gpu.h"

static uint64_t wide(const uint32_t *words)
{
    return words[0] | (uint64_t)words[1] << 32;
}

static void store(uint64_t address, const void *value, size_t size)
{
    if (translate(address))
        memcpy(translate(address), value, size);
}

/* Returns the address of a semaphore command that has to wait, or 0 at the end. */
static uint64_t run_batch(const Gpu *gpu, uint64_t address)
{
    static const uint32_t stamps[8] = {2, 2, 2, 2, 2, 2, 2, 2};
    const int is_xe2 = gpu->intel.ip_major >= 20;
    uint64_t caller = 0;
    const uint32_t *at;
    for (int steps = 0; steps < 1 << 20 && (at = translate(address)); steps++) {
        const uint32_t opcode = *at >> 23;
        if (opcode == 0x1c && (*at >> 12 & 7) == 1 && translate(wide(at + 2)) && *translate(wide(at + 2)) < at[1])
            return address; /* MI_SEMAPHORE_WAIT, for "at least" */
        const int is_short = opcode < 0x10 || *at >> 25 == 0x34;
        address += 4 * (is_short ? 1 : (*at & (opcode == 0x26 ? 0x3f : 0xff)) + 2);
        if (opcode == 0x0a) { /* MI_BATCH_BUFFER_END */
            if (!caller)
                return 0;
            address = caller, caller = 0;
        } else if (opcode == 0x31) { /* MI_BATCH_BUFFER_START */
            caller = *at & 1 << 22 ? address : caller;
            address = wide(at + 1);
        } else if (opcode == 0x20) { /* MI_STORE_DATA_IMM */
            store(wide(at + 1), at + 3, *at & 1 << 21 ? 8 : 4);
        } else if (opcode == 0x24) { /* MI_STORE_REGISTER_MEM */
            store(wide(at + 2), stamps, 4);
        } else if (opcode == 0x26 && *at >> 14 & 3) { /* MI_FLUSH_DW */
            store(wide(at + 1) & ~7ULL, at + 3, 8);
        } else if (*at >> 16 == 0x7a00 && at[1] >> 14 & 3) { /* PIPE_CONTROL */
            store(wide(at + 2), (at[1] >> 14 & 3) == 1 ? at + 4 : stamps, 8);
        } else if (*at >> 16 == 0x7208) { /* COMPUTE_WALKER */
            const uint32_t *sync = at + (is_xe2 ? 27 : 26);
            if ((*sync & 3) == 1)
                store(wide(sync + 1), sync + 3, 8);
            else if ((*sync & 3) == 3)
                store(wide(sync + 1), stamps, is_xe2 ? 32 : 16);
        }
    }
    return 0;
}

static int is_xe_hp(const Gpu *gpu)
{
    return gpu->intel.ip_major * 100 + gpu->intel.ip_minor >= 1250;
}

static void set_bits(uint8_t *bits, int count)
{
    for (int i = 0; i < count; i++)
        bits[i / 8] |= 1 << i % 8;
}

/* Pairs of a key and a value of one word, as the GuC firmware lists them. */
static int describe_hardware(const Gpu *gpu, void *out)
{
    const int cores = gpu->intel.subslices;
    const uint32_t table[] = {1, 1, (cores + 3) / 4, 2, 1, (cores + 3) / 4 * 4, 3, 1, gpu->intel.eus, 15, 1, 8};
    memcpy(out, table, sizeof table);
    return is_xe_hp(gpu) ? (int)sizeof table : -ENODEV;
}

static int i915_query(const Gpu *gpu, uint64_t id, void *out)
{
    switch (id) {
    case DRM_I915_QUERY_GEOMETRY_SUBSLICES:
        if (!is_xe_hp(gpu))
            return -ENODEV;
        /* fall through */
    case DRM_I915_QUERY_TOPOLOGY_INFO: {
        struct drm_i915_query_topology_info *info = out;
        const int count = gpu->intel.subslices, stride = (count + 7) / 8, eu_stride = (gpu->intel.eus + 7) / 8;
        *info = (struct drm_i915_query_topology_info){0, 1, count, gpu->intel.eus, 1, stride, 1 + stride, eu_stride};
        info->data[0] = 1;
        set_bits(info->data + 1, count);
        for (int i = 0; i < count; i++)
            set_bits(info->data + info->eu_offset + i * eu_stride, gpu->intel.eus);
        return sizeof *info + info->eu_offset + count * eu_stride;
    }
    case DRM_I915_QUERY_ENGINE_INFO: {
        struct drm_i915_query_engine_info *info = out;
        info->num_engines = is_xe_hp(gpu) ? 3 : 2;
        info->engines[1].engine.engine_class = I915_ENGINE_CLASS_COPY;
        info->engines[2].engine.engine_class = I915_ENGINE_CLASS_COMPUTE;
        return sizeof *info + info->num_engines * sizeof *info->engines;
    }
    case DRM_I915_QUERY_MEMORY_REGIONS: {
        struct drm_i915_query_memory_regions *info = out;
        struct drm_i915_memory_region_info *region = info->regions;
        info->num_regions = gpu->memory_mib ? 2 : 1;
        region[1].region.memory_class = I915_MEMORY_CLASS_DEVICE;
        for (int i = 0; i < 2; i++)
            region[i].probed_size = region[i].unallocated_size = region[i].probed_cpu_visible_size =
                region[i].unallocated_cpu_visible_size = i ? video_memory(gpu) : 16ULL << 30;
        return sizeof *info + info->num_regions * sizeof *region;
    }
    case DRM_I915_QUERY_HWCONFIG_BLOB:
        return describe_hardware(gpu, out);
    }
    return -EINVAL;
}

static int i915_parameter(const Gpu *gpu, int name)
{
    switch (name) {
    case I915_PARAM_CHIPSET_ID:
        return gpu->device;
    case I915_PARAM_REVISION:
        return gpu->revision;
    case I915_PARAM_SUBSLICE_TOTAL:
        return gpu->intel.subslices;
    case I915_PARAM_EU_TOTAL:
        return gpu->intel.subslices * gpu->intel.eus;
    case I915_PARAM_SUBSLICE_MASK:
        return (1ULL << gpu->intel.subslices) - 1;
    case I915_PARAM_CS_TIMESTAMP_FREQUENCY:
    case I915_PARAM_OA_TIMESTAMP_FREQUENCY:
        return 19200000;
    case I915_PARAM_HAS_ALIASING_PPGTT:
        return gpu->intel.ip_major < 8 ? 1 : 2;
    case I915_PARAM_MMAP_GTT_VERSION:
        return 4;
    case I915_PARAM_HAS_SCHEDULER:
        return 7;
    case I915_PARAM_HAS_CONTEXT_ISOLATION:
        return 0x1f;
    case I915_PARAM_HAS_POOLED_EU:
    case I915_PARAM_MIN_EU_IN_POOL:
        return 0;
    case I915_PARAM_PXP_STATUS:
        return -ENODEV;
    }
    return name <= I915_PARAM_OA_TIMESTAMP_FREQUENCY ? 1 : -EINVAL;
}

int i915(int fd, const Gpu *gpu, unsigned request, void *argument)
{
    switch (COMMAND(request)) {
    case DRM_I915_GETPARAM: {
        drm_i915_getparam_t *get = argument;
        const int value = i915_parameter(gpu, get->param);
        if (value < 0 && get->param != I915_PARAM_SUBSLICE_MASK)
            return value;
        *get->value = value;
        return 0;
    }
    case DRM_I915_QUERY: {
        const struct drm_i915_query *query = argument;
        struct drm_i915_query_item *item = POINTER(query->items_ptr);
        for (uint32_t i = 0; i < query->num_items; i++, item++) {
            uint64_t answer[256] = {0};
            const int length = i915_query(gpu, item->query_id, answer);
            if (length > 0 && item->length >= length)
                memcpy(POINTER(item->data_ptr), answer, length);
            item->length = length;
        }
        return 0;
    }
    case DRM_I915_GEM_CREATE:
    case DRM_I915_GEM_CREATE_EXT: {
        struct drm_i915_gem_create *create = argument;
        create->handle = new_buffer(fd, create->size, NULL);
        return 0;
    }
    case DRM_I915_GEM_USERPTR: {
        struct drm_i915_gem_userptr *user = argument;
        user->handle = new_buffer(fd, user->user_size, POINTER(user->user_ptr));
        return 0;
    }
    case DRM_I915_GEM_MMAP: {
        struct drm_i915_gem_mmap *map = argument;
        map->addr_ptr = (uintptr_t)mmap(NULL, map->size, PROT_READ | PROT_WRITE, MAP_SHARED, fd,
                                        buffers[map->handle].offset + map->offset);
        return 0;
    }
    case DRM_I915_GEM_MMAP_GTT: {
        struct drm_i915_gem_mmap_gtt *map = argument;
        map->offset = buffers[map->handle].offset;
        return 0;
    }
    case DRM_I915_GEM_EXECBUFFER2: {
        const struct drm_i915_gem_execbuffer2 *run = argument;
        const struct drm_i915_gem_exec_object2 *objects = POINTER(run->buffers_ptr);
        binding_count = 0;
        for (uint32_t i = 0; i < run->buffer_count; i++)
            bind_range(objects[i].offset, buffers[objects[i].handle].memory, buffers[objects[i].handle].size);
        run_batch(gpu, objects[run->flags & I915_EXEC_BATCH_FIRST ? 0 : run->buffer_count - 1].offset +
                           run->batch_start_offset);
        return 0;
    }
    case DRM_I915_GEM_CONTEXT_CREATE:
        ((struct drm_i915_gem_context_create *)argument)->ctx_id = ++last_id;
        return 0;
    case DRM_I915_GEM_VM_CREATE:
        ((struct drm_i915_gem_vm_control *)argument)->vm_id = ++last_id;
        return 0;
    case DRM_I915_GEM_CONTEXT_GETPARAM: {
        struct drm_i915_gem_context_param *get = argument;
        if (get->param == I915_CONTEXT_PARAM_SSEU)
            return -ENODEV;
        get->value = get->param != I915_CONTEXT_PARAM_GTT_SIZE ? 1 : gpu->intel.ip_major < 8 ? 1ULL << 31 : 1ULL << 48;
        return 0;
    }
    case DRM_I915_GEM_GET_APERTURE:
        *(struct drm_i915_gem_get_aperture *)argument = (struct drm_i915_gem_get_aperture){1ULL << 32, 1ULL << 32};
        return 0;
    case DRM_I915_REG_READ:
        ((struct drm_i915_reg_read *)argument)->val = now() / 52 & ((1ULL << 36) - 1);
        return 0;
    case DRM_I915_GEM_MADVISE:
        ((struct drm_i915_gem_madvise *)argument)->retained = 1;
        return 0;
    }
    return COMMAND(request) <= DRM_I915_GEM_CREATE_EXT ? 0 : -EINVAL;
}

static int xe_query(const Gpu *gpu, uint32_t id, void *out)
{
    switch (id) {
    case DRM_XE_DEVICE_QUERY_ENGINES: {
        struct drm_xe_query_engines *info = out;
        info->num_engines = 3;
        info->engines[1].instance.engine_class = DRM_XE_ENGINE_CLASS_COPY;
        info->engines[2].instance.engine_class = DRM_XE_ENGINE_CLASS_COMPUTE;
        return sizeof *info + 3 * sizeof *info->engines;
    }
    case DRM_XE_DEVICE_QUERY_MEM_REGIONS: {
        struct drm_xe_query_mem_regions *info = out;
        info->num_mem_regions = gpu->memory_mib ? 2 : 1;
        info->mem_regions[0] = (struct drm_xe_mem_region){.min_page_size = 4096, .total_size = 16ULL << 30};
        info->mem_regions[1] = (struct drm_xe_mem_region){DRM_XE_MEM_REGION_CLASS_VRAM, 1, 65536, video_memory(gpu),
                                                          .cpu_visible_size = video_memory(gpu)};
        return sizeof *info + info->num_mem_regions * sizeof *info->mem_regions;
    }
    case DRM_XE_DEVICE_QUERY_CONFIG: {
        const uint64_t config[] = {
            5, gpu->device | gpu->revision << 16, !!gpu->memory_mib, gpu->memory_mib ? 65536 : 4096, 48, 1};
        memcpy(out, config, sizeof config);
        return sizeof config;
    }
    case DRM_XE_DEVICE_QUERY_GT_LIST: {
        struct drm_xe_query_gt_list *info = out;
        info->num_gt = 1;
        info->gt_list[0] = (struct drm_xe_gt){.reference_clock = 19200000,
                                              .near_mem_regions = gpu->memory_mib ? 2 : 1,
                                              .far_mem_regions = !!gpu->memory_mib,
                                              .ip_ver_major = gpu->intel.ip_major,
                                              .ip_ver_minor = gpu->intel.ip_minor,
                                              .ip_ver_rev = gpu->intel.ip_revision};
        return sizeof *info + sizeof *info->gt_list;
    }
    case DRM_XE_DEVICE_QUERY_HWCONFIG:
        return describe_hardware(gpu, out);
    case DRM_XE_DEVICE_QUERY_GT_TOPOLOGY: {
        const int masks[][2] = {{DRM_XE_TOPO_DSS_GEOMETRY, gpu->intel.subslices},
                                {DRM_XE_TOPO_DSS_COMPUTE, gpu->intel.subslices},
                                {DRM_XE_TOPO_L3_BANK, 8},
                                {DRM_XE_TOPO_SIMD16_EU_PER_DSS, gpu->intel.eus}};
        for (int i = 0; i < 4; i++) {
            struct drm_xe_query_topology_mask *mask = (void *)((char *)out + 16 * i);
            mask->type = masks[i][0], mask->num_bytes = 8;
            set_bits(mask->mask, masks[i][1]);
        }
        return 64;
    }
    case DRM_XE_DEVICE_QUERY_ENGINE_CYCLES:
        *(struct drm_xe_query_engine_cycles *)out =
            (struct drm_xe_query_engine_cycles){.width = 64, .engine_cycles = now() / 52, .cpu_timestamp = now()};
        return sizeof(struct drm_xe_query_engine_cycles);
    case DRM_XE_DEVICE_QUERY_UC_FW_VERSION:
        *(struct drm_xe_query_uc_fw_version *)out =
            (struct drm_xe_query_uc_fw_version){.major_ver = 1, .minor_ver = 14};
        return sizeof(struct drm_xe_query_uc_fw_version);
    }
    return -EINVAL;
}

static void xe_signal(const struct drm_xe_sync *sync, uint32_t count, int in_gpu_memory)
{
    for (; count--; sync++) {
        if (sync->type == DRM_XE_SYNC_TYPE_USER_FENCE && in_gpu_memory)
            store(sync->addr, &sync->timeline_value, 8);
        else if (sync->type == DRM_XE_SYNC_TYPE_USER_FENCE)
            *(uint64_t *)POINTER(sync->addr) = sync->timeline_value;
    }
}

/* On xe, Intel's runtime submits one endless batch and appends to it. */
typedef struct {
    const Gpu *gpu;
    uint64_t address;
    struct drm_xe_sync sync;
} Ring;

static void *serve_ring(void *argument)
{
    for (Ring *ring = argument; ring->address; usleep(500)) {
        pthread_mutex_lock(&lock);
        ring->address = run_batch(ring->gpu, ring->address);
        xe_signal(&ring->sync, !ring->address, 1);
        pthread_mutex_unlock(&lock);
    }
    free(argument);
    return NULL;
}

int xe(int fd, const Gpu *gpu, unsigned request, void *argument)
{
    switch (COMMAND(request)) {
    case DRM_XE_DEVICE_QUERY: {
        struct drm_xe_device_query *query = argument;
        uint64_t answer[256] = {0};
        const int length = xe_query(gpu, query->query, answer);
        if (length < 0)
            return length;
        if (query->size)
            memcpy(POINTER(query->data), answer, length);
        query->size = length;
        return 0;
    }
    case DRM_XE_GEM_CREATE: {
        struct drm_xe_gem_create *create = argument;
        create->handle = new_buffer(fd, create->size, NULL);
        return 0;
    }
    case DRM_XE_GEM_MMAP_OFFSET: {
        struct drm_xe_gem_mmap_offset *map = argument;
        map->offset = buffers[map->handle].offset;
        return 0;
    }
    case DRM_XE_VM_CREATE:
        ((struct drm_xe_vm_create *)argument)->vm_id = ++last_id;
        return 0;
    case DRM_XE_EXEC_QUEUE_CREATE:
        ((struct drm_xe_exec_queue_create *)argument)->exec_queue_id = ++last_id;
        return 0;
    case DRM_XE_VM_BIND: {
        const struct drm_xe_vm_bind *all = argument;
        const struct drm_xe_vm_bind_op *one = all->num_binds > 1 ? POINTER(all->vector_of_binds) : &all->bind;
        for (uint32_t i = 0; i < all->num_binds; i++, one++) {
            char *memory = one->op == DRM_XE_VM_BIND_OP_MAP_USERPTR ? POINTER(one->userptr) : NULL;
            if (one->op == DRM_XE_VM_BIND_OP_MAP && one->obj)
                memory = buffers[one->obj].memory + one->obj_offset;
            if (one->op != DRM_XE_VM_BIND_OP_PREFETCH)
                bind_range(one->addr, memory, one->range);
        }
        xe_signal(POINTER(all->syncs), all->num_syncs, 0);
        return 0;
    }
    case DRM_XE_EXEC: {
        const struct drm_xe_exec *run = argument;
        const uint64_t waiting = run_batch(gpu, run->address);
        if (waiting) {
            Ring *ring = malloc(sizeof *ring);
            *ring = (Ring){gpu, waiting,
                           run->num_syncs ? *(struct drm_xe_sync *)POINTER(run->syncs) : (struct drm_xe_sync){0}};
            return start_thread(serve_ring, ring);
        }
        xe_signal(POINTER(run->syncs), run->num_syncs, 1);
        return 0;
    }
    }
    return COMMAND(request) <= DRM_XE_WAIT_USER_FENCE ? 0 : -EINVAL;
}
