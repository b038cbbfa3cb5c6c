#include "app/predictor/features.hpp"

#include <fmt/core.h>

#include <numeric>

#include "app/predictor/columns.hpp"
#include "core/error.hpp"
#include "core/signal/intensity.hpp"

namespace kaname::predictor {
namespace {

using ensemble::Site;
using results::Trace;
using Values = std::vector<double>;

constexpr int ground_count = ensemble::ground_measures.size();
constexpr double shortest_period = 0.08, longest_period = 5;

/// Of a building's period on its soil, at which the ground's spectrum is read.
constexpr std::array period_multiples{0.33, 0.8, 1.0, 1.25, 1.6, 2.2};
constexpr int building_traits = 4;

double period_at(int ordinate) {
  return shortest_period * std::pow(longest_period / shortest_period, ordinate / (ordinates - 1.0));
}

double safe_log(double value) { return std::log(std::max(value, 1e-30)); }

/// Of both horizontals together.
Values log_spectrum(const Trace& trace) {
  Values periods(ordinates), logs;
  for (int k = 0; k < ordinates; ++k) periods[k] = period_at(k);
  for (const signal::Response& one : signal::response_spectrum(trace.acceleration, trace.step, periods))
    logs.push_back(safe_log(std::hypot(one.along[0], one.along[1])));
  return logs;
}

double ordinate_at(const Values& spectrum, double period) {
  const double place = std::clamp(
      (ordinates - 1) * std::log(period / shortest_period) / std::log(longest_period / shortest_period), 0.0,
      ordinates - 1.001);
  return std::lerp(spectrum[static_cast<int>(place)], spectrum[static_cast<int>(place) + 1],
                   place - std::floor(place));
}

Values ground_logs(const Trace& trace) {
  const double pga = safe_log(signal::horizontal_peak(trace.acceleration));
  const double intensity =
      ensemble::log_of("jma_intensity", signal::jma_intensity(trace.acceleration, trace.step));
  return {pga, safe_log(signal::horizontal_peak(trace.velocity)), std::isfinite(intensity) ? intensity : pga};
}

/// From 5 to 95 % of the squared horizontal acceleration.
double significant_duration(const Trace& trace) {
  Values squares(trace.acceleration[0].size());
  for (std::size_t n = 0; n < squares.size(); ++n)
    squares[n] = std::pow(trace.acceleration[0][n], 2) + std::pow(trace.acceleration[1][n], 2);
  const Values sums = signal::integrate(squares, 1);
  return trace.step * static_cast<double>(1 + std::ranges::lower_bound(sums, 0.95 * sums.back()) -
                                          std::ranges::lower_bound(sums, 0.05 * sums.back()));
}

Values inputs_of(const ensemble::Shaking& shaking, double step) {
  Trace trace{.step = step};
  for (int c = 0; c < 3; ++c) {
    for (const Point& sample : shaking.acceleration) trace.acceleration[c].push_back(sample[c]);
    trace.velocity[c] = signal::integrate(trace.acceleration[c], step);
  }
  Values inputs = log_spectrum(trace);
  inputs.insert(inputs.end(), {safe_log(signal::horizontal_peak(trace.acceleration)),
                               safe_log(signal::horizontal_peak(trace.velocity)),
                               std::log(significant_duration(trace)), std::log(shaking.vs_factor)});
  const auto product = [&](int i, int j) {
    return std::inner_product(trace.velocity[i].begin(), trace.velocity[i].end(), trace.velocity[j].begin(),
                              1e-100);
  };
  const double level = product(0, 0) + product(1, 1);
  inputs.insert(inputs.end(), {product(0, 0) / level, 0.5 + product(0, 1) / level,
                               product(2, 2) / (level + product(2, 2))});
  return inputs;
}

/// The columns and the sticks of one member. Each function appends a block's own features and its outputs.
class Estimator {
 public:
  Estimator(const Site& site, const ensemble::Shaking& shaking)
      : values(inputs_of(shaking, site.step)), site_(site) {
    std::vector<Depth> depths(site.columns.size());
    for (int column = 0; column < depths.size(); ++column) depths[column].column = column;
    for (const ensemble::SiteReceiver& receiver : site.receivers) {
      const ensemble::Sounding& near = site.sounding_near(receiver.at[0], receiver.at[1]);
      depths.push_back({near.column, std::max(near.top[2] - receiver.at[2], 0.0)});
    }
    traces_ = shake_columns(site, shaking, depths);
    for (std::size_t column = 0; column < site.columns.size(); ++column) {
      spectra_.push_back(log_spectrum(traces_[column]));
      tops_.push_back(ground_logs(traces_[column]));
    }
  }

  void add_receiver(const ensemble::SiteReceiver& receiver, std::size_t number) {
    const int column = site_.sounding_near(receiver.at[0], receiver.at[1]).column;
    Values own = ground_logs(traces_[site_.columns.size() + number]), other = tops_[column];
    if (receiver.building >= 0) {
      const ensemble::SiteBuilding& building = site_.buildings[receiver.building];
      own = ground_logs(
          shake_stick(site_, building.stick, building.angle, traces_[column], {receiver.floor}).floors[0]);
      other = ground_logs(
          shake_stick(site_, on_soil(building), building.angle, traces_[column], {receiver.floor}).floors[0]);
    }
    add_differences(own, input_peaks());
    add_differences(other, own);
    values.insert(values.end(),
                  {receiver.building >= 0 ? 1.0 : 0.0, receiver.at[0], receiver.at[1], receiver.at[2]});
    values.insert(values.end(), own.begin(), own.end());
  }

