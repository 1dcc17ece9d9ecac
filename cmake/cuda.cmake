# Compiles each src/FOLDER/.../NAME.cu to a fatbin and embeds it as tw_image_FOLDER_NAME,
# beside a tw_usage_FOLDER_NAME_KERNEL for each of its kernels.
# Without nvcc the images are empty, and src/cuda/absent.c stands in for the driver code.
set(embed 0)
set(architectures "")
if(TRUEWARP_CUDA)
  find_program(TRUEWARP_NVCC nvcc PATHS ENV CUDA_PATH /usr/local/cuda PATH_SUFFIXES bin)
endif()

if(TRUEWARP_CUDA AND TRUEWARP_NVCC)
  set(embed 1)
  get_filename_component(nvcc ${TRUEWARP_NVCC} REALPATH)
  get_filename_component(nvcc_folder ${nvcc} DIRECTORY)
  find_path(TRUEWARP_CUDA_INCLUDE cuda.h HINTS ${nvcc_folder}/../include REQUIRED)
  execute_process(COMMAND ${TRUEWARP_NVCC} --list-gpu-code OUTPUT_VARIABLE known)
  set(nvcc_flags -std=c++17 -O3 -fatbin -Xfatbin=-compress-all
                 -I${PROJECT_SOURCE_DIR}/include -I${PROJECT_SOURCE_DIR}/src)
  foreach(architecture ${TRUEWARP_CUDA_ARCHITECTURES})
    if(known MATCHES "sm_${architecture}\n")
      list(APPEND architectures ${architecture})
      list(APPEND nvcc_flags -gencode=arch=compute_${architecture},code=sm_${architecture})
    endif()
  endforeach()
  if(NOT architectures)
    message(FATAL_ERROR "nvcc knows none of the architectures ${TRUEWARP_CUDA_ARCHITECTURES}")
  endif()
  # PTX for the oldest architecture lets the driver compile for any GPU that is not listed.
  list(GET architectures 0 oldest)
  list(APPEND nvcc_flags -gencode=arch=compute_${oldest},code=compute_${oldest} --threads=0)
  list(TRANSFORM architectures PREPEND sm_)
  list(APPEND architectures compute_${oldest})
  if(TRUEWARP_WERROR)
    list(APPEND nvcc_flags -Werror=all-warnings)
  endif()

  file(GLOB cuda_sources CONFIGURE_DEPENDS src/cuda/*.c)
  list(FILTER cuda_sources EXCLUDE REGEX "/absent\\.c$")
  target_sources(truewarp_objects PRIVATE ${cuda_sources})
  target_include_directories(truewarp_objects SYSTEM PRIVATE ${TRUEWARP_CUDA_INCLUDE})
else()
  message(NOTICE "Building for the CPU only: nvcc was not found, or TRUEWARP_CUDA is off")
  target_sources(truewarp_objects PRIVATE src/cuda/absent.c)
endif()

list(JOIN architectures " " architectures)
set_source_files_properties(src/api/catalogue.c PROPERTIES
                            COMPILE_DEFINITIONS TW_GPU_ARCHITECTURES="${architectures}")

file(GLOB_RECURSE kernels CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} src/*.cu)
foreach(kernel ${kernels})
  string(REGEX REPLACE "^src/([^/]+)/(.*/)?([^/]+)\\.cu$" "tw_image_\\1_\\3" symbol ${kernel})
  set(fatbin ${PROJECT_BINARY_DIR}/kernels/${symbol}.fatbin)
  set(wrapper ${PROJECT_BINARY_DIR}/kernels/${symbol}.c)
  set(usage ${PROJECT_BINARY_DIR}/kernels/${symbol}.usage)
  string(REPLACE tw_image_ tw_usage_ prefix ${symbol})
  configure_file(cmake/image.c.in ${wrapper} @ONLY)
  target_sources(truewarp_objects PRIVATE ${wrapper})
  if(embed)
    set(command ${TRUEWARP_NVCC} ${nvcc_flags} -MD -MF ${fatbin}.d -o ${fatbin}
                ${PROJECT_SOURCE_DIR}/${kernel})
    add_custom_command(
      OUTPUT ${fatbin}
      BYPRODUCTS ${usage}
      COMMAND ${CMAKE_COMMAND} "-DCOMMAND=${command}" -DUSAGE=${usage} -DPREFIX=${prefix}
              -P ${PROJECT_SOURCE_DIR}/cmake/kernel.cmake
      DEPENDS ${kernel} cmake/kernel.cmake
      DEPFILE ${fatbin}.d
      COMMENT "Compiling ${kernel} for ${architectures}"
      VERBATIM)
    set_source_files_properties(${wrapper} PROPERTIES OBJECT_DEPENDS ${fatbin})
  endif()
endforeach()
