# Only the header's own folder is added, so that cross compilers do not see the host's other headers.
find_file(DOCTEST_HEADER doctest/doctest.h REQUIRED NO_CMAKE_FIND_ROOT_PATH PATHS /usr/include)
configure_file(${DOCTEST_HEADER} include/doctest/doctest.h COPYONLY)

file(GLOB sources CONFIGURE_DEPENDS test_*.cpp)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "wasm32") # which has no threads, exceptions, signals or files
  set(sources test_tiers.cpp test_convolution.cpp test_network_reader.cpp)
  add_compile_options(-fno-exceptions -O1)
  add_compile_definitions(_WASI_EMULATED_SIGNAL
    DOCTEST_CONFIG_NO_EXCEPTIONS_BUT_WITH_ALL_ASSERTS DOCTEST_CONFIG_NO_MULTITHREADING DOCTEST_CONFIG_NO_POSIX_SIGNALS)
else()
  find_package(Threads REQUIRED)
  link_libraries(Threads::Threads)
endif()
add_executable(native_tests main.cpp ${sources})
target_include_directories(native_tests SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/include)
target_compile_definitions(native_tests PRIVATE SURGSDK_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(native_tests PRIVATE surgsdk_runtime)
add_test(NAME native_tests COMMAND native_tests)

# Random weights and windows must come out the same on every CPU, like the results.
if(NOT MSVC)
  target_compile_options(native_tests PRIVATE -ffp-contract=off)
endif()

find_path(SIMDE_DIR simde/x86/avx512/dpbusd.h)
if(SIMDE_DIR AND NOT CMAKE_CROSSCOMPILING AND NOT MSVC)
  file(GLOB emulated CONFIGURE_DEPENDS emulated_*.cpp)
  # SIMDe reads unaligned vectors through aligned types.
  set_source_files_properties(${emulated} PROPERTIES COMPILE_OPTIONS "-O1;-fwrapv;-Wno-psabi;-fno-sanitize=alignment")
  target_sources(native_tests PRIVATE ${emulated})
  target_include_directories(native_tests SYSTEM PRIVATE ${SIMDE_DIR})
  target_compile_definitions(native_tests PRIVATE SURGSDK_HAS_SIMDE)
endif()

if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  add_executable(allocation_tests main.cpp allocation.cpp)
  target_include_directories(allocation_tests SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/include)
  target_compile_definitions(allocation_tests PRIVATE SURGSDK_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(allocation_tests PRIVATE surgsdk_runtime)
  target_link_options(allocation_tests PRIVATE LINKER:--wrap=malloc,--wrap=calloc,--wrap=free)
  add_test(NAME allocation_tests COMMAND allocation_tests)
endif()
