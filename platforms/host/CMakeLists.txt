# What the Reference and CPU plugins share.
add_library(materials_host_engine STATIC charged_terms.c evaluation.c host_engine.c host_motion.c meam_host.c)
target_include_directories(materials_host_engine PUBLIC "${PROJECT_SOURCE_DIR}")
set_target_properties(materials_host_engine PROPERTIES C_VISIBILITY_PRESET hidden)

add_library(materials_host OBJECT HostKernel.cpp)
target_link_libraries(materials_host PUBLIC materials_host_engine OpenMMMaterials)
