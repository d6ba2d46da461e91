/* A preloaded library that plays the kernel's i915, xe, amdgpu and KFD drivers for the nodes that "plug" makes.
 * Real OpenCL runtimes then list the GPU, build for it and submit work. No shader runs.
 * FAKE_GPU_TRACE=1 prints every request that is refused; 2 prints all. */
#include "fake-gpu.h"

pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Gpu gpus[256];
Buffer buffers[MAX_OBJECTS];
static Binding bindings[MAX_OBJECTS];
static uint32_t buffer_count;
uint32_t binding_count, last_id;
static uint64_t next_offset = 1 << 21;

static int tracing(void)
{
    return getenv("FAKE_GPU_TRACE") ? (int)strtol(getenv("FAKE_GPU_TRACE"), NULL, 10) : 0;
}

uint64_t now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC_RAW, &time);
    return time.tv_sec * 1000000000ULL + time.tv_nsec;
}

/* ---- Nodes ---- */

static int minor_of(const struct stat *status)
{
    return S_ISREG(status->st_mode) && status->st_size >> 8 == FILE_SIZE >> 8 ? (int)(status->st_size & 255) : -1;
}

/* The kernel checks the permissions first, and only then finds that no driver owns the node. */
static int open_node(int folder, const char *path, int flags, va_list more)
{
    const int has_mode = (flags & O_CREAT) || (flags & O_TMPFILE) == O_TMPFILE;
    int fd = syscall(SYS_openat, folder, path, flags, has_mode ? va_arg(more, int) : 0);
    struct stat status;
    const int error = errno;
    if (fd >= 0 || (error != ENXIO && error != ENODEV))
        return fd;
    if (fstatat(folder, path, &status, 0) || !S_ISCHR(status.st_mode) || major(status.st_rdev) != DRM_MAJOR)
        return errno = error, -1;
    fd = memfd_create("fake-gpu", flags & O_CLOEXEC ? MFD_CLOEXEC : 0);
    return fd < 0 || ftruncate(fd, FILE_SIZE + minor(status.st_rdev)) ? -1 : fd;
}

#define OPEN(name, folder, ...)                              \
    int name(__VA_ARGS__, int flags, ...)                    \
    {                                                        \
        va_list more;                                        \
        va_start(more, flags);                               \
        const int fd = open_node(folder, path, flags, more); \
        va_end(more);                                        \
        return fd;                                           \
    }
OPEN(open, AT_FDCWD, const char *path)
OPEN(open64, AT_FDCWD, const char *path)
OPEN(openat, folder, int folder, const char *path)
OPEN(openat64, folder, int folder, const char *path)
int __open_2(const char *path, int flags)
{
    return open(path, flags, 0);
}
int __open64_2(const char *path, int flags)
{
    return open(path, flags, 0);
}

int fstat(int fd, struct stat *status)
{
    const int result = syscall(SYS_fstat, fd, status);
    if (result == 0 && minor_of(status) >= 0) {
        status->st_rdev = makedev(DRM_MAJOR, minor_of(status));
        status->st_mode = S_IFCHR | 0660;
        status->st_size = 0;
    }
    return result;
}
int fstat64(int fd, struct stat64 *status)
{
    return fstat(fd, (struct stat *)status);
}

const Gpu *find_gpu(int minor)
{
    Gpu *gpu = &gpus[minor];
    char path[64];
    snprintf(path, sizeof path, "/sys/dev/char/%d:%d/device/fake_gpu", DRM_MAJOR, minor);
    FILE *file = *gpu->driver ? NULL : fopen(path, "re");
    if (file) {
        if (fscanf(file, "%15s %i %i %i", gpu->driver, &gpu->device, &gpu->revision, &gpu->memory_mib) == 4)
            for (int i = 0; i < 7 && fscanf(file, "%i", &gpu->details[i]) == 1; i++) {
            }
        fclose(file);
    }
    return gpu;
}

/* ---- Memory ---- */

uint64_t take_range(uint64_t size)
{
    const uint64_t offset = next_offset;
    next_offset += (size + 0xffff) & ~0xffffULL;
    return offset;
}

uint32_t new_buffer(int fd, uint64_t size, void *user_memory)
{
    if (++buffer_count == MAX_OBJECTS)
        abort();
    Buffer *buffer = &buffers[buffer_count];
    *buffer = (Buffer){user_memory, take_range(size), size};
    if (!user_memory)
        buffer->memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, buffer->offset);
    return buffer_count;
}

