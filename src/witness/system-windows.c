/* The witness as a DLL that `watch` has each process load before its own code runs. What is loaded, and any crash, is
 * seen from outside, as a debugger sees it. */
#include "witness/witness.h"

#include <windows.h>

#include <psapi.h>
#include <string.h>

#define MAX_MODULES 1024
#define MAX_SWAPS 160
#define PATH_SIZE 2048
#define GRANULE ((size_t)1 << 16)

typedef struct {
    WitnessFunction real;
    WitnessFunction stand_in;
} Swap;

/* As LdrRegisterDllNotification() gives it. */
typedef struct {
    ULONG flags;
    const void *full_name;
    const void *base_name;
    HMODULE module;
} Notification;
typedef void(CALLBACK *Listener)(ULONG reason, const Notification *notification, void *context);
typedef LONG(NTAPI *Register)(ULONG flags, Listener listener, void *context, void **cookie);

static wchar_t log_path[PATH_SIZE];
static HMODULE own_module;
static Swap swaps[MAX_SWAPS];
static int swap_count;

void witness_append(const char *line, size_t size)
{
    const DWORD error = GetLastError();
    const HANDLE file =
        CreateFileW(log_path, FILE_APPEND_DATA | FILE_READ_ATTRIBUTES,
                    FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL, OPEN_EXISTING, 0, NULL);
    DWORD written = 0;
    if (file != INVALID_HANDLE_VALUE && GetFileSize(file, NULL) < OCS_WATCH_LOG_LIMIT)
        WriteFile(file, line, (DWORD)size, &written, NULL);
    if (file != INVALID_HANDLE_VALUE)
        CloseHandle(file);
    SetLastError(error);
}

unsigned long witness_process(void)
{
    return GetCurrentProcessId();
}

/* The debugger sees them. */
void witness_catch_crashes(void)
{
}

static const char *narrow(const wchar_t *text, char *narrowed)
{
    *narrowed = '\0';
    WideCharToMultiByte(CP_UTF8, 0, text, -1, narrowed, PATH_SIZE, NULL, NULL);
    return narrowed;
}

void witness_say_folder(void)
{
    wchar_t wide[PATH_SIZE] = L"";
    GetCurrentDirectoryW(PATH_SIZE, wide);
    witness_say("folder", narrow(wide, (char[PATH_SIZE]){0}), NULL, NULL);
}

const char *witness_variable(const char *name)
{
    static char value[PATH_SIZE];
    wchar_t wide_name[64] = L"";
    wchar_t wide[PATH_SIZE] = L"";
    MultiByteToWideChar(CP_UTF8, 0, name, -1, wide_name, sizeof wide_name / sizeof *wide_name);
    return GetEnvironmentVariableW(wide_name, wide, PATH_SIZE) ? narrow(wide, value) : NULL;
}

static const char *file_of(HMODULE module, char *path)
{
    wchar_t wide[PATH_SIZE] = L"";
    GetModuleFileNameW(module, wide, PATH_SIZE - 1);
    return narrow(wide, path);
}

static void *at(HMODULE module, size_t offset)
{
    return (char *)module + offset;
}

static const IMAGE_DATA_DIRECTORY *find_directory(HMODULE module, int number)
{
    const IMAGE_NT_HEADERS *headers = at(module, (size_t)((const IMAGE_DOS_HEADER *)module)->e_lfanew);
    return &headers->OptionalHeader.DataDirectory[number];
}

static bool overwrite(void *place, const void *value, size_t size)
{
    DWORD protection = 0;
    if (!VirtualProtect(place, size, PAGE_EXECUTE_READWRITE, &protection))
        return false;
    memcpy(place, value, size);
    return VirtualProtect(place, size, protection, &protection);
}

/* NULL for one that is forwarded, too. GetProcAddress() cannot be asked while a file is being loaded. */
static DWORD *find_export(HMODULE module, const char *name)
{
    const IMAGE_DATA_DIRECTORY *directory = find_directory(module, IMAGE_DIRECTORY_ENTRY_EXPORT);
    const IMAGE_EXPORT_DIRECTORY *exports = at(module, directory->VirtualAddress);
    for (DWORD i = 0; directory->Size && i < exports->NumberOfNames; i++) {
        if (strcmp(at(module, ((const DWORD *)at(module, exports->AddressOfNames))[i]), name) != 0)
            continue;
        DWORD *entry = (DWORD *)at(module, exports->AddressOfFunctions) +
                       ((const WORD *)at(module, exports->AddressOfNameOrdinals))[i];
        return *entry - directory->VirtualAddress < directory->Size ? NULL : entry;
    }
    return NULL;
}

static WitnessFunction find_function(void *module, const char *name)
{
    const DWORD *entry = find_export(module, name);
    return entry ? (WitnessFunction)at(module, *entry) : NULL;
}

static void add_swap(WitnessFunction real, WitnessFunction stand_in)
{
    int place = 0;
    while (place < swap_count && swaps[place].stand_in != stand_in)
        place++;
    if (place < MAX_SWAPS)
        swaps[place] = (Swap){real, stand_in};
    swap_count += place == swap_count && place < MAX_SWAPS;
}

