# cmake -S examples/godot -B build/godot -DCMAKE_PREFIX_PATH=SDK, then build it. It writes a project to project/.
cmake_minimum_required(VERSION 3.21)
project(surgsdk_godot C)
find_package(surgsdk CONFIG REQUIRED)
find_program(GODOT NAMES godot godot4 REQUIRED)

execute_process(COMMAND ${GODOT} --headless --dump-gdextension-interface
  WORKING_DIRECTORY ${PROJECT_BINARY_DIR} OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)

set(project ${PROJECT_BINARY_DIR}/project)
add_library(surgsdk_godot MODULE godot.c surg_stream.c)
set_target_properties(surgsdk_godot PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY $<1:${project}>)
target_include_directories(surgsdk_godot PRIVATE ${PROJECT_BINARY_DIR})
target_link_libraries(surgsdk_godot PRIVATE surgsdk::static)

file(COPY project/ ${surgsdk_DIR}/../../../share/surgsdk/cut.surgmodel DESTINATION ${project})
# The editor writes this list when it first opens the project. With it, the project also runs before that.
file(WRITE ${project}/.godot/extension_list.cfg "res://surgsdk.gdextension\n")
