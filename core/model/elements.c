#include "core/model/elements.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

static const char SYMBOLS[][3] = {
    "H",  "He", "Li", "Be", "B",  "C",  "N",  "O",  "F",  "Ne", "Na", "Mg", "Al", "Si", "P",  "S",  "Cl", "Ar",
    "K",  "Ca", "Sc", "Ti", "V",  "Cr", "Mn", "Fe", "Co", "Ni", "Cu", "Zn", "Ga", "Ge", "As", "Se", "Br", "Kr",
    "Rb", "Sr", "Y",  "Zr", "Nb", "Mo", "Tc", "Ru", "Rh", "Pd", "Ag", "Cd", "In", "Sn", "Sb", "Te", "I",  "Xe",
    "Cs", "Ba", "La", "Ce", "Pr", "Nd", "Pm", "Sm", "Eu", "Gd", "Tb", "Dy", "Ho", "Er", "Tm", "Yb", "Lu", "Hf",
    "Ta", "W",  "Re", "Os", "Ir", "Pt", "Au", "Hg", "Tl", "Pb", "Bi", "Po", "At", "Rn", "Fr", "Ra", "Ac", "Th",
    "Pa", "U",  "Np", "Pu", "Am", "Cm", "Bk", "Cf", "Es", "Fm", "Md", "No", "Lr"};

const char *mat_element_symbol(int atomic_number) {
    return atomic_number >= 1 && atomic_number <= (int)(sizeof SYMBOLS / sizeof *SYMBOLS) ? SYMBOLS[atomic_number - 1]
                                                                                          : NULL;
}

int mat_element_in_name(const char *name) {
    size_t letters = strspn(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz");
    for (int z = 1; mat_element_symbol(z); z++)
        if (strlen(SYMBOLS[z - 1]) == letters && strncasecmp(name, SYMBOLS[z - 1], letters) == 0)
            return z;
    return 0;
}

int mat_find_element(const char *const *names, int count, const char *name, MatError *error) {
    for (int i = 0; name && i < count; i++)
        if (strcmp(name, names[i]) == 0)
            return i;
    char known[800] = "";
    size_t length = 0;
    for (int i = 0; i < count && length < sizeof known; i++)
        length += (size_t)snprintf(known + length, sizeof known - length, "%s%s", i ? ", " : "", names[i]);
    mat_fail(error, "The potential has no element '%.100s'. Its elements are %s.", name ? name : "", known);
    return -1;
}
