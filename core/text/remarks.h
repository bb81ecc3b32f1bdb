/* What a reader has to say of a potential file. */
#ifndef MAT_REMARKS_H
#define MAT_REMARKS_H

#include "core/common.h"

MAT_BEGIN_C

/* Text for people, in the file's own encoding. */
typedef struct {
    char comment[768]; /* the file's comment lines, which credit its authors, joined into one */
    char notes[2048];  /* what the reader mended or ignored, one sentence a line */
} MatRemarks;

/* Adds one line to the notes, if it fits. */
void mat_add_note(MatRemarks *remarks, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Adds words to the comment, as many as fit. */
void mat_add_comment(MatRemarks *remarks, const char *start, const char *end);

MAT_END_C
#endif