void bind_range(uint64_t address, char *memory, uint64_t size)
{
    if (binding_count == MAX_OBJECTS)
        abort();
    bindings[binding_count++] = (Binding){memory, address & ADDRESS_MASK, size};
}

uint32_t *translate(uint64_t address)
{
    address &= ADDRESS_MASK & ~3ULL;
    for (uint32_t i = binding_count; i--;) {
        if (address - bindings[i].address < bindings[i].size)
            return bindings[i].memory ? (uint32_t *)(bindings[i].memory + (address - bindings[i].address)) : NULL;
    }
    return NULL;
}

uint64_t video_memory(const Gpu *gpu)
{
    return (uint64_t)gpu->memory_mib << 20;
}

int start_thread(void *(*run)(void *), void *argument)
{
    pthread_t thread;
    sigset_t all, old;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &old);
    const int error = pthread_create(&thread, NULL, run, argument) ?: pthread_detach(thread);
    pthread_sigmask(SIG_SETMASK, &old, NULL);
    return -error;
}

/* ---- What all DRM drivers share ---- */

static void answer_text(char *out, __kernel_size_t *length, const char *text)
{
    if (out)
        strncpy(out, text, *length);
    *length = strlen(text);
}

static int drm(int fd, const Gpu *gpu, unsigned request, void *argument)
{
    const int is_amd = strcmp(gpu->driver, "amdgpu") == 0;
    if (_IOC_NR(request) >= DRM_COMMAND_BASE && _IOC_NR(request) < DRM_COMMAND_END)
        return (is_amd ? amdgpu : strcmp(gpu->driver, "xe") ? i915 : xe)(fd, gpu, request, argument);
    switch (_IOC_NR(request)) {
    case _IOC_NR(DRM_IOCTL_VERSION): {
        struct drm_version *version = argument;
        version->version_major = is_amd ? 3 : 1, version->version_minor = is_amd ? 61 : 6,
        version->version_patchlevel = 0;
        answer_text(version->name, &version->name_len, gpu->driver);
        answer_text(version->date, &version->date_len, "0");
        answer_text(version->desc, &version->desc_len, "fake");
        return 0;
    }
    case _IOC_NR(DRM_IOCTL_GET_CAP): {
        struct drm_get_cap *get = argument;
        get->value = get->capability == DRM_CAP_PRIME ? 3 : 1;
        return 0;
    }
    case _IOC_NR(DRM_IOCTL_GET_CLIENT):
        ((struct drm_client *)argument)->auth = 1;
        return 0;
    case _IOC_NR(DRM_IOCTL_SYNCOBJ_CREATE):
        ((struct drm_syncobj_create *)argument)->handle = ++last_id;
        return 0;
    case _IOC_NR(DRM_IOCTL_PRIME_HANDLE_TO_FD):
    case _IOC_NR(DRM_IOCTL_PRIME_FD_TO_HANDLE):
        return -EINVAL;
    case _IOC_NR(DRM_IOCTL_SYNCOBJ_HANDLE_TO_FD):
        ((struct drm_syncobj_handle *)argument)->fd = eventfd(1, EFD_CLOEXEC);
    }
    return 0;
}

int ioctl(int fd, unsigned long request, ...)
{
    va_list more;
    va_start(more, request);
    void *argument = va_arg(more, void *);
    va_end(more);
    struct stat status;
    const int is_ours = _IOC_TYPE(request) == DRM_IOCTL_BASE || _IOC_TYPE(request) == AMDKFD_IOCTL_BASE;
    const int minor = is_ours && syscall(SYS_fstat, fd, &status) == 0 ? minor_of(&status) : -1;
    if (minor < 0)
        return syscall(SYS_ioctl, fd, request, argument);
    pthread_mutex_lock(&lock);
    const int result = minor == KFD_MINOR ? kfd(request, argument) : drm(fd, find_gpu(minor), request, argument);
    pthread_mutex_unlock(&lock);
    if (tracing() > !result)
        fprintf(stderr, "fake-gpu: node %d, request %#lx (%#x): %d\n", minor, _IOC_NR(request),
                argument ? *(uint32_t *)argument : 0, result);
    return result ? (errno = -result, -1) : 0;
}
