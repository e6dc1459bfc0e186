// mukummer_core or mukummer_cluster as a library: its pins, its clock and its registers.
#include <string>
#include <vector>

#include "Vtop.h"
#include "verilated_syms.h"

struct Variable {
    std::string name;
    void *address;
    int bits, word_size, words;
};

struct Model {
    VerilatedContext context;
    Vtop top{&context};
    std::vector<Variable> variables;
};

// Later versions of Verilator have entBits(), and earlier ones have packed(). The second argument
// makes the compiler prefer the first function, if it is valid.
template <class V> static auto word_bits(const V &variable, int) -> decltype(int(variable.entBits()))
{
    return int(variable.entBits());
}

template <class V> static int word_bits(const V &variable, long) { return variable.packed().elements(); }

extern "C" Model *create()
{
    Model *model = new Model;
#define PIN(name) model->variables.push_back({#name, &model->top.name, 0, sizeof model->top.name, 1});
#include "pins.inc"
    for (auto &[path, scope] : *model->context.scopeNameMap()) {
        if (!scope->varsp())
            continue;
        for (auto &[name, variable] : *scope->varsp())
            model->variables.push_back({std::string(path) + "." + name, variable.datap(),
                                        word_bits(variable, 0), int(variable.entSize()),
                                        int(variable.totalSize() / variable.entSize())});
    }
    return model;
}

extern "C" void destroy(Model *model) { delete model; }

// Null past the last. `shape` gets the bits of a word (0 for a pin), its bytes, and the words.
extern "C" const char *describe(Model *model, unsigned index, void **address, int shape[3])
{
    if (index >= model->variables.size())
        return nullptr;
    const Variable &variable = model->variables[index];
    *address = variable.address;
    shape[0] = variable.bits, shape[1] = variable.word_size, shape[2] = variable.words;
    return variable.name.c_str();
}

// Stops early, once every core is idle, if asked to. Returns the cycles that it ran.
extern "C" int tick(Model *model, int cycles, bool until_idle)
{
    int done = 0;
    for (; done < cycles && (model->top.busy || !until_idle); done++) {
        model->top.clk = 0;
        model->top.eval();
        model->top.clk = 1;
        model->top.eval();
    }
    return done;
}
