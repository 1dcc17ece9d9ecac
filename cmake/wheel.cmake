# What goes into a wheel beside the package's sources: the extension, the command in bin/, and in
# lib/ the library and all that those need beyond the C runtime.
find_program(TRUEWARP_PATCHELF patchelf REQUIRED)
set_target_properties(truewarp_static PROPERTIES EXCLUDE_FROM_ALL ON)

install(FILES python/_truewarp_command.py DESTINATION .)
install(TARGETS _native DESTINATION truewarp)
install(TARGETS truewarp DESTINATION truewarp/lib)
set(built "$<TARGET_FILE:_native>")
if(TARGET truewarp_command)
  install(TARGETS truewarp_command DESTINATION truewarp/bin)
  list(APPEND built "$<TARGET_FILE:truewarp_command>")
endif()
install(CODE "set(BUILT \"${built}\")\nset(PATCHELF \"${TRUEWARP_PATCHELF}\")")
install(SCRIPT cmake/carry_libraries.cmake)
