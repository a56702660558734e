# secnvm_add_plugin(NAME SOURCE...) builds NAME.so, for `secnvm --plugin` and SECNVM_PLUGINS.
function(secnvm_add_plugin name)
  add_library(${name} MODULE ${ARGN} ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/plugin_stamp.cc)
  target_link_libraries(${name} PRIVATE secnvm::model)
  # As a flag of every source, a new digest rebuilds them all, however old the headers' dates are.
  get_target_property(digest secnvm::model SECNVM_HEADERS)
  target_compile_definitions(${name} PRIVATE SECNVM_HEADERS="${digest}")
  target_compile_options(${name} PRIVATE $<$<CONFIG:>:-O2>)
  # A plug-in shares the axes of the model that loads it, so it neither hides its copies of them nor
  # remembers where a model was.
  set_target_properties(${name} PROPERTIES PREFIX "" SUFFIX .so SKIP_BUILD_RPATH ON
                                           CXX_VISIBILITY_PRESET default)
endfunction()
