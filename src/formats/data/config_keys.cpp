#include "config_keys.hpp"

#include <fmt/core.h>

#include "words.hpp"

namespace roofcast::formats::data {
namespace {

// Far beyond any real model, and small enough that a product of two cannot overflow.
constexpr Count largest_count = 100'000'000;

}  // namespace

ConfigKeys::ConfigKeys(const Json& config, std::string_view text, Origin origin)
    : text_(text), origin_(std::move(origin)) {
  if (const Json* language_model = member(config, "text_config")) scopes_.push_back(language_model);
  scopes_.push_back(&config);
}

const Json* ConfigKeys::find(std::string_view name) const {
  for (const Json* scope : scopes_) {
    if (const Json* value = member(*scope, name)) return value;
    if (scope->contains(std::string(name))) break;  // an explicit null switches a default off
  }
  return nullptr;
}

void ConfigKeys::fail(std::string_view name, const std::string& cause, const std::string& suggestion) const {
  const std::string key = fmt::format("\"{}\"", name.substr(name.rfind('.') + 1));
  std::size_t at = text_.find(key, text_.find("\"text_config\""));
  if (at == std::string_view::npos) at = text_.find(key);
  const int line = at == std::string_view::npos ? 0 : 1 + line_ends_in(text_.substr(0, at));
  throw InputError({origin_.file, line}, cause, suggestion);
}

Count ConfigKeys::count_in(const Json& value, std::string_view name, Count least) const {
  const auto count = to_count(number_in(value).value_or(-1));
  if (!count || *count < least || *count > largest_count)
    fail(name, fmt::format("'{}' is {}", name, describe(value)),
         fmt::format("give a whole number from {} to {}", least, largest_count));
  return *count;
}

std::optional<Count> ConfigKeys::at_least(Count least, Names names) const {
  // Scope by scope, so that a default under one name does not hide the file's value under another.
  for (const Json* scope : scopes_)
    for (const std::string_view name : names)
      if (const Json* value = member(*scope, name); value && value == find(name))
        return count_in(*value, name, least);
  return {};
}

std::optional<Count> ConfigKeys::positive(Names names) const { return at_least(1, names); }

Count ConfigKeys::count(Names names) const { return at_least(0, names).value_or(0); }

Count ConfigKeys::required(Names names) const {
  if (const auto count = positive(names)) return *count;
  fail(*names.begin(), fmt::format("the config has no value for '{}'", *names.begin()),
       "add it, or use the config.json that came with the model");
}

bool ConfigKeys::flag(std::string_view name, bool otherwise) const {
  const Json* value = find(name);
  if (!value) return otherwise;
  if (!value->is_boolean())
    fail(name, fmt::format("'{}' is {}", name, describe(*value)), "give true or false, without quotes");
  return value->get<bool>();
}

std::string ConfigKeys::word_in(const Json& value, std::string_view name) const {
  if (!value.is_string()) fail(name, fmt::format("'{}' holds {}", name, describe(value)), "give a name");
  return lower_case(trim(value.get_ref<const std::string&>()));
}

std::string ConfigKeys::word(std::string_view name) const {
  const Json* value = find(name);
  return value ? word_in(*value, name) : "";
}

const Json& ConfigKeys::list(std::string_view name) const {
  const Json* value = find(name);
  if (value && !value->is_array())
    fail(name, fmt::format("'{}' is {}", name, describe(*value)), "give a list");
  return value ? *value : empty_list_;
}

std::vector<std::string> ConfigKeys::words(std::string_view name) const {
  std::vector<std::string> all;
  for (const Json& item : list(name)) all.push_back(word_in(item, name));
  return all;
}

std::vector<Count> ConfigKeys::counts(std::string_view name) const {
  std::vector<Count> all;
  for (const Json& item : list(name)) all.push_back(count_in(item, name, 0));
  return all;
}

}  // namespace roofcast::formats::data
