#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "config_keys.hpp"
#include "roofcast/formats/spelling.hpp"
#include "words.hpp"

namespace roofcast::formats::data {
namespace {

using enum WeightFormat;
using Notes = std::vector<std::string>;

WeightFormat unquantized(const ConfigKeys& keys, Notes& notes) {
  const std::string_view key = keys.find("torch_dtype") ? "torch_dtype" : "dtype";
  const std::string type = keys.word(key);
  if (type == "bfloat16") return bf16;
  if (type == "float16") return fp16;
  if (type.starts_with("float8")) return fp8;
  if (type == "float32")
    notes.emplace_back("The config says float32; weights are taken as bf16, as engines load them.");
  else if (type.empty() || type == "auto")
    notes.emplace_back("The config names no number type; weights are taken as bf16.");
  else
    keys.fail(key, fmt::format("'{}' is {}", key, in_quotes(type)), "give bfloat16, float16 or float32");
  return bf16;
}

// Integers that a kernel expands to 16 bits as it reads them.
WeightFormat weight_only(std::string_view method, Count bits, Notes& notes) {
  const WeightFormat narrow = method == "awq" ? awq_int4 : gptq_int4;
  const WeightFormat format = bits > 4 ? gptq_int8 : narrow;
  if (bits != 4 && bits != 8)
    notes.push_back(fmt::format("{}-bit weights are costed as {}, so they are smaller than shown.", bits,
                                name_of(format)));
  else if (method != "awq" && method != "gptq" && method != "compressed-tensors")
    notes.push_back(fmt::format("Weights quantized by {} are costed as {}, whose kernels may be faster.",
                                in_quotes(method), name_of(format)));
  return format;
}

std::optional<WeightFormat> compressed_tensors(const ConfigKeys& keys, const std::string& root,
                                               Notes& notes) {
  const Json* groups = keys.find(root + ".config_groups");
  if (!groups || !groups->is_object() || groups->empty()) return {};
  if (groups->size() > 1)
    notes.emplace_back("Layers are quantized in several ways; the first stands for all.");
  const std::string group = root + ".config_groups." + groups->begin().key();
  const Count bits = keys.required({group + ".weights.num_bits"});
  const bool activations_too = keys.find(group + ".input_activations") != nullptr;
  if (keys.word(group + ".weights.type") == "float") {
    if (!activations_too)
      notes.emplace_back("The config quantizes only the weights; the arithmetic is costed as narrow too.");
    return bits > 4 ? fp8 : fp4;
  }
  if (bits == 8 && activations_too) return int8;
  return weight_only("compressed-tensors", bits, notes);
}

std::optional<WeightFormat> quantized(const ConfigKeys& keys, const std::string& root, Notes& notes) {
  const std::string method = keys.word(root + ".quant_method");
  const std::string algorithm = keys.word(root + ".quant_algo");
  if (method == "fp8" || method == "fbgemm_fp8" || algorithm == "fp8") return fp8;
  if (algorithm == "nvfp4") return fp4;
  if (method == "mxfp4") return mxfp4;
  if (method == "compressed-tensors") return compressed_tensors(keys, root, notes);
  if (keys.flag(root + ".load_in_4bit")) return weight_only("bitsandbytes", 4, notes);
  if (keys.flag(root + ".load_in_8bit")) return weight_only("bitsandbytes", 8, notes);
  const auto bits = keys.positive({root + ".bits", root + ".w_bit", "quantization.bits"});
  if (bits && *bits <= 8) return weight_only(method.empty() ? "mlx" : method, *bits, notes);
  return {};
}

bool mentions(std::string_view module, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(
      words, [&](std::string_view word) { return module.find(word) != std::string_view::npos; });
}

// The layers in which modules of one kind are named.
class NamedLayers {
 public:
  void add(std::string_view module) {
    constexpr std::string_view digits = "0123456789";
    const std::size_t number = module.find_first_of(digits);
    if (number == std::string_view::npos)
      every_ = true;
    else
      numbers_.emplace(module.substr(number, module.find_first_not_of(digits, number) - number));
  }
  bool most_of(Count layers) const { return every_ || 2 * std::ssize(numbers_) > layers; }
  bool all_or_none_of(Count layers) const {
    return every_ || numbers_.empty() || std::ssize(numbers_) >= layers;
  }

 private:
  bool every_ = false;
  std::set<std::string> numbers_;
};

// Modules are named in full, by a glob or by a regular expression.
Unquantized read_unquantized(const ConfigKeys& keys, const std::string& root, const Transformer& model,
                             Notes& notes) {
  NamedLayers attention;
  NamedLayers mlp;
  bool others = false;
  for (const char* list : {".ignore", ".ignored_layers", ".modules_to_not_convert", ".exclude_modules",
                           ".llm_int8_skip_modules"}) {
    for (const std::string& module : keys.words(root + list)) {
      const bool never_quantized =
          mentions(module, {"lm_head", "embed", "norm", "router", "vis", "audio", "projector"}) ||
          module.ends_with("gate") || module.ends_with("gate$");
      if (never_quantized) continue;
      if (mentions(module, {"attn", "attention"}))
        attention.add(module);
      else if (mentions(module, {"shared_expert"}) ||
               (mentions(module, {"mlp", "feed_forward"}) && !mentions(module, {"experts"})))
        mlp.add(module);
      else
        others = true;
    }
  }
  const Unquantized spared{attention.most_of(model.layers), mlp.most_of(model.layers)};
  if (spared.attention) notes.emplace_back("Attention's weights stay in 16 bits, as the config says.");
  if (spared.mlp) notes.emplace_back("Plain MLPs and shared experts stay in 16 bits, as the config says.");
  if (others || !attention.all_or_none_of(model.layers) || !mlp.all_or_none_of(model.layers))
    notes.emplace_back(
        "The config leaves single modules unquantized; they are costed like most of their kind.");
  return spared;
}

}  // namespace

void read_weight_format(const ConfigKeys& keys, Model& model) {
  const std::string root = keys.find("quantization_config") ? "quantization_config" : "compression_config";
  Notes& notes = model.notes;
  if (!keys.find(root) && !keys.find("quantization")) {
    model.weights = unquantized(keys, notes);
    return;
  }
  if (keys.find(root + ".kv_cache_scheme") != nullptr || keys.find(root + ".kv_cache_quant_algo") != nullptr)
    notes.emplace_back(
        "The checkpoint has scales for a quantized KV cache, which some engines use unasked; here that takes "
        "`kv_cache`, such as fp8.");
  const std::optional<WeightFormat> format = quantized(keys, root, notes);
  model.weights = format.value_or(bf16);
  if (format)
    model.unquantized = read_unquantized(keys, root, std::get<Transformer>(model.shape), notes);
  else
    notes.push_back(
        fmt::format("The quantization {} is not known, so weights are costed as 16-bit; set `weights` to the "
                    "nearest format.",
                    in_quotes(keys.word(root + ".quant_method"))));
}

}  // namespace roofcast::formats::data
