#include "core/text/remarks.h"

#include "core/text/text_scanner.h"
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void mat_add_note(MatRemarks *remarks, const char *format, ...) {
    size_t used = strlen(remarks->notes), room = sizeof remarks->notes - used;
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)vsnprintf(remarks->notes + used, room, format, arguments);
    va_end(arguments);
    if (length + 1 < room)
        memcpy(remarks->notes + used + length, "\n", 2);
    else
        remarks->notes[used] = '\0';
}

void mat_add_comment(MatRemarks *remarks, const char *start, const char *end) {
    MatScanner scanner = {.line = {start, end}};
    size_t used = strlen(remarks->comment);
    MatSpan word;
    while (mat_scanner_word(&scanner, &word) && used + (size_t)mat_span_length(word) + 1 < sizeof remarks->comment)
        used += (size_t)snprintf(remarks->comment + used, sizeof remarks->comment - used, "%s%.*s", used ? " " : "",
                                 mat_span_length(word), word.start);
}
