#include "core/text/text_scanner.h"
#include "tests/core/potential_checks.h"

static void check_same(const char *text, const char *clean, const char *note) {
    MatEamPotential *odd = parse(text), *plain = parse(clean);
    check(same_tables(&odd->tables, &plain->tables), "the same tables", text, __FILE__, __LINE__);
    CHECK_SAYS(odd->remarks.notes, note);
    CHECK(!plain->remarks.notes[0]);
    mat_eam_destroy(odd);
    mat_eam_destroy(plain);
}

static void check_refused(const char *text, const char *message) {
    MatError error = {""};
    check(!parse_bytes(text, strlen(text), &error), "refused", text, __FILE__, __LINE__);
    CHECK_SAYS(error.message, message);
}

static const char *replace(const char *text, const char *old, const char *replacement) {
    static char result[4096];
    size_t length = 0;
    for (const char *found; (found = strstr(text, old)); text = found + strlen(old))
        length +=
            (size_t)snprintf(result + length, sizeof result - length, "%.*s%s", (int)(found - text), text, replacement);
    CHECK(length > 0);
    snprintf(result + length, sizeof result - length, "%s", text);
    return result;
}

static const char *const FILES[] = {FUNCFL, SETFL, FS, HE, ADP, CD}; /* in the order of MatEamFormat */

static void test_formats_and_layout(void) {
    for (MatEamFormat format = MAT_EAM_ALLOY; format <= MAT_EAM_CD; format++) {
        MatEamPotential *p = parse(FILES[format]);
        const MatEamTables *t = &p->tables;
        bool by_host = format == MAT_EAM_FS || format == MAT_EAM_HE;
        CHECK(t->format == format && t->masses[1] == 63.5 && t->embedding[6 + 2] == 4.2 && t->r_phi[6 + 5] == 8.5);
        CHECK_NEAR(mat_eam_density(p, 0, 1, 0.1).value, by_host ? 3.1 : 2.1, 1e-14);
        CHECK_NEAR(mat_eam_density(p, 1, 0, 0.1).value, 5.1, 1e-14);
        CHECK(t->rho_min == (format == MAT_EAM_HE ? -1 : 0));
        CHECK(format != MAT_EAM_ADP || (t->dipole[6] == 11 && t->quadrupole[17] == 15.5));
        CHECK(format != MAT_EAM_CD || (t->num_mixing == 3 && t->mixing[2] == 0.25));
        CHECK(strcmp(p->remarks.comment, "first second third") == 0);
        mat_eam_destroy(p);
    }
}

static void test_funcfl_is_regridded(void) {
    MatEamPotential *p = parse(FUNCFL);
    const MatEamTables *t = &p->tables;
    CHECK(t->format == MAT_EAM_FUNCFL && strcmp(t->names[0], "Cu") == 0);
    CHECK(t->rho_count == 6 && t->r_count == 6 && t->rho_max == 3);
    CHECK_NEAR(t->r_phi[2], 27.2 * 0.529 * 16, 1e-12);
    CHECK_NEAR(t->density[3], 27, 1e-12);
    mat_eam_destroy(p);
}

static void test_funcfl_files_mix(void) {
    const char *texts[] = {FUNCFL, "\n" NICKEL "7 0.25 7 1.5 8.0\n0 1 2 3 4 5 6\n2 2 2 2 2 2 2\n0 0 0 0 0 0 0\n",
                           SETFL};
    MatEamFile files[3];
    MatError error;
    for (int i = 0; i < 3; i++)
        CHECK(mat_eam_parse(&files[i], "test.eam", texts[i], strlen(texts[i]), &error));
    MatEamPotential *p = mat_eam_from_files(files, 2, NULL, 0, &error);
    const MatEamTables *t = &p->tables;
    CHECK(t->r_spacing == 1.5 && t->rho_spacing == 0.5 && t->cutoff == 8 && strcmp(t->names[1], "Ni") == 0);
    CHECK_NEAR(t->density[1], 1.5 * 1.5 * 1.5, 1e-12);
    CHECK_NEAR(t->density[5], 216, 1e-12); /* held at the shorter table's last value */
    CHECK_NEAR(t->r_phi[t->r_count + 1], 27.2 * 0.529 * 4.5 * 2, 1e-12);
    mat_eam_destroy(p);

    const char *names[] = {"A", "B"};
    p = mat_eam_from_files(files, 2, names, 2, &error);
    CHECK(mat_eam_find_element(p, "B", &error) == 1);
    mat_eam_destroy(p);
    CHECK(!mat_eam_from_files(files, 2, names, 1, &error));
    CHECK_SAYS(error.message, "each of the potential's 2 elements");
    CHECK(!mat_eam_from_files(files, 3, NULL, 0, &error));
    CHECK_SAYS(error.message, "Only funcfl files can be mixed");
    files[1].tables.atomic_numbers[0] = 29;
    CHECK(!mat_eam_from_files(files, 2, NULL, 0, &error));
    CHECK_SAYS(error.message, "two have atomic number 29");
    for (int i = 0; i < 3; i++)
        mat_eam_tables_free(&files[i].tables);
}

