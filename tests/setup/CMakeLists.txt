foreach(case IN ITEMS runs_from_anywhere installs_once follows_the_package_list carries_on_after_an_interruption
                      two_runs_install_once reports_a_failed_build fetches_micromamba refuses_a_false_micromamba
                      tests_get_their_tools)
  add_test(NAME Setup.${case} COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/run_test.sh ${case})
endforeach()
