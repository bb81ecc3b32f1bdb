/* The C API. It works alongside OpenMMCWrapper.h, whose handles it takes and returns.
 *
 * No exception crosses it. A function that can fail returns a status, after which OpenMMMaterials_getLastError() says
 * why, and its outputs are not to be used. Quantities are in nm, kJ/mol and e. A NULL element or type marks a particle
 * that takes no part. A returned string or array belongs to the object that it came from, and is valid until that
 * changes. The C++ headers in openmm/materials describe what each function does. */
#ifndef OPENMM_MATERIALS_C_WRAPPER_H
#define OPENMM_MATERIALS_C_WRAPPER_H

#include "OpenMMCWrapper.h"
#include "core/charged/pair_field.h"
#include "core/eam/eam_potential.h"
#include "core/motion/relax.h"
#include "core/structure/structure_job.h"

MAT_BEGIN_C

typedef enum { OpenMMMaterials_Success = 0, OpenMMMaterials_Failure = 1 } OpenMMMaterials_Status;

/* The message of this thread's last failure. */
const char *OpenMMMaterials_getLastError(void);
const char *OpenMMMaterials_getVersion(void);

/* The element that a name such as "Cu" or "Au_1.5" starts with, or 0. */
int OpenMMMaterials_getAtomicNumber(const char *name);

/* ---- Plugins ---- */

/* Call this once, before creating a Context. A NULL directory means `plugins` beside the library. It succeeds even if
 * some platforms cannot be used. */
OpenMMMaterials_Status OpenMMMaterials_loadPlugins(const char *directory);

/* Why "Reference", "CPU", "OpenCL" or "CUDA" cannot run the forces, or NULL if it can. */
const char *OpenMMMaterials_getPluginLoadFailure(const char *platform);

/* ---- EAMPotential ---- */

typedef struct OpenMMMaterials_EAMPotential_struct OpenMMMaterials_EAMPotential;

/* The caller destroys a potential. It may do so at any time, since a force keeps its own reference to the tables.
 * `elements` replaces the files' own names unless numElements is 0. `comment` may be NULL. */
OpenMMMaterials_Status OpenMMMaterials_EAMPotential_read(const char *const *paths, int numPaths,
                                                         const char *const *elements, int numElements,
                                                         OpenMMMaterials_EAMPotential **result);
OpenMMMaterials_Status OpenMMMaterials_EAMPotential_zhou2004(const char *const *elements, int numElements,
                                                             OpenMMMaterials_EAMPotential **result);
OpenMMMaterials_Status OpenMMMaterials_EAMPotential_create(const MatEamTables *tables, const char *comment,
                                                           OpenMMMaterials_EAMPotential **result);
OpenMMMaterials_Status OpenMMMaterials_EAMPotential_withZBL(const OpenMMMaterials_EAMPotential *potential, double inner,
                                                            double outer, const int *atomicNumbers,
                                                            int numAtomicNumbers,
                                                            OpenMMMaterials_EAMPotential **result);
void OpenMMMaterials_EAMPotential_destroy(OpenMMMaterials_EAMPotential *potential);

/* Checks the format, counts and grids against the limits, so that a caller can do so before allocating the arrays. */
OpenMMMaterials_Status OpenMMMaterials_EAMPotential_checkShape(const MatEamTables *tables);

OpenMMMaterials_Status OpenMMMaterials_EAMPotential_write(const OpenMMMaterials_EAMPotential *potential,
                                                          const char *path);

/* The elements, masses, grids and samples, in Å and eV. */
OpenMMMaterials_Status OpenMMMaterials_EAMPotential_getTables(const OpenMMMaterials_EAMPotential *potential,
                                                              const MatEamTables **result);
OpenMMMaterials_Status OpenMMMaterials_EAMPotential_getRemarks(const OpenMMMaterials_EAMPotential *potential,
                                                               const char **comment, const char **notes);

/* Each of these evaluates a function and its slope at `count` points. */
OpenMMMaterials_Status OpenMMMaterials_EAMPotential_getEmbedding(const OpenMMMaterials_EAMPotential *potential,
                                                                 const char *element, const double *rho, int count,
                                                                 MatSample *result);
