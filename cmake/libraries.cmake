# The C SDK: surgsdk::surgsdk (shared) and surgsdk::static, and what `cmake --install` lays out.
include(GNUInstallDirs)
set(header ${PROJECT_SOURCE_DIR}/csrc/include/surgsdk.h)

function(surgsdk_library target kind name)
  if(MSVC AND kind STREQUAL "SHARED")
    # MSVC refuses to mix C runtimes. The static library takes the project's, but the DLL must hold its own.
    add_library(${target} ${kind})
    foreach(property SOURCES INCLUDE_DIRECTORIES COMPILE_DEFINITIONS COMPILE_OPTIONS)
      get_target_property(value surgsdk_runtime ${property})
      set_property(TARGET ${target} PROPERTY ${property} ${value})
    endforeach()
    set_property(TARGET ${target} PROPERTY MSVC_RUNTIME_LIBRARY MultiThreaded)
  else()
    add_library(${target} ${kind} $<TARGET_OBJECTS:surgsdk_runtime>)
  endif()
  add_library(surgsdk::${name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  target_include_directories(${target} INTERFACE
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/csrc/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  if(UNIX AND NOT (SURGSDK_WITHOUT_NDK AND kind STREQUAL "SHARED"))
    target_link_libraries(${target} PRIVATE m)
  endif()
endfunction()

surgsdk_library(surgsdk_static STATIC static)
if(MSVC) # where surgsdk.lib is the DLL's import library, and Debug has a C runtime of its own
  set_target_properties(surgsdk_static PROPERTIES DEBUG_POSTFIX d)
else()
  set_target_properties(surgsdk_static PROPERTIES OUTPUT_NAME surgsdk)
endif()

if(SKBUILD)
  # Cython extensions link the static library, so they need no search path at run time.
  install(TARGETS surgsdk_static DESTINATION surgsdk/lib)
  install(FILES ${header} bindings/cython/libsurgsdk.pxd DESTINATION surgsdk/include)
  return()
endif()

if(CMAKE_SYSTEM_PROCESSOR STREQUAL "wasm32")
  add_subdirectory(bindings/web)
endif()
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "wasm32" OR EMSCRIPTEN) # neither has shared libraries
  return()
endif()

surgsdk_library(surgsdk SHARED surgsdk)
file(STRINGS ${header} abi_line REGEX "^#define SURGSDK_ABI_VERSION ")
string(REGEX MATCH "[0-9]+" abi "${abi_line}")
set_target_properties(surgsdk PROPERTIES SOVERSION ${abi})

# The library lives in someone else's process: it must neither need a C++ runtime nor offer one.
if(MINGW)
  set_target_properties(surgsdk PROPERTIES PREFIX "")
  target_link_options(surgsdk PRIVATE -static)
elseif(APPLE)
  target_link_options(surgsdk PRIVATE -nostdlib++)
elseif(SURGSDK_WITHOUT_NDK)
  target_link_options(surgsdk PRIVATE LINKER:--version-script=${CMAKE_CURRENT_LIST_DIR}/exports.map)
elseif(UNIX)
  target_link_options(surgsdk PRIVATE
    -static-libstdc++ -static-libgcc LINKER:--version-script=${CMAKE_CURRENT_LIST_DIR}/exports.map)
endif()
if(ANDROID)
  target_link_options(surgsdk PRIVATE LINKER:-z,max-page-size=16384)
endif()
if(SURGSDK_WITHOUT_NDK)
  include(cmake/bionic.cmake)
endif()

install(TARGETS surgsdk surgsdk_static EXPORT surgsdk)
install(FILES ${header} TYPE INCLUDE)
install(FILES LICENSE surgsdk/models/cut.surgmodel surgsdk/models/incision.surgmodel
  DESTINATION ${CMAKE_INSTALL_DATADIR}/surgsdk OPTIONAL)

include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/surgsdk)
write_basic_package_version_file(surgsdk-config-version.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT surgsdk NAMESPACE surgsdk:: FILE surgsdk-targets.cmake DESTINATION ${package_folder})
install(FILES cmake/surgsdk-config.cmake ${PROJECT_BINARY_DIR}/surgsdk-config-version.cmake
  DESTINATION ${package_folder})

# Paths relative to the .pc file stay right under `cmake --install --prefix`, and when the SDK is moved.
file(RELATIVE_PATH pc_to_headers ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/surgsdk.pc.in surgsdk.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/surgsdk.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
