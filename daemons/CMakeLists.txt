ibguard_program(ibguardd ${CMAKE_INSTALL_SBINDIR} ibguardd.cpp)
ibguard_program(ibguardctld ${CMAKE_INSTALL_SBINDIR} ibguardctld.cpp)
