# Run as a wheel is installed. Copies the shared libraries that the BUILT files need into its lib/.
# Each copy gets a name of its own: a process has only one library of a name, and PyTorch, for one,
# brings a libgomp.so.1 of another age.
set(package "${CMAKE_INSTALL_PREFIX}/truewarp")
file(GET_RUNTIME_DEPENDENCIES MODULES ${BUILT} RESOLVED_DEPENDENCIES_VAR needed
     CONFLICTING_DEPENDENCIES_PREFIX twice
     PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread|resolv|gcc_s|stdc\\+\\+)\\.so")
foreach(name ${twice_FILENAMES})
  list(GET twice_${name} 0 first)
  list(APPEND needed "${first}")
endforeach()
list(FILTER needed EXCLUDE REGEX "/libtruewarp\\.so$")

set(renames "")
foreach(library ${needed})
  get_filename_component(name "${library}" NAME)
  string(REGEX REPLACE "^lib" "libtruewarp-" own_name ${name})
  configure_file("${library}" "${package}/lib/${own_name}" COPYONLY NO_SOURCE_PERMISSIONS)
  execute_process(COMMAND "${PATCHELF}" --set-soname ${own_name} "${package}/lib/${own_name}"
                  COMMAND_ERROR_IS_FATAL ANY)
  list(APPEND renames --replace-needed ${name} ${own_name})
endforeach()

file(GLOB binaries "${package}/*.so" "${package}/bin/*" "${package}/lib/*")
foreach(binary ${binaries})
  get_filename_component(folder "${binary}" DIRECTORY)
  file(RELATIVE_PATH to_lib "${folder}" "${package}/lib")
  execute_process(COMMAND "${PATCHELF}" ${renames} "${binary}" COMMAND_ERROR_IS_FATAL ANY)
  execute_process(COMMAND "${PATCHELF}" --force-rpath --set-rpath "$ORIGIN/${to_lib}" "${binary}"
                  COMMAND_ERROR_IS_FATAL ANY)
endforeach()
