find_package(GTest)
if(NOT GTest_FOUND)
  message(FATAL_ERROR "The C++ tests need GoogleTest. "
                      "Install libgtest-dev (Debian, Ubuntu) or gtest-devel (Fedora).")
endif()

# The schemes and a channel's wiring are the package's. The header is written now and not by the
# build, since clang-tidy reads a tree that is only configured.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter)
set(script ${CMAKE_CURRENT_SOURCE_DIR}/support/shipped.py)
set(package ${PROJECT_SOURCE_DIR}/python/secnvm)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${script} ${package}/graph.py
                                       ${package}/configuration/schemes.py)
execute_process(COMMAND ${Python_EXECUTABLE} -B ${script} OUTPUT_VARIABLE shipped
                COMMAND_ERROR_IS_FATAL ANY)
file(CONFIGURE OUTPUT support/shipped.h CONTENT "@shipped@" @ONLY)

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *.cc)
add_executable(secnvm_tests ${test_sources})
target_include_directories(secnvm_tests PRIVATE . ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(secnvm_tests PRIVATE secnvm::model GTest::gtest_main)
# The time goes into the model, so optimising the tests would only slow the build.
target_compile_options(secnvm_tests PRIVATE -O0)
unity_by_folder(secnvm_tests ${CMAKE_CURRENT_SOURCE_DIR})
add_test(NAME secnvm_tests COMMAND secnvm_tests)

# The seeded faults are a project of their own. This is never built, but shows them to clang-tidy.
file(GLOB fault_sources CONFIGURE_DEPENDS ../faults/*.cc)
add_library(seeded_faults OBJECT EXCLUDE_FROM_ALL ${fault_sources})
target_link_libraries(seeded_faults PRIVATE secnvm::model)
set_target_properties(seeded_faults PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
