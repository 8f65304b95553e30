# surgsdk.wasm exports the header's functions, and imports nothing. So it cannot open a file.
file(STRINGS ${header} declarations REGEX "^SURGSDK_API ")
string(REGEX MATCHALL "surgsdk_[a-z_0-9]+\\(" exports "${declarations}")
list(TRANSFORM exports REPLACE "\\(" "")
list(REMOVE_ITEM exports surgsdk_model_load_file)
list(APPEND exports malloc free)
list(TRANSFORM exports PREPEND -Wl,--export=)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})

# A page waits for each byte, so the code that only reads a model or passes on a call is made small.
file(GLOB cold ${PROJECT_SOURCE_DIR}/csrc/api/*.cpp ${PROJECT_SOURCE_DIR}/csrc/model/*.cpp)
set_source_files_properties(${cold} TARGET_DIRECTORY surgsdk_runtime PROPERTIES COMPILE_OPTIONS -Os)

add_executable(surgsdk_web $<TARGET_OBJECTS:surgsdk_runtime>)
set_target_properties(surgsdk_web PROPERTIES OUTPUT_NAME surgsdk.wasm LINKER_LANGUAGE C)
target_link_options(surgsdk_web PRIVATE -mexec-model=reactor -s ${exports}
  -Wl,-z,stack-size=262144 -Wl,--max-memory=2147483648) # so that no address is negative in JavaScript
