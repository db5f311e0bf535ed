/* -ffast-math flushes subnormals and -ffpe-trap traps. Go and the driver expect neither. */
#include <fenv.h>
#include <stdbool.h>

struct float_modes {
    bool were_usual;
    unsigned flags;
    fenv_t callers;
};

/* On x86 the whole environment takes 0.2 µs to swap, so the usual modes are only looked at. */
static inline void use_usual_float_modes(struct float_modes *modes)
{
    modes->were_usual = false;
#if defined(__x86_64__)
    unsigned short x87;
    __asm__ volatile("fnstcw %0" : "=m"(x87));
    modes->flags = __builtin_ia32_stmxcsr();
    const unsigned raised = 0x3f;
    modes->were_usual = x87 == 0x37f && (modes->flags & ~raised) == 0x1f80;
#endif
    if (!modes->were_usual) {
        fegetenv(&modes->callers);
        fesetenv(FE_DFL_ENV);
    }
}

static inline void restore_float_modes(const struct float_modes *modes)
{
    if (!modes->were_usual)
        fesetenv(&modes->callers);
#if defined(__x86_64__)
    else if (__builtin_ia32_stmxcsr() != modes->flags)
        __builtin_ia32_ldmxcsr(modes->flags);
#endif
}
