# Empty stand-ins for Android's libc.so and libm.so, to link against without the NDK. They lend only their names:
# the headset supplies the functions. Add one only if Android 10 has it, with the types that GNU's headers give it.
set(libc calloc malloc free memchr memcmp memcpy memmove memset strlen
  fopen fclose ferror fgetc fread fseek ftell getauxval)
foreach(name acos asin asinh atan atan2 atanh cbrt cos cosh erf erfc exp exp2 expm1 fmod hypot
    log log10 log1p log2 pow sin sincos sinh tan tanh)
  list(APPEND libm ${name} ${name}f)
endforeach()

set(folder ${PROJECT_BINARY_DIR}/bionic)
file(CONFIGURE OUTPUT ${folder}/versions.map CONTENT "LIBC { global: *; };\n")
foreach(library c m)
  list(TRANSFORM lib${library} REPLACE ".+" "void \\0(void) {}\n" OUTPUT_VARIABLE definitions)
  string(JOIN "" source ${definitions})
  file(CONFIGURE OUTPUT ${folder}/${library}.c CONTENT "${source}")
  add_library(bionic_${library} SHARED ${folder}/${library}.c)
  set_target_properties(bionic_${library} PROPERTIES OUTPUT_NAME ${library} LIBRARY_OUTPUT_DIRECTORY ${folder})
  target_compile_options(bionic_${library} PRIVATE -fno-builtin -w)
  target_link_options(bionic_${library} PRIVATE LINKER:--version-script=${folder}/versions.map)
  add_dependencies(surgsdk bionic_${library})
  target_link_libraries(surgsdk PRIVATE $<TARGET_FILE:bionic_${library}>)
endforeach()

target_link_options(surgsdk PRIVATE LINKER:--no-undefined LINKER:-z,now)
# An APK holds no symbolic links, so the name has no version.
set_property(TARGET surgsdk PROPERTY SOVERSION)
set_property(TARGET surgsdk PROPERTY SKIP_BUILD_RPATH ON)
