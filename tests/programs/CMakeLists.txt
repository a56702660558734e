# What the tests of `secnvm record` run.
add_executable(known_counts EXCLUDE_FROM_ALL known_counts.c)
add_executable(every_store EXCLUDE_FROM_ALL every_store.c)
add_executable(append_log EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/experiments/append_log.c)
add_library(libpmem_counter MODULE EXCLUDE_FROM_ALL libpmem_counter.c)
set_target_properties(libpmem_counter PROPERTIES PREFIX "")

add_executable(print_persistent EXCLUDE_FROM_ALL print_persistent.cc)
target_link_libraries(print_persistent PRIVATE secnvm::model)

foreach(program known_counts every_store append_log libpmem_counter)
  remove_sanitizers(${program})
  target_include_directories(${program} PRIVATE ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(${program} PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
endforeach()

if(TARGET secnvm_tests)
  add_dependencies(secnvm_tests known_counts every_store append_log libpmem_counter print_persistent)
endif()