OpenMMMaterials_Status OpenMMMaterials_EAMPotential_getDensity(const OpenMMMaterials_EAMPotential *potential,
                                                               const char *source, const char *host, const double *r,
                                                               int count, MatSample *result);
OpenMMMaterials_Status OpenMMMaterials_EAMPotential_getPair(const OpenMMMaterials_EAMPotential *potential,
                                                            const char *element1, const char *element2, const double *r,
                                                            int count, MatSample *result);

/* ---- Any of our forces ----
 * A force is an OpenMM_Force, so OpenMM_System_addForce() takes it over and OpenMM_Force_setForceGroup() applies. Every
 * function here checks that the handle is a living force of the right kind. */

typedef enum {
    OpenMMMaterials_OtherForce = 0,
    OpenMMMaterials_EAMForce = 1,
    OpenMMMaterials_ChargedPairForce = 2,
    OpenMMMaterials_MEAMForce = 3
} OpenMMMaterials_ForceKind;

/* These are 0 or NULL for a force that has been destroyed. No two forces ever have the same serial number. */
const char *OpenMMMaterials_Force_getClassName(const OpenMM_Force *force);
OpenMMMaterials_ForceKind OpenMMMaterials_Force_getKind(const OpenMM_Force *force);
long long OpenMMMaterials_Force_getSerialNumber(const OpenMM_Force *force);

/* Only for a force that no System owns. */
void OpenMMMaterials_Force_destroy(OpenMM_Force *force);

/* For a language binding that can get an owning handle only from XmlSerializer: the next time that this thread
 * deserializes <Force type="OpenMMMaterialsHandOver"/>, the result is this very force. */
OpenMMMaterials_Status OpenMMMaterials_Force_handOver(OpenMM_Force *force);

/* A setting by the name in its get and set functions, such as "Dielectric", as `count` doubles. */
OpenMMMaterials_Status OpenMMMaterials_Force_getSetting(const OpenMM_Force *force, const char *name, double *result,
                                                        int count);
OpenMMMaterials_Status OpenMMMaterials_Force_setSetting(OpenMM_Force *force, const char *name, const double *value,
                                                        int count);

/* ---- The forces between atoms ---- */

OpenMMMaterials_Status OpenMMMaterials_Force_getNumParticles(const OpenMM_Force *force, int *result);

/* For each particle, an index for getTypeName, or MAT_NO_TYPE. */
OpenMMMaterials_Status OpenMMMaterials_Force_getParticleTypeIndices(const OpenMM_Force *force, const int **result);
OpenMMMaterials_Status OpenMMMaterials_Force_getTypeName(const OpenMM_Force *force, int index, const char **result);
OpenMMMaterials_Status OpenMMMaterials_Force_setPeriodicAxes(OpenMM_Force *force, bool x, bool y, bool z);
OpenMMMaterials_Status OpenMMMaterials_Force_getPeriodicAxes(const OpenMM_Force *force, bool result[3]);
OpenMMMaterials_Status OpenMMMaterials_Force_updateParametersInContext(OpenMM_Force *force, OpenMM_Context *context);

/* Tensors are nine values, row by row. */
OpenMMMaterials_Status OpenMMMaterials_Force_getVirial(const OpenMM_Force *force, OpenMM_Context *context,
                                                       double result[9]);
OpenMMMaterials_Status OpenMMMaterials_Force_getPressureTensor(const OpenMM_Force *force, OpenMM_Context *context,
                                                               double result[9]);
OpenMMMaterials_Status OpenMMMaterials_Force_getParticleEnergies(const OpenMM_Force *force, OpenMM_Context *context,
                                                                 double *result, int numParticles);
OpenMMMaterials_Status OpenMMMaterials_Force_getParticleVirials(const OpenMM_Force *force, OpenMM_Context *context,
                                                                double *result, int numParticles);
/* Both from one evaluation. Either may be NULL. */
OpenMMMaterials_Status OpenMMMaterials_Force_getParticleValues(const OpenMM_Force *force, OpenMM_Context *context,
                                                               double *energies, double *virials, int numParticles);