static void test_ways_of_saving(void) {
    static const char *const changes[][2] = {{"\n", "\r\n"},     {"\n", "\r\r\n"}, {"\n", "\r"},
                                             {"\n", " \t\n"},    {" ", "\t"},      {"fcc", "1"},
                                             {"\n", " # 1 2\n"}, {" fcc", ""},     {"fcc\n", "fcc\n\n# F\n"}};
    for (size_t f = 0; f < sizeof FILES / sizeof *FILES; f++) {
        for (size_t c = 0; c < sizeof changes / sizeof *changes; c++)
            check_same(replace(FILES[f], changes[c][0], changes[c][1]), FILES[f], "");
        char text[4096];
        snprintf(text, sizeof text, "\xEF\xBB\xBF%s\n\n\x1A", FILES[f]);
        check_same(text, FILES[f], "");
        snprintf(text, sizeof text, "%.*s", (int)strlen(FILES[f]) - 1, FILES[f]);
        check_same(text, FILES[f], "");
    }
}

static void test_oddities(void) {
    check_same(replace(FS, COMMENTS, "\n\n\n"), FS, "");
    check_same(replace(SETFL, COMMENTS, "once funcfl\n" COPPER GRID "\n"), SETFL, "");
    check_same(replace(SETFL, "2 Ni Cu", "2 Ni Cu 3.36 ! energy"), SETFL, "after the element names");
    check_same(replace(SETFL, "2 Ni Cu", "2 ! elements"), SETFL, "names come from the atomic numbers");
    check_same(replace(SETFL, GRID, "6 .5D0 6.0 1.0d+00 5. 2.5"), SETFL, "");
    check_same(replace(FS, GRID, GRID " 0.0"), FS, "");
    check_same(replace(FS, "1.5\n", "1.5 99 98\n"), FS, "Line 8 has 2 more");
    check_same(SETFL "Fitted in 2004.\n2004 was a leap year\n", SETFL, "Line 22");
    check_same(SETFL "0 0 0\n", SETFL, "Line 22");
    check_same(replace(CD, "# h(x)", "The polynomial, of 4th order"), CD, "");
    MatEamPotential *p = parse(replace(SETFL, "Ni Cu", "Mo Mo"));
    CHECK(strcmp(p->tables.names[0], "Mo") == 0 && strcmp(p->tables.names[1], "Mo_2") == 0);
    mat_eam_destroy(p);
}

static void test_diverging_first_sample(void) {
    static const char *const words[] = {"INF", "-Infinity", "NaN", "-nan(ind)", "1e999", "1.797693e308"};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        MatEamPotential *p = parse(replace(SETFL, "2.0", words[i]));
        CHECK_NEAR(mat_eam_density(p, 0, 0, 0.05).value, 2.05, 1e-14);
        CHECK_SAYS(p->remarks.notes, "rho(r) of Ni starts with INF or NaN");
        mat_eam_destroy(p);
    }
    MatEamPotential *p = parse(replace(FUNCFL, "6 5 4", "INF 5 4"));
    CHECK_NEAR(p->tables.r_phi[1], 27.2 * 0.529 * 25, 1e-12);
    mat_eam_destroy(p);
}

static void test_real_units(void) {
    const double ev = 1 / 23.060549;
    MatEamPotential *p = parse("\xEF\xBB\xBFUNITS: real " ADP);
    const MatEamTables *t = &p->tables;
    CHECK(t->embedding[0] == ev && t->density[0] == 2 && t->r_phi[0] == 7 * ev && t->dipole[0] == 10 * sqrt(ev));
    mat_eam_destroy(p);
    p = parse("DATE: 2007-06-11 UNITS: real " FUNCFL);
    CHECK_NEAR(p->tables.r_phi[2], 27.2 * 0.529 * 16 * ev, 1e-12);
    mat_eam_destroy(p);
    check_same(replace(SETFL, "second", "UNITS: real"), SETFL, "");
    check_refused("UNITS: si " SETFL, "line 1: expected 'metal' or 'real' after UNITS:, but found 'si'");
}

