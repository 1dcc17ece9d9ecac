# The fuzzers, a project apart: it needs Clang, and none of the kernels. See fuzz/run.
cmake_minimum_required(VERSION 3.20)
project(truewarp_fuzz LANGUAGES C)
get_filename_component(root .. ABSOLUTE)

find_package(PkgConfig REQUIRED)
pkg_check_modules(libraries REQUIRED IMPORTED_TARGET zlib libutf8proc jansson cfitsio)

set(CMAKE_C_STANDARD 17)
add_compile_definitions(_GNU_SOURCE)
include_directories(${PROJECT_BINARY_DIR}/tiny ${root}/include ${root}/cli ${root}/src)
add_compile_options(-Wall -Wextra -O1 -gline-tables-only -ffp-contract=off -ffunction-sections -fdata-sections
                    -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
# The readers share files with code that calls the kernels, which the linker must drop.
add_link_options(-fsanitize=fuzzer,address,undefined -Wl,--gc-sections,-z,start-stop-gc)
foreach(name fopen fdopen fclose ffdkopn ffomem ffclos regcomp regexec) # see failure.c
  add_link_options(-Wl,--wrap=${name})
endforeach()

file(GLOB sources CONFIGURE_DEPENDS ${root}/cli/formats/*.c ${root}/cli/viterbi/*.c ${root}/cli/wtheta/*.c)
list(FILTER sources EXCLUDE REGEX "/(arguments|plot|tables|chart|catalogue_no_fits)\\.c$")
foreach(name core/context tune/constants tune/corrections tune/profile_text tune/variant)
  list(APPEND sources ${root}/src/${name}.c)
endforeach()

# Builds a copy of a file with its sizes cut, so that short inputs reach the seams between blocks.
# After the file come pairs of a name and a size.
function(shrink file)
  file(READ ${root}/cli/${file} text)
  while(ARGN)
    list(POP_FRONT ARGN name size)
    set(definition "([ {]${name}( = |\\[))[0-9][0-9 <]*")
    if(NOT text MATCHES "${definition}")
      message(FATAL_ERROR "cli/${file} no longer defines ${name}")
    endif()
    string(REGEX REPLACE "${definition}" "\\1 ${size} " text "${text}")
  endwhile()
  set(copy ${PROJECT_BINARY_DIR}/tiny/${file})
  file(GENERATE OUTPUT ${copy} CONTENT "${text}")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${root}/cli/${file})
  list(TRANSFORM sources REPLACE ".*/cli/${file}$" ${copy})
  set(sources ${sources} PARENT_SCOPE)
endfunction()
shrink(formats/bytes.c raw 61)
shrink(formats/catalogue_npy.c BLOCK 32)
shrink(formats/catalogue_text.c HEAD_PLAIN_LINES 6 WATCHED_ROWS 6)
shrink(formats/input.c BLOCK 23)
shrink(formats/npy.c BLOCK 24 WORTH_A_READ 16)
shrink(formats/numbers.h PART_LENGTH 4)
shrink(formats/spool.c MOST_IN_MEMORY 256)
shrink(viterbi/observations.c LEAST 80 TIMES_THE_MODEL 0)

add_library(readers STATIC ${sources})
target_link_libraries(readers PUBLIC PkgConfig::libraries csv m)

add_library(harness OBJECT harness.c failure.c)
target_link_libraries(harness PUBLIC readers)
foreach(name strings numbers catalogues models stored)
  add_executable(fuzz_${name} ${name}.c)
  target_link_libraries(fuzz_${name} PRIVATE harness)
endforeach()