OpenMMMaterials_Status OpenMMMaterials_Force_getStatistics(const OpenMM_Force *force, OpenMM_Context *context,
                                                           MatStatistics *result);
OpenMMMaterials_Status OpenMMMaterials_Force_setTimingEnabled(const OpenMM_Force *force, OpenMM_Context *context,
                                                              bool enabled);

/* ---- EAMForce ---- */

OpenMMMaterials_Status OpenMMMaterials_EAMForce_create(const OpenMMMaterials_EAMPotential *potential,
                                                       OpenMM_Force **result);

/* The caller destroys the result. */
OpenMMMaterials_Status OpenMMMaterials_EAMForce_getPotential(const OpenMM_Force *force,
                                                             OpenMMMaterials_EAMPotential **result);
OpenMMMaterials_Status OpenMMMaterials_EAMForce_setPotential(OpenMM_Force *force,
                                                             const OpenMMMaterials_EAMPotential *potential);
OpenMMMaterials_Status OpenMMMaterials_EAMForce_addParticle(OpenMM_Force *force, const char *element);

/* Particle i is of the element names[codes[i]], or takes no part if its code is MAT_NO_TYPE. */
OpenMMMaterials_Status OpenMMMaterials_EAMForce_addParticles(OpenMM_Force *force, const char *const *names,
                                                             int numNames, const int *codes, int count);
OpenMMMaterials_Status OpenMMMaterials_EAMForce_getParticleElement(const OpenMM_Force *force, int index,
                                                                   const char **result);
OpenMMMaterials_Status OpenMMMaterials_EAMForce_setParticleElement(OpenMM_Force *force, int index, const char *element);

/* ---- MEAMPotential and MEAMForce ----
 * These are used as those for EAM are. */

typedef struct OpenMMMaterials_MEAMPotential_struct OpenMMMaterials_MEAMPotential;

/* The first takes the paths of LAMMPS's pair_coeff, and the second the files' contents. The parameters may be NULL.
 * `elements` are the library's entries in the order of the parameters' indices, or none if it has no others. */
OpenMMMaterials_Status OpenMMMaterials_MEAMPotential_read(const char *library, const char *parameters,
                                                          const char *const *elements, int numElements,
                                                          OpenMMMaterials_MEAMPotential **result);
OpenMMMaterials_Status OpenMMMaterials_MEAMPotential_create(const char *libraryText, const char *parameterText,
                                                            const char *const *elements, int numElements,
                                                            OpenMMMaterials_MEAMPotential **result);
void OpenMMMaterials_MEAMPotential_destroy(OpenMMMaterials_MEAMPotential *potential);

typedef struct {
    int numElements;
    double cutoff;
    const char *comment, *notes, *libraryText, *parameterText;
} OpenMMMaterials_MEAMSummary;

/* The first of two elements, and their reference structure. */
typedef struct {
    const char *name;
    double mass;
    int atomicNumber;
    const char *structure;
    double cohesiveEnergy, distance;
    bool secondNeighbors, zbl;
} OpenMMMaterials_MEAMPair;

OpenMMMaterials_Status OpenMMMaterials_MEAMPotential_getSummary(const OpenMMMaterials_MEAMPotential *potential,
                                                                OpenMMMaterials_MEAMSummary *result);
OpenMMMaterials_Status OpenMMMaterials_MEAMPotential_getPair(const OpenMMMaterials_MEAMPotential *potential,
                                                             int element1, int element2,
                                                             OpenMMMaterials_MEAMPair *result);

OpenMMMaterials_Status OpenMMMaterials_MEAMForce_create(const OpenMMMaterials_MEAMPotential *potential,
                                                        OpenMM_Force **result);
OpenMMMaterials_Status OpenMMMaterials_MEAMForce_getPotential(const OpenMM_Force *force,
                                                              OpenMMMaterials_MEAMPotential **result);
