#include "app/ensemble/ensemble.hpp"

#include <fmt/format.h>

#include <set>

#include "app/ensemble/dealing.hpp"
#include "app/ensemble/enrolment.hpp"
#include "app/ensemble/tables.hpp"
#include "io/results/json.hpp"
#include "io/results/progress.hpp"
#include "io/run/run.hpp"
#include "io/text/words.hpp"
#include "parallel/group.hpp"
#include "parallel/profile.hpp"

namespace kaname::ensemble {
namespace {

using Failures = std::map<std::string, std::string>;

std::optional<Error> run_member(const parallel::Communicator& group, const cases::CaseText& written,
                                const Request& request, const Member& member) {
  const run::Options options{
      .folder = run_folder(request.folder, member.name),
      .resume = true,
      .overwrite = true,
      .stop = [&](double step, double checkpoint) { return request.stop(group, step, checkpoint); },
      .has_report = false};
  try {
    const std::optional<results::Summary> summary = run::run(group, written, member.overrides, options);
    if (summary && summary->failure) return SolutionError("{}", *summary->failure);
    if (summary) run::check_finished(*summary, options.folder);
    return std::nullopt;
  } catch (const Error& error) {
    return error;
  }
}

/// Each group takes the next member when it is free. The root gets the failures.
Failures deal(const parallel::Communicator& comm, const cases::CaseText& written, const Request& request,
              const std::vector<Member>& waiting, int groups) {
  const auto count = static_cast<int>(waiting.size());
  Tickets begun(request.folder / ".dealing", "begun-"), ended(request.folder / ".dealing", "ended-");
  const auto clear = [&] {
    comm.on_root([&] {
      begun.clear();
      ended.clear();
    });
  };
  clear();
  const parallel::Group own(comm, static_cast<int>(std::int64_t{comm.rank()} * groups / comm.size()));
  const parallel::Communicator group = own.comm();
  const double start = parallel::now();
  parallel::PerRank<char> mail;
  const auto take_turns = [&] {
    // Like a run's first step, a group's first member always begins.
    for (double least_step = 0; !request.stop(group, least_step, 0); least_step = 1e-9) {
      int next = 0;
      group.on_root([&] { next = begun.take(); });
      group.broadcast(next);
      if (next >= count) return;
      const double began = parallel::now();
      const std::optional<Error> error = run_member(group, written, request, waiting[next]);
      if (error && error->status() == ExitStatus::stopped) return;
      group.on_root([&] {
        const int done = ended.take() + 1;
        const double now = parallel::now();
        request.tell_alone(fmt::format(
            "member {} of {}: {} {} after {}{}\n", done, count, text::excerpt(waiting[next].name),
            error ? "failed" : "finished", results::duration_text(now - began),
            done < count
                ? fmt::format(", about {} left",
                              results::duration_text((now - start) * (count - done) / std::max(done, groups)))
                : ""));
        if (error)
          std::ranges::copy(waiting[next].name + '\0' + error->what() + '\0', std::back_inserter(mail[0]));
      });
    }
  };
  std::optional<Error> trouble;
  try {
    take_turns();
  } catch (const Error& error) {
    trouble = error;
  }
  comm.agree([&] {
    if (trouble) throw Error(*trouble);
  });
  clear();
  Failures failures;
  for (const auto& [rank, bytes] : comm.exchange(mail)) {
    const std::vector<std::string_view> texts = text::words({bytes.data(), bytes.size()}, {"\0", 1});
    for (std::size_t k = 0; k + 1 < texts.size(); k += 2) failures.emplace(texts[k], texts[k + 1]);
  }
  return failures;
}

/// Warnings that differ only in their numbers and files are told once, for a strong member on soft soil.
class CommonWarnings {
 public:
  void add(const std::string& member, const std::filesystem::path& run, double severity) {
    for (const std::string warning :
         results::read_summary(run / results::summary_file).value("warnings", results::Json::array())) {
      if (warning.starts_with("--set")) continue;
      std::string words;
      for (const std::string_view word : text::words(warning)) {
        if (word.find_first_of("0123456789/") == std::string_view::npos && words.size() < 40) words += word;
      }
      Kind& kind = kinds_[words];
      if (kind.count++ == 0 || severity > kind.severity)
        kind = {kind.count, severity, fmt::format("{}: {}", member, warning)};
    }
  }

