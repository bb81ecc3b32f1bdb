#ifndef OPENMM_MATERIALS_CHARGED_PAIR_FORCE_H
#define OPENMM_MATERIALS_CHARGED_PAIR_FORCE_H

#include "core/charged/charged_settings.h"
#include "openmm/materials/MaterialsForce.h"
#include "openmm/materials/PairForm.h"
#include <cstdint>
#include <unordered_map>
#include <unordered_set>

namespace OpenMMMaterials {

/** One short-range term between two types. */
struct PairTerm {
    std::string type1, type2;
    PairForm form;
    std::optional<double> cutoff = std::nullopt;      /* the force's own unless set */
    bool shift = false;                               /* subtract the energy at the cutoff */
    std::optional<double> switchStart = std::nullopt; /* from here, add a polynomial that ends the term smoothly */

    bool operator==(const PairTerm &other) const {
        return type1 == other.type1 && type2 == other.type2 && form == other.form && cutoff == other.cutoff &&
               shift == other.shift && switchStart == other.switchStart;
    }
};

/**
 * Coulomb's law plus short-range terms by pair of types, for ionic solids, melts and glasses. Terms on one pair add up,
 * and a pair with no term feels only the charges. The box may be smaller than the cutoff.
 *
 * For a molecular system that needs only Lennard-Jones and PME, OpenMM's NonbondedForce serves as well.
 */
class ChargedPairForce : public MaterialsForce {
public:
    enum CoulombMethod : int { NoCoulomb, Cutoff, Debye, Wolf, DSF, PME };
    enum MixingRule : int { NoMixing, LorentzBerthelot, Geometric };

    explicit ChargedPairForce(double cutoff);

    double getCutoffDistance() const { return settings.pairs.cutoff; }
    void setCutoffDistance(double cutoff) { setSetting("CutoffDistance", {cutoff}); }

    /** A Context refuses charged particles until a method has been chosen, even if the choice is NoCoulomb. */
    CoulombMethod getCoulombMethod() const { return static_cast<CoulombMethod>(settings.pairs.method); }
    void setCoulombMethod(CoulombMethod method) { setSetting("CoulombMethod", {static_cast<double>(method)}); }
    bool hasCoulombMethod() const { return hasBeenSet("CoulombMethod"); }

    /** In 1/nm: α for Wolf and DSF, which is 2 unless set, and κ for Debye, which must be set. */
    double getDampingParameter() const { return settings.pairs.damping; }
    void setDampingParameter(double damping) { setSetting("DampingParameter", {damping}); }
    bool hasDampingParameter() const { return hasBeenSet("DampingParameter"); }

    /** PME's force error is no larger than NonbondedForce's at the same tolerance. */
    double getEwaldErrorTolerance() const { return settings.pairs.ewald_tolerance; }
    void setEwaldErrorTolerance(double tolerance) { setSetting("EwaldErrorTolerance", {tolerance}); }

    double getDielectric() const { return settings.pairs.dielectric; }
    void setDielectric(double dielectric) { setSetting("Dielectric", {dielectric}); }

    /** How Lennard-Jones terms between unlike types follow from those between like types. */
    MixingRule getMixingRule() const { return static_cast<MixingRule>(settings.pairs.mixing); }
    void setMixingRule(MixingRule rule) { setSetting("MixingRule", {static_cast<double>(rule)}); }

    /** Whether to add the short-range terms past their cutoffs, for a uniform density. */
    bool getUseTailCorrection() const { return settings.pairs.tail_correction; }
    void setUseTailCorrection(bool use) { setSetting("UseTailCorrection", {static_cast<double>(use)}); }

    /** A uniform field in V/nm. It has an energy, but no barostat and no virial feels it. */
    OpenMM::Vec3 getElectricField() const {
        return {settings.electric_field[0], settings.electric_field[1], settings.electric_field[2]};
    }
    void setElectricField(const OpenMM::Vec3 &field) { setSetting("ElectricField", {field[0], field[1], field[2]}); }

    /** Each of these returns the index of the first particle that it adds. */
    int addParticle(const TypeName &type, double charge);
    int addParticles(const std::vector<TypeName> &types, const std::vector<double> &charges);

    /** Particle i is of the type names[codes[i]], or takes no part if its code is MAT_NO_TYPE. */
    int addParticles(const std::vector<std::string> &names, const int *codes, const double *charges, int count);

    void getParticleParameters(int index, TypeName &type, double &charge) const;
    void setParticleParameters(int index, const TypeName &type, double charge);
    const std::vector<double> &getCharges() const { return charges; }

    int getNumPairTerms() const { return static_cast<int>(terms.size()); }
    int addPairTerm(const PairTerm &term);
    int addPairTerm(const std::string &type1, const std::string &type2, const PairForm &form,
                    std::optional<double> cutoff = std::nullopt, bool shift = false,
                    std::optional<double> switchStart = std::nullopt) {
        return addPairTerm({type1, type2, form, cutoff, shift, switchStart});
    }
    const PairTerm &getPairTerm(int index) const;
    void setPairTerm(int index, const PairTerm &term);

    /** An exception scales the nearest image of one pair of particles, which must have been added already. */
    int getNumExceptions() const { return static_cast<int>(exceptions.size()); }
    int addException(int particle1, int particle2, double coulombScale, double pairScale);
    void getExceptionParameters(int index, int &particle1, int &particle2, double &coulombScale,
                                double &pairScale) const;
    void setExceptionParameters(int index, int particle1, int particle2, double coulombScale, double pairScale);

    /** Adds an exception for each pair that is one, two or three bonds apart, with the scales in that order. */
    void createExceptionsFromBonds(const std::vector<std::pair<int, int>> &bonds,
                                   const std::array<double, 3> &coulombScales = {0, 0, 0.5},
                                   const std::array<double, 3> &pairScales = {0, 0, 0.5});

private:
    void completeSnapshot(Snapshot &snapshot, const Snapshot *previous) const override;
    int findType(const std::string &name) override;
    void admit(const PairTerm &term);
    void checkNewException(const MatException &exception) const;

    MatChargedSettings settings{};
    std::vector<PairTerm> terms;
    std::unordered_map<std::string, int> typeIndices;
    std::vector<double> charges;
    std::vector<MatException> exceptions;
    std::unordered_set<std::uint64_t> exceptedPairs;
};

} // namespace OpenMMMaterials
#endif