OpenMMMaterials_Status OpenMMMaterials_MEAMForce_setPotential(OpenMM_Force *force,
                                                              const OpenMMMaterials_MEAMPotential *potential);
OpenMMMaterials_Status OpenMMMaterials_MEAMForce_addParticle(OpenMM_Force *force, const char *element);
OpenMMMaterials_Status OpenMMMaterials_MEAMForce_addParticles(OpenMM_Force *force, const char *const *names,
                                                              int numNames, const int *codes, int count);
OpenMMMaterials_Status OpenMMMaterials_MEAMForce_getParticleElement(const OpenMM_Force *force, int index,
                                                                    const char **result);
OpenMMMaterials_Status OpenMMMaterials_MEAMForce_setParticleElement(OpenMM_Force *force, int index,
                                                                    const char *element);

/* ---- ChargedPairForce ---- */

/* Zeroed members are the defaults: the force's cutoff, no shift and no switch. */
typedef struct {
    const char *type1, *type2;
    MatPairForm form;
    const double *parameters; /* in the form's order; for an expression, the values of its constants */
    int numParameters;
    bool hasCutoff, shift, hasSwitch;
    double cutoff, switchStart;
    const char *expression;            /* MAT_FORM_EXPRESSION only */
    const char *const *parameterNames; /* likewise: the names of its constants */
} OpenMMMaterials_PairTerm;

/* Gives a MAT_FORM_TABULATED term's parameters from a LAMMPS table file. They are valid until this thread's next call.
 * `units` may be NULL. */
OpenMMMaterials_Status OpenMMMaterials_readTabulated(const char *path, const char *keyword, const char *units,
                                                     const double **parameters, int *numParameters);

OpenMMMaterials_Status OpenMMMaterials_ChargedPairForce_create(double cutoff, OpenMM_Force **result);
OpenMMMaterials_Status OpenMMMaterials_ChargedPairForce_getCutoffDistance(const OpenMM_Force *force, double *result);
OpenMMMaterials_Status OpenMMMaterials_ChargedPairForce_setCutoffDistance(OpenMM_Force *force, double cutoff);
OpenMMMaterials_Status OpenMMMaterials_ChargedPairForce_getCoulombMethod(const OpenMM_Force *force, int *result);
OpenMMMaterials_Status OpenMMMaterials_ChargedPairForce_setCoulombMethod(OpenMM_Force *force,
                                                                         int method); /* a MatCoulombMethod */
OpenMMMaterials_Status OpenMMMaterials_ChargedPairForce_getDampingParameter(const OpenMM_Force *force, double *result);
OpenMMMaterials_Status OpenMMMaterials_ChargedPairForce_setDampingParameter(OpenMM_Force *force, double damping);
OpenMMMaterials_Status OpenMMMaterials_ChargedPairForce_getEwaldErrorTolerance(const OpenMM_Force *force,
                                                                               double *result);
OpenMMMaterials_Status OpenMMMaterials_ChargedPairForce_setEwaldErrorTolerance(OpenMM_Force *force, double tolerance);
OpenMMMaterials_Status OpenMMMaterials_ChargedPairForce_getDielectric(const OpenMM_Force *force, double *result);
OpenMMMaterials_Status OpenMMMaterials_ChargedPairForce_setDielectric(OpenMM_Force *force, double dielectric);
OpenMMMaterials_Status OpenMMMaterials_ChargedPairForce_getMixingRule(const OpenMM_Force *force, int *result);
OpenMMMaterials_Status OpenMMMaterials_ChargedPairForce_setMixingRule(OpenMM_Force *force,
                                                                      int rule); /* a MatMixingRule */
OpenMMMaterials_Status OpenMMMaterials_ChargedPairForce_getUseTailCorrection(const OpenMM_Force *force, bool *result);
OpenMMMaterials_Status OpenMMMaterials_ChargedPairForce_setUseTailCorrection(OpenMM_Force *force, bool use);
OpenMMMaterials_Status OpenMMMaterials_ChargedPairForce_getElectricField(const OpenMM_Force *force, double result[3]);
OpenMMMaterials_Status OpenMMMaterials_ChargedPairForce_setElectricField(OpenMM_Force *force,
                                                                         const double field[3]); /* V/nm */

