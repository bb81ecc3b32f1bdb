#define _XOPEN_SOURCE 700 // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

#include "tests/core/potential_checks.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static MatEamPotential *write_and_read(const MatEamPotential *potential, const char *path) {
    MatError error = {""};
    MatEamPotential *copy = mat_eam_write(potential, path, &error) ? mat_eam_read(&path, 1, NULL, 0, &error) : NULL;
    check(copy != NULL, error.message, path, __FILE__, __LINE__);
    return copy;
}

static void test_round_trips(const MatEamPotential *alloy) {
    const char *texts[] = {SETFL, FS, HE, "UNITS: real " ADP, CD};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        MatEamPotential *original = parse(texts[i]), *copy = write_and_read(original, "é 1");
        CHECK(same_tables(&original->tables, &copy->tables));
        CHECK_SAYS(copy->remarks.comment, "first second third");
        mat_eam_destroy(original);
        mat_eam_destroy(copy);
    }
    MatEamPotential *copy = write_and_read(alloy, "é 1");
    CHECK(same_tables(&alloy->tables, &copy->tables));
    mat_eam_destroy(copy);
    copy = write_and_read(alloy, "CuNi.eam.fs");
    CHECK(copy->tables.format == MAT_EAM_FS);
    CHECK(mat_eam_density(copy, 1, 0, 0.25).value == mat_eam_density(alloy, 1, 0, 0.25).value);
    mat_eam_destroy(copy);
    CHECK(unlink("é 1") == 0 && unlink("CuNi.eam.fs") == 0);
}

static void test_links_and_permissions_stay(const MatEamPotential *alloy) {
    MatError error;
    struct stat status;
    CHECK(mat_eam_write(alloy, "target", &error) && chmod("target", 0640) == 0 && symlink("target", "link") == 0);
    CHECK(mat_eam_write(alloy, "link", &error));
    CHECK(lstat("link", &status) == 0 && S_ISLNK(status.st_mode));
    CHECK(stat("target", &status) == 0 && (status.st_mode & 0777) == 0640);
    CHECK(unlink("link") == 0 && unlink("target") == 0);
}

static void test_failed_write_keeps_the_old_file(const MatEamPotential *alloy) {
    MatError error;
    const char *path = "kept";
    MatEamPotential *old = parse(SETFL);
    CHECK(mat_eam_write(old, path, &error));
    struct rlimit before;
    CHECK(getrlimit(RLIMIT_FSIZE, &before) == 0 && signal(SIGXFSZ, SIG_IGN) != SIG_ERR);
    CHECK(setrlimit(RLIMIT_FSIZE, &(struct rlimit){10000, before.rlim_max}) == 0);
    bool written = mat_eam_write(alloy, path, &error);
    CHECK(setrlimit(RLIMIT_FSIZE, &before) == 0 && !written);
    CHECK_SAYS(error.message, "Cannot write kept: File too large");
    MatEamPotential *kept = mat_eam_read(&path, 1, NULL, 0, &error);
    CHECK(kept && same_tables(&kept->tables, &old->tables) && unlink(path) == 0);
    mat_eam_destroy(kept);
    mat_eam_destroy(old);
}

static void test_bad_paths(const MatEamPotential *alloy) {
    MatError error;
    const char *missing = "no/such", *folder = ".";
    CHECK(!mat_eam_write(alloy, missing, &error) && !mat_eam_write(alloy, folder, &error));
    CHECK(!mat_eam_read(&missing, 1, NULL, 0, &error));
    CHECK_SAYS(error.message, "Cannot read no/such: No such file");
    CHECK(!mat_eam_read(&folder, 1, NULL, 0, &error));
    CHECK_SAYS(error.message, "it is a directory");
}

int main(void) {
    char folder[] = "eam_writer_XXXXXX";
    CHECK(mkdtemp(folder) && chdir(folder) == 0);
    MatError error;
    MatEamPotential *alloy = mat_eam_zhou2004((const char *[]){"Cu", "Ni"}, 2, &error);
    test_round_trips(alloy);
    test_links_and_permissions_stay(alloy);
    test_failed_write_keeps_the_old_file(alloy);
    test_bad_paths(alloy);
    mat_eam_destroy(alloy);
    CHECK(chdir("..") == 0 && rmdir(folder) == 0); /* fails if a temporary file was left */
    return 0;
}
