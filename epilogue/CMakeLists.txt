ibguard_program(ibguard-epilog ${IBGUARD_LIBEXEC_DIR} main.cpp)
