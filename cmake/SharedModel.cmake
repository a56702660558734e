# secnvm::model, the one copy of the model that the hosts, the tools, the tests and plug-ins share.
include(CMakePackageConfigHelpers)

# A plug-in fits only the headers that it was built against.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/elements/*.h)
list(FILTER headers EXCLUDE REGEX "/elements/hosts/")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})
set(headers_digest ${PROJECT_VERSION})
foreach(header IN LISTS headers)
  file(SHA1 ${header} digest)
  string(SHA1 headers_digest ${headers_digest}${digest})
endforeach()

add_library(secnvm_shared SHARED ${PROJECT_SOURCE_DIR}/elements/hosts/plugins.cc)
add_library(secnvm::model ALIAS secnvm_shared)
target_link_libraries(secnvm_shared PRIVATE secnvm_model ${CMAKE_DL_LIBS}
                                    PUBLIC OpenSSL::Crypto secnvm_compression)
target_include_directories(secnvm_shared PUBLIC ${include_roots})
target_compile_definitions(secnvm_shared PRIVATE SECNVM_HEADERS="${headers_digest}")
# SST would take any lib*.so in its folder for an element library.
set_target_properties(secnvm_shared PROPERTIES OUTPUT_NAME secnvm_model PREFIX "" SUFFIX .so)

# What is installed lies beside the model, or in a folder below it.
if(APPLE)
  list(APPEND CMAKE_INSTALL_RPATH @loader_path @loader_path/..)
else()
  list(APPEND CMAKE_INSTALL_RPATH $ORIGIN $ORIGIN/..)
endif()

configure_file(${CMAKE_CURRENT_LIST_DIR}/secnvmConfig.cmake.in package/secnvmConfig.cmake @ONLY)
write_basic_package_version_file(package/secnvmConfigVersion.cmake COMPATIBILITY SameMinorVersion)
