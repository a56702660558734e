# The model, its catalog and what a plug-in is built against go into one folder, which can be moved:
# the Python package's, or lib/secnvm.
#   secnvm_model.so   the one copy of the model, for both hosts, the tools and plug-ins
#   libsecnvm.so      the element library, if SST was found
#   _native.*.so      the Python module, in the package only
#   catalog.json      the model's declarations
#   libexec/          the program that extends those for plug-ins, and the recorder
#   include/, cmake/  the headers, and the package for find_package(secnvm)
include(GNUInstallDirs)

function(install_model folder)
  install(TARGETS secnvm_shared LIBRARY DESTINATION ${folder} ${ARGN})
  install(TARGETS secnvm_catalog RUNTIME DESTINATION ${folder}/libexec ${ARGN})
  install(FILES ${SECNVM_CATALOG} DESTINATION ${folder} ${ARGN})
  list(TRANSFORM grouped_layers APPEND / OUTPUT_VARIABLE parts)
  install(DIRECTORY ${parts} ${PROJECT_SOURCE_DIR}/elements/policies
          DESTINATION ${folder}/include ${ARGN} FILES_MATCHING PATTERN *.h)
  install(FILES ${PROJECT_BINARY_DIR}/package/secnvmConfig.cmake
                ${PROJECT_BINARY_DIR}/package/secnvmConfigVersion.cmake
                ${PROJECT_SOURCE_DIR}/cmake/AddPlugin.cmake
                ${PROJECT_SOURCE_DIR}/cmake/plugin_stamp.cc
          DESTINATION ${folder}/cmake ${ARGN})
endfunction()

# A build of the Python package fills lib/secnvm only if asked for `--component sst`.
set(SECNVM_LIBRARY_DIR ${CMAKE_INSTALL_LIBDIR}/secnvm)
set(SECNVM_SST_COMPONENT COMPONENT sst)
if(SKBUILD)
  list(APPEND SECNVM_SST_COMPONENT EXCLUDE_FROM_ALL)
  install_model(secnvm)
endif()
install_model(${SECNVM_LIBRARY_DIR} ${SECNVM_SST_COMPONENT})
