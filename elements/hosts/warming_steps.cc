#include "hosts/warming_steps.h"

#include <fstream>

#include "journal/record_file.h"
#include "kernel/text.h"
#include "kernel/unit_type.h"
#include "warming/comparison.h"
#include "warming/controller_walk.h"
#include "warming/front_end_pass.h"
#include "warming/overflow_distance.h"

namespace secnvm {
namespace {

using warming::Request;
using warming::Requests;

thread_local std::optional<warming::FrontEndPass> pass;
thread_local std::optional<warming::TraceSkim> skim;
thread_local std::optional<warming::ControllerWalk> walk;

uint64_t number(const Settings& arguments, const std::string& name) {
  return std::stoull(arguments.at(name));
}

// The keys of these units that can change a warm state.
std::set<std::string> warm_keys(std::initializer_list<const char*> types) {
  std::set<std::string> keys;
  for (const char* type : types) {
    for (const Section* section : unit_type(type).sections) {
      for (const Parameter* parameter : section->parameters()) {
        if (!is_timing_only(*parameter)) keys.insert(parameter->key());
      }
    }
  }
  return keys;
}

void append(const Requests& requests, const std::string& path) {
  std::ofstream file(path, std::ios::binary | std::ios::app);
  file.write(reinterpret_cast<const char*>(requests.data()),
             static_cast<std::streamsize>(requests.size() * sizeof(Request)));
  file.close();
  if (file) return;
  throw InputError("the warm state " + in_quotes(path) +
                   " cannot be written: " + std::strerror(errno));
}

Requests read_from(const std::string& path, uint64_t first, uint64_t count) {
  Requests requests(count);
  std::ifstream file(path, std::ios::binary);
  file.seekg(static_cast<std::streamoff>(first * sizeof(Request)));
  file.read(reinterpret_cast<char*>(requests.data()),
            static_cast<std::streamsize>(count * sizeof(Request)));
  if (!file) throw InputError("the warm state " + in_quotes(path) + " cannot be read");
  return requests;
}

// Those that are not 0.
Summary counts_in(const Statistics& statistics) {
  Summary counts;
  for (const auto& [name, value] : statistics.summary()) {
    const auto* count = std::get_if<uint64_t>(&value);
    if (count != nullptr && *count != 0) counts[name] = value;
  }
  return counts;
}

// Of a run of workload.warmup or trace.warmup operations.
Json compared(const Settings& settings, const std::string& folder) {
  warming::FrontEndPass own(settings, "");
  const uint64_t length =
      trace_files(settings).empty() ? workload_warmup(settings) : trace_warmup(settings);
  const AddressMap map(settings);
  std::vector<Requests> channels(map.channels());
  for (bool arrived = false; !arrived;) {
    arrived = own.advance(length);
    for (const Request request : own.requests()) {
      channels[map.channel_of(request.address())].push_back(request);
    }
  }
  std::string difference;
  uint64_t requests = 0;
  for (uint64_t channel = 0; channel < channels.size() && difference.empty(); ++channel) {
    difference =
        warming::compare_with_detail(for_channel(settings, channel), channels[channel], folder);
    requests += channels[channel].size();
  }
  return Json::Object{{"requests", requests}, {"difference", difference}};
}

Json step_of_pass(const std::string& step, const std::string& path, const Settings& settings) {
  if (step == "pass.open") pass.emplace(settings, path);
  if (step == "pass.advance") {
    const bool arrived = required(pass).advance(number(settings, "operations"));
    if (!path.empty()) append(required(pass).requests(), path);
    return Json::Object{{"arrived", arrived},
                        {"operations", required(pass).statistics()[operations_begun]}};
  }
  if (step == "pass.counts") return counts_in(required(pass).statistics());
  if (step == "pass.save") required(pass).save(path);
  if (step == "pass.close") pass.reset();
  return {};
}

Json step_of_walk(const std::string& step, const std::string& path, const Settings& settings) {
  if (step == "walk.open") walk.emplace(settings, path);
  if (step == "walk.take") {
    required(walk).take(read_from(path, number(settings, "first"), number(settings, "count")));
  }
  if (step == "walk.rest") {
    required(walk).come_to_rest();
    Summary counts = counts_in(required(walk).statistics());
    counts["pub_turnovers"] = required(walk).pub_turnovers();
    counts["pages_written"] = required(walk).pages_written();
    return counts;
  }
  if (step == "walk.save") required(walk).save(path);
  if (step == "walk.hand_over") {
    required(walk).hand_over(
        path, {number(settings, "core_groups"), number(settings, "to_empty_caches") != 0,
               number(settings, "keeps_plaintext") != 0});
  }
  if (step == "walk.close") walk.reset();
  return {};
}

}  // namespace

Json warming_step(const std::string& step, const std::string& path, const Settings& settings) {
  if (step == "keys") {
    return Json::Object{{"pass", warm_keys({"CoreGroup"})},
                        {"walk", warm_keys({"EncryptionEngine", "TreeUpdater", "MetadataCache",
                                            "PartialUpdateBuffer"})}};
  }
  if (step == "fills") return warming::FrontEndPass(settings, "").fills();
  if (step == "overflows") return warming::writes_between_overflows(settings).value_or(0);
  if (step == "compare") return compared(settings, path);
  if (step == "skim.open") skim.emplace(settings);
  if (step == "skim.reaches") {
    const std::optional<bool> reaches = required(skim).reaches(number(settings, "operations"));
    return reaches ? Json(*reaches) : Json();
  }
  if (step == "skim.close") skim.reset();
  return step.rfind("pass.", 0) == 0 ? step_of_pass(step, path, settings)
                                     : step_of_walk(step, path, settings);
}

}  // namespace secnvm
