file(GLOB sources CONFIGURE_DEPENDS *.cpp)
ibguard_program(ibguard ${CMAKE_INSTALL_BINDIR} ${sources})
target_link_libraries(ibguard PRIVATE CLI11::CLI11)
add_subdirectory(ranks)
