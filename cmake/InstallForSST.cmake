# install_for_sst(TARGET...) installs the element libraries as SST's users expect, for use with no
# virtual environment: beside the Python files that `import sst.secnvm` needs, with a test suite,
# and registered.

function(install_for_sst)
  set(library_dir ${SECNVM_LIBRARY_DIR})
  set(tests_dir ${CMAKE_INSTALL_DATADIR}/secnvm/tests)
  set(component ${SECNVM_SST_COMPONENT})

  install(TARGETS ${ARGN} LIBRARY DESTINATION ${library_dir} ${component})
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/python/secnvm/ DESTINATION ${library_dir} ${component}
          FILES_MATCHING PATTERN *.py REGEX "/secnvm/(.*__pycache__|cmake|include|libexec)$" EXCLUDE)
  install(FILES ${PROJECT_SOURCE_DIR}/include/secnvm_persist.h
          DESTINATION ${CMAKE_INSTALL_INCLUDEDIR} ${component})
  install(FILES ${PROJECT_SOURCE_DIR}/tests/sst/installed/testsuite_default_secnvm.py
          DESTINATION ${tests_dir} ${component})

  cmake_path(REPLACE_FILENAME SST_CONFIG sst-register OUTPUT_VARIABLE register)
  install(CODE "include([[${CMAKE_CURRENT_FUNCTION_LIST_DIR}/RegisterWithSST.cmake]])
                register_with_sst([[${register}]] [[${library_dir}]] [[${tests_dir}]])"
          ${component})
endfunction()
