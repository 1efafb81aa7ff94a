# Runs at install time. It works in a folder of its own, so `sudo cmake --install` leaves nothing of
# root's in the build tree or in a cache.
execute_process(COMMAND mktemp -d OUTPUT_VARIABLE work OUTPUT_STRIP_TRAILING_WHITESPACE
                COMMAND_ERROR_IS_FATAL ANY)

function(generate)
  execute_process(COMMAND ${CMAKE_COMMAND} -E env STACKGRADE_CACHE=${work}/cache ${program} ${ARGN}
                  OUTPUT_QUIET RESULT_VARIABLE status)
  if(status)
    file(REMOVE_RECURSE ${work})
    message(FATAL_ERROR "stackgrade ${ARGV0} failed; `${program} doctor` tests this machine")
  endif()
endfunction()

function(install_manual format folder name)
  generate(manual --format ${format} -o ${work}/${name})
  file(INSTALL ${work}/${name} DESTINATION ${folder} NO_SOURCE_PERMISSIONS)
endfunction()

cmake_path(ABSOLUTE_PATH data_root BASE_DIRECTORY "${CMAKE_INSTALL_PREFIX}")
cmake_path(ABSOLUTE_PATH man_root BASE_DIRECTORY "${CMAKE_INSTALL_PREFIX}")
# Debian's zsh reads vendor-completions under /usr, and site-functions under /usr/local.
set(zsh_folder site-functions)
if(data_root MATCHES "(^|/)usr/share$")
  set(zsh_folder vendor-completions)
endif()

install_manual(man ${man_root}/man1 stackgrade.1)
install_manual(bash ${data_root}/bash-completion/completions stackgrade)
install_manual(zsh ${data_root}/zsh/${zsh_folder} _stackgrade)

generate(handout --course ${project_root} --out ${work}/course)
file(REMOVE_RECURSE $ENV{DESTDIR}${data_root}/stackgrade/course)

# `gradescope` needs the sources, because the program must be built against Gradescope's libraries.
execute_process(COMMAND ${CMAKE_COMMAND} -E tar czf ${work}/source.tar.gz
                        CMakeLists.txt cmake grader sandbox scripts/setup
                WORKING_DIRECTORY ${project_root} COMMAND_ERROR_IS_FATAL ANY)
file(INSTALL ${work}/course ${work}/source.tar.gz DESTINATION ${data_root}/stackgrade
     NO_SOURCE_PERMISSIONS)
file(REMOVE_RECURSE ${work})
