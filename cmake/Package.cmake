# `cpack -G DEB` makes Debian packages, and `cpack -G TGZ` an archive that runs wherever it is unpacked.
set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_CONTACT "The roofcast contributors")
set(CPACK_PACKAGE_VENDOR "${CPACK_PACKAGE_CONTACT}")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "predicts the speed and cost of AI workloads on clusters")
set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}/dist")
string(TOLOWER "roofcast-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}" CPACK_PACKAGE_FILE_NAME)
set(CPACK_PROJECT_CONFIG_FILE "${CMAKE_CURRENT_LIST_DIR}/PackageKind.cmake")
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE
                                                WORLD_READ WORLD_EXECUTE)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)

set(CPACK_COMPONENTS_ALL program probe library manual editors licenses)
foreach(component IN LISTS CPACK_COMPONENTS_ALL)
  string(TOUPPER ${component} component)
  set(CPACK_COMPONENT_${component}_GROUP main)
endforeach()
if(TARGET roofcast-probe)
  list(APPEND CPACK_COMPONENTS_ALL cuda)
endif()

set(CPACK_ARCHIVE_COMPONENT_INSTALL ON)

# The CUDA probe is a package of its own, so that the main one needs no CUDA.
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_DEBIAN_MAIN_PACKAGE_NAME roofcast)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_MAIN_DESCRIPTION "The command, the C++ library, the manual and example scenarios.")
set(CPACK_DEBIAN_CUDA_PACKAGE_NAME roofcast-probe)
set(CPACK_DEBIAN_CUDA_PACKAGE_RECOMMENDS roofcast)
set(CPACK_DEBIAN_CUDA_DESCRIPTION "The probe that measures NVIDIA GPUs. It needs cuBLAS and a driver.")

include(CPack)
