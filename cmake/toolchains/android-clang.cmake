# Android arm64 without the NDK: Clang and lld, over the headers of Debian's g++-aarch64-linux-gnu. The runtime uses
# only what those and Android's agree on, and cmake/bionic.cmake lets it import nothing else.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(ANDROID TRUE)
set(SURGSDK_WITHOUT_NDK TRUE)
set(CMAKE_C_COMPILER clang-19)
set(CMAKE_CXX_COMPILER clang++-19)
set(CMAKE_STRIP aarch64-linux-gnu-strip)
set(CMAKE_C_COMPILER_TARGET aarch64-linux-android29)
set(CMAKE_CXX_COMPILER_TARGET aarch64-linux-android29)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)

execute_process(COMMAND aarch64-linux-gnu-g++ -E -v -xc++ /dev/null
  OUTPUT_QUIET ERROR_VARIABLE search COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCH "<\\.\\.\\.>[^\n]*(.*)\nEnd of search" search "${search}")
string(REGEX MATCHALL "/[^\n]+" folders "${CMAKE_MATCH_1}")
list(FILTER folders EXCLUDE REGEX "/[0-9]+/include(-fixed)?$") # GCC's own intrinsics
list(JOIN folders " -idirafter " folders)
# Outline atomics would call into a compiler library, which only the NDK has for Android.
set(CMAKE_CXX_FLAGS_INIT "-mno-outline-atomics -nostdlibinc -idirafter ${folders}")
set(CMAKE_SHARED_LINKER_FLAGS_INIT "-fuse-ld=lld -nostdlib")