OpenMMMaterials_Status OpenMMMaterials_ChargedPairForce_addParticle(OpenMM_Force *force, const char *type,
                                                                    double charge);
OpenMMMaterials_Status OpenMMMaterials_ChargedPairForce_addParticles(OpenMM_Force *force, const char *const *names,
                                                                     int numNames, const int *codes,
                                                                     const double *charges, int count);
OpenMMMaterials_Status OpenMMMaterials_ChargedPairForce_getParticleParameters(const OpenMM_Force *force, int index,
                                                                              const char **type, double *charge);
OpenMMMaterials_Status OpenMMMaterials_ChargedPairForce_setParticleParameters(OpenMM_Force *force, int index,
                                                                              const char *type, double charge);

OpenMMMaterials_Status OpenMMMaterials_ChargedPairForce_getNumPairTerms(const OpenMM_Force *force, int *result);
OpenMMMaterials_Status OpenMMMaterials_ChargedPairForce_addPairTerm(OpenMM_Force *force,
                                                                    const OpenMMMaterials_PairTerm *term);

/* An expression's constants are valid only until this thread's next call of this function. */
OpenMMMaterials_Status OpenMMMaterials_ChargedPairForce_getPairTerm(const OpenMM_Force *force, int index,
                                                                    OpenMMMaterials_PairTerm *result);
OpenMMMaterials_Status OpenMMMaterials_ChargedPairForce_setPairTerm(OpenMM_Force *force, int index,
                                                                    const OpenMMMaterials_PairTerm *term);

OpenMMMaterials_Status OpenMMMaterials_ChargedPairForce_getNumExceptions(const OpenMM_Force *force, int *result);
OpenMMMaterials_Status OpenMMMaterials_ChargedPairForce_addException(OpenMM_Force *force, int particle1, int particle2,
                                                                     double coulombScale, double pairScale);
OpenMMMaterials_Status OpenMMMaterials_ChargedPairForce_getExceptionParameters(const OpenMM_Force *force, int index,
                                                                               int *particle1, int *particle2,
                                                                               double *coulombScale, double *pairScale);
OpenMMMaterials_Status OpenMMMaterials_ChargedPairForce_setExceptionParameters(OpenMM_Force *force, int index,
                                                                               int particle1, int particle2,
                                                                               double coulombScale, double pairScale);

/* `bonds` holds two particles a bond. The scales are for pairs one, two and three bonds apart. */
OpenMMMaterials_Status OpenMMMaterials_ChargedPairForce_createExceptionsFromBonds(OpenMM_Force *force, const int *bonds,
                                                                                  int numBonds,
                                                                                  const double coulombScales[3],
                                                                                  const double pairScales[3]);

/* ---- A whole Context ---- */

/* The first virtual site from this particle on, or -1. */
int OpenMMMaterials_System_findVirtualSite(const OpenMM_System *system, int first);

OpenMMMaterials_Status OpenMMMaterials_Context_getPeriodicAxes(OpenMM_Context *context, bool result[3]);
OpenMMMaterials_Status OpenMMMaterials_Context_getAppliedForceGroups(const OpenMM_Context *context, int *result);

typedef struct {
    bool areElements;
    int numNames, numParticles;
    const char *const *names;
    const int *indices;
    const char *changed;   /* NULL if no particle's type has changed */
    const double *charges; /* NULL if the force has none */
} OpenMMMaterials_ParticleTypes;

/* Gives an entry for each of our forces. They are valid until this thread's next call, or an update of the force. */
OpenMMMaterials_Status OpenMMMaterials_Context_getParticleTypes(OpenMM_Context *context,
                                                                const OpenMMMaterials_ParticleTypes **result,
                                                                int *count);

/* For a language binding that cannot adopt a State: does as OpenMMMaterials_Context_getState, into one that exists. */
OpenMMMaterials_Status OpenMMMaterials_Context_fillState(const OpenMM_Context *context, int types,
                                                         bool enforcePeriodicBox, int groups, OpenMM_State *state);

