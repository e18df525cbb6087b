target_sources(glinda_core PRIVATE balancer.cpp calibration.cpp node_choice.cpp report.cpp shares.cpp)
