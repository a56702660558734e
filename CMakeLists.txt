cmake_minimum_required(VERSION 3.20)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG" CACHE STRING "Flags of a release build")
project(secnvm VERSION 0.2.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

option(SECNVM_TESTS "Build the C++ tests" ON)

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(Warnings)
include(Sanitizers)
include(UnityByFolder)

find_package(OpenSSL 3 COMPONENTS Crypto)
if(NOT OpenSSL_FOUND)
  message(FATAL_ERROR "secnvm needs OpenSSL 3 with its headers. "
                      "Install libssl-dev (Debian, Ubuntu) or openssl-devel (Fedora).")
endif()

find_package(ZLIB)
find_package(LibLZMA)
find_path(ZSTD_INCLUDE_DIR zstd.h)
find_library(ZSTD_LIBRARY zstd)
if(NOT ZLIB_FOUND OR NOT LIBLZMA_FOUND OR NOT ZSTD_INCLUDE_DIR OR NOT ZSTD_LIBRARY)
  message(FATAL_ERROR "secnvm needs zlib, liblzma and zstd with their headers. "
                      "Install zlib1g-dev liblzma-dev libzstd-dev (Debian, Ubuntu) "
                      "or zlib-devel xz-devel libzstd-devel (Fedora).")
endif()
add_library(secnvm_compression INTERFACE)
target_include_directories(secnvm_compression SYSTEM INTERFACE ${ZSTD_INCLUDE_DIR})
target_link_libraries(secnvm_compression INTERFACE ZLIB::ZLIB LibLZMA::LibLZMA ${ZSTD_LIBRARY})

# An include names a part and not its layer, as in "kernel/unit.h".
set(grouped_layers base checking controller cpu)
list(TRANSFORM grouped_layers PREPEND ${PROJECT_SOURCE_DIR}/elements/)
set(include_roots ${PROJECT_SOURCE_DIR}/elements ${grouped_layers})

# Units and policies register themselves, so a new file is all that one needs. An object library
# keeps the linker from dropping files that nothing refers to.
file(GLOB_RECURSE model_sources CONFIGURE_DEPENDS elements/*.cc)
list(FILTER model_sources EXCLUDE REGEX "/elements/hosts/(sst/|python/|plugins.cc)")
add_library(secnvm_model OBJECT ${model_sources})
target_include_directories(secnvm_model PUBLIC ${include_roots})
target_link_libraries(secnvm_model PUBLIC OpenSSL::Crypto secnvm_compression)
# Otherwise position-independent code makes each call through a table, and inlines few.
target_compile_options(secnvm_model PRIVATE -fno-semantic-interposition)
# GCC copies and clears a block with string instructions, which take longer to start than memcpy()
# takes to finish.
option(SECNVM_GCC_TUNING "Use an option that only GCC knows, and so clang-tidy refuses" ON)
if(SECNVM_GCC_TUNING AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU"
   AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  target_compile_options(secnvm_model PRIVATE -mstringop-strategy=libcall)
endif()
target_link_options(secnvm_model INTERFACE $<$<PLATFORM_ID:Linux>:LINKER:-Bsymbolic-functions>)
# clang-tidy spends most of its time in the standard headers, once for each group of sources.
option(SECNVM_UNITY_BY_LAYER "Compile each layer as one, which is slow to build again" OFF)
if(SECNVM_UNITY_BY_LAYER)
  unity_by_folder(secnvm_model ${PROJECT_SOURCE_DIR}/elements)
else()
  unity_by_folder(secnvm_model ${include_roots})
endif()

include(SharedModel)
include(Catalog)
include(InstallModel)

# SKBUILD means that the Python package is being built, by pip or by the Makefile.
if(SKBUILD)
  add_subdirectory(elements/hosts/python)
endif()

add_subdirectory(elements/hosts/sst)
if(SKBUILD AND TARGET secnvm_sst)
  add_dependencies(secnvm_package secnvm_sst)
endif()

set(experiments champsim_export counter_overflows ddr4_traces pcm_traces)
foreach(experiment IN LISTS experiments)
  add_executable(${experiment} EXCLUDE_FROM_ALL experiments/${experiment}.cc)
  target_link_libraries(${experiment} PRIVATE secnvm::model)
endforeach()

if(SECNVM_TESTS)
  enable_testing()
  add_subdirectory(tests/cpp)
  add_dependencies(secnvm_tests ${experiments})  # The manual's test runs them.
endif()

include(Recorder)