static void test_malformed_files(void) {
    check_refused("", "test.eam, line 1: expected the header");
    check_refused(replace(SETFL, "2 Ni Cu", "26 Cu"), "line 4: expected 26 element names");
    check_refused(replace(SETFL, "2 Ni Cu", "3 Ni Cu Al"), "line 16: expected the first line of Al");
    check_refused(replace(SETFL, "2 Ni Cu", "1 Ni Cu"), "line 11: expected a number (value 4 of 6 in r*phi(r)");
    check_refused(replace(SETFL, GRID, "6 0.5 6 1.0"), "line 5: expected the grid line");
    check_refused(replace(SETFL, GRID, "6 0.5 6 -1 5"), "line 5: The distance grid's spacing is -1");
    check_refused(replace(SETFL, GRID, "6 0.5 6 1 nan"), "line 5: The cutoff is nan");
    check_refused(replace(SETFL, GRID, "6 0.5 6 1 1e-308"), "line 5: The cutoff is 1e-308");
    check_refused(replace(FUNCFL, "7 0.5 7", "7 0,5 7"), "line 3: expected the grid line");
    check_refused(replace(SETFL, "4.1", "0.0E+0.0"), "line 12: expected a number (value 2 of 6 in F(rho) of Cu)");
    check_refused(replace(SETFL, "4.1", "4,1"), "but found '4,1'");
    check_refused(replace(SETFL, "4.1", "NaN"), "line 12: expected a finite number");
    check_refused(replace(SETFL, "4.1 ", ""), "but the file ends");
    check_refused(replace(SETFL, "9.4 9.5\n", "9.4e-09 9.5e-0"), "line 21: expected the whole of the last value");
    check_refused(replace(CD, " 0.25", ""), "line 23: expected coefficient 3 of 3");
    check_refused(replace(CD, " 0.25", " 0.25 1"), "line 23: expected only 3 coefficients");
    check_refused(SETFL TABLE(10), "in adp's u(r) of Cu and Ni), but the file ends");
    check_refused(FS PAIRS, "line 26: expected the end of the eam/fs file");
    check_refused(replace(FUNCFL, "29 63.5", "0 63.5"), "0 is no atomic number");
    MatError error;
    CHECK(!parse_bytes("\xFF\xFEh\0i\0\n\0", 8, &error));
    CHECK_SAYS(error.message, "not plain text");
}

static void test_limits(void) {
    check_refused(replace(SETFL, "2 Ni Cu", "100000"), "line 4: expected from 1 to the limit of 128 elements");
    check_refused(replace(SETFL, GRID, "2000000000 1 6 1 5"), "line 5: The density grid has 2000000000 points");
    check_refused(COMMENTS "100\n6 1 2000000 1 5\n", "line 5: The tables hold");
    check_refused(replace(SETFL, GRID, "2000000 1 2000000 1 5"), "value 16 of 2000000");
}

/* Cut anywhere before its last value, a file is refused. */
static void test_every_truncation(void) {
    for (MatEamFormat format = MAT_EAM_FUNCFL; format <= MAT_EAM_HE; format++) {
        const char *text = FILES[format];
        for (size_t size = 0; size <= (size_t)(strrchr(text, ' ') - text); size++) {
            MatError error;
            CHECK(!parse_bytes(text, size, &error));
            CHECK_SAYS(error.message, "test.eam, line ");
        }
    }
}

static bool scan(const char *word, double *value) {
    MatScanner scanner = mat_scanner_start("", word, strlen(word));
    return mat_scanner_line(&scanner) && mat_scanner_number(&scanner, value);
}

static void test_numbers(void) {
    double value = 0;
    CHECK(scan("-.25D+0001", &value) && value == -2.5);
    CHECK(scan("0.1234-100", &value) && value == 0.1234e-100);
    CHECK(scan("+4.9e-324", &value) && value == 4.9e-324);
    static const char *const malformed[] = {"-", ".", "e5", "1e", "1e+", "1.2.3", "1-2", "1.0-2.0", "0x10", "***"};
    for (size_t i = 0; i < sizeof malformed / sizeof *malformed; i++)
        CHECK(!scan(malformed[i], &value));
    for (int i = 0; i < 100000; i++) {
        char word[400];
        snprintf(word, sizeof word, i % 2 ? "%.*e" : "%.*f", i % 23, sin(i) * pow(10, i % 601 - 300));
        CHECK(scan(word, &value) && value == strtod(word, NULL));
    }
    /* Enough numbers of the usual kind that hundreds fall next to a tie between two doubles. */
    for (int i = 0; i < 1000000; i++) {
        char word[40];
        snprintf(word, sizeof word, "%.9f%dE%d", sin(i), i % 2 ? i : 997 * i, i % 25 - 10);
        CHECK(scan(word, &value) && value == strtod(word, NULL));
    }
}

int main(void) {
    test_formats_and_layout();
    test_funcfl_is_regridded();
    test_funcfl_files_mix();
    test_ways_of_saving();
    test_oddities();
    test_diverging_first_sample();
    test_real_units();
    test_malformed_files();
    test_limits();
    test_every_truncation();
    test_numbers();
    return 0;
}
