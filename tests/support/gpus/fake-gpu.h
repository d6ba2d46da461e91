/* What the parts of the made-up kernel drivers share. */
#pragma once

#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <time.h>
#include <unistd.h>

#include <drm/amdgpu_drm.h>
#include <drm/i915_drm.h>
#include <drm/xe_drm.h>
#include <linux/kfd_ioctl.h>

#define DRM_MAJOR 226
#define KFD_MINOR 255
/* An open node is a sparse memory file of this size plus its minor number. Buffers are ranges of it. */
#define FILE_SIZE (1LL << 40)
#define ADDRESS_MASK ((1ULL << 48) - 1)
#define MAX_OBJECTS 16384
#define POINTER(number) ((void *)(uintptr_t)(number))
#define COMMAND(request) (_IOC_NR(request) - DRM_COMMAND_BASE)

typedef struct {
    char driver[16];
    int device, revision, memory_mib;
    union {
        int details[7];
        struct {
            int slices, subslices, eus, ip_major, ip_minor, ip_revision;
        } intel;
        struct {
            int family, external_revision, ip_major, ip_minor, ip_revision, address_config, target;
        } amd;
    };
} Gpu;

typedef struct {
    char *memory;
    uint64_t offset, size;
} Buffer;
typedef struct {
    char *memory;
    uint64_t address, size;
} Binding;

#pragma GCC visibility push(hidden)
extern pthread_mutex_t lock;
extern Buffer buffers[MAX_OBJECTS];
extern uint32_t binding_count, last_id;

uint64_t now(void);
const Gpu *find_gpu(int minor);
uint64_t video_memory(const Gpu *gpu);
uint64_t take_range(uint64_t size);
uint32_t new_buffer(int fd, uint64_t size, void *user_memory);
void bind_range(uint64_t address, char *memory, uint64_t size);
uint32_t *translate(uint64_t address);
int start_thread(void *(*run)(void *), void *argument);

/* Each answers one request, with 0 or a negative errno. */
int i915(int fd, const Gpu *gpu, unsigned request, void *argument);
int xe(int fd, const Gpu *gpu, unsigned request, void *argument);
int amdgpu(int fd, const Gpu *gpu, unsigned request, void *argument);
int kfd(unsigned request, void *argument);
#pragma GCC visibility pop
