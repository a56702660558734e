# catalog.json, the model's declarations for Python: in the package, and in sst's own interpreter.
set(SECNVM_CATALOG ${PROJECT_BINARY_DIR}/catalog.json)

add_executable(secnvm_catalog ${PROJECT_SOURCE_DIR}/elements/hosts/python/catalog.cc)
set_target_properties(secnvm_catalog PROPERTIES OUTPUT_NAME secnvm-catalog)
target_link_libraries(secnvm_catalog PRIVATE secnvm::model)
target_compile_definitions(secnvm_catalog PRIVATE SECNVM_VERSION="${PROJECT_VERSION}")
add_custom_command(OUTPUT ${SECNVM_CATALOG} COMMAND secnvm_catalog ${SECNVM_CATALOG}
                   DEPENDS secnvm_catalog secnvm_shared VERBATIM)
add_custom_target(secnvm_catalog_json ALL DEPENDS ${SECNVM_CATALOG})
