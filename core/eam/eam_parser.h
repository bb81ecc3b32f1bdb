/* Turns the text of a potential file into tables. The format is told from the content alone. */
#ifndef MAT_EAM_PARSER_H
#define MAT_EAM_PARSER_H

#include "core/eam/eam_potential.h"

MAT_BEGIN_C

typedef struct {
    const char *path;
    /* In eV. A name that the file does not give is empty. For funcfl, r_phi holds the effective charge Z(r). */
    MatEamTables tables;
    MatRemarks remarks;
} MatEamFile;

/* `path` is only for messages. Free file->tables whether or not this succeeds. */
bool mat_eam_parse(MatEamFile *file, const char *path, const char *text, size_t size, MatError *error);

/* The potential of one parsed file, or of several funcfl files. `names` is as for mat_eam_read. */
MatEamPotential *mat_eam_from_files(MatEamFile *files, int num_files, const char *const *names, int num_names,
                                    MatError *error);

MAT_END_C
#endif
