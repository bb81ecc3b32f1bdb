#ifndef OPENMM_MATERIALS_PAIR_FORM_H
#define OPENMM_MATERIALS_PAIR_FORM_H

#include "core/charged/pair_field.h"
#include <map>
#include <string>
#include <vector>

namespace OpenMMMaterials {

/** A short-range energy as a function of distance. Make one with the functions below. */
struct PairForm {
    MatPairForm kind;
    std::vector<double> parameters;
    std::string expression;
    std::map<std::string, double> constants; /* the expression's named values */

    bool operator==(const PairForm &other) const {
        return kind == other.kind && parameters == other.parameters && expression == other.expression &&
               constants == other.constants;
    }
};

/** 4ε[(σ/r)¹² − (σ/r)⁶] */
inline PairForm LennardJones(double epsilon, double sigma) {
    return {MAT_FORM_LENNARD_JONES, {epsilon, sigma}, {}, {}};
}

/** A exp(−r/ρ) − C/r⁶ */
inline PairForm Buckingham(double A, double rho, double C) {
    return {MAT_FORM_BUCKINGHAM, {A, rho, C}, {}, {}};
}

/** A exp((σ − r)/ρ) − C/r⁶ + D/r⁸ */
inline PairForm BornMayerHuggins(double A, double rho, double sigma, double C, double D) {
    return {MAT_FORM_BORN_MAYER_HUGGINS, {A, rho, sigma, C, D}, {}, {}};
}

/** D[exp(−2a(r − r0)) − 2 exp(−a(r − r0))] */
inline PairForm Morse(double D, double a, double r0) {
    return {MAT_FORM_MORSE, {D, a, r0}, {}, {}};
}

/** The screened repulsion of two nuclei with these atomic numbers. */
inline PairForm ZBL(double Z1, double Z2) {
    return {MAT_FORM_ZBL, {Z1, Z2}, {}, {}};
}

/** A spline through energies that are evenly spaced from rMin to rMax. */
inline PairForm Tabulated(std::vector<double> energies, double rMin, double rMax) {
    energies.insert(energies.begin(), {rMin, rMax});
    return {MAT_FORM_TABULATED, energies, {}, {}};
}

/** A section of a LAMMPS table file. Its units are those that it names, or else these: "metal" or "real". */
PairForm readTabulated(const std::string &path, const std::string &keyword, const std::string &units = "");

/** A function of r, written as for OpenMM's custom forces. */
inline PairForm Expression(const std::string &expression, const std::map<std::string, double> &constants = {}) {
    return {MAT_FORM_EXPRESSION, {}, expression, constants};
}

} // namespace OpenMMMaterials
#endif