/* ---- Pressure, strain and relaxation ---- */

/* In bar, and in kJ/mol. */
OpenMMMaterials_Status OpenMMMaterials_getPressureTensor(OpenMM_Context *context, double result[9]);
OpenMMMaterials_Status OpenMMMaterials_getVirial(OpenMM_Context *context, double result[9]);

typedef struct {
    const char *components; /* such as "zz", "xx=yy" or "all" */
    double pressure;        /* in bar */
} OpenMMMaterials_PressureTarget;

OpenMMMaterials_Status OpenMMMaterials_StressBarostat_create(const OpenMMMaterials_PressureTarget *targets,
                                                             int numTargets, double temperature, OpenMM_Force **result);

/* `result` has room for six. Their names are valid until this thread's next call. */
OpenMMMaterials_Status OpenMMMaterials_StressBarostat_getPressure(const OpenMM_Force *force,
                                                                  OpenMMMaterials_PressureTarget *result,
                                                                  int *numTargets);
OpenMMMaterials_Status OpenMMMaterials_StressBarostat_setPressure(OpenMM_Force *force,
                                                                  const OpenMMMaterials_PressureTarget *targets,
                                                                  int numTargets);
OpenMMMaterials_Status OpenMMMaterials_StressBarostat_getStrainRate(const OpenMM_Force *force, const char *component,
                                                                    double *result);
OpenMMMaterials_Status OpenMMMaterials_StressBarostat_setStrainRate(OpenMM_Force *force, const char *component,
                                                                    double rate);
OpenMMMaterials_Status OpenMMMaterials_StressBarostat_getTemperature(const OpenMM_Force *force, double *result);
OpenMMMaterials_Status OpenMMMaterials_StressBarostat_setTemperature(OpenMM_Force *force, double temperature);
OpenMMMaterials_Status OpenMMMaterials_StressBarostat_getFrequency(const OpenMM_Force *force, int *result);
OpenMMMaterials_Status OpenMMMaterials_StressBarostat_setFrequency(OpenMM_Force *force, int frequency);
OpenMMMaterials_Status OpenMMMaterials_StressBarostat_getRandomNumberSeed(const OpenMM_Force *force, int *result);
OpenMMMaterials_Status OpenMMMaterials_StressBarostat_setRandomNumberSeed(OpenMM_Force *force, int seed);
OpenMMMaterials_Status OpenMMMaterials_StressBarostat_updateParametersInContext(OpenMM_Force *force,
                                                                                OpenMM_Context *context);

/* Members left at zero are the defaults. */
typedef struct {
    double maxForce;
    int maxEvaluations, numTargets;
    const OpenMMMaterials_PressureTarget *targets;
    const bool *fixed; /* three for each particle */
} OpenMMMaterials_RelaxOptions;

/* `options` may be NULL. It succeeds whether or not the relaxation converges, which the result tells. */
OpenMMMaterials_Status OpenMMMaterials_relax(OpenMM_Context *context, const OpenMMMaterials_RelaxOptions *options,
                                             MatRelaxResult *result);

/* ---- MonteCarloSwaps ---- */

/* With no elements, it swaps all of them. getElement gives NULL past the last. */
OpenMMMaterials_Status OpenMMMaterials_MonteCarloSwaps_create(double temperature, const char *const *elements,
                                                              int numElements, OpenMM_Force **result);
OpenMMMaterials_Status OpenMMMaterials_MonteCarloSwaps_getElement(const OpenMM_Force *force, int index,
                                                                  const char **result);
