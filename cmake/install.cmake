# Installation and the .deb. The program finds its data by a relative path, so an installed tree
# can be moved.
include(GNUInstallDirs)
file(RELATIVE_PATH data_from_program ${CMAKE_INSTALL_FULL_BINDIR}
     ${CMAKE_INSTALL_FULL_DATADIR}/stackgrade)
target_compile_definitions(stackgrade PRIVATE STACKGRADE_DATA_FROM_PROGRAM="${data_from_program}")

install(TARGETS stackgrade)
install(FILES README.md DESTINATION ${CMAKE_INSTALL_DOCDIR} OPTIONAL)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR} OPTIONAL)

# The program itself writes the man page, the completions and the shipped course's handout.
install(CODE "
  set(program \"$<TARGET_FILE:stackgrade>\")
  set(project_root \"${PROJECT_SOURCE_DIR}\")
  set(data_root \"${CMAKE_INSTALL_DATADIR}\")
  set(man_root \"${CMAKE_INSTALL_MANDIR}\")")
install(SCRIPT cmake/install_generated.cmake)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The stackgrade project" CACHE STRING "The package's maintainer")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "grader for a course on stacks")
set(CPACK_PACKAGE_DESCRIPTION "Grades stacks in C, traces of the call stack and MSP430 routines,
and explains each failure. Includes the students' copy of a course.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION education)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "gcc, libc6-dev, binutils, check, tzdata")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "git, gdb, ca-certificates")
include(CPack)
