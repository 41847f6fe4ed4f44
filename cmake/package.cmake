# `cpack` in the build folder makes a Debian package.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The shotseg project" CACHE STRING "The package's maintainer")
set(CPACK_PACKAGE_DESCRIPTION "Finds cuts, dissolves, fades and wipes, in one file or a whole archive.
Holds the shotseg command, and libshotseg with its header.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION video)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS opencv-data) # the cascade that finds faces
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, slurm-client, tesseract-ocr")
include(CPack)
