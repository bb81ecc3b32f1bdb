#include "core/text/row_formatter.h"

#include <endian.h>
#include <math.h>
#include <pthread.h>
#include <stdint.h>
#include <string.h>
#include <unistd.h>

enum { DECIMALS = 6, DIGITS = 8, LEAST_PLAIN_EXPONENT = -4, MOST_THREADS = 4, ROWS_A_THREAD = 4096 };

/* From the least plain exponent on. */
static const double powers[] = {1e-4, 1e-3, 1e-2, 1e-1, 1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11};
static const double *const powers_of_ten = powers - LEAST_PLAIN_EXPONENT;

/* The eight digits of a number, a byte each, with the first in the lowest. It divides several parts at once. */
static uint64_t spread_digits(uint64_t number) {
    uint64_t fours = number / 10000 | number % 10000 << 32;
    uint64_t hundreds = fours * 10486 >> 20 & 0x7f0000007fU, twos = hundreds | (fours - 100 * hundreds) << 16;
    uint64_t tens = twos * 103 >> 10 & 0xf000f000f000fU;
    return tens | (twos - 10 * tens) << 8;
}

/* The value times 10^decimals must be under 1e16. Copying a fixed length is quicker, and there is room. */
static char *put_fixed(char *text, double value, int decimals) {
    uint64_t number = (uint64_t)(int64_t)(fabs(value) * powers_of_ten[decimals] + 0.5);
    const uint64_t high = spread_digits(number / 100000000), low = spread_digits(number % 100000000),
                   zeros = 0x3030303030303030U;
    const uint64_t words[4] = {htole64(high | zeros), htole64(low | zeros)};
    int point = 16 - decimals, first = high ? __builtin_ctzll(high) / 8 : low ? 8 + __builtin_ctzll(low) / 8 : 16;
    first = first < point ? first : point - 1;
    *text = '-';
    text += value < 0 && number > 0;
    text = (char *)memcpy(text, (const char *)words + first, 16) + point - first;
    *text = '.';
    memcpy(text + 1, (const char *)words + point, 16);
    return text + decimals + (decimals > 0);
}

static char *put_significant(char *text, double value) {
    double size = fabs(value);
    if (size >= powers[0] && size < powers_of_ten[DIGITS]) {
        int exponent = LEAST_PLAIN_EXPONENT;
        for (int k = LEAST_PLAIN_EXPONENT + 1; k < DIGITS; k++)
            exponent += size >= powers_of_ten[k];
        return put_fixed(text, value, DIGITS - 1 - exponent);
    }
    if (!isfinite(size) || size < 1e-300)
        return stpcpy(text, isnan(value) ? "nan" : !isinf(value) ? "0" : value < 0 ? "-inf" : "inf");
    double exponent = floor(log10(size));
    text = put_fixed(text, value / exp(exponent * M_LN10), DIGITS - 1);
    *text = 'e';
    return put_fixed(text + 1, exponent, 0);
}

typedef struct {
    const double *table;
    int rows, columns;
    const int *styles;
    const char *const *words;
    char *text, *end;
} Share;

static void *format_share(void *data) {
    Share *share = data;
    const int *styles = share->styles, columns = share->columns;
    const double *table = share->table;
    char *text = share->text;
    for (int row = share->rows; row > 0; row--)
        for (int column = 0; column < columns; column++) {
            double value = *table++;
            if (styles[column] == MAT_COLUMN_WORD)
                text = stpcpy(text, share->words[(int)value]);
            else if (styles[column] != MAT_COLUMN_SIGNIFICANT && fabs(value) < 4e9)
                text = put_fixed(text, value, styles[column] == MAT_COLUMN_FIXED ? DECIMALS : 0);
            else
                text = put_significant(text, value);
            *text++ = column + 1 < columns ? ' ' : '\n';
        }
    share->end = text;
    return NULL;
}

char *mat_format_rows(const double *table, int rows, int columns, const int *styles, const char *const *words,
                      char *text, size_t row_room) {
    long count =
        (long)fmax(fmin(fmin(MOST_THREADS, (double)sysconf(_SC_NPROCESSORS_ONLN)), (double)rows / ROWS_A_THREAD), 1);
    Share shares[MOST_THREADS];
    pthread_t threads[MOST_THREADS];
    bool started[MOST_THREADS];
    for (long k = 0; k < count; k++) {
        size_t first = rows * k / count, end = rows * (k + 1) / count;
        shares[k] =
            (Share){table + first * columns, (int)(end - first), columns, styles, words, text + first * row_room, NULL};
        started[k] = k > 0 && pthread_create(&threads[k], NULL, format_share, &shares[k]) == 0;
    }
    for (long k = 0; k < count; k++) {
        if (started[k])
            pthread_join(threads[k], NULL);
        else
            format_share(&shares[k]);
        size_t length = shares[k].end - shares[k].text;
        text = (char *)memmove(text, shares[k].text, length) + length;
    }
    return text;
}
