find_package(nlohmann_json 3.9 REQUIRED)
find_package(OpenMP REQUIRED)
find_file(GLINDA_CHART_JS chart.min.js PATH_SUFFIXES share/javascript/chart.js REQUIRED DOC "Chart.js 3, for the report")

# The report is one file that works offline, so the page and its plotting library are compiled in.
file(READ report.html page)
file(READ "${GLINDA_CHART_JS}" chart_js)
string(REPLACE "/*CHART_JS*/" "${chart_js}" page "${page}")
file(CONFIGURE OUTPUT report_template.cpp @ONLY CONTENT [[
#include <string_view>
namespace glinda::tune {
extern const std::string_view report_template = R"glinda(@page@)glinda";
}
]])
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS report.html)

# Companions lie at the same place relative to glinda-tune in the build tree and in an installation.
set(companion_dir lib/glinda)

add_library(glinda_tune STATIC
  catalog.cpp child.cpp describe.cpp discover.cpp machine_file.cpp node_simulation.cpp report.cpp run.cpp simulate.cpp
  simulate_cluster.cpp text.cpp upkeep.cpp
  "${CMAKE_CURRENT_BINARY_DIR}/report_template.cpp")
glinda_target(glinda_tune)
# Each file would take seconds to compile the JSON library again.
set_target_properties(glinda_tune PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(glinda_tune PRIVATE -O1)
target_compile_definitions(glinda_tune PRIVATE GLINDA_COMPANION_DIR="../${companion_dir}")
target_link_libraries(glinda_tune PRIVATE glinda_core glinda_app_files fmt::fmt nlohmann_json::nlohmann_json)
glinda_program(glinda-tune main.cpp glinda_tune)

add_library(glinda-discover MODULE discover_tool.cpp)
glinda_target(glinda-discover)
target_link_libraries(glinda-discover PRIVATE nlohmann_json::nlohmann_json OpenMP::OpenMP_CXX)

add_executable(glinda-measure measure.cpp)
glinda_target(glinda-measure)
target_link_libraries(glinda-measure PRIVATE glinda glinda_kokkos_session fmt::fmt)

set_target_properties(glinda-discover glinda-measure PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${companion_dir}"
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${companion_dir}")
add_dependencies(glinda-tune glinda-discover glinda-measure)
install(TARGETS glinda-discover glinda-measure DESTINATION ${companion_dir})
