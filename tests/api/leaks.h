/* OpenMM leaks a Context whose creation fails, so tests that make it fail ask LeakSanitizer to look away. */
#ifndef LEAKS_H
#define LEAKS_H

#if defined(__has_feature) && !defined(__SANITIZE_ADDRESS__)
#if __has_feature(address_sanitizer)
#define HAS_LEAK_SANITIZER
#endif
#endif

#if defined(__SANITIZE_ADDRESS__) || defined(HAS_LEAK_SANITIZER)
#include <sanitizer/lsan_interface.h>
#define IGNORING_LEAKS(statement) (__lsan_disable(), (statement), __lsan_enable())
#else
#define IGNORING_LEAKS(statement) (statement)
#endif

#endif
