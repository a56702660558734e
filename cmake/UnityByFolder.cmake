# Most files are short, and most of a build would go into reading the same headers again. So the
# sources under each folder of the given roots are compiled as one, and their private names must
# differ. `registered` is the exception: each file gets its own.
option(SECNVM_UNITY "Compile each folder's sources as one" ON)

function(unity_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${SECNVM_UNITY} UNITY_BUILD_MODE GROUP
                                             UNITY_BUILD_UNIQUE_ID registered)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    foreach(root IN LISTS ARGN)
      file(RELATIVE_PATH path ${root} ${source})
      if(path MATCHES "^[a-z_]+")
        set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${CMAKE_MATCH_0})
      endif()
    endforeach()
  endforeach()
endfunction()
