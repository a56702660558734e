# libsecnvm.so, the element library that SST loads.

# What joins secnvm to SST's stock elements is slow to compile, so `make demo` leaves it out.
option(SECNVM_STOCK_ELEMENTS "Build the parts that need memHierarchy's and Ariel's headers" ON)

set(oldest_sst 15.1)
find_package(SST ${oldest_sst} QUIET)
if(NOT SST_FOUND)
  if(SST_VERSION)
    message(WARNING "SST ${SST_VERSION} (${SST_CONFIG}) is too old, so secnvm is built without "
                    "--engine sst. For that, install SST-core ${oldest_sst} or later, put its "
                    "sst-config first on the PATH, and build again.")
  elseif(EXISTS "${SST_includedir}/sst/core/sst_config.h")
    message(WARNING "The SST of ${SST_CONFIG} has no version number, as on SST's development "
                    "branch, so secnvm is built without --engine sst. For that, install a release "
                    "of SST-core, ${oldest_sst} or later.")
  elseif(SST_CONFIG)
    message(WARNING "${SST_CONFIG} does not lead to SST's headers, so secnvm is built without "
                    "--engine sst. For that, install SST-core ${oldest_sst} or later with them.")
  else()
    message(STATUS "No sst-config on the PATH: building the embedded host only")
  endif()
  return()
endif()
message(STATUS "Building the element library for SST ${SST_VERSION}")

set(adapter ending.cc library.cc outcome_report.cc python_module.cc unit_component.cc)
add_library(secnvm_sst MODULE ${adapter})
# SST's headers take far longer than our code, so they are read once for each group of sources.
set_target_properties(secnvm_sst PROPERTIES OUTPUT_NAME secnvm UNITY_BUILD ${SECNVM_UNITY}
                                            UNITY_BUILD_MODE GROUP UNITY_BUILD_UNIQUE_ID registered)
set_source_files_properties(${adapter} PROPERTIES UNITY_GROUP adapter)
target_link_libraries(secnvm_sst PRIVATE secnvm::model SST::Element ${CMAKE_DL_LIBS})
target_compile_definitions(
  secnvm_sst
  PRIVATE SECNVM_SST_MAJOR=${SST_VERSION_MAJOR}
          "SECNVM_VERSION_NUMBERS=${PROJECT_VERSION_MAJOR},${PROJECT_VERSION_MINOR},${PROJECT_VERSION_PATCH}")

include(StockElements)
if(SECNVM_STOCK_ELEMENTS AND SST_MEMHIERARCHY_INCLUDE_DIR)
  file(GLOB sources CONFIGURE_DEPENDS memhierarchy/*.cc stock_memory/*.cc)
  if(SST_ARIEL_SOURCE_DIR)
    file(GLOB ariel_sources CONFIGURE_DEPENDS ariel/*.cc)
    target_include_directories(secnvm_sst SYSTEM PRIVATE ${SST_ARIEL_SOURCE_DIR})
  endif()
  target_sources(secnvm_sst PRIVATE ${sources} ${ariel_sources})
  set_source_files_properties(${sources} ${ariel_sources} PROPERTIES UNITY_GROUP stock)
  target_include_directories(secnvm_sst SYSTEM PRIVATE ${SST_MEMHIERARCHY_INCLUDE_DIR})
endif()

if(SKBUILD)
  install(TARGETS secnvm_sst LIBRARY DESTINATION secnvm)
endif()
include(InstallForSST)
install_for_sst(secnvm_sst)
