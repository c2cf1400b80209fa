#pragma once

#include "source/plan.hpp"
#include "source/scope.hpp"

namespace gridlens::source {

// Works out a plan's formulas. The plan must outlive it.
class Assembly {
 public:
  explicit Assembly(const Plan& plan);
  Assembly(const Assembly&) = delete;
  Assembly& operator=(const Assembly&) = delete;

  // Its buffers have no contents yet. Throws Error where it is past our limits.
  Launch launch();
  Dim3 fittedGrid();
  std::vector<Parameter> parameters();
  std::vector<std::string> brokenConstraints();
  Scope& scope() { return scope_; }

 private:
  Shape shapeOf(const Signature::Array& array);
  Shape declaredShape(const Header::Buffer& buffer);
  Buffer bufferOf(const Signature::Array& array, uint32_t window);
  Bytes arguments(const std::vector<Buffer>& buffers);
  Parameter parameterOf(const Header::Parameter& declared);
  std::string withNumbers(const Header::Constraint& constraint);

  const Plan& plan_;
  Scope scope_;
};

}  // namespace gridlens::source
