#include "source/expectation.hpp"

#include <fmt/ranges.h>

#include "source/signature.hpp"
#include "source/text.hpp"

namespace gridlens::source {
namespace {

using ptx::Type;

constexpr uint32_t kBlock = 256;
constexpr size_t kMaxTokens = 1000;
constexpr const char* kKernel = "gridlensExpected";

bool isPlainNumber(const ptx::DataType& type) {
  return type.parts.size() == 1 && type.parts[0].name.empty() && !type.parts[0].pointee;
}

// The code is plain subscripts and loops, since in a debug build every helper object would live in traced memory.
// Sizes and parameters are arguments, so that changing them compiles nothing.
class Generator {
 public:
  Generator(const Header::Expectation& expectation, const Launch& launch, const Header& header, Scope& scope)
      : expectation_(expectation),
        launch_(launch),
        header_(header),
        scope_(scope),
        signature_(signatureOf(*launch.kernel)),
        target_(*named(launch.buffers, expectation.buffer)) {}

  std::string kernelText() {
    const std::vector<Token> tokens = tokenize(expectation_.code);
    if (tokens.size() > kMaxTokens) fail("an expectation may have at most {} parts", kMaxTokens);
    const std::vector<Tokens> pieces = splitAt(tokens, "where");
    Buffer result{.name = "expected " + target_.name,
                  .type = target_.type,
                  .shape = target_.shape,
                  .bytes = target_.bytes,
                  .initialised = false};
    const std::string into = pointerTo(std::move(result));
    body_ = fmt::format("unsigned _element = blockIdx.x * blockDim.x + threadIdx.x; if (_element >= {}) return; ",
                        argument(target_.elements(), Type::U32));
    declareIndices();
    if (pieces.size() > 1) {
      const std::string condition = translate(pieces[1]);
      body_ += fmt::format("if (!({})) return; ", condition);
    }
    const std::string value = translate(pieces[0]);
    return fmt::format("extern \"C\" __global__ void {}({}) {{ {}{}[_element] = ({}); }}\n", kKernel,
                       fmt::join(parameters_, ", "), body_, into, value);
  }

  // Whether it names a type or function that only the user's file can have.
  bool needsUsersCode(const Outline& outline) const {
    return needsTypes_ ||
           std::ranges::any_of(outline.declarations(),
                               [&](const Declaration& declaration) {
                                 return !declaration.isKernel() &&
                                        otherNames_.contains(std::string(baseName(declaration.name)));
                               }) ||
           std::ranges::any_of(outline.directives(), [&](Tokens directive) {
             return at(directive, 1) == "define" ? otherNames_.contains(std::string(at(directive, 2).text))
                                                 : at(directive, 2).text.starts_with('"');
           });
  }

  Launch launchOf(std::shared_ptr<const ptx::Kernel> kernel) const {
    Launch launch{.grid = {static_cast<uint32_t>((target_.elements() + kBlock - 1) / kBlock)},
                  .block = {kBlock},
                  .arguments = Bytes(kernel->argumentBytes),
                  .buffers = buffers_,
                  .loopBudget = launch_.loopBudget};
    for (size_t i = 0; i < values_.size(); ++i)
      store(values_[i].first, values_[i].second, &launch.arguments[kernel->parameters[i].offset]);
    launch.kernel = std::move(kernel);
    return launch;
  }

 private:
  std::string argument(Number value, Type type, const std::string& typeName = {}) {
    std::string name = fmt::format("_argument{}", values_.size());
    parameters_.push_back((typeName.empty() ? scalarType(type).name : typeName) + " " + name);
    values_.emplace_back(value, type);
    return name;
  }

  std::string pointerTo(Buffer buffer) {
    const bool isBuiltIn = isPlainNumber(buffer.type) && buffer.type.name != "bool" &&
                           (bytesOf(buffer.type.parts[0].type) != 2 || !isFloat(buffer.type.parts[0].type));
    needsTypes_ |= !isBuiltIn;
    buffer.window = static_cast<uint32_t>(buffers_.size());
    buffer.symbol.clear();
    const Buffer& kept = buffers_.emplace_back(std::move(buffer));
    return argument(kept.address(), Type::U64,
                    (isBuiltIn ? scalarType(kept.type.parts[0].type).name : kept.type.name) + "*");
  }

  // A buffer that the user has reshaped to another rank keeps the meaning that the header gave it.
  uint32_t extentOf(const Buffer& buffer, size_t rank, size_t axis) {
    const Header::Buffer* declared = named(header_.buffers, buffer.name);
    if (static_cast<size_t>(buffer.shape.rank) == rank) return buffer.shape.size[static_cast<int>(axis)];
    if (declared->extents.size() != rank) fail("{} has {} dimensions, not {}", buffer.name, buffer.shape.rank, rank);
    return std::max(scope_.sizeOf(declared->extents[rank - 1 - axis], buffer.name), 1U);
  }

  void declareIndices() {
    const std::vector<std::string>& indices = expectation_.indices;
    body_ += "unsigned _rest = _element; ";
    for (size_t axis = 0; axis < indices.size(); ++axis) {
      const std::string& index = indices[indices.size() - 1 - axis];
      const std::string extent =
          axis + 1 < indices.size() ? argument(extentOf(target_, indices.size(), axis), Type::U32) : "";
      const std::string value = extent.empty() ? "_rest" : "_rest % " + extent;
      body_ += parseNumber(index) ? fmt::format("if ({} != {}) return; ", value, index)
                                  : fmt::format("const int {} = {}; ", index, value);
      if (!extent.empty()) body_ += fmt::format("_rest /= {}; ", extent);
      locals_.insert(index);
    }
  }

