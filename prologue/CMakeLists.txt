ibguard_program(ibguard-prolog ${IBGUARD_LIBEXEC_DIR} main.cpp)