/* An export is a 32-bit distance from its module, so the way to the stand-in must lie just above that. */
static BYTE *make_jump(HMODULE module, WitnessFunction target)
{
    static BYTE *block;
    static size_t used;
    BYTE jump[16] = {0xFF, 0x25};
    if (block < (BYTE *)module || block - (BYTE *)module > INT_MAX || used == GRANULE) {
        block = NULL;
        used = 0;
    }
    for (size_t distance = GRANULE; !block && distance < INT_MAX; distance += GRANULE)
        block = VirtualAlloc(at(module, distance), GRANULE, MEM_RESERVE | MEM_COMMIT, PAGE_EXECUTE_READ);
    memcpy(jump + 6, &target, sizeof target);
    if (!block || !overwrite(block + used, jump, sizeof jump))
        return NULL;
    used += sizeof jump;
    return block + used - sizeof jump;
}

static bool replace_function(void *module, const char *name, WitnessFunction stand_in)
{
    const BYTE *jump = make_jump(module, stand_in);
    add_swap(find_function(module, name), stand_in);
    return jump && overwrite(find_export(module, name), &(DWORD){(DWORD)(jump - (const BYTE *)module)}, sizeof(DWORD));
}

/* Its imports are bound before we hear of a module. */
static void swap_imports(HMODULE module)
{
    const IMAGE_DATA_DIRECTORY *directory = find_directory(module, IMAGE_DIRECTORY_ENTRY_IMPORT);
    for (const IMAGE_IMPORT_DESCRIPTOR *import = at(module, directory->VirtualAddress); directory->Size && import->Name;
         import++) {
        for (WitnessFunction *function = at(module, import->FirstThunk); *function; function++) {
            for (int i = 0; i < swap_count; i++) {
                if (*function == swaps[i].real)
                    overwrite((void *)function, &swaps[i].stand_in, sizeof *function);
            }
        }
    }
}

static bool is_windows_own(const char *path)
{
    wchar_t wide[PATH_SIZE] = L"";
    char folder[PATH_SIZE];
    GetSystemDirectoryW(wide, PATH_SIZE);
    const size_t length = strlen(narrow(wide, folder));
    return _strnicmp(path, folder, length) == 0 && !strchr(path + length + 1, '\\');
}

static void adopt_exports(HMODULE module)
{
    char path[PATH_SIZE];
    if (witness_is_loader_name(file_of(module, path)))
        witness_adopt_loader(module, path, &(WitnessExports){find_function, replace_function});
    else if (find_export(module, "clGetExtensionFunctionAddress"))
        witness_say("runtime", path, NULL, NULL);
    witness_adopt_other_api(module, path, &(WitnessExports){find_function, replace_function});
}

static void adopt_imports(HMODULE module)
{
    char path[PATH_SIZE];
    if (module != own_module && (witness_is_loader_name(file_of(module, path)) || !is_windows_own(path)))
        swap_imports(module);
}

static HMODULE note_attempt(HMODULE loaded, const char *name, void *caller)
{
    const DWORD error = GetLastError();
    HMODULE module = NULL;
    if (!loaded && name &&
        GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                           caller, &module))
        witness_say("want", name, file_of(module, (char[PATH_SIZE]){0}), "in vain");
    SetLastError(error);
    return loaded;
}

static HMODULE WINAPI load_narrow(const char *name)
{
    return note_attempt(LoadLibraryA(name), name, __builtin_return_address(0));
}

static HMODULE WINAPI load_narrow_with(const char *name, HANDLE file, DWORD flags)
{
    return note_attempt(LoadLibraryExA(name, file, flags), name, __builtin_return_address(0));
}

static HMODULE WINAPI load_wide(const wchar_t *name)
{
    const char *narrowed = name ? narrow(name, (char[PATH_SIZE]){0}) : NULL;
    return note_attempt(LoadLibraryW(name), narrowed, __builtin_return_address(0));
}

static HMODULE WINAPI load_wide_with(const wchar_t *name, HANDLE file, DWORD flags)
{
    const char *narrowed = name ? narrow(name, (char[PATH_SIZE]){0}) : NULL;
    return note_attempt(LoadLibraryExW(name, file, flags), narrowed, __builtin_return_address(0));
}

static void CALLBACK on_module(ULONG reason, const Notification *notification, void *context)
{
    (void)context;
    if (reason != 1)
        return;
    adopt_exports(notification->module);
    adopt_imports(notification->module);
}

BOOL WINAPI DllMain(HINSTANCE module, DWORD reason, void *reserved);
BOOL WINAPI DllMain(HINSTANCE module, DWORD reason, void *reserved)
{
    static HMODULE modules[MAX_MODULES];
    (void)reserved;
    if (reason != DLL_PROCESS_ATTACH || !GetEnvironmentVariableW(L"" OCS_WATCH_LOG, log_path, PATH_SIZE))
        return TRUE;
    own_module = module;
    add_swap((WitnessFunction)LoadLibraryA, (WitnessFunction)load_narrow);
    add_swap((WitnessFunction)LoadLibraryExA, (WitnessFunction)load_narrow_with);
    add_swap((WitnessFunction)LoadLibraryW, (WitnessFunction)load_wide);
    add_swap((WitnessFunction)LoadLibraryExW, (WitnessFunction)load_wide_with);
    DWORD size = 0;
    K32EnumProcessModules(GetCurrentProcess(), modules, sizeof modules, &size);
    const size_t count = (size < sizeof modules ? size : sizeof modules) / sizeof(HMODULE);
    for (size_t i = 0; i < count; i++)
        adopt_exports(modules[i]);
    for (size_t i = 0; i < count; i++)
        adopt_imports(modules[i]);
    const Register listen =
        (Register)(WitnessFunction)GetProcAddress(GetModuleHandleW(L"ntdll.dll"), "LdrRegisterDllNotification");
    void *cookie = NULL;
    if (listen)
        listen(0, on_module, NULL, &cookie);
    return TRUE;
}
