# Runs during `cmake --install`, when the prefix is known at last. The environment variable
# SST_REGISTER names a program to use in place of SST's own; `true` registers nothing.
# With DESTDIR, the commands are only printed. If SST's own configuration is read-only, the entries
# go to ~/.sst/sstsimulator.conf, and sst-test-elements then needs `-p PREFIX/share/secnvm/tests`.
# After `make`, `cmake --install build --component sst --prefix DIR` installs what is already built.
function(register_with_sst register library_dir tests_dir)
  if(NOT "$ENV{SST_REGISTER}" STREQUAL "")
    set(register "$ENV{SST_REGISTER}")
  endif()
  get_filename_component(prefix "${CMAKE_INSTALL_PREFIX}/" ABSOLUTE)
  cmake_path(ABSOLUTE_PATH library_dir BASE_DIRECTORY "${prefix}")
  cmake_path(ABSOLUTE_PATH tests_dir BASE_DIRECTORY "${prefix}")

  register_entry("${register}" secnvm "secnvm_LIBDIR=${library_dir}")
  register_entry("${register}" SST_ELEMENT_TESTS "secnvm=${tests_dir}")
endfunction()

function(register_entry register group entry)
  if(NOT "$ENV{DESTDIR}" STREQUAL "")
    message(STATUS "Staged. Once the files are in place, run: sst-register ${group} ${entry}")
    return()
  endif()

  message(STATUS "Registering: ${group} ${entry}")
  set(command COMMAND "${register}" "${group}" "${entry}" RESULT_VARIABLE status ERROR_VARIABLE said)
  execute_process(${command})
  # Where SST's own file is read-only, sst-register turns to the user's, but does not create it.
  set(own_file "$ENV{HOME}/.sst/sstsimulator.conf")
  if(said MATCHES "must be editable" AND IS_DIRECTORY "$ENV{HOME}" AND NOT EXISTS "${own_file}")
    file(WRITE "${own_file}" "")
    execute_process(${command})
  endif()
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "secnvm is installed, but `${register} ${group} ${entry}` failed "
                        "(${status}). ${said}")
  endif()
endfunction()
