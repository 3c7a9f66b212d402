#include "roofcast/formats/trace_shaping.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>

#include "roofcast/units/text.hpp"

namespace roofcast::formats {
namespace {

// An added request takes the lengths of one this much later, so that a long prompt does not arrive together
// with its own copies.
constexpr std::size_t copy_distance = 16;

std::int64_t tokens_in(const Request& request) {
  return std::int64_t{request.input_tokens} + request.output_tokens;
}

RequestTrace without_requests(const RequestTrace& trace) {
  return {.format = trace.format, .tokens_per_hash = trace.tokens_per_hash, .notes = trace.notes};
}

// Each copy of the log stands for other users, whose prompts the cache has not seen.
void append_copy(const RequestTrace& from, Request request, std::uint64_t copy, RequestTrace& to) {
  const auto hashes = std::span(from.block_hashes).subspan(request.first_hash, request.hash_count);
  request.first_hash = static_cast<std::uint32_t>(to.block_hashes.size());
  // The size keeps the copies of a log that has grown before apart from those that it holds.
  const std::uint64_t salt = copy * 0x9e3779b97f4a7c15ULL * (2 * from.requests.size() + 1);
  for (const std::uint64_t hash : hashes) to.block_hashes.push_back(hash ^ salt);
  to.requests.push_back(request);
  to.duration = request.arrival;
}

}  // namespace

RequestTrace busiest_part(const RequestTrace& trace, Duration length) {
  const std::vector<Request>& all = trace.requests;
  std::span<const Request> best;
  std::int64_t most = -1;
  std::int64_t tokens = 0;
  for (std::size_t first = 0, end = 0; first < all.size(); tokens -= tokens_in(all[first++])) {
    while (end < all.size() && all[end].arrival - all[first].arrival < length)
      tokens += tokens_in(all[end++]);
    if (tokens <= most) continue;
    most = tokens;
    best = std::span(all).subspan(first, end - first);
  }
  RequestTrace part = without_requests(trace);
  for (Request request : best) {
    request.arrival -= best.front().arrival;
    append_copy(trace, request, 0, part);
  }
  part.notes.push_back(
      fmt::format("Of the trace's {}, only the busiest {} is served: {} from {} after its start. Costs for "
                  "each token are "
                  "those of that peak (requests.busiest).",
                  to_string(trace.duration), to_string(length),
                  counted(static_cast<double>(best.size()), "request"), to_string(best.front().arrival)));
  return part;
}

RequestTrace grown(const RequestTrace& trace, double times) {
  const std::vector<Request>& all = trace.requests;
  const auto logged = static_cast<double>(all.size());
  const auto count = static_cast<std::size_t>(std::max(1.0, std::round(logged * times)));
  const Duration after_last = all.back().arrival + all.back().arrival / std::max(1.0, logged - 1);
  RequestTrace more = without_requests(trace);
  std::size_t previous = all.size();
  std::size_t copy = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const double position = static_cast<double>(i) / times;
    const std::size_t own = std::min(static_cast<std::size_t>(position), all.size() - 1);
    copy = own == previous ? copy + 1 : 0;
    previous = own;
    const Duration next = own + 1 < all.size() ? all[own + 1].arrival : after_last;
    Request request = all[(own + copy * copy_distance) % all.size()];
    request.arrival = all[own].arrival + (next - all[own].arrival) * (position - static_cast<double>(own));
    append_copy(trace, request, copy, more);
  }
  more.notes.push_back(fmt::format(
      "The traffic is {:g} times the trace's at every moment, with the same lengths{} (requests.growth).",
      times,
      times > 1 && !trace.block_hashes.empty() ? "; the added requests share no prefix with the logged ones"
                                               : ""));
  return more;
}

}  // namespace roofcast::formats
