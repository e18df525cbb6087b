# Installs the build, moves the installation, and builds and runs the examples against it.
set(work "${BUILD_DIR}/install-test")
file(REMOVE_RECURSE "${work}")
set(ENV{GLINDA_DB} "${work}/db")

macro(run)
  execute_process(COMMAND ${ARGN} OUTPUT_VARIABLE output COMMAND_ERROR_IS_FATAL ANY)
endmacro()

macro(expect text)
  if(NOT output MATCHES "${text}")
    message(FATAL_ERROR "expected '${text}' in: ${output}")
  endif()
endmacro()

run(${CMAKE_COMMAND} --install "${BUILD_DIR}" --prefix "${work}/first")
file(RENAME "${work}/first" "${work}/prefix")
run(${CMAKE_COMMAND} -S "${SOURCE_DIR}/examples" -B "${work}/build" -G "${GENERATOR}" -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
  "-DCMAKE_PREFIX_PATH=${work}/prefix" "-DCMAKE_CXX_COMPILER=${COMPILER}")
run(${CMAKE_COMMAND} --build "${work}/build")

file(READ "${work}/build/compile_commands.json" commands)
if(commands MATCHES "-march|eigen|nlohmann")
  message(FATAL_ERROR "Glinda's own flags or dependencies reach its users: ${commands}")
endif()

run("${work}/build/example-one_word")
expect("at most 48 divisors")
run(${CMAKE_COMMAND} -E env GLINDA_DEVICES=host,emulated "${work}/build/example-anywhere")
expect("1 of the first 100000")
run("${work}/prefix/bin/glinda-acoustic" trace --angles=-45)
expect("-45,ground")
run("${work}/prefix/bin/glinda-tune" list)
expect("divisors")
run("${work}/prefix/bin/glinda-tune" discover -- "${work}/build/example-one_word")
expect("hinted")
file(REMOVE_RECURSE "${work}")
