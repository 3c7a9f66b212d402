// Number types of arithmetic, and formats of stored weights.
#pragma once

#include <cstdint>

#include "roofcast/spec/names.hpp"

namespace roofcast {

enum class NumberType : std::uint8_t { fp32, tf32, fp16, bf16, fp8, fp4, int8 };

constexpr auto names_of(NumberType /*unused*/) {
  using enum NumberType;
  return std::to_array<Named<NumberType>>({{"fp32", fp32},
                                           {"tf32", tf32},
                                           {"fp16", fp16},
                                           {"bf16", bf16},
                                           {"fp8", fp8},
                                           {"fp4", fp4},
                                           {"int8", int8}});
}

inline constexpr std::size_t number_type_count = names_of(NumberType{}).size();

constexpr double bytes_of(NumberType type) {
  using enum NumberType;
  if (type == fp32 || type == tf32) return 4;
  if (type == fp16 || type == bf16) return 2;
  return type == fp4 ? 0.5 : 1;
}

enum class WeightFormat : std::uint8_t {
  fp32,
  fp16,
  bf16,
  fp8,
  fp4,
  int8,
  gptq_int8,
  gptq_int4,
  awq_int4,
  mxfp4,
  q8_0,
  q4_k_m,
};

constexpr auto names_of(WeightFormat /*unused*/) {
  using enum WeightFormat;
  return std::to_array<Named<WeightFormat>>({{"fp32", fp32},
                                             {"fp16", fp16},
                                             {"bf16", bf16},
                                             {"fp8", fp8},
                                             {"fp4", fp4},
                                             {"int8", int8},
                                             {"gptq-int8", gptq_int8},
                                             {"gptq-int4", gptq_int4},
                                             {"awq-int4", awq_int4},
                                             {"mxfp4", mxfp4},
                                             {"q8_0", q8_0},
                                             {"q4_k_m", q4_k_m}});
}

}  // namespace roofcast
