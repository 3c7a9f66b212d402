// Loops whose items, such as whole simulations, run on several threads. They may be nested.
#pragma once

#include <cstddef>
#include <functional>

namespace roofcast::engine {

// Runs `work` with every loop in it on this many threads; 0 means one for each core.
void with_threads(int threads, const std::function<void()>& work);

// Starts the items in the order of their index, and none after one has thrown. The exception that reaches the
// caller is that of the lowest index, so it is the same on any number of threads.
void for_each_index(std::size_t count, const std::function<void(std::size_t)>& work);

// Each item's `work` returns what is to be done with its result. Those are called one at a time, in order.
void for_each_index_in_order(std::size_t count,
                             const std::function<std::function<void()>(std::size_t)>& work);

}  // namespace roofcast::engine
