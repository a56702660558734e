# A project of its own, which experiments/seeded_faults.py builds against the installed headers.
cmake_minimum_required(VERSION 3.20)
project(secnvm_seeded_faults LANGUAGES CXX)

find_package(secnvm REQUIRED)
secnvm_add_plugin(faults commits.cc counters.cc cryptography.cc persistence.cc pub_rules.cc
                  recovery.cc recovery_aids.cc trees.cc)
# Parsing the headers is most of the build, so it is done once.
set_target_properties(faults PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
