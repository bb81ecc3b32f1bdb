#include "CompiledTerm.h"
#include "Checks.h"
#include "lepton/ExpressionProgram.h"
#include "lepton/ParsedExpression.h"
#include "lepton/Parser.h"

using OpenMM::OpenMMException;

namespace OpenMMMaterials {

/** The energy and its first two derivatives. Unlike a CompiledExpression, a program can be shared by threads. */
struct CompiledTerm::Programs {
    static constexpr size_t MAX_LENGTH = 5000; // Lepton recurses as deeply as an expression nests
    Lepton::ExpressionProgram derivatives[3];

    explicit Programs(const PairForm &form) {
        if (form.expression.size() > MAX_LENGTH)
            throw OpenMMException("An expression can have at most " + std::to_string(MAX_LENGTH) + " characters.");
        for (const auto &[name, value] : form.constants) {
            if (name == "r")
                throw OpenMMException("An expression cannot have a constant named r, which is the distance.");
            require(mat_check_finite, ("constant " + name).c_str(), value);
        }
        try {
            Lepton::ParsedExpression parsed = Lepton::Parser::parse(form.expression).optimize(form.constants);
            parsed.evaluate({{"r", 1.0}}); // throws if it has any other variable
            for (Lepton::ExpressionProgram &program : derivatives) {
                program = parsed.createProgram();
                parsed = parsed.differentiate("r").optimize();
            }
        } catch (const std::exception &exception) {
            throw OpenMMException("The expression '" + form.expression + "' is not valid. " + exception.what());
        }
    }
};

CompiledTerm::CompiledTerm(const PairTerm &term) {
    // Core marks these two as absent with values that a user must not be able to give by mistake.
    if (term.cutoff)
        require(mat_check_positive, "cutoff of a pair term", *term.cutoff);
    if (term.switchStart)
        require(mat_check_not_negative, "switching distance of a pair term", *term.switchStart);
    core.form = term.form.kind;
    core.num_parameters = countOf(term.form.parameters);
    core.parameters = term.form.parameters.data();
    core.cutoff = term.cutoff.value_or(0);
    core.shift = term.shift;
    core.switch_start = term.switchStart.value_or(-1);
    if (core.form == MAT_FORM_EXPRESSION) {
        programs = std::make_shared<const Programs>(term.form);
        core.expression = evaluate;
        core.expression_data = programs.get();
    }
    require(mat_pair_term_check, &core);
}

MatPairTerm CompiledTerm::between(int type1, int type2) const {
    MatPairTerm term = core;
    term.type1 = type1;
    term.type2 = type2;
    return term;
}

void CompiledTerm::evaluate(const void *programs, double r, double derivatives[3]) {
    const std::map<std::string, double> variables{{"r", r}};
    for (int order = 0; order < 3; order++)
        derivatives[order] = static_cast<const Programs *>(programs)->derivatives[order].evaluate(variables);
}

} // namespace OpenMMMaterials
