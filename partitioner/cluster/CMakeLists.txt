target_sources(glinda_core PRIVATE balancer.cpp calibration.cpp shares.cpp)
