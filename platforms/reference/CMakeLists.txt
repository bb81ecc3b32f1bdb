# What the Reference and CPU plugins share.
add_library(materials_host OBJECT HostKernel.cpp host_terms.c reciprocal.c)
target_link_libraries(materials_host PUBLIC OpenMMMaterials)

add_materials_plugin(Reference ReferencePlugin.cpp reference_eam.c reference_engine.c reference_pairs.c)
target_link_libraries(OpenMMMaterialsReference PRIVATE materials_host)