  void add_building(const ensemble::SiteBuilding& building) {
    const int column = site_.sounding_near(building.at[0], building.at[1]).column;
    const auto logs_of = [&](const terms::Stick& stick) {
      const Swaying swaying = shake_stick(site_, stick, building.angle, traces_[column]);
      Values logs(ensemble::measures_of(site_, ensemble::at_buildings).size());
      for (std::size_t m = 0; m < logs.size(); ++m) logs[m] = safe_log(swaying.measures[m]);
      return logs;
    };
    const Values own = logs_of(building.stick);
    const double fixed = terms::Modes(building.stick).period, period = period_on_soil(building);
    const terms::Storey& first = building.stick.storeys[0];
    values.insert(values.end(), own.begin(), own.end());
    add_differences(logs_of(on_soil(building)), own);
    add_differences(tops_[column], input_peaks());
    for (const double multiple : period_multiples)
      values.push_back(ordinate_at(spectra_[column], multiple * period) -
                       ordinate_at(spectra_[column], fixed));
    const double ductility = own[0] - std::log(first.yield_force / (first.stiffness * first.height));
    values.insert(values.end(), {std::log(fixed), std::log(period / fixed), std::log(building.stick.height()),
                                 std::max(ductility, -3.0)});
    values.insert(values.end(), own.begin(), own.end());
  }

  /// Its outputs are those of each column.
  void add_surface() {
    const std::size_t middle = site_.columns.size() / 2;
    add_differences(tops_[middle], input_peaks());
    add_differences(spectra_[middle], Values(values));
    for (const Values& top : tops_) values.insert(values.end(), top.begin(), top.end());
  }

  Values values;

 private:
  Values input_peaks() const {
    return {values[pga_input], values[pgv_input], (values[pga_input] + values[pgv_input]) / 2};
  }

  void add_differences(const Values& these, const Values& those) {
    for (std::size_t k = 0; k < these.size(); ++k) values.push_back(these[k] - those[k]);
  }

  double period_on_soil(const ensemble::SiteBuilding& building) const {
    return std::hypot(terms::Modes(building.stick).period,
                      building.soil_period / std::exp(values[factor_input]));
  }

  /// As if its storeys had the soil's flexibility too.
  terms::Stick on_soil(const ensemble::SiteBuilding& building) const {
    terms::Stick stick = building.stick;
    const double share = std::pow(terms::Modes(stick).period / period_on_soil(building), 2);
    for (terms::Storey& storey : stick.storeys) storey.stiffness *= share;
    stick.damping += 0.1 * (1 - share);
    if (stick.hardening > 0) stick.hardening = 1 / (share / stick.hardening + 1 - share);
    return stick;
  }

  const Site& site_;
  std::vector<Trace> traces_;           ///< Of the columns' tops, and then of the receivers.
  std::vector<Values> spectra_, tops_;  ///< Of the columns' tops: their spectra and their measures.
};

}  // namespace

std::string input_name(int input) {
  constexpr std::array names{"PGA",
                             "PGV",
                             "the duration",
                             "vs_factor",
                             "the share along x",
                             "the share along the diagonal",
                             "the upright share"};
  return input < ordinates ? fmt::format("the spectrum at {:.2g} s", period_at(input))
                           : names.at(input - ordinates);
}

int feature_count(const Site& site, int part) {
  const auto measures = static_cast<int>(ensemble::measures_of(site, part).size());
  const std::array own{
      2 * ground_count + 4,
      2 * measures + ground_count + static_cast<int>(period_multiples.size()) + building_traits,
      ground_count + ordinates};
  return own.at(part) + int{input_count};
}

Values estimate(const Site& site, const ensemble::Shaking& shaking, const std::string& member) {
  if (std::ranges::none_of(shaking.acceleration, [](const Point& a) { return a[0] != 0 || a[1] != 0; }))
    throw InputError(
        "member '{}' has no horizontal motion, which a predictor starts from. Give it one, or leave it out.",
        member);
  try {
    Estimator estimator(site, shaking);
    for (std::size_t k = 0; k < site.receivers.size(); ++k) estimator.add_receiver(site.receivers[k], k);
    for (const ensemble::SiteBuilding& building : site.buildings) estimator.add_building(building);
    estimator.add_surface();
    return estimator.values;
  } catch (const SolutionError& error) {
    throw SolutionError("member '{}': {}", member, error.what());
  }
}

Problems problems_of(const Site& site, const ensemble::Surface& surface,
                     const std::vector<Values>& estimates) {
  using Vector = Eigen::Map<const Eigen::VectorXd>;
  std::vector<int> node_rows;
  for (const Point& node : surface.nodes) {
    const int column = site.sounding_near(node[0], node[1]).column;
    for (int m = 0; m < ground_count; ++m) node_rows.push_back(ground_count * column + m);
  }
  Problems problems{{{std::ssize(site.receivers)}, {std::ssize(site.buildings)}, {1}}};
  std::size_t first = input_count;
  for (int part = 0; part < ensemble::part_count; ++part) {
    auto& [blocks, features, column] = problems[part];
    const bool is_surface = part == ensemble::at_surface;
    const Eigen::Index own = feature_count(site, part) - input_count;
    const Eigen::Index outputs =
        std::ssize(ensemble::measures_of(site, part)) * (is_surface ? std::ssize(site.columns) : 1);
    features.resize(input_count + own, blocks * std::ssize(estimates));
    column.resize(outputs, features.cols());
    for (Eigen::Index k = 0; k < features.cols(); ++k) {
      const double *member = estimates[k / blocks].data(),
                   *block = member + first + k % blocks * (own + outputs);
      features.col(k) << Vector(member, input_count), Vector(block, own);
      column.col(k) = Vector(block + own, outputs);
    }
    if (is_surface) column = Matrix(column(node_rows, Eigen::all));
    first += blocks * (own + outputs);
  }
  return problems;
}

}  // namespace kaname::predictor
