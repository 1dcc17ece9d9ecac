# A test that cannot run here exits with 77, and counts as skipped.
function(add_skippable_test name)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 1800)
endfunction()

find_package(PkgConfig REQUIRED)
pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)

add_library(test_support STATIC support.c call.c jobs.c recipe.c hmm_definition.c hmm_trials.c)
target_link_libraries(test_support PUBLIC truewarp_static truewarp_internal PkgConfig::cmocka m)

# Tests in `on_each_device` take the device as their argument.
set(on_each_device selftest pairs pairs_parts edit_cases edit_random search_large align_large progress
                   scan scan_carry compact sort primitive_arguments primitive_huge
                   portions memory_faults threads
                   maxplus viterbi_paths viterbi_large viterbi_arguments viterbi_undecided)
set(others pairs_geometry estimate patches arguments search_arguments edit_geometry planner gpu_memory
           primitive_large device_choice variants_picked tuning full_gpu)
if(TRUEWARP_CUDA AND TRUEWARP_NVCC)
  list(APPEND others primitive_streams driver_faults)
  target_include_directories(test_support SYSTEM INTERFACE ${TRUEWARP_CUDA_INCLUDE})
endif()
foreach(name ${on_each_device} ${others})
  add_executable(test_${name} test_${name}.c)
  target_link_libraries(test_${name} PRIVATE test_support)
  target_compile_options(test_${name} PRIVATE -Wno-unused-parameter) # cmocka's `state`
  if(name IN_LIST on_each_device)
    add_skippable_test(${name}_cpu test_${name} cpu)
    add_skippable_test(${name}_cuda test_${name} cuda)
  else()
    add_skippable_test(${name} test_${name})
  endif()
endforeach()
target_link_options(test_pairs_parts PRIVATE -Wl,--wrap=tw_take)
target_link_options(test_variants_picked PRIVATE -Wl,--wrap=tw_run_parts)
target_compile_definitions(test_tuning PRIVATE SAMPLES="${CMAKE_CURRENT_SOURCE_DIR}/data")
target_link_options(test_memory_faults PRIVATE
                    LINKER:--wrap=malloc,--wrap=calloc,--wrap=aligned_alloc,--wrap=free)
if(TARGET test_driver_faults)
  add_library(broken_driver SHARED broken_driver.c)
  target_include_directories(broken_driver SYSTEM PRIVATE ${TRUEWARP_CUDA_INCLUDE})
  target_compile_options(broken_driver PRIVATE -Wno-unused-parameter)
  set_target_properties(broken_driver PROPERTIES OUTPUT_NAME cuda SOVERSION 1 C_VISIBILITY_PRESET default
                        LIBRARY_OUTPUT_DIRECTORY broken_driver)
  add_skippable_test(broken_driver_faults test_driver_faults $<TARGET_SONAME_FILE:broken_driver>)
endif()
# Each of these needs most of a large machine's memory.
set_tests_properties(primitive_huge_cpu primitive_huge_cuda full_gpu PROPERTIES RUN_SERIAL ON)

foreach(name edit search viterbi primitives wtheta)
  add_executable(example_${name} ../examples/${name}.c)
  target_link_libraries(example_${name} PRIVATE truewarp)
endforeach()

# The benchmark's programs that look inside the library.
foreach(name sweep_planner small_calls)
  add_executable(${name} ../bench/native/${name}.c)
  target_link_libraries(${name} PRIVATE truewarp_static truewarp_internal m)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endforeach()

# fuzz/run builds the fuzzers. This target only tells the linter how their sources are compiled.
file(GLOB fuzzers ../fuzz/*.c)
add_library(fuzzers OBJECT EXCLUDE_FROM_ALL ${fuzzers})
target_include_directories(fuzzers PRIVATE ../include ../cli ../src)
target_compile_definitions(fuzzers PRIVATE _GNU_SOURCE)
target_compile_options(fuzzers PRIVATE -UNDEBUG)

set(python ${CMAKE_COMMAND} -E env TRUEWARP_BUILD=${PROJECT_BINARY_DIR} ${TRUEWARP_PYTHON} -B)
add_test(NAME charts COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/test_charts.py)
if(TRUEWARP_COMMAND)
  foreach(name limits command formats number_formats catalogues linking wtheta_options saved_counts
               search_options viterbi_models viterbi_observations viterbi_options profiles)
    add_test(NAME ${name} COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py)
  endforeach()
  foreach(name string_streams number_streams viterbi_streams viterbi_ranks endings mpi
               checkpoints wtheta_mpi gpu_commands)
    add_test(NAME ${name} COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py)
    set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION "^skipped: ")
  endforeach()
  foreach(device cpu cuda)
    foreach(name answers search numbers viterbi wtheta)
      add_test(NAME ${name}_${device} COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py ${device})
      set_tests_properties(${name}_${device} PROPERTIES SKIP_REGULAR_EXPRESSION "^skipped: ")
    endforeach()
  endforeach()
endif()

if(TRUEWARP_COMMAND AND TARGET broken_driver)
  add_test(NAME drivers COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/test_drivers.py)
endif()
if(TRUEWARP_COMMAND AND NOT TRUEWARP_SANITIZE) # ordinary programs cannot link a sanitized library
  add_library(failing_malloc MODULE failing_malloc.c)
  set_target_properties(failing_malloc PROPERTIES C_VISIBILITY_PRESET default)
  add_test(NAME command_memory COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/test_command_memory.py)
  add_test(NAME install COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/test_install.py)
endif()
include(../python/tests/tests.cmake)

# No test reads or writes the user's tuning profiles.
get_directory_property(tests TESTS)
set_tests_properties(${tests} PROPERTIES ENVIRONMENT XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/no-profiles)
