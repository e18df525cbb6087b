# Settings for Glinda's own targets. None of them reaches a project that uses Glinda.
function(glinda_target target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>")
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -Wno-missing-field-initializers $<$<BOOL:${GLINDA_WERROR}>:-Werror>)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
endfunction()

# For code with hot loops. Lanes vectorise only without errno and traps; without contraction, scalar and
# vector code round alike, so results do not depend on the variant. Unaligned, a tight loop's speed is down to luck.
function(glinda_kernel_flags target)
  target_compile_options(${target} PRIVATE -fno-math-errno -fno-trapping-math -ffp-contract=off -falign-loops=64
    $<$<CXX_COMPILER_ID:GNU>:-falign-jumps=32>)
  if(GLINDA_ARCH)
    target_compile_options(${target} PRIVATE -march=${GLINDA_ARCH})
    if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
      target_compile_options(${target} PRIVATE -mprefer-vector-width=512)
    endif()
  endif()
endfunction()
