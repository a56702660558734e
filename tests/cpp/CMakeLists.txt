find_package(GTest)
if(NOT GTest_FOUND)
  message(FATAL_ERROR "The C++ tests need GoogleTest. "
                      "Install libgtest-dev (Debian, Ubuntu) or gtest-devel (Fedora).")
endif()

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *.cc)
add_executable(secnvm_tests ${test_sources})
target_include_directories(secnvm_tests PRIVATE .)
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
