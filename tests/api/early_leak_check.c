/* At exit OpenMM drops its list of platforms without deleting them, so look for leaks just before that. */
#include <sanitizer/lsan_interface.h>
#include <stdlib.h>

__attribute__((constructor)) static void check_for_leaks_first(void) {
    atexit(__lsan_do_leak_check);
}
