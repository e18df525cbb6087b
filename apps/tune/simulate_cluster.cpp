#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "apps/tune/catalog.hpp"
#include "apps/tune/node_simulation.hpp"
#include "apps/tune/text.hpp"
#include "glinda/explain.hpp"
#include "partitioner/cluster/node_choice.hpp"

namespace glinda::tune {
namespace {

using cluster::NodeChoice;

/// One loop's choices of nodes, cheapest first, with the time and cost of all its calls.
class ClusterForecast {
 public:
  ClusterForecast(const db::Record& record, const ClusterDescription& description, const Workload& workload)
      : record_(record), kinds_(description.kinds), workload_(workload) {
    std::vector<cluster::NodeOffer> offers;
    offers.reserve(kinds_.size());
    for (const NodeKind& kind : kinds_) {
      offers.push_back({kind.count, kind.price_per_hour, [&](const CostProfile& share) {
                          const NodeSimulation node(record, share, kind.machine);
                          return node.seconds().at(node.best());
                        }});
    }
    const auto calls = static_cast<double>(workload.calls);
    std::optional<double> call_deadline = workload.deadline_seconds;
    if (call_deadline) *call_deadline /= calls;
    choices_ = cluster::price_choices(record.profile, offers, description.latency_seconds, call_deadline);
    for (NodeChoice& choice : choices_) {
      if (!cheapest_ && choice.seconds <= call_deadline.value_or(HUGE_VAL))
        cheapest_ = &choice - choices_.data();
      choice.seconds *= calls;
      choice.cost *= calls;
    }
  }

  nlohmann::json json() const {
    nlohmann::json all;
    for (const NodeChoice& choice : choices_) {
      nlohmann::json nodes;
      for (std::size_t kind = 0; kind < kinds_.size(); ++kind) nodes[kinds_[kind].name] = choice.counts[kind];
      all.push_back({{"nodes", nodes}, {"seconds", choice.seconds}, {"cost", choice.cost}});
    }
    return {{"label", loop_name(record_)},
            {"elements", record_.elements},
            {"calls", workload_.calls},
            {"deadline_seconds",
             workload_.deadline_seconds ? nlohmann::json(*workload_.deadline_seconds) : nullptr},
            {"cheapest", cheapest_ ? all[*cheapest_] : nullptr},
            {"choices", all},
            {"simulated", true}};
  }

  void print() const {
    constexpr std::size_t most_rows = 64;
    fmt::print("\n{}: {} elements, {} call{}\n", printable(loop_name(record_)), record_.elements,
               workload_.calls, workload_.calls == 1 ? "" : "s");
    std::vector<std::vector<std::string>> rows(1);
    for (const NodeKind& kind : kinds_) rows[0].push_back(kind.name);
    rows[0].insert(rows[0].end(), {"time", "cost"});
    const NodeChoice* fastest = nullptr;
    for (const NodeChoice& choice : choices_) {
      const bool is_faster = fastest == nullptr || choice.seconds < fastest->seconds;
      if (is_faster) fastest = &choice;
      if (!is_faster && choices_.size() > most_rows) continue;
      std::vector<std::string>& row = rows.emplace_back();
      for (const int count : choice.counts) row.push_back(std::to_string(count));
      row.insert(row.end(), {format_seconds(choice.seconds), format_cost(choice.cost)});
    }
    print_table(rows);
    if (const std::size_t hidden = choices_.size() + 1 - rows.size(); hidden > 0)
      fmt::print("... and {} more, each slower than a cheaper one, which --json lists\n", hidden);
    if (!workload_.deadline_seconds) return fmt::print("Cheapest: {}\n", sentence(choices_.front()));
    const std::string deadline = fmt::format("{:g} s", *workload_.deadline_seconds);
    if (cheapest_) return fmt::print("Cheapest within {}: {}\n", deadline, sentence(choices_[*cheapest_]));
    fmt::print("No choice ends within {}. Fastest: {}\n", deadline, sentence(*fastest));
  }

 private:
  static std::string format_cost(double cost) {
    return cost < 100 ? fmt::format("{:.4g}", cost) : fmt::format("{:.2f}", cost);
  }

  std::string sentence(const NodeChoice& choice) const {
    std::vector<std::string> nodes;
    for (std::size_t kind = 0; kind < kinds_.size(); ++kind) {
      if (choice.counts[kind] > 0)
        nodes.push_back(fmt::format("{} x {}", choice.counts[kind], printable(kinds_[kind].name)));
    }
    return fmt::format("{}, in {} for {}", fmt::join(nodes, " + "), format_seconds(choice.seconds),
                       format_cost(choice.cost));
  }

  const db::Record& record_;
  const std::vector<NodeKind>& kinds_;
  Workload workload_;
  std::vector<NodeChoice> choices_;
  std::optional<std::size_t> cheapest_;
};

}  // namespace

void simulate_cluster(const Common& common, const std::filesystem::path& file, const Workload& workload,
                      const std::optional<std::string>& label) {
  const ClusterDescription description = read_cluster(file);
  const std::vector<Entry> entries = read_catalog(common, label);
  nlohmann::json all = nlohmann::json::array();
  if (!common.json)
    fmt::print("Simulated, not measured{}\n", entries.empty() ? ": there are no records" : "");
  for (const Entry& entry : entries) {
    if (entry.record.profile.empty()) {
      if (!common.json) fmt::print("\n{}: no cost profile\n", printable(loop_name(entry.record)));
      continue;
    }
    const ClusterForecast forecast(entry.record, description, workload);
    common.json ? all.push_back(forecast.json()) : forecast.print();
  }
  if (common.json) print_json(all);
}

}  // namespace glinda::tune
