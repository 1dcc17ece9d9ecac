# The Python package's tests, on its copy in the build folder. One that lacks a package is skipped.
set(environment PYTHONPATH=${PROJECT_BINARY_DIR}/python)
if(TRUEWARP_SANITIZE)
  # Python itself is not instrumented, and keeps memory until it exits.
  execute_process(COMMAND ${CMAKE_C_COMPILER} -print-file-name=libasan.so OUTPUT_VARIABLE asan
                  OUTPUT_STRIP_TRAILING_WHITESPACE)
  list(APPEND environment LD_PRELOAD=${asan} ASAN_OPTIONS=detect_leaks=0 PYTHONMALLOC=malloc)
endif()

function(add_python_test name)
  string(JOIN _ title python ${name} ${ARGN})
  # `cmake -E env` would turn the status of a skipped test into that of a failed one.
  add_skippable_test(${title} env ${environment} ${TRUEWARP_PYTHON} -B
                     ${CMAKE_CURRENT_LIST_DIR}/test_${name}.py ${ARGN})
endfunction()

if(TARGET _native)
  foreach(name strings search numbers viterbi pairs runtime)
    add_python_test(${name} cpu)
    add_python_test(${name} cuda)
  endforeach()
  foreach(name columns examples edlib rapidfuzz librosa hmmlearn corrfunc)
    add_python_test(${name})
  endforeach()
  foreach(framework torch cupy jax)
    add_python_test(frameworks ${framework})
  endforeach()
endif()
