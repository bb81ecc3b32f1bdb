file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(materials_reference STATIC ${sources})
target_link_libraries(materials_reference PUBLIC materials_host_engine)

add_materials_plugin(Reference ReferencePlugin.cpp)
target_link_libraries(OpenMMMaterialsReference PRIVATE materials_host materials_reference)
