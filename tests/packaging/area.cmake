# These tests share one build, made from a clone and installed into the build folder's packaging/.
set_tests_properties(packaging.build PROPERTIES FIXTURES_SETUP installed)
set_tests_properties(packaging.abi packaging.deb packaging.installed packaging.library packaging.python
                     PROPERTIES FIXTURES_REQUIRED installed)
set_tests_properties(packaging.build packaging.abi packaging.deb packaging.installed packaging.library packaging.python
                     PROPERTIES LABELS packaging)