  std::string translate(Tokens tokens) {
    std::string code;
    for (size_t i = 0; i < tokens.size();) {
      const bool isGlued = i > 0 && tokens[i - 1].text.end() == tokens[i].text.begin();
      code += isGlued ? "" : " ";
      code += translateAt(tokens, i);
    }
    return code;
  }

  // Moves `i` past what it translates.
  std::string translateAt(Tokens tokens, size_t& i) {
    if (tokens[i] == "sum" && at(tokens, i + 1) == "(") return sum(bracketed(tokens, ++i));
    if (tokens[i].isName() && !locals_.contains(std::string(tokens[i].text))) {
      for (const Buffer& buffer : launch_.buffers)
        if (const size_t length = spells(tokens, i, buffer.name)) return element(buffer, tokens, i += length);
      for (const size_t length : {5, 3, 1}) {
        const std::string name(textOf(tokens.subspan(i, std::min(length, tokens.size() - i))));
        if (!scope_.knows(name) || spells(tokens, i, name) != length) continue;
        i += length;
        return parameter(name);
      }
      otherNames_.emplace(tokens[i].text);
    }
    return std::string(tokens[i++].text);
  }

  static Tokens bracketed(Tokens tokens, size_t& i) {
    const size_t open = i;
    i = closing(tokens, open) + 1;
    if (i > tokens.size()) fail("a {} is never closed", tokens[open].text);
    return tokens.subspan(open + 1, i - open - 2);
  }

  std::string parameter(const std::string& name) {
    const Value value = scope_.valueOf(name);
    const Signature::Scalar* scalar = named(signature_.scalars, name);
    const Type type = scalar ? scalar->type : (value.isInteger ? Type::S32 : Type::F64);
    return argument(value.number, isFloat(type) && bytesOf(type) == 2 ? Type::F32 : type);
  }

  std::string element(const Buffer& buffer, Tokens tokens, size_t& i) {
    std::vector<std::string> subscripts;
    while (at(tokens, i) == "[") subscripts.push_back(translate(bracketed(tokens, i)));
    std::string index = subscripts.empty() ? "0" : subscripts[0];
    for (size_t next = 1; next < subscripts.size(); ++next) {
      const uint32_t extent = extentOf(buffer, subscripts.size(), subscripts.size() - 1 - next);
      index = fmt::format("({}) * {} + ({})", index, argument(extent, Type::S32), subscripts[next]);
    }
    if (!pointers_.contains(buffer.name)) pointers_[buffer.name] = pointerTo(buffer);
    return fmt::format("{}[{}]", pointers_[buffer.name], index);
  }

  std::string sum(Tokens arguments) {
    const std::vector<Tokens> pieces = splitAt(arguments, ",");
    if (pieces.size() != 3 || pieces[0].size() != 1) fail("write a sum as sum(i, COUNT, TERM)");
    const std::string count = translate(pieces[1]), variable(pieces[0][0].text);
    std::string total = fmt::format("_sum{}", sums_++);
    const bool isWhole = isPlainNumber(target_.type) && !isFloat(target_.type.parts[0].type);
    body_ += fmt::format("{0} {1} = 0; for (int {2} = 0; {2} < ({3}); ++{2}) {{ ", isWhole ? "long long" : "double",
                         total, variable, count);
    const auto outer = locals_;
    locals_.insert(variable);
    const std::string term = translate(pieces[2]);
    locals_ = outer;
    body_ += fmt::format("{0} += decltype({0})({1}); }} ", total, term);
    return total;
  }

  const Header::Expectation& expectation_;
  const Launch& launch_;
  const Header& header_;
  Scope& scope_;
  Signature signature_;
  const Buffer& target_;
  std::string body_;
  std::vector<std::string> parameters_;
  std::vector<std::pair<Number, Type>> values_;
  std::vector<Buffer> buffers_;
  std::map<std::string, std::string> pointers_;
  std::set<std::string> locals_;
  std::set<std::string> otherNames_;
  bool needsTypes_ = false;
  int sums_ = 0;
};

}  // namespace

Expected expectedFrom(const Header::Expectation& expectation, const Launch& launch, const Header& header, Scope& scope,
                      const Unit& unit, Kernels& kernels) {
  const std::string& path = unit.request.path;
  try {
    Generator generator(expectation, launch, header, scope);
    CompileRequest request{generator.kernelText(), path};
    if (generator.needsUsersCode(Outline(unit.request.text)))
      request = {unit.request.text + "\n" + request.text, path, unit.request.options};
    return {.buffer = static_cast<int>(named(launch.buffers, expectation.buffer) - launch.buffers.data()),
            .origin = "the file's header",
            .launch = std::make_shared<const Launch>(generator.launchOf(kernels.unit(request)->kernel(kKernel)))};
  } catch (const CompileError& error) {
    throw CompileError(path, expectation.line, error.diagnostics()[0].message);
  } catch (const Error& error) {
    throw CompileError(path, expectation.line, error.what());
  }
}

}  // namespace gridlens::source
