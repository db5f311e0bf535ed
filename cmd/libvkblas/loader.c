#define _GNU_SOURCE
#include <dlfcn.h>
#include <link.h>
#include <string.h>
#include <unwind.h>

#include "loader.h"

static int count_loads(struct dl_phdr_info *first, size_t size, void *loads)
{
    (void)size;
    *(unsigned long long *)loads = first->dlpi_adds;
    return 1;
}

static _Unwind_Reason_Code find_dlopen(struct _Unwind_Context *frame, void *found)
{
    Dl_info info;
    if (!dladdr((void *)_Unwind_GetIP(frame), &info) || !info.dli_sname || strcmp(info.dli_sname, "dlopen"))
        return _URC_NO_REASON;
    *(bool *)found = true;
    return _URC_NORMAL_STOP;
}

bool is_inside_dlopen(void)
{
    /* Walking the stack is slow, and needless until another library has been loaded. */
    static __thread unsigned long long loads_when_outside;
    unsigned long long loads;
    dl_iterate_phdr(count_loads, &loads);
    bool inside = false;
    if (loads != loads_when_outside)
        _Unwind_Backtrace(find_dlopen, &inside);
    if (!inside)
        loads_when_outside = loads;
    return inside;
}