  void list(std::vector<std::string>& warnings) const {
    for (const auto& [words, kind] : kinds_)
      warnings.push_back(fmt::format("in {} of the members, such as {}", kind.count, kind.example));
  }

 private:
  struct Kind {
    int count = 0;
    double severity = 0;
    std::string example;
  };

  std::map<std::string, Kind> kinds_;
};

Gathering gather(const std::filesystem::path& folder, const Enrolment& enrolment, const Failures& failures) {
  Gathering all{.site = enrolment.site};
  CommonWarnings common;
  std::set<std::string_view> asked;
  for (const Member& member : enrolment.waiting) asked.insert(member.name);
  for (const auto& [name, earthquake, signature] : enrolment.enrolled) {
    Reported& member = all.members.emplace_back(Reported{name, asked.contains(name) ? "waiting" : "left out",
                                                         "", signature.pga, signature.vs_factor});
    const std::filesystem::path run = run_folder(folder, name);
    if (failures.contains(name)) {
      member.status = "failed";
      member.message = failures.at(name);
    } else if (has_finished(run)) {
      member.status = "finished";
      member.outcome = read_outcome(all.site, run, all.surface);
      common.add(name, run, signature.pga / std::pow(signature.vs_factor, 4));
    }
  }
  if (const auto missing =
          std::ranges::count_if(all.members, [](const Reported& one) { return !one.outcome; })) {
    all.warnings.push_back(
        fmt::format("the statistics lack {} of {} members. Those that fail or stop are often the strongest, "
                    "so they may be too low.",
                    missing, all.members.size()));
  }
  common.list(all.warnings);
  return all;
}

void check_all_finished(const Gathering& all, const Failures& failures, const std::filesystem::path& folder) {
  if (const auto waiting = std::ranges::count(all.members, "waiting", &Reported::status)) {
    throw ErrorOf<ExitStatus::stopped>(
        "stopped with {} members to go. Go on with --resume. The results so far are in {}", waiting,
        folder.string());
  }
  if (failures.empty()) return;
  std::vector<std::string> names;
  for (const auto& [name, message] : failures) names.push_back(name);
  throw SolutionError(
      "{} of {} members failed: {}. In the first, {} The others' results are in {}, and status.csv has the "
      "causes.",
      names.size(), all.members.size(), text::shortened(names, 20, ", "), failures.begin()->second,
      folder.string());
}

}  // namespace

void run_ensemble(const parallel::Communicator& comm, const cases::CaseText& written,
                  const Request& request) {
  if (request.group > comm.size())
    throw InputError("--group is {}, but there are only {} ranks. Lower it, or start more.", request.group,
                     comm.size());
  const Enrolment enrolment(comm, written, request);
  request.warn(enrolment.warnings);
  std::array sizes{enrolment.site.bytes, enrolment.site.unknowns};
  comm.broadcast(sizes);
  const auto count = static_cast<int>(enrolment.waiting.size());
  const int groups =
      comm.size() / (request.group > 0 ? request.group : group_size(comm, sizes[0], sizes[1], count));
  request.tell(fmt::format("{}\n{} unknowns, {} of {} members to run, {} at a time\n", enrolment.site.title,
                           sizes[1], count, enrolment.enrolled.size(), groups));
  const Failures failures = deal(comm, written, request, enrolment.waiting, groups);
  comm.on_root([&] {
    const Gathering all = gather(request.folder, enrolment, failures);
    write_gathering(request.folder, all);
    request.warn(all.warnings);
    check_all_finished(all, failures, request.folder);
  });
}

}  // namespace kaname::ensemble
