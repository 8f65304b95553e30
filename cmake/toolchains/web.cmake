# WebAssembly with SIMD, by Zig's Clang, which `pip install ziglang` provides. WASI lends only its C library.
find_program(ZIG python-zig REQUIRED)
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR wasm32)
set(CMAKE_C_COMPILER ${ZIG} cc -target wasm32-wasi)
set(CMAKE_CXX_COMPILER ${ZIG} c++ -target wasm32-wasi)
# If CMake's probes linked, Zig would first spend a minute building a C++ runtime that is never used.
set(CMAKE_CXX_COMPILER_ID_FLAGS_ALWAYS -c)
set(CMAKE_C_COMPILER_ID_FLAGS_ALWAYS -c)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
set(CMAKE_CXX_FLAGS_INIT "-msimd128 -include cfloat") # see macos-arm64.cmake for cfloat
set(CMAKE_CXX_ARCHIVE_CREATE "\"${ZIG}\" ar qcs <TARGET> <OBJECTS>")
set(CMAKE_CXX_ARCHIVE_FINISH "")
set(CMAKE_STRIP true)
set(CMAKE_POSITION_INDEPENDENT_CODE OFF)
