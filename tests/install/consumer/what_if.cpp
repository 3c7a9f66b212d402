#include <iostream>
#include <roofcast/roofcast.hpp>

int main(int argc, char** argv) try {
  const roofcast::Scenario job = roofcast::load(argc > 1 ? argv[1] : "job.yaml");
  for (const int nodes : {4, 8, 16}) {
    const roofcast::Result result = roofcast::run(job.replace("cluster.nodes", nodes));
    std::cout << nodes << " nodes: ";
    if (result.feasible())
      std::cout << *result.number("metrics.tokens_per_s") << " tokens/s, limited by " << *result.bottleneck();
    else
      std::cout << *result.text("infeasible");
    std::cout << '\n';
  }
  std::cout << "Try first: " << *roofcast::explain(job).changes().at(0).text("title") << '\n';
} catch (const roofcast::InputError& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
