ibguard_lab_program(records_bench main.cpp generate.cpp job_end.cpp)
ibguard_use_common(records_bench)
target_link_libraries(records_bench PRIVATE ibguard_flows)
