# Compiles every *_simd.c once for each instruction set, and adds the results to `objects`.
# src/core/cpu.c checks for the same features at run time.
set(instruction_sets portable)
set(flags_portable "")
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  list(APPEND instruction_sets avx2 avx512)
  set(flags_avx2 -mavx2 -mfma -mbmi -mbmi2 -mpopcnt)
  set(flags_avx512 ${flags_avx2} -mavx512f -mavx512bw -mavx512dq -mavx512vl)
endif()

file(GLOB_RECURSE simd_sources CONFIGURE_DEPENDS src/*_simd.c)
foreach(isa ${instruction_sets})
  string(TOUPPER ${isa} ISA)
  add_library(truewarp_${isa} OBJECT ${simd_sources})
  target_link_libraries(truewarp_${isa} PRIVATE truewarp_internal)
  target_compile_definitions(truewarp_${isa} PRIVATE TW_SIMD_${ISA})
  target_compile_options(truewarp_${isa} PRIVATE ${flags_${isa}})
  list(APPEND objects $<TARGET_OBJECTS:truewarp_${isa}>)
endforeach()
