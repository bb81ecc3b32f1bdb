/* Reads and writes the attributes of XML nodes. OpenMM's own getters take damaged text for a number; these refuse it,
 * keep every double exact, and ignore the locale. */
#ifndef OPENMM_MATERIALS_FIELDS_H
#define OPENMM_MATERIALS_FIELDS_H

#include "openmm/serialization/SerializationNode.h"
#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <string>
#include <vector>

namespace OpenMMMaterials {

using Node = OpenMM::SerializationNode;

[[noreturn]] inline void refuse(const Node &node, const std::string &attribute, const std::string &problem) {
    throw OpenMM::OpenMMException("The attribute '" + attribute + "' of <" + node.getName() + "> " + problem + ".");
}

/** OpenMM's XML parser garbles some entities, and a file's comment can be in any encoding, so such bytes become %XX. */
inline void writeText(Node &node, const std::string &attribute, const std::string &bytes) {
    std::string text;
    for (unsigned char byte : bytes) {
        char code[4];
        const bool isPlain = byte >= ' ' && byte <= '~' && !std::strchr("%&<>'\"", byte);
        std::snprintf(code, sizeof code, isPlain ? "%c" : "%%%02X", byte);
        text += code;
    }
    node.setStringProperty(attribute, text);
}

inline std::string readText(const Node &node, const std::string &attribute) {
    const std::string text = node.getStringProperty(attribute);
    std::string bytes;
    for (size_t i = 0; i < text.size(); i++) {
        auto byte = static_cast<unsigned char>(text[i]);
        if (byte == '%') {
            if (i + 3 > text.size() || std::from_chars(&text[i + 1], &text[i + 3], byte, 16).ptr != &text[i + 3])
                refuse(node, attribute, "has a % without two hexadecimal digits");
            i += 2;
        }
        bytes += static_cast<char>(byte);
    }
    return bytes;
}

template <class T> void appendNumber(std::string &text, T value) {
    char digits[32];
    text.append(digits, std::to_chars(std::begin(digits), std::end(digits), value).ptr);
}

/** Writes values with spaces between them. */
template <class T> void writeList(Node &node, const std::string &attribute, const T *values, size_t count) {
    std::string text;
    for (size_t i = 0; i < count; i++) {
        text.append(i ? " " : "");
        appendNumber(text, values[i]);
    }
    node.setStringProperty(attribute, text);
}

/** The same, but with n equal values in a row as n*value. */
template <class T> void writeRuns(Node &node, const std::string &attribute, const std::vector<T> &values) {
    std::string text;
    for (auto run = values.begin(); run != values.end();) {
        const auto next = std::find_if(run, values.end(), [&](T value) { return value != *run; });
        text.append(text.empty() ? "" : " ");
        if (next - run > 1) {
            appendNumber(text, next - run);
            text += '*';
        }
        appendNumber(text, *run);
        run = next;
    }
    node.setStringProperty(attribute, text);
}

template <class T> void write(Node &node, const std::string &attribute, T value) {
    writeList(node, attribute, &value, 1);
}

/** Calls visit(value, repeats) for each word of a list. */
template <class T, class Visit> void forEachRun(const Node &node, const std::string &attribute, Visit visit) {
    const std::string text = node.getStringProperty(attribute);
    const auto isSpace = [](char c) { return c == ' ' || c == '\t' || c == '\n' || c == '\r'; };
    const char *end = text.data() + text.size();
    for (const char *word = std::find_if_not(text.data(), end, isSpace); word != end;) {
        const char *wordEnd = std::find_if(word, end, isSpace), *star = std::find(word, wordEnd, '*');
        const auto parse = [&](const char *first, const char *last, auto &number) {
            const auto result = std::from_chars(first, last, number);
            if (result.ec != std::errc() || result.ptr != last || !std::isfinite(number))
                refuse(node, attribute, "has '" + std::string(word, wordEnd).substr(0, 40) + "' in place of a number");
        };
        unsigned repeats = 1;
        T value{};
        if (star != wordEnd)
            parse(word, star, repeats);
        parse(star == wordEnd ? word : star + 1, wordEnd, value);
        visit(value, repeats);
        word = std::find_if_not(wordEnd, end, isSpace);
    }
}

inline void checkCount(const Node &node, const std::string &attribute, size_t found, size_t expected) {
    if (found != expected)
        refuse(node, attribute, "has " + std::to_string(found) + " values, not " + std::to_string(expected));
}

/** Its memory is bounded by the length of the text, whatever count a damaged file claims. */
template <class T> std::vector<T> readList(const Node &node, const std::string &attribute, size_t count) {
    std::vector<T> values;
    forEachRun<T>(node, attribute, [&](T value, unsigned repeats) {
        if (repeats != 1)
            refuse(node, attribute, "cannot have a repeat count");
        values.push_back(value);
    });
    checkCount(node, attribute, values.size(), count);
    return values;
}

template <class T> std::vector<T> readRuns(const Node &node, const std::string &attribute, size_t count) {
    size_t found = 0;
    forEachRun<T>(node, attribute, [&](T /*value*/, unsigned repeats) { found += repeats; });
    checkCount(node, attribute, found, count);
    std::vector<T> values;
    values.reserve(count);
    forEachRun<T>(node, attribute, [&](T value, unsigned repeats) { values.insert(values.end(), repeats, value); });
    return values;
}

template <class T> T read(const Node &node, const std::string &attribute) {
    return readList<T>(node, attribute, 1)[0];
}

inline int readAtMost(const Node &node, const std::string &attribute, int limit) {
    const int value = read<int>(node, attribute);
    if (value < 0 || value > limit)
        refuse(node, attribute, "is " + std::to_string(value) + ", but must be from 0 to " + std::to_string(limit));
    return value;
}

inline bool readFlag(const Node &node, const std::string &attribute) {
    return readAtMost(node, attribute, 1) == 1;
}

/** The index of the attribute's text among the choices, which end with a null pointer. */
inline int readChoice(const Node &node, const std::string &attribute, const char *const *choices) {
    const std::string text = node.getStringProperty(attribute);
    for (int index = 0; choices[index]; index++)
        if (text == choices[index])
            return index;
    refuse(node, attribute, "has the unknown value '" + text + "'");
}

/** A list of child nodes states its length, so that a file that was cut short is noticed. */
inline Node &writeGroup(Node &parent, const std::string &name, size_t count) {
    Node &group = parent.createChildNode(name);
    write(group, "count", count);
    return group;
}

inline const std::vector<Node> &readGroup(const Node &parent, const char *name) {
    const Node &group = parent.getChildNode(name);
    if (read<size_t>(group, "count") != group.getChildren().size())
        refuse(group, "count", "does not match its " + std::to_string(group.getChildren().size()) + " entries");
    return group.getChildren();
}

} // namespace OpenMMMaterials
#endif
