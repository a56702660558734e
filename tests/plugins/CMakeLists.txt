# A project of its own, which tests/python/test_plugins.py builds against the installed headers.
cmake_minimum_required(VERSION 3.20)
project(secnvm_test_plugins LANGUAGES CXX)

find_package(secnvm REQUIRED)
secnvm_add_plugin(probes probes.cc)
secnvm_add_plugin(faulty faulty.cc)
add_subdirectory(../../examples/plugins examples)
secnvm_add_plugin(logging_protocol logging_protocol.cc)

# AMNT's one file, under another name, needs nothing that a plug-in lacks.
file(READ ../../elements/policies/reach/amnt.cc amnt)
string(REPLACE "\"amnt" "\"outside" outside "${amnt}")
file(WRITE ${PROJECT_BINARY_DIR}/outside.cc "${outside}")
secnvm_add_plugin(outside ${PROJECT_BINARY_DIR}/outside.cc)
