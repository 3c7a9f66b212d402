#include "roofcast/engine/simulator.hpp"

#include <algorithm>
#include <cassert>
#include <limits>
#include <utility>

#include "blames.hpp"
#include "cause_sums.hpp"
#include "change_budget.hpp"
#include "event_queue.hpp"
#include "fair_share.hpp"
#include "launch.hpp"
#include "ledger.hpp"
#include "supply_watch.hpp"
#include "task.hpp"

namespace roofcast::engine {
namespace {

constexpr std::size_t least_sweep = 256;  // events, below which stale ones are left in the queue

}  // namespace

class Simulator::Run {
 public:
  explicit Run(std::span<const Owner> owners) : ledger(owners) {}

  ResourceId add_resource(const Resource& resource) {
    blames.add_resource(resource.cause);
    const ResourceId id = shares.add_resource(resource.capacity);
    if (resource.terms) supplies_.add(id, resource);
    return id;
  }

  void launch(const EventGraph& graph) {
    if (graph.nodes().empty()) return;
    Launch& launched = *launches_.emplace_back(std::make_unique<Launch>(graph));
    for (NodeId node = 0; node < launched.waiting.size(); ++node)
      if (launched.waiting[node] == 0) start_node(launched, node, nullptr);
  }

  TaskId start(const Work& work, std::span<const OwnerId> owners, Tag tag) {
    const TaskId id = tasks_.take();
    Task& task = tasks_[id];
    task.own_work = work;
    task.own_owners.assign(owners.begin(), owners.end());
    task.work = &task.own_work;
    task.owners = task.own_owners;
    task.launch = nullptr;
    task.tag = tag;
    begin(id, nullptr);
    return id;
  }

  double progress(TaskId id) const {
    const Task& task = tasks_[id];
    assert(task.ticket != 0);
    return task.working ? std::min(1.0, task.done + task.rate * task.time_worked(now)) : 0;
  }

  void cancel(TaskId id) {
    assert(tasks_[id].ticket != 0);
    retire(id);
  }

  void set_timer(Seconds at, Tag tag) { events_.schedule(std::max(now, at), tag, EventKind::timer); }

  void run(Driver& driver) {
    // Rates are solved once for all the events of an instant.
    while (true) {
      if (events_.size() >= sweep_at_) drop_stale_events();
      while (!events_.empty() && is_stale(events_.first())) drop_first_event();
      if ((!shares.settled() || !supplies_.settled()) && (events_.empty() || events_.first().due > now)) {
        settle();
        continue;
      }
      if (events_.empty()) break;
      const Event event = events_.first();
      events_.pop();
      assert(event.due >= now);
      now = event.due;
      if (event.kind == EventKind::timer)
        driver.on_timer(event.subject);
      else if (event.kind == EventKind::supply_change)
        change_supply(static_cast<ResourceId>(event.subject));
      else if (event.kind == EventKind::latency_over)
        begin_work(static_cast<TaskId>(event.subject));
      else
        finish(static_cast<TaskId>(event.subject), driver);
    }
    assert(launches_.empty() && "an event graph has a cycle");
  }

  void settle() {
    const auto changed = shares.settle();
    budget_.spend(changed.size());
    for (const TaskId id : changed) {
      Task& task = tasks_[id];
      task.catch_up(now);
      const ResourceId limit = shares.limit(id);
      task.rivals_share = supplies_.rivals_share(limit);
      task.limited_by.reset();
      if (limit != no_resource) task.limited_by = blames.cause_of(limit);
      if (task.rate == shares.rate(id)) continue;
      task.rate = shares.rate(id);
      task.ticket = events_.schedule(task.due(), id, EventKind::work_done);
    }
    supplies_.settle(now);
  }

  Seconds now = 0;
  FairShare shares;
  Blames blames;
  Ledger ledger;
  std::function<void(ResourceId, double)> use_listener;
  bool is_observed = false;  // by that listener, or by the ledger's witness

 private:
  bool is_stale(const Event& event) const {
    if (event.kind == EventKind::supply_change) return supplies_.is_stale(event);
    return event.kind != EventKind::timer &&
           tasks_[static_cast<TaskId>(event.subject)].ticket != event.ticket;
  }

  void change_supply(ResourceId id) {
    budget_.spend(1);
    supplies_.on_change(id, now);
  }

  void drop_first_event() {
    const Event& event = events_.first();
    forget(event);
    events_.pop();
  }

  void forget(const Event& stale) {
    if (stale.kind == EventKind::supply_change) supplies_.forget(stale);
  }

  // Each change in a long task's rate leaves an event in the far future.
  void drop_stale_events() {
    events_.erase_if([&](const Event& event) {
      if (!is_stale(event)) return false;
      forget(event);
      return true;
    });
    sweep_at_ = 2 * events_.size() + least_sweep;
  }

  void start_node(Launch& launch, NodeId node, const Record* released_by) {
    const TaskId id = tasks_.take();
    Task& task = tasks_[id];
    const EventGraph::Node& planned = launch.graph->nodes()[node];
    task.work = &launch.graph->work(planned.work);
    task.owners = launch.graph->owners(planned.work);
    task.launch = &launch;
    task.node = node;
    task.tag = planned.tag;
    launch.records[node] = {.work = task.work, .released_by = released_by, .start = now};
    begin(id, released_by);
  }

