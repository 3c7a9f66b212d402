# Builds the reports' stylesheet into the program, with the hash by which a page's Content-Security-Policy
# allows it and no other.
function(roofcast_embed_stylesheet)
  set(folder "${PROJECT_SOURCE_DIR}/src/report/html")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${folder}/report.css")
  file(READ "${folder}/report.css" text)
  string(REPLACE "\r" "" text "${text}")

  # The policy wants base 64, in which three hexadecimal digits are two.
  string(SHA256 hex "${text}")
  set(alphabet "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/")
  set(hash "")
  foreach(at RANGE 0 63 3)
    string(SUBSTRING "${hex}00" ${at} 3 bits)
    foreach(shift 6 0)
      math(EXPR digit "(0x${bits} >> ${shift}) & 63")
      string(SUBSTRING "${alphabet}" ${digit} 1 letter)
      string(APPEND hash "${letter}")
    endforeach()
  endforeach()
  string(REGEX REPLACE "A$" "=" hash "${hash}")

  configure_file("${folder}/stylesheet.hpp.in" "${PROJECT_BINARY_DIR}/generated/stylesheet.hpp" @ONLY)
  set_source_files_properties("${folder}/parts.cpp" PROPERTIES INCLUDE_DIRECTORIES "${PROJECT_BINARY_DIR}/generated")
endfunction()
