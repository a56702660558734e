// Offers every registered unit type to SST as secnvm.NAME, documented from its declarations.
#include <deque>
#include <sstream>

#include "hosts/plugins.h"
#include "hosts/sst/manual.h"
#include "hosts/sst/unit_component.h"

namespace secnvm {
namespace {

// SST keeps pointers to the text that it is given.
const char* kept(std::string text) {
  static std::deque<std::string> texts;
  return texts.emplace_back(std::move(text)).c_str();
}

std::string describe(const Parameter& parameter) {
  const auto* choice = dynamic_cast<const Choice*>(&parameter);
  std::string text = "(" + parameter.kind() + ": " + parameter.allowed() + ") " + parameter.help();
  if (choice == nullptr) return text;
  for (const auto& [name, help] : choice->options()) {
    text.append("\n             ").append(name).append(": ").append(help);
  }
  return text;
}

std::string describe(const PortSpec& port) {
  return port.links == PortSpec::Links::numbered ? port.help + " Numbered from 0, without gaps."
                                                 : port.help;
}

std::string describe(const StatisticSpec& statistic) {
  return statistic.is_derived()
             ? statistic.help + " For the whole machine, in sst.outcome_file only."
             : statistic.help;
}

class Builder final : public SST::Component::BaseBuilder {
 public:
  explicit Builder(const UnitType& type) : type_(type) {}

  SST::Component* create(SST::ComponentId_t id, SST::Params& params) override {
    return new UnitComponent(id, params, type_);
  }

 private:
  const UnitType& type_;
};

std::vector<void (*)()>& adapters() {
  static std::vector<void (*)()> offers;
  return offers;
}

void offer_all() {
  static bool offered = false;
  if (std::exchange(offered, true)) return;
  load_plugins_of_environment();
  for (const auto& [name, type] : unit_types()) {
    open_manual_at(type);
    SST::Component::addDerivedInfo<Manual>(library_name, name);
    SST::Component::addBuilder(library_name, name, "", new Builder(type));
  }
  for (const auto offer : adapters()) offer();
}

// SST calls it once the whole library has loaded, when every unit and policy has registered
// whatever the order of linking, and again after each further library.
class Loader final : public SST::ELI::LibraryLoader {
 public:
  void load() override { offer_all(); }
};

const bool registered = SST::ELI::LoadedLibraries::addLoader(library_name, "", "", new Loader);

template <class Base>
bool is_listed(const std::string& library, const std::string& name) {
  return SST::ELI::InfoDatabase::getLibrary<Base>(library)->getMap().count(name) > 0;
}

}  // namespace

void open_manual_at(const UnitType& type) {
  Manual::type = &type;
  Manual::parameters.clear();
  for (const Parameter* parameter : parameters_under_sst(type)) {
    Manual::parameters.push_back(
        {parameter->key().c_str(), kept(describe(*parameter)), parameter->default_text().c_str()});
  }
  Manual::ports.clear();
  for (const PortSpec& port : type.ports) {
    const bool numbered = port.links == PortSpec::Links::numbered;
    Manual::ports.push_back({kept(port.name + (numbered ? "%d" : "")), kept(describe(port)), {}});
  }
  Manual::statistics.clear();
  for (const Section* section : type.sections) {
    for (const secnvm::Statistic statistic : section->statistics()) {
      const StatisticSpec& spec = spec_of(statistic);
      Manual::statistics.push_back({spec.name.c_str(), kept(describe(spec)), spec.unit.c_str(), 1});
    }
  }
}

bool offer_when_loaded(void (*offer)()) {
  adapters().push_back(offer);
  return true;
}

}  // namespace secnvm

// For a topology file, through ctypes. SST's own answer to a missing element is a backtrace.
extern "C" bool secnvm_has_element(const char* library, const char* name) {
  using namespace secnvm;
  offer_all();
  std::ostringstream unheard;
  if (library != std::string(library_name))
    SST::Factory::getFactory()->hasLibrary(library, unheard);
  return is_listed<SST::Component>(library, name) || is_listed<SST::SubComponent>(library, name);
}
