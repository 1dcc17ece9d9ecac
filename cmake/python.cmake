# The extension module. Outside a wheel, links to the package's sources join it in python/ of the
# build folder, which can then go on PYTHONPATH.
if(SKBUILD)
  find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
else()
  set(Python_EXECUTABLE ${TRUEWARP_PYTHON})
  find_package(Python 3.10 QUIET COMPONENTS Interpreter Development.Module)
endif()
if(NOT Python_FOUND)
  message(NOTICE "Leaving out the Python package: it needs Python 3.10 or later, with its headers")
  return()
endif()

set(package ${PROJECT_BINARY_DIR}/python/truewarp)
file(GLOB sources CONFIGURE_DEPENDS python/native/*.c)
Python_add_library(_native MODULE WITH_SOABI ${sources})
set_target_properties(_native PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})
target_compile_options(_native PRIVATE -Wno-unused-parameter) # the module, in every function
target_link_libraries(_native PRIVATE truewarp OpenMP::OpenMP_C)

if(NOT SKBUILD)
  file(MAKE_DIRECTORY ${package}/bin)
  file(CREATE_LINK ${PROJECT_BINARY_DIR}/truewarp ${package}/bin/truewarp SYMBOLIC)
  file(GLOB entries CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} python/*.py python/truewarp/*)
  list(FILTER entries EXCLUDE REGEX "__pycache__")
  foreach(entry ${entries})
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${entry} ${PROJECT_BINARY_DIR}/${entry} SYMBOLIC)
  endforeach()
endif()