OpenMMMaterials_Status OpenMMMaterials_MonteCarloSwaps_getTemperature(const OpenMM_Force *force, double *result);
OpenMMMaterials_Status OpenMMMaterials_MonteCarloSwaps_setTemperature(OpenMM_Force *force, double temperature);
OpenMMMaterials_Status OpenMMMaterials_MonteCarloSwaps_getFrequency(const OpenMM_Force *force, int *result);
OpenMMMaterials_Status OpenMMMaterials_MonteCarloSwaps_setFrequency(OpenMM_Force *force, int frequency);
OpenMMMaterials_Status OpenMMMaterials_MonteCarloSwaps_getTrialsPerAtom(const OpenMM_Force *force, double *result);
OpenMMMaterials_Status OpenMMMaterials_MonteCarloSwaps_setTrialsPerAtom(OpenMM_Force *force, double trials);
OpenMMMaterials_Status OpenMMMaterials_MonteCarloSwaps_getRandomNumberSeed(const OpenMM_Force *force, int *result);
OpenMMMaterials_Status OpenMMMaterials_MonteCarloSwaps_setRandomNumberSeed(OpenMM_Force *force, int seed);
OpenMMMaterials_Status OpenMMMaterials_MonteCarloSwaps_attempt(OpenMM_Force *force, OpenMM_Context *context,
                                                               long long trials, long long *accepted);

typedef struct {
    long long trials, accepted;
    double energyChange;
    bool isLocal;
} OpenMMMaterials_SwapStatistics;

OpenMMMaterials_Status OpenMMMaterials_MonteCarloSwaps_getStatistics(OpenMM_Force *force, OpenMM_Context *context,
                                                                     OpenMMMaterials_SwapStatistics *result);

/* ---- Looking at a run ---- */

/* Each fills one value a particle. `numParticles` is the room in the array, and must match the Context. */
OpenMMMaterials_Status OpenMMMaterials_getStructureTypes(OpenMM_Context *context, int *result, int numParticles);
OpenMMMaterials_Status OpenMMMaterials_getCentrosymmetry(OpenMM_Context *context, int neighbors, double *result,
                                                         int numParticles);

/* In kJ/mol nm/ps. */
OpenMMMaterials_Status OpenMMMaterials_getHeatFlux(OpenMM_Context *context, double result[3]);

/* As mat_format_rows. */
long long OpenMMMaterials_formatRows(const double *table, int rows, int columns, const int *styles,
                                     const char *const *words, char *text, int rowRoom);

/* ---- Guarded calls into OpenMM ----
 * OpenMM's own C wrapper aborts the process on any error. Destroy what these return with OpenMM's functions. */

/* A NULL platform means the fastest. `properties` alternates names and values and ends with NULL, or is NULL. */
OpenMMMaterials_Status OpenMMMaterials_System_addParticles(OpenMM_System *system, const double *masses, int count);
OpenMMMaterials_Status OpenMMMaterials_Context_create(const OpenMM_System *system, OpenMM_Integrator *integrator,
                                                      const char *platform, const char *const *properties,
                                                      OpenMM_Context **result);
OpenMMMaterials_Status OpenMMMaterials_Context_setPositions(OpenMM_Context *context, const OpenMM_Vec3 *positions,
                                                            int numParticles);
OpenMMMaterials_Status OpenMMMaterials_Context_setPeriodicBoxVectors(OpenMM_Context *context, const OpenMM_Vec3 box[3]);
OpenMMMaterials_Status OpenMMMaterials_Context_setVelocitiesToTemperature(OpenMM_Context *context, double temperature,
                                                                          int randomSeed);

/* `types` is a sum of OpenMM_State_DataType values, and `groups` a mask of force groups: -1 for all. Positions are
 * wrapped along periodic axes alone. */
OpenMMMaterials_Status OpenMMMaterials_Context_getState(const OpenMM_Context *context, int types,
                                                        bool enforcePeriodicBox, int groups, OpenMM_State **result);
OpenMMMaterials_Status OpenMMMaterials_Integrator_step(OpenMM_Integrator *integrator, int steps);
OpenMMMaterials_Status OpenMMMaterials_LocalEnergyMinimizer_minimize(OpenMM_Context *context, double tolerance,
                                                                     int maxIterations);

/* The caller frees the text with free(). */
OpenMMMaterials_Status OpenMMMaterials_XmlSerializer_serializeSystem(const OpenMM_System *system, char **result);
OpenMMMaterials_Status OpenMMMaterials_XmlSerializer_deserializeSystem(const char *xml, OpenMM_System **result);

MAT_END_C
#endif
