cmake_minimum_required(VERSION 3.20)
project(secnvm_examples LANGUAGES CXX)

find_package(secnvm REQUIRED)
secnvm_add_plugin(mac_trial mac_trial.cc)
secnvm_add_plugin(keep_tree keep_tree.cc)
secnvm_add_plugin(stride stride.cc)
secnvm_add_plugin(append_log append_log.cc)
secnvm_add_plugin(static_forest static_forest.cc)
