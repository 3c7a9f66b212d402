#include "roofcast/formats/plan_section.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "data/dates.hpp"
#include "data/written_date.hpp"
#include "roofcast/formats/axes.hpp"
#include "roofcast/formats/spelling.hpp"

namespace roofcast::formats {
namespace {

// The key may be dotted, or nested as in the scenario itself.
void read_axes(const std::string& key, const Field& field, std::vector<Axis>& axes) {
  if (!field.value().is_mapping()) {
    Axis axis = read_axis(key, field);
    // A later one, as from --set, replaces an earlier.
    std::erase_if(axes, [&](const Axis& earlier) { return earlier.keys == axis.keys; });
    axes.push_back(std::move(axis));
    return;
  }
  for (const auto& [step, member] : Fields(field).all())
    read_axes(fmt::format("{}.{}", key, step), member, axes);
}

void read_budget(const Field& field, PlanRequest& request) {
  if (field.value().text().find('/') != std::string::npos)
    request.hourly_budget = field.as<MoneyRate>(positive);
  else
    request.budget = field.as<Money>(positive);
}

bool looks_like_date(const Field& field) {
  const std::string& text = field.value().text();
  return data::to_date(text) || std::ranges::count_if(text, [](char c) { return c == '-' || c == '/'; }) == 2;
}

std::chrono::sys_days read_day(const Field& field) {
  const auto text = field.as<std::string>();
  if (!data::to_date(text) || text.find(':') != std::string::npos)
    field.fail(in_quotes(text) + " is not a day", "write it like 2026-03-14");
  const long double seconds = data::Dates(text).seconds_of(text, field.path(), field.origin());
  return std::chrono::sys_days(std::chrono::days(static_cast<int>(seconds / 86'400)));
}

}  // namespace

std::optional<std::chrono::sys_days> read_plan_start(Fields plan) {
  const auto start = plan.find("start");
  return start ? std::optional(read_day(*start)) : std::nullopt;
}

std::optional<Duration> read_plan_deadline(Fields plan) {
  const auto deadline = plan.find("deadline");
  if (!deadline) return std::nullopt;
  if (!looks_like_date(*deadline)) return deadline->as<Duration>(positive);
  const auto start = read_plan_start(plan);
  if (!start)
    deadline->fail("a date needs a day to count from", "add plan.start, or give a time such as 30 d");
  const std::chrono::duration<double> left = read_day(*deadline) - *start;
  if (left.count() <= 0) deadline->fail("it is not after plan.start");
  return Duration(left.count());
}

PlanRequest read_plan(Fields plan) {
  constexpr Range node_range = between(1, 1e6);
  PlanRequest request{.origin = plan.origin()};
  request.confidence = plan.value_or("confidence", request.confidence, positive_share);
  request.spare_nodes = plan.value_or("spare_nodes", 0, between(0, node_range.max));
  request.max_nodes = plan.optional<int>("max_nodes", node_range);
  request.alternatives = plan.value_or("alternatives", request.alternatives, between(1, 100));
  if (const auto budget = plan.find("budget")) read_budget(*budget, request);
  for (const auto& [key, values] : plan.section("vary").all()) read_axes(key, values, request.vary);
  plan.find("deadline");
  if (const auto start = plan.find("start")) read_day(*start);
  if (plan.has("slo")) plan.fail("slo", "the SLO belongs to the workload", "move it to workload.slo");
  plan.reject_rest();
  return request;
}

}  // namespace roofcast::formats