  void begin(TaskId id, const Record* released_by) {
    Task& task = tasks_[id];
    task.started = now;
    task.working = false;
    task.done = 0;
    if (std::exchange(task.has_claim, false)) task.delays = {};
    task.alone = total_of(task.work->alone);
    task.ledger_mark = ledger.begin(task.owners, task.work->role, now, released_by);
    if (task.work->latency > 0)
      task.ticket = events_.schedule(now + task.work->latency, id, EventKind::latency_over);
    else
      begin_work(id);
  }

  void begin_work(TaskId id) {
    Task& task = tasks_[id];
    if (task.alone == 0 &&
        std::ranges::none_of(task.work->demands, [](const Demand& d) { return d.amount > 0; })) {
      task.ticket = events_.schedule(now, id, EventKind::work_done);
      return;
    }
    task.working = true;
    task.updated = now;
    task.limited_by.reset();
    if (task.work->demands.empty()) {  // nothing can slow it
      task.gate.reset();
      task.rate = 1 / task.alone;
      task.ticket = events_.schedule(task.due(), id, EventKind::work_done);
      return;
    }
    task.has_claim = true;
    task.rate = 0;
    task.ticket = events_.take_ticket();  // settle() gives it an event
    blames.enter(*task.work);
    if (!supplies_.empty()) supplies_.enter(id, now);
    shares.add(id, task.work->demands,
               task.alone > 0 ? 1 / task.alone : std::numeric_limits<double>::infinity());
  }

  [[gnu::noinline]] void tell_of(const Task& task) const {
    if (use_listener)
      for (const Demand& demand : task.work->demands)
        use_listener(demand.resource, demand.amount * demand.flows * task.done);
    if (!ledger.witness) return;
    const EventGraph* graph = task.launch ? task.launch->graph : nullptr;
    ledger.witness->on_task({task.work, task.owners,
                             graph ? &graph->label(graph->nodes()[task.node].work) : nullptr, task.tag,
                             task.started, now, task.done, task.spent(now).by_cause()});
  }

  void retire(TaskId id) {
    Task& task = tasks_[id];
    if (task.working) task.catch_up(now);
    if (task.has_claim) {
      shares.remove(id);
      if (!supplies_.empty()) supplies_.leave(id);
      blames.leave(*task.work);
    }
    if (is_observed) [[unlikely]]
      tell_of(task);
    ledger.end(task.owners, task.ledger_mark, task.started, now, task.spent(now));
    tasks_.give_back(id);
    budget_.on_task_end();
  }

  void finish(TaskId id, Driver& driver) {
    retire(id);
    const Task& task = tasks_[id];
    const Tag tag = task.tag;  // the slot may be reused from here on
    if (task.launch) finish_node(*task.launch, task.node, task.delays);
    if (tag != no_tag) driver.on_finish(tag);
  }

  void finish_node(Launch& launch, NodeId node, const CauseTimes& delays) {
    Record& record = launch.records[node];
    record.finish(now, delays);  // before the slot that holds `delays` is reused
    for (const NodeId next : launch.successors.of(node))
      if (--launch.waiting[next] == 0) start_node(launch, next, &record);
    if (--launch.unfinished == 0)
      std::erase_if(launches_, [&](const auto& held) { return held.get() == &launch; });
  }

  EventQueue events_;
  std::size_t sweep_at_ = least_sweep;
  ChangeBudget budget_;
  TaskSlots tasks_;
  SupplyWatch supplies_{shares, tasks_, events_};
  std::vector<std::unique_ptr<Launch>> launches_;
};

Simulator::Simulator(std::span<const Resource> resources, std::span<const Owner> owners)
    : run_(std::make_unique<Run>(owners)) {
  for (const Resource& resource : resources) add_resource(resource);
}

Simulator::~Simulator() = default;

ResourceId Simulator::add_resource(const Resource& resource) { return run_->add_resource(resource); }

std::size_t Simulator::resource_count() const { return run_->blames.resource_count(); }

void Simulator::set_capacity(ResourceId resource, double capacity) {
  run_->shares.set_capacity(resource, capacity);
}

void Simulator::launch(const EventGraph& graph) { run_->launch(graph); }

TaskId Simulator::start(const Work& work, std::span<const OwnerId> owners, Tag tag) {
  return run_->start(work, owners, tag);
}

double Simulator::progress(TaskId task) const { return run_->progress(task); }

void Simulator::cancel(TaskId task) { run_->cancel(task); }

void Simulator::set_timer(Seconds at, Tag tag) { run_->set_timer(at, tag); }

void Simulator::on_use(std::function<void(ResourceId, double)> listener) {
  run_->use_listener = std::move(listener);
  run_->is_observed = true;
}

void Simulator::watch(Witness& witness) {
  run_->ledger.witness = &witness;
  run_->is_observed = true;
}

void Simulator::run(Driver& driver) { run_->run(driver); }

void Simulator::run() {
  Driver passive;
  run(passive);
}

Seconds Simulator::now() const { return run_->now; }

CauseTimes Simulator::attribution() { return run_->ledger.totals(run_->now); }

const TimeSeries& Simulator::busy_owners() const { return run_->ledger.busy(); }

double Simulator::utilization(ResourceId resource) {
  run_->settle();
  return run_->shares.load(resource) / run_->shares.capacity(resource);
}

}  // namespace roofcast::engine
